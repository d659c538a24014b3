//! A finished game, and the ways in which a game can fail to go on.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::stored::{as_points, as_search_notes};
use super::{MatchError, MatchSettings};
use crate::game::opening::{Action, Opening};
use crate::game::{ByColour, Colour, IllegalMove, Outcome};
use crate::grid::Point;
use crate::record::{Property, Record, SearchNote};

/// A finished game of a match. Engines are given by their index in the settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayedGame {
    /// Its place in the match, from 1.
    pub number: u64,
    /// The engine that had Black.
    pub black: usize,
    /// The engine that had White.
    pub white: usize,
    /// Every stone, opening included. A last move that broke the rules is named in `reason` instead.
    #[serde(with = "as_points")]
    pub moves: Vec<Point>,
    /// Under an opening rule, the words for its [actions](Action).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<String>,
    /// The thinking time for each move after the opening, in microseconds.
    pub(super) micros: Vec<u64>,
    /// What the engines said of those moves, if they said anything.
    #[serde(default, with = "as_search_notes", skip_serializing_if = "say_nothing")]
    pub(super) searches: Vec<SearchNote>,
    /// The engine that won.
    pub winner: Option<usize>,
    /// How it ended.
    pub ending: Ending,
    /// The ending in words.
    pub reason: String,
    /// When it ended, in seconds since 1970. Some journals lack it.
    #[serde(default)]
    pub(super) ended: Option<u32>,
    /// Black's, then White's.
    #[serde(default, skip_serializing_if = "are_none")]
    pub(super) lapses: [Lapses; 2],
}

/// What an engine did in one game that cost it nothing, but that its author should know of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Lapses {
    /// Moves that needed the tolerance.
    pub late_moves: u64,
    pub complaints: u64,
    /// The first few that differ.
    pub complaint_texts: Vec<String>,
}

fn say_nothing(searches: &[SearchNote]) -> bool {
    searches.iter().all(|search| *search == SearchNote::default())
}

fn are_none(lapses: &[Lapses; 2]) -> bool {
    lapses.iter().all(|lapses| *lapses == Lapses::default())
}

impl PlayedGame {
    /// The engine that had each colour.
    pub fn engines(&self) -> ByColour<usize> {
        ByColour([self.black, self.white])
    }

    /// How many of the moves are the opening's.
    pub(super) fn given_stones(&self) -> usize {
        self.moves.len().saturating_sub(self.micros.len())
    }

    /// The engine that lost.
    pub fn loser(&self) -> Option<usize> {
        self.winner.map(|winner| if winner == self.black { self.white } else { self.black })
    }

    /// The result, by colour.
    pub fn outcome(&self) -> Outcome {
        match self.winner {
            Some(engine) if engine == self.black => Outcome::Win(Colour::Black),
            Some(_) => Outcome::Win(Colour::White),
            None => Outcome::Draw,
        }
    }

    /// The time of each stone in `moves`. The opening's have none.
    pub fn times(&self) -> impl Iterator<Item = Option<Duration>> {
        let opening = self.given_stones();
        let timed = self.micros.iter().map(|&micros| Some(Duration::from_micros(micros)));
        std::iter::repeat_n(None, opening).chain(timed)
    }

    /// The score, depth and nodes that its engine gave for each stone in `moves`.
    pub fn searches(&self) -> impl Iterator<Item = SearchNote> {
        let unsearched = self.moves.len().saturating_sub(self.searches.len());
        std::iter::repeat_n(SearchNote::default(), unsearched).chain(self.searches.iter().copied())
    }

    /// The half points that an engine of this game got.
    pub(super) fn half_points(&self, engine: usize) -> usize {
        self.winner.map_or(1, |winner| if winner == engine { 2 } else { 0 })
    }

    /// Each engine with its lapses.
    pub(super) fn lapses(&self) -> impl Iterator<Item = (usize, &Lapses)> {
        self.engines().0.into_iter().zip(&self.lapses)
    }

    fn opening_under(&self, settings: &MatchSettings) -> Option<Opening> {
        let actions = Action::parse_all(self.opening.as_ref()?, settings.size).ok()?;
        Opening::new(settings.openings.rule()?, settings.size, settings.rule).ok()?.after(&actions).ok()
    }

    pub(super) fn record(&self, settings: &MatchSettings, names: &[String]) -> Result<Record, IllegalMove> {
        let mut record = Record::from_moves(settings.size, &self.moves)?;
        record.rule = Some(settings.rule);
        record.players = ByColour::from_fn(|colour| names.get(self.engines()[colour]).cloned());
        record.result = Some(self.outcome());
        record.reason = Some(self.reason.clone());
        if let Some(notes) = record.notes_mut(0) {
            notes.properties.push(Property::new("GN", self.number.to_string()));
        }
        self.opening_under(settings).inspect(|opening| record.set_opening(opening));
        for (number, (time, search)) in (1..).zip(self.times().zip(self.searches())) {
            if let Some(notes) = record.notes_mut(number) {
                (notes.time, notes.comment) = (time, search.to_string());
            }
        }
        Ok(record)
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The winner made a winning row.
    Five,
    /// Black played a point that renju forbids. White can force that, so it is no forfeit.
    Foul,
    /// No move was left.
    FullBoard,
    /// The game reached [`MatchSettings::draw_after`].
    MoveLimit,
    /// Both engines' scores showed a win, by [`Adjudication::resign`](super::Adjudication::resign).
    Resignation,
    /// Both engines' scores showed a draw, by [`Adjudication::draw`](super::Adjudication::draw).
    AgreedDraw,
    /// The prover found a win, by [`Adjudication::proof_nodes`](super::Adjudication::proof_nodes).
    ProvedWin,
    /// The loser did not go on.
    #[serde(untagged)]
    Forfeit(ForfeitCause),
}

impl Ending {
    /// Did an [`Adjudication`](super::Adjudication) end the game?
    pub fn is_adjudicated(self) -> bool {
        matches!(self, Self::Resignation | Self::AgreedDraw | Self::ProvedWin)
    }
}

/// Why an engine forfeited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ForfeitCause {
    /// No move came in time.
    Timeout,
    /// It exited, or closed its output.
    Crash,
    /// Its move could not be read, or could not be played.
    IllegalMove,
    /// It answered `ERROR`, and gave no move.
    Error,
    /// It used more memory than it was allowed.
    Memory,
}

impl fmt::Display for ForfeitCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Timeout => "timeout",
            Self::Crash => "crash",
            Self::IllegalMove => "illegal move",
            Self::Error => "error",
            Self::Memory => "memory",
        })
    }
}

/// The verdict on a game.
pub(super) struct GameEnd {
    pub winner: Option<Colour>,
    pub ending: Ending,
    pub reason: String,
}

/// Why an engine gave no answer. Only the first case is the engine's fault, and only it decides a game.
#[derive(Debug)]
pub(super) enum Failure {
    Forfeit(ForfeitCause, String),
    /// The match is being stopped, or the runner was suspended and so lost track of the time.
    Abandoned,
    /// The runner cannot go on.
    Fatal(MatchError),
}
