//! A finished game, and the ways in which a game can fail to go on.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{ArenaError, Settings, Stones};
use crate::game::{ByColour, Colour, IllegalMove, Outcome};
use crate::record::{Property, Record};

/// A finished game, as the journal keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
    /// Its place in the schedule, from 1.
    pub number: u64,
    /// The engine that had Black, as an index into the settings.
    pub black: usize,
    pub white: usize,
    /// Every stone, opening included. A last move that broke the rules is named in `reason` instead.
    pub moves: Stones,
    /// The thinking time for each move after the opening, in microseconds.
    pub micros: Vec<u64>,
    /// The engine that won.
    pub winner: Option<usize>,
    pub ending: Ending,
    /// The ending in words.
    pub reason: String,
}

impl Game {
    pub fn engines(&self) -> ByColour<usize> {
        ByColour([self.black, self.white])
    }

    pub fn outcome(&self) -> Outcome {
        match self.winner {
            Some(engine) if engine == self.black => Outcome::Win(Colour::Black),
            Some(_) => Outcome::Win(Colour::White),
            None => Outcome::Draw,
        }
    }

    /// The game as a file or a page shows it. `names` has a name for each engine in the match.
    pub fn record(&self, settings: &Settings, names: &[String]) -> Result<Record, IllegalMove> {
        let mut record = Record::from_moves(settings.size, &self.moves.0)?;
        record.rule = Some(settings.rule);
        record.players = ByColour::from_fn(|colour| Some(names[self.engines()[colour]].clone()));
        record.result = Some(self.outcome());
        record.reason = Some(self.reason.clone());
        if let Some(notes) = record.notes_mut(0) {
            notes.properties.push(Property::new("GN", self.number.to_string()));
        }
        for (number, time) in (1..).zip(self.times()) {
            if let Some(notes) = record.notes_mut(number) {
                notes.time = time;
            }
        }
        Ok(record)
    }

    /// The time of each stone in `moves`. The opening's have none.
    pub fn times(&self) -> impl Iterator<Item = Option<Duration>> {
        let opening = self.moves.0.len().saturating_sub(self.micros.len());
        let timed = self.micros.iter().map(|&micros| Some(Duration::from_micros(micros)));
        std::iter::repeat_n(None, opening).chain(timed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Five,
    /// Black played a point that renju forbids. White can force that, so it is no forfeit.
    Foul,
    FullBoard,
    MoveLimit,
    #[serde(untagged)]
    Forfeit(Cause),
}

/// Why an engine forfeited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Timeout,
    Crash,
    IllegalMove,
    /// It answered `ERROR`.
    Error,
    Memory,
}

impl fmt::Display for Cause {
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

/// Why an engine gave no answer. Only the first case is the engine's fault, and only it decides a game.
#[derive(Debug)]
pub(super) enum Failure {
    Forfeit(Cause, String),
    /// The match is being stopped, or the runner was suspended and so lost track of the time.
    Abandoned,
    /// The runner cannot go on.
    Fatal(ArenaError),
}
