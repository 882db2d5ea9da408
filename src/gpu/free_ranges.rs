//! The free room in a page. Taking and giving back cost the logarithm of the number of holes, so
//! removing one bend from among many does not visit the others' room.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// No two of its ranges touch.
pub(super) struct FreeRanges {
    /// The end of each, by its start.
    by_start: BTreeMap<u32, u32>,
    /// The length and the start of each.
    by_len: BTreeSet<(u32, u32)>,
    pub capacity: u32,
}

impl FreeRanges {
    pub fn new(capacity: u32) -> Self {
        Self { by_start: [(0, capacity)].into(), by_len: [(capacity, 0)].into(), capacity }
    }

    pub fn is_all_free(&self) -> bool {
        self.by_len.last().is_some_and(|&(len, _)| len == self.capacity)
    }

    /// Takes the start of the shortest range that is long enough.
    pub fn take(&mut self, len: u32) -> Option<Range<u32>> {
        let &(found, start) = self.by_len.range((len, 0)..).next()?;
        self.remove(start..start + found);
        if found > len {
            self.insert(start + len..start + found);
        }
        Some(start..start + len)
    }

    /// Gives back a range that was taken.
    pub fn give_back(&mut self, mut range: Range<u32>) {
        if let Some((&start, &end)) =
            self.by_start.range(..range.start).next_back().filter(|(_, end)| **end == range.start)
        {
            self.remove(start..end);
            range.start = start;
        }
        if let Some(&end) = self.by_start.get(&range.end) {
            self.remove(range.end..end);
            range.end = end;
        }
        self.insert(range);
    }

    fn insert(&mut self, Range { start, end }: Range<u32>) {
        self.by_start.insert(start, end);
        self.by_len.insert((end - start, start));
    }

    fn remove(&mut self, Range { start, end }: Range<u32>) {
        self.by_start.remove(&start);
        self.by_len.remove(&(end - start, start));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_never_overlap_and_are_refused_only_for_want_of_room() {
        let (mut rng, mut free, mut is_taken) =
            (fastrand::Rng::with_seed(1), FreeRanges::new(200), [false; 200]);
        let mut taken: Vec<Range<u32>> = Vec::new();
        for _ in 0..5000 {
            let len = rng.u32(1..30);
            if rng.u8(0..5) < 2 && !taken.is_empty() {
                let range = taken.swap_remove(rng.usize(..taken.len()));
                is_taken[range.start as usize..range.end as usize].fill(false);
                free.give_back(range);
            } else if let Some(range) = free.take(len) {
                assert!(range.clone().all(|at| !std::mem::replace(&mut is_taken[at as usize], true)));
                taken.push(range);
            } else {
                assert!(is_taken.windows(len as usize).all(|window| window.contains(&true)));
            }
            assert_eq!(free.is_all_free(), taken.is_empty());
        }
        taken.into_iter().for_each(|range| free.give_back(range));
        assert!(free.is_all_free());
    }
}
