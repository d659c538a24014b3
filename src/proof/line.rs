//! The main line: the one game out of a proof that a reader would want to see.

use super::fives::{winning_points, winning_points_by};
use super::{Proof, Step, StepId};
use crate::game::{Colour, Position};
use crate::grid::Point;

impl Proof {
    /// The attacker's and the defender's moves in turn, up to the five.
    ///
    /// The defender resists for as long as it can, but plays no four merely to gain time. The line ends early if
    /// the defender has no legal move, or if the proof is false.
    pub fn main_line(&self) -> Vec<Point> {
        let lengths = self.lengths();
        let mut position = self.position.clone();
        let attacker = position.turn();
        let mut next = Some(0);
        loop {
            if let Some(&five) = winning_points(&position, attacker).first() {
                return self.moves_to(&position).chain([five]).collect();
            }
            let Some(step) = next.map(|id| &self.steps[id]) else { break };
            if position.play(step.attack).is_err() {
                break;
            }
            let reply = main_reply(step, &position, &lengths);
            let Some(reply) = reply.filter(|&reply| position.play(reply).is_ok()) else { break };
            next = step.branch(reply).or(step.fallback);
        }
        self.moves_to(&position).collect()
    }

    /// The most plies that any defence lasts, the five included.
    pub(crate) fn most_plies(&self) -> usize {
        2 * self.lengths()[0] + 3
    }

    fn moves_to(&self, later: &Position) -> impl Iterator<Item = Point> {
        later.stones()[self.position.stones().len()..].iter().map(|stone| stone.point)
    }

    /// For each step, the most steps that can follow it.
    pub(super) fn lengths(&self) -> Vec<usize> {
        let mut lengths = vec![0; self.steps.len()];
        for (id, step) in self.steps.iter().enumerate().rev() {
            lengths[id] = step.successors().map(|next| lengths[next] + 1).max().unwrap_or(0);
        }
        lengths
    }
}

/// The defence to show first in `position`, where the step's attack has just been played.
pub(super) fn main_reply(step: &Step, position: &Position, lengths: &[usize]) -> Option<Point> {
    best_branch(step, position, lengths).or_else(|| nearest_legal_reply(step, position))
}

fn best_branch(step: &Step, position: &Position, lengths: &[usize]) -> Option<Point> {
    let merit =
        |&(reply, next): &(Point, StepId)| (!makes_four(position, reply, position.turn()), lengths[next]);
    let legal = step.branches.iter().copied().filter(|&(reply, _)| position.check(reply).is_ok());
    legal.max_by_key(merit).map(|(reply, _)| reply)
}

fn makes_four(position: &Position, point: Point, colour: Colour) -> bool {
    let mut after = position.clone();
    after.place(point, colour).is_ok() && !winning_points_by(&after, point, colour).is_empty()
}

/// With no defence left, the legal move nearest to the coming five.
fn nearest_legal_reply(step: &Step, position: &Position) -> Option<Point> {
    let target = winning_points(position, !position.turn()).first().copied().unwrap_or(step.attack);
    position.legal_moves().min_by_key(|point| point.x.abs_diff(target.x) + point.y.abs_diff(target.y))
}
