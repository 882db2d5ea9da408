//! Sharing work between threads, where the `rayon` feature is on.

/// With fewer vertices than this, handing half to another thread costs more than it saves.
const MIN_VERTICES_TO_SHARE: usize = 12_000;

/// Whether work may go to other threads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threads(pub bool);

impl Threads {
    #[inline]
    pub fn should_split(self, vertices: usize) -> bool {
        cfg!(feature = "rayon") && self.0 && vertices >= MIN_VERTICES_TO_SHARE
    }
}

#[cfg(feature = "rayon")]
pub(super) use rayon::join;

#[cfg(not(feature = "rayon"))]
pub(super) fn join<A, B>(a: impl FnOnce() -> A, b: impl FnOnce() -> B) -> (A, B) {
    (a(), b())
}
