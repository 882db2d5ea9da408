//! A scene's meshes or splines, by name.

use std::fmt;
use std::marker::PhantomData;

use indexmap::IndexMap;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// Items by name, in the file's order.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(transparent)]
pub struct Named<T>(pub(in crate::io) IndexMap<String, T>);

impl<T> Named<T> {
    /// The item of a name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(name)
    }

    /// The item of a name, to change it.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.0.get_mut(name)
    }

    /// Adds an item at the end, or puts it in the place of the one with that name and returns that.
    pub fn insert(&mut self, name: impl Into<String>, item: T) -> Option<T> {
        self.0.insert(name.into(), item)
    }

    /// Takes an item out, and keeps the order of the rest.
    pub fn remove(&mut self, name: &str) -> Option<T> {
        self.0.shift_remove(name)
    }

    /// Each name with its item.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, item)| (name.as_str(), item))
    }
}

/// Unlike a plain map, it does not let a second item of one name replace the first.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Items(PhantomData))
    }
}

struct Items<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = Named<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object of items by name")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut items = IndexMap::new();
        while let Some(name) = map.next_key::<String>()? {
            if items.contains_key(&name) {
                return Err(de::Error::custom("a name is given twice"));
            }
            items.insert(name, map.next_value()?);
        }
        Ok(Named(items))
    }
}
