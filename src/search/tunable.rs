//! Parameters that are constants in a normal build, and options in a build with the `tune` feature.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::parameters::ALL;

/// Declares each `NAME: Type = number;` as a [`Tunable`], and lists them in `ALL`.
macro_rules! tunable {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $default:literal;)*) => {
        $(
            $(#[$doc])*
            pub static $name: super::tunable::Tunable<$type> = super::tunable::Tunable::new(stringify!($name), $default);
        )*
        pub static ALL: &[&super::tunable::Knob] = &[$(&$name.knob),*];
    };
}
pub(super) use tunable;

pub struct Tunable<T> {
    pub(super) knob: Knob,
    unit: PhantomData<T>,
}

/// A parameter as a protocol sees it. Its value holds for the whole process.
#[derive(Debug)]
pub struct Knob {
    name: &'static str,
    pub default: i32,
    #[cfg(feature = "tune")]
    value: AtomicI32,
}

/// Why a parameter keeps its value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KnobError {
    #[cfg(not(feature = "tune"))]
    #[error("only a build with the feature tune can set this")]
    Fixed,
    #[cfg(feature = "tune")]
    #[error("expected a number from {} to {}", .0.start(), .0.end())]
    Range(RangeInclusive<i32>),
}

impl<T: From<i32>> Tunable<T> {
    pub const fn new(name: &'static str, default: i32) -> Self {
        let knob = Knob {
            name,
            default,
            #[cfg(feature = "tune")]
            value: AtomicI32::new(default),
        };
        Self { knob, unit: PhantomData }
    }

    /// In a normal build, the compiler folds this into a constant.
    #[inline(always)]
    pub fn get(&self) -> T {
        cfg_select! {
            feature = "tune" => { self.knob.value.load(Relaxed).into() }
            _ => { self.knob.default.into() }
        }
    }
}

impl Knob {
    /// Those that this build can set.
    pub fn offered() -> &'static [&'static Self] {
        if cfg!(feature = "tune") { ALL } else { &[] }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|knob| knob.name.eq_ignore_ascii_case(name))
    }

    pub fn name(&self) -> String {
        self.name.to_ascii_lowercase()
    }

    /// The search divides by some, and its sums have room for four times the others.
    pub fn range(&self) -> RangeInclusive<i32> {
        1..=4 * self.default
    }

    #[cfg(feature = "tune")]
    pub fn set(&self, value: i32) -> Result<(), KnobError> {
        self.range()
            .contains(&value)
            .then(|| self.value.store(value, Relaxed))
            .ok_or(KnobError::Range(self.range()))
    }

    #[cfg(not(feature = "tune"))]
    pub fn set(&self, _: i32) -> Result<(), KnobError> {
        Err(KnobError::Fixed)
    }
}
