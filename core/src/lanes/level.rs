//! The choice of instruction set.

use std::{fmt, str::FromStr};

use fearless_simd::Level;

/// An instruction set that this CPU can run. The default is its best.
///
/// Levels agree up to rounding: only some fuse a multiplication with an addition.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    level: Level,
}

impl SimdLevel {
    /// Every level of this CPU, best first. There is always one.
    pub fn available() -> impl Iterator<Item = Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("sse2", best.as_sse2().map(Level::Sse2)),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [(
            if cfg!(target_arch = "aarch64") { "neon" } else { "simd128" },
            (!best.is_fallback()).then_some(best),
        )];
        levels
            .into_iter()
            .chain([("scalar", best.is_fallback().then_some(best))])
            .filter_map(|(name, level)| Some(Self { name, level: level? }))
    }

    /// The name that [`FromStr`] reads, such as `avx2`.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.name
    }

    pub(crate) fn level(self) -> Level {
        self.level
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::available().next().expect("every CPU has a level")
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for SimdLevel {
    type Err = UnknownSimdLevel;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::available()
            .find(|level| level.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownSimdLevel(name.to_owned()))
    }
}

/// A name that is none of this CPU's levels.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "this CPU has no SIMD level {0:?}; it has {levels}",
    levels = SimdLevel::available().map(SimdLevel::name).collect::<Vec<_>>().join(", ")
)]
pub struct UnknownSimdLevel(String);

#[cfg(all(test, target_arch = "aarch64"))]
mod tests {
    #[test]
    fn arm_runs_on_neon() {
        assert_eq!(super::SimdLevel::default().name(), "neon");
    }
}
