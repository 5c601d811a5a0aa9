//! Fills mapped memory without going through the cache.
//!
//! Only the device reads it. An ordinary copy would first fetch each line that it overwrites, which
//! takes half as long again, and would push the host's own data out of the cache.

/// Writes that are seen by all once this is dropped.
pub(crate) struct Stream<'a>(&'a mut [u8]);

impl<'a> Stream<'a> {
    pub(crate) fn new(memory: &'a mut [u8]) -> Self {
        Self(memory)
    }
}

#[cfg(not(target_arch = "x86_64"))]
impl Stream<'_> {
    pub(crate) fn write(&mut self, at: usize, bytes: &[u8]) {
        self.0[at..][..bytes.len()].copy_from_slice(bytes);
    }
}

#[cfg(target_arch = "x86_64")]
mod x86_64 {
    use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};

    use bytemuck::{Pod, Zeroable};

    use super::Stream;

    /// Streaming only part of one is slow.
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C, align(64))]
    struct CacheLine([__m128i; 4]);

    impl Stream<'_> {
        /// No byte may be written twice.
        pub(crate) fn write(&mut self, at: usize, bytes: &[u8]) {
            let (head, lines, tail) =
                bytemuck::pod_align_to_mut::<_, CacheLine>(&mut self.0[at..][..bytes.len()]);
            head.copy_from_slice(&bytes[..head.len()]);
            tail.copy_from_slice(&bytes[bytes.len() - tail.len()..]);
            let sources = bytes[head.len()..].as_chunks::<64>().0;
            let mut copy = |line: usize| {
                for (to, from) in
                    lines[line].0.iter_mut().zip(bytemuck::cast::<_, [__m128i; 4]>(sources[line]))
                {
                    // SAFETY: `to` is a reference, and we hold its memory until the fence in `drop`.
                    unsafe { _mm_stream_si128(to, from) };
                }
            };
            // The CPU reads ahead only within a page, so several places at once keep it busier.
            const PLACES: usize = 4;
            let stride = sources.len() / PLACES;
            (0..stride).for_each(|line| (0..PLACES).for_each(|place| copy(place * stride + line)));
            (PLACES * stride..sources.len()).for_each(copy);
        }
    }

    impl Drop for Stream<'_> {
        fn drop(&mut self) {
            // SAFETY: every x86-64 CPU has SSE.
            unsafe { _mm_sfence() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_length_arrives_at_any_place() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let (at, bytes) =
                (rng.usize(..100), Vec::from_iter((0..rng.usize(..900)).map(|_| rng.u8(1..))));
            let [mut found, mut expected] = [[0; 1000]; 2];
            Stream::new(&mut found).write(at, &bytes);
            expected[at..][..bytes.len()].copy_from_slice(&bytes);
            assert_eq!(found, expected);
        }
    }
}
