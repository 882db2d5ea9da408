//! The meshes, splines and bends of a scene: their keys, their names, and what refers to them.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use splinebend::io::Document;
use splinebend::io::document::{Named, SplineKeys};

use super::keys::{self, Key, Kind, List, SetAside, Values, visit_texts};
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

    /// Removes it, with the splines and the bends that cannot do without it. Returns how many items went in all.
    pub fn remove(&self, document: &mut Document) -> Result<usize> {
        self.name(document).ok_or(GONE)?;
        let (mut doomed, mut removed) = (vec![self.clone()], 0);
        while !doomed.is_empty() {
            removed += doomed.len();
            let before = document.clone();
            // From the last, so that the bends' indices hold.
            for item in doomed.iter().rev() {
                match item {
                    Self::Mesh(name) => drop(document.meshes.remove(name)),
                    Self::Spline(name) => drop(document.splines.remove(name)),
                    Self::Bend(index) => drop(document.bends.remove(*index)),
                    Self::Scene => {}
                }
            }
            doomed = forget_what_is_gone(document, &before)?;
        }
        Ok(removed)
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

/// Drops the keys that need something which `before` had and the document lacks. Returns the items that cannot do
/// without such a key, and leaves those as they are.
fn forget_what_is_gone(document: &mut Document, before: &Document) -> Result<Vec<Item>> {
    let has = |document: &Document, list: List, name: &str, spline: &str| match list {
        List::Meshes => document.meshes.get(name).is_some(),
        List::Splines => document.splines.get(name).is_some(),
        List::Bends => is_named_on_spline(document, name, spline),
    };
    let is_ground_gone = before.ground.as_ref().is_some_and(|name| document.meshes.get(name).is_none());
    let mut doomed = Vec::new();
    for item in every_item(document) {
        let old = item.values(document)?;
        let spline = old.get("spline").and_then(Value::as_str).unwrap_or_default();
        let is_gone = |kind: &Kind, value: &Value| match (kind, value.as_str()) {
            (Kind::Name(list), Some(name)) => {
                has(before, *list, name, spline) && !has(document, *list, name, spline)
            }
            _ => false,
        };
        let (mut new, mut is_doomed) = (old.clone(), false);
        for key in item.keys() {
            let names_nothing = match (&key.kind, new.get_mut(key.name)) {
                (Kind::List { of, .. }, Some(Value::Array(names))) => {
                    names.retain(|name| !is_gone(of, name));
                    names.is_empty() && matches!(**of, Kind::Name(_))
                }
                (kind, value) => value.is_some_and(|value| is_gone(kind, value)),
            };
            // The only name that a spline states is that of its source.
            is_doomed |= names_nothing && (key.is_required || matches!(item, Item::Spline(_)));
            if names_nothing || is_ground_gone && key.needs_ground() {
                new.remove(key.name);
            }
        }
        if is_doomed {
            doomed.push(item);
        } else if new != old {
            SetAside::default().settle(item.keys(), &old, &mut new);
            item.set_values(document, new)?;
        }
    }
    Ok(doomed)
}

/// How a scene in `folder` names a file: by a relative path with forward slashes, where there is one.
pub fn relative_path(file: &Path, folder: &Path) -> Result<String> {
    // Folders are resolved, since `..` leads elsewhere from a link. A link to a file stays as it is.
    let resolved = file
        .parent()
        .zip(file.file_name())
        .and_then(|(parent, name)| Some(parent.canonicalize().ok()?.join(name)));
    let file = resolved.as_deref().unwrap_or(file);
    let relative = pathdiff::diff_paths(file, folder).filter(|path| path.is_relative());
    let text = relative.as_deref().unwrap_or(file).to_str();
    let text = text.ok_or_else(|| format!("{}: the name is not Unicode; rename it", file.display()))?;
    Ok(if relative.is_some() { text.replace(std::path::MAIN_SEPARATOR, "/") } else { text.into() })
}

/// Rewrites the relative paths of a scene that moves from one folder to another.
pub fn move_paths(document: &mut Document, from: &Path, to: &Path) -> Result<()> {
    let mut outcome = Ok(());
    change_texts(document, |kind, path| {
        if matches!(kind, Kind::File(_))
            && !path.is_empty()
            && Path::new(path).is_relative()
            && !path.contains("://")
        {
            match relative_path(&from.join(&*path), to) {
                Ok(moved) => *path = moved,
                Err(error) => outcome = Err(error),
            }
        }
    })?;
    outcome
}
