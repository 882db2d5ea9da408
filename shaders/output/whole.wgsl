// Output a whole vertex at a time, for a layout with no gaps. The vertex is built in registers, and
// leaves in stores of up to 16 bytes. `Vertex` and `to_vertex` are generated for the layout.

@group(0) @binding(3) var<storage, read_write> output: array<Vertex>;

var<private> vertex: u32;
var<private> words: array<u32, STRIDE>;

// Makes the other functions refer to a job's `i`th vertex.
fn begin_vertex(job: Job, i: u32) {
    vertex = job.output / STRIDE + i;
}

fn load_word(word: u32) -> u32 {
    return output[vertex].chunks[word / VERTEX_CHUNK_WORDS][word % VERTEX_CHUNK_WORDS];
}

// Changes one word at once, in a vertex that is not being built.
fn store_word(word: u32, value: u32) {
    output[vertex].chunks[word / VERTEX_CHUNK_WORDS][word % VERTEX_CHUNK_WORDS] = value;
}

// Each word of a vertex that is being built must be put or kept, and then `end_vertex` called. `word` must
// be known when the shader is compiled, or the vertex would be built in memory.
fn put(word: u32, value: u32) {
    words[word] = value;
}

fn keep(word: u32) {
    words[word] = load_word(word);
}

fn end_vertex() {
    output[vertex] = to_vertex(words);
}
