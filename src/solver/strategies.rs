//! Every step that has been found, each stored once, for all threads to read.
//!
//! A step says nothing of the position that it wins. It is a *strategy*, which may be tried anywhere.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ahash::{AHashMap, RandomState};

use super::locked;
use crate::grid::{Bitboard, Point, Size};
use crate::proof::{Answers, Proof, Step, StepId};
use crate::prover::VcfLine;

/// What a step takes besides its branches: here, in the index, in a journal's numbering, and in the finished proof.
const BYTES_PER_STEP: usize = 260;
const BYTES_PER_BRANCH: usize = 2 * size_of::<(Point, StepId)>();

pub struct Strategy {
    pub step: Step,
    /// The number of moves other than fours that it takes to beat every defence. Replay and `verify` pay for each.
    pub weight: f32,
    /// The same moves, if they are all fours.
    pub fours: Option<Box<VcfLine>>,
}

/// Each step refers only to earlier ones.
pub struct Strategies<const WORDS: usize> {
    all: boxcar::Vec<Strategy>,
    /// By the step's hash. Two steps with the same hash are merely not shared.
    index: Mutex<AHashMap<u64, StepId>>,
    hasher: RandomState,
    bytes: AtomicUsize,
    size: Size,
}

impl<const WORDS: usize> Strategies<WORDS> {
    pub fn new(size: Size) -> Self {
        Self {
            all: boxcar::Vec::new(),
            index: Mutex::default(),
            hasher: RandomState::new(),
            bytes: 0.into(),
            size,
        }
    }

    #[inline]
    pub fn get(&self, id: StepId) -> &Strategy {
        &self.all[id as usize]
    }

    pub fn weight(&self, id: StepId) -> f32 {
        self.get(id).weight
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub fn add(&self, step: Step) -> StepId {
        let (hash, mut index) = (self.hasher.hash_one(&step), locked(&self.index));
        if let Some(&id) = index.get(&hash).filter(|&&id| self.get(id).step == step) {
            return id;
        }
        let branches = step.answers.branches.len() + step.answers.mirrors.len();
        self.bytes.fetch_add(BYTES_PER_STEP + branches * BYTES_PER_BRANCH, Relaxed);
        let (weight, fours) = (self.weigh(&step.answers), self.as_fours(&step));
        let id = self.all.push(Strategy { step, weight, fours }) as StepId;
        index.insert(hash, id);
        id
    }

    pub fn add_fours(&self, win: &VcfLine) -> StepId {
        win.to_steps::<WORDS>(&mut |step| self.add(step))
    }

    /// Adds a proof in which the attacker is to move, and returns its first step.
    pub fn add_proof(&self, proof: &Proof) -> StepId {
        let mut ids = vec![0; proof.step_count()];
        for (index, step) in proof.steps().iter().enumerate().rev() {
            ids[index] = self.add(step.renumbered(|next| ids[next as usize]));
        }
        ids[0]
    }

    fn weigh(&self, answers: &Answers) -> f32 {
        let others = self.size.area().saturating_sub(answers.branches.len() + answers.mirrors.len());
        let branches: f32 = answers.branches.iter().map(|&(_, next)| self.weight(next)).sum();
        branches + answers.fallback.map_or(0.0, |next| 1.0 + others as f32 * self.weight(next))
    }

    fn as_fours(&self, Step { attack, answers }: &Step) -> Option<Box<VcfLine>> {
        let cell = Bitboard::<WORDS>::cell;
        let block =
            |&(block, next): &(Point, StepId)| Some((cell(block), self.get(next).fours.as_deref()?.clone()));
        let is_four = answers.fallback.is_none() && answers.mirrors.is_empty();
        let blocks = is_four.then(|| answers.branches.iter().map(block).collect::<Option<_>>())??;
        Some(Box::new(VcfLine { attack: cell(*attack), blocks }))
    }
}

/// The answers to the replies that have been `beaten`. Those that the `fallback` beats need no branch.
pub fn answers(mut beaten: Vec<(Point, StepId)>, fallback: Option<StepId>) -> Answers {
    beaten.retain(|&(_, next)| Some(next) != fallback);
    beaten.sort_unstable();
    Answers { branches: beaten.into(), fallback, ..Answers::default() }
}
