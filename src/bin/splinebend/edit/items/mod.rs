//! The meshes, splines and bends of a scene: their keys, their names, and what refers to them.

mod paths;
mod removing;

pub use paths::{move_paths, relative_path};
use serde::Serialize;
use serde::de::DeserializeOwned;
use splinebend::io::Document;
use splinebend::io::document::{Named, SplineKeys};

use super::keys::{self, Key, Kind, List, Values, visit_texts};
use crate::Result;

/// Something that has a panel of keys.
#[derive(Clone, Debug, Default, Hash, PartialEq)]
pub enum Item {
    /// The keys at the top of the file.
    #[default]
    Scene,
    Mesh(String),
    Spline(String),
    Bend(usize),
}

/// By way of text, which gives an `f32` no more digits than it has.
pub fn to_values(keys: &impl Serialize) -> Result<Values> {
    Ok(serde_json::from_str(&serde_json::to_string(keys)?)?)
}

pub fn from_values<T: DeserializeOwned>(values: Values) -> Result<T> {
    Ok(serde_json::from_value(values.into())?)
}

/// Every item of a list, with its name.
pub fn listed(document: &Document, list: List) -> Vec<(Item, &str)> {
    match list {
        List::Meshes => document.meshes.iter().map(|(name, _)| (Item::Mesh(name.into()), name)).collect(),
        List::Splines => document.splines.iter().map(|(name, _)| (Item::Spline(name.into()), name)).collect(),
        List::Bends => (0..).map(Item::Bend).zip(document.bends.iter().map(|keys| keys.name())).collect(),
    }
}

fn every_item(document: &Document) -> Vec<Item> {
    let lists = [List::Meshes, List::Splines, List::Bends].map(|list| listed(document, list));
    lists.into_iter().flatten().map(|(item, _)| item).chain([Item::Scene]).collect()
}

/// `wanted`, or if that is taken, the same with a number.
pub fn unused_name(document: &Document, list: List, wanted: &str) -> String {
    let (taken, mut name) = (listed(document, list), wanted.to_owned());
    for number in 2.. {
        if taken.iter().all(|(_, other)| *other != name) {
            break;
        }
        name = format!("{wanted} {number}");
    }
    name
}

