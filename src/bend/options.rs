//! How a mesh is laid along a spline, as the user states it.

use super::place::Place;
use super::role::Role;
use super::scatter::Scatter;
use super::uv::DistanceUv;
use crate::error::{Error, MAX_COORDINATE, Result, check_magnitude};
use crate::mesh::Mesh;
use crate::spline::{MeasuredSpline, SplineOptions};

/// How copies of a mesh cover an interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Fill {
    /// One copy, stretched over the interval.
    #[default]
    Stretch,
    /// One copy at its own length, from the start of the interval.
    Once,
    /// As many whole copies at their own length as there is room for.
    Repeat {
        /// The distance between copies, in scene units. A negative gap overlaps them.
        gap: f64,
    },
    /// Copies stretched just enough to fill the interval.
    Fit {
        /// The number of copies. With `None` it is the number that stretches them least, and at least one.
        count: Option<u64>,
    },
    /// Rigid copies at their own size, whatever the nodes' scale, each with the mesh's X = 0 on the spline.
    Place(Place),
}

/// How a mesh is laid along a spline. The default stretches one copy over the whole of it.
///
/// The copies cover an *interval* of the spline. Its distances are arc lengths from the first node, in scene units.
///
/// # Errors
///
/// Building a bend checks nothing. A call that takes one with its mesh gives:
///
/// - [`Error::InvalidNumber`] if a number is not finite or is out of range, such as a gap that takes back the
///   mesh's whole length.
/// - [`Error::EndBeforeStart`] if `end` is less than `start`, or less than 0 if that is unset.
/// - [`Error::PerCurveWithInterval`] for `per_curve` with `start` or `end`.
/// - [`Error::ScatterWithoutRigid`] for a scatter of copies that are neither rigid nor placed.
/// - [`Error::ZeroSpan`] for [`Fill::Repeat`] or [`Fill::Fit`] with a mesh of no length.
/// - [`Error::Conflict`] for [`Fill::Place`] with a slide or a cap, and for [`Place::At`] with `start`, `end` or
///   `per_curve`.
///
/// # Examples
///
/// ```
/// # use splinebend::*;
/// let sleeper = Mesh::new(Profile::cuboid(2.0, 0.2).extrude()?)?; // 1 long
/// let track = Spline::new([[0.0, 0.0, 0.0], [20.0, 0.0, 0.0]].map(Node::new))?;
/// let bend = Bend::new(Fill::Repeat { gap: 1.0 }).with_start(5.0).with_end(14.0).with_rigid(true);
/// assert_eq!(bend.copy_count(&sleeper, &track)?, 5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bend {
    /// How copies cover the interval.
    pub fill: Fill,
    /// The distance along the spline at which the interval starts, in scene units. It is 0 if unset.
    pub start: Option<f64>,
    /// The distance along the spline at which the interval ends, in scene units. If unset, it is the end of an open
    /// spline, but no less than `start`, or one lap from `start` on a closed one.
    pub end: Option<f64>,
    /// Fills each curve by itself, from one node to the next, in place of one interval.
    pub per_curve: bool,
    /// Moves the tiles this many scene units along. One that leaves the interval comes back at its other end.
    pub slide: f64,
    /// Places copies without bending them. Both ends of a copy's span lie on the spline, so the
    /// links of a chain meet; on a curve that makes it as much shorter as a chord is than its arc.
    pub rigid: bool,
    /// Keeps the mesh's Y vertical, and ignores roll. A bent copy is sheared up a slope, as a wall
    /// is; a rigid one stays level and keeps its length, as a post does.
    pub upright: bool,
    /// Moves, turns and resizes each rigid copy at random.
    pub scatter: Scatter,
    /// Chooses the random numbers of `scatter` and [`Order::Random`](crate::Order::Random). A seed
    /// gives the same result in every release.
    pub seed: u64,
    /// Makes a texture coordinate follow distance along the spline. If unset, each copy has the mesh's own.
    pub uv: Option<DistanceUv>,
    /// Set by [`Tiling::bends`](crate::Tiling::bends), [`Bend::chunks`] and an [`Assembly`](crate::Assembly).
    pub(crate) role: Role,
    /// The point in world coordinates that output positions are relative to, since f32 is precise only near it. If
    /// unset, a live bend is in world coordinates, and a baked one is relative to the spline's first node.
    pub origin: Option<[f64; 3]>,
}

impl Bend {
    /// Returns a bend that covers the whole spline with this fill.
    pub fn new(fill: Fill) -> Self {
        Self { fill, ..Self::default() }
    }

    /// Sets [`start`](Self::start), the distance along the spline at which the interval starts.
    #[must_use]
    pub fn with_start(self, start: f64) -> Self {
        Self { start: Some(start), ..self }
    }

    /// Sets [`end`](Self::end), the distance along the spline at which the interval ends.
    #[must_use]
    pub fn with_end(self, end: f64) -> Self {
        Self { end: Some(end), ..self }
    }

