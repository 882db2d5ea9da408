//! The error that every part of the library but file handling returns.

/// The result of a call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What was wrong with a call. The message names the item and the remedy.
///
/// A call that fails records nothing, writes no vertex, and leaves the set as it was. A follower whose
/// update is refused still lets go of the bends and meshes that have left the set or been replaced.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// A number is NaN, infinite or out of range. `item` names it, and `expected` says what would do.
    #[error("{item} is {value:?}; use {expected}")]
    #[non_exhaustive]
    InvalidNumber { item: String, value: f64, expected: String },

    /// A spline was given, or would be left with, only `count` nodes. It needs two.
    #[error("a spline needs at least 2 nodes, and this one would have {count}; add a node")]
    #[non_exhaustive]
    TooFewNodes { count: usize },

    /// A node's `index` is past the end of a spline of `count` nodes.
    #[error("there is no node {index}; this spline's {count} nodes are numbered from 0")]
    #[non_exhaustive]
    NoSuchNode { index: usize, count: usize },

    /// A spline of `nodes` nodes was given `count` positions, and needs one for each.
    #[error(
        "{count} positions were given for {nodes} nodes; give one for each, or insert or remove nodes first"
    )]
    #[non_exhaustive]
    PositionCount { count: usize, nodes: usize },

    /// A mesh has no vertices.
    #[error("the mesh has no vertices; give it at least one position")]
    EmptyMesh,

    /// A mesh's `attribute` has `count` values, and needs none or one for each of its `positions`.
    #[error("the mesh has {positions} positions but {count} {attribute}; give one for each position")]
    #[non_exhaustive]
    AttributeCount { attribute: String, count: usize, positions: usize },

    /// A mesh lacks the UV set, numbered `set`, that tangents are to be made from.
    #[error("the mesh has no UV set {set} to make tangents from; give it one, or name another")]
    #[non_exhaustive]
    NoSuchUvSet { set: usize },

    /// The entry `at` of a mesh's indices is `index`, which is past its number of `vertices`.
    #[error("index {at} is {index}, but the mesh has {vertices} vertices; use indices below that")]
    #[non_exhaustive]
    IndexOutOfRange { at: usize, index: u32, vertices: usize },

    /// A primitive's range, from `start` to `end`, is not a run of whole triangles within the mesh's number of
    /// `indices`.
    #[error(
        "primitive {primitive} covers indices {start}..{end} of {indices}; give it whole triangles within them"
    )]
    #[non_exhaustive]
    InvalidPrimitive { primitive: usize, start: u32, end: u32, indices: usize },

    /// An interval of the spline ends before it starts. Both are distances in scene units.
    #[error(
        "end ({end}) is less than start ({start}); swap them, or to cross a loop's seam, add its length to end"
    )]
    #[non_exhaustive]
    EndBeforeStart { start: f64, end: f64 },

    /// A bend asks for each curve in turn and also for an interval.
    #[error("per_curve takes its intervals from the curves; remove start and end, or per_curve")]
    PerCurveWithInterval,

    /// A bend scatters copies that are not rigid.
    #[error("only rigid copies can be scattered; set rigid, or remove scatter")]
    ScatterWithoutRigid,

    /// Two settings make no sense together. `first` and `second` name them, mostly as a scene file does.
    #[error("{first} cannot be used with {second}; remove one of them")]
    #[non_exhaustive]
    Conflict { first: &'static str, second: &'static str },

    /// An offset spline would lie wholly within the loops that are trimmed from it.
    #[error("the offset is further than the spline is wide, and leaves nothing of it; use a smaller one")]
    NothingLeft,

    /// A mesh with no length cannot be tiled.
    #[error(
        "the mesh has no length along its axis, so it cannot be tiled; choose another axis or give a span"
    )]
    ZeroSpan,

    /// Something is larger than the library or the device allows. `item` says what `needed` and `limit` count.
    #[error("{item} would be {needed}, over the limit of {limit}; {remedy}")]
    #[non_exhaustive]
    TooLarge { item: &'static str, needed: u64, limit: u64, remedy: &'static str },

    /// A result of this many `bytes` could not be allocated.
    #[error("there is no memory for {bytes} more bytes; stream the result, or bake less at a time")]
    #[non_exhaustive]
    OutOfMemory { bytes: u64 },

    /// A handle's item was removed, or belongs to another set. `kind` is "mesh", "spline" or "bend".
    #[error("this {kind} was removed or belongs to another set; use a handle that this set returned")]
    #[non_exhaustive]
    StaleHandle { kind: &'static str },

    /// A mesh or spline cannot be removed, since this many `bends` use it.
    #[error("this {kind} is used by {bends} bend(s); remove them first")]
    #[non_exhaustive]
    InUse { kind: &'static str, bends: usize },

    /// A bender or pool was given a second set.
    #[error("this bender or pool already follows another set; make one for each set")]
    WrongSet,

    /// A vertex layout breaks the [rules](crate::VertexLayout::new), or its format cannot hold a bend's UVs.
    #[error("invalid vertex layout: {problem}")]
    #[non_exhaustive]
    InvalidLayout { problem: String },

    /// The bytes that vertices are to be written to are misaligned, out of range, or another bend's.
    #[error("invalid target: {problem}")]
    #[non_exhaustive]
    InvalidTarget { problem: String },

    /// The data that strands were given is too short, misaligned, or in a buffer that lacks a usage.
    #[error("invalid data for strands: {problem}")]
    #[non_exhaustive]
    InvalidStrandData { problem: String },

    /// The vertices do not fit their target. `needed` and `available` are in bytes.
    #[error("the bend needs {needed} bytes and its target has {available}; give it a larger target")]
    #[non_exhaustive]
    TargetTooSmall { needed: u64, available: u64 },

    /// A target buffer cannot be written by a compute shader.
    #[error("the target buffer lacks STORAGE usage; create it with BufferUsages::STORAGE")]
    TargetNotStorage,

    /// The device cannot run the compute shader. `limit` names the field of wgpu's `Limits` that is too low.
    #[error(
        "the device's {limit} is {value} and bending needs {needed}; request a device with compute limits, or bend on the CPU"
    )]
    #[non_exhaustive]
    NoCompute { limit: &'static str, value: u64, needed: u64 },

    /// The device was requested without a feature that a call needs.
    #[error("{purpose} needs the device feature {feature}; request it, or {remedy}")]
    #[non_exhaustive]
    MissingFeature { feature: &'static str, purpose: &'static str, remedy: &'static str },

    /// No GPU could be opened.
    #[error("no GPU is available ({reason}); install a driver, or use the cpu backend")]
    #[non_exhaustive]
    NoAdapter { reason: String },

    /// A call that waits for the GPU was made in a browser.
    #[error(
        "a browser cannot block to wait for the GPU; use Baker's async methods or wgpu's, or bend on the CPU"
    )]
    CannotBlock,

    /// The device was lost or ran out of memory.
    #[error("the GPU failed ({reason}); start again on a new device, or bend on the CPU")]
    #[non_exhaustive]
    DeviceFailed { reason: String },
}

