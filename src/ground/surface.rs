//! The highest surface of a mesh, as seen from above.

use std::fmt;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::mesh::{Mesh, Primitive};
use crate::plan_index::PlanIndex;

/// A triangle whose normal is less upright than this is a wall, and has no height.
const MIN_UPRIGHT: f64 = 1e-6;
/// Triangles are widened by this fraction of their coordinates, so that nothing falls between two.
const OVERLAP: f64 = 1e-12;
/// A shorter fraction of a line is rounding.
const MIN_SPAN: f64 = 1e-7;
/// A line is looked up in steps of this many triangles' widths, but in no more than so many steps across the ground.
const STEP_IN_TRIANGLES: f64 = 4.0;
const MAX_STEPS: f64 = 4096.0;

/// A mesh as terrain, to drape splines on, stand copies on, or carve. Its coordinates are the world's, with Y up.
/// Cloning one is cheap.
///
/// ```
/// # use splinebend::*;
/// let ridge = MeshData::from_heights(&[0.0, 1.0, 0.0, 0.0, 1.0, 0.0], 3, [10.0, 2.0, 4.0])?;
/// let ground = Ground::new(Mesh::new(ridge)?);
/// assert_eq!(ground.height_at(2.5, 1.0), Some(1.0));
/// assert_eq!(ground.height_at(-1.0, 1.0), None);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Ground {
    pub(super) mesh: Mesh,
    /// Its triangles. Carving moves vertices only vertically, and so keeps this.
    pub(super) triangles: Arc<PlanIndex>,
    /// For each of those, whether a primitive has it. The others are no part of the surface.
    pub(super) is_drawn: Arc<[bool]>,
}

/// The plane of one triangle.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Plane {
    point: DVec3,
    /// The rise per unit of X and of Z.
    pub slope: DVec2,
}

impl Plane {
    pub fn height(&self, at: DVec2) -> f64 {
        self.point.y + self.slope.dot(at - self.point.xz())
    }
}

/// The fractions of a line between which it is over a plane, or over nothing.
type Span = ([f64; 2], Option<Plane>);

impl Ground {
    /// Makes terrain of any mesh. Where triangles lie above each other the highest counts, whichever way it faces.
    pub fn new(mesh: Mesh) -> Self {
        let triangles = 0..mesh.data().indices.len() / 3;
        let mut is_drawn = vec![false; triangles.len()];
        for Primitive { indices, .. } in &mesh.data().primitives {
            is_drawn[indices.start as usize / 3..indices.end as usize / 3].fill(true);
        }
        let index = PlanIndex::new(triangles.map(|triangle| corners(&mesh, triangle).map(Vec3Swizzles::xz)));
        Self { mesh, triangles: Arc::new(index), is_drawn: is_drawn.into() }
    }

    /// Returns the terrain's mesh, with whatever has been carved into it.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Returns the Y of the highest surface at an X and a Z, in world coordinates, or `None` if there is no ground
    /// there.
    pub fn height_at(&self, x: f64, z: f64) -> Option<f64> {
        let point = DVec2::new(x, z);
        self.planes_under([point; 2]).map(|(_, plane)| plane.height(point)).max_by(f64::total_cmp)
    }

