//! Plays a proof's strategy against a live defender.

use super::Proof;
use super::fives::winning_points;
use crate::game::Position;
use crate::grid::Point;

impl Proof {
    /// The attacker's move in `later`, a position that has grown from the proof's by the proof's own moves and any
    /// legal replies. There is none in any other position, or once the game is over.
    pub fn attack_in(&self, later: &Position) -> Option<Point> {
        let played = later.stones().strip_prefix(self.position.stones())?;
        let (mut position, mut next) = (self.position.clone(), Some(0));
        for [attack, reply] in played.as_chunks().0 {
            let step = &self.steps[next?];
            if attack.point != step.attack {
                return None;
            }
            position.play(attack.point).and_then(|()| position.play(reply.point)).ok()?;
            next = step.branch(reply.point).or(step.fallback);
        }
        if position != *later || position.outcome().is_some() {
            return None;
        }
        let five = winning_points(&position, position.turn()).first().copied();
        five.or(next.map(|id| self.steps[id].attack))
    }
}
