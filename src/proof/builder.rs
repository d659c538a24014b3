//! Assembles a proof from its last moves to its first.

use ahash::AHashMap;

use super::{Proof, Step, StepId};
use crate::game::Position;

/// The steps so far, each stored once, with the order in which they came.
#[derive(Default)]
pub(crate) struct Builder(AHashMap<Step, StepId>);

impl Builder {
    /// Adds a step whose successors have all been added.
    pub fn add(&mut self, step: Step) -> StepId {
        let fresh = self.0.len();
        *self.0.entry(step).or_insert(fresh)
    }

    /// The proof that starts with the newest step.
    pub fn finish(self, position: Position) -> Proof {
        let last = self.0.len() - 1;
        let mut numbered: Vec<_> = self.0.into_iter().collect();
        numbered.sort_unstable_by_key(|&(_, id)| last - id);
        let renumber = |(mut step, _): (Step, StepId)| {
            step.branches.iter_mut().for_each(|(_, next)| *next = last - *next);
            Step { fallback: step.fallback.map(|next| last - next), ..step }
        };
        Proof { position, steps: numbered.into_iter().map(renumber).collect() }
    }
}
