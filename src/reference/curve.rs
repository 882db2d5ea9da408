//! Arc length and the minimal-twist frame by brute force, which is what the measure stage is tested
//! against. It steps along the curves, and knows nothing of pieces.

use glam::DVec3;

use crate::spline::{Bezier, Spline};

/// Steps along each curve. The errors fall with the fourth power of their length.
pub(crate) const STEPS: u32 = 2000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub distance: f64,
    pub center: DVec3,
    pub tangent: DVec3,
    pub up: DVec3,
}

/// The ends of the steps along a spline that has no pins, cusps or corners, from a first up of +Y.
pub(crate) fn steps(spline: &Spline) -> Vec<Step> {
    let curve = |index| Bezier::leaving(spline.nodes(), &spline.options(), index);
    let tangent = curve(0).derivatives(0.0)[0].normalize();
    let up = DVec3::Y.reject_from_normalized(tangent).normalize();
    let mut all = vec![Step { distance: 0.0, center: curve(0).start, tangent, up }];
    for bezier in (0..spline.curve_count()).map(curve) {
        for step in 0..STEPS {
            let [start, middle, end] =
                [0.0, 0.5, 1.0].map(|part| (f64::from(step) + part) / f64::from(STEPS));
            let velocity = |t: f64| bezier.derivatives(t)[0];
            // Simpson's rule.
            let speeds = velocity(start).length() + 4.0 * velocity(middle).length() + velocity(end).length();
            let (last, center, tangent) = (all[all.len() - 1], bezier.point(end), velocity(end).normalize());
            // Two reflections: the first takes the last centre to this one, and the second mends the tangent.
            let across = (center - last.center).normalize();
            let up = last.up.reflect(across).reflect((tangent - last.tangent.reflect(across)).normalize());
            all.push(Step { distance: last.distance + speeds * (end - start) / 6.0, center, tangent, up });
        }
    }
    all
}
