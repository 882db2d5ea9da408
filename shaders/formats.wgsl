// Packing what bending changes. src/layout/format.rs is the definition.

// How normals and tangents are stored.
const FLOAT32: u32 = 0;
const SNORM16: u32 = 1;
const SNORM8: u32 = 2;
const UNORM10: u32 = 3;

fn put_vector(word: u32, value: vec3f) {
    put(word, bitcast<u32>(value.x));
    put(word + 1, bitcast<u32>(value.y));
    put(word + 2, bitcast<u32>(value.z));
}

// Puts a normal or a tangent. Its fourth number is left to the caller, unless it is packed.
fn put_direction(word: u32, format: u32, direction: vec3f, handedness: f32) {
    let value = vec4f(direction, select(1.0, -1.0, handedness < 0));
    if format == FLOAT32 {
        put_vector(word, direction);
    } else if format == SNORM16 {
        put(word, pack2x16snorm(value.xy));
        put(word + 1, pack2x16snorm(value.zw));
    } else if format == SNORM8 {
        put(word, pack4x8snorm(value));
    } else {
        let steps = vec4u(round(saturate(0.5 * value + 0.5) * vec4f(1023, 1023, 1023, 3)));
        put(word, steps.x | (steps.y << 10) | (steps.z << 20) | (steps.w << 30));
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
