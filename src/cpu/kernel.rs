//! The SIMD twin of `shaders/bend.wgsl`: bends the vertices of a chunk, eight at a time.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::{f32x4, f32x8, prelude::*};

use super::output::{Output, write_plain};
use crate::bend::{COLLAPSED, Sample};
use crate::lanes::{LANES, Quatx8, Vec3x8, splat, to_columns};
use crate::mesh::{Block, CELL_BITS, CELL_MASK, Chunk};

/// The numbers of eight samples, in the shape of [`Sample::rows`].
type SampleLanes<S> = [[f32x8<S>; 4]; 4];

/// Bends a chunk, given its copy's samples. `tangents` is empty unless they are wanted.
#[inline(always)]
pub(super) fn bend_chunk<S: Simd>(
    simd: S,
    chunk: &Chunk,
    tangents: &[[[f32; LANES]; 4]],
    samples: &[Sample],
    output: &mut Output,
) {
    let kernel = Kernel { simd, chunk, tangents, samples };
    for run in &chunk.runs {
        let sample = &samples[run.sample];
        if chunk.weights.is_empty() {
            let map = Map::new(broadcast(simd, sample));
            match &run.consecutive {
                Some(vertices) if output.is_plain() => {
                    bend_ring(&map, &chunk.blocks[run.blocks.clone()], vertices, output);
                }
                _ => {
                    for block in run.blocks.clone() {
                        kernel.bend_block(&map, block, output);
                    }
                }
            }
        } else if sample.exact == 0 {
            let (knot, next) =
                (broadcast(simd, sample), broadcast(simd, samples.get(run.sample + 1).unwrap_or(sample)));
            for block in run.blocks.clone() {
                let blended = blend(&knot, &next, chunk.weights[block].simd_into(simd));
                kernel.bend_block(&Map::new(blended), block, output);
            }
        } else {
            let exact = &samples[sample.exact as usize..];
            for block in run.blocks.clone() {
                kernel.bend_block(
                    &Map::new(pick(simd, exact, &chunk.words[block], CELL_MASK)),
                    block,
                    output,
                );
            }
        }
    }
    for block in chunk.first_mixed..chunk.blocks.len() {
        kernel.bend_block(&Map::new(kernel.gather(block)), block, output);
    }
}

/// The common case: consecutive plain vertices that share a sample.
///
/// A normal's square root and division take longer than the processor looks ahead, so a few blocks'
/// normals are found in one loop and stored in the next.
#[inline(always)]
fn bend_ring<S: Simd>(map: &Map<S>, blocks: &[Block], vertices: &Range<usize>, output: &mut Output) {
    const BLOCKS_AT_ONCE: usize = 12;
    let (simd, bytes) = (map.width.simd, output.plain_vertices(vertices));
    let (mut first, last) = (0, bytes.len() - LANES);
    for blocks in blocks.chunks(BLOCKS_AT_ONCE) {
        let mut normals: ArrayVec<Direction<S>, BLOCKS_AT_ONCE> = ArrayVec::new();
        for block in blocks {
            normals.push(map.local_normal(&Lanes::load(simd, block)));
        }
        for (block, &normal) in blocks.iter().zip(&normals) {
            write_plain(
                &mut bytes[first.min(last)..],
                map.position(&Lanes::load(simd, block)),
                map.to_world(normal),
            );
            first += LANES;
        }
    }
}

struct Kernel<'a, S: Simd> {
    simd: S,
    chunk: &'a Chunk,
    tangents: &'a [[[f32; LANES]; 4]],
    samples: &'a [Sample],
}