    /// What is highest under a level line, from one end to the other with no gaps.
    pub(crate) fn section(&self, [start, end]: [DVec2; 2]) -> Vec<Span> {
        let [low, high] = self.triangles.bounds();
        let width =
            ((high - low).element_product() / (self.mesh.data().indices.len() / 3).max(1) as f64).sqrt();
        let step = (STEP_IN_TRIANGLES * width).max(low.distance(high) / MAX_STEPS);
        let mut planes = Vec::new();
        // Only the part of the line that is within the ground's box takes steps.
        let outline = [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)];
        if let Some([from, to]) = within(outline, [start, end]).filter(|_| step > 0.0) {
            let steps = ((to - from) * start.distance(end) / step).ceil().max(1.0);
            for index in 0..steps as u32 {
                let [first, last] =
                    [index, index + 1].map(|edge| from + (to - from) * f64::from(edge) / steps);
                let under = self.planes_under([first, last].map(|fraction| start.lerp(end, fraction)));
                planes.extend(
                    under.map(|(range, plane)| (range.map(|part| first + (last - first) * part), plane)),
                );
            }
        }
        upper_envelope(planes, [start, end])
    }

    fn planes_under(&self, line: [DVec2; 2]) -> impl Iterator<Item = ([f64; 2], Plane)> {
        let near = self.triangles.near(line, OVERLAP * line[0].abs().max_element());
        near.filter(|&triangle| self.is_drawn[triangle]).filter_map(move |triangle| {
            let [a, b, c] = corners(&self.mesh, triangle);
            let normal = (b - a).cross(c - a);
            let outline = if normal.y < 0.0 { [a, b, c] } else { [a, c, b] };
            let range = within(outline.map(Vec3Swizzles::xz), line)?;
            (normal.y.abs() > MIN_UPRIGHT * normal.length())
                .then(|| (range, Plane { point: a, slope: -normal.xz() / normal.y }))
        })
    }
}

fn corners(mesh: &Mesh, triangle: usize) -> [DVec3; 3] {
    let data = mesh.data();
    data.indices.as_chunks::<3>().0[triangle]
        .map(|vertex| Vec3::from(data.positions[vertex as usize]).as_dvec3())
}

/// The fractions of a line that are within a convex outline, which runs anticlockwise.
fn within<const N: usize>(outline: [DVec2; N], line: [DVec2; 2]) -> Option<[f64; 2]> {
    let [mut from, mut to] = [0.0_f64, 1.0];
    for (index, &corner) in outline.iter().enumerate() {
        let edge = outline[(index + 1) % N] - corner;
        let overlap = OVERLAP * edge.length() * (edge.length() + corner.abs().max_element());
        let [first, last] = line.map(|end| edge.perp_dot(end - corner) + overlap);
        match [first >= 0.0, last >= 0.0] {
            [true, true] => {}
            [false, true] => from = from.max(first / (first - last)),
            [true, false] => to = to.min(first / (first - last)),
            [false, false] => return None,
        }
    }
    (from <= to).then_some([from, to])
}

/// The highest of some planes all along a line, given the fractions between which each is under it.
fn upper_envelope(mut planes: Vec<([f64; 2], Plane)>, [start, end]: [DVec2; 2]) -> Vec<Span> {
    planes.sort_by(|a, b| b.0[0].total_cmp(&a.0[0]));
    let height = |plane: &Plane, fraction: f64| plane.height(start.lerp(end, fraction));
    let (mut spans, mut under, mut from) = (Vec::new(), Vec::new(), 0.0);
    while from < 1.0 {
        // What decides is a little way on, clear of the edge that the last span ended at.
        let probe = from + MIN_SPAN / 2.0;
        while let Some(next) = planes.pop_if(|([first, _], _)| *first <= probe) {
            under.push(next);
        }
        under.retain(|([_, last], _)| *last >= probe);
        let top = under.iter().max_by(|a, b| height(&a.1, probe).total_cmp(&height(&b.1, probe)));
        let mut to = planes.last().map_or(1.0, |([first, _], _)| *first);
        if let Some(([_, last], top)) = top {
            let overtakes = |(_, other): &([f64; 2], Plane)| {
                let gain = (other.slope - top.slope).dot(end - start);
                (gain > 0.0).then(|| probe + (height(top, probe) - height(other, probe)) / gain)
            };
            to = under.iter().filter_map(overtakes).fold(to.min(*last), f64::min);
        }
        to = if to > 1.0 - MIN_SPAN { 1.0 } else { to.max(probe) };
        spans.push(([from, to], top.map(|(_, plane)| *plane)));
        from = to;
    }
    spans
}

impl fmt::Debug for Ground {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Ground").field("mesh", &self.mesh).finish_non_exhaustive()
    }
}
