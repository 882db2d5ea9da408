//! An assembly, and the pieces that it is made of.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use crate::analysis::{Warning, WarningKind};
use crate::bend::{Bend, BendInputs, DistanceUv, Fill, MeasuredBend, Place, Placement, Side};
use crate::error::{Result, check_size};
use crate::mesh::{Mesh, Parting};
use crate::spline::Spline;

/// The most copies that are placed, or that are given a piece each.
const MAX_COPIES: u64 = 1_000_000;
/// A steeper slope than one with this much level length to each of its own counts as that steep.
const MIN_LEVEL: f64 = 0.1;

/// The copies of some meshes along one spline, as a list of plain bends that any back end can draw or bake.
///
/// Each step returns a new assembly. Take them in this order: cut corners, standing, chunks, slices. The result
/// suits the spline as it is now, so make it again after an edit.
///
/// ```
/// # use splinebend::*;
/// let corner = [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 0.0, 7.0]].map(Node::new);
/// let path = Spline::with_options(corner, SplineOptions::default().with_smoothing(0.0))?;
/// let bricks = Tiling::new([Mesh::new(Profile::cuboid(0.5, 2.0).extrude()?)?]);
/// let wall = Assembly::new(&bricks, &path, Bend::new(Fill::Fit { count: None }))?.cut_at_corners()?.sliced(0.01)?;
/// for piece in wall.pieces() {
///     let baked = bake(&piece.mesh, piece.spline(&path), piece.bend)?;
///     assert_eq!(baked.copies, 1);
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assembly<'a> {
    pub(super) spline: &'a Spline,
    pub(super) pieces: Vec<Piece>,
}

/// One plain bend of an [`Assembly`]. Bake or draw its [`mesh`](Self::mesh) with its [`bend`](Self::bend), along
/// the spline that [`spline`](Self::spline) returns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// The mesh to bend, which may have been cut or sliced.
    pub mesh: Mesh,
    /// The bend that places some of its copies.
    pub bend: Bend,
    /// The spline to bend it along, if that is not the assembly's own: a leg between two cut corners.
    pub leg: Option<Arc<Spline>>,
    /// Which of the tiling's meshes it comes from, counting from 0 in the order of
    /// [`Tiling::bends`](crate::Tiling::bends).
    pub tile: usize,
    /// The chunk of that mesh's copies that it is in, counted from 0.
    pub chunk: usize,
    /// The distance along the assembly's spline at which the leg starts.
    pub(super) leg_start: f64,
    /// If a corner has cut it: where its mesh may be parted into chunks.
    pub(super) parting: Option<Parting>,
    /// It was to stand on the ground, and has none under it.
    pub(super) is_off_ground: bool,
}

/// The ground that an assembly covers.
pub(crate) struct Footprint {
    /// Rising ranges of distance that do not touch.
    pub ranges: Vec<[f64; 2]>,
    /// The least and the greatest Z of its meshes.
    pub sides: [f64; 2],
    pub is_upright: bool,
}

