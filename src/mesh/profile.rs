//! Meshes made by sweeping a 2D outline.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::data::MeshData;
use crate::error::{Error, MAX_COORDINATE, Result, check_magnitude};

const MAX_SIDES: u32 = 1 << 16;

/// A point of a [`Profile`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProfilePoint {
    /// The point's distance across (the mesh's Z) and up (its Y), in scene units.
    pub position: [f32; 2],
    /// Whether shading is smooth across the point; if not, it makes a crease.
    pub smooth: bool,
}

impl ProfilePoint {
    /// Returns a point that makes a crease, given its distance across and up.
    pub fn sharp(position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), smooth: false }
    }

    /// Returns a point that shading is smooth across, given its distance across and up.
    pub fn smooth(position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), smooth: true }
    }
}

/// An outline across a spline, to be swept along it.
///
/// A closed profile faces outwards whichever way round it is given. An open one faces to the left
/// of its direction of travel: up, if its points go the way of +Z.
///
/// ```
/// use splinebend::{Profile, ProfilePoint};
///
/// let roof = Profile::new([[-1.0, 0.0], [0.0, 0.5], [1.0, 0.0]].map(ProfilePoint::sharp), false);
/// let data = roof.extrude()?;
/// assert_eq!(data.indices.len() / 3, 4);
/// assert!(data.normals.iter().all(|normal| normal[1] > 0.0));
/// # Ok::<(), splinebend::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// The outline's points, in order.
    pub points: Vec<ProfilePoint>,
    /// Joins the last point to the first.
    pub closed: bool,
    /// Fills both ends of the sweep, as if the profile were closed.
    pub end_faces: bool,
}

impl Profile {
    /// Returns a profile through these points, without end faces. If it is `closed`, the last point joins the
    /// first.
    pub fn new(points: impl IntoIterator<Item = ProfilePoint>, closed: bool) -> Self {
        Self { points: points.into_iter().collect(), closed, end_faces: false }
    }

    /// Returns a circle about the spline, of `radius` scene units, with smooth shading and end faces.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidNumber`] unless `sides` is from 3 to 65,536.
    pub fn tube(radius: f32, sides: u32) -> Result<Self> {
        if !(3..=MAX_SIDES).contains(&sides) {
            return Err(Error::invalid_number(
                "the number of sides",
                sides.into(),
                format!("3 to {MAX_SIDES}"),
            ));
        }
        let point = |side: u32| {
            ProfilePoint::smooth(Vec2::from_angle(-TAU * (0.25 + side as f32 / sides as f32)) * radius)
        };
        Ok(Self::new((0..sides).map(point), true).with_end_faces(true))
    }

