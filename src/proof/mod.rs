//! Proofs of a forced win, and their checker.
//!
//! A proof is the attacker's strategy: a list of steps, each a move with the step that follows each defence.
//! It stays small in four ways. A four needs answers only to the replies that stop it. Any other move has one
//! *fallback*, which answers every reply without a branch of its own. Replies that are mirror images share an answer.
//! Equal steps are stored once.
//!
//! Nothing here trusts the solvers. [`Proof::verify`] replays the strategy on the plain rules alone.

mod board;
mod builder;
mod check;
mod cursor;
mod line;
mod memo;
mod outline;
mod text;
mod unfold;

pub(crate) use builder::{Builder, Start};
pub use check::{Checked, Flaw};
pub use text::ReadError;
pub(crate) use unfold::PROVED;
#[cfg(feature = "study")]
pub(crate) use unfold::{LOSING_MOVE, WINNING_MOVE};

use crate::game::{Colour, Position};
use crate::grid::Point;

/// A claim that one side, the attacker, wins a position, with the strategy that backs it.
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
    /// What answers the first move, if the defender is to make it. Otherwise play starts with the first step.
    opening: Option<Answers>,
    /// Each refers only to later ones.
    steps: Vec<Step>,
}

/// A step's place in its proof.
pub(crate) type StepId = u32;

/// A move of the attacker's, and what follows it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub attack: Point,
    pub answers: Answers,
}

/// The attacker's answer to each move that the defender has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Answers {
    pub branches: Box<[(Point, StepId)]>,
    /// In a symmetric position, replies that are answered like their image, each with that image.
    pub mirrors: Box<[(Point, Point)]>,
    /// What follows a pass, or any other reply.
    pub fallback: Option<StepId>,
}

impl Proof {
    /// The position that is won.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The side that wins, which need not be the side to move.
    pub fn attacker(&self) -> Colour {
        if self.opening.is_some() { !self.position.turn() } else { self.position.turn() }
    }

    /// The number of distinct steps, which is a measure of the proof's size.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    fn step(&self, id: StepId) -> &Step {
        &self.steps[id as usize]
    }

    /// A measure of each step, which may depend on those of the steps that follow it.
    fn measure<T: Clone + Default>(&self, of: impl Fn(&Answers, &[T]) -> T) -> Vec<T> {
        let mut measures = vec![T::default(); self.steps.len()];
        for (index, step) in self.steps.iter().enumerate().rev() {
            measures[index] = of(&step.answers, &measures);
        }
        measures
    }
}

impl Step {
    pub fn renumbered(&self, number: impl FnMut(StepId) -> StepId) -> Self {
        Self { attack: self.attack, answers: self.answers.renumbered(number) }
    }
}

impl Answers {
    /// The step that follows a `reply` that is none of the mirrors.
    #[inline]
    pub fn to(&self, reply: Point) -> Option<StepId> {
        self.branches.iter().find(|&&(point, _)| point == reply).map(|&(_, next)| next).or(self.fallback)
    }

    pub fn successors(&self) -> impl Iterator<Item = StepId> {
        self.branches.iter().map(|&(_, next)| next).chain(self.fallback)
    }

    fn image_of(&self, reply: Point) -> Option<Point> {
        self.mirrors.iter().find(|&&(point, _)| point == reply).map(|&(_, image)| image)
    }

    fn renumbered(&self, mut number: impl FnMut(StepId) -> StepId) -> Self {
        let branches = self.branches.iter().map(|&(reply, next)| (reply, number(next))).collect();
        Self { branches, mirrors: self.mirrors.clone(), fallback: self.fallback.map(number) }
    }
}
