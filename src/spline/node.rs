//! A spline's nodes and options, as the user states them.

use glam::DVec3;

use crate::error::{Error, MAX_COORDINATE, MAX_FACTOR, Result, check_direction, check_magnitude};

/// A point that a [`Spline`](crate::Spline) passes through.
///
/// # Limits
///
/// A spline refuses a node with [`Error::InvalidNumber`] unless its position, handles and up are within ±1e12, its
/// scale and roll are within ±1e6, and any up has some length.
///
/// # Examples
///
/// ```
/// use splinebend::{Node, Spline};
///
/// let base = Node::new([0.0, 0.0, 0.0]);
/// let tip = Node::new([4.0, 0.0, 0.0]).with_scale([0.0, 0.0]).with_roll(90_f64.to_radians());
/// // Scale and roll are linear in distance between nodes.
/// let middle = Spline::new([base, tip])?.station_at(2.0)?;
/// assert!((middle.scale[0] - 0.5).abs() < 1e-6);
/// assert!((middle.up[1] - 45_f64.to_radians().cos()).abs() < 1e-6);
/// # Ok::<(), splinebend::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Where the node is, in world coordinates.
    pub position: [f64; 3],
    /// The offset from the node to the control point before it, in scene units. If only one handle is given the
    /// other is its negation; if neither is, both are automatic.
    pub handle_in: Option<[f64; 3]>,
    /// The offset from the node to the control point after it, in scene units. If only one handle is given the
    /// other is its negation; if neither is, both are automatic.
    pub handle_out: Option<[f64; 3]>,
    /// The up vector, of any length but zero. It is +Y if unset. [`Frame`] says how it is used.
    pub up: Option<[f64; 3]>,
    /// Factors for the mesh's width (Z) and height (Y). They may be zero or negative.
    pub scale: [f64; 2],
    /// Radians about the tangent, by the right-hand rule. Not wrapped: 4π is two turns.
    pub roll: f64,
    /// The node only shapes the curve: `per_curve`, [`Place::Nodes`](crate::Place::Nodes) and
    /// [`Spline::sagging`](crate::Spline::sagging) pass over it. The nodes that a derived spline adds are minor,
    /// but for the ends of a rounded corner.
    pub minor: bool,
}

impl Node {
    /// Returns a node at a point in world coordinates, with automatic handles, a scale of 1 and no roll.
    pub fn new(position: impl Into<[f64; 3]>) -> Self {
        Self {
            position: position.into(),
            handle_in: None,
            handle_out: None,
            up: None,
            scale: [1.0; 2],
            roll: 0.0,
            minor: false,
        }
    }

    /// Sets [`handle_in`](Self::handle_in), the offset to the control point before the node.
    #[must_use]
    pub fn with_handle_in(self, offset: impl Into<[f64; 3]>) -> Self {
        Self { handle_in: Some(offset.into()), ..self }
    }

    /// Sets [`handle_out`](Self::handle_out), the offset to the control point after the node.
    #[must_use]
    pub fn with_handle_out(self, offset: impl Into<[f64; 3]>) -> Self {
        Self { handle_out: Some(offset.into()), ..self }
    }

    /// Sets [`up`](Self::up), the direction that the mesh's Y is to follow here.
    #[must_use]
    pub fn with_up(self, up: impl Into<[f64; 3]>) -> Self {
        Self { up: Some(up.into()), ..self }
    }

