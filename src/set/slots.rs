//! Items behind checked handles. Each has a numbered slot, so that others can keep their own facts
//! about it in a plain array.

use crate::error::{Error, Result};

/// A slot and its generation, and the set that they belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Handle {
    pub set: u32,
    pub slot: u32,
    generation: u32,
}

/// A handle to a mesh in a [`BendSet`](crate::BendSet).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MeshId(pub(crate) Handle);

/// A handle to a spline in a [`BendSet`](crate::BendSet).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SplineId(pub(crate) Handle);

/// A handle to a bend in a [`BendSet`](crate::BendSet).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BendId(pub(crate) Handle);

/// The items of one kind.
#[derive(Debug)]
pub(super) struct Slots<T> {
    pub set: u32,
    kind: &'static str,
    items: Vec<Option<T>>,
    /// For each slot, a number that rises when it is filled and when it is emptied: odd while it is full.
    generations: Vec<u32>,
    vacant: Vec<u32>,
}

impl<T> Slots<T> {
    pub fn new(set: u32, kind: &'static str) -> Self {
        Self { set, kind, items: Vec::new(), generations: Vec::new(), vacant: Vec::new() }
    }

    pub fn insert(&mut self, item: T) -> Handle {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.items.push(None);
            self.generations.push(0);
            (self.items.len() - 1) as u32
        });
        self.items[slot as usize] = Some(item);
        self.generations[slot as usize] += 1;
        Handle { set: self.set, slot, generation: self.generations[slot as usize] }
    }

    pub fn remove(&mut self, handle: Handle) -> Result<T> {
        let (slot, stale) = (self.check(handle)?, self.stale());
        self.generations[slot] = self.generations[slot].wrapping_add(1);
        self.vacant.push(handle.slot);
        self.items[slot].take().ok_or(stale)
    }

    /// The handle of what is in a slot.
    #[inline]
    pub fn handle(&self, slot: u32) -> Option<Handle> {
        let generation = *self.generations.get(slot as usize)?;
        (generation % 2 == 1).then_some(Handle { set: self.set, slot, generation })
    }

    /// Every item's handle, in order of slot.
    pub fn handles(&self) -> impl ExactSizeIterator<Item = Handle> + '_ {
        let mut full = (0..self.items.len() as u32).filter_map(|slot| self.handle(slot));
        (0..self.items.len() - self.vacant.len())
            .map(move |_| full.next().expect("a slot is full unless vacant"))
    }

    /// The slot of a handle that is still good.
    #[inline]
    pub fn check(&self, handle: Handle) -> Result<usize> {
        if self.handle(handle.slot) == Some(handle) { Ok(handle.slot as usize) } else { Err(self.stale()) }
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Result<&T> {
        self.check(handle).map(|_| self.at(handle.slot))
    }

    #[inline]
    pub fn get_mut(&mut self, handle: Handle) -> Result<&mut T> {
        let slot = self.check(handle)?;
        Ok(self.items[slot].as_mut().expect("the slot of a good handle is full"))
    }

    /// The item in a slot that is known to be full.
    #[inline]
    pub fn at(&self, slot: u32) -> &T {
        self.items[slot as usize].as_ref().expect("the slot of an item in use is full")
    }

    fn stale(&self) -> Error {
        Error::StaleHandle { kind: self.kind }
    }
}
