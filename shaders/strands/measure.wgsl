// The first stage for strands: from nodes to a table of distances and frames, and to bounds.
//
// Each thread takes one node, and the curve that arrives at it. Lengths add and rotations compose, so one
// scan along the strand gives every node its distance and its frame. Short strands share a workgroup, each
// in its own *lanes*. A long one has a workgroup to itself, and goes through it a tile of nodes at a time.

@group(0) @binding(1) var<storage, read_write> table: array<vec4u>;

// Where the path doubles back, the sum of its two directions is shorter than this, and is rounding noise.
const MIN_BISECTOR: f32 = 1e-3;
// Bounds are grown by this fraction of their coordinates, for the rounding of the vertices.
const BOUNDS_MARGIN: f32 = 1e-6;
// A `Run.widest` that marks bad data.
const FAULT: f32 = 1e30;

// What some consecutive curves come to.
struct Run {
    rotation: vec4f, // in the world, from the frame at their start to that at their end
    tangent: vec3f, // at their start; zero while every node repeats the first
    length: f32,
    low: vec3f, // the corners of a box around their control points
    longest: f32, // the length of their longest curve
    high: vec3f,
    widest: f32, // the largest size of any scale
}

var<workgroup> runs: array<Run, WORKGROUP_SIZE>;
// All of a long strand's tiles so far.
var<workgroup> earlier_tiles: Run;

// Where a thread is.
struct Seat {
    thread: u32,
    lane: u32,
    strand: u32, // within the page
    node: u32, // within the strand
    is_node: bool, // false if the strand has no such node, or there is no such strand
}

// At unit length, or zero between repeated nodes.
fn direction(leg: vec3f) -> vec3f {
    let size = length(leg);
    return select(vec3f(), leg / max(size, MIN_CHORD), size >= MIN_CHORD);
}

// The direction of an automatic handle, as in src/spline/bezier.rs.
fn bisector(chord: vec3f, neighbour: vec3f) -> vec3f {
    let sum = chord + neighbour;
    return normalize(select(chord, sum, length(sum) > MIN_BISECTOR));
}

// The curve from `points[1]` to `points[2]`. One of no size borrows a neighbour's direction, if it can.
fn expand(points: array<vec3f, 4>) -> Curve {
    let back = direction(points[1] - points[0]);
    let chord = direction(points[2] - points[1]);
    let ahead = direction(points[3] - points[2]);
    if all(chord == vec3f()) {
        let tangent = select(back, ahead, all(back == vec3f()));
        return Curve(tangent, tangent, tangent, 0);
    }
    return Curve(chord, bisector(chord, back), bisector(chord, ahead), distance(points[1], points[2]));
}

// One curve, measured.
struct Fit {
    halves: vec2f, // their lengths, in chords
    end_twist: f32, // from its middle to its end
    rotation: vec4f, // as in `Run`
}

fn fit(curve: Curve) -> Fit {
    if curve.size == 0 {
        return Fit(vec2f(0.5), 0, IDENTITY);
    }
    let first = integrals(curve, -0.5, -0.25) + integrals(curve, -0.25, 0);
    let second = integrals(curve, 0, 0.25) + integrals(curve, 0.25, 0.5);
    let on_chord = after(about(curve.chord, first.y + second.y), scaled_arc(curve.start, curve.chord));
    return Fit(vec2f(first.x, second.x), second.y, normalize(after(scaled_arc(curve.chord, curve.end), on_chord)));
}

fn run_of(points: array<vec3f, 4>, curve: Curve, fitted: Fit, scale: vec2f) -> Run {
    let handle_out = points[1] + curve.start * (curve.size / 3);
    let handle_in = points[2] - curve.end * (curve.size / 3);
    let arc = curve.size * (fitted.halves.x + fitted.halves.y);
    let low = min(points[2], min(handle_out, handle_in));
    let high = max(points[2], max(handle_out, handle_in));
    let widest = select(max(abs(scale.x), abs(scale.y)), FAULT, has_fault);
    return Run(fitted.rotation, curve.start, arc, low, arc, high, widest);
}

