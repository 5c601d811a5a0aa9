//! Hints that memory will soon be used. They change no result.

use fearless_simd::Level;

pub(crate) const CACHE_LINE: usize = 64;

/// Asks for the cache line at an address. One that holds nothing does no harm.
#[inline(always)]
pub(crate) fn prefetch<T>(level: Level, address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = level.as_sse2() {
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
    let _ = (level, address);
}
