//! Asking for memory ahead of its use. A frame in an engine starts with cold caches.

use prefetch_index::prefetch_index;

const LINE_BYTES: usize = 64;
/// Further than this, the processor has noticed by itself.
const MAX_BYTES: usize = 4096;

/// Starts fetching the beginning of `items`, without waiting for it.
#[inline]
pub(crate) fn prefetch<T>(items: &[T]) {
    // An item can span several lines, so addresses are given as bytes past an empty slice.
    // `prefetch_index` takes any index, and reads nothing.
    let (base, start): (&[u8], usize) = (&[], items.as_ptr().addr());
    let end = start + size_of_val(items).min(MAX_BYTES);
    for line in start / LINE_BYTES..end.div_ceil(LINE_BYTES) {
        prefetch_index(base, (line * LINE_BYTES).wrapping_sub(base.as_ptr().addr()));
    }
}
