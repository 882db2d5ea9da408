//! Laying an assembly out: at listed distances, between posts, trimmed to the end, or measured on the level.

use super::piece::{Assembly, Piece, check_copies, merged};
use crate::bend::{Bend, BendInputs, FEWER_VERTICES, Fill, Place, Placement, Tiling};
use crate::error::{Error, MAX_COORDINATE, Result, check_conflicts, check_magnitude, check_size};
use crate::mesh::MAX_VERTICES;
use crate::spline::{MeasuredSpline, Spline};

/// A smaller fraction of the spline is no gap, and a tile that is short by a smaller fraction of itself is whole.
const MIN_GAP: f64 = 1e-6;
const WHOLE_TILE: f64 = 1e-4;

/// Ways of laying copies out that one [`Bend`] cannot state, for [`Assembly::with_arrangement`]. Distances are along the
/// spline, in scene units. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Arrangement {
    /// Places a copy at each of these distances, as [`Place::At`] does, whatever the bend's fill.
    pub at: Option<Vec<f64>>,
    /// Ranges of distance to leave free, as from [`Assembly::occupied`]. Each gap is filled by itself, and so is what
    /// comes before the first range and after the last.
    pub between: Vec<[f64; 2]>,
    /// Makes [`Fill::Repeat`] reach the end, with a last tile that is cut short.
    pub trim: bool,
    /// Measures the bend's distances and its tiles' lengths on the level, as a plan does.
    pub in_plan: bool,
}

impl Arrangement {
    /// Sets [`at`](Self::at), the distances along the spline at which copies are placed.
    #[must_use]
    pub fn with_at(self, distances: impl IntoIterator<Item = f64>) -> Self {
        Self { at: Some(distances.into_iter().collect()), ..self }
    }

    /// Sets [`between`](Self::between), the ranges of distance to leave free.
    #[must_use]
    pub fn with_between(self, ranges: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { between: ranges.into_iter().collect(), ..self }
    }

    /// Sets [`trim`](Self::trim), which cuts the last tile short to reach the end.
    #[must_use]
    pub fn with_trim(self, trim: bool) -> Self {
        Self { trim, ..self }
    }

    /// Sets [`in_plan`](Self::in_plan), which measures distances on the level.
    #[must_use]
    pub fn with_in_plan(self, in_plan: bool) -> Self {
        Self { in_plan, ..self }
    }

    fn validate(&self, bend: &Bend, spline: &Spline) -> Result<()> {
        check_magnitude(self.between.as_flattened(), MAX_COORDINATE, || "a distance in between".into())?;
        if let Some(&[start, end]) = self.between.iter().find(|[start, end]| end < start) {
            return Err(Error::EndBeforeStart { start, end });
        }
        if !self.between.is_empty() {
            check_conflicts(
                "between",
                [("per_curve", bend.per_curve), ("place at a distance", self.at.is_some())],
            )?;
        }
        if self.trim {
            let repeats = matches!(bend.fill, Fill::Repeat { .. }) && self.at.is_none();
            check_conflicts(
                "fill \"trim\"",
                [("slide", bend.slide != 0.0), ("any fill but repeat", !repeats)],
            )?;
        }
        check_conflicts("measure \"plan\"", [("compat", self.in_plan && spline.options().compat.is_some())])
    }
}

impl<'a> Assembly<'a> {
    /// Lays a tiling's meshes along a spline, as [`Tiling::bends`] does for this bend.
    ///
    /// # Errors
    ///
    /// - Any error of [`Tiling::bends`], such as when the bend is not valid for the meshes.
    /// - [`Error::TooLarge`] if the bend [places](Fill::Place) more than a million copies.
    pub fn new(tiling: &Tiling, spline: &'a Spline, bend: Bend) -> Result<Self> {
        Self::with_arrangement(tiling, spline, bend, &Arrangement::default())
    }

