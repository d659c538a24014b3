//! The formats that can be written, and what each of them drops.

use std::path::Path;
use std::str::FromStr;

use thiserror::Error;

use super::{moves, plain, psq, sgf};
use crate::game::Colour;
use crate::grid::Size;
use crate::record::node::{Details, Move, NodeData};
use crate::record::{Record, text};

/// A way to write a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// SGF, which keeps everything.
    Sgf,
    /// Piskvork's .psq: the main line, with times and names.
    Psq,
    /// The plain .txt record: the size, then `turn row column piece` for each move.
    Plain,
    /// A move string such as `h8i9`, in a .pos file.
    Moves,
}

/// A name or a file extension that gives no [`Format`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not a format that can be written: choose from sgf, psq, txt, pos")]
pub struct FormatError(String);

/// A game in some format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The content of the file.
    pub text: String,
    /// What the record holds and the text does not.
    pub losses: Vec<Loss>,
}

/// Something that a format cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[non_exhaustive]
pub enum Loss {
    /// Every move from the first one at which the colours do not alternate.
    #[strum(to_string = "the moves from where the colours stop alternating")]
    MovesOutOfTurn,
    /// The whole game, since it has no moves and so leaves only an empty line.
    #[strum(to_string = "games without moves")]
    EmptyGame,
    /// All but the main line.
    #[strum(to_string = "variations")]
    Variations,
    /// That some stones were set up, and not played.
    #[strum(to_string = "set-up stones (they become moves)")]
    Setup,
    /// Passes, or a side to move that does not follow from the last stone.
    #[strum(to_string = "passes and the side to move")]
    Turn,
    /// A board size other than 15x15.
    #[strum(to_string = "the board size")]
    Size,
    /// Comments.
    #[strum(to_string = "comments")]
    Comments,
    /// Move times.
    #[strum(to_string = "move times")]
    Times,
    /// The players' names.
    #[strum(to_string = "the players' names")]
    Players,
    /// The rule.
    #[strum(to_string = "the rule")]
    Rule,
    /// The result and its reason.
    #[strum(to_string = "the result")]
    Result,
    /// Other SGF properties.
    #[strum(to_string = "labels and game details")]
    Properties,
    /// Those of them that are neither labels nor marks.
    #[strum(to_string = "game details")]
    OtherProperties,
    /// Characters that the encoding lacks.
    #[strum(to_string = "characters that the encoding lacks (they become numbers)")]
    Characters,
}

impl Format {
    /// The format that the extension of `path` stands for.
    pub fn from_path(path: &Path) -> Result<Self, FormatError> {
        path.extension().unwrap_or(path.as_os_str()).to_string_lossy().parse()
    }

    /// The usual extension, without its dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Sgf => "sgf",
            Self::Psq => "psq",
            Self::Plain => "txt",
            Self::Moves => "pos",
        }
    }

    /// Do other programs accept several games in one file, one after another?
    pub const fn holds_many_games(self) -> bool {
        matches!(self, Self::Sgf | Self::Moves)
    }

    /// Writes one game, ending with a line end.
    pub fn write(self, record: &Record) -> Written {
        if self == Self::Sgf {
            return Written { text: sgf::write(record), losses: Vec::new() };
        }
        let position = record.final_position();
        let stones = position.stones();
        let in_turn =
            (0..).zip(stones).take_while(|&(index, stone)| stone.colour == Colour::after(index)).count();
        let (text, kept) = match self {
            Self::Psq => (psq::write(record, &stones[..in_turn]), in_turn),
            Self::Moves => (moves::write(record.size(), &stones[..in_turn]), in_turn),
            _ => (plain::write(record.size(), stones), stones.len()),
        };
        let implied_turn = stones.last().map_or(Colour::Black, |stone| !stone.colour);
        let has_pass = record.main_line().any(|(_, node)| matches!(node.played, Some(Move::Pass(_))));
        let any = |test: fn(&Details) -> bool| record.nodes().iter().map(NodeData::details).any(test);
        let losses = [
            (Loss::MovesOutOfTurn, kept < stones.len()),
            (Loss::EmptyGame, self == Self::Moves && kept == 0),
            (Loss::Variations, record.has_variations()),
            (Loss::Setup, any(|details| !details.setup.is_empty())),
            (Loss::Turn, has_pass || position.turn() != implied_turn),
            (Loss::Size, self == Self::Moves && record.size() != Size::default()),
            (Loss::Comments, any(|details| !details.notes.comment.is_empty())),
            (Loss::Times, self != Self::Psq && any(|details| details.notes.time.is_some())),
            (Loss::Players, self != Self::Psq && record.players.0.iter().any(Option::is_some)),
            (Loss::Rule, record.rule.is_some()),
            (Loss::Result, record.result.is_some() || record.reason.is_some()),
            (Loss::Properties, any(|details| !details.notes.properties.is_empty())),
        ];
        Written { text, losses: losses.into_iter().filter_map(|(loss, lost)| lost.then_some(loss)).collect() }
    }
}

impl FromStr for Format {
    type Err = FormatError;

    fn from_str(name: &str) -> Result<Self, FormatError> {
        match name.to_ascii_lowercase().as_str() {
            "sgf" => Ok(Self::Sgf),
            "psq" => Ok(Self::Psq),
            "txt" => Ok(Self::Plain),
            "pos" | "moves" => Ok(Self::Moves),
            _ => Err(FormatError(text::excerpt(name))),
        }
    }
}
