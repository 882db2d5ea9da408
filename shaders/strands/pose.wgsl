// From a place on a strand to its pose. This is the twin of src/reference/pose.rs.

// For shading, a scale of zero is replaced by this fraction of the scale that it shrank from.
const VANISHING_SCALE: f32 = 1e-15;

// A curve, with what its two nodes state.
struct MeasuredCurve {
    curve: Curve,
    halves: vec2f, // their lengths, in chords
    frame: vec4f,
    positions: array<vec3f, 2>,
    scales: array<vec2f, 2>,
    rolls: vec2f,
}

struct Pose {
    // The centre is their sum. Apart, they keep a short link's direction precise far from the origin.
    node: vec3f,
    offset: vec3f,
    rotation: vec4f,
    scale: vec2f,
    x: f32, // the curve's parameter
}

// Per unit of distance.
struct Rates {
    taper: vec2f,
    spin: vec3f,
}

// The curve that ends at the node with this row.
fn load_curve(row: u32) -> MeasuredCurve {
    let ends = array(load_row(row - NODE_ROWS + POSITION_ROW).xyz, load_row(row + POSITION_ROW).xyz);
    let start = load_row(row + START_ROW);
    let end = load_row(row + END_ROW);
    let size = distance(ends[0], ends[1]);
    let chord = select(start.xyz, (ends[1] - ends[0]) / max(size, MIN_CHORD), size >= MIN_CHORD);
    let first = load_row(row - NODE_ROWS + SHAPE_ROW);
    let second = load_row(row + SHAPE_ROW);
    let curve = Curve(chord, start.xyz, end.xyz, size);
    let rolls = vec2f(first.z - second.w, second.z);
    return MeasuredCurve(curve, vec2f(start.w, end.w), load_row(row + FRAME_ROW), ends, array(first.xy, second.xy), rolls);
}

fn pose_on(measured: MeasuredCurve, at: Place) -> Pose {
    let found = invert_arc_length(measured.curve, measured.halves, at.fraction);
    let tangent = normalize(velocity(measured.curve, found.x));
    let roll = found.y + measured.rolls.x * (1 - at.fraction) + measured.rolls.y * at.fraction;
    let on_chord = after(measured.frame, about(X_AXIS, roll));
    let scale = measured.scales[0] * (1 - at.fraction) + measured.scales[1] * at.fraction;
    let shrunk_from = select(measured.scales[0], measured.scales[1], at.fraction < 0.5);
    return Pose(
        select(measured.positions[0], measured.positions[1], found.x > 0),
        offset_from_nearer_node(measured.curve, found.x) + tangent * at.beyond,
        normalize(after(scaled_arc(measured.curve.chord, tangent), on_chord)),
        select(scale, shrunk_from * VANISHING_SCALE, scale == vec2f()),
        found.x,
    );
}

fn pose_at(at: Place) -> Pose {
    return pose_on(load_curve(at.row), at);
}

fn rates_on(measured: MeasuredCurve, x: f32, rotation: vec4f) -> Rates {
    let curve = measured.curve;
    if curve.size < MIN_CHORD {
        return Rates();
    }
    let v = velocity(curve, x);
    let curvature = rotate(undone(rotation), acceleration(curve, x)) / (dot(v, v) * curve.size);
    let per_length = 1 / (curve.size * (measured.halves.x + measured.halves.y));
    let spin = vec3f((measured.rolls.y - measured.rolls.x) * per_length, -curvature.z, curvature.y);
    return Rates((measured.scales[1] - measured.scales[0]) * per_length, spin);
}
