//! The accuracy that the library promises, and the margins that follow from it and from f32.

/// A position is within this fraction of the result's bounding-box diagonal…
pub(crate) const POSITION_PER_DIAGONAL: f64 = 5e-5;
/// …or within this fraction of the spline's length, if that is more.
pub(crate) const POSITION_PER_LENGTH: f64 = 5e-7;
/// What a road two kilometres long is held to, in metres, although its diagonal would allow more.
pub(crate) const POSITION_ON_LONG_ROAD: f64 = 2e-3;
/// A normal or tangent is within this many degrees of its direction…
pub(crate) const ANGLE_DEGREES: f64 = 0.25;
/// …and within this of unit length.
pub(crate) const UNIT_LENGTH: f64 = 5e-4;

/// Rounding to f32 changes a number by at most this fraction of it: 2⁻²⁴, rounded up.
const F32_ROUNDING: f64 = 6e-8;

/// A distance counts as at a node within this fraction of the spline's length. A ring that is meant
/// for a corner misses it by the rounding of its coordinate, of the span's, and a little of the length's.
pub(crate) const NODE_MARGIN: f64 = 2.5 * F32_ROUNDING;
/// The same on a strand, whose distances are themselves f32.
pub(crate) const STRAND_NODE_MARGIN: f64 = 4e-7;
/// A distance this fraction of the spline's length from a ring is clear of any node that the ring
/// counts as at: the ring may be one margin from the node, which reaches one margin further.
pub(crate) const CLEAR_OF_NODE: f64 = 2.0 * NODE_MARGIN + 1e-7;
/// Coordinates that differ by a smaller fraction of a mesh's span are the same one. Each of the two
/// may have been rounded twice: in its file, and by a transform.
pub(crate) const SAME_COORDINATE: f64 = 4.0 * F32_ROUNDING + 1e-8;
/// An angle is a whole number of turns if it misses by a smaller fraction of itself. That forgives one
/// worked out in f32, where π, a product and a quotient are each rounded.
pub(crate) const WHOLE_TURNS: f64 = 3.0 * F32_ROUNDING + 2e-8;

/// Radians of a steady frame's limit that are left unused, for the rounding of f32 frames.
pub(crate) const TWIST_MARGIN: f64 = 1e-5;

/// An up vector whose angle to the tangent has a smaller sine gives no direction. An f32 tangent is
/// itself off by a few roundings, and this is ten times that.
pub(crate) const PARALLEL_SINE: f32 = 1e-6;
/// In the `up` frame, an up vector is ignored where its part across the tangent is a smaller fraction
/// of it than this. Rounding would turn that part by a good share of [`ANGLE_DEGREES`].
pub(crate) const MIN_UP_ACROSS: f64 = 1e-4;

/// For shading, a scale of zero is replaced by this fraction of the scale that it shrank from. Normals
/// then come out as their limit with no special case, and its square is still in f32's range.
pub(crate) const VANISHING_SCALE: f64 = 1e-15;
/// A smaller scale than this is such a stand-in, and moves no vertex.
pub(crate) const COLLAPSED_SCALE: f32 = 1e-12;
