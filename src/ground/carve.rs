//! Levelling the ground under bends.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::surface::Ground;
use crate::assembly::{Assembly, check_copies};
use crate::error::{MAX_COORDINATE, Result, check_length, check_magnitude, check_size};
use crate::mesh::{Mesh, MeshData};
use crate::plan_index::PlanIndex;
use crate::reference::Pose;

/// A bend is followed in strips. There are this many to its reach on one side, and to each piece of its spline…
const STRIPS_PER_REACH: f64 = 4.0;
const STRIPS_PER_PIECE: f64 = 8.0;
/// …but none is a smaller fraction of the spline.
const MIN_STRIP: f64 = 1e-6;
/// The most pairs of a strip and a vertex within its reach: about a minute's work.
const MAX_PAIRS: u64 = 1 << 31;
const MAX_STRIPS: u64 = 1 << 22;
/// A steeper surface than one whose normal is this upright counts as that steep.
const MIN_UPRIGHT: f64 = 0.2;
/// The tip of a corner is followed for at most this many times the distance to the mesh's edge.
const MAX_SLANT: f64 = 8.0;

/// How [`Ground::carved`] makes room for a bend. Distances are in scene units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Carve {
    /// How far past the mesh's edge the ground is levelled. It is 0 or more, and 0.5 by default.
    pub margin: f64,
    /// The distance past the margin over which the ground returns to where it was. It is 0 or more, and 2 by
    /// default.
    pub falloff: f64,
    /// How far below the spline's banked surface the levelled ground lies. It is 0.25 by default.
    pub depth: f64,
}

impl Default for Carve {
    fn default() -> Self {
        Self { margin: 0.5, falloff: 2.0, depth: 0.25 }
    }
}

impl Carve {
    /// Sets [`margin`](Self::margin), how far past the mesh's edge the ground is levelled, in scene units.
    #[must_use]
    pub fn with_margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Sets [`falloff`](Self::falloff), the distance over which the ground returns, in scene units.
    #[must_use]
    pub fn with_falloff(self, falloff: f64) -> Self {
        Self { falloff, ..self }
    }

    /// Sets [`depth`](Self::depth), how far below the bend the ground lies, in scene units.
    #[must_use]
    pub fn with_depth(self, depth: f64) -> Self {
        Self { depth, ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_length("the carve's margin", self.margin)?;
        check_length("the carve's falloff", self.falloff)?;
        check_magnitude(&[self.depth], MAX_COORDINATE, || "the carve's depth".into())
    }
}

impl Ground {
    /// Returns the ground with its vertices moved up or down to lie under the copies of some assemblies, and with
    /// new normals there. Where two overlap the lower one wins. No vertex is added, so the margin should be as wide
    /// as a triangle.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) if a carve's distance is not finite or is beyond
    ///   ±1e12, or if its margin or falloff is negative.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if an assembly has more than a million copies, or if the
    ///   splines are so long, or their reach covers so many vertices, that carving would take minutes.
    pub fn carved<'a>(&self, cuts: impl IntoIterator<Item = (&'a Assembly<'a>, Carve)>) -> Result<Self> {
        let mut strips = Vec::new();
        for (assembly, carve) in cuts {
            carve.validate()?;
            check_copies(assembly.copies())?;
            add_strips(assembly, carve, &mut strips)?;
        }
        let mut data = self.mesh.data().clone();
        let plan = |position: &[f32; 3]| Vec3::from(*position).xz().as_dvec2();
        let vertices = PlanIndex::new(data.positions.iter().map(|position| [plan(position)]));
        let [low, high] = vertices.bounds();
        let share = |strip: &Strip| ((2.0 * strip.reach()).powi(2) / (high - low).element_product()).min(1.0);
        let pairs = strips.iter().map(share).sum::<f64>() * data.positions.len() as f64;
        check_size(
            "the work of carving, in strips times vertices",
            pairs as u64,
            MAX_PAIRS,
            "use a smaller falloff or a coarser ground",
        )?;

        let mut pulls = vec![Pull::NONE; data.positions.len()];
        for strip in &strips {
            for vertex in vertices.near(strip.ends.map(Vec3Swizzles::xz), strip.reach()) {
                strip.pull(plan(&data.positions[vertex]), &mut pulls[vertex]);
            }
        }
        for (position, pull) in data.positions.iter_mut().zip(&pulls) {
            position[1] = pull.height(position[1].into()) as f32;
        }
        forget_normals(&mut data, |vertex| pulls[vertex as usize].strength > 0.0);
        Ok(Self { mesh: Mesh::new(data)?, ..self.clone() })
    }
}

/// Zeroes the normals of the triangles that have a moved vertex, so that they are worked out again.
fn forget_normals(data: &mut MeshData, has_moved: impl Fn(u32) -> bool) {
    for triangle in data.indices.chunks_exact(3).filter(|triangle| triangle.iter().copied().any(&has_moved)) {
        triangle.iter().for_each(|&vertex| data.normals[vertex as usize] = [0.0; 3]);
    }
}

