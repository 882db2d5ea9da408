//! A set that is changed at random, and stays about one size.

use fastrand::Rng;
use splinebend::{Attribute, BendSet, Error, MeshId, SplineId, VertexFormat, VertexLayout};

use super::history::History;
use super::random;

/// One in f32, and two that between them have every packed format that suits any bend.
pub fn layouts() -> [VertexLayout; 3] {
    use {Attribute::*, VertexFormat::*};
    let with_positions = |others: &[_]| {
        VertexLayout::packed_with_formats(
            &[others, &[(PreviousPosition, Float32x3), (Position, Float32x3)]].concat(),
        )
    };
    [
        VertexLayout::packed(&[Tangent, Position, PreviousPosition, Normal, Uv(0), Color]),
        with_positions(&[
            (Normal, Unorm10_10_10_2),
            (Tangent, Snorm16x4),
            (Uv(0), Float16x2),
            (Distance, Float32),
        ]),
        with_positions(&[
            (Custom(0), Uint32x3),
            (Tangent, Unorm10_10_10_2),
            (Color, Unorm8x4),
            (Normal, Snorm8x4),
        ]),
    ]
    .map(Result::unwrap)
}

#[derive(Default)]
pub struct Churn {
    pub set: BendSet,
    pub history: History,
    meshes: Vec<MeshId>,
    splines: Vec<SplineId>,
}

impl Churn {
    /// Adds, edits or removes one thing.
    pub fn change(&mut self, rng: &mut Rng) {
        let Self { set, history, meshes, splines } = self;
        if meshes.len() < 4 {
            meshes.push(set.add_mesh(random::small_mesh(rng)));
        }
        if splines.len() < 6 {
            splines.push(set.add_spline(random::spline(rng)));
        }
        let (mesh, spline) = (meshes[rng.usize(..meshes.len())], splines[rng.usize(..splines.len())]);
        let bend = set.bends().nth(rng.usize(0..12));
        let result = match (rng.u8(0..18), bend) {
            (0..4, None) => set.add_bend(mesh, spline, random::bend(rng)).map(drop),
            (0..3, Some(bend)) => set.remove_bend(bend).map(drop),
            (4 | 5, Some(bend)) => {
                history.note_reset(bend);
                set.set_bend(bend, random::bend(rng).with_origin(random::vector(rng, 2.0)))
            }
            (6, _) => set.set_mesh(mesh, random::small_mesh(rng)),
            (7, _) => set.remove_mesh(mesh).map(|_| meshes.retain(|&other| other != mesh)),
            (8, _) => set.remove_spline(spline).map(|_| splines.retain(|&other| other != spline)),
            (9, Some(bend)) => set.set_mesh_of(bend, mesh),
            (10, Some(bend)) => set.set_spline_of(bend, spline),
            (11, Some(bend)) => set.move_origin(bend, random::vector(rng, 2.0)),
            (12, Some(bend)) => set.reset_motion(bend).map(|()| history.note_reset(bend)),
            (13, Some(bend)) if set.is_paused(bend).unwrap() || rng.bool() => {
                history.note_reset(bend);
                set.set_paused(bend, !set.is_paused(bend).unwrap())
            }
            _ => set.spline_mut(spline).map(|spline| random::edit(rng, spline)),
        };
        assert!(matches!(result, Ok(()) | Err(Error::InUse { .. })), "{result:?}");
    }
}
