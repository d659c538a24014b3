//! Proofs of a forced win, and their checker.
//!
//! A proof is the attacker's strategy: a list of steps, each a move with the step that follows each defence.
//! It stays small in three ways. A four needs answers only to the replies that stop it. Any other threat has one
//! *fallback*, a win by fours that answers every reply without a branch of its own. Equal steps are stored once.
//!
//! Nothing here trusts the prover. [`Proof::verify`] replays the strategy on [`crate::game`] alone.

mod builder;
mod check;
mod fives;
mod follow;
mod line;
mod text;
mod unfold;

pub(crate) use builder::Builder;
pub use check::{Checked, Flaw};
pub use text::ReadError;
pub(crate) use unfold::PROVED;
#[cfg(feature = "study")]
pub(crate) use unfold::{LOSING_MOVE, WINNING_MOVE};

use crate::game::Position;
use crate::grid::Point;

/// A claim that the side to move wins, with the strategy that backs it.
///
/// It displays as the text of a proof file, and parses from the same. Only [`verify`](Self::verify) says if it holds.
///
/// ```
/// use fivefold::proof::Proof;
///
/// let text = "fivefold proof 1\nrule freestyle\nsize 15\nblack h8 i8 j8\nwhite a1 a2\nturn black\n1 k8\n";
/// assert!(text.parse::<Proof>()?.verify().is_ok());
/// assert!(text.replace("k8", "l8").parse::<Proof>()?.verify().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    position: Position,
    /// Never empty. The first is played first, and each refers only to later ones.
    steps: Vec<Step>,
}

/// A step's place in its proof.
pub(crate) type StepId = usize;

/// A move of the attacker's, and what follows it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub attack: Point,
    pub branches: Vec<(Point, StepId)>,
    /// The win by fours that follows a pass, or a reply without a branch.
    pub fallback: Option<StepId>,
}

impl Proof {
    /// The position that is won. The attacker is to move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The number of distinct steps, which is a measure of the proof's size.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }
}

impl Step {
    fn branch(&self, reply: Point) -> Option<StepId> {
        self.branches.iter().find(|&&(point, _)| point == reply).map(|&(_, next)| next)
    }

    fn successors(&self) -> impl Iterator<Item = StepId> {
        self.branches.iter().map(|&(_, next)| next).chain(self.fallback)
    }
}
