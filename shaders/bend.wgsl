// The pipeline's last stage: deforms source vertices by the samples that the CPU has built, and writes a
// vertex buffer.
//
// Each workgroup does one job, so no thread has to search for its bend. A test checks these structs
// and constants against their Rust twins in src/gpu/job.rs and src/pipeline/records.rs.

const WORKGROUP_SIZE: u32 = 64;

// Job flags.
const BLENDED: u32 = 1; // the sample index holds cells, and the source has weights
const FRESH: u32 = 2; // also write UVs and colours, and show no motion
const SETTLED: u32 = 4; // only make the positions the previous positions
const INDICES: u32 = 8; // write indices, not vertices
const SHEARED: u32 = 16; // samples may have a miter or a climb
const DISTANCE_U: u32 = 32; // the sample's uv replaces the U of UV set 0
const DISTANCE_V: u32 = 64; // or its V

// A blended index word is `cell << CELL_BITS | group within the cell`.
const CELL_BITS: u32 = 5;
// A smaller scale is a zero that stands for its limit: it shades the vertex but does not move it.
const COLLAPSED_SCALE: f32 = 1e-12;

// The output's layout, in words. Code for an ABSENT attribute is compiled away.
const ABSENT: u32 = 0xffff;
override STRIDE: u32 = 6;
override POSITION: u32 = 0;
override NORMAL: u32 = ABSENT;
override TANGENT: u32 = ABSENT;
override PREVIOUS_POSITION: u32 = ABSENT;
override UV_0: u32 = ABSENT;
override UV_1: u32 = ABSENT;
override UV_2: u32 = ABSENT;
override UV_3: u32 = ABSENT;
override COLOR: u32 = ABSENT;

// A mesh is stored in planes of one word for each vertex, so neighbouring threads read neighbouring
// words. X has no plane: the sample stands for it. After these come the weight if the index is
// blended, then the tangent, UVs and colour as far as the layout has them.
const SAMPLE_INDEX_PLANE: u32 = 0;
const Y_PLANE: u32 = 1;
const Z_PLANE: u32 = 2;
const NORMAL_PLANE: u32 = 3;
const FIXED_PLANES: u32 = 6;

// Rates are per unit of the mesh's X.
struct Sample {
    center: vec3f,
    stretch: f32, // the rate of distance; zero means that vectors are only rotated
    rotation: vec4f, // a quaternion: X to the tangent, Y to up, Z to the side
    scale: vec2f, // width and height
    taper: vec2f, // the rate of scale
    spin: vec3f, // the frame's angular velocity, in its own coordinates
    exact: u32, // on a knot: where its cell's own samples start, or zero to blend
    miter: vec2f, // at a corner, an offset v becomes v + miter (miter . v)
    climb: f32, // the rate at which the spline rises through an upright frame
    uv: f32,
}

// Some elements (vertices or indices) of one copy, or all the elements of several.
struct Job {
    source: u32, // the first element's word in the first plane
    plane_words: u32, // from one plane to the next
    elements: u32, // in each copy
    count: u32, // in all
    base: u32, // the first copy's first sample, or what to add to its indices
    base_step: u32, // from one copy's base to the next
    output: u32, // the first element's word
    flags: u32,
}

@group(0) @binding(0) var<storage, read> jobs: array<Job>;
@group(0) @binding(1) var<storage, read> samples: array<Sample>;
// The sample index shares this with the vertices: downlevel devices allow only four storage buffers.
@group(0) @binding(2) var<storage, read> sources: array<u32>;
@group(0) @binding(3) var<storage, read_write> output: array<u32>;

// Where one vertex is read from.
struct Source {
    word: u32,
    plane_words: u32,
}

fn read_word(source: Source, plane: u32) -> u32 {
    return sources[source.word + plane * source.plane_words];
}

fn read_float(source: Source, plane: u32) -> f32 {
    return bitcast<f32>(read_word(source, plane));
}

fn read_vector(source: Source, plane: u32) -> vec3f {
    return vec3f(read_float(source, plane), read_float(source, plane + 1), read_float(source, plane + 2));
}

fn write_vector(word: u32, value: vec3f) {
    output[word] = bitcast<u32>(value.x);
    output[word + 1] = bitcast<u32>(value.y);
    output[word + 2] = bitcast<u32>(value.z);
}

// Copies an attribute that bending does not change, and returns the plane after it.
fn carry(source: Source, plane: u32, vertex: u32, offset: u32, words: u32) -> u32 {
    if offset == ABSENT {
        return plane;
    }
    for (var word = 0u; word < words; word++) {
        output[vertex + offset + word] = read_word(source, plane + word);
    }
    return plane + words;
}

fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    let doubled = 2 * cross(rotation.xyz, vector);
    return vector + rotation.w * doubled + cross(rotation.xyz, doubled);
}

// `bent` at unit length, or `unbent` where it has no direction, turned by the frame.
fn unit_in_world(sample: Sample, bent: vec3f, unbent: vec3f) -> vec3f {
    let size = abs(bent.x) + abs(bent.y) + abs(bent.z);
    let has_direction = sample.stretch != 0 && size > 1e-36 && size < 1e36;
    return normalize(rotate(sample.rotation, select(unbent, bent * (1 / size), has_direction)));
}