    /// Lays a tiling's meshes along a spline, as the bend and the arrangement together say.
    ///
    /// # Errors
    ///
    /// - Any error of [`new`](Self::new).
    /// - [`Error::InvalidNumber`] if a distance of the arrangement is not finite or is beyond ±1e12.
    /// - [`Error::EndBeforeStart`] if a range of `between` runs backwards.
    /// - [`Error::Conflict`] for `between` with `at` or `per_curve`; for `trim` with `at`, a slide or any fill but
    ///   [`Fill::Repeat`]; and for `in_plan` on a spline that is vertical or has a `compat`.
    /// - [`Error::TooLarge`] for `in_plan` with more than a million copies, or `trim` with more than `i32::MAX`
    ///   vertices.
    pub fn with_arrangement(
        tiling: &Tiling,
        spline: &'a Spline,
        mut bend: Bend,
        arrangement: &Arrangement,
    ) -> Result<Self> {
        arrangement.validate(&bend, spline)?;
        (bend.role.trims, bend.role.is_in_plan) = (arrangement.trim, arrangement.in_plan);
        if !arrangement.in_plan {
            return Self::laid_out(tiling, spline, bend, arrangement);
        }
        let plan = spline.plan()?;
        check_conflicts(
            "measure \"plan\"",
            [("a vertical spline", plan.length() == 0.0 && spline.length() > 0.0)],
        )?;
        let between = arrangement
            .between
            .iter()
            .map(|range| range.map(|end| spline.distance_on_twin(&plan, end)))
            .collect();
        let on_plan =
            Assembly::laid_out(tiling, &plan, bend, &Arrangement { between, ..arrangement.clone() })?;
        check_copies(on_plan.copies())?;
        let mut pieces = Vec::new();
        for piece in &on_plan.pieces {
            let bend = piece.measured(&plan);
            pieces.extend(bend.placements().map(|placement| {
                let distances = bend.distances_of(&placement).map(|end| plan.distance_on_twin(spline, end));
                piece.with(piece.mesh.clone(), bend.lone_copy(&placement, distances))
            }));
        }
        Ok(Self { spline, pieces })
    }

    fn laid_out(tiling: &Tiling, spline: &'a Spline, bend: Bend, arrangement: &Arrangement) -> Result<Self> {
        let bends: Vec<Bend> = match &arrangement.at {
            Some(distances) => {
                distances.iter().map(|&at| Bend { fill: Fill::Place(Place::At(at)), ..bend }).collect()
            }
            None if arrangement.between.is_empty() => vec![bend],
            None => {
                // This checks the interval before it is used.
                tiling.bends(bend)?;
                let gaps = gaps(&arrangement.between, bend.interval(spline.measured()), spline.measured());
                if bend.goes_by_curve() {
                    return Self::laid_out(tiling, spline, bend, &Arrangement::default())?
                        .placed_within(&gaps);
                }
                gaps.into_iter().map(|[start, end]| bend.with_start(start).with_end(end)).collect()
            }
        };
        let (mut assembly, mut first_tile) = (Self { spline, pieces: Vec::new() }, 0_u64);
        for mut bend in bends.iter().copied() {
            // Variants and scatter go on from one interval to the next.
            bend.role.first_tile = first_tile;
            let tiles = tiling.bends(bend)?;
            first_tile = first_tile.saturating_add(
                BendInputs::live(&tiles[0].0, spline, &tiles[0].1).measured().placements().all_tiles(),
            );
            if bend.is_placed() {
                check_copies(first_tile)?;
            }
            let piece = |(tile, (mesh, bend))| Piece {
                mesh,
                bend,
                leg: None,
                tile,
                chunk: 0,
                leg_start: 0.0,
                parting: None,
                is_off_ground: false,
            };
            let has_copies =
                |piece: &Piece| bends.len() == 1 || piece.measured(spline).placements().next().is_some();
            assembly.pieces.extend(tiles.into_iter().enumerate().map(piece).filter(has_copies));
        }
        assembly.pieces.sort_by_key(|piece| piece.tile);
        if arrangement.trim { assembly.trimmed(tiling) } else { Ok(assembly) }
    }

