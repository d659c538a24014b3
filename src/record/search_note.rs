//! What an engine said of the search behind a move, as one line of the move's comment.

use std::fmt;
use std::str::FromStr;

use super::Notes;

/// An engine's own score, depth and nodes for a move. It reads like `score +35, depth 12, nodes 20000`.
///
/// ```
/// use fivefold::record::{Notes, ReportedScore};
///
/// let mut notes = Notes::default();
/// notes.comment = "score -M6, depth 9\nToo late.".into();
/// let search = notes.search();
/// assert_eq!((search.score, search.depth, search.nodes), (Some(ReportedScore::Loss(6)), Some(9), None));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchNote {
    /// For the side that moved.
    pub score: Option<ReportedScore>,
    /// In plies.
    pub depth: Option<u32>,
    /// The positions searched.
    pub nodes: Option<u64>,
}

/// A score as an engine gives it: `+35`, `+M7` or `-M6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum ReportedScore {
    /// An estimate, on the engine's own scale.
    #[strum(to_string = "{0:+}")]
    Points(i32),
    /// A win in so many plies.
    #[strum(to_string = "+M{0}")]
    Win(u32),
    /// A loss in so many plies.
    #[strum(to_string = "-M{0}")]
    Loss(u32),
}

/// Text that is no [`SearchNote`] or [`ReportedScore`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a score such as +35 or -M6, with any depth and nodes")]
pub struct SearchNoteError;

impl ReportedScore {
    /// The points, with a forced result beyond every estimate.
    pub fn points(self) -> i32 {
        match self {
            Self::Points(points) => points.max(-i32::MAX),
            Self::Win(_) => i32::MAX,
            Self::Loss(_) => -i32::MAX,
        }
    }
}

impl Notes {
    /// What the comment says of the search behind the move, if anything.
    pub fn search(&self) -> SearchNote {
        self.comment.lines().find_map(|line| line.parse().ok()).unwrap_or_default()
    }
}

impl FromStr for ReportedScore {
    type Err = SearchNoteError;

    fn from_str(text: &str) -> Result<Self, SearchNoteError> {
        let score = match text.split_once(['M', 'm']) {
            Some(("" | "+", plies)) => plies.parse().map(Self::Win),
            Some(("-", plies)) => plies.parse().map(Self::Loss),
            _ => text.parse().map(Self::Points),
        };
        score.map_err(|_| SearchNoteError)
    }
}

impl fmt::Display for SearchNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = [
            self.score.map(|score| format!("score {score}")),
            self.depth.map(|depth| format!("depth {depth}")),
            self.nodes.map(|nodes| format!("nodes {nodes}")),
        ];
        f.write_str(&fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl FromStr for SearchNote {
    type Err = SearchNoteError;

    fn from_str(line: &str) -> Result<Self, SearchNoteError> {
        let mut note = Self::default();
        for field in line.split(", ") {
            match field.split_once(' ').ok_or(SearchNoteError)? {
                ("score", score) => note.score = Some(score.parse()?),
                ("depth", depth) => note.depth = Some(depth.parse().map_err(|_| SearchNoteError)?),
                ("nodes", nodes) => note.nodes = Some(nodes.parse().map_err(|_| SearchNoteError)?),
                _ => return Err(SearchNoteError),
            }
        }
        Ok(note)
    }
}
