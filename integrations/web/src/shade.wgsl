struct View {
    camera: mat4x4f,
    eye: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
}

@vertex
fn place(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) color: vec4f) -> Surface {
    return Surface(view.camera * vec4f(position, 1), position, normal, color.rgb);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let to_sun = normalize(vec3f(-0.5, 0.8, 0.45));
    let to_eye = normalize(view.eye - surface.position);
    let diffuse = 0.14 + 0.08 * normal.y + 0.85 * saturate(dot(normal, to_sun));
    let gloss = 0.25 * pow(saturate(dot(normal, normalize(to_sun + to_eye))), 40);
    let rim = vec3f(0.03, 0.14, 0.22) * pow(1 - saturate(dot(normal, to_eye)), 3);
    // A canvas's format does not encode sRGB by itself.
    return vec4f(pow(surface.color * diffuse + gloss + rim, vec3f(1 / 2.2)), 1);
}