    /// Sets [`per_curve`](Self::per_curve), which fills each curve by itself.
    #[must_use]
    pub fn with_per_curve(self, per_curve: bool) -> Self {
        Self { per_curve, ..self }
    }

    /// Sets [`slide`](Self::slide), the distance that the tiles are moved along the spline.
    #[must_use]
    pub fn with_slide(self, slide: f64) -> Self {
        Self { slide, ..self }
    }

    /// Sets [`rigid`](Self::rigid), which places copies without bending them.
    #[must_use]
    pub fn with_rigid(self, rigid: bool) -> Self {
        Self { rigid, ..self }
    }

    /// Sets [`upright`](Self::upright), which keeps the mesh's Y vertical.
    #[must_use]
    pub fn with_upright(self, upright: bool) -> Self {
        Self { upright, ..self }
    }

    /// Sets [`scatter`](Self::scatter), which moves, turns and resizes rigid copies at random.
    #[must_use]
    pub fn with_scatter(self, scatter: Scatter) -> Self {
        Self { scatter, ..self }
    }

    /// Sets [`seed`](Self::seed), which chooses the random numbers.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`uv`](Self::uv), which makes a texture coordinate follow distance.
    #[must_use]
    pub fn with_uv(self, uv: DistanceUv) -> Self {
        Self { uv: Some(uv), ..self }
    }

    /// Sets [`origin`](Self::origin), the point in world coordinates that output positions are relative to.
    #[must_use]
    pub fn with_origin(self, origin: impl Into<[f64; 3]>) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    /// The number of copies, if it does not depend on the spline.
    pub(crate) fn fixed_copies(&self) -> Option<u64> {
        match self.fill {
            _ if self.per_curve || !self.role.takes_whole_interval() => None,
            Fill::Stretch | Fill::Once => Some(1),
            Fill::Repeat { .. } | Fill::Place(_) => None,
            Fill::Fit { count } => count,
        }
    }

    /// The distances that `start` and `end` stand for.
    #[inline]
    pub(crate) fn interval(&self, spline: MeasuredSpline) -> [f64; 2] {
        let start = self.start.unwrap_or(0.0);
        let whole = if spline.options.closed { start + spline.length() } else { spline.length().max(start) };
        [start, self.end.unwrap_or(whole)]
    }

    #[inline]
    pub(crate) fn is_placed(&self) -> bool {
        matches!(self.fill, Fill::Place(_))
    }

    /// Whether its copies stay straight.
    #[inline]
    pub(crate) fn is_rigid(&self) -> bool {
        self.rigid || self.is_placed()
    }

    /// Whether its copies are found one curve at a time.
    #[inline]
    pub(crate) fn goes_by_curve(&self) -> bool {
        self.per_curve || matches!(self.fill, Fill::Place(Place::Nodes | Place::Corners))
    }

    /// Whether any sample can have a `miter` or a `climb`, on a spline with these options.
    #[inline]
    pub(crate) fn is_sheared(&self, options: &SplineOptions) -> bool {
        self.upright || options.miter_limit.is_some()
    }

    /// Whether a rigid copy can lie anywhere but between its two points of the spline.
    #[inline]
    pub(crate) fn leaves_its_chord(&self) -> bool {
        self.upright || self.is_placed() || self.scatter != Scatter::default()
    }

    /// Checks all that does not depend on the spline.
    pub(crate) fn validate(&self, mesh: &Mesh) -> Result<()> {
        let start = self.start.unwrap_or(0.0);
        let end = self.end.unwrap_or(start);
        check_magnitude(&[start], MAX_COORDINATE, || "start".into())?;
        check_magnitude(&[end], MAX_COORDINATE, || "end".into())?;
        check_magnitude(&self.origin.unwrap_or_default(), MAX_COORDINATE, || "origin".into())?;
        if self.per_curve && (self.start.is_some() || self.end.is_some()) {
            return Err(Error::PerCurveWithInterval);
        }
        if end < start {
            return Err(Error::EndBeforeStart { start, end });
        }
        check_magnitude(&[self.slide], MAX_COORDINATE, || "slide".into())?;
        self.uv.as_ref().map_or(Ok(()), DistanceUv::validate)?;
        self.scatter.validate()?;
        if !self.is_rigid() && self.scatter != Scatter::default() {
            return Err(Error::ScatterWithoutRigid);
        }
        let length = self.role.tile_length.unwrap_or(mesh.span_length());
        match self.fill {
            Fill::Repeat { .. } | Fill::Fit { .. } if length == 0.0 => Err(Error::ZeroSpan),
            Fill::Repeat { gap } if gap <= -length => {
                Err(Error::invalid_number("gap", gap, format!("more than minus the mesh's length, {length}")))
            }
            Fill::Repeat { gap } => check_magnitude(&[gap], MAX_COORDINATE, || "gap".into()),
            Fill::Place(place) => place.validate(self),
            _ => Ok(()),
        }
    }
}
