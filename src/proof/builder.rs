//! Assembles a proof from its last moves to its first.

use ahash::AHashMap;

use super::{Answers, Proof, Step, StepId};
use crate::game::Position;

/// The steps so far, each stored once, with the order in which they came.
#[derive(Default)]
pub(crate) struct Builder(AHashMap<Step, StepId>);

/// How a strategy starts, which depends on who is to move.
pub(crate) enum Start {
    Attack(StepId),
    Defence(Answers),
}

impl Builder {
    /// Adds a step whose successors have all been added.
    pub fn add(&mut self, step: Step) -> StepId {
        let fresh = self.0.len() as StepId;
        *self.0.entry(step).or_insert(fresh)
    }

    /// The proof that starts with the step `first`.
    pub fn finish(self, position: Position, first: StepId) -> Proof {
        let mut steps: Vec<_> = self.0.into_iter().collect();
        steps.sort_unstable_by_key(|&(_, id)| id);
        Proof::assemble(position, &Start::Attack(first), |id| &steps[id as usize].0)
    }
}

impl Proof {
    /// Collects the steps that `start` leads to, out of a store in which each refers only to earlier ones.
    pub(crate) fn assemble<'a>(position: Position, start: &Start, step: impl Fn(StepId) -> &'a Step) -> Self {
        let (firsts, opening) = match start {
            Start::Attack(first) => (vec![*first], None),
            Start::Defence(answers) => (answers.successors().collect(), Some(answers)),
        };
        let count = firsts.iter().max().map_or(0, |last| last + 1);
        let (mut is_used, mut numbers) = (vec![false; count as usize], vec![0; count as usize]);
        firsts.iter().for_each(|&id| is_used[id as usize] = true);
        let mut used = Vec::new();
        for id in (0..count).rev() {
            if is_used[id as usize] {
                step(id).answers.successors().for_each(|next| is_used[next as usize] = true);
                numbers[id as usize] = used.len() as StepId;
                used.push(id);
            }
        }
        let number = |id: StepId| numbers[id as usize];
        Self {
            position,
            opening: opening.map(|answers| answers.renumbered(number)),
            steps: used.into_iter().map(|id| step(id).renumbered(number)).collect(),
        }
    }
}
