//! Everything that decides which games a match holds and how they are played.
//!
//! Two runs with equal settings are parts of one match, and their games may be counted together.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Sprt, TimeControl};
use crate::game::Rule;
use crate::grid::{Point, Size};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub engines: Vec<Entrant>,
    #[serde(with = "as_text")]
    pub rule: Rule,
    #[serde(with = "as_text")]
    pub size: Size,
    /// Games for each pair of engines that meet.
    pub games: u64,
    /// Only the first engine meets the others.
    pub gauntlet: bool,
    pub openings: Openings,
    pub seed: u64,
    /// The number of stones at which a game is drawn.
    pub draw_after: Option<usize>,
    /// How late a move may be.
    #[serde(with = "as_millis", rename = "tolerance_ms")]
    pub tolerance: Duration,
    /// How long an engine may take to get ready for a game.
    #[serde(with = "as_millis", rename = "startup_ms")]
    pub startup: Duration,
    /// Every game gets new processes.
    pub restart: bool,
    pub sprt: Option<Sprt>,
}

/// How games begin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Openings {
    /// From roughly balanced openings that follow from the seed.
    Balanced,
    /// From these in turn, starting again after the last.
    Listed(Vec<Stones>),
    /// The engines place the first stones and choose their colours.
    Swap2,
}

/// Points in the order of play. They are stored as Gomocup writes them, `7,7 8,6`, which needs no board size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Stones(pub Vec<Point>);

impl From<Stones> for String {
    fn from(stones: Stones) -> Self {
        stones.0.iter().map(Point::to_string).collect::<Vec<_>>().join(" ")
    }
}

impl TryFrom<String> for Stones {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let point = |word: &str| {
            let (x, y) = word.split_once(',')?;
            Some(Point::new(x.parse().ok()?, y.parse().ok()?))
        };
        let points =
            text.split_whitespace().map(|word| point(word).ok_or(format!("'{word}' is not a point")));
        points.collect::<Result<_, _>>().map(Self)
    }
}

/// One engine, and the limits under which it plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// The program, then its arguments.
    pub command: Vec<String>,
    pub protocol: Protocol,
    /// The name that the user gave it.
    pub name: Option<String>,
    /// Its working folder.
    pub dir: Option<PathBuf>,
    #[serde(with = "as_text")]
    pub tc: TimeControl,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// In bytes.
    pub memory: Option<u64>,
    pub threads: Option<u16>,
    /// Keys and values for `INFO` or `setoption`.
    pub options: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Protocol {
    Gomocup,
    Uci,
    /// The random mover, which runs in this process.
    BuiltIn,
}

/// Stores a value as the user would write it.
mod as_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

mod as_millis {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(time.as_millis() as u64)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_millis)
    }
}
