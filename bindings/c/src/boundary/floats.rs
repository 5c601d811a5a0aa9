//! Rust assumes the default floating-point mode, and so does the promise of equal bits. Engines
//! often flush denormals on their threads, or trap on invalid operations.

/// Runs `body`, which does not unwind, in the default mode. Threads that it starts inherit that.
pub(crate) fn in_default_mode<T>(body: impl FnOnce() -> T) -> T {
    let hosts = mode::get();
    let differs = hosts & !mode::FLAGS != mode::DEFAULT;
    if differs {
        mode::set(mode::DEFAULT);
    }
    let result = apart(body);
    if differs {
        mode::set(hosts);
    }
    result
}

/// Keeps the compiler from moving arithmetic across a change of mode.
#[inline(never)]
fn apart<T>(body: impl FnOnce() -> T) -> T {
    body()
}

#[cfg(target_arch = "x86_64")]
mod mode {
    use std::arch::asm;

    pub(super) const DEFAULT: u32 = 0x1f80;
    /// They only record what has happened.
    pub(super) const FLAGS: u32 = 0x3f;

    pub(super) fn get() -> u32 {
        let mut mode = 0;
        // SAFETY: it writes only `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack)) };
        mode
    }

    pub(super) fn set(mode: u32) {
        // SAFETY: it is the mode that Rust assumes, or the host's own on the way back to it.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod mode {
    use std::arch::asm;

    pub(super) const DEFAULT: u64 = 0;
    pub(super) const FLAGS: u64 = 0;

    pub(super) fn get() -> u64 {
        let mode;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack)) };
        mode
    }

    pub(super) fn set(mode: u64) {
        // SAFETY: it is the mode that Rust assumes, or the host's own on the way back to it.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod mode {
    pub(super) const DEFAULT: u32 = 0;
    pub(super) const FLAGS: u32 = 0;

    pub(super) fn get() -> u32 {
        DEFAULT
    }

    pub(super) fn set(_: u32) {}
}
