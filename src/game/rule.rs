//! The rule sets, and which rows of stones win under each.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use super::Colour;
use crate::quoting::excerpt;

/// What wins, and what is forbidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row win.
    #[default]
    Freestyle,
    /// Exactly five win. A longer row is legal and does nothing.
    Standard,
    /// White wins with five or more. Black wins with exactly five, and must not commit a [`Foul`].
    Renju,
    /// Exactly five win, unless the opponent's stones touch both ends.
    Caro,
    /// As [`Caro`](Self::Caro), but six or more always win.
    CaroOverline,
}

/// Why renju forbids a move to Black. A move that makes exactly five is never a foul.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Foul {
    /// Six or more in a row.
    #[strum(to_string = "overline")]
    Overline,
    /// Two fours at once, perhaps on one line.
    #[strum(to_string = "double four")]
    DoubleFour,
    /// Two threes at once, each of which a legal move could turn into a straight four.
    #[strum(to_string = "double three")]
    DoubleThree,
}

/// Text that names no [`Rule`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not a rule: choose from {names}", names = Rule::ALL.map(Rule::name).join(", "))]
pub struct RuleError(String);

impl Rule {
    /// Every rule.
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [Self::Freestyle, Self::Standard, Self::Renju, Self::Caro, Self::CaroOverline];

    /// The name that commands and files use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Freestyle => "freestyle",
            Self::Standard => "standard",
            Self::Renju => "renju",
            Self::Caro => "caro",
            Self::CaroOverline => "caro-overline",
        }
    }

    /// The number that Gomocup's `INFO rule` uses.
    #[doc(hidden)]
    pub const fn gomocup_code(self) -> u8 {
        match self {
            Self::Freestyle => 0,
            Self::Standard => 1,
            Self::Renju => 4,
            Self::Caro => 9,
            Self::CaroOverline => 8,
        }
    }

    /// The rule for a Gomocup bit mask. Bit 2, the continuous game, changes no rule and is ignored.
    #[doc(hidden)]
    pub const fn from_gomocup_code(code: u8) -> Option<Self> {
        match code & !2 {
            0 => Some(Self::Freestyle),
            1 => Some(Self::Standard),
            4 | 5 => Some(Self::Renju),
            8 => Some(Self::CaroOverline),
            9 => Some(Self::Caro),
            _ => None,
        }
    }

    /// Can a move by `colour` be a foul?
    #[doc(hidden)]
    pub const fn has_fouls(self, colour: Colour) -> bool {
        matches!((self, colour), (Self::Renju, Colour::Black))
    }

    /// Can stones at both ends of a five spoil it?
    #[doc(hidden)]
    pub const fn is_caro(self) -> bool {
        matches!(self, Self::Caro | Self::CaroOverline)
    }

    /// Does an unbroken row of `length` stones win? It is `enclosed` if the opponent's stones touch both ends.
    #[doc(hidden)]
    pub fn row_wins(self, colour: Colour, length: usize, enclosed: bool) -> bool {
        match length {
            ..5 => false,
            5 => !(enclosed && self.is_caro()),
            _ => matches!(
                (self, colour),
                (Self::Freestyle | Self::CaroOverline, _) | (Self::Renju, Colour::White)
            ),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let named = Self::ALL.into_iter().find(|rule| rule.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| RuleError(excerpt(text)))
    }
}
