//! How far straight edges stray from the true bend, and where to cut a mesh so that they do not.

use glam::DVec2;

use crate::bend::{Bend, BendInputs, FEWER_VERTICES, MeasuredBend, Placement, Side};
use crate::error::{Result, check_distance, check_size};
use crate::mesh::{FEWER_SLICES, MAX_VERTICES, Mesh};
use crate::precision::CLEAR_OF_NODE;
use crate::reference::SectionTransform;
use crate::spline::Spline;

/// Places at which an edge is compared with the bend, besides the nodes that it passes.
const PROBES: u32 = 8;
/// The worst place may lie between two probes.
const PROBE_MARGIN: f64 = 0.9;
/// The shortest slice, as a fraction of the span. Only a cusp gets that far.
const MIN_SLICE: f64 = 4e-6;
/// Copies times slices: some seconds' work.
const MAX_COMPARISONS: u64 = 1 << 22;

impl Bend {
    /// The mesh, cut across its axis until its bent surface is within `tolerance` of the true bend.
    /// It gets an edge loop at each corner too. Every attribute is interpolated, and there are no
    /// cracks or T-junctions. A rigid bend needs no cuts.
    pub fn slice(&self, mesh: &Mesh, spline: &Spline, tolerance: f64) -> Result<Mesh> {
        check_distance("the slice tolerance", tolerance)?;
        BendInputs::checked(mesh, spline, self)?.measured().sliced(tolerance)
    }
}

impl MeasuredBend<'_> {
    /// The furthest that a surface whose edges run from `low` to `high` along a copy is from the
    /// true bend. `breadth` is the most that one of its triangles reaches in Y and Z. The search
    /// stops once it has found more than `enough`.
    pub(super) fn sag(
        &self,
        placement: &Placement,
        [low, high]: [f64; 2],
        breadth: DVec2,
        enough: f64,
    ) -> f64 {
        let [from, to] = [low, high].map(|fraction| placement.unwrapped_distance(fraction));
        // Just inside, so that a corner at either end counts as on the edge's own leg.
        let inset = (CLEAR_OF_NODE * self.spline.length()).min((to - from) / 4.0);
        let (from, to) = (from + inset, to - inset);
        if from >= to {
            return 0.0;
        }
        let section = |distance| self.bent_section(placement, distance, Side::After);
        let (first, last) = (section(from), section(to));
        let outlines = self.mesh.outlines();

        let evenly = (1..PROBES).map(|probe| from + (to - from) * f64::from(probe) / f64::from(PROBES));
        let mut worst = 0.0_f64;
        for distance in evenly.chain(self.spline.nodes_between(from, to)) {
            let (weight, truth) = ((distance - from) / (to - from), section(distance));
            // After half a turn an edge runs through the axis, though whole turns can hide that from the probes.
            let is_wound = truth.pose.spin.x.abs() * (to - from) > std::f64::consts::PI;
            for point in outlines.at(low + (high - low) * weight).iter().map(|point| point.as_dvec2()) {
                let placed = truth.position(point);
                if is_wound {
                    worst = worst.max(placed.distance_squared(truth.pose.center));
                }
                worst = worst
                    .max(placed.distance_squared(first.position(point).lerp(last.position(point), weight)));
            }
            if worst > enough * enough {
                break;
            }
        }
        worst.sqrt() + warp(&first, &last, breadth)
    }

    /// The mesh, with enough edge loops for its surface to be within `tolerance` of the true bend.
    fn sliced(&self, tolerance: f64) -> Result<Mesh> {
        let copies = self.placements().remaining();
        if self.bend.rigid || copies == 0 {
            return Ok(self.mesh.clone());
        }
        let (outlines, mut comparisons) = (self.mesh.outlines(), 0_u64);

        let mut count = |more: u64| {
            comparisons = comparisons.saturating_add(more);
            check_size("copies times slices", comparisons, MAX_COMPARISONS, FEWER_SLICES)
        };
        let vertices = copies.saturating_mul(self.mesh.vertex_count() as u64);
        check_size("the sliced bend's vertex count", vertices, MAX_VERTICES, FEWER_VERTICES)?;
        count(copies)?;

        let mut cuts = self.corner_fractions(tolerance);
        cuts.extend(self.mesh.index().rigid_beyond.into_iter().flatten());
        let ends = outlines.loops().iter().chain(&cuts);
        let mut ends: Vec<f64> = ends.map(|&end| self.mesh.index().bent_fraction(end)).collect();
        ends.sort_by(f64::total_cmp);
        let mut pending: Vec<[f64; 2]> = ends.windows(2).map(|pair| [pair[0], pair[1]]).collect();
        let allowed = PROBE_MARGIN * tolerance;
        while let Some([low, high]) = pending.pop() {
            let sags = |placement: Placement| {
                self.sag(&placement, [low, high], outlines.breadth(), allowed) > allowed
            };
            if high - low > MIN_SLICE && self.placements().any(sags) {
                count(2 * copies)?;
                let middle = low.midpoint(high);
                pending.extend([[low, middle], [middle, high]]);
            } else if outlines.longest(low, high).iter().any(|[start, end]| end - start > high - low) {
                // Triangles that are no longer than the slice need no cutting.
                cuts.extend([low, high]);
            }
        }
        cuts.sort_by(f64::total_cmp);
        self.mesh.cut_at(cuts)
    }

    /// The fractions of the span at which some copy has a corner sharp enough to matter.
    fn corner_fractions(&self, tolerance: f64) -> Vec<f64> {
        let [first, last] = self.mesh.index().bent_extent();
        let mut fractions = Vec::new();
        for placement in self.placements() {
            let [from, to] = [first, last].map(|fraction| placement.unwrapped_distance(fraction));
            let turn = |distance: f64| {
                self.spline.pose(distance, Side::After).corner.map_or(0.0, |[a, b]| a.distance(b))
            };
            let corners = self
                .spline
                .nodes_between(from, to)
                .filter(|&distance| turn(distance) * (to - from) > tolerance);
            fractions.extend(
                corners.map(|distance| (distance - placement.from) / (placement.to - placement.from)),
            );
        }
        fractions
    }
}

/// How far the diagonal of a quad leaves its surface when one end is twisted, or scaled unevenly,
/// against the other.
fn warp(first: &SectionTransform, last: &SectionTransform, breadth: DVec2) -> f64 {
    let (a, b) = (first.pose.scale.abs(), last.pose.scale.abs());
    let relative = first.pose.rotation.conjugate() * last.pose.rotation;
    let twist = 2.0 * relative.x.abs();
    let largest = a.max(b);
    let unevenness = a.perp_dot(b).abs() / largest.max_element().max(f64::MIN_POSITIVE);
    (twist * DVec2::new(breadth.x * largest.y, breadth.y * largest.x).length()
        + unevenness * breadth.min_element())
        / 4.0
}
