//! Places on a spline: by distance, by parameter and by nearness.

use glam::DVec3;

use crate::bend::Side;
use crate::error::{Error, MAX_COORDINATE, Result, check_magnitude};
use crate::reference::Pose;
use crate::spline::{Bezier, Frame, LinkedPiece, MeasuredSpline, Node, Spline, compat, handles};

/// A place on a spline, with its frame and scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Station {
    /// The distance along the spline, in scene units.
    pub distance: f64,
    /// The point on the spline, in world coordinates.
    pub position: [f64; 3],
    /// The unit vector along the spline, which a mesh's X follows.
    pub tangent: [f64; 3],
    /// The unit vector that a mesh's Y follows, roll included.
    pub up: [f64; 3],
    /// The unit vector that a mesh's Z follows: `tangent × up`.
    pub side: [f64; 3],
    /// The factors for a mesh's width (Z) and height (Y).
    pub scale: [f64; 2],
}

impl Station {
    fn new(distance: f64, pose: &Pose) -> Self {
        let [tangent, up, side] = DVec3::AXES.map(|axis| (pose.rotation * axis).to_array());
        Self { distance, position: pose.center.to_array(), tangent, up, side, scale: pose.scale.to_array() }
    }
}

impl Spline {
    /// Returns the arc length in scene units, good to about seven digits.
    pub fn length(&self) -> f64 {
        self.measured().length()
    }

    /// Returns the point, frame and scale at a distance along the spline, in scene units. Past its ends a closed
    /// spline wraps, and an open one goes straight on.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidNumber`] if `distance` is not finite or is beyond ±1e12.
    pub fn station_at(&self, distance: f64) -> Result<Station> {
        check_magnitude(&[distance], MAX_COORDINATE, || "the distance".into())?;
        Ok(Station::new(distance, &self.measured().pose(distance, Side::After)))
    }

    /// Returns the distance along the spline, in scene units, at a parameter whose whole part counts curves and
    /// whose fraction is the Bézier parameter. Node `i` is at parameter `i`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidNumber`] unless `parameter` is from 0 to the [number of curves](Self::curve_count).
    pub fn distance_at(&self, parameter: f64) -> Result<f64> {
        let curves = self.curve_count();
        if !(0.0..=curves as f64).contains(&parameter) {
            return Err(Error::invalid_number(
                "the parameter",
                parameter,
                format!("0 to {curves}, the number of curves"),
            ));
        }
        let curve = (parameter as usize).min(curves - 1);
        Ok(self.distance_on(curve, parameter - curve as f64))
    }

    /// Returns the station nearest to a point in world coordinates. It takes time in proportion to the number of
    /// curves.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidNumber`] if the point is not finite or is beyond ±1e12.
    pub fn nearest(&self, point: impl Into<[f64; 3]>) -> Result<Station> {
        let point = point.into();
        check_magnitude(&point, MAX_COORDINATE, || "the point".into())?;
        self.station_at(self.measured().nearest(point.into()))
    }

    /// Adds a node at a distance along the spline, in scene units, without changing the shape, scale or roll, and
    /// returns its index. The nodes on either side get handles of their own. If a node is there already, that is
    /// returned instead. Under `ease` or `compat` only the curve itself is kept exactly.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidNumber`] unless `distance` is from 0 to the spline's length, or if the new node would not be
    /// valid, as where two opposite up vectors blend to nothing.
    pub fn split(&mut self, distance: f64) -> Result<usize> {
        let measured @ MeasuredSpline { nodes, options, table } = self.measured();
        if !(0.0..=table.length).contains(&distance) {
            return Err(Error::invalid_number(
                "the distance",
                distance,
                format!("0 to {}, the spline's length", table.length),
            ));
        }
        let index = table.curves.partition_point(|curve| curve.distance[1] < distance);
        let (curve, pair, next) = (&table.curves[index], measured.nodes_of(index), (index + 1) % nodes.len());
        if let Some(end) =
            curve.distance.iter().position(|end| (end - distance).abs() <= measured.node_margin(curve))
        {
            return Ok([index, next][end]);
        }

        let t = bisect(0.0, 1.0, |t| self.distance_on(index, t) < distance);
        let bezier = Bezier::leaving(nodes, options, index);
        let velocity = bezier.derivatives(t)[0] / 3.0;
        let fraction =
            if options.compat.is_some() { t } else { (distance - curve.distance[0]) / curve.length() };
        let eased = options.eased(fraction)[0];
        let mut node = Node::new(bezier.point(t))
            .with_handle_in(-velocity * t)
            .with_handle_out(velocity * (1.0 - t))
            .with_scale(pair.scale()[0].lerp(pair.scale()[1], eased))
            .with_roll(pair.roll()[0] + (pair.roll()[1] - pair.roll()[0]) * eased);
        if options.frame == Frame::Up || options.compat.is_some() {
            node.up = Some(pair.up()[0].lerp(pair.up()[1], fraction).to_array());
        }
        node.validate(index + 1)?;

        let shortened = |node: usize, factors: [f64; 2]| {
            let [handle_in, handle_out] = handles(nodes, options, node);
            nodes[node].with_handle_in(handle_in * factors[0]).with_handle_out(handle_out * factors[1])
        };
        let (mut before, mut after) = (shortened(index, [1.0, t]), shortened(next, [1.0 - t, 1.0]));
        // The handle outside an open end shapes nothing. Stated as zero, it would make a corner later.
        if !options.closed && index == 0 {
            before.handle_in = nodes[index].handle_in;
        }
        if !options.closed && next + 1 == nodes.len() {
            after.handle_out = nodes[next].handle_out;
        }
        self.set_node(index, before)?;
        self.set_node(next, after)?;
        self.insert(index + 1, node)?;
        Ok(index + 1)
    }

