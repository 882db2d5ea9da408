// Writes the indices of the visible strands with no gaps, and the arguments that draw just those. So any
// number of strands is one draw, and each keeps its own vertices.

alias Counter = u32;

@group(0) @binding(0) var<storage, read> jobs: array<Job>;
@group(0) @binding(1) var<storage, read_write> visible: Visible;
@group(0) @binding(2) var<storage, read> sources: array<u32>;
@group(0) @binding(3) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn list(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let count = visible.count;
    if workgroup.x == 0 {
        for (var draw = thread; draw < visible.draws; draw += WORKGROUP_SIZE) {
            visible.words[DRAW_WORDS * draw] = count * visible.words[DRAW_WORDS * (draw + 1) - 1];
        }
    }
    // A job's base counts copies, along one listed strand after another.
    let job = jobs[workgroup.x];
    let first_slot = DRAW_WORDS * visible.draws;
    let copies = visible.copies;
    let vertices = visible.vertices;
    for (var i = thread; i < job.count; i += WORKGROUP_SIZE) {
        let place = copy_and_element(job, i);
        let slot = (job.base + place.x) / copies;
        if slot < count {
            let copy = job.base + place.x + (visible.words[first_slot + slot] - slot) * copies;
            output[job.output + i] = copy * vertices + sources[job.source + place.y];
        }
    }
}