    /// Sets [`scale`](Self::scale), the factors for the mesh's width and height.
    #[must_use]
    pub fn with_scale(self, scale: impl Into<[f64; 2]>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Sets [`roll`](Self::roll), the angle about the tangent in radians.
    #[must_use]
    pub fn with_roll(self, roll: f64) -> Self {
        Self { roll, ..self }
    }

    /// Sets [`minor`](Self::minor), which marks a node that only shapes the curve.
    #[must_use]
    pub fn with_minor(self, minor: bool) -> Self {
        Self { minor, ..self }
    }

    #[inline]
    pub(crate) fn up_or_default(&self) -> DVec3 {
        self.up.map_or(DVec3::Y, DVec3::from)
    }

    #[inline]
    pub(crate) fn has_automatic_handles(&self) -> bool {
        self.handle_in.is_none() && self.handle_out.is_none()
    }

    /// The handles in and out, unless they are automatic.
    #[inline]
    pub(crate) fn stated_handles(&self) -> Option<[DVec3; 2]> {
        match (self.handle_in.map(DVec3::from), self.handle_out.map(DVec3::from)) {
            (Some(handle_in), Some(handle_out)) => Some([handle_in, handle_out]),
            (Some(handle_in), None) => Some([handle_in, -handle_in]),
            (None, Some(handle_out)) => Some([-handle_out, handle_out]),
            (None, None) => None,
        }
    }

    pub(crate) fn validate(&self, index: usize) -> Result<()> {
        let name = |field: &'static str| move || format!("{field} of node {index}");
        check_magnitude(&self.position, MAX_COORDINATE, name("position"))?;
        for (field, handle) in [("handle_in", self.handle_in), ("handle_out", self.handle_out)] {
            check_magnitude(&handle.unwrap_or_default(), MAX_COORDINATE, name(field))?;
        }
        self.up.map_or(Ok(()), |up| check_direction(up, name("up")))?;
        check_magnitude(&self.scale, MAX_FACTOR, name("scale"))?;
        check_magnitude(&[self.roll], MAX_FACTOR, name("roll"))
    }
}

/// How the up direction is chosen along a spline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Frame {
    /// The first node's up, carried along without turning about the tangent. A later node that
    /// states an up pins the frame there. For cables, tentacles and loops.
    #[default]
    MinimalTwist,
    /// The nodes' up vectors, blended by distance. For roads, rails and walls.
    Up,
}

/// Another tool whose results a spline reproduces, faults included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compat {
    /// Unity's SplineMesh library.
    SplineMesh,
}

/// The settings of a [`Spline`](crate::Spline) as a whole.
///
/// # Limits
///
/// A spline refuses its options with [`Error::InvalidNumber`] unless `smoothing` is from 0 to 1e6, each limit is
/// from 1 to 1e6, `twist` is within ±1e6, and any rest direction is within ±1e12 and has some length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SplineOptions {
    /// Adds a curve from the last node to the first.
    pub closed: bool,
    /// How the up direction is chosen. It does not apply under `compat`.
    pub frame: Frame,
    /// The length of an automatic handle, as a fraction of the distance to the next node. The default
    /// is 1/3; 0 gives a polyline.
    pub smoothing: f64,
    /// Keeps a long leg's automatic handle from swinging wide beside a short leg: it is no longer than if its
    /// leg were this many times the node's other one. 4 suits most paths.
    pub handle_limit: Option<f64>,
    /// Radians of roll added evenly over the whole length.
    pub twist: f64,
    /// Mitres the corners: a ring of vertices there is widened, by up to this factor, so that the
    /// legs keep their width. A right angle needs 1.42. Unset, rings are only turned.
    pub miter_limit: Option<f64>,
    /// Makes scale and roll start and stop gently at each node, where by default they are linear.
    pub ease: bool,
    /// The direction in which the spline starts when at rest, such as down for a rope. The first node's
    /// up is stated for that pose, and turns with the first tangent by the shortest rotation. The frame
    /// then flips only straight against this direction. It applies to [`Frame::MinimalTwist`] alone.
    pub rest_direction: Option<[f64; 3]>,
    /// Reproduces another tool's results, faults included. It is unset by default.
    pub compat: Option<Compat>,
}

impl Default for SplineOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl SplineOptions {
    pub(super) const DEFAULT: Self = Self {
        closed: false,
        frame: Frame::MinimalTwist,
        smoothing: 1.0 / 3.0,
        handle_limit: None,
        twist: 0.0,
        miter_limit: None,
        ease: false,
        rest_direction: None,
        compat: None,
    };