    /// The distance along a spline with as many curves that has the same parameter as `distance` has on this one.
    pub(crate) fn distance_on_twin(&self, twin: &Self, distance: f64) -> f64 {
        let spline = self.measured();
        let laps = spline.laps_before(distance);
        let (within, lapped) =
            (distance - laps, if laps == 0.0 { 0.0 } else { laps / self.length() * twin.length() });
        let Some(linked) = spline.table.linked.get(spline.piece_at(within)) else { return distance };
        let (index, curve) = (linked.curve as usize, spline.curve_of(linked));
        let ([start, end], margin) = (curve.distance, spline.node_margin(curve));
        let (t, beyond) = match within {
            _ if within < start + margin => (0.0, (within - start).min(0.0)),
            _ if within > end - margin => (1.0, (within - end).max(0.0)),
            _ => (bisect(0.0, 1.0, |t| self.distance_on(index, t) < within), 0.0),
        };
        lapped + twin.distance_on(index, t) + beyond
    }

    fn distance_on(&self, index: usize, t: f64) -> f64 {
        let MeasuredSpline { nodes, options, table } = self.measured();
        let curve = &table.curves[index];
        let (pieces, bezier) = (&table.linked[curve.linked.clone()], Bezier::leaving(nodes, options, index));
        if t == 0.0 || t == 1.0 || pieces.is_empty() {
            return curve.distance[t as usize];
        }
        if options.compat.is_some() {
            return curve.distance[0] + compat::distance_at(curve.chords(), t);
        }
        if bezier.is_straight() {
            return curve.distance[0] + bezier.point(t).distance(bezier.start);
        }
        let linked = &pieces[pieces
            .partition_point(|linked| table.piece(linked).x_at_parameter(t) > 1.0)
            .min(pieces.len() - 1)];
        let piece = table.piece(linked);
        let x = piece.x_at_parameter(t).clamp(-1.0, 1.0);
        linked.middle + piece.arc_at(x) * piece.size
    }
}

impl MeasuredSpline<'_> {
    fn nearest(&self, point: DVec3) -> f64 {
        const STEPS: u32 = 16;
        let offset = |linked: &LinkedPiece, distance: f64| self.curve_point(linked, distance).center - point;
        let mut best = (f64::INFINITY, 0.0);
        // No point of a piece is further from its middle than its arc is long, which rules out most.
        let gaps = || self.table.linked.iter().map(|linked| (linked, offset(linked, linked.middle).length()));
        let nearest_middle = gaps().fold(f64::INFINITY, |least, (_, gap)| least.min(gap));
        for (linked, _) in gaps().filter(|(linked, gap)| gap - (linked.end - linked.start) <= nearest_middle)
        {
            let approaches = |distance: f64| {
                let here = self.curve_point(linked, distance);
                (here.center - point).dot(here.frame * DVec3::X) < 0.0
            };
            let at =
                |step: u32| linked.start + (linked.end - linked.start) * f64::from(step) / f64::from(STEPS);
            let turning_points = (0..STEPS)
                .filter(|&step| approaches(at(step)) && !approaches(at(step + 1)))
                .map(|step| bisect(at(step), at(step + 1), approaches));
            // SplineMesh's tangents do not quite follow its chords, so those are tried too.
            let on_chords = compat::nearest_on_each(self.curve_of(linked).chords(), point);
            let on_chords = on_chords.map(|distance| linked.start + distance);
            for distance in turning_points.chain(on_chords).chain([linked.start, linked.end]) {
                let gap = offset(linked, distance).length();
                if gap < best.0 {
                    best = (gap, distance);
                }
            }
        }
        best.1
    }
}

/// Where `is_before` turns from true to false.
pub(crate) fn bisect(mut low: f64, mut high: f64, is_before: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..48 {
        let middle = low.midpoint(high);
        *(if is_before(middle) { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}
