//! Bounds of a bend that need no samples: the box of the spline's control points, which holds its
//! curves, grown by as much as the mesh can reach from them.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3A};

use super::bounds::Bounds;
use crate::bend::{BendInputs, Fill, MeasuredBend, Role, Stance};
use crate::precision::{POSITION_PER_LENGTH, UNIT_LENGTH};
use crate::spline::{Node, SplineOptions};

/// Where two directions sum to less than this, f32 cannot tell which way an automatic handle points.
const MIN_BISECTOR: f32 = 0.1;

/// A box relative to the bend's origin, and the greatest scale within it.
struct Hull {
    min: Vec3A,
    max: Vec3A,
    scale: DVec2,
}

/// `None` if the bend has no copies. It must have few enough to be drawn.
pub(crate) fn loose_bounds(inputs: BendInputs) -> Option<Bounds> {
    let (nodes, options) = (inputs.spline.nodes(), inputs.spline.options());
    let (hull, overhang) = if covers_just_the_spline(inputs) {
        (Hull::of_curves(nodes, &options, 0..inputs.spline.curve_count(), inputs.origin()), 0.0)
    } else {
        let measured = inputs.measured();
        if inputs.bend.is_placed() { hull_of_placed(&measured)? } else { hull_of_copies(&measured)? }
    };
    let widening = options.miter_limit.unwrap_or(1.0) * (1.0 + inputs.bend.scatter.scale);
    // A blended rotation is not quite of unit length.
    let radius = f64::from(inputs.mesh.radius()) * hull.scale.max_element() * widening * (1.0 + UNIT_LENGTH);
    let reach = (radius + overhang + rigid_overhang(inputs)) as f32;
    Some(Bounds::with_margin(hull.min - reach, hull.max + reach))
}

/// How far a rigid overhang reaches along the axis from the end of its span.
fn rigid_overhang(BendInputs { mesh, bend, .. }: BendInputs) -> f64 {
    let ([first, last], [start, end]) = (mesh.index().groups.extent(), mesh.index().bent_extent());
    (start - first).max(last - end) * mesh.span_unit() * (1.0 + bend.scatter.scale)
}

/// Whether the bend has copies, and all their sections have their centres within the spline's hull,
/// whatever its length. Then it need not even be measured.
fn covers_just_the_spline(BendInputs { mesh, bend, .. }: BendInputs) -> bool {
    let [first, last] = mesh.index().bent_extent();
    matches!(bend.fill, Fill::Stretch | Fill::Fit { count: None | Some(1..) })
        && (bend.start, bend.end, bend.slide, bend.per_curve) == (None, None, 0.0, false)
        && bend.role == Role::default()
        && !(bend.is_rigid() && bend.leaves_its_chord())
        && first >= 0.0
        && last <= 1.0
}

/// The box of the points that placed copies are at, and how far their axes reach from those.
fn hull_of_placed(measured: &MeasuredBend) -> Option<(Hull, f64)> {
    let MeasuredBend { mesh, spline, bend, origin, .. } = *measured;
    let Stance { height, shift } = bend.role.stance.unwrap_or(Stance::UNCHANGED);
    let mut hull = Hull { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY, scale: DVec2::new(1.0, height) };
    for placement in measured.placements() {
        hull.include((spline.center(placement.anchor(mesh)) + shift - origin).as_vec3a(), 0.0);
    }
    let [first, last] =
        mesh.index().groups.extent().map(|fraction| mesh.span()[0] + fraction * mesh.span_unit());
    let reach = (-first).max(last) * (1.0 + bend.scatter.scale) + DVec3::from(bend.scatter.offset).length();
    hull.min.is_finite().then_some((hull, reach + POSITION_PER_LENGTH * spline.length()))
}