// The sample that an index word names, and the one to blend it with.
fn blended_pair(base: u32, word: u32, weight: f32) -> vec2u {
    let knot = base + (word >> CELL_BITS);
    let exact = samples[knot].exact;
    let own = select(base + exact + (word & ((1u << CELL_BITS) - 1)), knot, exact == 0);
    return vec2u(own, own + u32(exact == 0 && weight > 0));
}

// The rest of a sample is constant between nodes.
fn blend(own: Sample, next: Sample, weight: f32) -> Sample {
    var blended = own;
    blended.center += (next.center - own.center) * weight;
    blended.rotation += (next.rotation - own.rotation) * weight;
    blended.scale += (next.scale - own.scale) * weight;
    blended.spin += (next.spin - own.spin) * weight;
    return blended;
}

fn deform_vertex(source: Source, base: u32, vertex: u32, flags: u32, is_sheared: bool) {
    let word = read_word(source, SAMPLE_INDEX_PLANE);
    var plane = FIXED_PLANES;
    var pair = vec2u(base + word);
    var weight = 0.0;
    var sample: Sample;
    if (flags & BLENDED) != 0 {
        weight = read_float(source, plane);
        plane++;
        pair = blended_pair(base, word, weight);
        sample = blend(samples[pair.x], samples[pair.y], weight);
    } else {
        sample = samples[pair.x];
    }

    // Scale, then roll and rotate, then translate.
    let across = vec3f(0, read_float(source, Y_PLANE), read_float(source, Z_PLANE));
    let scale = select(sample.scale, vec2f(), abs(sample.scale) < vec2f(COLLAPSED_SCALE));
    let offset = across * vec3f(0, scale.yx);
    var mitred = offset.yz;
    var climb = 0.0;
    // Read apart from the rest, so that other bends do not pay for loading them.
    if is_sheared {
        let miter = samples[pair.x].miter;
        mitred += miter * dot(miter, mitred);
        climb = samples[pair.x].climb;
    }
    let position = sample.center + rotate(sample.rotation, vec3f(0, mitred));
    write_vector(vertex + POSITION, position);

    // The derivative of the position with respect to the source's X, in the frame's coordinates.
    let along = vec3f(sample.stretch, climb, 0) + across * vec3f(0, sample.taper.yx) + cross(sample.spin, offset);
    let width = sample.scale.x;
    let height = sample.scale.y;
    if NORMAL != ABSENT {
        let normal = read_vector(source, NORMAL_PLANE);
        let scaled = normal.yz * sample.scale;
        let bent = vec3f(normal.x * width * height - dot(scaled, along.yz), scaled * along.x);
        write_vector(vertex + NORMAL, unit_in_world(sample, bent, normal));
    }
    if TANGENT != ABSENT {
        let tangent = read_vector(source, plane);
        let bent = tangent.x * along + vec3f(0, tangent.y * height, tangent.z * width);
        write_vector(vertex + TANGENT, unit_in_world(sample, bent, tangent));
        output[vertex + TANGENT + 3] = read_word(source, plane + 3);
        plane += 4;
    }

    if (flags & FRESH) != 0 {
        if PREVIOUS_POSITION != ABSENT {
            write_vector(vertex + PREVIOUS_POSITION, position);
        }
        plane = carry(source, plane, vertex, UV_0, 2);
        plane = carry(source, plane, vertex, UV_1, 2);
        plane = carry(source, plane, vertex, UV_2, 2);
        plane = carry(source, plane, vertex, UV_3, 2);
        plane = carry(source, plane, vertex, COLOR, 4);
    }
    if UV_0 != ABSENT && (flags & (DISTANCE_U | DISTANCE_V)) != 0 {
        let uv = samples[pair.x].uv + (samples[pair.y].uv - samples[pair.x].uv) * weight;
        output[vertex + UV_0 + u32((flags & DISTANCE_V) != 0)] = bitcast<u32>(uv);
    }
}

fn keep_position(vertex: u32) {
    output[vertex + PREVIOUS_POSITION] = output[vertex + POSITION];
    output[vertex + PREVIOUS_POSITION + 1] = output[vertex + POSITION + 1];
    output[vertex + PREVIOUS_POSITION + 2] = output[vertex + POSITION + 2];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn deform(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = jobs[workgroup.x];
    let per_element = 1 / f32(job.elements);
    for (var i = thread; i < job.count; i += WORKGROUP_SIZE) {
        // i / elements. Both are small, so f32 gets it right, and is quick where u32 division is slow.
        let copy = u32((f32(i) + 0.5) * per_element);
        let source = Source(job.source + i - copy * job.elements, job.plane_words);
        let base = job.base + copy * job.base_step;
        if (job.flags & INDICES) != 0 {
            output[job.output + i] = base + sources[source.word];
            continue;
        }
        let vertex = job.output + i * STRIDE;
        if PREVIOUS_POSITION != ABSENT && (job.flags & FRESH) == 0 {
            keep_position(vertex);
        }
        if (job.flags & SETTLED) == 0 {
            // Two calls, so that each is compiled for its case. One branch inside costs a software adapter 5%.
            if (job.flags & SHEARED) != 0 {
                deform_vertex(source, base, vertex, job.flags, true);
            } else {
                deform_vertex(source, base, vertex, job.flags, false);
            }
        }
    }
}
