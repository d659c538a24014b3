//! The choice between the prover's methods and the full solver, as commands and protocols offer it.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use super::{Options, Progress, Solution, SolveError};
use crate::game::Position;
use crate::prover;
use crate::stop::Stop;

/// The moves that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Only fours, or only threats.
    Forcing(prover::Method),
    /// Any.
    Full,
}

/// Text that names no [`Method`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not a method: select vcf, vct or full")]
pub struct MethodError(String);

impl Method {
    /// As [`solve`](super::solve). The prover takes only the limits of the `options`, and tells no progress.
    pub fn solve(
        self,
        position: &Position,
        options: &Options,
        stop: &Stop,
        progress: impl Fn(&Progress) + Sync,
    ) -> Result<Solution, SolveError> {
        let Self::Forcing(method) = self else { return super::solve(position, options, stop, progress) };
        let prover::Solution { answer, nodes } = prover::solve_with(position, method, &options.limits, stop);
        Ok(Solution { answer, progress: Progress { nodes, ..Progress::default() }, met_damage: false })
    }
}

impl Default for Method {
    fn default() -> Self {
        prover::Method::default().into()
    }
}

impl From<prover::Method> for Method {
    fn from(method: prover::Method) -> Self {
        Self::Forcing(method)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Forcing(method) => method.fmt(f),
            Self::Full => f.pad("full"),
        }
    }
}

impl FromStr for Method {
    type Err = MethodError;

    fn from_str(text: &str) -> Result<Self, MethodError> {
        let full = text.eq_ignore_ascii_case("full").then_some(Self::Full);
        full.or(text.parse().ok().map(Self::Forcing))
            .ok_or_else(|| MethodError(text.chars().take(40).collect()))
    }
}