/// The hull of the stretch of spline that the copies cover, and how far the axis of a rigid one can be
/// outside it.
fn hull_of_copies(measured: &MeasuredBend) -> Option<(Hull, f64)> {
    let MeasuredBend { mesh, spline, bend, origin, .. } = *measured;
    let [first, last] = if bend.is_rigid() { [0.0, 1.0] } else { mesh.index().bent_extent() };
    let covered = measured.placements().map(|placement| {
        (
            placement.unwrapped_distance(first),
            placement.unwrapped_distance(last),
            placement.to - placement.from,
        )
    });
    let (from, to, longest) = covered.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1), a.2.max(b.2)))?;
    // A distance near a node may take the node's scale from its other side.
    let slack = POSITION_PER_LENGTH * spline.length();

    let laps = spline.laps_before(from - slack);
    let (low, high) = (from - slack - laps, to + slack - laps);
    let curves = &spline.table.curves;
    let start = curves.partition_point(|curve| curve.distance[1] < low.min(spline.length()));
    let end = curves.partition_point(|curve| curve.distance[0] <= high.max(0.0));
    let wraps = spline.options.closed && high >= spline.length();
    let mut hull = Hull::of_curves(
        spline.nodes,
        spline.options,
        if wraps { 0..curves.len() } else { start..end },
        origin,
    );

    // An open spline goes straight on past its ends.
    let center = |distance: f64| (spline.center(distance) - origin).as_vec3a();
    for distance in [from, to].into_iter().filter(|distance| !(0.0..=spline.length()).contains(distance)) {
        hull.include(center(distance), 0.0);
    }
    // No point is further from the middle than its distance along the spline, which bounds a short
    // stretch of a long curve.
    if to - from < spline.length() {
        let (middle, radius) = (center(from.midpoint(to)), (0.5 * (to - from) + slack) as f32);
        (hull.min, hull.max) = (hull.min.max(middle - radius), hull.max.min(middle + radius));
    }

    let [first, last] = mesh.index().bent_extent();
    let overhang = if !bend.is_rigid() {
        0.0
    } else if bend.leaves_its_chord() {
        // It may point any way from its middle.
        let half_length = longest * (0.5 - first).max(last - 0.5) * (1.0 + bend.scatter.scale);
        half_length + DVec3::from(bend.scatter.offset).length()
    } else {
        longest * (-first).max(last - 1.0).max(0.0)
    };
    Some((hull, overhang + slack))
}

impl Hull {
    /// The nodes at the ends of some curves, and their handles. This is in f32, like the bounds.
    fn of_curves(nodes: &[Node], options: &SplineOptions, curves: Range<usize>, origin: DVec3) -> Self {
        let mut hull = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY, scale: DVec2::ZERO };
        let position = |node: usize| DVec3::from(nodes[node].position);
        let chord = |from: usize, to: usize| {
            let vector = position(to) - position(from);
            let length = vector.length();
            let direction = if length > 0.0 { vector * length.recip() } else { DVec3::ZERO };
            (direction.as_vec3a(), (length * options.smoothing) as f32)
        };
        let mut index = curves.start;
        let mut back = chord(options.neighbours(index, nodes.len())[0], index);
        for visited in 0..=curves.len() {
            let (node, [_, next]) = (&nodes[index], options.neighbours(index, nodes.len()));
            let (center, ahead) = ((position(index) - origin).as_vec3a(), chord(index, next));
            let (handles, uncertainty) = match node.stated_handles() {
                Some(handles) => (handles.map(|handle| handle.as_vec3a()), 0.0),
                None => automatic_handles(back, ahead),
            };
            // The first node's handle in, and the last one's handle out, shape none of these curves.
            hull.include(center, uncertainty);
            hull.include(if visited > 0 { center + handles[0] } else { center }, 0.0);
            hull.include(if visited < curves.len() { center + handles[1] } else { center }, 0.0);
            hull.scale = hull.scale.max(DVec2::from(node.scale).abs());
            (index, back) = (next, ahead);
        }
        hull
    }

    #[inline]
    fn include(&mut self, center: Vec3A, radius: f32) {
        (self.min, self.max) = (self.min.min(center - radius), self.max.max(center + radius));
    }
}

/// A node's handles, given the direction and the handle's length on each side, and how far off they may be.
#[inline]
fn automatic_handles(back: (Vec3A, f32), ahead: (Vec3A, f32)) -> ([Vec3A; 2], f32) {
    let sum = back.0 + ahead.0;
    let size = sum.length();
    if size > MIN_BISECTOR {
        let direction = sum / size;
        ([direction * -back.1, direction * ahead.1], 0.0)
    } else {
        ([Vec3A::ZERO; 2], back.1.max(ahead.1))
    }
}
