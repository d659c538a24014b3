//! The upper tree: the moves that the engine chooses, searched depth first, with the replies shared among the threads.
//!
//! Each line has a *floor*, which is a part of the score that its last attack was chosen with. If the engine's score
//! falls below that, the attack is in doubt, and the next best is tried. A doubted attack may get another turn, with
//! longer searches and a lower floor. What was proved below it is kept.
//!
//! A move may also win, but too narrowly. So as the work below it grows, the engine gives a second opinion with a share of
//! that work, and a move that is clearly better takes over.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::advice::{Advice, nodes_for};
use super::leaves::{Facing, Recent, Sweep};
use super::node::{Attempt, Node};
use super::run::Run;
use super::strategies::answers;
use super::{Solution, locked};
use crate::game::zobrist::Key;
use crate::grid::{Bitboard, Point};
use crate::proof::{Answers, Proof, Start, Step, StepId};
use crate::prover::{Answer, Shortage};
use crate::stop::Stop;
use crate::store::{JournalError, Shard};

/// No move with a lower score is tried.
const LOWEST_FLOOR: i32 = 100;
/// A higher score is no safer, as far as floors go.
const HIGHEST_SCORE: i32 = 1800;
/// The share of a move's score that is the floor below it, and the share that a doubted move keeps.
const FLOOR_SHARE: f32 = 0.5;
const DOUBTED_SHARE: f32 = 0.6;
/// A sibling's strategy is replayed if its weight is at most this share of the nodes that the engine would search.
const REPLAY_SHARE: f32 = 0.5;
const MOST_SIBLINGS: usize = 12;
/// The prover's nodes for the first position, and for the position after a pass.
const FIRST_PROVER_NODES: u64 = 100_000;
const PASS_PROVER_NODES: u64 = 5000;
/// A second opinion is due once this many decisions lie below an attack, and again each time they are four times as many.
const FIRST_OPINION: u64 = 64;
const OPINION_NODES_PER_DECISION: u64 = 800;
/// The lead that makes another move worth the loss of the work so far.
const SWITCHING_LEAD: i32 = 200;

enum Failure {
    Doubt,
    Short(Shortage),
    Journal(JournalError),
}

/// A move that has been put forward, and how often it was doubted.
#[derive(Clone, Copy)]
struct Candidate {
    advice: Advice,
    doubts: u32,
}

