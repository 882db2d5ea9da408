//! Splines: nodes, curves, and the table that measuring them fills. Nothing here knows of meshes.

mod bezier;
pub(crate) mod compat;
mod edits;
pub(crate) mod frame;
mod history;
mod measured;
mod node;
mod piece;
mod table;

#[cfg(feature = "io")]
pub(crate) use bezier::automatic_handles;
pub(crate) use bezier::{Bezier, MIN_BISECTOR, NEGLIGIBLE_LENGTH, handles};
pub use edits::Spline;
pub(crate) use history::{History, NodeHistory, check_max_twist};
pub(crate) use measured::MeasuredSpline;
pub use node::{Compat, Frame, Node, SplineOptions};
pub(crate) use piece::{ParameterRange, Piece, TERMS};
pub(crate) use table::{Curve, CurvePieces, LinkedPiece, Table};
