//! The main line: the one game out of a proof that a reader would want to see.

use super::board::Board;
use super::cursor::Cursor;
use super::{Answers, Proof, StepId};
use crate::grid::Point;

impl Proof {
    /// The moves of both sides in turn, from the side to move up to the five.
    ///
    /// The defender resists for as long as it can, but plays no four merely to gain time. The line ends early if
    /// the defender has no legal move, or if the proof is false.
    pub fn main_line(&self) -> Vec<Point> {
        let (lengths, mut line) = (self.lengths(), Vec::new());
        let mut next = Some(self.cursor());
        while let Some(cursor) = next {
            let Some(point) = cursor.attack().or_else(|| cursor.main_reply(&lengths)) else { break };
            line.push(point);
            next = if cursor.answers().is_some() {
                cursor.after_reply(Some(point))
            } else {
                cursor.after_attack()
            };
        }
        line
    }

    /// The most plies that any defence lasts, the five included. The attacker must be to move.
    pub(crate) fn most_plies(&self) -> usize {
        2 * self.lengths()[0] + 3
    }

    /// For each step, the most steps that can follow it.
    pub(super) fn lengths(&self) -> Vec<usize> {
        self.measure(|answers, lengths| {
            answers.successors().map(|next| lengths[next as usize] + 1).max().unwrap_or(0)
        })
    }
}

impl Cursor<'_> {
    /// The defence to show first, if the defender is to move.
    pub fn main_reply(&self, lengths: &[usize]) -> Option<Point> {
        let answers = self.answers()?;
        self.best_branch(answers, lengths).or_else(|| self.nearest_legal_reply(answers))
    }

    fn best_branch(&self, answers: &Answers, lengths: &[usize]) -> Option<Point> {
        let (board, defender) = (Board::new(&self.position), self.position.turn());
        let merit = |&(reply, next): &(Point, StepId)| {
            let mut after = board.clone();
            let is_legal = after.try_play(reply, defender);
            is_legal
                .then(|| ((after.fives_through(reply, defender).is_empty(), lengths[next as usize]), reply))
        };
        answers.branches.iter().filter_map(merit).max_by_key(|&(merit, _)| merit).map(|(_, reply)| reply)
    }

    /// With no defence left, the legal move nearest to the coming five. It is no mirror, so the frame stays the proof's.
    fn nearest_legal_reply(&self, answers: &Answers) -> Option<Point> {
        let target = self.five().or_else(|| Some(self.position.stones().last()?.point))?;
        let replies = self.position.legal_moves().filter(|&reply| answers.image_of(reply).is_none());
        replies.min_by_key(|point| point.x.abs_diff(target.x) + point.y.abs_diff(target.y))
    }
}
