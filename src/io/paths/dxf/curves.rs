//! The entities that are curves, as nodes in the drawing's own axes.

use std::f64::consts::{FRAC_PI_4, TAU};

use glam::{DAffine3, DVec3};

use super::nurbs::{self, Nurbs};
use super::records::Record;
use crate::Node;
use crate::io::limits::NODES;
use crate::io::route::Route;
use crate::io::{Error, Result};

// Group codes.
pub(super) const POINT: i32 = 10;
const SECOND_POINT: i32 = 11;
const START_TANGENT: i32 = 12;
const END_TANGENT: i32 = 13;
const ELEVATION: i32 = 38;
const BULGE: i32 = 42;
pub(super) const FLAGS: i32 = 70;
const NORMAL: i32 = 210;

// Bits of `FLAGS`.
const CLOSED: u32 = 1;
const POLYLINE_3D: u32 = 8;
const POLYLINE_MESH: u32 = 16 | 64;
/// A vertex of the frame that a smoothed polyline was made from.
const FRAME_VERTEX: u32 = 16;

/// A path while it is drawn.
#[derive(Default)]
pub(super) struct Trace(pub Vec<Node>);

impl Trace {
    /// Adds a cubic that starts where the last ended. Each handle is an offset from its end.
    pub fn cubic(&mut self, [from, to]: [DVec3; 2], [leaving, arriving]: [DVec3; 2], is_minor: bool) {
        let start = self.0.pop().unwrap_or(Node::new(from)).with_handle_out(leaving).with_minor(is_minor);
        self.0.extend([start, Node::new(to).with_handle_in(arriving)]);
    }

    fn line(&mut self, from: DVec3, to: DVec3) {
        self.cubic([from, to], [(to - from) / 3.0, (from - to) / 3.0], false);
    }

    /// The points `center + first cos t + second sin t`, as `t` goes from `start` on by `sweep` radians.
    fn arc(&mut self, center: DVec3, [first, second]: [DVec3; 2], start: f64, sweep: f64) {
        // A cubic with handles of 4/3 tan(θ/4) is within 5e-6 of the radius of an arc of up to 45°.
        let pieces = (sweep.abs() / FRAC_PI_4 - 1e-9).ceil().max(1.0);
        let (step, handle) = (sweep / pieces, 4.0 / 3.0 * (sweep / pieces / 4.0).tan());
        for piece in 0..pieces as usize {
            let angles = [piece, piece + 1].map(|end| (start % TAU + step * end as f64).sin_cos());
            let [leaving, arriving] = angles.map(|(sine, cosine)| (second * cosine - first * sine) * handle);
            self.cubic(
                angles.map(|(sine, cosine)| center + first * cosine + second * sine),
                [leaving, -arriving],
                piece > 0,
            );
        }
    }

    /// A bulge is the tangent of a quarter of the angle that the arc turns, anticlockwise about Z.
    fn bulge(&mut self, from: DVec3, to: DVec3, bulge: f64) {
        /// An arc that is flatter than this has its centre too far away for f64.
        const STRAIGHT: f64 = 1e-7;
        if bulge.abs() < STRAIGHT {
            return self.line(from, to);
        }
        let center = from.midpoint(to) + DVec3::Z.cross(to - from) * ((1.0 / bulge - bulge) / 4.0);
        self.arc(center, [from - center, DVec3::Z.cross(from - center)], 0.0, 4.0 * bulge.atan());
        if let Some(last) = self.0.last_mut() {
            last.position = to.into();
        }
    }
}

/// From an entity's own plane to the drawing, by the "arbitrary axis algorithm" of the DXF reference.
pub(super) fn plane_of(entity: &Record) -> Result<DAffine3> {
    let normal = entity.point(NORMAL)?.normalize_or(DVec3::Z);
    let is_near_z = normal.x.abs().max(normal.y.abs()) < 1.0 / 64.0;
    let across = if is_near_z { DVec3::Y } else { DVec3::Z }.cross(normal).normalize();
    Ok(DAffine3::from_cols(across, normal.cross(across), normal, DVec3::ZERO))
}

