// Sways the sea grass around the anemone, with a thread to each blade.

const NODES = 4;
const GOLDEN_ANGLE = 2.399963;

@group(0) @binding(0) var<uniform> seconds: f32;
@group(0) @binding(1) var<storage, read_write> blades: array<array<vec3f, NODES>>;

@compute @workgroup_size(64)
fn sway(@builtin(global_invocation_id) thread: vec3u) {
    let count = arrayLength(&blades);
    if thread.x >= count {
        return;
    }
    let number = f32(thread.x);
    let rim = sqrt(number / f32(count));
    let heading = GOLDEN_ANGLE * number;
    var position = vec3f(cos(heading), 0, sin(heading)) * mix(0.5, 3.3, rim) - vec3f(0, 0.45, 0);
    let leg = (0.2 - 0.1 * rim * rim) * (0.7 + 0.6 * fract(0.754877 * number));
    for (var node = 0; node < NODES; node++) {
        blades[thread.x][node] = position;
        let phase = 1.3 * seconds - 1.4 * position.x - 0.6 * position.z - 0.7 * f32(node);
        let lean = vec2f(sin(phase), 0.4 * cos(0.7 * phase)) + 0.5 * vec2f(cos(7 * heading), sin(7 * heading));
        position += leg * normalize(vec3f(lean.x, 2 / f32(node + 1), lean.y));
    }
}