fn join(first: Run, second: Run) -> Run {
    return Run(
        after(second.rotation, first.rotation),
        select(first.tangent, second.tangent, all(first.tangent == vec3f())),
        first.length + second.length,
        min(first.low, second.low),
        max(first.longest, second.longest),
        max(first.high, second.high),
        max(first.widest, second.widest),
    );
}

// Joins each thread's run to all those before it on its strand, doubling its reach at each step (Hillis and
// Steele, 1986). Every thread must call this.
fn link(seat: Seat, own: Run) -> Run {
    var run = own;
    if seat.lane == 0 && seat.node > 0 {
        run = join(earlier_tiles, run);
    }
    for (var reach = 1u; reach < min(params.max_nodes, WORKGROUP_SIZE); reach *= 2) {
        runs[seat.thread] = run;
        workgroupBarrier();
        if seat.lane >= reach {
            run = join(runs[seat.thread - reach], run);
        }
        workgroupBarrier();
    }
    if seat.thread == WORKGROUP_SIZE - 1 {
        earlier_tiles = run;
    }
    return run;
}

fn store_row(row: u32, value: vec4f) {
    table[row] = bitcast<vec4u>(value);
}

// Writes the bounds of a whole strand, which are inside out if it draws nothing.
fn store_bounds(strand: u32, count: u32, whole: Run) {
    // The length that one copy's overhang is a fraction of, at most.
    var copy_length = select(whole.length, whole.longest * f32(count - 1), IS_BY_NODE) / f32(params.copies);
    if has(HAS_RIGID_OVERHANG) {
        copy_length = params.span;
    }
    var low = vec3f(MAX_COORDINATE);
    var high = -low;
    if count > 0 {
        let rounding = BOUNDS_MARGIN * (max(abs(whole.low), abs(whole.high)) + whole.length);
        let reach = (1 + BOUNDS_MARGIN) * (params.radius * whole.widest + params.overhang * copy_length);
        low = whole.low - reach - rounding;
        high = whole.high + reach + rounding;
    }
    store_row(BOUNDS_ROWS * strand, vec4f(low, 0));
    store_row(BOUNDS_ROWS * strand + 1, vec4f(high, 0));
}

// A range's first node as a record keeps it. Without ranges that would depend on the dispatch.
fn stated_first(range: vec2u) -> u32 {
    return select(0u, range.x, has(HAS_RANGES));
}

// How many nodes have a past for steady frames. None has after a reset, after a frame as a single point, or
// if the strand shares no node with the last frame's.
fn nodes_with_history(past: Record, range: vec2u) -> u32 {
    let first = stated_first(range);
    let overlaps = first < past.first + past.count && past.first < first + range.y;
    return select(0u, past.count, past.generation == params.generation && past.length > 0 && overlaps);
}

fn store_strand(strand: u32, range: vec2u, whole: Run) {
    let past = load_record(strand);
    let count = select(range.y, 0u, has_fault || whole.widest == FAULT);
    let first = stated_first(range);
    let is_same = count == past.count && first == past.first && params.generation == past.generation;
    let row = params.records_row + RECORD_ROWS * strand;
    table[row] = vec4u(count, past.epoch + u32(!is_same), bitcast<u32>(whole.length), 0);
    table[row + 1] = vec4u(first, params.generation, 0, 0);
    store_bounds(strand, count, whole);
}

// The curve that arrives at a node, before the scan.
struct Arrival {
    run: Run,
    // With orientations: the node's frame, and the roll along the curve that meets it.
    frame: vec4f,
    miss: f32,
}

