//! How far straight edges and flat triangles stray from the true bend.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use crate::bend::{MeasuredBend, Placement, Side};
use crate::precision::CLEAR_OF_NODE;
use crate::reference::SectionTransform;

/// An edge is compared with the bend at this many even steps, and at this many in each piece that it passes.
const PROBES: u32 = 8;
const PROBES_PER_PIECE: u32 = 4;

/// How far a surface is from the true bend. The two add up to no less than the worst distance.
#[derive(Clone, Copy, Default)]
pub(super) struct Sag {
    /// That of its edges along the axis.
    pub edges: f64,
    /// What the diagonals between those add.
    pub diagonals: f64,
}

impl MeasuredBend<'_> {
    /// The sag of a surface whose edges run between two fractions of a copy's span.
    pub(super) fn sag(&self, placement: &Placement, [low, high]: [f64; 2]) -> Sag {
        let [from, to] = [low, high].map(|fraction| placement.unwrapped_distance(fraction));
        // Just inside, so that a corner at either end counts as on the edge's own leg.
        let inset = (CLEAR_OF_NODE * self.spline.length()).min((to - from) / 4.0);
        let (from, to) = (from + inset, to - inset);
        if from >= to {
            return Sag::default();
        }
        let section = |distance| self.bent_section(placement, distance, Side::After);
        let (first, last, outlines) = (section(from), section(to), self.mesh.outlines());
        let [first_map, last_map] = [&first, &last].map(SectionMap::new);

        let mut worst = 0.0_f64;
        for distance in self.sag_probes(from, to) {
            let (weight, truth) = ((distance - from) / (to - from), section(distance));
            let true_map = SectionMap::new(&truth);
            // After half a turn an edge runs through the axis, though whole turns can hide that from the probes.
            let is_wound = truth.pose.spin.x.abs() * (to - from) > PI;
            let edge_map = if is_wound { true_map.collapsed() } else { first_map.lerp(last_map, weight) };
            for point in outlines.at(low + (high - low) * weight).iter().map(|point| point.as_dvec2()) {
                worst = worst.max(true_map.position(point).distance_squared(edge_map.position(point)));
            }
        }
        let edges = outlines.at(low.midpoint(high)).iter().map(|point| point.as_dvec2());
        let edges = edges.map(|point| last_map.position(point) - first_map.position(point));
        let diagonals = warp(&first, &last, outlines.breadth()) + self.slide([&first, &last], edges);
        Sag { edges: worst.sqrt(), diagonals }
    }

    /// How far the bend at a second distance is from running straight on, unchanged, from just beside the first.
    pub(super) fn drift(&self, placement: &Placement, [from, to]: [f64; 2]) -> f64 {
        let from = from + (CLEAR_OF_NODE * self.spline.length()).copysign(to - from);
        let [first, last] = [from, to].map(|distance| self.bent_section(placement, distance, Side::After));
        let run = first.pose.rotation * first.direction * (to - from);
        let outline = self.mesh.outlines().at((to - placement.from) / (placement.to - placement.from)).iter();
        outline
            .map(|point| (first.position(point.as_dvec2()) + run).distance(last.position(point.as_dvec2())))
            .fold(0.0, f64::max)
    }

    fn sag_probes(&self, from: f64, to: f64) -> impl Iterator<Item = f64> {
        let steps = |[start, end]: [f64; 2], count: u32| {
            (0..count).map(move |step| start + (end - start) * f64::from(step) / f64::from(count))
        };
        let pieces =
            self.spline.pieces_from(from).map(|(linked, laps)| [laps + linked.start, laps + linked.end]);
        let in_pieces = pieces
            .take_while(move |&[start, _]| start < to)
            .flat_map(move |piece| steps(piece, PROBES_PER_PIECE));
        steps([from, to], PROBES).chain(in_pieces).filter(move |&distance| from < distance && distance < to)
    }

    /// Round a turn, the middle of a quad's diagonal slides along the axis by a quarter of the turn times the quad's
    /// breadth. That takes it off a surface which is inclined to the axis: by the mesh's own slant, or by taper, twist
    /// or shear, which show in its `edges`.
    fn slide(&self, [first, last]: [&SectionTransform; 2], edges: impl Iterator<Item = DVec3>) -> f64 {
        let [before, after] = [first, last].map(|section| section.pose.rotation * DVec3::X);
        let (axis, outlines) = ((before + after).normalize_or_zero(), self.mesh.outlines());
        let scale = first.pose.scale.abs().max(last.pose.scale.abs()).max_element();
        let (breadth, length) =
            (outlines.breadth().length() * scale, first.pose.center.distance(last.pose.center));
        let incline = edges.map(|edge| edge.normalize_or_zero().cross(axis).length()).fold(0.0, f64::max);
        let slanted = outlines.slant() * scale * scale / length.max(f64::MIN_POSITIVE);
        before.distance(after) * (breadth * incline + slanted).min(breadth) / 4.0
    }
}

/// [`SectionTransform::position`] as a centre, and where a unit of Y and one of Z go from there.
#[derive(Clone, Copy)]
struct SectionMap([DVec3; 3]);

impl SectionMap {
    fn new(section: &SectionTransform) -> Self {
        Self([section.pose.center, section.offset(DVec2::X), section.offset(DVec2::Y)])
    }

    fn position(self, point: DVec2) -> DVec3 {
        self.0[0] + self.0[1] * point.x + self.0[2] * point.y
    }

    fn lerp(self, to: Self, weight: f64) -> Self {
        Self([0, 1, 2].map(|index| self.0[index].lerp(to.0[index], weight)))
    }

    fn collapsed(self) -> Self {
        Self([self.0[0], DVec3::ZERO, DVec3::ZERO])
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
