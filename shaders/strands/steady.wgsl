// Steady frames for strands: the twin of src/pipeline/measure/steady.rs, which explains them.
//
// A node's history is two rows: its ordinary frame, then its offset and the winding of its curve.

const HISTORY_ROWS: u32 = 2;

// What a node's neighbour needs of it, in radians.
struct Drift {
    shift: f32, // the roll that takes its ordinary frame to the last frame's, give or take a turn
    offset: f32, // the last frame's
    lag: f32, // the offset that would leave it untwisted, as far as that has been summed
}

var<workgroup> drifts: array<Drift, WORKGROUP_SIZE>;
// That of the last node in a long strand's last tile.
var<workgroup> earlier_drift: Drift;

fn history_row(seat: Seat) -> u32 {
    return params.history_row + HISTORY_ROWS * (seat.strand * params.max_nodes + seat.node);
}

fn within_half_turn(angle: f32) -> f32 {
    return angle - whole_turns(angle);
}

// Where orientations pin every node: the roll along a curve, with the whole turns that it had last frame.
fn keep_winding(seat: Seat, miss: f32, past_count: u32) -> f32 {
    var winding = miss;
    if seat.is_node {
        let row = history_row(seat);
        if seat.node < past_count {
            winding += whole_turns(load_row(row + 1).y - miss);
        }
        store_row(row, IDENTITY);
        store_row(row + 1, vec4f(0, winding, 0, 0));
    }
    return winding;
}

// The roll to add to a node's ordinary frame. Every thread must call this.
fn steady(seat: Seat, frame: vec4f, past_count: u32) -> f32 {
    let row = history_row(seat);
    let has_past = seat.is_node && seat.node < past_count;
    var own = Drift();
    if has_past {
        own = Drift(twist_between(frame, load_row(row)), load_row(row + 1).x, 0);
    }
    drifts[seat.thread] = own;
    workgroupBarrier();

    // Each node adds to its neighbour's lag, with whole turns chosen so that the winding between them changes
    // least. A node that is new adds nothing.
    if seat.node == 0 {
        own.lag = within_half_turn(own.offset + own.shift);
    } else {
        var neighbour: Drift;
        if seat.lane == 0 {
            neighbour = earlier_drift;
        } else {
            neighbour = drifts[seat.thread - 1];
        }
        let step = own.offset - neighbour.offset + within_half_turn(own.shift - neighbour.shift);
        own.lag = neighbour.lag + select(0.0, step, has_past);
    }
    for (var reach = 1u; reach < min(params.max_nodes, WORKGROUP_SIZE); reach *= 2) {
        workgroupBarrier();
        drifts[seat.thread].lag = own.lag;
        workgroupBarrier();
        if seat.lane >= reach {
            own.lag += drifts[seat.thread - reach].lag;
        }
    }
    if seat.thread == WORKGROUP_SIZE - 1 {
        earlier_drift = own;
    }

    let is_pinned = seat.node == 0 && has(HAS_ROOTS);
    let offset = select(own.lag - clamp(own.lag, -params.max_twist, params.max_twist), 0.0, is_pinned);
    if seat.is_node {
        store_row(row, frame);
        store_row(row + 1, vec4f(offset, 0, 0, 0));
    }
    return offset;
}
