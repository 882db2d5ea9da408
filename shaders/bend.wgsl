// The pipeline's last stage: deforms source vertices by the samples that the CPU has built, and writes a
// vertex buffer.
//
// Each workgroup does one job, so no thread has to search for its bend. A test checks these structs
// and constants against their Rust twins in src/gpu/job.rs and src/pipeline/records.rs.

const WORKGROUP_SIZE: u32 = 64;

// Job flags.
const BLENDED: u32 = 1; // the sample index holds cells, and the source has weights
const FRESH: u32 = 2; // also write the carried attributes, and show no motion
const SETTLED: u32 = 4; // only make the positions the previous positions
const INDICES: u32 = 8; // write indices, not vertices
const SHEARED: u32 = 16; // samples may have a miter or a climb
const DISTANCE_U: u32 = 32; // the U of UV set 0 follows distance
const DISTANCE_V: u32 = 64; // or its V
const MOVED_ORIGIN: u32 = 128; // the old positions are relative to another origin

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
override DISTANCE: u32 = ABSENT;

// How normals and tangents are stored. src/layout/format.rs is the definition.
const FLOAT32: u32 = 0;
const SNORM16: u32 = 1;
const SNORM8: u32 = 2;
const UNORM10: u32 = 3;
override NORMAL_FORMAT: u32 = FLOAT32;
override TANGENT_FORMAT: u32 = FLOAT32;

// The carried attributes, which bending does not change. They are uploaded in their output format, so
// each is only an offset and a number of words, which is zero if it is absent.
override UV_0: u32 = 0;
override UV_0_WORDS: u32 = 0;
override UV_1: u32 = 0;
override UV_1_WORDS: u32 = 0;
override UV_2: u32 = 0;
override UV_2_WORDS: u32 = 0;
override UV_3: u32 = 0;
override UV_3_WORDS: u32 = 0;
override COLOR: u32 = 0;
override COLOR_WORDS: u32 = 0;
override CUSTOM_0: u32 = 0;
override CUSTOM_0_WORDS: u32 = 0;
override CUSTOM_1: u32 = 0;
override CUSTOM_1_WORDS: u32 = 0;
override CUSTOM_2: u32 = 0;
override CUSTOM_2_WORDS: u32 = 0;
override CUSTOM_3: u32 = 0;
override CUSTOM_3_WORDS: u32 = 0;

// A mesh is stored in planes of one word for each vertex, so neighbouring threads read neighbouring
// words. X has no plane: the sample stands for it. After these come the weight if the index is
// blended, then the tangent and the carried attributes as far as the layout has them.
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
    distance: f32, // along the spline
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
    uv_scale: f32, // a coordinate that follows distance is distance times this,
    uv_shift: f32, // plus this
    origin_shift: array<f32, 3>, // the old origin less the new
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

// Writes a normal or a tangent. Its fourth number is left to the caller, unless it is packed.
fn write_direction(word: u32, format: u32, direction: vec3f, handedness: f32) {
    let value = vec4f(direction, select(1.0, -1.0, handedness < 0));
    if format == FLOAT32 {
        write_vector(word, direction);
    } else if format == SNORM16 {
        output[word] = pack2x16snorm(value.xy);
        output[word + 1] = pack2x16snorm(value.zw);
    } else if format == SNORM8 {
        output[word] = pack4x8snorm(value);
    } else {
        let steps = vec4u(round(saturate(0.5 * value + 0.5) * vec4f(1023, 1023, 1023, 3)));
        output[word] = steps.x | (steps.y << 10) | (steps.z << 20) | (steps.w << 30);
    }
}

// The bits of the nearest finite f16. `pack2x16float` may round either way, and some devices lack it.
fn half_bits(value: f32) -> u32 {
    let size = min(abs(value), 65504.0);
    // Drop 13 bits of the significand, with rounding, and take the exponent's bias from 127 to 15.
    let normal = ((bitcast<u32>(size) + 0x1000) >> 13) - ((127u - 15u) << 10);
    let subnormal = u32(round(size * 0x1p24f));
    return select(normal, subnormal, size < 0x1p-14f) | select(0u, 0x8000u, value < 0);
}

