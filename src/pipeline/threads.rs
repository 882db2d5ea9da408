//! Sharing work between threads, where the `rayon` feature is on.

/// Work is cut into about this many shares for each thread, so that none is left waiting for long.
const SHARES_PER_THREAD: usize = 8;

#[cfg(all(feature = "rayon", not(target_family = "wasm")))]
mod pool {
    pub(super) use rayon::current_num_threads;
    pub(crate) use rayon::join;

    /// What may be used by several threads at once.
    pub(crate) trait Shared: Send + Sync {}
    impl<T: Send + Sync> Shared for T {}
    pub(crate) use std::marker::Send as Sent;
}

/// With only the calling thread, anything can be shared. In a browser, wgpu's types need that.
#[cfg(not(all(feature = "rayon", not(target_family = "wasm"))))]
mod pool {
    pub(super) fn current_num_threads() -> usize {
        1
    }

    pub(crate) fn join<A, B>(a: impl FnOnce() -> A, b: impl FnOnce() -> B) -> (A, B) {
        (a(), b())
    }

    pub(crate) trait Shared {}
    impl<T> Shared for T {}
    pub(crate) use Shared as Sent;
}

pub(crate) use pool::{Sent, Shared, join};

/// Whether work may go to other threads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads {
    pub are_allowed: bool,
}

impl Default for Threads {
    fn default() -> Self {
        Self { are_allowed: true }
    }
}

impl Threads {
    /// The most of `total` that one thread should take at a time, if it is to be shared at all. Up to
    /// `least` is not worth sharing.
    pub fn share_size(self, least: usize, total: impl FnOnce() -> usize) -> Option<usize> {
        // Asking for the number of threads starts them, so a small job must not.
        let total = self.are_allowed.then(total).filter(|&total| total > least)?;
        let threads = Some(pool::current_num_threads()).filter(|&threads| threads > 1)?;
        Some(least.max(total / (SHARES_PER_THREAD * threads)))
    }

    /// Calls `work` on shares of the items, going by their sizes.
    pub fn share_items<T: Shared>(
        self,
        items: &[T],
        least: usize,
        size: impl Fn(&T) -> usize + Shared,
        work: impl Fn(&[T]) + Shared,
    ) {
        match self.share_size(least, || items.iter().map(&size).sum()) {
            Some(share_size) => halve(items, share_size, &size, &work),
            None => work(items),
        }
    }
}

fn halve<T: Shared>(
    items: &[T],
    share_size: usize,
    size: &(impl Fn(&T) -> usize + Shared),
    work: &(impl Fn(&[T]) + Shared),
) {
    if items.len() < 2 || !exceeds(items.iter().map(size), share_size) {
        return work(items);
    }
    let (first, second) = items.split_at(items.len() / 2);
    join(|| halve(first, share_size, size, work), || halve(second, share_size, size, work));
}

/// Whether some sizes add up to more than a limit. It reads no more of them than it must.
pub(super) fn exceeds(mut sizes: impl Iterator<Item = usize>, limit: usize) -> bool {
    sizes.try_fold(limit, usize::checked_sub).is_none()
}
