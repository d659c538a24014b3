//! What is written down about one position, and how two such notes become one.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::appraisal::UNKNOWN_DISTANCE;
use super::{Appraisal, Bound, Results};
use crate::eval::Score;
use crate::grid::Point;
use crate::record::MergedComment;

/// What a study says about a position, apart from its games.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
// The fields are stored in this order.
pub struct Note {
    /// A proved result, or a mark.
    pub tag: Option<Tag>,
    /// A search's score.
    pub value: Option<Value>,
    /// The budget with which a growth has searched the position, or 0.
    pub(crate) nodes: u64,
    /// Free text.
    pub comment: String,
    /// Short texts on points of the board.
    pub labels: BTreeMap<Point, String>,
    /// How moves fared in games that only an imported book knows of.
    pub(super) book_results: BTreeMap<Point, Results>,
}

/// What is settled about a position. As in Yixin's databases, it is for the side that has **just moved**.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tag {
    /// The last move wins.
    Win,
    /// The last move loses.
    Loss,
    /// The game is a draw.
    Draw,
    /// Any other character.
    Mark(u8),
}

/// A score for the side **to move**.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Value {
    /// As [`Score::points`].
    pub points: i16,
    /// The plies searched.
    pub depth: i16,
    /// What the points say of the true score.
    pub bound: Bound,
    /// The nodes behind it, if it comes from growing a study or a book. Those compare by nodes, and are backed up.
    pub(crate) grown_with: Option<u64>,
}

impl Tag {
    /// The engine does not play a move with this mark.
    pub const AVOID: Self = Self::Mark(b'x');
    /// The engine plays a move with this mark at once.
    pub const PLAY: Self = Self::Mark(b'!');

    /// The tag that a character such as `w` stands for.
    pub fn from_character(character: u8) -> Option<Self> {
        match character.to_ascii_lowercase() {
            b'w' => Some(Self::Win),
            b'l' => Some(Self::Loss),
            b'd' => Some(Self::Draw),
            b'x' => Some(Self::AVOID),
            _ => character.is_ascii_graphic().then_some(Self::Mark(character)),
        }
    }

    /// `w`, `l`, `d` or the mark.
    pub fn character(self) -> u8 {
        match self {
            Self::Win => b'w',
            Self::Loss => b'l',
            Self::Draw => b'd',
            Self::Mark(character) => character,
        }
    }
}

impl Note {
    /// A note with only a search's score for the side to move.
    pub fn scored(score: Score, depth: usize) -> Self {
        let tag = score.is_decisive().then_some(if score.is_win() { Tag::Loss } else { Tag::Win });
        let depth = depth.try_into().unwrap_or(i16::MAX);
        let value = Value { points: score.to_stored(0), depth, bound: Bound::Exact, grown_with: None };
        Self { tag, value: Some(value), ..Self::default() }
    }

    /// How the side to move stands. The tag outranks the value, which then gives only the distance.
    pub fn appraisal(&self) -> Option<Appraisal> {
        let Value { points, depth, bound, .. } = self.value.unwrap_or_default();
        let stated = Score::from_stored(points, 0);
        let score = match self.tag {
            Some(Tag::Loss) => stated.clamp(Score::win_in(UNKNOWN_DISTANCE), Score::win_in(1)),
            Some(Tag::Win) => stated.clamp(Score::loss_in(0), Score::loss_in(UNKNOWN_DISTANCE)),
            Some(Tag::Draw) => Score::EVEN,
            _ => Score::estimate(self.value?.points.into()),
        };
        let bound = if self.is_proved() { Bound::Exact } else { bound };
        let depth = depth.try_into().unwrap_or(0);
        Some(Appraisal { score, depth, bound, is_draw: self.tag == Some(Tag::Draw) })
    }

    /// The tag, unless it is a result.
    pub fn mark(&self) -> Option<char> {
        if let Some(Tag::Mark(character)) = self.tag { Some(character.into()) } else { None }
    }

