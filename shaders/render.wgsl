// The preview: bent meshes under a sun and a sky, over a floor that shows only their shadow.

struct View {
    clip_from_world: mat4x4<f32>,
    shadow_from_world: mat4x4<f32>,
    eye: vec3<f32>,
    // The width of one texel of the shadow map, in scene units.
    shadow_texel: f32,
    to_sun: vec3<f32>,
    floor_radius: f32,
    floor_center: vec3<f32>,
    // How far the floor's shadow is blurred, in texels.
    floor_blur: f32,
}

struct Surface {
    base_color: vec4<f32>,
    // The rows of the affine transform of the texture coordinates.
    u_row: vec3<f32>,
    roughness: f32,
    v_row: vec3<f32>,
    alpha_cutoff: f32,
    uv_set: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> surface: Surface;
@group(1) @binding(1) var base_texture: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

const SUN = vec3(1.0, 0.94, 0.84) * 1.15;
const SKY = vec3(0.46, 0.51, 0.60);
const BOUNCE = vec3(0.24, 0.22, 0.20);
const SHADOW_TAPS = 24;
const GOLDEN_ANGLE = 2.399963;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) color: vec4<f32>,
    @location(3) uv0: vec2<f32>,
    @location(4) uv1: vec2<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) @interpolate(perspective, centroid) normal: vec3<f32>,
    @location(2) @interpolate(perspective, centroid) color: vec4<f32>,
    @location(3) @interpolate(perspective, centroid) uv: vec2<f32>,
}

fn project(vertex: Vertex, clip_from_world: mat4x4<f32>) -> Fragment {
    let uv = vec3(select(vertex.uv0, vertex.uv1, surface.uv_set == 1u), 1.0);
    return Fragment(
        clip_from_world * vec4(vertex.position, 1.0),
        vertex.position,
        vertex.normal,
        vertex.color * surface.base_color,
        vec2(dot(surface.u_row, uv), dot(surface.v_row, uv)),
    );
}

fn albedo(fragment: Fragment) -> vec4<f32> {
    return fragment.color * textureSample(base_texture, base_sampler, fragment.uv);
}

// The share of the sun that reaches a point, averaged over a disc of `blur` texels.
fn sunlight(position: vec3<f32>, blur: f32) -> f32 {
    let point = (view.shadow_from_world * vec4(position, 1.0)).xyz;
    let center = point.xy * vec2(0.5, -0.5) + 0.5;
    let radius = blur / f32(textureDimensions(shadow_map).x);
    var sum = 0.0;
    for (var tap = 0; tap < SHADOW_TAPS; tap++) {
        let angle = f32(tap) * GOLDEN_ANGLE;
        let offset = radius * sqrt((f32(tap) + 0.5) / f32(SHADOW_TAPS)) * vec2(cos(angle), sin(angle));
        sum += textureSampleCompareLevel(shadow_map, shadow_sampler, center + offset, min(point.z, 1.0));
    }
    return sum / f32(SHADOW_TAPS);
}

// Rolls highlights off, and leaves darker colours as they are.
fn tone_map(color: vec3<f32>) -> vec3<f32> {
    let over = max(color - 0.7, vec3(0.0));
    return min(color, vec3(0.7)) + 0.3 * over / (over + 0.3);
}

@vertex
fn shadow_vertex(vertex: Vertex) -> Fragment {
    return project(vertex, view.shadow_from_world);
}

@fragment
fn shadow_fragment(fragment: Fragment) {
    if albedo(fragment).a < surface.alpha_cutoff {
        discard;
    }
}

@vertex
fn mesh_vertex(vertex: Vertex) -> Fragment {
    return project(vertex, view.clip_from_world);
}

@fragment
fn mesh_fragment(fragment: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let color = albedo(fragment);
    if color.a < surface.alpha_cutoff {
        discard;
    }
    let normal = normalize(fragment.normal) * select(-1.0, 1.0, is_front);
    let to_eye = normalize(view.eye - fragment.position);
    // Lifted off the surface, so that it does not shadow itself.
    let lit = sunlight(fragment.position + normal * 4.0 * view.shadow_texel, 2.5);
    let sun = SUN * lit * max(dot(normal, view.to_sun), 0.0);
    let facing = clamp(dot(normal, to_eye), 0.0, 1.0);
    let ambient = mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y) * (0.7 + 0.3 * facing);

    let roughness = clamp(surface.roughness, 0.25, 1.0);
    let sharpness = 2.0 / pow(roughness, 4.0);
    let highlight = pow(max(dot(normal, normalize(view.to_sun + to_eye)), 1e-4), sharpness);
    let gloss = sun * highlight * 0.005 * (sharpness + 2.0) + SKY * 0.1 * pow(1.0001 - facing, 4.0);
    return vec4(tone_map(color.rgb * (sun + ambient) + gloss), 1.0);
}

struct Flat {
    @builtin(position) clip: vec4<f32>,
    @location(0) point: vec3<f32>,
}

// From -1 to 1, in the order of a triangle strip.
fn corner(index: u32) -> vec2<f32> {
    return vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

@vertex
fn backdrop_vertex(@builtin(vertex_index) index: u32) -> Flat {
    return Flat(vec4(corner(index), 1.0, 1.0), vec3(corner(index), 0.0));
}

@fragment
fn backdrop_fragment(flat: Flat) -> @location(0) vec4<f32> {
    let from_glow = length(flat.point.xy - vec2(0.0, 0.3));
    return vec4(mix(vec3(0.86, 0.86, 0.85), vec3(0.62, 0.65, 0.70), smoothstep(0.0, 1.9, from_glow)), 1.0);
}

@vertex
fn floor_vertex(@builtin(vertex_index) index: u32) -> Flat {
    let point = view.floor_center + vec3(corner(index).x, 0.0, -corner(index).y) * view.floor_radius;
    let clip = view.clip_from_world * vec4(point, 1.0);
    // Behind everything else, so its depth does not matter, and no far plane cuts it.
    return Flat(vec4(clip.xy, 0.5 * clip.w, clip.w), point);
}

@fragment
fn floor_fragment(flat: Flat) -> @location(0) vec4<f32> {
    return vec4(0.03, 0.04, 0.07, 0.45 * (1.0 - sunlight(flat.point, view.floor_blur)));
}
