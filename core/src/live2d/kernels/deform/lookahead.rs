//! Fetching an avatar's vertices before they are written.

use crate::lanes::{CACHE_LINE, Lanes};

/// Vectors in a line of the cache.
pub(super) const LINE: usize = CACHE_LINE / size_of::<Lanes>();

/// Brings an avatar's vertices into the cache a line at a time, while the kernels that come before
/// their writing are busy with arithmetic.
pub(super) struct Lookahead {
    vectors: *const Lanes,
    len: usize,
    next: usize,
}

impl Lookahead {
    pub(super) fn new(vectors: &[Lanes]) -> Self {
        Self { vectors: vectors.as_ptr(), len: vectors.len(), next: 0 }
    }

    /// The start of the next `lines` lines. Past the end, it stays at the last ones.
    #[inline(always)]
    pub(super) fn take(&mut self, lines: usize) -> *const Lanes {
        self.next = self.len.min(self.next + lines * LINE);
        self.vectors.wrapping_add(self.next.saturating_sub(lines * LINE))
    }
}