// Reads a node and its neighbours, and fits the curve that arrives at it. What the scan does not need waits in
// the table, which keeps the kernel within 64 registers.
fn arrive(seat: Seat, range: vec2u) -> Arrival {
    let node = range.x + seat.node;
    let before = node - min(seat.node, 1u);
    let points = array(
        load_position(node - min(seat.node, 2u)),
        load_position(before),
        load_position(node),
        load_position(range.x + min(seat.node + 1, range.y - 1)),
    );
    let curve = expand(points);
    let fitted = fit(curve);
    var frame = IDENTITY;
    var miss = 0.0;
    if has(HAS_ORIENTATIONS) {
        frame = turned(load_orientation(node), curve.end);
        miss = twist_between(after(fitted.rotation, turned(load_orientation(before), curve.start)), frame);
    }
    let scale = load_scale(node);
    let row = first_row_of_node(seat.strand, seat.node);
    store_row(row + SHAPE_ROW, vec4f(scale, load_roll(node), 0));
    store_row(row + POSITION_ROW, vec4f(points[2], 0));
    store_row(row + FRAME_ROW, vec4f(curve.chord, fitted.end_twist));
    store_row(row + START_ROW, vec4f(curve.start, fitted.halves.x));
    store_row(row + END_ROW, vec4f(curve.end, fitted.halves.y));
    return Arrival(run_of(points, curve, fitted, scale), frame, miss);
}

// Completes a node's rows, given its ordinary frame and the rolls to add to that and along its curve.
fn store_node(row: u32, along: f32, frame: vec4f, rolls: vec2f) {
    let chord_and_twist = load_row(row + FRAME_ROW);
    store_row(row + FRAME_ROW, after(turned(frame, chord_and_twist.xyz), about(X_AXIS, -chord_and_twist.w)));
    store_row(row + SHAPE_ROW, load_row(row + SHAPE_ROW) + vec4f(0, 0, rolls));
    table[row + POSITION_ROW].w = bitcast<u32>(along);
    // Among repeated nodes, only the frame can give a direction.
    if all(chord_and_twist.xyz == vec3f()) {
        store_row(row + START_ROW, vec4f(rotate(frame, X_AXIS), 0.5));
        store_row(row + END_ROW, vec4f(rotate(frame, X_AXIS), 0.5));
    }
}

// Measures one node of a strand. Every thread must call this. Returns the run up to that node.
fn measure_node(seat: Seat, range: vec2u, past_count: u32) -> Run {
    var arrival: Arrival;
    if seat.is_node {
        arrival = arrive(seat, range);
    }
    let run = link(seat, arrival.run);

    let row = first_row_of_node(seat.strand, seat.node);
    var frame = arrival.frame;
    if seat.is_node && !has(HAS_ORIENTATIONS) {
        // Turning it again takes it round any corner, as at a repeated node.
        let carried = normalize(after(run.rotation, first_frame(seat.strand, run.tangent)));
        frame = turned(carried, load_row(row + END_ROW).xyz);
    }
    var rolls = vec2f(0, arrival.miss);
    if IS_STEADY {
        if has(HAS_ORIENTATIONS) {
            rolls.y = keep_winding(seat, arrival.miss, past_count);
        } else {
            rolls.x = steady(seat, frame, past_count);
        }
    }
    if seat.is_node {
        store_node(row, run.length, frame, rolls);
    }
    return run;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let lanes = min(params.max_nodes, WORKGROUP_SIZE);
    let per_workgroup = WORKGROUP_SIZE / lanes;
    let number = workgroup.x * per_workgroup + thread / lanes;
    let is_strand = thread / lanes < per_workgroup && number < params.strand_count;
    let strand = params.first_strand + number;
    var range = vec2u();
    var past_count = 0u;
    if is_strand {
        range = load_range(number);
        past_count = nodes_with_history(load_record(strand), range);
    }
    // Every thread has the old record before one replaces it.
    storageBarrier();

    for (var tile = 0u; tile < params.max_nodes; tile += WORKGROUP_SIZE) {
        let node = tile + thread % lanes;
        let run = measure_node(Seat(thread, thread % lanes, strand, node, node < range.y), range, past_count);
        if is_strand && node == max(range.y, 1u) - 1 {
            store_strand(strand, range, run);
        }
        workgroupBarrier();
    }
}
