//! Plays a proof's strategy against every legal defence, on the plain rules.
//!
//! The invariant: the attacker's move is accepted only if it wins, or if the defender cannot win at once and each
//! legal reply leaves either a five or a step that is accepted in turn.

use std::sync::Mutex;

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use thiserror::Error;

use super::board::Board;
use super::memo::Memo;
use super::{Answers, Proof, StepId};
use crate::game::{Colour, IllegalMove};
use crate::grid::Point;

/// Replies that lead to this many defences between them are shared out among the threads.
const SHARED_WORK: f64 = 1e5;
/// Each level of sharing takes much stack, and these are enough to keep all threads busy.
const MOST_SHARED_LEVELS: usize = 10;

/// What it took to confirm a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// The number of the defender's replies that were played out.
    pub defences: u64,
}

/// Why a proof does not hold, and after which moves.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{}{fault}", if moves.is_empty() { String::new() } else { format!("after {}: ", moves.join(" ")) })]
pub struct Flaw {
    moves: Vec<String>,
    fault: Fault,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
enum Fault {
    #[error("the game is already over")]
    GameOver,
    #[error(transparent)]
    Illegal(IllegalMove),
    #[error("the defender wins on {0}")]
    DefenderWins(String),
    #[error("the proof has no answer to this defence")]
    Unanswered,
    #[error("this move is no four, and the proof has no fallback for it")]
    NoFallback,
    #[error("this defence is no mirror image of {0}, or that has no answer of its own")]
    NoMirror(String),
}

/// A flaw gains its moves on the way back up, so a proof that holds pays nothing for them.
type Verdict = Result<(), Box<Flaw>>;

impl Proof {
    /// Checks that the strategy wins against every legal defence, and against a pass.
    ///
    /// A large proof uses all threads of the current `rayon` pool.
    pub fn verify(&self) -> Result<Checked, Flaw> {
        self.verify_with(|_| {})
    }

    /// As [`verify`](Self::verify). A large proof tells its `progress`, as the share that is done, from any thread.
    pub fn verify_with(&self, progress: impl Fn(f64) + Sync) -> Result<Checked, Flaw> {
        let area = self.position.size().area();
        let shared = Shared {
            proof: self,
            attacker: self.attacker(),
            work: self.measure(|answers, work| work_of(answers, work, area)),
            memo: Memo::new(),
            done: Mutex::new(0.0),
            progress: &progress,
        };
        let board = Board::new(&self.position);
        let mut checker = Checker { shared: &shared, board, defences: 0, share: 1.0, levels: 0 };
        checker.start().map(|()| Checked { defences: checker.defences }).map_err(|flaw| *flaw)
    }
}

/// Roughly the number of defences below `answers`. It only steers the threads and the measure of progress.
pub(super) fn work_of(answers: &Answers, work: &[f64], area: usize) -> f64 {
    let others = area.saturating_sub(answers.branches.len() + answers.mirrors.len()) as f64;
    let of = |next: StepId| 1.0 + work[next as usize];
    let branches: f64 = answers.branches.iter().map(|&(_, next)| of(next)).sum();
    (branches + answers.fallback.map_or(0.0, |next| (others + 1.0) * of(next))).min(f64::from(f32::MAX))
}

struct Shared<'a> {
    proof: &'a Proof,
    attacker: Colour,
    /// For each step.
    work: Vec<f64>,
    memo: Memo,
    done: Mutex<f64>,
    progress: &'a (dyn Fn(f64) + Sync),
}

/// After a flaw, the board is left as it was when the flaw was found.
struct Checker<'a> {
    shared: &'a Shared<'a>,
    board: Board,
    defences: u64,
    /// The share of the whole proof that this checker has yet to report or to hand on.
    share: f64,
    /// How often the work has been shared out on the way here.
    levels: usize,
}

