// What the kernels share. src/gpu/shaders.rs puts each kernel's files together, and a test checks these
// structs and constants against their Rust twins in src/gpu/job.rs and src/pipeline/records.rs.

const WORKGROUP_SIZE: u32 = 64;

// Job flags.
const BLENDED: u32 = 1; // the sample index holds cells, and the source has weights
const FRESH: u32 = 2; // also write the carried attributes, and show no motion
const SETTLED: u32 = 4; // only make the positions the previous positions
const STRANDS: u32 = 8; // each copy's first sample says whether it is FRESH or SKIPPED
const SHEARED: u32 = 16; // samples may have a miter or a climb
const DISTANCE_U: u32 = 32; // the U of UV set 0 follows distance
const DISTANCE_V: u32 = 64; // or its V
const MOVED_ORIGIN: u32 = 128; // the old positions are relative to another origin
const SKIPPED: u32 = 256; // only in a strand's samples: leave its vertices as they are

// Rates are per unit of the mesh's X.
struct Sample {
    center: vec3f,
    stretch: f32, // the rate of distance; zero means that vectors are only rotated
    rotation: vec4f, // a quaternion: X to the tangent, Y to up, Z to the side
    scale: vec2f, // width and height
    taper: vec2f, // the rate of scale
    spin: vec3f, // the frame's angular velocity, in its own coordinates
    exact: u32, // on a knot: where its cell's own samples start, or zero to blend; on a strand: flags
    miter: vec2f, // at a corner, an offset v becomes v + miter (miter . v)
    climb: f32, // the rate at which the spline rises through an upright frame
    distance: f32, // along the spline
}

// One workgroup's work, so that no thread has to search for its bend: some elements (vertices or indices)
// of one copy, or all the elements of several.
struct Job {
    source: u32, // the first element's place among the source's vertices, or its indices
    weights: u32, // the word of the first element's weight, if it is BLENDED
    elements: u32, // in each copy
    count: u32, // in all
    base: u32, // the first copy's first sample, or what to add to its indices
    base_step: u32, // from one copy's base to the next
    output: u32, // the first element's word
    flags: u32,
    uv_scale: f32, // a coordinate that follows distance is distance times this,
    uv_shift: f32, // plus this
    origin_shift: array<f32, 3>, // the old origin less the new
}

// The copy that a job's `i`th element is in, and its number within that copy.
fn copy_and_element(job: Job, i: u32) -> vec2u {
    // i / elements. Both are small, so f32 gets it right, and is quick where u32 division is slow.
    let copy = u32((f32(i) + 0.5) * (1 / f32(job.elements)));
    return vec2u(copy, i - copy * job.elements);
}

fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    let doubled = 2 * cross(rotation.xyz, vector);
    return vector + rotation.w * doubled + cross(rotation.xyz, doubled);
}
