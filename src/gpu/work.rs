//! What a recorder is asked to write, and what that makes of a job.

use std::ops::Range;

use glam::Vec3;

use super::job::{BLENDED, DISTANCE_U, DISTANCE_V, FRESH, Job, MOVED_ORIGIN, SHEARED};
use crate::bend::{BendInputs, Bookmark};
use crate::pipeline::Write;

/// The same vertices of some copies of a bend, which are written afresh or have moved.
pub(crate) struct VertexWork<'a> {
    pub inputs: BendInputs<'a>,
    /// The caller's numbers for the bend and its mesh.
    pub bend: u32,
    pub mesh: u32,
    pub from: Bookmark,
    pub copies: u32,
    pub vertices: Range<u32>,
    pub write: Write,
    /// For [`Write::MovedOrigin`]: the old origin less the new.
    pub origin_shift: Vec3,
}

impl VertexWork<'_> {
    /// What all its jobs have in common: their flags and transforms.
    #[inline]
    pub(super) fn template(&self) -> Job {
        let BendInputs { mesh, spline, bend, .. } = self.inputs;
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let flags = flag(self.write == Write::Fresh, FRESH)
            | flag(self.write == Write::MovedOrigin, MOVED_ORIGIN)
            | flag(mesh.index().cells.is_some(), BLENDED)
            | flag(bend.is_sheared(&spline.options()), SHEARED)
            | bend.uv.map_or(0, |uv| [DISTANCE_U, DISTANCE_V][uv.axis as usize]);
        let [uv_scale, uv_shift] =
            bend.uv.map_or([0.0; 2], |uv| uv.scale_and_shift(|| spline.length()).map(|number| number as f32));
        Job { flags, uv_scale, uv_shift, origin_shift: self.origin_shift.to_array(), ..Job::default() }
    }
}
