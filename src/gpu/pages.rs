//! Ranges of elements in buffers that come and go with need.
//!
//! A full page is never copied to a larger one. Each new page is as large as all the others
//! together, so there are few of them, and nothing that has been written ever moves.

use std::ops::Range;

use super::driver::{BufferKind, Driver};
use super::free_ranges::FreeRanges;

const MIN_PAGE_BYTES: u64 = 1 << 18;

/// A range of elements in a page. The default is empty, and in no page.
#[derive(Clone, Debug, Default)]
pub(super) struct Allocation {
    pub page: usize,
    pub range: Range<u32>,
}

impl Allocation {
    pub fn len(&self) -> u32 {
        self.range.end - self.range.start
    }
}

struct Page<B> {
    buffer: B,
    space: FreeRanges,
}

pub(super) struct Pages<B> {
    kind: BufferKind,
    element_bytes: u64,
    /// The most elements in a page, and so in an allocation.
    pub capacity: u32,
    /// A page keeps its number for life; `None` is a number free to be used again.
    pages: Vec<Option<Page<B>>>,
}

impl<B> Pages<B> {
    pub fn new(kind: BufferKind, element_bytes: u32, max_page_bytes: u64) -> Self {
        let element_bytes = u64::from(element_bytes);
        Self {
            kind,
            element_bytes,
            capacity: (max_page_bytes / element_bytes).min(1 << 31) as u32,
            pages: Vec::new(),
        }
    }

    /// Finds room for `len` elements, which is at most `capacity`. A new page is made large enough
    /// for `expected`: these and the others that are about to be asked for.
    pub fn allocate(&mut self, driver: &impl Driver<Buffer = B>, len: u32, expected: u64) -> Allocation {
        if len == 0 {
            return Allocation::default();
        }
        let mut total = 0;
        for (number, page) in self.pages.iter_mut().enumerate() {
            let Some(Page { space, .. }) = page else { continue };
            if let Some(range) = space.take(len) {
                return Allocation { page: number, range };
            }
            total += u64::from(space.capacity);
        }
        let wanted = expected.max(total).max(MIN_PAGE_BYTES / self.element_bytes);
        let elements = wanted.clamp(len.into(), self.capacity.into());
        let buffer = driver.create_buffer(self.kind, elements * self.element_bytes);
        let page = Some(Page { buffer, space: FreeRanges::new(elements as u32) });
        match self.pages.iter_mut().find(|page| page.is_none()) {
            Some(vacant) => *vacant = page,
            None => self.pages.push(page),
        }
        self.allocate(driver, len, expected)
    }

    /// Frees an allocation, and leaves it empty.
    pub fn free(&mut self, allocation: &mut Allocation) {
        let Allocation { page, range } = std::mem::take(allocation);
        if let Some(Some(page)) = self.pages.get_mut(page).filter(|_| !range.is_empty()) {
            page.space.give_back(range);
        }
    }

    pub fn release_empty_pages(&mut self) {
        for page in &mut self.pages {
            page.take_if(|page| page.space.is_all_free());
        }
    }

    /// The buffer of a page that has an allocation in it.
    #[inline]
    pub fn buffer(&self, page: usize) -> &B {
        &self.pages[page].as_ref().expect("a page lives as long as its allocations").buffer
    }

    /// Whether there is more than one page.
    pub fn has_several(&self) -> bool {
        self.pages.iter().flatten().nth(1).is_some()
    }

    pub fn bytes(&self) -> u64 {
        self.pages.iter().flatten().map(|page| u64::from(page.space.capacity) * self.element_bytes).sum()
    }
}

/// What has grown once is likely to grow again, so it gets half as much again as it needs.
pub(super) fn with_headroom(needed: u32, had: u32, most: u32) -> u32 {
    if had == 0 || needed < had { needed } else { (needed + needed / 2).min(most) }
}
