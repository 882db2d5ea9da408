//! An open minimal-twist spline by brute force, sharing no code or method with the library: a fine
//! polyline, with the up vector carried from each of its segments to the next.

use glam::DVec3;
use splinebend::Node;

const STEPS: u32 = 40_000;

#[derive(Clone, Copy)]
pub struct Station {
    pub distance: f64,
    pub center: DVec3,
    pub tangent: DVec3,
    pub up: DVec3,
}

pub struct Oracle(Vec<Station>);

impl Oracle {
    /// Every node must state both handles.
    pub fn new(nodes: &[Node]) -> Self {
        let mut stations: Vec<Station> = Vec::new();
        for pair in nodes.windows(2) {
            let (a, d) = (DVec3::from(pair[0].position), DVec3::from(pair[1].position));
            let (b, c) =
                (a + DVec3::from(pair[0].handle_out.unwrap()), d + DVec3::from(pair[1].handle_in.unwrap()));
            for t in (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)) {
                let middle = b.lerp(c, t);
                let (left, right) = (a.lerp(b, t).lerp(middle, t), middle.lerp(c.lerp(d, t), t));
                let (center, tangent) = (left.lerp(right, t), (right - left).normalize());
                let (distance, up) = match stations.last() {
                    None => (0.0, DVec3::Y.reject_from_normalized(tangent).normalize()),
                    Some(last) => (
                        last.distance + last.center.distance(center),
                        last.up
                            - (last.tangent + tangent)
                                * (last.up.dot(tangent) / (1.0 + last.tangent.dot(tangent))),
                    ),
                };
                stations.push(Station { distance, center, tangent, up });
            }
        }
        Self(stations)
    }

    pub fn length(&self) -> f64 {
        self.0.last().unwrap().distance
    }

    pub fn at(&self, distance: f64) -> Station {
        let after = self.0.partition_point(|station| station.distance < distance).clamp(1, self.0.len() - 1);
        let (a, b) = (self.0[after - 1], self.0[after]);
        let share = (distance - a.distance) / (b.distance - a.distance);
        Station {
            distance,
            center: a.center.lerp(b.center, share),
            tangent: a.tangent.lerp(b.tangent, share).normalize(),
            up: a.up.lerp(b.up, share).normalize(),
        }
    }
}
