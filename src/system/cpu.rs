//! Processor features, chosen at run time so that one binary runs everywhere.

/// Runs `work` compiled for `popcnt`, BMI and AVX2 where the processor has them.
///
/// Only code that is inlined into `work` gains, so mark the closure and its hot callees
/// `#[inline(always)]`. Setting `TILESOLVE_PORTABLE` forces the plain build.
#[inline(always)]
pub(crate) fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if *x86::IS_MODERN {
        // SAFETY: the processor has every feature that `run` is compiled for.
        return unsafe { x86::run(work) };
    }
    work()
}

/// Starts to fetch `slice[index]` into the cache. It is a hint: any index is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(slice: &[T], index: usize) {
    let address = slice.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 has the instruction.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    pub static IS_MODERN: LazyLock<bool> = LazyLock::new(|| {
        !super::super::is_portable()
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("avx2")
    });

    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    pub fn run<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
