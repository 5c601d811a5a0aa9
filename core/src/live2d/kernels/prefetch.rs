//! Hints that memory will soon be used. They change no result.

use fearless_simd::Simd;

use crate::lanes::Lanes;

/// Vectors in a line of the cache.
pub(super) const LINE: usize = 2;

/// Asks for the line that holds `items[index]`. An index out of range does no harm.
#[inline(always)]
pub(super) fn prefetch<S: Simd, T>(simd: S, items: *const T, index: usize) {
    let address = items.wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(sse2, address.cast());
    }
    // Other targets have no stable hint.
    let _ = (simd, address);
}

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