    /// Is the result a win, a loss or a draw?
    pub fn is_proved(&self) -> bool {
        matches!(self.tag, Some(Tag::Win | Tag::Loss | Tag::Draw))
    }

    /// Takes in `other`. Both comments stay, and the better result. Where the two are level, this note's stays.
    pub fn merge(&mut self, other: Self) {
        self.merge_result(&other, Ordering::is_gt);
        let mut comment = MergedComment::new(std::mem::take(&mut self.comment));
        comment.merge(&other.comment);
        self.comment = comment.into_text();
        for (point, label) in other.labels {
            self.labels.entry(point).or_insert(label);
        }
        for (point, results) in other.book_results {
            self.book_results.entry(point).or_default().keep_fuller(results);
        }
    }

    /// Takes the result of `other` if `is_enough` holds for how that compares. A proof is never overturned.
    pub(super) fn merge_result(&mut self, other: &Self, is_enough: fn(Ordering) -> bool) {
        if self.is_proved() && other.is_proved() && self.tag != other.tag {
            return;
        }
        let nodes = |note: &Self| note.value?.grown_with.filter(|_| !note.is_proved());
        let order = match nodes(other).zip(nodes(self)) {
            Some((theirs, ours)) => theirs.cmp(&ours),
            None => other.authority().cmp(&self.authority()),
        };
        if is_enough(order) {
            self.value = other.value.or(self.value);
            self.tag = other.tag.filter(|_| other.is_proved()).or(self.tag);
        }
        (self.tag, self.value) = (self.tag.or(other.tag), self.value.or(other.value));
        self.nodes = self.nodes.max(other.nodes);
    }

    fn authority(&self) -> impl Ord + use<> {
        let rank = |known: Appraisal| (known.distance().is_some(), known.depth, known.bound == Bound::Exact);
        (self.is_proved(), self.appraisal().map(rank))
    }

    /// The same note on a board whose points have been turned.
    pub(super) fn turned(self, turn: impl Fn(Point) -> Point) -> Self {
        Self {
            labels: self.labels.into_iter().map(|(point, label)| (turn(point), label)).collect(),
            book_results: self.book_results.into_iter().map(|(point, tally)| (turn(point), tally)).collect(),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(mut first: Note, second: &Note) -> Note {
        first.merge(second.clone());
        first
    }

    #[test]
    fn the_better_result_stays_in_either_order() {
        let ascending = [
            Note::default(),
            Note::scored(Score::estimate(90), 4),
            Note::scored(Score::estimate(-20), 30),
            Note { tag: Some(Tag::Loss), ..Note::default() },
            Note::scored(Score::win_in(9), 5),
        ];
        let shown = |note: Note| note.appraisal().unwrap().to_string();
        for (index, wanted) in (1..).zip(["+90", "-20", "win", "+M9"]) {
            let better = &ascending[index];
            for worse in &ascending[..index] {
                assert_eq!(shown(merged(worse.clone(), better)), wanted);
                assert_eq!(shown(merged(better.clone(), worse)), wanted);
                let once = merged(worse.clone(), better);
                assert_eq!(merged(merged(once.clone(), better), worse), once);
            }
        }
    }

    #[test]
    fn a_proof_is_not_overturned() {
        let won = Note::scored(Score::win_in(9), 5);
        assert_eq!(merged(won.clone(), &Note::scored(Score::loss_in(4), 40)), won);
    }

    #[test]
    fn a_move_is_appraised_for_the_side_that_makes_it() {
        let shown = |note: Note| note.appraisal().unwrap().for_last_move().to_string();
        assert_eq!(shown(Note::scored(Score::loss_in(6), 8)), "+M7");
        assert_eq!(shown(Note { tag: Some(Tag::Win), ..Note::default() }), "win");
        let value = Some(Value { points: 35, bound: Bound::Lower, ..Value::default() });
        assert_eq!(shown(Note { value, ..Note::default() }), "<=-35");
    }
}
