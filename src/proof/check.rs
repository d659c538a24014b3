//! Plays a proof's strategy against every legal defence, on the plain rules.
//!
//! The invariant: the attacker's move is accepted only if it wins, or if the defender cannot win at once and each
//! legal reply leaves either a five or a step that is accepted in turn.

use ahash::AHashSet;
use thiserror::Error;

use super::fives::{possible_blocks, winning_points, winning_points_by};
use super::{Proof, Step, StepId};
use crate::game::{Colour, IllegalMove, Position};
use crate::grid::Point;

/// The most positions that one proof may lead through. Shared steps let a short file describe far more.
const MAX_POSITIONS: usize = 4_000_000;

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
    Illegal(#[from] IllegalMove),
    #[error("the defender wins on {0}")]
    DefenderWins(String),
    #[error("the proof has no answer to this defence")]
    Unanswered,
    #[error("this move is no four, and the proof has no fallback for it")]
    NoFallback,
    #[error("this move is no four, but a fallback must win by fours alone")]
    SlowFallback,
    #[error("the proof leads through more than {MAX_POSITIONS} positions, which is the limit")]
    TooLarge,
}

impl Proof {
    /// Checks that the strategy wins against every legal defence, and against a pass.
    pub fn verify(&self) -> Result<Checked, Flaw> {
        let mut checker = Checker {
            proof: self,
            position: self.position.clone(),
            attacker: self.position.turn(),
            moves: Vec::new(),
            confirmed: AHashSet::new(),
            checked: Checked::default(),
        };
        checker.start().map(|()| checker.checked).map_err(|fault| {
            let name = |point: &Option<Point>| point.map_or("pass".to_owned(), |point| checker.name(point));
            Flaw { moves: checker.moves.iter().map(name).collect(), fault }
        })
    }
}

/// Which moves the attacker may use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Attacks {
    Any,
    /// Inside a fallback. A threat there would multiply the work by the number of empty points.
    FoursOnly,
}

/// After a fault, `moves` is left as it was when the fault was found.
struct Checker<'a> {
    proof: &'a Proof,
    position: Position,
    attacker: Colour,
    /// The moves since the start, with `None` for a pass.
    moves: Vec<Option<Point>>,
    /// Steps that have held, each with the exact stones that had been added. No hash is trusted.
    confirmed: AHashSet<(StepId, Vec<Point>)>,
    checked: Checked,
}

impl Checker<'_> {
    fn start(&mut self) -> Result<(), Fault> {
        if self.position.outcome().is_some() {
            return Err(Fault::GameOver);
        }
        self.follow(0, &winning_points(&self.position, !self.attacker), Attacks::Any)
    }

    /// The attacker is to move, and `dangers` holds every point on which the defender would win.
    fn follow(&mut self, id: StepId, dangers: &[Point], attacks: Attacks) -> Result<(), Fault> {
        let step = &self.proof.steps[id];
        if attacks == Attacks::FoursOnly {
            return self.attack(step, dangers, attacks);
        }
        let visit = (id, self.added_stones());
        if !self.confirmed.contains(&visit) {
            self.attack(step, dangers, attacks)?;
            self.confirmed.insert(visit);
        }
        if self.confirmed.len() > MAX_POSITIONS { Err(Fault::TooLarge) } else { Ok(()) }
    }

    fn attack(&mut self, step: &Step, dangers: &[Point], attacks: Attacks) -> Result<(), Fault> {
        if self.position.would_win(step.attack, self.attacker) {
            return Ok(());
        }
        self.position.play(step.attack)?;
        self.moves.push(Some(step.attack));
        if let Some(&five) = dangers.iter().find(|&&point| self.position.would_win(point, !self.attacker)) {
            return Err(Fault::DefenderWins(self.name(five)));
        }
        let fives = winning_points_by(&self.position, step.attack, self.attacker);
        match attacks {
            _ if !fives.is_empty() => self.defend_four(step, &fives, attacks)?,
            Attacks::Any => self.defend_threat(step)?,
            Attacks::FoursOnly => return Err(Fault::SlowFallback),
        }
        self.take_back();
        Ok(())
    }

    /// A reply that leaves one of the `fives` has lost, and needs no branch.
    fn defend_four(&mut self, step: &Step, fives: &[Point], attacks: Attacks) -> Result<(), Fault> {
        for block in possible_blocks(&self.position, fives[0], self.attacker) {
            if self.try_reply(block) {
                if !fives.iter().any(|&five| self.position.would_win(five, self.attacker)) {
                    self.answer(block, step.branch(block).ok_or(Fault::Unanswered)?, attacks)?;
                }
                self.take_back();
            }
        }
        Ok(())
    }

    fn defend_threat(&mut self, step: &Step) -> Result<(), Fault> {
        let fallback = step.fallback.ok_or(Fault::NoFallback)?;
        self.moves.push(None);
        self.position.set_turn(self.attacker);
        self.follow(fallback, &[], Attacks::FoursOnly)?;
        self.position.set_turn(!self.attacker);
        self.moves.pop();
        for reply in self.position.size().points() {
            if self.try_reply(reply) {
                match step.branch(reply) {
                    Some(next) => self.answer(reply, next, Attacks::Any)?,
                    None => self.answer(reply, fallback, Attacks::FoursOnly)?,
                }
                self.take_back();
            }
        }
        Ok(())
    }

    /// Plays the defender's move, if it is legal.
    fn try_reply(&mut self, reply: Point) -> bool {
        let is_legal = self.position.play(reply).is_ok();
        if is_legal {
            self.moves.push(Some(reply));
            self.checked.defences += 1;
        }
        is_legal
    }

    /// The defender had no way to win before `reply`, so any way that there is now comes from that stone.
    fn answer(&mut self, reply: Point, next: StepId, attacks: Attacks) -> Result<(), Fault> {
        self.follow(next, &winning_points_by(&self.position, reply, !self.attacker), attacks)
    }

    fn take_back(&mut self) {
        self.position.undo();
        self.moves.pop();
    }

    /// The attacker's new stones in order of place, then as many of the defender's.
    fn added_stones(&self) -> Vec<Point> {
        let mut stones = self.position.stones()[self.proof.position.stones().len()..].to_vec();
        stones.sort_unstable_by_key(|stone| (stone.colour != self.attacker, stone.point));
        stones.iter().map(|stone| stone.point).collect()
    }

    fn name(&self, point: Point) -> String {
        self.position.size().name(point)
    }
}