fn add_strips(assembly: &Assembly, carve: Carve, strips: &mut Vec<Strip>) -> Result<()> {
    let (spline, footprint) = (assembly.spline().measured(), assembly.footprint());
    let reach = footprint.sides[0].abs().max(footprint.sides[1].abs()) + carve.margin + carve.falloff;
    let mut steps = strips.len() as u64;
    for [start, end] in footprint.ranges {
        // A second lap of a loop carves nothing more.
        let (mut from, end) =
            (start, if spline.options.closed { end.min(start + spline.length()) } else { end });
        while from < end {
            // A strip stops at the end of a piece, and so at each corner.
            let laps = spline.laps_before(from + MIN_STRIP * spline.length());
            let piece = spline.table.linked.get(spline.piece_at(from - laps + MIN_STRIP * spline.length()));
            let (size, stop) =
                piece.map_or((f64::INFINITY, end), |piece| (piece.end - piece.start, laps + piece.end));
            let is_on_spline = from >= 0.0 && from < stop || spline.options.closed;
            let step =
                (reach / STRIPS_PER_REACH).min(size / STRIPS_PER_PIECE).max(MIN_STRIP * spline.length());
            let to = match is_on_spline {
                true => (from + step).min(stop).max(from.next_up()),
                false if from < 0.0 => 0.0,
                false => end,
            };
            let poses = [from, from.midpoint(to.min(end)), to.min(end)]
                .map(|distance| spline.pose(distance, crate::bend::Side::After));
            strips.extend(Strip::new(poses, footprint.sides, footprint.is_upright, carve));
            from = to;
            steps += 1;
            check_size(
                "the number of strips to carve",
                steps,
                MAX_STRIPS,
                "carve fewer bends, or simplify their splines",
            )?;
        }
    }
    Ok(())
}

/// A short, straight part of a bend's footprint.
struct Strip {
    ends: [DVec3; 2],
    /// At each end that is a corner, how far it runs on for each unit to the right, to reach the mitre.
    corners: [Option<f64>; 2],
    /// The level unit vector along it.
    ahead: DVec2,
    /// The level distances to the mesh's left and right edges, and the rise per unit to the right.
    edges: [f64; 2],
    bank: f64,
    carve: Carve,
}

impl Strip {
    fn new([start, middle, end]: [Pose; 3], sides: [f64; 2], is_upright: bool, carve: Carve) -> Option<Self> {
        let ahead = (end.center - start.center).xz().try_normalize()?;
        let (up, side) = (middle.rotation * DVec3::Y, middle.rotation * DVec3::Z);
        let (bank, width) = match is_upright {
            true => (0.0, 1.0),
            false => (
                -up.xz().dot(ahead.perp()) / up.y.abs().max(MIN_UPRIGHT).copysign(up.y),
                side.xz().dot(ahead.perp()),
            ),
        };
        let [a, b] = sides.map(|side| side * width * middle.scale.x);
        let slant = |tangents: [DVec3; 2]| {
            let [before, after] = tangents.map(|tangent| tangent.xz().normalize_or_zero());
            (-before.perp_dot(after) / (1.0 + before.dot(after)).max(f64::MIN_POSITIVE))
                .clamp(-MAX_SLANT, MAX_SLANT)
        };
        let corners = [start, end].map(|pose| pose.corner.map(slant));
        Some(Self {
            ends: [start.center, end.center],
            corners,
            ahead,
            edges: [a.min(b), a.max(b)],
            bank,
            carve,
        })
    }

    fn reach(&self) -> f64 {
        let slant = self.corners.into_iter().flatten().fold(0.0, |most, slant| slant.abs().max(most));
        self.edges[0].abs().max(self.edges[1].abs()) * (1.0 + slant) + self.carve.margin + self.carve.falloff
    }

    fn pull(&self, point: DVec2, pull: &mut Pull) {
        let (Carve { margin, falloff, depth }, [start, end], [left, right]) =
            (self.carve, self.ends, self.edges);
        let (offset, length) = (point - start.xz(), start.xz().distance(end.xz()));
        let (along, across) = (offset.dot(self.ahead), offset.dot(self.ahead.perp()));
        let [before, after] =
            self.corners.map(|slant| (slant.unwrap_or(0.0) * across.clamp(left, right)).max(0.0));
        let past_end = along - along.clamp(-before, length + after);
        let outside = past_end.hypot(across - across.clamp(left, right)) - margin;
        if outside > 0.0 && outside >= falloff {
            return;
        }
        let rise = self.bank * across.clamp(left - margin, right + margin);
        // Two strips part on the outside of a turn, so each counts as abreast a little way on, unless at a corner.
        let [back, on] = self.corners.map(|corner| if corner.is_some() { 0.0 } else { length / 2.0 });
        let height = start.y + (end.y - start.y) * along.clamp(-back, length + on) / length + rise - depth;
        if outside <= 0.0 {
            // Strips further along are within the margin too, but on a slope only the one abreast has the right height.
            let gap = (along - along.clamp(-back - before, length + on + after)).abs();
            if pull.strength < 1.0 || (gap, height) < pull.inside {
                (pull.strength, pull.inside) = (1.0, (gap, height));
            }
            return;
        }
        let nearness = 1.0 - outside / falloff;
        let strength = nearness * nearness * (3.0 - 2.0 * nearness);
        // The nearest strips count most, which keeps the ground smooth between the legs of a hairpin.
        let weight = length * (nearness / outside).powi(4);
        pull.strength = pull.strength.max(strength.min(1.0_f64.next_down()));
        pull.outside += DVec2::new(height, 1.0) * weight;
    }
}

/// What the strips do to one vertex.
#[derive(Clone, Copy)]
struct Pull {
    /// How much of the way it goes: 1 within a margin.
    strength: f64,
    /// Within a margin: how far it is from being abreast of the best strip, and that strip's height.
    inside: (f64, f64),
    /// Otherwise: the sum of weighted heights, and that of the weights.
    outside: DVec2,
}

impl Pull {
    const NONE: Self = Self { strength: 0.0, inside: (0.0, 0.0), outside: DVec2::ZERO };

    fn height(&self, old: f64) -> f64 {
        let target = if self.strength == 1.0 { self.inside.1 } else { self.outside.x / self.outside.y };
        if target.is_finite() { old + (target - old) * self.strength } else { old }
    }
}