impl<S: Simd> Kernel<'_, S> {
    #[inline(always)]
    fn bend_block(&self, map: &Map<S>, block: usize, output: &mut Output) {
        let (lanes, vertices) =
            (Lanes::load(self.simd, &self.chunk.blocks[block]), &self.chunk.vertices[block]);
        if output.has_normal() {
            let normal = map.local_normal(&lanes);
            output.write_with_normals(vertices, map.position(&lanes), map.to_world(normal));
        } else {
            output.write_positions(vertices, map.position(&lanes));
        }
        if let Some(&[x, y, z, w]) = self.tangents.get(block) {
            let tangent = map.tangent(&lanes, Vec3x8::load(self.simd, &[x, y, z]));
            output.write_tangents(vertices, tangent, w.simd_into(self.simd));
        }
    }

    /// Each lane's own sample.
    #[inline(always)]
    fn gather(&self, block: usize) -> SampleLanes<S> {
        let words = &self.chunk.words[block];
        let Some(&weights) = self.chunk.weights.get(block) else {
            return pick(self.simd, self.samples, words, u32::MAX);
        };
        let (mut own, mut next) = ([&self.samples[0]; LANES], [&self.samples[0]; LANES]);
        let mut blends = false;
        for (lane, word) in words.iter().enumerate() {
            let cell = (word >> CELL_BITS) as usize;
            let knot = &self.samples[cell];
            blends |= knot.exact == 0;
            (own[lane], next[lane]) = match knot.exact {
                0 => (knot, self.samples.get(cell + 1).unwrap_or(knot)),
                first => {
                    let exact = &self.samples[(first + (word & CELL_MASK)) as usize];
                    (exact, exact)
                }
            };
        }
        let own = transpose(self.simd, own);
        if blends { blend(&own, &transpose(self.simd, next), weights.simd_into(self.simd)) } else { own }
    }
}

#[inline(always)]
fn broadcast<S: Simd>(simd: S, sample: &Sample) -> SampleLanes<S> {
    let mut lanes = [[splat(simd, 0.0); 4]; 4];
    for (lanes, &value) in lanes.as_flattened_mut().iter_mut().zip(sample.rows().as_flattened()) {
        *lanes = splat(simd, value);
    }
    lanes
}

/// The sample that the masked word names, for each lane.
#[inline(always)]
fn pick<S: Simd>(simd: S, samples: &[Sample], words: &[u32; LANES], mask: u32) -> SampleLanes<S> {
    let mut picked = [&samples[0]; LANES];
    for (picked, word) in picked.iter_mut().zip(words) {
        *picked = &samples[(word & mask) as usize];
    }
    transpose(simd, picked)
}

#[inline(always)]
fn transpose<S: Simd>(simd: S, samples: [&Sample; LANES]) -> SampleLanes<S> {
    let mut lanes = [[splat(simd, 0.0); 4]; 4];
    for (row, lanes) in lanes.iter_mut().enumerate() {
        let mut rows = [f32x4::splat(simd, 0.0); LANES];
        for (values, sample) in rows.iter_mut().zip(samples) {
            *values = sample.rows()[row].simd_into(simd);
        }
        *lanes = to_columns(rows);
    }
    lanes
}

#[inline(always)]
fn blend<S: Simd>(from: &SampleLanes<S>, to: &SampleLanes<S>, weight: f32x8<S>) -> SampleLanes<S> {
    let mut blended = *from;
    // The centre, rotation, scale and spin. Stretch and taper are constant between nodes.
    for (row, columns) in [3, 4, 2, 3].into_iter().enumerate() {
        for column in 0..columns {
            blended[row][column] = (to[row][column] - from[row][column]).mul_add(weight, from[row][column]);
        }
    }
    blended
}

#[derive(Clone, Copy)]
struct Lanes<S: Simd> {
    y: f32x8<S>,
    z: f32x8<S>,
    normal: Vec3x8<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn load(simd: S, block: &Block) -> Self {
        Self {
            y: block.y.simd_into(simd),
            z: block.z.simd_into(simd),
            normal: Vec3x8::load(simd, &block.normal),
        }
    }
}

/// Samples, with all that does not depend on the vertex worked out.
struct Map<S: Simd> {
    center: Vec3x8<S>,
    /// Where a unit of the source's Y, and of its Z, goes.
    up: Vec3x8<S>,
    side: Vec3x8<S>,
    /// The frame: tangent, up and side.
    axes: [Vec3x8<S>; 3],
    /// For shading. These and `along` are those of no bend at all where vectors are only rotated.
    width: f32x8<S>,
    height: f32x8<S>,
    /// A vertex's derivative along X, in the frame, is `X * stretch + along[0] * y + along[1] * z`.
    stretch: f32x8<S>,
    along: [Vec3x8<S>; 2],
}

