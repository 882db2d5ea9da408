//! What a bent vertex holds, in which formats, and where.

mod attribute;
mod format;
mod vertex;

pub use attribute::Attribute;
pub use format::VertexFormat;
pub(crate) use vertex::Field;
pub use vertex::VertexLayout;