    /// Keeps the placed copies whose anchors are in some rising ranges, on any lap.
    fn placed_within(&self, ranges: &[[f64; 2]]) -> Result<Self> {
        let (spline, first) = (self.spline.measured(), ranges.first().map_or(0.0, |range| range[0]));
        let is_within = |distance: f64| {
            let distance = distance - spline.laps_before(distance - first);
            ranges
                .get(ranges.partition_point(|range| range[1] < distance))
                .is_some_and(|range| range[0] <= distance)
        };
        let mut pieces = Vec::new();
        for piece in &self.pieces {
            let runs = piece
                .measured(self.spline)
                .placements()
                .runs(|copy| Ok(is_within(copy.anchor(&piece.mesh))))?;
            pieces.extend(
                runs.into_iter()
                    .filter(|&(_, is_kept)| is_kept)
                    .map(|(run, _)| piece.with(piece.mesh.clone(), run)),
            );
        }
        Ok(self.with_pieces(pieces))
    }

    /// Gives each short tile a piece of its own, whose mesh is cut short.
    fn trimmed(&self, tiling: &Tiling) -> Result<Self> {
        self.check_vertices()?;
        let first = usize::from(tiling.start_cap.is_some());
        let (variants, length) = (first..first + tiling.variants.len(), tiling.variants[0].span_length());
        let mut pieces = Vec::new();
        for piece in &self.pieces {
            let bend = piece.measured(self.spline);
            let kept = |placement: &Placement| (placement.to - placement.from) / length;
            let is_short =
                |placement: &Placement| variants.contains(&piece.tile) && kept(placement) < 1.0 - WHOLE_TILE;
            for (run, short) in
                bend.placements().runs(|placement| Ok(is_short(placement).then_some(*placement)))?
            {
                pieces.extend(match short {
                    None => Some(piece.with(piece.mesh.clone(), run)),
                    Some(short) => {
                        let lone = bend.lone_copy(&short, [short.from, short.to]);
                        piece.mesh.trimmed(kept(&short)).map(|mesh| piece.with(mesh, lone))
                    }
                });
            }
        }
        Ok(self.with_pieces(pieces))
    }

    /// Checks that it is not too large to go through copy by copy.
    pub(crate) fn check_vertices(&self) -> Result<()> {
        check_size("the bend's vertex count", self.vertices(), MAX_VERTICES, FEWER_VERTICES)
    }
}

/// The parts of an interval that some ranges leave free. Round a whole loop, the last runs on into the first.
fn gaps(occupied: &[[f64; 2]], [start, end]: [f64; 2], spline: MeasuredSpline) -> Vec<[f64; 2]> {
    let laps: &[f64] = if spline.options.closed { &[-1.0, 0.0, 1.0, 2.0] } else { &[0.0] };
    let on_laps = |&[from, to]: &[f64; 2]| {
        let shift = spline.laps_before(start) - spline.laps_before(from);
        laps.iter().map(move |lap| [from, to].map(|edge| edge + shift + lap * spline.length()))
    };
    let occupied = merged(occupied.iter().flat_map(on_laps).collect());
    let first_post =
        occupied.iter().map(|&[_, to]| to).find(|&to| to >= start).filter(|_| spline.is_lap(end - start));
    let [start, end] = first_post.map_or([start, end], |post| [post, post + spline.length()]);
    let mut edges = vec![start];
    edges.extend(occupied.as_flattened().iter().map(|edge| edge.clamp(start, end)).chain([end]));
    edges
        .as_chunks::<2>()
        .0
        .iter()
        .copied()
        .filter(|[from, to]| to - from > MIN_GAP * spline.length())
        .collect()
}