impl<S: Simd> Map<S> {
    #[inline(always)]
    fn new(
        [[x, y, z, stretch], rotation, [width, height, widening, heightening], spin]: SampleLanes<S>,
    ) -> Self {
        let (zero, one) = (splat(x.simd, 0.0), splat(x.simd, 1.0));
        let axes = Quatx8 { xyz: Vec3x8::new(rotation[0], rotation[1], rotation[2]), w: rotation[3] }.axes();
        let only_rotates = stretch.simd_eq(0.0);
        Self {
            center: Vec3x8::new(x, y, z),
            up: axes[1] * height.abs().simd_lt(COLLAPSED).select(zero, height),
            side: axes[2] * width.abs().simd_lt(COLLAPSED).select(zero, width),
            axes,
            width: only_rotates.select(one, width),
            height: only_rotates.select(one, height),
            stretch: only_rotates.select(one, stretch),
            along: [
                Vec3x8::new(-spin[2] * height, heightening, spin[0] * height),
                Vec3x8::new(spin[1] * width, -spin[0] * width, widening),
            ],
        }
    }

    #[inline(always)]
    fn position(&self, lanes: &Lanes<S>) -> Vec3x8<S> {
        self.up.mul_add(lanes.y, self.side.mul_add(lanes.z, self.center))
    }

    #[inline(always)]
    fn along(&self, lanes: &Lanes<S>) -> Vec3x8<S> {
        let ([per_y, per_z], Lanes { y, z, .. }) = (self.along, *lanes);
        Vec3x8::new(
            per_y.x.mul_add(y, per_z.x.mul_add(z, self.stretch)),
            per_y.y.mul_add(y, per_z.y * z),
            per_y.z.mul_add(y, per_z.z * z),
        )
    }

    #[inline(always)]
    fn local_normal(&self, lanes: &Lanes<S>) -> Direction<S> {
        let (along, source) = (self.along(lanes), lanes.normal);
        let (y, z) = (source.y * self.width, source.z * self.height);
        let x = source.x.mul_sub(self.width * self.height, y.mul_add(along.y, z * along.z));
        Direction::new(Vec3x8::new(x, y * along.x, z * along.x), source)
    }

    #[inline(always)]
    fn tangent(&self, lanes: &Lanes<S>, source: Vec3x8<S>) -> Vec3x8<S> {
        let along = self.along(lanes) * source.x;
        let bent = Vec3x8::new(
            along.x,
            source.y.mul_add(self.height, along.y),
            source.z.mul_add(self.width, along.z),
        );
        self.to_world(Direction::new(bent, source))
    }

    #[inline(always)]
    fn to_world(&self, Direction { vector, inverse_length }: Direction<S>) -> Vec3x8<S> {
        let [tangent, up, side] = self.axes;
        tangent.mul_add(vector.x, up.mul_add(vector.y, side * vector.z)) * inverse_length
    }
}

/// Vectors in the frame's coordinates, and what will give them unit length.
#[derive(Clone, Copy)]
struct Direction<S: Simd> {
    vector: Vec3x8<S>,
    inverse_length: f32x8<S>,
}

impl<S: Simd> Direction<S> {
    /// That of `bent`, or of `unbent` where it has none.
    #[inline(always)]
    fn new(bent: Vec3x8<S>, unbent: Vec3x8<S>) -> Self {
        let (mut vector, mut squared) = (bent, bent.dot(bent));
        if (squared.simd_gt(1e-30) & squared.simd_lt(1e30)).to_bitmask() != 0xff {
            let size = bent.x.abs() + bent.y.abs() + bent.z.abs();
            let has_direction = size.simd_gt(1e-36) & size.simd_lt(1e36);
            vector = Vec3x8::new(
                has_direction.select(bent.x / size, unbent.x),
                has_direction.select(bent.y / size, unbent.y),
                has_direction.select(bent.z / size, unbent.z),
            );
            squared = vector.dot(vector);
        }
        Self { vector, inverse_length: 1.0 / squared.sqrt() }
    }
}
