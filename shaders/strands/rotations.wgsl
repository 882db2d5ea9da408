// Frames as quaternions that take X to the tangent, Y to up and Z to the side. This is the twin of
// src/spline/frame.rs.

const TAU: f32 = 6.283185307179586;
const IDENTITY = vec4f(0, 0, 0, 1);
const X_AXIS = vec3f(1, 0, 0);
// Up gives no direction to a tangent whose angle to it has a smaller sine.
const PARALLEL_SINE: f32 = 1e-6;

// `first`, and then `second`.
fn after(second: vec4f, first: vec4f) -> vec4f {
    let xyz = second.w * first.xyz + first.w * second.xyz + cross(second.xyz, first.xyz);
    return vec4f(xyz, second.w * first.w - dot(second.xyz, first.xyz));
}

fn undone(rotation: vec4f) -> vec4f {
    return vec4f(-rotation.xyz, rotation.w);
}

// The multiple of a turn that is nearest to an angle in radians.
fn whole_turns(angle: f32) -> f32 {
    return TAU * round(angle * (1 / TAU));
}

// A rotation by some radians about a unit axis. WGSL's own sine may be off by 5e-4, which a long strand
// would add up. These Taylor series are good to 1e-7 for half angles within a right angle.
fn about(axis: vec3f, angle: f32) -> vec4f {
    let x = 0.5 * (angle - whole_turns(angle));
    let s = x * x;
    let sine_tail = -1.0 / 5040 + s * (1.0 / 362880 - s * (1.0 / 39916800));
    let cosine_tail = -1.0 / 720 + s * (1.0 / 40320 + s * (-1.0 / 3628800 + s * (1.0 / 479001600)));
    let sine = x * (1 + s * (-1.0 / 6 + s * (1.0 / 120 + s * sine_tail)));
    return vec4f(axis * sine, 1 + s * (-0.5 + s * (1.0 / 24 + s * cosine_tail)));
}

// The shortest rotation from one unit vector to another, times twice the cosine of half its angle.
fn scaled_arc(start: vec3f, end: vec3f) -> vec4f {
    return vec4f(cross(start, end), 1 + dot(start, end));
}

// `frame` after the shortest rotation that takes its X axis to a unit tangent. A tangent of zero leaves it.
fn turned(frame: vec4f, tangent: vec3f) -> vec4f {
    let x_axis = rotate(frame, X_AXIS);
    let arc = scaled_arc(x_axis, tangent);
    if dot(arc, arc) > 1e-6 {
        return normalize(after(arc, frame));
    }
    // A reversal has no shortest rotation, so it turns about up.
    return normalize(after(scaled_arc(-x_axis, tangent), after(frame, vec4f(0, 1, 0, 0))));
}

// The frame with this tangent whose up is nearest to +Y: it turns to the heading, and then pitches.
fn facing(tangent: vec3f) -> vec4f {
    let level = vec3f(tangent.x, 0, tangent.z);
    let size = length(level);
    let heading = select(vec3f(), level / max(size, PARALLEL_SINE), size >= PARALLEL_SINE);
    return turned(turned(IDENTITY, heading), tangent);
}

// The radians, within half a turn, by which to roll `start` so that a shortest rotation takes it to `end`.
fn twist_between(start: vec4f, end: vec4f) -> f32 {
    let change = after(undone(start), end);
    // Any rotation is a shortest one of the X axis, after a twist about X of 2 atan2(x, w).
    return 2 * atan2(select(change.x, -change.x, change.w < 0), max(abs(change.w), 1e-20));
}
