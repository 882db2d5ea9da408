// What the measure stage leaves for the sample stage, and what both are told. src/gpu/strands/params.rs has
// the Rust twins.
//
// Downlevel devices allow only four storage buffers, so all that a page of strands keeps is in one, `table`,
// in rows of 16 bytes. Each stage declares that itself.

// `StrandOptions`.
override IS_RIGID: bool = false;
override IS_BY_NODE: bool = false;
override IS_STEADY: bool = false;

// Flags.
const HAS_RANGES: u32 = 1;
const HAS_SCALES: u32 = 2;
const HAS_ROLLS: u32 = 4;
const HAS_ORIENTATIONS: u32 = 8;
const HAS_ROOTS: u32 = 16;
const HAS_REST: u32 = 32;
const HAS_MASK: u32 = 64;
const HAS_RIGID_OVERHANG: u32 = 128;
const LISTS_VISIBLE: u32 = 256;

// Where one attribute of the nodes is in its binding, in words.
struct Field {
    first: u32,
    node_stride: u32,
    strand_stride: u32,
    component_stride: u32, // zero where one number is both width and height
}

struct Params {
    rest: vec4f, // the first frame of a strand that starts along the rest direction
    positions: Field,
    scales: Field,
    twists: Field, // rolls or orientations
    flags: u32,
    generation: u32, // changes when the past is to be forgotten
    page_start: u32, // the number of the page's first strand among all
    first_strand: u32, // this dispatch's, within the page
    strand_count: u32,
    max_nodes: u32, // in a strand
    node_limit: u32, // a range must end by this node
    copies: u32, // on a strand
    groups: u32, // in the mesh
    // Where the parts of the table start. The bounds come first.
    records_row: u32,
    ranges_row: u32,
    roots_row: u32,
    mask_row: u32,
    nodes_row: u32,
    history_row: u32,
    max_twist: f32, // radians a frame
    span: f32, // the mesh's
    radius: f32, // how far it reaches from its axis
    overhang: f32, // and past either end of its span, as a fraction of that
    padding: f32,
}

@group(0) @binding(0) var<uniform> params: Params;

// A strand has two rows of bounds, and a record of two rows.
const BOUNDS_ROWS: u32 = 2;
const RECORD_ROWS: u32 = 2;

struct Record {
    count: u32, // of nodes; zero if it draws nothing
    epoch: u32, // rises whenever its vertices stop being those of the frame before
    length: f32,
    first: u32, // its first node's number
    generation: u32,
}

// A node has these rows. The curve is the one that arrives at it.
const POSITION_ROW: u32 = 0; // then the distance along the strand
const FRAME_ROW: u32 = 1; // the frame along the curve's chord that turns into the one at its middle
const START_ROW: u32 = 2; // the tangent at the curve's start, then the length of that half in chords
const END_ROW: u32 = 3; // likewise at its end
const SHAPE_ROW: u32 = 4; // width, height and roll, then the roll along the curve that meets an orientation
const NODE_ROWS: u32 = 5;

fn has(flag: u32) -> bool {
    return (params.flags & flag) != 0;
}

fn load_row(row: u32) -> vec4f {
    return bitcast<vec4f>(table[row]);
}

// `strand` counts from the start of the page.
fn load_record(strand: u32) -> Record {
    let head = table[params.records_row + RECORD_ROWS * strand];
    let tail = table[params.records_row + RECORD_ROWS * strand + 1];
    return Record(head.x, head.y, bitcast<f32>(head.z), tail.x, tail.y);
}

fn first_row_of_node(strand: u32, node: u32) -> u32 {
    return params.nodes_row + NODE_ROWS * (strand * params.max_nodes + node);
}
