struct View {
    camera: mat4x4f,
    sun: mat4x4f,
    to_sun: vec3f,
    repeats_per_unit: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var shadows: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;
@group(1) @binding(2) var paint: texture_2d<f32>;
@group(1) @binding(3) var paint_sampler: sampler;

const GROUND_COLOR = vec3f(0.5, 0.46, 0.38);

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) uv: vec2f,
    @location(3) is_ground: f32,
}

@vertex
fn shadow(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return view.sun * vec4f(position, 1);
}

@vertex
fn mesh(
    @location(0) position: vec3f,
    @location(1) packed_normal: vec3f,
    @location(2) own_uv: vec2f,
    @location(3) along: f32,
) -> Surface {
    let uv = own_uv + vec2f(along * view.repeats_per_unit, 0);
    return Surface(view.camera * vec4f(position, 1), position, 2 * packed_normal - 1, uv, 0);
}

@vertex
fn ground(@builtin(vertex_index) corner: u32) -> Surface {
    let position = array(vec3f(-90, 0, -50), vec3f(0, 0, 100), vec3f(90, 0, -50))[corner];
    return Surface(view.camera * vec4f(position, 1), position, vec3f(0, 1, 0), vec2f(), 1);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let from_sun = view.sun * vec4f(surface.position + 0.03 * normal, 1);
    let in_map = textureSampleCompareLevel(shadows, shadow_sampler, from_sun.xy * vec2f(0.5, -0.5) + 0.5, saturate(from_sun.z));
    let unshaded = select(in_map, 1.0, any(abs(from_sun.xy) > vec2f(1)));
    let light = 0.3 + 0.1 * normal.y + 0.9 * unshaded * saturate(dot(normal, view.to_sun));
    let color = mix(textureSample(paint, paint_sampler, surface.uv).rgb, GROUND_COLOR, surface.is_ground);
    return vec4f(color * light, 1);
}
