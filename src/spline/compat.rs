//! A curve as Unity's SplineMesh sees it: thirty chords, and an up vector that roll acts on twice.

use glam::{DQuat, DVec3};

use super::bezier::Bezier;

const CHORDS: u32 = 30;

/// The end of a chord.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChordEnd {
    center: DVec3,
    tangent: DVec3,
    /// The sum of the chords before it.
    pub distance: f64,
}

/// Appends the ends of the chords of `curve`.
pub(crate) fn cut(curve: &Bezier, ends: &mut Vec<ChordEnd>) {
    let (mut previous, mut distance) = (curve.start, 0.0);
    for step in 0..=CHORDS {
        let t = f64::from(step) / f64::from(CHORDS);
        let center = curve.point(t);
        distance += center.distance(previous);
        previous = center;
        // Where the derivative vanishes, its limit is its direction just inside the curve.
        let tangent = [t, t + 1e-9_f64.copysign(0.5 - t)]
            .into_iter()
            .find_map(|t| curve.derivatives(t)[0].try_normalize());
        ends.push(ChordEnd { center, tangent: tangent.unwrap_or(DVec3::X), distance });
    }
}

/// The centre, unit tangent and Bézier parameter at a distance along the chords.
pub(crate) fn at(ends: &[ChordEnd], distance: f64) -> (DVec3, DVec3, f64) {
    let after = ends.partition_point(|end| end.distance < distance).clamp(1, ends.len() - 1);
    let (a, b) = (ends[after - 1], ends[after]);
    let fraction = if distance >= b.distance {
        1.0
    } else {
        ((distance - a.distance) / (b.distance - a.distance)).max(0.0)
    };
    let tangent = a.tangent.lerp(b.tangent, fraction).normalize_or(b.tangent);
    (a.center.lerp(b.center, fraction), tangent, ((after - 1) as f64 + fraction) / f64::from(CHORDS))
}

/// For each chord, the distance along the chords of its nearest point to `point`.
pub(crate) fn nearest_on_each(ends: &[ChordEnd], point: DVec3) -> impl Iterator<Item = f64> {
    ends.windows(2).map(move |chord| {
        let (from, to) = (chord[0], chord[1]);
        let along = (point - from.center).dot((to.center - from.center).normalize_or_zero());
        (from.distance + along).clamp(from.distance, to.distance)
    })
}

/// The distance at which the chord that holds `distance` ends.
pub(crate) fn next_end(ends: &[ChordEnd], distance: f64) -> f64 {
    ends[ends.partition_point(|end| end.distance <= distance).min(ends.len() - 1)].distance
}

/// The distance along the chords at a Bézier parameter below 1.
pub(crate) fn distance_at(ends: &[ChordEnd], t: f64) -> f64 {
    let in_chords = t * f64::from(CHORDS);
    let chord = (in_chords as usize).min(ends.len() - 2);
    ends[chord].distance + (ends[chord + 1].distance - ends[chord].distance) * (in_chords - chord as f64)
}

/// SplineMesh turns the up vector by the roll about the world's Z axis, and then rolls as well.
pub(crate) fn steering_up(up: DVec3, roll: f64) -> DVec3 {
    DQuat::from_rotation_z(roll) * up
}
