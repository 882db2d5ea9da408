//! The counts that an update reports.

use std::ops::AddAssign;

/// What one update did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Bends written.
    pub bends: u64,
    /// Vertices written.
    pub vertices: u64,
    /// Curve samples built.
    pub samples: u64,
    /// Bytes of samples and jobs uploaded.
    pub sample_bytes: u64,
    /// Bytes of source meshes uploaded.
    pub mesh_bytes: u64,
    /// Buffer copies recorded.
    pub buffer_copies: u64,
    /// Dispatches recorded: all in one compute pass, or for strands in two.
    pub dispatches: u64,
}

impl AddAssign for Stats {
    fn add_assign(&mut self, more: Self) {
        let Self { bends, vertices, samples, sample_bytes, mesh_bytes, buffer_copies, dispatches } = more;
        self.bends += bends;
        self.vertices += vertices;
        self.samples += samples;
        self.sample_bytes += sample_bytes;
        self.mesh_bytes += mesh_bytes;
        self.buffer_copies += buffer_copies;
        self.dispatches += dispatches;
    }
}
