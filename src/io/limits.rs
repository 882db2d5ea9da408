//! How large an input or a result may be. `docs/scene.md` lists the same figures.

use super::{Error, ErrorKind, Result};

/// A ceiling that is checked before the memory for it is taken.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    item: &'static str,
    pub most: u64,
    remedy: &'static str,
}

const FEWER_COPIES: &str = "use fewer copies, a longer or coarser mesh, or split the scene";

pub(super) const FILE_BYTES: Limit =
    Limit { item: "the number of bytes in one input", most: 1 << 30, remedy: "split the file" };
pub(super) const UNPACKED_BYTES: Limit =
    Limit { item: "the number of bytes in its buffers or images", most: 1 << 31, remedy: "split the file" };
pub(super) const MESH_VERTICES: Limit =
    Limit { item: "the number of source vertices", most: 50_000_000, remedy: "split the mesh" };
pub(super) const MESH_TRIANGLES: Limit =
    Limit { item: "the number of source triangles", most: 100_000_000, remedy: "split the mesh" };
pub(super) const DEFORMATIONS: Limit = Limit {
    item: "the number of vertices times their morph targets and sets of joints",
    most: 100_000_000,
    remedy: "apply the pose before exporting",
};
pub(super) const NODES: Limit =
    Limit { item: "the number of nodes", most: 5_000_000, remedy: "thin the points out, or split the path" };
#[cfg(any(feature = "maps", feature = "svg", feature = "dxf"))]
pub(super) const ELEMENTS: Limit = Limit {
    item: "the number of elements",
    most: 5_000_000,
    remedy: "export only the paths, or split the file",
};
/// It bounds recursion, and ends a walk through something that holds itself.
pub(super) const MAX_DEPTH: usize = 256;
pub(super) const BENDS: Limit =
    Limit { item: "the number of bends", most: 1_000_000, remedy: "choose one path, or split the scene" };
pub(super) const INSTANCES: Limit =
    Limit { item: "the number of instances", most: 1_000_000, remedy: FEWER_COPIES };
pub(super) const OUTPUT_VERTICES: Limit =
    Limit { item: "the number of output vertices", most: 100_000_000, remedy: FEWER_COPIES };
pub(super) const OUTPUT_TRIANGLES: Limit =
    Limit { item: "the number of output triangles", most: 200_000_000, remedy: FEWER_COPIES };
/// The format counts its length in 32 bits.
pub(super) const GLB_BYTES: Limit =
    Limit { item: "the number of bytes in the .glb", most: u32::MAX as u64, remedy: FEWER_COPIES };

impl Limit {
    pub fn check(self, needed: impl TryInto<u64>) -> Result<()> {
        let Self { item, most, remedy } = self;
        match needed.try_into().unwrap_or(u64::MAX) {
            needed if needed <= most => Ok(()),
            needed => Err(Error::new(
                ErrorKind::TooLarge,
                format!("{item} would reach {needed}, over the limit of {most}; {remedy}"),
            )),
        }
    }
}
