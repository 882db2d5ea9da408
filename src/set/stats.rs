//! The counts that an update reports.

use std::ops::AddAssign;

/// What one update did. Add several with `+=`. The counts of bytes, copies and dispatches are 0 on the CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// How many bends, or strands, were written.
    pub bends: u64,
    /// How many vertices were written.
    pub vertices: u64,
    /// How many samples of the splines were built. The vertices that share an X in one copy share a sample.
    pub samples: u64,
    /// How many bytes of samples and jobs were uploaded.
    pub sample_bytes: u64,
    /// How many bytes of source meshes were uploaded.
    pub mesh_bytes: u64,
    /// How many buffer copies were recorded.
    pub buffer_copies: u64,
    /// How many dispatches were recorded: all in one compute pass, or for strands in two.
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