// Replaces one coordinate of UV set 0, whose first word in the source is `packed`.
fn write_coordinate(vertex: u32, axis: u32, value: f32, packed: u32) {
    // The only format of one word that can follow distance is two f16.
    if UV_0_WORDS == 1 {
        output[vertex + UV_0] = insertBits(packed, half_bits(value), 16 * axis, 16u);
    } else {
        output[vertex + UV_0 + axis] = bitcast<u32>(value);
    }
}

// Copies one carried attribute to a word of the output, and returns the plane after it.
fn carry(source: Source, plane: u32, word: u32, words: u32) -> u32 {
    if words == 0 {
        return plane;
    }
    for (var i = 0u; i < words; i++) {
        output[word + i] = read_word(source, plane + i);
    }
    return plane + words;
}

fn carry_all(source: Source, first_plane: u32, vertex: u32) {
    var plane = first_plane;
    plane = carry(source, plane, vertex + UV_0, UV_0_WORDS);
    plane = carry(source, plane, vertex + UV_1, UV_1_WORDS);
    plane = carry(source, plane, vertex + UV_2, UV_2_WORDS);
    plane = carry(source, plane, vertex + UV_3, UV_3_WORDS);
    plane = carry(source, plane, vertex + COLOR, COLOR_WORDS);
    plane = carry(source, plane, vertex + CUSTOM_0, CUSTOM_0_WORDS);
    plane = carry(source, plane, vertex + CUSTOM_1, CUSTOM_1_WORDS);
    plane = carry(source, plane, vertex + CUSTOM_2, CUSTOM_2_WORDS);
    plane = carry(source, plane, vertex + CUSTOM_3, CUSTOM_3_WORDS);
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

fn deform_vertex(job: Job, source: Source, base: u32, vertex: u32, is_sheared: bool) {
    let flags = job.flags;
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
        write_direction(vertex + NORMAL, NORMAL_FORMAT, unit_in_world(sample, bent, normal), 1.0);
    }
    if TANGENT != ABSENT {
        let tangent = read_vector(source, plane);
        let bent = tangent.x * along + vec3f(0, tangent.y * height, tangent.z * width);
        let handedness = read_float(source, plane + 3);
        write_direction(vertex + TANGENT, TANGENT_FORMAT, unit_in_world(sample, bent, tangent), handedness);
        if TANGENT_FORMAT == FLOAT32 {
            output[vertex + TANGENT + 3] = bitcast<u32>(handedness);
        }
        plane += 4;
    }

    if (flags & FRESH) != 0 {
        if PREVIOUS_POSITION != ABSENT {
            write_vector(vertex + PREVIOUS_POSITION, position);
        }
        carry_all(source, plane, vertex);
    }
    let has_distance_uv = UV_0_WORDS != 0 && (flags & (DISTANCE_U | DISTANCE_V)) != 0;
    if DISTANCE != ABSENT || has_distance_uv {
        let own = samples[pair.x].distance;
        let along_spline = own + (samples[pair.y].distance - own) * weight;
        if DISTANCE != ABSENT {
            output[vertex + DISTANCE] = bitcast<u32>(along_spline);
        }
        if has_distance_uv {
            let axis = u32((flags & DISTANCE_V) != 0);
            write_coordinate(vertex, axis, along_spline * job.uv_scale + job.uv_shift, read_word(source, plane));
        }
    }
}

// Makes a vertex's position its previous position.
fn keep_position(job: Job, vertex: u32) {
    let word = vertex + POSITION;
    var position = bitcast<vec3f>(vec3u(output[word], output[word + 1], output[word + 2]));
    if (job.flags & MOVED_ORIGIN) != 0 {
        position += vec3f(job.origin_shift[0], job.origin_shift[1], job.origin_shift[2]);
    }
    write_vector(vertex + PREVIOUS_POSITION, position);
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
            keep_position(job, vertex);
        }
        if (job.flags & SETTLED) == 0 {
            // Two calls, so that each is compiled for its case. One branch inside costs a software adapter 5%.
            if (job.flags & SHEARED) != 0 {
                deform_vertex(job, source, base, vertex, true);
            } else {
                deform_vertex(job, source, base, vertex, false);
            }
        }
    }
}
