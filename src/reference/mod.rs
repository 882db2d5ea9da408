//! The geometry in plain f64, one value at a time: a pose, a cross-section, a vertex.
//!
//! This is the definition. Queries and the reference back end use it, and each stage of the pipeline is
//! tested against it. It starts from the arc-length table and the placements, as the pipeline does. The
//! pipeline also calls it for the rare samples, such as those at nodes, so that each special case is
//! written once.

#[cfg(test)]
pub(crate) mod curve;
mod pose;
mod section;
mod spread;
mod vertex;

pub(crate) use pose::Pose;
pub(crate) use section::{RigidCopy, SectionTransform};
pub(crate) use vertex::write_vertices;
