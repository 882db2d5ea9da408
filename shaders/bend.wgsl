// The pipeline's last stage: deforms source vertices by samples, and writes a vertex buffer through one of
// the files in output/. `STRIDE` and `Source` are generated for the layout.

// A blended index word is `cell << CELL_BITS | group within the cell`.
const CELL_BITS: u32 = 5;
// A smaller scale is a zero that stands for its limit: it shades the vertex but does not move it.
const COLLAPSED_SCALE: f32 = 1e-12;

// The output's layout, in words. Code for an ABSENT attribute is compiled away.
const ABSENT: u32 = 0xffff;
override POSITION: u32 = 0;
override NORMAL: u32 = ABSENT;
override TANGENT: u32 = ABSENT;
override PREVIOUS_POSITION: u32 = ABSENT;
override DISTANCE: u32 = ABSENT;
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

// The words of a source vertex. It has no X, since the sample stands for that. After these come the tangent
// and the carried attributes, as far as the layout has them.
const SOURCE_SAMPLE_INDEX: u32 = 0;
const SOURCE_Y: u32 = 1;
const SOURCE_Z: u32 = 2;
const SOURCE_NORMAL: u32 = 3;
const SOURCE_REST: u32 = 6;

@group(0) @binding(0) var<storage, read> jobs: array<Job>;
@group(0) @binding(1) var<storage, read> samples: array<Sample>;
// The sample index and the weights share this with the vertices: downlevel devices allow only four buffers.
@group(0) @binding(2) var<storage, read> sources: array<Source>;

// The vertex that is being deformed, loaded whole.
var<private> source: Source;

fn source_word(word: u32) -> u32 {
    return source.chunks[word / SOURCE_CHUNK_WORDS][word % SOURCE_CHUNK_WORDS];
}

fn source_float(word: u32) -> f32 {
    return bitcast<f32>(source_word(word));
}

fn source_vector(word: u32) -> vec3f {
    return vec3f(source_float(word), source_float(word + 1), source_float(word + 2));
}

// Weights follow a mesh's vertices, a word each.
fn load_weight(word: u32) -> f32 {
    let within = word % SOURCE_WORDS;
    let chunk = within / SOURCE_CHUNK_WORDS;
    return bitcast<f32>(sources[word / SOURCE_WORDS].chunks[chunk][within % SOURCE_CHUNK_WORDS]);
}

// Replaces one coordinate of UV set 0, whose first word in the source is `packed`.
fn put_coordinate(is_v: bool, value: f32, packed: u32) {
    // The only format of one word that can follow distance is two f16.
    if UV_0_WORDS == 1 {
        put(UV_0, insertBits(packed, half_bits(value), select(0u, 16u, is_v), 16u));
    } else if is_v {
        put(UV_0 + 1, bitcast<u32>(value));
    } else {
        put(UV_0, bitcast<u32>(value));
    }
}

fn carry_word(is_fresh: bool, read: u32, word: u32) {
    if is_fresh {
        put(word, source_word(read));
    } else {
        keep(word);
    }
}

// Copies one carried attribute from a word of the source to one of the output, or keeps what is there.
// Returns the source's word after it. A loop might not be unrolled, which `put` needs.
fn carry(is_fresh: bool, read: u32, word: u32, count: u32) -> u32 {
    if count > 0 { carry_word(is_fresh, read, word); }
    if count > 1 { carry_word(is_fresh, read + 1, word + 1); }
    if count > 2 { carry_word(is_fresh, read + 2, word + 2); }
    if count > 3 { carry_word(is_fresh, read + 3, word + 3); }
    return read + count;
}

fn carry_all(is_fresh: bool, first_read: u32) {
    var read = first_read;
    read = carry(is_fresh, read, UV_0, UV_0_WORDS);
    read = carry(is_fresh, read, UV_1, UV_1_WORDS);
    read = carry(is_fresh, read, UV_2, UV_2_WORDS);
    read = carry(is_fresh, read, UV_3, UV_3_WORDS);
    read = carry(is_fresh, read, COLOR, COLOR_WORDS);
    read = carry(is_fresh, read, CUSTOM_0, CUSTOM_0_WORDS);
    read = carry(is_fresh, read, CUSTOM_1, CUSTOM_1_WORDS);
    read = carry(is_fresh, read, CUSTOM_2, CUSTOM_2_WORDS);
    read = carry(is_fresh, read, CUSTOM_3, CUSTOM_3_WORDS);
}