/// `None` for an entity that is no curve. `vertices` are the records that follow a `POLYLINE`.
pub(super) fn trace(entity: &Record, vertices: &[Record]) -> Result<Option<Route>> {
    let (mut trace, mut plane, point) = (Trace::default(), plane_of(entity)?, entity.point(POINT)?);
    match entity.kind.as_str() {
        "LINE" => {
            plane = DAffine3::IDENTITY;
            trace.line(point, entity.point(SECOND_POINT)?);
        }
        "ARC" | "CIRCLE" => {
            let (radius, start, end) =
                (entity.number(40, 0.0)?, entity.number(50, 0.0)?, entity.number(51, 0.0)?);
            let (start, end) = (start.to_radians(), end.to_radians());
            trace.arc(point, [DVec3::X * radius, DVec3::Y * radius], start, sweep(start, end));
        }
        "ELLIPSE" => {
            let (major, ratio) = (entity.point(SECOND_POINT)?, entity.number(40, 1.0)?);
            let (start, end) = (entity.number(41, 0.0)?, entity.number(42, 0.0)?);
            trace.arc(point, [major, plane.z_axis.cross(major) * ratio], start, sweep(start, end));
            plane = DAffine3::IDENTITY;
        }
        "LWPOLYLINE" => {
            let height = Some(entity.number(ELEVATION, 0.0)?);
            polyline(
                &mut trace,
                Vec::from_iter(entity.split_at(POINT)).iter(),
                height,
                entity.has_flag(FLAGS, CLOSED),
            )?;
        }
        "POLYLINE" if !entity.has_flag(FLAGS, POLYLINE_MESH) => {
            let height = (!entity.has_flag(FLAGS, POLYLINE_3D)).then_some(point.z);
            plane = height.map_or(DAffine3::IDENTITY, |_| plane);
            let shown = vertices.iter().filter(|vertex| !vertex.has_flag(FLAGS, FRAME_VERTEX));
            polyline(&mut trace, shown, height, entity.has_flag(FLAGS, CLOSED))?;
        }
        "SPLINE" | "HELIX" => {
            plane = DAffine3::IDENTITY;
            spline(&mut trace, entity)?;
        }
        _ => return Ok(None),
    }
    let mut route = Route::new(None, trace.0);
    route.transform(plane);
    Ok(Some(route))
}

/// The anticlockwise angle from one angle to another, in radians. Equal ones make a whole turn.
fn sweep(start: f64, end: f64) -> f64 {
    /// Files round 2π to as few as five digits.
    const ROUNDING: f64 = 1e-4;
    let is_whole = start == end || ((end - start).abs() - TAU).abs() < ROUNDING;
    if is_whole { TAU } else { (end % TAU - start % TAU).rem_euclid(TAU) }
}

/// A flat polyline has one `height`, and may have arcs.
fn polyline<'a>(
    trace: &mut Trace,
    vertices: impl Iterator<Item = &'a Record<'a>>,
    height: Option<f64>,
    is_closed: bool,
) -> Result<()> {
    let read = |vertex: &Record| match (vertex.point(POINT)?, height) {
        // Some programs give a flat polyline's height to its vertices alone.
        (point, Some(height)) => {
            Ok((point.with_z(if height == 0.0 { point.z } else { height }), vertex.number(BULGE, 0.0)?))
        }
        (point, None) => Ok((point, 0.0)),
    };
    let mut vertices = vertices.map(read).collect::<Result<Vec<_>>>()?;
    vertices.extend(vertices.first().copied().filter(|_| is_closed));
    for pair in vertices.windows(2).filter(|pair| pair[0].0 != pair[1].0) {
        trace.bulge(pair[0].0, pair[1].0, pair[0].1);
        NODES.check(trace.0.len())?;
    }
    Ok(())
}

fn spline(trace: &mut Trace, entity: &Record) -> Result<()> {
    // A helix is a spline, followed by numbers of its own under the same codes.
    let own =
        entity.pairs.iter().take_while(|pair| !pair.1.eq_ignore_ascii_case("AcDbHelix")).copied().collect();
    let entity = Record { kind: String::new(), line: entity.line, pairs: own };
    let (controls, fit_points) = (entity.points(POINT)?, entity.points(SECOND_POINT)?);
    if !controls.is_empty() {
        return Nurbs::new(
            entity.number(71, 3.0)? as usize,
            entity.numbers(40)?,
            &controls,
            &entity.numbers(41)?,
        )?
        .trace(trace);
    }
    if fit_points.is_empty() {
        return Err(Error::corrupt("it has no points"));
    }
    let directions = [entity.point(START_TANGENT)?, entity.point(END_TANGENT)?].map(DVec3::try_normalize);
    nurbs::interpolate(trace, fit_points, directions, entity.has_flag(FLAGS, CLOSED));
    Ok(())
}