impl<const WORDS: usize> Run<'_, WORDS> {
    pub fn solve(self) -> Result<Solution, JournalError> {
        let met_damage = self.open_journals()?;
        let answer = match self.solve_root() {
            Ok(start) => Answer::Win(Proof::assemble(self.position.clone(), &start, |id| {
                &self.strategies.get(id).step
            })),
            Err(Failure::Doubt) => Answer::Unknown(Shortage::Candidates),
            Err(Failure::Short(shortage)) => Answer::Unknown(shortage),
            Err(Failure::Journal(error)) => return Err(error),
        };
        let is_over =
            matches!(answer, Answer::Win(_) | Answer::Unknown(Shortage::Candidates | Shortage::OtherShards));
        self.close_journal(is_over)?;
        Ok(Solution { answer, progress: locked(&self.tracker).progress.clone(), met_damage })
    }

    /// Tries again with more effort after each doubt, for as long as the searches make use of it.
    fn solve_root(&self) -> Result<Start, Failure> {
        let mut root = Node::root(self.position, self.attacker, LOWEST_FLOOR, 0);
        loop {
            let before = self.nodes();
            let result = if self.position.turn() == self.attacker {
                self.attack(&root, &[], None).map(Start::Attack)
            } else {
                self.defend(&root).map(Start::Defence)
            };
            let is_exhausted = self.nodes() - before < nodes_for(i32::MAX, root.effort) / 4;
            if !matches!(result, Err(Failure::Doubt)) || is_exhausted {
                return result;
            }
            root.effort += 1;
        }
    }

    /// The attacker's win. If a sweep has tried the position already, it has given its `eval`.
    fn attack(&self, node: &Node, siblings: &[StepId], eval: Option<i32>) -> Result<StepId, Failure> {
        let key = Key::of(&node.position);
        let resumed = {
            let mut findings = locked(&self.findings);
            if let Some(&win) = findings.wins.get(&key) {
                return Ok(win);
            }
            findings.tries.remove(&key).filter(|advice| node.position.check(advice.attack).is_ok())
        };
        let quick = if resumed.is_some() { None } else { self.quick_win(node, siblings, eval)? };
        let win = match quick {
            Some(win) => win,
            None => {
                locked(&self.tracker).open(&node.line);
                let win = self.try_candidates(node, resumed);
                locked(&self.tracker).close(&node.line);
                win?
            }
        };
        self.note_win(&node.position, &node.line, win)?;
        Ok(win)
    }

    /// A win that needs no advice from the engine.
    fn quick_win(
        &self,
        node: &Node,
        siblings: &[StepId],
        eval: Option<i32>,
    ) -> Result<Option<StepId>, Shortage> {
        if let Some(eval) = eval {
            let most_weight = REPLAY_SHARE * nodes_for(eval, 0) as f32;
            let (fallback, others) = siblings.split_at(siblings.len().min(1));
            return self.with_leaves(&node.position, |leaves| {
                match leaves.first_to_win(fallback, f32::INFINITY)? {
                    None => leaves.first_to_win(others, most_weight),
                    win => Ok(win),
                }
            });
        }
        let win = match self.with_leaves(&node.position, |leaves| leaves.win_by_threats(None, &[]))? {
            None if node.line.is_empty() => return self.ask_prover(&node.position, FIRST_PROVER_NODES),
            None => self.ask_prover(&node.position, PASS_PROVER_NODES)?,
            win => win,
        };
        win.map(|win| self.with_leaves(&node.position, |leaves| leaves.lightened(win))).transpose()
    }

    /// Tries the engine's moves, until one is proved or all are below the floor.
    fn try_candidates(&self, node: &Node, resumed: Option<Advice>) -> Result<StepId, Failure> {
        self.review_attempts(node)?;
        let mut candidates: Vec<_> =
            resumed.map(|advice| Candidate { advice, doubts: 0 }).into_iter().collect();
        while !node.is_abandoned() {
            let doubted = candidates.iter().filter(|candidate| candidate.doubts > 0);
            let excluded: Vec<Point> =
                doubted.flat_map(|candidate| node.position.images(candidate.advice.attack)).collect();
            if candidates.iter().all(|candidate| candidate.doubts > 0) {
                candidates
                    .extend(self.next_move(node, &excluded)?.map(|advice| Candidate { advice, doubts: 0 }));
            }
            let best = candidates.iter_mut().max_by_key(|candidate| candidate.advice.score);
            let Some(best) = best.filter(|best| best.advice.score >= node.floor) else { break };
            let Candidate { advice, doubts } = *best;
            self.note_try(&node.line, advice)?;
            let (position, score) = (node.position.clone(), advice.score.min(HIGHEST_SCORE) as f32);
            let attempt = Arc::new(Attempt {
                position,
                excluded,
                advice,
                decisions: 0.into(),
                better: OnceLock::new(),
            });
            let mut next = node.after(Some(advice.attack));
            (next.floor, next.effort) = (node.floor.max((FLOOR_SHARE * score) as i32), node.effort + doubts);
            // A move that gets another turn is already known to be hard.
            let is_reviewed =
                doubts == 0 && (self.options.shard == Shard::WHOLE || !node.is_common_to_shards());
            next.attempts.extend(is_reviewed.then(|| Arc::clone(&attempt)));
            match self.defend(&next) {
                Ok(answers) => return Ok(self.strategies.add(Step { attack: advice.attack, answers })),
                Err(Failure::Doubt) => {}
                Err(failure) => return Err(failure),
            }
            *best = match attempt.better.get() {
                Some(&advice) => Candidate { advice, doubts: 0 },
                None => Candidate {
                    advice: Advice { score: (DOUBTED_SHARE * score) as i32, ..advice },
                    doubts: doubts + 1,
                },
            };
        }
        Err(Failure::Doubt)
    }

    fn next_move(&self, node: &Node, excluded: &[Point]) -> Result<Option<Advice>, Shortage> {
        self.with_engine(|engine| {
            if node.is_common_to_shards() {
                engine.clear();
            }
            self.advise(engine, &node.position, excluded, node.effort)
        })
    }

    /// Counts a decision against each attack of the line, and gets the second opinions that are due.
    fn review_attempts(&self, node: &Node) -> Result<(), Shortage> {
        for attempt in &node.attempts {
            let Attempt { position, excluded, advice, decisions, better } = &**attempt;
            let decisions = decisions.fetch_add(1, Relaxed) + 1;
            let nodes = decisions * OPINION_NODES_PER_DECISION;
            let is_due = decisions >= FIRST_OPINION
                && decisions == 4u64.pow(decisions.ilog(4))
                && nodes > 2 * advice.nodes;
            if is_due && !node.is_abandoned() {
                let ranked = self.with_engine(|engine| self.rank(engine, position, excluded, nodes))?;
                let is_same =
                    |other: &&Advice| position.images(advice.attack).any(|image| image == other.attack);
                let now = ranked.iter().find(is_same).or(ranked.last());
                if let Some((&best, _)) =
                    ranked.first().zip(now).filter(|(best, now)| best.score > now.score + SWITCHING_LEAD)
                {
                    better.get_or_init(|| best);
                }
            }
        }
        Ok(())
    }

    /// The answer to every move that the defender has.
    fn defend(&self, node: &Node) -> Result<Answers, Failure> {
        let (is_top, mut mirrors) = (node.replies == 0, node.mirrors());
        if is_top {
            let is_mirror = |reply: &Point| mirrors.iter().any(|(point, _)| point == reply);
            let replies: Vec<Point> = node.position.legal_moves().filter(|reply| !is_mirror(reply)).collect();
            let progress = &mut locked(&self.tracker).progress;
            progress.first_move = node.line.first().copied().flatten();
            (progress.defences, progress.open_defences) = (replies.len(), replies);
        }
        let fallback = match Facing::in_position(&node.position) {
            Facing::OwnFive => return Err(Failure::Doubt),
            Facing::Four => None,
            Facing::Nothing => Some(self.attack(&node.after(None), &[], None)?),
        };
        // Threats have few defences, and are of more use elsewhere without mirrors.
        if fallback.is_none_or(|fallback| self.strategies.get(fallback).fours.is_some()) {
            mirrors.clear();
        }
        let skipped = mirrors.iter().map(|&(reply, _)| Bitboard::<WORDS>::cell(reply)).collect();
        let Sweep { mut beaten, open } =
            self.with_leaves(&node.position, |leaves| leaves.sweep(fallback, skipped))?;
        if is_top {
            locked(&self.tracker).progress.open_defences = open.iter().map(|&(reply, _)| reply).collect();
        }
        beaten.extend(self.beat_all(node, &open, fallback)?);
        Ok(Answers { mirrors: mirrors.into(), ..answers(beaten, fallback) })
    }

    /// Beats the replies that a sweep has left `open`. The hardest goes alone, since it may refute the attack.
    fn beat_all(
        &self,
        node: &Node,
        open: &[(Point, i32)],
        fallback: Option<StepId>,
    ) -> Result<Vec<(Point, StepId)>, Failure> {
        let (beaten, siblings) = (Mutex::new(Vec::new()), Mutex::new(Recent::<MOST_SIBLINGS>::default()));
        let (refuted, failure) = (Stop::new(), Mutex::new(None));
        let beat = |&(reply, eval): &(Point, i32)| {
            let mut next = node.after(Some(reply));
            next.refutations.push(refuted.clone());
            if next.is_abandoned() || !next.is_in(self.options.shard) {
                return;
            }
            let hints: Vec<StepId> = fallback.into_iter().chain(locked(&siblings).0.clone()).collect();
            match self.attack(&next, &hints, Some(eval)) {
                Ok(win) => {
                    locked(&beaten).push((reply, win));
                    if Some(win) != fallback {
                        locked(&siblings).put_first(win);
                    }
                    if node.replies == 0 {
                        locked(&self.tracker).progress.open_defences.retain(|&open| open != reply);
                    }
                }
                Err(Failure::Short(Shortage::OtherShards)) => {}
                Err(error) => {
                    locked(&failure).get_or_insert(error);
                    refuted.request();
                }
            }
        };
        let (alone, shared) =
            open.split_at(if self.options.threads > 1 { open.len().min(1) } else { open.len() });
        alone.iter().for_each(beat);
        if !shared.is_empty() {
            shared.iter().par_bridge().for_each(beat);
        }
        let beaten = std::mem::take(&mut *locked(&beaten));
        match locked(&failure).take() {
            Some(failure) => Err(failure),
            None if beaten.len() == open.len() => Ok(beaten),
            None if node.is_abandoned() => Err(Failure::Doubt),
            None => Err(Shortage::OtherShards.into()),
        }
    }
}

impl From<Shortage> for Failure {
    fn from(shortage: Shortage) -> Self {
        Self::Short(shortage)
    }
}

impl From<JournalError> for Failure {
    fn from(error: JournalError) -> Self {
        Self::Journal(error)
    }
}