/// The largest coordinate or distance accepted. It leaves room in f32 for the products of a bend.
pub(crate) const MAX_COORDINATE: f64 = 1e12;
/// The largest scale factor, or angle in radians, accepted.
pub(crate) const MAX_FACTOR: f64 = 1e6;

impl Error {
    pub(crate) fn invalid_number(item: impl Into<String>, value: f64, expected: impl Into<String>) -> Self {
        Self::InvalidNumber { item: item.into(), value, expected: expected.into() }
    }
}

/// Checks that each value is within `±limit`, which NaN is not.
#[inline]
pub(crate) fn check_magnitude(values: &[f64], limit: f64, item: impl FnOnce() -> String) -> Result<()> {
    match values.iter().find(|value| !(-limit..=limit).contains(*value)) {
        None => Ok(()),
        Some(&value) => {
            Err(Error::invalid_number(item(), value, format!("a finite number within ±{limit:e}")))
        }
    }
}

/// Checks that a vector is finite, and long enough to have a direction.
pub(crate) fn check_direction(vector: [f64; 3], item: impl Fn() -> String) -> Result<()> {
    const MIN_LENGTH: f64 = 1e-9;
    check_magnitude(&vector, MAX_COORDINATE, &item)?;
    let length = glam::DVec3::from(vector).length();
    if length >= MIN_LENGTH {
        return Ok(());
    }
    Err(Error::invalid_number(format!("the length of {}", item()), length, "a direction, such as [0, 1, 0]"))
}

/// Checks that `needed` is no more than `limit`.
#[inline]
pub(crate) fn check_size(item: &'static str, needed: u64, limit: u64, remedy: &'static str) -> Result<()> {
    if needed <= limit { Ok(()) } else { Err(Error::TooLarge { item, needed, limit, remedy }) }
}

/// Checks that none of the `others` is in use beside the setting `first`.
pub(crate) fn check_conflicts<const N: usize>(
    first: &'static str,
    others: [(&'static str, bool); N],
) -> Result<()> {
    match others.into_iter().find(|&(_, is_used)| is_used) {
        Some((second, _)) => Err(Error::Conflict { first, second }),
        None => Ok(()),
    }
}

/// Checks that a distance is 0 or more, and no more than a coordinate may be.
pub(crate) fn check_length(item: &str, value: f64) -> Result<()> {
    if value == 0.0 { Ok(()) } else { check_distance(item, value) }
}

/// Checks that a distance is positive, and no more than a coordinate may be.
pub(crate) fn check_distance(item: &str, value: f64) -> Result<()> {
    if value > 0.0 && value <= MAX_COORDINATE {
        Ok(())
    } else {
        Err(Error::invalid_number(item, value, "a positive distance, of at most 1e12"))
    }
}
