// Output a word at a time, which leaves a layout's gaps untouched and suits a target at any offset.
// whole.wgsl has the same functions, and describes them.

@group(0) @binding(3) var<storage, read_write> output: array<u32>;

var<private> first_word: u32;

fn begin_vertex(job: Job, i: u32) {
    first_word = job.output + i * STRIDE;
}

fn load_word(word: u32) -> u32 {
    return output[first_word + word];
}

fn store_word(word: u32, value: u32) {
    output[first_word + word] = value;
}

fn put(word: u32, value: u32) {
    store_word(word, value);
}

fn keep(word: u32) {}

fn end_vertex() {}
