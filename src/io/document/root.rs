//! The top level of a scene file, and what its version decides.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[cfg(test)]
use super::hint;
use super::values::version;
use super::{BendKeys, MeshKeys, Named, SplineKeys};
use crate::io::{Error, Result};

/// The version that new files get.
pub(super) const VERSION: u32 = 2;

/// Meshes, splines, and the bends that lay the one along the other.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Document {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    #[cfg_attr(test, schemars(transform = hint::file("schema")))]
    pub schema: Option<String>,
    /// The version of the format: 2, or 1 for its older defaults.
    #[serde(deserialize_with = "version")]
    #[cfg_attr(test, schemars(extend("enum" = [1, VERSION])))]
    pub version: u32,
    /// The name of the mesh that splines are draped on, copies stand on, and bends carve.
    #[cfg_attr(test, schemars(transform = hint::name_in("meshes")))]
    pub ground: Option<String>,
    /// Numbers the output's nodes where their names would repeat. Default true, but false in version 1.
    pub unique_names: Option<bool>,
    /// Meshes by name.
    #[serde(default)]
    pub meshes: Named<MeshKeys>,
    /// Splines by name.
    #[serde(default)]
    pub splines: Named<SplineKeys>,
    /// The bends, in the order of the output.
    #[serde(default)]
    pub bends: Vec<BendKeys>,
}

/// What a scene does where it states nothing. This is all that its version decides.
#[derive(Clone, Copy)]
pub(in crate::io) struct Defaults {
    /// For handles and mitres.
    pub limit: Option<f64>,
    /// Round a loop, an extrusion has no end faces and `fit` gives whole cycles of variants.
    pub closes_loops: bool,
    pub unique_names: bool,
}

impl Defaults {
    const FIRST: Self = Self { limit: None, closes_loops: false, unique_names: false };
    pub const LATEST: Self = Self { limit: Some(4.0), closes_loops: true, unique_names: true };
}

impl Default for Document {
    /// An empty scene of the latest version.
    fn default() -> Self {
        let (meshes, splines, bends) = Default::default();
        Self { schema: None, version: VERSION, ground: None, unique_names: None, meshes, splines, bends }
    }
}

impl Document {
    pub(in crate::io) fn defaults(&self) -> Result<Defaults> {
        check_version(self.version.into())
            .map(|()| if self.version == 1 { Defaults::FIRST } else { Defaults::LATEST })
    }
}

pub(super) fn check_version(version: f64) -> Result<()> {
    if (1..=VERSION).any(|known| version == f64::from(known)) {
        return Ok(());
    }
    Err(Error::unsupported(format!(
        "the scene's version is {version}, and this splinebend reads 1 and {VERSION}; set \"version\": {VERSION}, or upgrade"
    )))
}
