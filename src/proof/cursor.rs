//! Plays a proof's strategy against a live defender.

use super::board::Board;
use super::{Answers, Proof, StepId};
use crate::game::{Content, Position};
use crate::grid::{Point, Symmetry};

/// A game that has kept to a proof so far.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    proof: &'a Proof,
    pub position: Position,
    /// Takes the game's points to the proof's.
    frame: Symmetry,
    stage: Stage<'a>,
}

#[derive(Clone, Copy)]
enum Stage<'a> {
    /// There is no step after a reply that leaves a five.
    Attack(Option<StepId>),
    Defend(&'a Answers),
}

impl Proof {
    /// The attacker's move in `later`, a position that has grown from the proof's by the proof's own moves and any
    /// legal replies, or a mirror image of one. There is none in any other position, or once the game is over.
    pub fn attack_in(&self, later: &Position) -> Option<Point> {
        let (start, size) = (&self.position, later.size());
        if (size, later.rule(), later.turn()) != (start.size(), start.rule(), self.attacker()) {
            return None;
        }
        let seen_in = |frame: Symmetry| {
            let (mut position, at_start) = (later.clone(), |point| start.content(frame.apply(point, size)));
            let is_new = |point: &Point| at_start(*point) != later.content(*point);
            let played: Vec<_> = later.stones().iter().filter(|stone| is_new(&stone.point)).collect();
            for stone in played.iter().rev() {
                position.remove(stone.point);
            }
            position.set_turn(start.turn());
            size.points().all(|point| position.content(point) == at_start(point)).then_some(())?;
            // Each reply decides the next attack, so only the defender's stones need be in their order.
            let mut cursor = Cursor { position, frame, ..self.cursor() };
            for reply in played.iter().filter(|stone| stone.colour != self.attacker()) {
                if cursor.answers().is_none() {
                    cursor
                        .attack()
                        .filter(|&point| later.content(point) == Content::Stone(self.attacker()))?;
                    cursor = cursor.after_attack()?;
                }
                cursor = cursor.after_reply(Some(reply.point))?;
            }
            cursor.attack().filter(|_| cursor.position.stones().len() == later.stones().len())
        };
        Symmetry::all(size).find_map(seen_in).filter(|_| later.outcome().is_none())
    }

    pub(super) fn cursor(&self) -> Cursor<'_> {
        let stage = self.opening.as_ref().map_or(Stage::Attack(Some(0)), Stage::Defend);
        let frame = Symmetry::eight().next().expect("the identity comes first");
        Cursor { proof: self, position: self.position.clone(), frame, stage }
    }
}

impl<'a> Cursor<'a> {
    /// The answers that the attacker has ready, if the defender is to move. Their points are the proof's.
    pub fn answers(&self) -> Option<&'a Answers> {
        if let Stage::Defend(answers) = self.stage { Some(answers) } else { None }
    }

    /// A point on which the attacker would win.
    pub fn five(&self) -> Option<Point> {
        Board::new(&self.position).fives(self.proof.attacker()).first().copied()
    }

    /// The attacker's move, if it is to move and has a legal one in the proof.
    pub fn attack(&self) -> Option<Point> {
        let Stage::Attack(next) = self.stage else { return None };
        let planned = next.map(|id| self.frame.undo(self.proof.step(id).attack, self.position.size()));
        self.five().or(planned).filter(|&point| self.position.check(point).is_ok())
    }

    /// Plays the attacker's move, unless it ends the game.
    pub fn after_attack(mut self) -> Option<Self> {
        let Stage::Attack(Some(id)) = self.stage else { return None };
        self.position.play(self.attack().filter(|_| self.five().is_none())?).ok()?;
        Some(Self { stage: Stage::Defend(&self.proof.step(id).answers), ..self })
    }

    /// Plays the defender's move if it is legal, or a pass.
    pub fn after_reply(mut self, reply: Option<Point>) -> Option<Self> {
        let (answers, size) = (self.answers()?, self.position.size());
        let Some(reply) = reply else {
            self.position.set_turn(self.proof.attacker());
            return Some(Self { stage: Stage::Attack(answers.fallback), ..self });
        };
        if let Some(image) = answers.image_of(self.frame.apply(reply, size)) {
            self.frame = Symmetry::all(size)
                .find(|&frame| frame.apply(reply, size) == image && self.looks_alike(frame))?;
        }
        self.position.play(reply).ok()?;
        Some(Self { stage: Stage::Attack(answers.to(self.frame.apply(reply, size))), ..self })
    }

    /// Does `frame` give the same picture of the position as the one in use?
    fn looks_alike(&self, frame: Symmetry) -> bool {
        let size = self.position.size();
        let seen = |frame: Symmetry, point| self.position.content(frame.undo(point, size));
        size.points().all(|point| seen(frame, point) == seen(self.frame, point))
    }
}