impl Checker<'_> {
    fn start(&mut self) -> Verdict {
        let Shared { proof, attacker, .. } = *self.shared;
        if proof.position.outcome().is_some() {
            return fail(Fault::GameOver);
        }
        let dangers = self.board.fives(!attacker);
        match &proof.opening {
            Some(answers) => self.defend(answers, &dangers, &self.board.fives(attacker)),
            None => self.follow(0, &dangers),
        }
    }

    /// The attacker is to move, and `dangers` holds every point on which the defender would win.
    #[inline]
    fn follow(&mut self, id: StepId, dangers: &[Point]) -> Verdict {
        // A four is checked sooner than it is looked up.
        if self.shared.proof.step(id).answers.fallback.is_none() {
            return self.attack(id, dangers);
        }
        let visit = (id, self.board.stones());
        if !self.shared.memo.contains(&visit) {
            self.attack(id, dangers)?;
            self.shared.memo.insert(visit, self.shared.work[id as usize]);
        }
        Ok(())
    }

    fn attack(&mut self, id: StepId, dangers: &[Point]) -> Verdict {
        let (step, attacker) = (self.shared.proof.step(id), self.shared.attacker);
        if self.board.would_win(step.attack, attacker) {
            return Ok(());
        }
        if !self.board.try_play(step.attack, attacker) {
            return fail(Fault::Illegal(self.board.objection(step.attack)));
        }
        let fives = self.board.fives_through(step.attack, attacker);
        self.defend(&step.answers, dangers, &fives).map_err(|flaw| self.after(Some(step.attack), flaw))?;
        self.board.take_back(step.attack);
        Ok(())
    }

    /// The defender is to move. It can win nowhere but on `dangers`, and the attacker can on `fives`.
    #[inline(always)]
    fn defend(&mut self, answers: &Answers, dangers: &[Point], fives: &[Point]) -> Verdict {
        let attacker = self.shared.attacker;
        if let Some(&five) = dangers.iter().find(|&&point| self.board.would_win(point, !attacker)) {
            return fail(Fault::DefenderWins(self.name(five)));
        }
        let Some(&five) = fives.first() else { return self.defend_everywhere(answers) };
        // Any other reply leaves this five.
        for &block in &self.board.possible_blocks(five, attacker) {
            self.reply(block, answers, fives)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn defend_everywhere(&mut self, answers: &Answers) -> Verdict {
        let Some(fallback) = answers.fallback else { return fail(Fault::NoFallback) };
        let size = self.shared.proof.position.size();
        let work = work_of(answers, &self.shared.work, size.area());
        if work >= SHARED_WORK && self.levels < MOST_SHARED_LEVELS {
            return self.share_out(answers, fallback, work);
        }
        self.pass(fallback)?;
        for reply in size.points() {
            self.reply(reply, answers, &[])?;
        }
        Ok(())
    }

    /// Gives the pass and each reply to a checker of its own. The flaw is the one that a single thread would find.
    fn share_out(&mut self, answers: &Answers, fallback: StepId, work: f64) -> Verdict {
        let (share, shared) = (std::mem::take(&mut self.share), self.shared);
        let replies = [None].into_iter().chain(shared.proof.position.size().points().map(Some));
        let defences = Mutex::new(0);
        let check = |reply: Option<Point>| {
            let is_mirror = reply.is_some_and(|reply| answers.image_of(reply).is_some());
            let next = reply.and_then(|reply| answers.to(reply)).unwrap_or(fallback);
            let share = if is_mirror { 0.0 } else { share * (1.0 + shared.work[next as usize]) / work };
            let mut checker =
                Checker { shared, board: self.board.clone(), defences: 0, share, levels: self.levels + 1 };
            let verdict = match reply {
                Some(reply) => checker.reply(reply, answers, &[]),
                None => checker.pass(fallback),
            };
            *defences.lock().expect("no thread has panicked") += checker.defences;
            let mut done = shared.done.lock().expect("no thread has panicked");
            *done += checker.share;
            (shared.progress)(done.min(1.0));
            verdict.err()
        };
        let flaw = replies.collect::<Vec<_>>().into_par_iter().find_map_first(check);
        self.defences += defences.into_inner().expect("no thread has panicked");
        flaw.map_or(Ok(()), Err)
    }

    fn pass(&mut self, fallback: StepId) -> Verdict {
        self.follow(fallback, &[]).map_err(|flaw| self.after(None, flaw))
    }

    /// Plays the defender's move, if it is legal. If it leaves one of the attacker's `fives`, it has lost.
    #[inline(always)]
    fn reply(&mut self, reply: Point, answers: &Answers, fives: &[Point]) -> Verdict {
        let attacker = self.shared.attacker;
        if !self.board.try_play(reply, !attacker) {
            return Ok(());
        }
        self.defences += 1;
        let verdict = if fives.iter().any(|&five| self.board.would_win(five, attacker)) {
            Ok(())
        } else if let Some(image) = answers.image_of(reply) {
            self.board.take_back(reply);
            return self.mirror(reply, image, answers).map_err(|flaw| self.after(Some(reply), flaw));
        } else if let Some(next) = answers.to(reply) {
            // The defender had no way to win before this stone, so any way that there is now comes from it.
            self.follow(next, &self.board.fives_through(reply, !attacker))
        } else {
            fail(Fault::Unanswered)
        };
        verdict.map_err(|flaw| self.after(Some(reply), flaw))?;
        self.board.take_back(reply);
        Ok(())
    }

    /// The rules are symmetric, so a reply loses if its image does, and that is checked in its own turn.
    fn mirror(&self, reply: Point, image: Point, answers: &Answers) -> Verdict {
        let holds = answers.image_of(image).is_none() && self.board.is_mirror(reply, image);
        if holds { Ok(()) } else { fail(Fault::NoMirror(self.name(image))) }
    }

    #[cold]
    fn after(&self, point: Option<Point>, mut flaw: Box<Flaw>) -> Box<Flaw> {
        flaw.moves.insert(0, point.map_or("pass".to_owned(), |point| self.name(point)));
        flaw
    }

    fn name(&self, point: Point) -> String {
        self.shared.proof.position.size().name(point)
    }
}

#[cold]
fn fail(fault: Fault) -> Verdict {
    Err(Box::new(Flaw { moves: Vec::new(), fault }))
}
