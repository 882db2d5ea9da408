//! Meshes that a scene describes itself, and so need no file.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::values::Whole;
use crate::io::classic::{Classic, Images, Map, Slot};
use crate::io::loader::Loader;
use crate::io::model::Model;
use crate::io::{Error, Result};
use crate::{Profile, ProfilePoint};

/// An outline, swept one unit along X.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an extrusion, such as {\"shape\": \"tube\"}")]
pub(super) struct ExtrudeKeys {
    /// A built-in outline, in place of points.
    shape: Option<ShapeKey>,
    /// Of a tube. Default 0.5.
    radius: Option<f32>,
    /// Of a tube. Default 16.
    #[cfg_attr(test, schemars(with = "Option<u32>"))]
    sides: Option<Whole<u32>>,
    /// Of a box or a ribbon. Default 1.
    width: Option<f32>,
    /// Of a box. Default 1.
    height: Option<f32>,
    /// An outline, as points of across (Z) and up (Y).
    points: Option<Vec<[f32; 2]>>,
    /// With points: those that shading is smooth across, by number from 0. The rest make creases.
    #[cfg_attr(test, schemars(with = "Option<Vec<usize>>"))]
    smooth: Option<Vec<Whole<usize>>>,
    /// With points: joins the last to the first. Default true.
    closed: Option<bool>,
    /// Fills both ends. Default: whether the outline is closed.
    end_faces: Option<bool>,
    /// Linear red, green and blue, from 0 to 1.
    color: Option<[f32; 3]>,
    /// An image for the base colour, relative to the scene file. U runs along, and V around.
    texture: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum ShapeKey {
    Tube,
    Box,
    Ribbon,
}

impl ExtrudeKeys {
    pub fn model(&self, name: &str, folder: &Path, loader: &mut Loader) -> Result<Model> {
        let mut model = Model::default();
        model.materials.extend(self.material(name, folder, loader)?.map(Into::into));
        model.push(None, (!model.materials.is_empty()).then_some(0), self.profile()?.extrude()?)?;
        Ok(model)
    }

    fn profile(&self) -> Result<Profile> {
        self.check_keys_apply()?;
        let (width, height) = (self.width.unwrap_or(1.0), self.height.unwrap_or(1.0));
        let profile = match (self.shape, &self.points) {
            (Some(ShapeKey::Tube), None) => {
                Profile::tube(self.radius.unwrap_or(0.5), self.sides.map_or(16, |Whole(sides)| sides))?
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
        for &Whole(number) in self.smooth.iter().flatten() {
            let missing = || {
                Error::invalid(format!("smooth names point {number}; use a number below {}", points.len()))
            };
            outline.get_mut(number).ok_or_else(missing)?.smooth = true;
        }
        Ok(outline)
    }

    fn material(&self, name: &str, folder: &Path, loader: &mut Loader) -> Result<Option<Classic>> {
        if self.color.is_none() && self.texture.is_none() {
            return Ok(None);
        }
        let mut material = Classic::new(name.into());
        material.color = self.color.unwrap_or([1.0; 3]);
        if let Some(value) = material.color.iter().find(|value| !(0.0..=1.0).contains(*value)) {
            return Err(Error::invalid(format!("color has {value}; use numbers from 0 to 1")));
        }
        if let Some(file) = &self.texture {
            let path = folder.join(file);
            let image = Images::new(&path).take(&file.to_string_lossy(), loader.read(&path)?, loader);
            let map = |image| Map {
                slot: Slot::Color,
                image,
                offset: [0.0; 2],
                scale: [1.0; 2],
                is_clamped: [false; 2],
                uv_set: 0,
            };
            material.maps.extend(image.map(map));
        }
        Ok(Some(material))
    }
}
