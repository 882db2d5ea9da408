//! Ranges of elements in buffers that come and go with need.
//!
//! Each new page is as large as all the others together, so there are few of them, and growing moves
//! nothing that has been written.

use std::ops::Range;

use super::driver::{BufferKind, Driver};
use super::free_ranges::FreeRanges;

const MIN_PAGE_BYTES: u64 = 1 << 18;

/// A range of elements in a page. The default is empty, and in no page.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allocation {
    pub page: usize,
    pub range: Range<u32>,
}

impl Allocation {
    pub fn len(&self) -> u32 {
        self.range.end - self.range.start
    }
}

struct Page<B> {
    /// `None` until [`Pages::create_buffers`].
    buffer: Option<B>,
    space: FreeRanges,
}

pub(super) struct Pages<B> {
    kind: BufferKind,
    element_bytes: u64,
    /// The most elements in a page, and so in an allocation.
    pub capacity: u32,
    /// The elements in all the allocations.
    pub allocated: u64,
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
            allocated: 0,
            pages: Vec::new(),
        }
    }

    /// Starts again with no pages, and returns the old ones.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { allocated: 0, pages: Vec::new(), ..*self })
    }

    /// Finds room for `len` elements, which is at most `capacity`. A new page is made large enough
    /// for `expected`: these and the others that are about to be asked for.
    pub fn allocate(&mut self, len: u32, expected: u64) -> Allocation {
        self.allocate_or_add(len, |all| expected.max(all))
    }

    /// [`allocate`](Self::allocate), but a new page is no larger than is expected.
    pub fn allocate_tightly(&mut self, len: u32, expected: u64) -> Allocation {
        self.allocate_or_add(len, |_| expected)
    }

    /// `new_size` gives the size of a new page from that of all the others.
    fn allocate_or_add(&mut self, len: u32, new_size: impl Fn(u64) -> u64) -> Allocation {
        if len == 0 {
            return Allocation::default();
        }
        let mut all = 0;
        for (number, page) in self.pages.iter_mut().enumerate() {
            let Some(Page { space, .. }) = page else { continue };
            if let Some(range) = space.take(len) {
                self.allocated += u64::from(len);
                return Allocation { page: number, range };
            }
            all += u64::from(space.capacity);
        }
        let wanted = new_size(all).max(MIN_PAGE_BYTES / self.element_bytes);
        let elements = wanted.clamp(len.into(), self.capacity.into());
        let page = Some(Page { buffer: None, space: FreeRanges::new(elements as u32) });
        match self.pages.iter_mut().find(|page| page.is_none()) {
            Some(vacant) => *vacant = page,
            None => self.pages.push(page),
        }
        self.allocate_or_add(len, new_size)
    }

    /// Gives each new page its buffer. Until then, one that turns out not to be needed has cost nothing.
    pub fn create_buffers(&mut self, driver: &impl Driver<Buffer = B>) {
        for Page { buffer, space } in self.pages.iter_mut().flatten() {
            let bytes = u64::from(space.capacity) * self.element_bytes;
            buffer.get_or_insert_with(|| driver.create_buffer(self.kind, bytes));
        }
    }

    /// Frees an allocation, and leaves it empty.
    pub fn free(&mut self, allocation: &mut Allocation) {
        let Allocation { page, range } = std::mem::take(allocation);
        if let Some(Some(page)) = self.pages.get_mut(page).filter(|_| !range.is_empty()) {
            self.allocated -= range.len() as u64;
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
        let page = self.pages[page].as_ref().expect("a page lives as long as its allocations");
        page.buffer.as_ref().expect("buffers are created before they are used")
    }

    /// Whether more than one page is in use.
    pub fn has_several(&self) -> bool {
        self.pages.iter().flatten().filter(|page| !page.space.is_all_free()).nth(1).is_some()
    }

    pub fn bytes(&self) -> u64 {
        self.pages.iter().flatten().map(|page| u64::from(page.space.capacity) * self.element_bytes).sum()
    }
}

/// What has grown once is likely to grow again, so it gets half as much again as it needs.
pub(super) fn with_headroom(needed: u32, had: u32, most: u32) -> u32 {
    if had == 0 || needed < had { needed } else { (needed + needed / 2).min(most) }
}
