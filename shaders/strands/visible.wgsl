// The strands that a mask leaves, and their draws. The sample stage lists them, and list.wgsl writes their
// indices.

struct Visible {
    count: Counter, // atomic where it is counted, and plain where it is only read
    copies: u32, // on a strand
    vertices: u32, // in a copy
    draws: u32,
    // For each draw, its indirect arguments and then its indices on one strand. Then the strands' numbers.
    words: array<u32>,
}

const DRAW_WORDS: u32 = 6;
