// The second stage for strands: which curve a point of a copy lies on, and where.

// A point within this fraction of a strand from a node counts as at it. That is wider than a spline's margin,
// since distances here are f32.
const STRAND_NODE_MARGIN: f32 = 4e-7;
// At a node, the curve that speaks for it.
const BEFORE: f32 = -1;
const AFTER: f32 = 1;

// A strand that has been measured, and can be drawn.
struct Strand {
    row: u32, // its first node's
    curves: u32,
    length: f32,
}

struct Place {
    row: u32, // that of the node at which the curve ends
    fraction: f32, // of the curve's length, from 0 to 1
    beyond: f32, // the distance from there straight on
    distance: f32, // along the strand
    copy_length: f32, // the length that a copy would have at this point's stretch
}

fn distance_of(strand: Strand, node: u32) -> f32 {
    return load_row(strand.row + NODE_ROWS * node + POSITION_ROW).w;
}

fn place_at_distance(strand: Strand, along: f32, side: f32) -> Place {
    // Stopping short of the end leaves out any nodes that repeat the last.
    let margin = STRAND_NODE_MARGIN * strand.length;
    let sought = clamp(along + side * margin, 0.0, strand.length - margin);
    var low = 1u;
    var high = strand.curves;
    while low < high {
        let middle = (low + high) / 2;
        let is_past = distance_of(strand, middle) > sought;
        high = select(high, middle, is_past);
        low = select(middle + 1, low, is_past);
    }
    let start = distance_of(strand, low - 1);
    let end = distance_of(strand, low);
    let within = min(max(along, start), end);
    let fraction = select(saturate((within - start) / max(end - start, MIN_CHORD)), 1.0, within == end);
    return Place(strand.row + NODE_ROWS * low, fraction, along - within, along, strand.length / f32(params.copies));
}

// Each curve takes an equal share of the strand.
fn place_by_node(strand: Strand, share: f32, side: f32) -> Place {
    let curves = f32(strand.curves);
    let curve = clamp(floor((share + side * STRAND_NODE_MARGIN) * curves), 0.0, curves - 1);
    let start = distance_of(strand, u32(curve));
    let size = max(distance_of(strand, u32(curve) + 1) - start, 0.0);
    let fraction = share * curves - curve;
    let row = strand.row + NODE_ROWS * (u32(curve) + 1);
    let beyond = (fraction - saturate(fraction)) * size;
    return Place(row, saturate(fraction), beyond, start + fraction * size, size * curves / f32(params.copies));
}

// The place that is some number of copies along a strand.
fn place(strand: Strand, copies: f32, side: f32) -> Place {
    // Division may be inexact even where the result is 1.
    let share = select(copies / f32(params.copies), 1.0, copies == f32(params.copies));
    if IS_BY_NODE {
        return place_by_node(strand, share, side);
    }
    return place_at_distance(strand, share * strand.length, side);
}
