//! A proof as a game, with a variation for each defence.
//!
//! A proof stores equal steps once, and a game's tree cannot, so the tree may be far larger. It grows breadth first
//! up to a limit: what is left out lies deep in the side lines.

use std::collections::VecDeque;

use thiserror::Error;

use super::cursor::Cursor;
use super::{Flaw, Proof, ReadError};
use crate::game::Outcome;
use crate::grid::Point;
use crate::record::{GameFile, Record, Tip};

const MOST_ATTACKS: usize = 50_000;
/// Enough for the signature, and any comments above it.
const START_BYTES: usize = 4096;
/// The reason for the record's result.
pub(crate) const PROVED: &str = "proved";
/// The first line of the comment on each of the attacker's moves, and on each of the defender's.
pub(crate) const WINNING_MOVE: &str = "proved: win";
pub(crate) const LOSING_MOVE: &str = "proved: loss";
const OTHER_REPLIES: &str = "Any reply that has no variation loses in the same way as this pass.";
const MIRRORED_REPLIES: &str = "That is, unless it is a mirror image of a reply that has one.";
const CUT: &str = "The proof goes on from here.";

/// Why a proof file cannot be opened as a game.
#[derive(Debug, Error)]
pub(crate) enum UnfoldError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("the proof does not hold: {0}")]
    False(#[from] Flaw),
    #[error("the proof's board has walls, which no game record can hold")]
    Walls,
}

/// A place in the tree that has yet to grow.
struct Bud<'a> {
    tip: Tip,
    cursor: Cursor<'a>,
    is_main_line: bool,
}

impl Proof {
    /// The game that a proof file unfolds to, once it is verified. It is `None` for any other kind of file.
    ///
    /// `progress` is that of [`verify_with`](Self::verify_with).
    pub(crate) fn as_game_file(
        bytes: &[u8],
        progress: impl Fn(f64) + Sync,
    ) -> Option<Result<GameFile, UnfoldError>> {
        Self::check_start(&String::from_utf8_lossy(&bytes[..bytes.len().min(START_BYTES)])).ok()?;
        let read = || {
            let proof: Self = String::from_utf8_lossy(bytes).parse()?;
            if proof.position.has_walls() {
                return Err(UnfoldError::Walls);
            }
            proof.verify_with(progress)?;
            let (record, cuts) = proof.unfold(MOST_ATTACKS);
            let doubt = format!("the proof is too large to unfold whole, so {cuts} variations end early");
            Ok(GameFile::converted(record, (cuts > 0).then_some(doubt)))
        };
        Some(read())
    }

    /// The record of a proof that holds, and the number of its variations that were cut short.
    fn unfold(&self, most_attacks: usize) -> (Record, usize) {
        let (mut record, tip) = self.start();
        (record.result, record.reason) = (Some(Outcome::Win(self.attacker())), Some(PROVED.into()));
        record.notes_at(tip).comment = if self.opening.is_some() { WINNING_MOVE } else { LOSING_MOVE }.into();
        let root = Bud { tip, cursor: self.cursor(), is_main_line: true };
        let (mut buds, lengths) = (VecDeque::from([root]), self.lengths());
        let (mut attacks, mut cuts) = (0, 0);
        while let Some(bud) = buds.pop_front() {
            if attacks + buds.len() >= most_attacks && !bud.is_main_line {
                record.notes_at(bud.tip).comment.extend(["\n", CUT]);
                cuts += 1;
            } else if let Some(bud) = bud.attack(&mut record) {
                buds.extend(bud.defend(&lengths, &mut record));
            }
            attacks += 1;
        }
        (record, cuts)
    }

    /// The proof's position as moves, or as a set-up if the sides have not taken turns.
    fn start(&self) -> (Record, Tip) {
        if !self.position.has_alternated() {
            return (Record::from_setup(&self.position), Tip::ROOT);
        }
        let mut record = Record::new(self.position.size());
        record.rule = Some(self.position.rule());
        let tip = record.grow_line(self.position.stones());
        (record, tip)
    }
}

impl Bud<'_> {
    /// Adds the attacker's move, if it is to move. There is no bud after a five.
    fn attack(self, record: &mut Record) -> Option<Self> {
        let Some(point) = self.cursor.attack() else { return Some(self) };
        let tip = record.grow(self.tip, self.cursor.position.turn(), Some(point));
        record.notes_at(tip).comment = WINNING_MOVE.into();
        Some(Self { tip, cursor: self.cursor.after_attack()?, ..self })
    }

    /// Adds each defence.
    fn defend(self, lengths: &[usize], record: &mut Record) -> Vec<Self> {
        let Some(answers) = self.cursor.answers() else { return Vec::new() };
        let first = self.cursor.main_reply(lengths);
        let others = answers.branches.iter().map(|&(reply, _)| reply).filter(|&reply| Some(reply) != first);
        let replies = first.into_iter().chain(others).map(Some).chain(answers.fallback.map(|_| None));
        let defend = |reply: Option<Point>| {
            let cursor = self.cursor.clone().after_reply(reply)?;
            let tip = record.grow(self.tip, self.cursor.position.turn(), reply);
            record.notes_at(tip).comment = match reply {
                Some(_) => LOSING_MOVE.into(),
                None if answers.mirrors.is_empty() => format!("{LOSING_MOVE}\n{OTHER_REPLIES}"),
                None => format!("{LOSING_MOVE}\n{OTHER_REPLIES} {MIRRORED_REPLIES}"),
            };
            Some(Self { tip, cursor, is_main_line: self.is_main_line && reply == first })
        };
        replies.filter_map(defend).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_limit_only_side_lines_are_cut() {
        let text = "fivefold proof 1\nrule freestyle\nsize 15\nblack h8 i8 j9 j10\nwhite a1 a3 a5 a7\nturn black\n\
                    1 j8 g8:2 k8:2 f8:2 *:3\n2 j7\n3 g8\n";
        let proof: Proof = text.parse().unwrap();
        assert_eq!(proof.unfold(MOST_ATTACKS).1, 0);
        let (record, cuts) = proof.unfold(1);
        assert_eq!(cuts, 3);
        assert_eq!(
            record.moves().skip(8).map(|(stone, _)| stone.point).collect::<Vec<_>>(),
            proof.main_line()
        );
    }
}
