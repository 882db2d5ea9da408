//! A scene file as data. The reader, the schema, the command's flags and the editor all come from these types.
//!
//! Each field is the key of its name, and `None` leaves the key out. Angles are degrees here, as in the file, and
//! distances are in the scene's own unit.
//!
//! ```
//! use splinebend::io::document::{BendKeys, Document, FillKey};
//! use splinebend::io::{ReadOptions, Scene};
//!
//! let mut document = Document::parse(r#"{
//!     "version": 2,
//!     "meshes": {"rail": {"extrude": {"shape": "tube"}}},
//!     "splines": {"path": {"nodes": [{"position": [0, 0, 0]}, {"position": [4, 0, 0]}]}}
//! }"#)?;
//! let mut bend = BendKeys::new("rail", "path");
//! bend.fill = Some(FillKey::Fit);
//! document.bends.push(bend);
//! assert_eq!(Scene::from_document(&document, ".", ReadOptions::default())?.objects().len(), 1);
//! assert_eq!(Document::parse(&document.to_text()?)?, document);
//! # Ok::<(), splinebend::io::Error>(())
//! ```

// To add a key, add a field and use it. Its doc comment becomes its help in the schema, the flags and the editor. A
// number also needs a unit from `hint.rs`. Then write the schema again; see `schema.rs`.

mod bend;
mod columns;
mod explain;
#[cfg(test)]
mod hint;
mod mesh;
mod named;
mod parse;
mod print;
mod root;
#[cfg(test)]
mod schema;
mod shapes;
mod spline;
mod values;

pub use bend::{
    BendKeys, CarveKeys, CornerKey, FillKey, MeasureKey, OrderKey, PlaceKey, ScatterKeys, StandKey,
    UvAxisKey, UvKeys,
};
pub use columns::ColumnKeys;
pub use mesh::{AxisKey, MeshKeys};
pub use named::Named;
pub(super) use root::Defaults;
pub use root::Document;
pub use shapes::{ExtrudeKeys, HeightmapKeys, ShapeKey};
pub use spline::{CompatKey, DrapeKeys, FrameKey, NodeKeys, OffsetKeys, SplineKeys};
pub(super) use values::as_whole;

pub use super::route::UpAxis;