impl Item {
    pub fn keys(&self) -> &'static [Key] {
        match self {
            Self::Scene => &keys::SCENE,
            Self::Mesh(_) => &keys::MESH,
            Self::Spline(_) => &keys::SPLINE,
            Self::Bend(_) => &keys::BEND,
        }
    }

    /// The list that it is in and its name there, if the document has it.
    pub fn name<'a>(&'a self, document: &'a Document) -> Option<(List, &'a str)> {
        match self {
            Self::Scene => None,
            Self::Mesh(name) => document.meshes.get(name).map(|_| (List::Meshes, name.as_str())),
            Self::Spline(name) => document.splines.get(name).map(|_| (List::Splines, name.as_str())),
            Self::Bend(index) => document.bends.get(*index).map(|keys| (List::Bends, keys.name())),
        }
    }

    /// Its keys. A list of nodes is given as empty, and the scene's lists are left out.
    pub fn values(&self, document: &Document) -> Result<Values> {
        match self {
            Self::Scene => {
                let mut top = document.clone();
                (top.meshes, top.splines, top.bends) = Default::default();
                to_values(&top)
            }
            Self::Mesh(name) => to_values(document.meshes.get(name).ok_or(GONE)?),
            Self::Spline(name) => {
                let mut keys = document.splines.get(name).ok_or(GONE)?.clone();
                keys.nodes.iter_mut().for_each(Vec::clear);
                to_values(&keys)
            }
            Self::Bend(index) => to_values(document.bends.get(*index).ok_or(GONE)?),
        }
    }

    /// Replaces what [`values`](Self::values) gives. Whatever names a bend follows a change of its name.
    pub fn set_values(&self, document: &mut Document, values: Values) -> Result<()> {
        match self {
            Self::Scene => {
                let old = std::mem::replace(document, from_values(values)?);
                (document.meshes, document.splines, document.bends) = (old.meshes, old.splines, old.bends);
            }
            Self::Mesh(name) => *document.meshes.get_mut(name).ok_or(GONE)? = from_values(values)?,
            Self::Spline(name) => {
                let (keys, new) =
                    (document.splines.get_mut(name).ok_or(GONE)?, from_values::<SplineKeys>(values)?);
                keys.nodes = std::mem::replace(keys, new).nodes;
            }
            Self::Bend(index) => {
                let old =
                    std::mem::replace(document.bends.get_mut(*index).ok_or(GONE)?, from_values(values)?);
                let new = document.bends[*index].name().to_owned();
                if !is_named_on_spline(document, old.name(), &old.spline) {
                    let neighbours = document.bends.iter_mut().filter(|other| other.spline == old.spline);
                    neighbours
                        .flat_map(|other| &mut other.between)
                        .filter(|name| *name == old.name())
                        .for_each(|name| name.clone_from(&new));
                }
            }
        }
        Ok(())
    }

    /// Gives it another name, wherever that is used too, and returns it as it then is.
    pub fn rename(&self, document: &mut Document, new: &str) -> Result<Self> {
        let (list, old) = self.name(document).map(|(list, old)| (list, old.to_owned())).ok_or(GONE)?;
        if new == old {
            return Ok(self.clone());
        }
        if new.is_empty() || unused_name(document, list, new) != new {
            return Err(format!("the name {new:?} is empty or taken; choose another").into());
        }
        let renamed = match self {
            Self::Mesh(_) => rename_in(&mut document.meshes, &old, new, Self::Mesh),
            Self::Spline(_) => rename_in(&mut document.splines, &old, new, Self::Spline),
            Self::Bend(_) | Self::Scene => {
                let mut values = self.values(document)?;
                values.insert("name".into(), new.into());
                return self.set_values(document, values).map(|()| self.clone());
            }
        };
        redirect(document, list, &old, new).map(|()| renamed)
    }

    /// Adds a copy under a name of its own, and returns that.
    pub fn duplicate(&self, document: &mut Document) -> Result<Self> {
        let name = self.name(document).map(|(list, name)| unused_name(document, list, name)).ok_or(GONE)?;
        Ok(match self {
            Self::Mesh(old) => {
                document.meshes.insert(&name, document.meshes.get(old).ok_or(GONE)?.clone());
                Self::Mesh(name)
            }
            Self::Spline(old) => {
                document.splines.insert(&name, document.splines.get(old).ok_or(GONE)?.clone());
                Self::Spline(name)
            }
            Self::Bend(index) => {
                let mut copy = document.bends[*index].clone();
                copy.name = Some(name);
                document.bends.insert(index + 1, copy);
                Self::Bend(index + 1)
            }
            Self::Scene => Self::Scene,
        })
    }
}

/// `between` finds a bend by both, since bends on different splines may share a name.
fn is_named_on_spline(document: &Document, name: &str, spline: &str) -> bool {
    document.bends.iter().any(|bend| bend.name() == name && bend.spline == spline)
}

const GONE: &str = "select a mesh, a spline or a bend first";

/// It keeps its place in the order.
fn rename_in<T: Clone + Default>(
    items: &mut Named<T>,
    old: &str,
    new: &str,
    item: fn(String) -> Item,
) -> Item {
    for (name, keys) in std::mem::take(items).iter() {
        items.insert(if name == old { new } else { name }, keys.clone());
    }
    item(new.into())
}

/// Lets `change` alter each text of each item.
fn change_texts(document: &mut Document, mut change: impl FnMut(&Kind, &mut String)) -> Result<()> {
    for item in every_item(document) {
        let old = item.values(document)?;
        let mut new = old.clone();
        visit_texts(item.keys(), &mut new, &mut change);
        if new != old {
            item.set_values(document, new)?;
        }
    }
    Ok(())
}

fn redirect(document: &mut Document, list: List, old: &str, new: &str) -> Result<()> {
    change_texts(document, |kind, name| {
        if matches!(kind, Kind::Name(found) if *found == list) && name == old {
            *name = new.into();
        }
    })
}