// The frame that shades a mitred corner, which is its own leg's. `SectionTransform::shading_rotation` derives it.
fn rotation_of_leg(frame: vec4f, miter: vec2f) -> vec4f {
    let to_leg = normalize(vec4f(0, -miter.y, miter.x, sqrt(2 + dot(miter, miter))));
    let axis = frame.w * to_leg.xyz + to_leg.w * frame.xyz + cross(frame.xyz, to_leg.xyz);
    return vec4f(axis, frame.w * to_leg.w - dot(frame.xyz, to_leg.xyz));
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

// The position that the vertex has now, relative to the job's origin.
fn old_position(job: Job) -> vec3f {
    let position = bitcast<vec3f>(vec3u(load_word(POSITION), load_word(POSITION + 1), load_word(POSITION + 2)));
    if (job.flags & MOVED_ORIGIN) != 0 {
        return position + vec3f(job.origin_shift[0], job.origin_shift[1], job.origin_shift[2]);
    }
    return position;
}

fn deform_vertex(job: Job, element: u32, base: u32, is_fresh: bool, is_sheared: bool) {
    source = sources[job.source + element];
    let word = source_word(SOURCE_SAMPLE_INDEX);
    var pair = vec2u(base + word);
    var weight = 0.0;
    var sample: Sample;
    if (job.flags & BLENDED) != 0 {
        weight = load_weight(job.weights + element);
        pair = blended_pair(base, word, weight);
        sample = blend(samples[pair.x], samples[pair.y], weight);
    } else {
        sample = samples[pair.x];
    }

    // Scale, then roll and rotate, then translate.
    let across = vec3f(0, source_float(SOURCE_Y), source_float(SOURCE_Z));
    let scale = select(sample.scale, vec2f(), abs(sample.scale) < vec2f(COLLAPSED_SCALE));
    let offset = across * vec3f(0, scale.yx);
    var mitred = offset.yz;
    var climb = 0.0;
    let frame = sample.rotation;
    // Read apart from the rest, so that other bends do not pay for loading them.
    if is_sheared {
        let miter = samples[pair.x].miter;
        mitred += miter * dot(miter, mitred);
        climb = samples[pair.x].climb;
        sample.rotation = rotation_of_leg(frame, miter);
    }
    let position = sample.center + rotate(frame, vec3f(0, mitred));
    if PREVIOUS_POSITION != ABSENT {
        if is_fresh {
            put_vector(PREVIOUS_POSITION, position);
        } else {
            put_vector(PREVIOUS_POSITION, old_position(job));
        }
    }
    put_vector(POSITION, position);

    // The derivative of the position with respect to the source's X, in the frame's coordinates.
    let along = vec3f(sample.stretch, climb, 0) + across * vec3f(0, sample.taper.yx) + cross(sample.spin, offset);
    let width = sample.scale.x;
    let height = sample.scale.y;
    if NORMAL != ABSENT {
        let normal = source_vector(SOURCE_NORMAL);
        let scaled = normal.yz * sample.scale;
        let bent = vec3f(normal.x * width * height - dot(scaled, along.yz), scaled * along.x);
        put_direction(NORMAL, NORMAL_FORMAT, unit_in_world(sample, bent, normal), 1.0);
    }
    if TANGENT != ABSENT {
        let tangent = source_vector(SOURCE_REST);
        let bent = tangent.x * along + vec3f(0, tangent.y * height, tangent.z * width);
        let handedness = source_float(SOURCE_REST + 3);
        put_direction(TANGENT, TANGENT_FORMAT, unit_in_world(sample, bent, tangent), handedness);
        if TANGENT_FORMAT == FLOAT32 {
            put(TANGENT + 3, bitcast<u32>(handedness));
        }
    }

    let first_carried = SOURCE_REST + select(0u, 4u, TANGENT != ABSENT);
    // Two calls, so that there is one branch and not one for each word.
    if is_fresh {
        carry_all(true, first_carried);
    } else {
        carry_all(false, first_carried);
    }
    let has_distance_uv = UV_0_WORDS != 0 && (job.flags & (DISTANCE_U | DISTANCE_V)) != 0;
    if DISTANCE != ABSENT || has_distance_uv {
        let own = samples[pair.x].distance;
        let along_spline = own + (samples[pair.y].distance - own) * weight;
        if DISTANCE != ABSENT {
            put(DISTANCE, bitcast<u32>(along_spline));
        }
        if has_distance_uv {
            let coordinate = along_spline * job.uv_scale + job.uv_shift;
            put_coordinate((job.flags & DISTANCE_V) != 0, coordinate, source_word(first_carried));
        }
    }
    end_vertex();
}

// Makes the vertex's position its previous position, and changes nothing else.
fn settle() {
    let position = vec3u(load_word(POSITION), load_word(POSITION + 1), load_word(POSITION + 2));
    store_word(PREVIOUS_POSITION, position.x);
    store_word(PREVIOUS_POSITION + 1, position.y);
    store_word(PREVIOUS_POSITION + 2, position.z);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn deform(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = jobs[workgroup.x];
    for (var i = thread; i < job.count; i += WORKGROUP_SIZE) {
        begin_vertex(job, i);
        if PREVIOUS_POSITION != ABSENT && (job.flags & SETTLED) != 0 {
            settle();
            continue;
        }
        let place = copy_and_element(job, i);
        let base = job.base + place.x * job.base_step;
        var flags = job.flags;
        if (flags & STRANDS) != 0 {
            flags = samples[base].exact;
        }
        if (flags & SKIPPED) != 0 {
            continue;
        }
        // Two calls, so that each is compiled for its case. One branch inside costs a software adapter 5%.
        if (job.flags & SHEARED) != 0 {
            deform_vertex(job, place.y, base, (flags & FRESH) != 0, true);
        } else {
            deform_vertex(job, place.y, base, (flags & FRESH) != 0, false);
        }
    }
}
