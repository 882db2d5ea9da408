// The cubic between two nodes with automatic handles: its arc length and its twist.
//
// Lengths are in units of the chord, and the parameter x runs from -1/2 to 1/2. Each handle is a third of
// the chord long, and bisects a turn, so it is within 90° of the chord. The velocity therefore is too, and
// is never zero: such a curve has no cusp, and needs no subdividing.

// A shorter leg counts as a repeated node.
const MIN_CHORD: f32 = 1e-12;

struct Curve {
    chord: vec3f, // at unit length, as are the tangents at its two ends
    start: vec3f,
    end: vec3f,
    size: f32, // the chord's length
}

fn velocity(curve: Curve, x: f32) -> vec3f {
    let sum = curve.start + curve.end;
    return 1.5 * curve.chord - 0.25 * sum + x * (curve.end - curve.start + x * (3 * sum - 6 * curve.chord));
}

fn acceleration(curve: Curve, x: f32) -> vec3f {
    return curve.end - curve.start + x * (6 * (curve.start + curve.end) - 12 * curve.chord);
}

// From the nearer node to a point, so that it is exact at both ends.
fn offset_from_nearer_node(curve: Curve, x: f32) -> vec3f {
    let t = 0.5 + x;
    let rest = 0.5 - x;
    let along = select(t * t * (3 - 2 * t), -rest * rest * (3 - 2 * rest), x > 0);
    return (curve.chord * along + (curve.start * rest - curve.end * t) * (t * rest)) * curve.size;
}

// The rates of arc length and of twist.
//
// Turning a frame on the chord c to the tangent T by the shortest rotation makes it twist about T at
// -c.(T x T') / (1 + c.T), the rate at which T sweeps out area around c. Rolling it by the opposite gives the
// minimal-twist frame. With T = v / |v|, that is c.(v x a) / (|v| (|v| + c.v)).
fn rates(curve: Curve, x: f32) -> vec2f {
    let v = velocity(curve, x);
    let speed = length(v);
    let swept = dot(curve.chord, cross(v, acceleration(curve, x)));
    return vec2f(speed, swept / (speed * (speed + dot(curve.chord, v))));
}

// Arc length and twist from one x to another, by five-point Gauss-Legendre quadrature. Where the path turns
// by 90°, the length of half a curve is good to 5e-6, and that of a quarter to f32's rounding.
fn integrals(curve: Curve, start: f32, end: f32) -> vec2f {
    let middle = 0.5 * (start + end);
    let reach = 0.5 * (end - start);
    let outer = rates(curve, middle - 0.90617984594 * reach) + rates(curve, middle + 0.90617984594 * reach);
    let inner = rates(curve, middle - 0.53846931011 * reach) + rates(curve, middle + 0.53846931011 * reach);
    return reach * (0.23692688506 * outer + 0.47862867050 * inner + 0.56888888889 * rates(curve, middle));
}

// One step of Newton's method towards an arc length from the middle. Returns the new x, and the twist at
// the old one.
fn newton_step(curve: Curve, arc: f32, x: f32) -> vec2f {
    let found = integrals(curve, 0, x);
    return vec2f(clamp(x - (found.x - arc) / length(velocity(curve, x)), -0.5, 0.5), found.y);
}

// The x at a fraction of the curve's length, and the twist there, given the lengths of its halves. The
// first guess is within 1e-2 where the path turns by 90°, and each step squares that.
fn invert_arc_length(curve: Curve, halves: vec2f, fraction: f32) -> vec2f {
    let arc = fraction * halves.y - (1 - fraction) * halves.x;
    let guess = 0.5 * arc / select(halves.x, halves.y, arc > 0);
    let found = newton_step(curve, arc, newton_step(curve, arc, guess).x);
    return vec2f(select(found.x, fraction - 0.5, fraction == 0 || fraction == 1), found.y);
}
