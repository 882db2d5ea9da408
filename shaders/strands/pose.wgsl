// From a place on a strand to its pose. This is the twin of src/reference/pose.rs.

// For shading, a scale of zero is replaced by this fraction of the scale that it shrank from.
const VANISHING_SCALE: f32 = 1e-15;

struct MeasuredCurve {
    curve: Curve,
    halves: vec2f, // their lengths, in chords
}

// What a curve's two nodes state.
struct Shapes {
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

// This and the next take the row of the node at which the curve ends. They are called again wherever they are
// needed, since keeping their results through Newton's method would take too many registers.
fn load_curve(row: u32) -> MeasuredCurve {
    let leg = load_row(row + POSITION_ROW).xyz - load_row(row - NODE_ROWS + POSITION_ROW).xyz;
    let start = load_row(row + START_ROW);
    let end = load_row(row + END_ROW);
    let size = length(leg);
    let chord = select(start.xyz, leg / max(size, MIN_CHORD), size >= MIN_CHORD);
    return MeasuredCurve(Curve(chord, start.xyz, end.xyz, size), vec2f(start.w, end.w));
}

fn load_shapes(row: u32) -> Shapes {
    let first = load_row(row - NODE_ROWS + SHAPE_ROW);
    let second = load_row(row + SHAPE_ROW);
    return Shapes(array(first.xy, second.xy), vec2f(first.z - second.w, second.z));
}

fn pose_at(at: Place) -> Pose {
    let measured = load_curve(at.row);
    let found = invert_arc_length(measured.curve, measured.halves, at.fraction);
    let tangent = normalize(velocity(measured.curve, found.x));
    let shapes = load_shapes(at.row);
    let roll = found.y + shapes.rolls.x * (1 - at.fraction) + shapes.rolls.y * at.fraction;
    let on_chord = after(load_row(at.row + FRAME_ROW), about(X_AXIS, roll));
    let scale = shapes.scales[0] * (1 - at.fraction) + shapes.scales[1] * at.fraction;
    let shrunk_from = select(shapes.scales[0], shapes.scales[1], at.fraction < 0.5);
    return Pose(
        load_row(select(at.row - NODE_ROWS, at.row, found.x > 0) + POSITION_ROW).xyz,
        offset_from_nearer_node(measured.curve, found.x) + tangent * at.beyond,
        normalize(after(scaled_arc(measured.curve.chord, tangent), on_chord)),
        select(scale, shrunk_from * VANISHING_SCALE, scale == vec2f()),
        found.x,
    );
}

fn rates_at(row: u32, x: f32, rotation: vec4f) -> Rates {
    let measured = load_curve(row);
    let curve = measured.curve;
    if curve.size < MIN_CHORD {
        return Rates();
    }
    let v = velocity(curve, x);
    let curvature = rotate(undone(rotation), acceleration(curve, x)) / (dot(v, v) * curve.size);
    let per_length = 1 / (curve.size * (measured.halves.x + measured.halves.y));
    let shapes = load_shapes(row);
    let spin = vec3f((shapes.rolls.y - shapes.rolls.x) * per_length, -curvature.z, curvature.y);
    return Rates((shapes.scales[1] - shapes.scales[0]) * per_length, spin);
}
