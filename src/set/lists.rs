//! Doubly linked lists of slots, from which any member can be taken without visiting the others.

/// Stands for no slot.
const NONE: u32 = u32::MAX;

/// Numbered lists. A slot is in at most one of them.
#[derive(Debug, Default)]
pub(super) struct Lists {
    heads: Vec<Head>,
    /// For each slot, its neighbours in its list.
    links: Vec<Link>,
}

#[derive(Clone, Copy, Debug)]
struct Head {
    newest: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    older: u32,
    newer: u32,
}

impl Lists {
    /// Makes a slot that is in no list the newest of one.
    #[inline]
    pub fn push(&mut self, list: u32, slot: u32) {
        let head = entry(&mut self.heads, list, || Head { newest: NONE, len: 0 });
        let link = Link { older: head.newest, newer: NONE };
        *head = Head { newest: slot, len: head.len + 1 };
        *entry(&mut self.links, slot, || link) = link;
        if link.older != NONE {
            self.links[link.older as usize].newer = slot;
        }
    }

    /// Takes a slot out of the list that it is in.
    #[inline]
    pub fn remove(&mut self, list: u32, slot: u32) {
        let (head, Link { older, newer }) = (&mut self.heads[list as usize], self.links[slot as usize]);
        head.len -= 1;
        match newer {
            NONE => head.newest = older,
            _ => self.links[newer as usize].older = older,
        }
        if older != NONE {
            self.links[older as usize].newer = newer;
        }
    }

    #[inline]
    pub fn len(&self, list: u32) -> usize {
        self.heads.get(list as usize).map_or(0, |head| head.len as usize)
    }

    /// A list's slots, from the newest to the oldest.
    #[inline]
    pub fn iter(&self, list: u32) -> impl Iterator<Item = u32> + '_ {
        let some = |slot: u32| (slot != NONE).then_some(slot);
        let newest = self.heads.get(list as usize).and_then(|head| some(head.newest));
        std::iter::successors(newest, move |&slot| some(self.links[slot as usize].older))
    }
}

/// What an array holds for a slot. It first grows to reach the slot, if need be.
#[inline]
pub(crate) fn entry<T>(array: &mut Vec<T>, slot: u32, blank: impl FnMut() -> T) -> &mut T {
    if array.len() <= slot as usize {
        array.resize_with(slot as usize + 1, blank);
    }
    &mut array[slot as usize]
}
