//! From latitudes and longitudes on WGS 84 to metres on a plane.

use glam::{DVec2, DVec3};

use crate::Node;
use crate::io::route::{Note, Route};
use crate::io::{Error, Result};

/// In metres.
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
/// Within this angle of the origin, in radians, the plane stretches no length by more than 0.1%. It is about 490 km.
const NEAR: f64 = 0.077;
const MAX_STRETCH: f64 = 1000.0;

/// Longitudes may count on to 360, as they do in files that cross the date line.
pub(super) fn check_degrees(latitude: f64, longitude: f64) -> Result<()> {
    if latitude.abs() <= 90.0 && longitude.abs() <= 360.0 {
        return Ok(());
    }
    Err(Error::malformed(format!(
        "latitude {latitude} and longitude {longitude} are no place on Earth; give WGS 84 degrees, and check their order"
    )))
}

/// The ellipsoid's outward normal, with Z through the north pole.
fn vertical([latitude, longitude]: [f64; 2]) -> DVec3 {
    let (sine, cosine) = latitude.to_radians().sin_cos();
    (DVec2::from_angle(longitude.to_radians()) * cosine).extend(sine)
}

/// The point of the ellipsoid that has a normal, in metres from the Earth's centre.
fn surface(vertical: DVec3) -> DVec3 {
    let squared_eccentricity = FLATTENING * (2.0 - FLATTENING);
    let radius = EQUATORIAL_RADIUS / (1.0 - squared_eccentricity * vertical.z * vertical.z).sqrt();
    radius * vertical.with_z(vertical.z * (1.0 - squared_eccentricity))
}

/// Each is a latitude and a longitude.
pub(super) fn are_near(first: [f64; 2], second: [f64; 2]) -> bool {
    vertical(first).dot(vertical(second)) >= NEAR.cos()
}

/// Takes positions from longitude, height and latitude to east, height and south.
///
/// A point is dropped onto the plane that touches the ellipsoid at the origin. That shortens an arc of θ radians to
/// sin θ, so it is then moved out by θ / sin θ: an azimuthal equidistant projection. Heights stay as they are, and so
/// a level road stays level.
pub(super) fn project(routes: &mut [Route], origin: [f64; 2], note: &mut Note) {
    let (up, east) = (vertical(origin), DVec2::from_angle(origin[1].to_radians()).perp().extend(0.0));
    let (south, center, mut widest) = (east.cross(up), surface(up), 0.0_f64);
    for node in routes.iter_mut().flat_map(|route| &mut route.nodes) {
        let [longitude, height, latitude] = node.position;
        let own = vertical([latitude, longitude]);
        let (offset, sine) = (surface(own) - center, own.cross(up).length());
        let angle = sine.atan2(own.dot(up));
        // At the far side of the Earth that has no limit.
        let stretch = if sine > 0.0 { (angle / sine).min(MAX_STRETCH) } else { 1.0 };
        node.position = [offset.dot(east) * stretch, height, offset.dot(south) * stretch];
        widest = widest.max(angle);
    }
    if widest > NEAR {
        note(format!(
            "its paths reach {:.0} km from the origin, where the plane stretches lengths by over 0.1%; choose one path, or a nearer origin",
            widest * EQUATORIAL_RADIUS / 1000.0
        ));
    }
}

/// Gives each node whose height is NaN one between its neighbours'. With no heights at all, the path lies at 0.
pub(super) fn fill_heights(nodes: &mut [Node], note: &mut Note) {
    let known = Vec::from_iter((0..nodes.len()).filter(|&index| !nodes[index].position[1].is_nan()));
    if !known.is_empty() && known.len() < nodes.len() {
        note("some points have no height, and take one from their neighbours".into());
    }
    for index in 0..nodes.len() {
        let next = known.partition_point(|&other| other < index);
        let height = |at: usize| nodes[at].position[1];
        nodes[index].position[1] = match (known[..next].last(), known.get(next)) {
            (Some(&before), Some(&after)) if after > index => {
                height(before)
                    + (height(after) - height(before)) * (index - before) as f64 / (after - before) as f64
            }
            (_, Some(&only)) | (Some(&only), None) => height(only),
            (None, None) => 0.0,
        };
    }
}

/// A receiver that stands still logs one place with many heights, which would make a vertical stretch.
pub(super) fn is_standing_still(first: &Node, second: &Node) -> bool {
    [0, 2].iter().all(|&axis| first.position[axis] == second.position[axis])
}
