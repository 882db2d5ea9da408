// Reading the caller's nodes. Nothing else in the strands' shaders meets a number that is not finite.

// As for a `Spline`.
const MAX_COORDINATE: f32 = 1e12;
const MAX_FACTOR: f32 = 1e6;

@group(0) @binding(2) var<storage, read> positions: array<u32>;
@group(0) @binding(3) var<storage, read> scales: array<u32>;
@group(0) @binding(4) var<storage, read> twists: array<u32>;

// This thread has read something that its strand cannot be drawn with.
var<private> has_fault: bool;

// Some numbers, or zeros if any is beyond a limit. It compares bits, since a GPU may assume that there is no NaN.
fn checked(bits: vec4u, limit: f32) -> vec4f {
    let is_good = all((bits & vec4u(0x7fffffff)) <= vec4u(bitcast<u32>(limit)));
    has_fault = has_fault || !is_good;
    return bitcast<vec4f>(select(vec4u(), bits, is_good));
}

fn checked_rotation(bits: vec4u) -> vec4f {
    let rotation = checked(bits, MAX_FACTOR);
    let is_good = length(rotation) >= 1 / MAX_FACTOR;
    has_fault = has_fault || !is_good;
    return normalize(select(IDENTITY, rotation, is_good));
}

// Nodes are numbered strand after strand.
fn word_of(field: Field, node: u32) -> u32 {
    let strand = node / params.max_nodes;
    return field.first + strand * field.strand_stride + (node - strand * params.max_nodes) * field.node_stride;
}

fn load_position(node: u32) -> vec3f {
    let word = word_of(params.positions, node);
    return checked(vec4u(positions[word], positions[word + 1], positions[word + 2], 0), MAX_COORDINATE).xyz;
}

fn load_scale(node: u32) -> vec2f {
    if !has(HAS_SCALES) {
        return vec2f(1);
    }
    let word = word_of(params.scales, node);
    return checked(vec4u(scales[word], scales[word + params.scales.component_stride], 0, 0), MAX_FACTOR).xy;
}

fn load_roll(node: u32) -> f32 {
    if !has(HAS_ROLLS) {
        return 0;
    }
    return checked(vec4u(twists[word_of(params.twists, node)]), MAX_FACTOR).x;
}

fn load_orientation(node: u32) -> vec4f {
    let word = word_of(params.twists, node);
    return checked_rotation(vec4u(twists[word], twists[word + 1], twists[word + 2], twists[word + 3]));
}

// The first node and the count of the dispatch's `number`th strand. The count is zero unless it can be drawn.
fn load_range(number: u32) -> vec2u {
    if !has(HAS_RANGES) {
        return vec2u(number * params.max_nodes, params.max_nodes);
    }
    let strand = params.first_strand + number;
    let pair = table[params.ranges_row + strand / 2];
    let range = select(pair.xy, pair.zw, strand % 2 == 1);
    let is_inside = range.x <= params.node_limit && range.y <= params.node_limit - range.x;
    return select(vec2u(), range, is_inside && range.y >= 2 && range.y <= params.max_nodes);
}

// The frame at a strand's first node, given the tangent there.
fn first_frame(strand: u32, tangent: vec3f) -> vec4f {
    if has(HAS_ROOTS) {
        return turned(after(checked_rotation(table[params.roots_row + strand]), params.rest), tangent);
    }
    if has(HAS_REST) {
        return turned(params.rest, tangent);
    }
    return facing(tangent);
}
