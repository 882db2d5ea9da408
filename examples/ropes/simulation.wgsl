// Ropes and chains that hang from beams in a gusty wind, by Verlet integration with a thread to each. Some ropes
// tear, and are mended a while later. The constants that are not here come from simulation.rs.

const STEP_SECONDS = 1.0 / STEPS_PER_SECOND;
const GRAVITY = vec3f(0, -9.8, 0);
const ITERATIONS = 6;
const GROUND = 0.03;
const SECONDS_BETWEEN_TEARS = 9.0;

struct Particle {
    position: vec3f,
    previous: vec3f,
}

struct Clock {
    step: u32, // the number of steps so far
    steps: u32, // to take now
}

@group(0) @binding(0) var<uniform> clock: Clock;
@group(0) @binding(1) var<storage, read_write> particles: array<array<Particle, NODES>>;
// The first node and the count of each rope, and then of each piece that can tear off one.
@group(0) @binding(2) var<storage, read_write> ranges: array<vec2u>;

// From 0 to 1.
fn random(seed: u32) -> f32 {
    let mixed = (seed ^ (seed >> 15)) * 0x2c1b3c6d;
    return f32(((mixed ^ (mixed >> 12)) * 0x297a2d39) >> 8) / 0x1p24;
}

// Each beam has a chain in every tenth place, and ropes between.
fn anchor(strand: u32) -> vec3f {
    let place = select(10 * (strand - ROPES), strand + strand / 9 + 1, strand < ROPES);
    let across = f32(place % PER_BEAM) / f32(PER_BEAM - 1) - 0.5;
    return vec3f(BEAM_LENGTH * across, BEAM_HEIGHT, -BEAM_SPACING * f32(place / PER_BEAM));
}

fn wind(position: vec3f, seconds: f32) -> vec3f {
    let gust = sin(0.9 * position.x + 0.5 * position.z - 2.1 * seconds) + sin(0.37 * position.x + 1.3 * seconds);
    return vec3f(1.6 * sin(2.3 * position.y + position.z + 2.9 * seconds) + gust, 0, 1.7 * gust);
}

// How many of a strand's nodes still hang from its beam.
fn hanging_nodes(strand: u32, seconds: f32) -> u32 {
    let is_frail = strand < ROPES && strand % FRAIL_ONE_IN == 0;
    let is_torn = is_frail && fract(seconds / SECONDS_BETWEEN_TEARS + random(strand + 1)) > 0.5;
    return select(NODES, 3 + u32(4 * random(strand + 7)), is_torn);
}

var<private> nodes: array<Particle, NODES>;

// Lets the nodes from this one on hang straight down.
fn hang(first: u32, leg: f32) {
    for (var node = first; node < NODES; node++) {
        let position = nodes[node - 1].position - vec3f(0, leg, 0);
        nodes[node] = Particle(position, position);
    }
}

fn integrate(seconds: f32, lightness: f32) {
    for (var node = 1u; node < NODES; node++) {
        let old = nodes[node];
        let drag = select(0.992, 0.6, old.position.y <= GROUND);
        let force = GRAVITY + wind(old.position, seconds) * lightness;
        let moved = old.position + (old.position - old.previous) * drag + force * STEP_SECONDS * STEP_SECONDS;
        nodes[node] = Particle(moved, old.position);
    }
}

// Brings each leg nearer to its length, but for the one that has torn.
fn constrain(leg: f32, hanging: u32) {
    for (var node = 1u; node < NODES; node++) {
        let span = nodes[node].position - nodes[node - 1].position;
        let excess = span * (1 - leg / max(length(span), 1e-6)) * f32(node != hanging);
        let upper_share = select(0.5, 0.0, node == 1);
        nodes[node - 1].position += excess * upper_share;
        nodes[node].position -= excess * (1 - upper_share);
        nodes[node].position.y = max(nodes[node].position.y, GROUND);
    }
}

@compute @workgroup_size(64)
fn simulate(@builtin(global_invocation_id) thread: vec3u) {
    let strand = thread.x;
    if strand >= arrayLength(&particles) {
        return;
    }
    let leg = select(CHAIN_LEG, 0.13 + 0.06 * random(strand + 3), strand < ROPES);
    nodes = particles[strand];
    if clock.step == 0 {
        nodes[0].position = anchor(strand);
        hang(1, leg);
    }
    var hanging = hanging_nodes(strand, f32(clock.step) * STEP_SECONDS);
    for (var step = clock.step + 1; step <= clock.step + clock.steps; step++) {
        let seconds = f32(step) * STEP_SECONDS;
        let now_hanging = hanging_nodes(strand, seconds);
        if now_hanging > hanging {
            hang(hanging, leg);
        }
        hanging = now_hanging;
        integrate(seconds, select(0.4, 1.0, strand < ROPES));
        for (var iteration = 0; iteration < ITERATIONS; iteration++) {
            constrain(leg, hanging);
        }
    }
    particles[strand] = nodes;
    if strand < ROPES {
        ranges[strand] = vec2u(strand * NODES, hanging);
        if strand % FRAIL_ONE_IN == 0 {
            ranges[ROPES + strand / FRAIL_ONE_IN] = vec2u(strand * NODES + hanging, NODES - hanging);
        }
    }
}
