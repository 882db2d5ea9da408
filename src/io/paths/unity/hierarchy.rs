//! The names and places of a Unity file's GameObjects.

use std::collections::{HashMap, HashSet};

use glam::DAffine3;
use serde_json::Value;

use super::yaml::{Object, reference, rotation, vector};
use crate::io::limits::MAX_DEPTH;
use crate::io::{Error, Result, text};

// Unity's numbers for its classes.
const GAME_OBJECT: &str = "1";
const TRANSFORM: &str = "4";
const RECT_TRANSFORM: &str = "224";

/// The objects that give a spline its name and place.
#[derive(Default)]
pub(super) struct Hierarchy<'a> {
    objects: HashMap<&'a str, &'a Object<'a>>,
    /// By a Transform's id: its local transform and its parent's id.
    transforms: HashMap<&'a str, (DAffine3, String)>,
    /// By a GameObject's id: its Transform's.
    transform_of: HashMap<String, &'a str>,
    /// The ids of the Transforms whose own GameObjects are turned off.
    inactive: HashSet<&'a str>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(objects: &'a [Object<'a>]) -> Result<Self> {
        let mut hierarchy = Self::default();
        for object in objects {
            let is_transform = [TRANSFORM, RECT_TRANSFORM].contains(&object.class);
            if is_transform || object.class == GAME_OBJECT {
                hierarchy.objects.insert(object.id, object);
            }
            if is_transform && !object.is_stripped {
                let fields = object.fields()?;
                let local = local_transform(&fields).map_err(|error| error.at_line(object.line))?;
                hierarchy.transforms.insert(object.id, (local, reference(&fields["m_Father"]).into()));
                hierarchy.transform_of.insert(reference(&fields["m_GameObject"]).into(), object.id);
            }
        }
        let inactive = objects
            .iter()
            .filter(|object| object.class == GAME_OBJECT && object.body.contains("m_IsActive: 0"));
        hierarchy.inactive =
            inactive.filter_map(|object| hierarchy.transform_of.get(object.id).copied()).collect();
        Ok(hierarchy)
    }

    fn object(&self, id: &str) -> Result<&Object<'a>> {
        self.objects
            .get(id)
            .copied()
            .ok_or_else(|| Error::corrupt(format!("object {id:?} is not in the file")))
    }

    pub fn name(&self, game_object: &str) -> Result<Option<String>> {
        Ok(self.object(game_object)?.fields()?["m_Name"].as_str().map(text::name))
    }

    /// Whether it or any of its ancestors is turned off.
    pub fn is_hidden(&self, game_object: &str) -> bool {
        let parent = |id: &&str| self.transforms.get(*id).map(|(_, parent)| parent.as_str());
        std::iter::successors(self.transform_of.get(game_object).copied(), parent)
            .take(MAX_DEPTH)
            .any(|id| self.inactive.contains(id))
    }

    pub fn world_transform(&self, game_object: &str, note: &mut impl FnMut(&str)) -> Result<DAffine3> {
        let (mut world, mut id) =
            (DAffine3::IDENTITY, self.transform_of.get(game_object).copied().unwrap_or(game_object));
        for _ in 0..MAX_DEPTH {
            match self.transforms.get(id) {
                Some((local, parent)) => (world, id) = (*local * world, parent),
                None if id == "0" => return Ok(world),
                None if self.object(id)?.is_stripped => {
                    note(
                        "it is under a prefab instance, whose Transform is not applied; unpack that prefab in Unity",
                    );
                    return Ok(world);
                }
                None => return Err(Error::corrupt(format!("object {id:?} has no Transform"))),
            }
        }
        Err(Error::corrupt("this spline's Transform is its own ancestor"))
    }
}

fn local_transform(fields: &Value) -> Result<DAffine3> {
    let rotation = rotation(&fields["m_LocalRotation"])?;
    let (scale, position) = (vector(&fields["m_LocalScale"])?, vector(&fields["m_LocalPosition"])?);
    Ok(DAffine3::from_scale_rotation_translation(scale.into(), rotation, position.into()))
}
