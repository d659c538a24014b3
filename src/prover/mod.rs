//! Finds forced wins, by continuous fours (VCF) or by continuous threats (VCT), and proves them.
//!
//! A *threat* is any move after which the attacker would win by fours if the defender passed. VCT uses a depth-first
//! proof-number search (df-pn). Both methods are exact: a win comes with a [`Proof`], and "no win" means that every
//! attack of that kind fails.
//!
//! ```
//! use fivefold::game::{Position, Rule};
//! use fivefold::grid::Size;
//! use fivefold::prover::{Answer, Limits, Method, solve_with};
//! use fivefold::stop::Stop;
//!
//! let size = Size::square(15)?;
//! let position = Position::from_moves(size, Rule::Freestyle, &size.parse_points("h8a1i8a4j9a7j10a10")?)?;
//! let solution = solve_with(&position, Method::Vct, &Limits::default(), &Stop::new());
//! let Answer::Win(proof) = solution.answer else { panic!("Black has a forced win") };
//! assert!(proof.verify().is_ok());
//! println!("{:?}", size.names(&proof.main_line()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod changes;
mod defences;
mod dfpn;
mod expand;
mod extract;
mod heuristic;
mod numbers;
mod select;
mod tt;
mod vcf;
mod vcf_cache;
mod vcf_line;

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

pub use budget::{Limits, Shortage};

pub(crate) use self::budget::Budget;
pub(crate) use self::changes::strongest;
pub(crate) use self::dfpn::Prover;
pub(crate) use self::vcf::Reach;
pub(crate) use self::vcf_line::{VcfLine, after, legal_blocks};
use crate::game::Position;
use crate::grid::Bitboard;
use crate::proof::Proof;
use crate::stop::Stop;

/// The moves that the attacker may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Fours alone.
    Vcf,
    /// Fours and all other threats.
    #[default]
    Vct,
}

/// Text that names no [`Method`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not a method: select vcf or vct")]
pub struct MethodError(String);

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vcf => "vcf",
            Self::Vct => "vct",
        })
    }
}

impl FromStr for Method {
    type Err = MethodError;

    fn from_str(text: &str) -> Result<Self, MethodError> {
        let named =
            [Self::Vcf, Self::Vct].into_iter().find(|method| method.to_string().eq_ignore_ascii_case(text));
        named.ok_or_else(|| MethodError(text.chars().take(40).collect()))
    }
}

/// Whether the side to move wins by a [`Method`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It does, like this.
    Win(Proof),
    /// It does not, or the game is over. It may still win by quieter moves.
    NoWin,
    /// The search ended before it could tell.
    Unknown(Shortage),
}

impl Answer {
    /// `win`, `no-win` or `unknown`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Win(_) => "win",
            Self::NoWin => "no-win",
            Self::Unknown(_) => "unknown",
        }
    }
}

/// What [`solve_with`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The answer.
    pub answer: Answer,
    /// The number of positions visited.
    pub nodes: u64,
}

/// Searches for a win for the side to move, on the calling thread.
///
/// Unless `stop` or the time ends the search, the result is repeatable. The clock is read only if there is a time limit.
pub fn solve_with(position: &Position, method: Method, limits: &Limits, stop: &Stop) -> Solution {
    solve(position, method, limits, || stop.is_requested())
}

/// Like [`solve_with`], for a caller that has to poll for its reason to stop. It is asked about every millisecond.
pub fn solve(
    position: &Position,
    method: Method,
    limits: &Limits,
    should_stop: impl Fn() -> bool,
) -> Solution {
    let budget = Budget::new(limits, &should_stop);
    if position.outcome().is_some() {
        Solution { answer: Answer::NoWin, nodes: 0 }
    } else if Bitboard::<4>::fits(position.size()) {
        solve_on::<4>(position, method, budget)
    } else {
        solve_on::<8>(position, method, budget)
    }
}

fn solve_on<const WORDS: usize>(position: &Position, method: Method, budget: Budget) -> Solution {
    let mut prover = Prover::<WORDS>::new(position, budget);
    let steps = match method {
        Method::Vcf => prover.prove_vcf(),
        Method::Vct => prover.prove_vct(),
    };
    let answer = match steps {
        Ok(Some((steps, first))) => Answer::Win(steps.finish(position.clone(), first)),
        Ok(None) => Answer::NoWin,
        Err(shortage) => Answer::Unknown(shortage),
    };
    Solution { answer, nodes: prover.budget.nodes() }
}
