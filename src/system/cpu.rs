//! Processor features, chosen at run time so that one binary runs everywhere.

use std::sync::LazyLock;

use crate::error::Error;

/// The sets of vector instructions, each with all that those before it have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Simd {
    Off,
    Avx2,
    Avx512,
}

/// The most that `TILESOLVE_SIMD` allows.
static CAP: LazyLock<Result<Simd, Error>> =
    LazyLock::new(
        || match std::env::var_os("TILESOLVE_SIMD").filter(|name| !name.is_empty()) {
            Some(name) => Simd::named(&name.to_string_lossy()),
            None => Ok(Simd::Avx512),
        },
    );

static ALLOWED: LazyLock<Result<Simd, Error>> =
    LazyLock::new(|| Ok(CAP.clone()?.min(Simd::detected())));

impl Simd {
    pub const ALL: [Self; 3] = [Self::Off, Self::Avx2, Self::Avx512];

    fn named(text: &str) -> Result<Self, Error> {
        const NAMES: [&str; 3] = ["off", "avx2", "avx512"];
        let index = NAMES
            .iter()
            .position(|name| name.eq_ignore_ascii_case(text));
        index
            .map(|index| Self::ALL[index])
            .ok_or_else(|| Error::unknown("TILESOLVE_SIMD", text, NAMES))
    }

    /// The best that the processor has and the environment allows, or what is wrong with `TILESOLVE_SIMD`.
    #[inline]
    pub fn allowed() -> Result<Self, &'static Error> {
        ALLOWED.as_ref().copied()
    }

    /// Whether `TILESOLVE_SIMD` is `off`. That gives up huge pages too, so that this machine takes
    /// the paths that other processors and systems take.
    #[cfg(target_os = "linux")]
    pub(super) fn is_turned_off() -> bool {
        *CAP == Ok(Self::Off)
    }

    /// The best that the processor has.
    #[inline]
    pub fn detected() -> Self {
        #[cfg(target_arch = "x86_64")]
        return *x86::DETECTED;
        #[cfg(not(target_arch = "x86_64"))]
        Self::Off
    }
}

/// Runs `work` compiled for `popcnt`, BMI and AVX2 where the processor has them.
///
/// Only code that is inlined into `work` gains, so mark the closure and its hot callees
/// `#[inline(always)]`.
#[inline(always)]
pub(crate) fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if Simd::allowed().is_ok_and(|allowed| allowed >= Simd::Avx2) {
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

    use super::Simd;

    pub static DETECTED: LazyLock<Simd> = LazyLock::new(|| {
        let has_avx2 = is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("avx2");
        match has_avx2 {
            true if is_x86_feature_detected!("avx512f") => Simd::Avx512,
            true => Simd::Avx2,
            false => Simd::Off,
        }
    });

    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    pub fn run<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