impl<'a> Assembly<'a> {
    /// Returns the spline that the assembly was laid along.
    pub fn spline(&self) -> &'a Spline {
        self.spline
    }

    /// Returns the bends that make up the assembly, in order of [`tile`](Piece::tile) and then of
    /// [`chunk`](Piece::chunk).
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Returns what will look wrong, in order of distance along the assembly's own spline. It goes through every
    /// copy.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`](crate::Error::TooLarge) if it has more than `i32::MAX` vertices.
    pub fn warnings(&self) -> Result<Vec<Warning>> {
        self.check_vertices()?;
        Ok(Warning::merged(self.pieces.iter().flat_map(|piece| piece.warnings(self.spline)).collect()))
    }

    /// Returns the stretches of spline that the copies take up, as rising pairs of start and end in scene units.
    /// They suit [`Arrangement::between`](crate::Arrangement::between).
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`](crate::Error::TooLarge) if it has more than a million copies.
    pub fn occupied(&self) -> Result<Vec<[f64; 2]>> {
        check_copies(self.copies()).map(|()| self.occupied_ranges())
    }

    /// For an assembly whose copies have been counted and allowed.
    pub(crate) fn occupied_ranges(&self) -> Vec<[f64; 2]> {
        let mut ranges: Vec<[f64; 2]> = Vec::new();
        for piece in &self.pieces {
            let bend = piece.measured(self.spline);
            for range in bend
                .placements()
                .map(|placement| occupied_by(bend, &placement).map(|end| end + piece.leg_start))
            {
                match ranges.last_mut() {
                    Some([_, end]) if *end == range[0] => *end = range[1],
                    _ => ranges.push(range),
                }
            }
        }
        merged(ranges)
    }

    pub(crate) fn footprint(&self) -> Footprint {
        let tiles = self.pieces.chunk_by(|a, b| a.mesh.identity() == b.mesh.identity());
        let sides = tiles.flat_map(|pieces| &pieces[0].mesh.data().positions).map(|&[_, _, z]| f64::from(z));
        let sides = sides.fold([f64::MAX, f64::MIN], |[least, most], z| [least.min(z), most.max(z)]);
        Footprint {
            ranges: self.occupied_ranges(),
            sides,
            is_upright: self.pieces.iter().all(|piece| piece.bend.upright),
        }
    }

    /// The number of copies in all its pieces.
    pub(crate) fn copies(&self) -> u64 {
        self.pieces.iter().map(|piece| piece.copies(self.spline)).fold(0, u64::saturating_add)
    }

    /// Likewise of triangles.
    #[cfg(feature = "io")]
    pub(crate) fn triangles(&self) -> u64 {
        self.pieces.iter().map(|piece| piece.triangles(self.spline)).fold(0, u64::saturating_add)
    }

    /// Likewise of vertices.
    pub(crate) fn vertices(&self) -> u64 {
        self.pieces.iter().map(|piece| piece.vertices(self.spline)).fold(0, u64::saturating_add)
    }

    pub(crate) fn with_pieces(&self, pieces: Vec<Piece>) -> Self {
        Self { spline: self.spline, pieces }
    }
}

impl Piece {
    /// The spline to bend it along, given the assembly's.
    pub fn spline<'a>(&'a self, whole: &'a Spline) -> &'a Spline {
        self.leg.as_deref().unwrap_or(whole)
    }

    pub(crate) fn measured<'a>(&'a self, whole: &'a Spline) -> MeasuredBend<'a> {
        BendInputs::live(&self.mesh, self.spline(whole), &self.bend).measured()
    }

    pub(crate) fn copies(&self, whole: &Spline) -> u64 {
        self.measured(whole).placements().remaining()
    }

    pub(crate) fn vertices(&self, whole: &Spline) -> u64 {
        self.copies(whole).saturating_mul(self.mesh.vertex_count() as u64)
    }

    #[cfg(feature = "io")]
    pub(crate) fn triangles(&self, whole: &Spline) -> u64 {
        self.copies(whole).saturating_mul(self.mesh.data().drawn_index_count() / 3)
    }

    /// What will look wrong, in distances along the assembly's spline.
    pub(crate) fn warnings(&self, whole: &Spline) -> Vec<Warning> {
        let mut warnings = self.measured(whole).warnings();
        let anchor = self.bend.start.filter(|_| self.is_off_ground);
        warnings.extend(anchor.map(|anchor| Warning::new(WarningKind::OffGround, [anchor; 2])));
        for warning in &mut warnings {
            (warning.start, warning.end) = (warning.start + self.leg_start, warning.end + self.leg_start);
        }
        warnings
    }

    pub(crate) fn with(&self, mesh: Mesh, bend: Bend) -> Self {
        Self { mesh, bend, leg: self.leg.clone(), ..*self }
    }
}

impl MeasuredBend<'_> {
    /// A bend of just one of the copies, moved to other distances. It keeps its scatter and its UVs. Of a placed
    /// copy's two distances, both are its anchor.
    pub(super) fn lone_copy(&self, placement: &Placement, [from, to]: [f64; 2]) -> Bend {
        let [old_from, old_to] = self.distances_of(placement);
        let stretch = if old_to > old_from && to > from { (to - from) / (old_to - old_from) } else { 1.0 };
        let moved = |uv: DistanceUv| {
            let every = stretch / uv.scale_and_shift(|| self.spline.length())[0];
            DistanceUv { every, snap: false, offset: from - (old_from - uv.offset) * stretch, ..uv }
        };
        Bend {
            fill: if self.bend.is_placed() { Fill::Place(Place::Every(1.0)) } else { Fill::Stretch },
            start: Some(from),
            end: Some(to),
            per_curve: false,
            slide: 0.0,
            uv: self.bend.uv.map(moved),
            role: self.bend.role.of_lone_tile(placement.tile_index),
            ..*self.bend
        }
    }

    /// The distances that [`lone_copy`](Self::lone_copy) takes to leave a copy where it is.
    pub(super) fn distances_of(&self, placement: &Placement) -> [f64; 2] {
        if self.bend.is_placed() { [placement.anchor(self.mesh); 2] } else { [placement.from, placement.to] }
    }
}

fn occupied_by(bend: MeasuredBend, placement: &Placement) -> [f64; 2] {
    if !(bend.bend.is_placed() && bend.bend.upright) {
        return [placement.from, placement.to];
    }
    // An upright post is level, so the slope under it is longer than it is.
    let anchor = placement.anchor(bend.mesh);
    [placement.from, placement.to].map(|end| {
        let tangent = bend.spline.pose(anchor.midpoint(end), Side::After).rotation * DVec3::X;
        anchor + (end - anchor) / tangent.xz().length().max(MIN_LEVEL)
    })
}

/// Ranges in rising order, with those that touch made one.
pub(super) fn merged(mut ranges: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    ranges.sort_by(|a, b| a[0].total_cmp(&b[0]));
    ranges.dedup_by(|next, last| {
        let touches = next[0] <= last[1];
        last[1] = if touches { last[1].max(next[1]) } else { last[1] };
        touches
    });
    ranges
}

pub(crate) fn check_copies(copies: u64) -> Result<()> {
    check_size(
        "the number of copies to place one by one",
        copies,
        MAX_COPIES,
        "use fewer copies, or several bends",
    )
}
