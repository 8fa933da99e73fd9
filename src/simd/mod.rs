//! Vector lanes and CPU dispatch.
//!
//! A kernel is written once, generic over a lane trait, as a [`Job`]. [`Isa::run`] compiles it for
//! each instruction set and picks one at run time. Everything between `Job::run` and an intrinsic
//! must be `#[inline(always)]`, with no closure in between: a function that stays out of line loses
//! the target features, and with them an order of magnitude.

pub(crate) mod boards;
pub(crate) mod bytes;
mod prefetch;
pub(crate) mod words;

pub(crate) use prefetch::prefetch;

/// Plain Rust, which every CPU runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portable;

/// Proof that this CPU has AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2 {
    /// AMD's CPUs before Zen 3 run `pdep` as microcode, at tens of cycles.
    has_slow_deposit: bool,
}

/// Proof that this CPU has all that [`Avx2`] proves, and AVX-512 F, BW, CD, DQ and VL.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx512 {
    /// Ice Lake and Zen 4 brought VBMI2, which compresses bytes.
    has_vbmi2: bool,
}

/// Proof that this CPU has the NEON of Armv8.0 and is little-endian. The whole program is compiled
/// for NEON, so a closure loses nothing here.
#[cfg(target_arch = "aarch64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neon(());

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Isa {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// Work to be compiled for the instruction set `S`. Mark `run` `#[inline(always)]`.
pub(crate) trait Job<S, T> {
    fn run(self, simd: S) -> T;
}

/// A [`Job`] for every instruction set of this architecture.
#[cfg(target_arch = "x86_64")]
pub(crate) trait AnyIsa<T>: Job<Portable, T> + Job<Avx2, T> + Job<Avx512, T> {}
#[cfg(target_arch = "x86_64")]
impl<T, J: Job<Portable, T> + Job<Avx2, T> + Job<Avx512, T>> AnyIsa<T> for J {}

/// A [`Job`] for every instruction set of this architecture.
#[cfg(target_arch = "aarch64")]
pub(crate) trait AnyIsa<T>: Job<Portable, T> + Job<Neon, T> {}
#[cfg(target_arch = "aarch64")]
impl<T, J: Job<Portable, T> + Job<Neon, T>> AnyIsa<T> for J {}

/// A [`Job`] for every instruction set of this architecture.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) trait AnyIsa<T>: Job<Portable, T> {}
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl<T, J: Job<Portable, T>> AnyIsa<T> for J {}

impl Isa {
    /// The instruction sets of this CPU, slowest first.
    pub(crate) fn available() -> Vec<Self> {
        [Self::Portable].into_iter().chain(detect()).collect()
    }

    pub(crate) fn best() -> Self {
        detect().pop().unwrap_or(Self::Portable)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }

    #[inline]
    pub(crate) fn run<T>(self, job: impl AnyIsa<T>) -> T {
        match self {
            Self::Portable => job.run(Portable),
            // SAFETY: only `detect` makes an `Avx2`, after it has seen the features enabled there.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => unsafe { with_avx2(job, simd) },
            // SAFETY: only `detect` makes an `Avx512`, after it has seen the features enabled there.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => unsafe { with_avx512(job, simd) },
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => with_neon(job, simd),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<T>(job: impl Job<Avx2, T>, simd: Avx2) -> T {
    job.run(simd)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
fn with_avx512<T>(job: impl Job<Avx512, T>, simd: Avx512) -> T {
    job.run(simd)
}

/// Out of line like the others, so that the job does not share its registers with the portable one.
#[cfg(target_arch = "aarch64")]
#[inline(never)]
fn with_neon<T>(job: impl Job<Neon, T>, simd: Neon) -> T {
    job.run(simd)
}

#[cfg(target_arch = "x86_64")]
fn detect() -> Vec<Isa> {
    use std::arch::is_x86_feature_detected as has;
    let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
    let avx512 = has!("avx512f")
        && has!("avx512bw")
        && has!("avx512cd")
        && has!("avx512dq")
        && has!("avx512vl");
    // Only AMD has SSE4a, and Zen 3 brought VAES.
    let has_slow_deposit = has!("sse4a") && !has!("vaes");
    let narrow = Isa::Avx2(Avx2 { has_slow_deposit });
    let has_vbmi2 = has!("avx512vbmi2");
    let wide = Isa::Avx512(Avx512 { has_vbmi2 });
    match (avx2, avx512) {
        (true, true) => vec![narrow, wide],
        (true, false) => vec![narrow],
        (false, _) => Vec::new(),
    }
}

#[cfg(target_arch = "aarch64")]
fn detect() -> Vec<Isa> {
    if cfg!(all(target_feature = "neon", target_endian = "little")) {
        vec![Isa::Neon(Neon(()))]
    } else {
        Vec::new()
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn detect() -> Vec<Isa> {
    Vec::new()
}
