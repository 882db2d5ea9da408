//! The keys of the meshes that a scene describes itself.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[cfg(test)]
use super::hint;
use super::values::{whole, wholes};
use crate::error::check_distance;
use crate::io::{Error, Result};
use crate::{MeshData, Profile, ProfilePoint};

/// An outline, swept along X.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExtrudeKeys {
    /// A built-in outline, in place of points.
    pub shape: Option<ShapeKey>,
    /// Of a tube. Default 0.5.
    #[cfg_attr(test, schemars(transform = hint::distance(0.5).with(&["shape=tube"])))]
    pub radius: Option<f32>,
    /// Of a tube. Default 16.
    #[serde(default, deserialize_with = "whole")]
    #[cfg_attr(test, schemars(transform = hint::numbers("sides", 16).with(&["shape=tube"])))]
    pub sides: Option<u32>,
    /// Of a box or a ribbon. Default 1.
    #[cfg_attr(test, schemars(transform = hint::distance(1).with(&["shape=box", "shape=ribbon"])))]
    pub width: Option<f32>,
    /// Of a box. Default 1.
    #[cfg_attr(test, schemars(transform = hint::distance(1).with(&["shape=box"])))]
    pub height: Option<f32>,
    /// Its length along X. Default 1.
    #[cfg_attr(test, schemars(transform = hint::distance(1)))]
    pub length: Option<f32>,
    /// An outline, as points of across (Z) and up (Y).
    #[cfg_attr(test, schemars(transform = hint::distance([[-1, 0], [1, 0], [0, 1]]).in_place_of(&["shape"])))]
    pub points: Option<Vec<[f32; 2]>>,
    /// With points: those that shading is smooth across, by number from 0. The rest make creases.
    #[serde(default, deserialize_with = "wholes")]
    #[cfg_attr(test, schemars(transform = hint::numbers("from 0", [0]).with(&["points"])))]
    pub smooth: Option<Vec<usize>>,
    /// With points: joins the last to the first. Default true.
    #[cfg_attr(test, schemars(transform = hint::plain().with(&["points"])))]
    pub closed: Option<bool>,
    /// Fills both ends. Default: whether the outline is closed, and the bend has ends.
    pub end_faces: Option<bool>,
    /// Linear red, green and blue, from 0 to 1.
    #[cfg_attr(test, schemars(transform = hint::color()))]
    pub color: Option<[f32; 3]>,
    /// An image for the base colour, relative to the scene file. U runs along, and V around.
    #[cfg_attr(test, schemars(transform = hint::file("image")))]
    pub texture: Option<PathBuf>,
}

/// A built-in outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ShapeKey {
    /// A smooth circle.
    Tube,
    /// A rectangle.
    Box,
    /// A flat strip that faces up.
    Ribbon,
}

/// A terrain from the greys of an image. It starts at the origin, and the image's rows follow each other along +Z.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HeightmapKeys {
    /// The image, of 8 or 16 bits, relative to the scene file.
    #[cfg_attr(test, schemars(transform = hint::file("image")))]
    pub file: PathBuf,
    /// Its extent along X, the height of white, and its extent along Z.
    #[cfg_attr(test, schemars(transform = hint::distance([100, 15, 100])))]
    pub size: [f64; 3],
    /// Linear red, green and blue, from 0 to 1.
    #[cfg_attr(test, schemars(transform = hint::color()))]
    pub color: Option<[f32; 3]>,
    /// An image for the base colour, relative to the scene file. It covers the whole terrain.
    #[cfg_attr(test, schemars(transform = hint::file("image")))]
    pub texture: Option<PathBuf>,
}

impl HeightmapKeys {
    /// A terrain of a [`size`](Self::size), from an image whose path is relative to the scene file.
    pub fn new(file: impl Into<PathBuf>, size: impl Into<[f64; 3]>) -> Self {
        Self { file: file.into(), size: size.into(), color: None, texture: None }
    }
}

impl ExtrudeKeys {
    pub(in crate::io) fn mesh(&self) -> Result<MeshData> {
        let (mut data, length) = (self.profile()?.extrude()?, self.length.unwrap_or(1.0));
        check_distance("length", length.into())?;
        data.positions.iter_mut().for_each(|[x, ..]| *x *= length);
        Ok(data)
    }

    fn profile(&self) -> Result<Profile> {
        self.check_keys_apply()?;
        let (width, height) = (self.width.unwrap_or(1.0), self.height.unwrap_or(1.0));
        let profile = match (self.shape, &self.points) {
            (Some(ShapeKey::Tube), None) => {
                Profile::tube(self.radius.unwrap_or(0.5), self.sides.unwrap_or(16))?
            }
            (Some(ShapeKey::Box), None) => Profile::cuboid(width, height),
            (Some(ShapeKey::Ribbon), None) => Profile::ribbon(width),
            (None, Some(points)) => Profile::new(self.outline(points)?, self.closed.unwrap_or(true)),
            _ => {
                return Err(Error::invalid(
                    "extrude takes either a \"shape\" or \"points\"; give one of them",
                ));
            }
        };
        let end_faces = self.end_faces.unwrap_or(profile.closed);
        Ok(profile.with_end_faces(end_faces))
    }

    fn check_keys_apply(&self) -> Result<()> {
        let is = |shape| self.shape == Some(shape);
        let keys = [
            ("radius", self.radius.is_some(), is(ShapeKey::Tube), "a tube"),
            ("sides", self.sides.is_some(), is(ShapeKey::Tube), "a tube"),
            ("width", self.width.is_some(), is(ShapeKey::Box) || is(ShapeKey::Ribbon), "a box or a ribbon"),
            ("height", self.height.is_some(), is(ShapeKey::Box), "a box"),
            ("smooth", self.smooth.is_some(), self.shape.is_none(), "points"),
            ("closed", self.closed.is_some(), self.shape.is_none(), "points"),
        ];
        match keys.into_iter().find(|&(_, is_given, applies, _)| is_given && !applies) {
            Some((key, .., owner)) => {
                Err(Error::invalid(format!("{key} applies only to {owner}; remove it")))
            }
            None => Ok(()),
        }
    }

    fn outline(&self, points: &[[f32; 2]]) -> Result<Vec<ProfilePoint>> {
        let mut outline: Vec<ProfilePoint> = points.iter().copied().map(ProfilePoint::sharp).collect();
        for &number in self.smooth.iter().flatten() {
            let missing = || {
                Error::invalid(format!("smooth names point {number}; use a number below {}", points.len()))
            };
            outline.get_mut(number).ok_or_else(missing)?.smooth = true;
        }
        Ok(outline)
    }
}
