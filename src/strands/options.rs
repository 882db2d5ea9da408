//! The settings that all of some strands share.

use crate::bend::{Bend, Fill};
use crate::error::{Error, Result, check_direction, check_size};
use crate::mesh::Mesh;
use crate::spline::check_max_twist;

/// Distances along a strand are f32. With more nodes than this, a copy's place on its curve would be too rough.
const MAX_NODES: u32 = 4096;
/// Likewise for a ring's place within its copy.
const MAX_COPIES: u32 = 4096;

/// How copies share a strand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spread {
    /// Each copy takes an equal length, as with [`Fill::Fit`].
    #[default]
    ByLength,
    /// Each curve takes an equal share of the copies, however long it is. The mesh then stays with the nodes,
    /// and its texture does not slide when one part stretches.
    ByNode,
}

/// The settings of the `Strands` in each wgpu module: many splines of one kind, whose nodes are in a buffer.
///
/// A strand is an open spline with automatic handles and a minimal-twist frame.
///
/// # Errors
///
/// Building the options checks nothing. A call that takes them with a mesh gives:
///
/// - [`Error::InvalidNumber`] if `capacity` or `copies` is 0, the rest direction is out of range or has no length,
///   or `max_twist` is negative or not finite.
/// - [`Error::TooFewNodes`] if `nodes` is under 2.
/// - [`Error::TooLarge`] if `nodes` or `copies` is over 4,096.
/// - [`Error::ZeroSpan`] if the mesh has no length.
///
/// # Examples
///
/// ```
/// use splinebend::{Strand, StrandOptions};
///
/// // A thousand ropes of three nodes, which hang down when at rest.
/// let options = StrandOptions::new(1000, 3).with_rest_direction([0.0, -1.0, 0.0]);
/// let rope = options.spline(Strand::new(&[[0.0; 3], [0.0, -1.0, 0.0], [0.0, -2.0, 0.0]]))?;
/// assert_eq!(rope.length(), 2.0);
/// # Ok::<(), splinebend::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StrandOptions {
    /// How many strands there are.
    pub capacity: u32,
    /// How many nodes each strand has, or with ranges the most that it may have: from 2 to 4,096.
    pub nodes: u32,
    /// How many copies of the mesh fill each strand, up to 4,096. The default is 1.
    pub copies: u32,
    /// Places copies without bending them, as [`Bend::rigid`] does.
    pub rigid: bool,
    /// How the copies share a strand.
    pub spread: Spread,
    /// The direction in which a strand starts when at rest, with an up of +Y. It works as
    /// [`SplineOptions::rest_direction`](crate::SplineOptions::rest_direction) does.
    pub rest_direction: Option<[f64; 3]>,
    /// Gives steady frames, as calling [`Spline::steady`](crate::Spline::steady) with this many radians before
    /// each update would.
    pub max_twist: Option<f64>,
}

impl StrandOptions {
    /// Returns the options for `capacity` strands of `nodes` nodes, each with one copy of the mesh bent over all of
    /// it.
    pub fn new(capacity: u32, nodes: u32) -> Self {
        let spread = Spread::default();
        Self { capacity, nodes, copies: 1, rigid: false, spread, rest_direction: None, max_twist: None }
    }

    /// Sets [`copies`](Self::copies), the number of copies of the mesh on each strand.
    #[must_use]
    pub fn with_copies(self, copies: u32) -> Self {
        Self { copies, ..self }
    }

    /// Sets [`rigid`](Self::rigid), which places copies without bending them.
    #[must_use]
    pub fn with_rigid(self, rigid: bool) -> Self {
        Self { rigid, ..self }
    }

    /// Sets [`spread`](Self::spread), which says how the copies share a strand.
    #[must_use]
    pub fn with_spread(self, spread: Spread) -> Self {
        Self { spread, ..self }
    }

    /// Sets [`rest_direction`](Self::rest_direction), the direction in which a strand starts when at rest.
    #[must_use]
    pub fn with_rest_direction(self, direction: impl Into<[f64; 3]>) -> Self {
        Self { rest_direction: Some(direction.into()), ..self }
    }

    /// Sets [`max_twist`](Self::max_twist), the most radians that a node twists from one update to the next.
    #[must_use]
    pub fn with_max_twist(self, max_twist: f64) -> Self {
        Self { max_twist: Some(max_twist), ..self }
    }

    /// The bend that equals these when they are spread by length.
    pub(crate) fn bend(&self) -> Bend {
        Bend::new(Fill::Fit { count: Some(self.copies.into()) }).with_rigid(self.rigid)
    }

    pub(crate) fn validate(&self, mesh: &Mesh) -> Result<()> {
        for (item, count) in [("the capacity", self.capacity), ("the number of copies", self.copies)] {
            if count == 0 {
                return Err(Error::invalid_number(item, 0.0, "1 or more"));
            }
        }
        if self.nodes < 2 {
            return Err(Error::TooFewNodes { count: self.nodes as usize });
        }
        let remedy = "split each strand, or use a BendSet";
        check_size("the nodes of one strand", self.nodes.into(), MAX_NODES.into(), remedy)?;
        check_size("the copies on one strand", self.copies.into(), MAX_COPIES.into(), remedy)?;
        self.rest_direction.map_or(Ok(()), |rest| check_direction(rest, || "the rest direction".into()))?;
        self.max_twist.map_or(Ok(()), check_max_twist)?;
        self.bend().validate(mesh)
    }
}