    /// Sets [`closed`](Self::closed), which joins the last node to the first.
    #[must_use]
    pub fn with_closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// Sets [`frame`](Self::frame), which says how the up direction is chosen.
    #[must_use]
    pub fn with_frame(self, frame: Frame) -> Self {
        Self { frame, ..self }
    }

    /// Sets [`smoothing`](Self::smoothing), the length of an automatic handle as a fraction of the distance to the
    /// next node.
    #[must_use]
    pub fn with_smoothing(self, smoothing: f64) -> Self {
        Self { smoothing, ..self }
    }

    /// Sets [`handle_limit`](Self::handle_limit), the greatest ratio of a node's two legs that its automatic
    /// handles follow.
    #[must_use]
    pub fn with_handle_limit(self, limit: f64) -> Self {
        Self { handle_limit: Some(limit), ..self }
    }

    /// Sets [`twist`](Self::twist), the radians of roll that are added over the whole length.
    #[must_use]
    pub fn with_twist(self, twist: f64) -> Self {
        Self { twist, ..self }
    }

    /// Sets [`miter_limit`](Self::miter_limit), the greatest factor by which a corner is widened.
    #[must_use]
    pub fn with_miter_limit(self, limit: f64) -> Self {
        Self { miter_limit: Some(limit), ..self }
    }

    /// Sets [`ease`](Self::ease), which makes scale and roll start and stop gently at each node.
    #[must_use]
    pub fn with_ease(self, ease: bool) -> Self {
        Self { ease, ..self }
    }

    /// Sets [`rest_direction`](Self::rest_direction), the direction in which the spline starts when at rest.
    #[must_use]
    pub fn with_rest_direction(self, direction: impl Into<[f64; 3]>) -> Self {
        Self { rest_direction: Some(direction.into()), ..self }
    }

    /// Sets [`compat`](Self::compat), the tool whose results are reproduced.
    #[must_use]
    pub fn with_compat(self, compat: Compat) -> Self {
        Self { compat: Some(compat), ..self }
    }

    /// Whether the frame is carried along from the first node.
    #[inline]
    pub(crate) fn has_minimal_twist(&self) -> bool {
        self.frame == Frame::MinimalTwist && self.compat.is_none()
    }

    /// The rest direction at unit length, if there is one and it applies.
    #[inline]
    pub(crate) fn rest_tangent(&self) -> Option<DVec3> {
        self.rest_direction.filter(|_| self.has_minimal_twist()).map(|rest| DVec3::from(rest).normalize())
    }

    /// The nodes before and after node `index` of `count`. At an open end that is the node itself.
    #[inline]
    pub(crate) fn neighbours(&self, index: usize, count: usize) -> [usize; 2] {
        let last = count - 1;
        let [before_first, after_last] = if self.closed { [last, 0] } else { [0, last] };
        [
            if index == 0 { before_first } else { index - 1 },
            if index == last { after_last } else { index + 1 },
        ]
    }

    /// How far scale and roll have gone at a fraction of a curve, and the slope of that.
    pub(crate) fn eased(&self, fraction: f64) -> [f64; 2] {
        if self.ease {
            [fraction * fraction * (3.0 - 2.0 * fraction), 6.0 * fraction * (1.0 - fraction)]
        } else {
            [fraction, 1.0]
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        if !(0.0..=MAX_FACTOR).contains(&self.smoothing) {
            let expected = "0 for a polyline, 1/3 for a smooth path, or another modest positive number";
            return Err(Error::invalid_number("smoothing", self.smoothing, expected));
        }
        for (item, limit) in [("the miter limit", self.miter_limit), ("the handle limit", self.handle_limit)]
        {
            if let Some(limit) = limit.filter(|limit| !(1.0..=MAX_FACTOR).contains(limit)) {
                return Err(Error::invalid_number(item, limit, "1 or more, such as 4"));
            }
        }
        if let Some(direction) = self.rest_direction {
            check_direction(direction, || "the rest direction".into())?;
        }
        check_magnitude(&[self.twist], MAX_FACTOR, || "twist".into())
    }
}
