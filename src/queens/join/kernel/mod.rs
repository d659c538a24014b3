//! The inner loops, in a portable form and for each kind of vector that the processor may turn out to have.
//!
//! The invariant is that a [`Kernel`] exists only if this processor can run it.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::str::FromStr;

use super::diagonals::Mask;
use super::matcher::PairCounter;

/// A set of inner loops that this processor can run. All give the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// Calls the function of this name in the kernel's module.
macro_rules! dispatch {
    ($kernel:expr, $function:ident($($argument:expr),*)) => {
        match $kernel.0 {
            Instructions::Portable => portable::$function($($argument),*),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` made this kernel after detecting the features that the module enables.
            Instructions::Avx2 => unsafe { avx2::$function($($argument),*) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Instructions::Avx512 => unsafe { avx512::$function($($argument),*) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            Instructions::Neon => unsafe { neon::$function($($argument),*) },
        }
    };
}

impl Kernel {
    pub const PORTABLE: Self = Self(Instructions::Portable);

    /// The kernels that this processor can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kernels = [
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, avx512::is_detected()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, avx2::is_detected()),
            #[cfg(target_arch = "aarch64")]
            (Instructions::Neon, neon::is_detected()),
            (Instructions::Portable, true),
        ];
        kernels.into_iter().filter_map(|(instructions, detected)| detected.then_some(Self(instructions)))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "avx512",
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => "neon",
        }
    }

    /// Appends `a | b | fixed` to `out` for each pair from the two lists such that all three are disjoint.
    #[inline]
    pub fn combine(self, short: &[Mask], long: &[Mask], fixed: Mask, out: &mut Vec<Mask>) {
        dispatch!(self, combine(short, long, fixed, out));
    }

    /// Moves the masks that are free of `bits` to the front, and returns how many they are.
    pub(super) fn partition(self, masks: &mut [Mask], bits: Mask) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Instructions::Avx512 {
            // SAFETY: as in `dispatch`.
            return unsafe { avx512::partition(masks, bits) };
        }
        portable::partition(masks, bits)
    }

    /// Its lists take at most `memory` bytes.
    pub(super) fn pair_counter(self, memory: u64) -> Box<dyn PairCounter> {
        dispatch!(self, pair_counter(self, memory))
    }

    /// Runs plain loops, letting the compiler use this kernel's vectors for them.
    pub(super) fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self, vectorised(work))
    }
}

impl Default for Kernel {
    /// The fastest kernel.
    fn default() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }
}

impl FromStr for Kernel {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::available().find(|kernel| kernel.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::available().map(Self::name).collect();
            format!("this processor's kernels are: {}", names.join(", "))
        })
    }
}
