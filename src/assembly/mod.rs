//! A finished piece of level art as many plain bends, so that the frame need know nothing of modelling.

mod chunks;
mod corners;
mod layout;
mod piece;
mod slices;
mod stand;

pub use layout::Arrangement;
pub(crate) use piece::check_copies;
pub use piece::{Assembly, Piece};
pub use stand::Stand;
