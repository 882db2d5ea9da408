//! How a mesh is placed before it is bent.

use glam::{DAffine3, DMat3, DVec3};

use crate::error::{Error, MAX_COORDINATE, MAX_FACTOR, Result, check_magnitude};

/// The direction in a mesh that follows the spline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axis {
    /// +X, which leaves the mesh as it is.
    #[default]
    PlusX,
    /// -X, which turns the mesh half round about Y.
    MinusX,
    /// +Y, which lays the mesh down by a quarter turn about Z.
    PlusY,
    /// -Y, which lays the mesh down by a quarter turn about Z.
    MinusY,
    /// +Z, which gives the mesh a quarter turn about Y.
    PlusZ,
    /// -Z, which gives the mesh a quarter turn about Y.
    MinusZ,
}

impl Axis {
    /// The turn that takes this direction to +X: about Z for ±Y, and otherwise about Y.
    fn to_x(self) -> DMat3 {
        let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
        match self {
            Self::PlusX => DMat3::IDENTITY,
            Self::MinusX => DMat3::from_cols(-x, y, -z),
            Self::PlusY => DMat3::from_cols(-y, x, z),
            Self::MinusY => DMat3::from_cols(y, -x, z),
            Self::PlusZ => DMat3::from_cols(-z, y, x),
            Self::MinusZ => DMat3::from_cols(z, y, -x),
        }
    }
}

/// What is done to a mesh before it is bent, in the order of the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshOptions {
    /// Factors along X, Y and Z. A negative one mirrors the mesh.
    pub scale: [f64; 3],
    /// Angles in radians about X, then Y, then Z.
    pub rotate: [f64; 3],
    /// An offset along X, Y and Z, in scene units.
    pub translate: [f64; 3],
    /// The direction that is then turned to point along +X.
    pub axis: Axis,
    /// The range of X that makes one copy, in scene units and after all the steps above. By default it is the
    /// mesh's extent. Vertices outside it overhang their copy.
    pub span: Option<[f64; 2]>,
    /// Vertices outside the span are neither stretched nor bent. They move as one body with the frame at
    /// that end of their copy, and take its width and height, as a hand does on a rubber arm.
    pub rigid_overhang: bool,
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self {
            scale: [1.0; 3],
            rotate: [0.0; 3],
            translate: [0.0; 3],
            axis: Axis::PlusX,
            span: None,
            rigid_overhang: false,
        }
    }
}

impl MeshOptions {
    /// Sets [`scale`](Self::scale), the factors along X, Y and Z.
    #[must_use]
    pub fn with_scale(self, scale: impl Into<[f64; 3]>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Sets [`rotate`](Self::rotate), the angles in radians about X, then Y, then Z.
    #[must_use]
    pub fn with_rotate(self, rotate: impl Into<[f64; 3]>) -> Self {
        Self { rotate: rotate.into(), ..self }
    }

    /// Sets [`translate`](Self::translate), an offset in scene units.
    #[must_use]
    pub fn with_translate(self, translate: impl Into<[f64; 3]>) -> Self {
        Self { translate: translate.into(), ..self }
    }

    /// Sets [`axis`](Self::axis), the direction in the mesh that follows the spline.
    #[must_use]
    pub fn with_axis(self, axis: Axis) -> Self {
        Self { axis, ..self }
    }

    /// Sets [`span`](Self::span), the least and the greatest X of one copy.
    #[must_use]
    pub fn with_span(self, span: impl Into<[f64; 2]>) -> Self {
        Self { span: Some(span.into()), ..self }
    }

    /// Sets [`rigid_overhang`](Self::rigid_overhang), which keeps what lies outside the span from stretching or
    /// bending.
    #[must_use]
    pub fn with_rigid_overhang(self, rigid_overhang: bool) -> Self {
        Self { rigid_overhang, ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        check_magnitude(&self.scale, MAX_COORDINATE, || "the mesh's scale".into())?;
        check_magnitude(&self.rotate, MAX_FACTOR, || "the mesh's rotate".into())?;
        check_magnitude(&self.translate, MAX_COORDINATE, || "the mesh's translate".into())?;
        let [start, end] = self.span.unwrap_or_default();
        check_magnitude(&[start, end], MAX_COORDINATE, || "the mesh's span".into())?;
        if end < start {
            return Err(Error::invalid_number(
                "the end of the mesh's span",
                end,
                format!("at least its start, {start}"),
            ));
        }
        Ok(())
    }

    pub(super) fn transform(&self) -> DAffine3 {
        let [x, y, z] = self.rotate;
        let rotation = DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x);
        let linear = rotation * DMat3::from_diagonal(self.scale.into());
        DAffine3::from_mat3(self.axis.to_x()) * DAffine3::from_mat3_translation(linear, self.translate.into())
    }
}