    /// Returns a rectangle centred on the spline, `width` by `height` scene units, with end faces. Scene files call
    /// it `box`, a word that Rust reserves.
    #[doc(alias = "box")]
    pub fn cuboid(width: f32, height: f32) -> Self {
        let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]];
        Self::new(corners.map(|[z, y]| ProfilePoint::sharp([z * width, y * height])), true)
            .with_end_faces(true)
    }

    /// Returns a flat strip that faces up, `width` scene units wide and centred on the spline.
    pub fn ribbon(width: f32) -> Self {
        Self::new([-0.5, 0.5].map(|z| ProfilePoint::sharp([z * width, 0.0])), false)
    }

    /// Sets [`end_faces`](Self::end_faces), which fills both ends of the sweep.
    #[must_use]
    pub fn with_end_faces(self, end_faces: bool) -> Self {
        Self { end_faces, ..self }
    }

    /// Returns the profile swept from X = 0 to 1, in one step: slice it before bending. U runs from 0 to 1 along
    /// it, and V from 0 to 1 around it.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidNumber`] if a point is not finite or is beyond ±1e12, or if there are fewer than two
    /// distinct points, or three in a closed profile.
    pub fn extrude(&self) -> Result<MeshData> {
        let points = self.distinct_points()?;
        let edges = points.len() - usize::from(!self.closed);
        let at = |point: usize| Vec2::from(points[point % points.len()].position);
        let normal = |edge: usize| (at(edge + 1) - at(edge)).as_dvec2().normalize().perp().as_vec2();
        let perimeter: f64 =
            (0..edges).map(|edge| at(edge).as_dvec2().distance(at(edge + 1).as_dvec2())).sum();

        let mut data = MeshData { uv_sets: vec![Vec::new()], ..MeshData::default() };
        let mut around = 0.0;
        for edge in 0..edges {
            for point in [edge, edge + 1] {
                let is_smooth =
                    points[point % points.len()].smooth && (self.closed || (1..edges).contains(&point));
                if point > edge {
                    around += at(edge).as_dvec2().distance(at(point).as_dvec2());
                } else if is_smooth && edge > 0 {
                    continue;
                }
                let both = || (normal((point + edges - 1) % edges) + normal(point % edges)).try_normalize();
                let facing = is_smooth.then(both).flatten().unwrap_or(normal(edge));
                for x in [0.0, 1.0] {
                    push_vertex(
                        &mut data,
                        x,
                        at(point),
                        lift(0.0, facing),
                        Vec3::X,
                        [x, (around / perimeter) as f32],
                    );
                }
            }
            let first = data.positions.len() as u32 - 4;
            data.indices.extend([0, 2, 3, 0, 3, 1].map(|corner| first + corner));
        }
        if self.end_faces {
            add_end_faces(&mut data, &points, perimeter as f32);
        }
        Ok(data)
    }

    /// The points without repeats, clockwise if the profile is closed.
    fn distinct_points(&self) -> Result<Vec<ProfilePoint>> {
        for (index, point) in self.points.iter().enumerate() {
            check_magnitude(&point.position.map(f64::from), MAX_COORDINATE, || {
                format!("point {index} of the profile")
            })?;
        }
        let mut points = self.points.clone();
        points.dedup_by_key(|point| point.position);
        if self.closed && points.len() > 1 && points[0].position == points[points.len() - 1].position {
            points.pop();
        }
        let least = if self.closed { 3 } else { 2 };
        if points.len() < least {
            return Err(Error::invalid_number(
                "the number of distinct points in the profile",
                points.len() as f64,
                format!("{least} or more"),
            ));
        }
        let at = |point: usize| Vec2::from(points[point % points.len()].position).as_dvec2();
        if self.closed && (0..points.len()).map(|point| at(point).perp_dot(at(point + 1))).sum::<f64>() > 0.0
        {
            points[1..].reverse();
        }
        Ok(points)
    }
}

fn lift(x: f32, point: Vec2) -> Vec3 {
    Vec3::new(x, point.y, point.x)
}

fn push_vertex(data: &mut MeshData, x: f32, point: Vec2, normal: Vec3, tangent: Vec3, uv: [f32; 2]) {
    data.positions.push(lift(x, point).to_array());
    data.normals.push(normal.to_array());
    // In glTF, normal × tangent points the way that V falls.
    data.tangents.push(tangent.extend(1.0).to_array());
    data.uv_sets[0].push(uv);
}

/// The faces' textures are at the scale of the sides' V.
fn add_end_faces(data: &mut MeshData, points: &[ProfilePoint], perimeter: f32) {
    let outline = || points.iter().map(|point| point.position.map(f64::from));
    let mut corners: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(outline(), &[], &mut corners);
    for (x, outward) in [(0.0, -1.0), (1.0, 1.0)] {
        let first = data.positions.len() as u32;
        for point in points.iter().map(|point| Vec2::from(point.position)) {
            let uv = 0.5 + Vec2::new(-outward * point.x, -point.y) / perimeter;
            push_vertex(data, x, point, Vec3::X * outward, Vec3::Z * -outward, uv.to_array());
        }
        for &[a, b, c] in corners.as_chunks::<3>().0 {
            let [p, q, r] = [a, b, c].map(|corner| Vec3::from(data.positions[(first + corner) as usize]));
            let faces_out = (q - p).cross(r - p).x * outward > 0.0;
            data.indices.extend(if faces_out { [a, b, c] } else { [a, c, b] }.map(|corner| first + corner));
        }
    }
}
