//! A hint to the cache, for boards too large to stay in it.

/// Starts to fetch `item`, and does not wait for it. It does nothing but on x86 and Arm.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    let address: *const T = item;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch neither faults nor changes memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    // Arm's intrinsic for this is not stable.
    #[cfg(target_arch = "aarch64")]
    // SAFETY: `prfm` is in Armv8.0, and neither faults nor changes memory, a register or a flag.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}
