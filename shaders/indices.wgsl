// Repeats a mesh's indices for each copy.

@group(0) @binding(0) var<storage, read> jobs: array<Job>;
@group(0) @binding(1) var<storage, read> sources: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn repeat_indices(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = jobs[workgroup.x];
    for (var i = thread; i < job.count; i += WORKGROUP_SIZE) {
        let place = copy_and_element(job, i);
        output[job.output + i] = job.base + place.x * job.base_step + sources[job.source + place.y];
    }
}
