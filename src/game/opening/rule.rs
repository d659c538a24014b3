//! The opening rules, each as a list of steps.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use crate::game::Colour::{self, Black, White};
use crate::game::Rule;
use crate::grid::{Point, Size};
use crate::quoting::excerpt;
use Area::{Anywhere, Outside, Within};
use Step::{Count, Keep, Offer, Stone, Swap};

/// How a tournament game begins, so that neither player gains by starting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpeningRule {
    /// Black starts at the centre, and plays the third stone outside the central 5x5.
    Pro,
    /// The same, outside the central 7x7.
    LongPro,
    /// One player sets three stones, and the other picks a colour.
    Swap,
    /// The same, but the other may add two stones and hand the choice back.
    Swap2,
    /// One of the 26 openings, a swap, a fourth stone, and an offer of two fifth moves.
    Rif,
    /// As RIF, but the opening comes with the number of fifth moves.
    Yamaguchi,
    /// Soosyrv-8: as RIF, but the fourth stone comes with the number of fifth moves, and a second swap follows.
    Soosyrv,
    /// Taraguchi-10: a swap after each of five stones, or an offer of ten fifth moves.
    Taraguchi,
}

/// Text that names no [`OpeningRule`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not an opening rule: choose from {names}", names = OpeningRule::ALL.map(OpeningRule::name).join(", "))]
pub struct OpeningRuleError(String);

/// One decision in an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// To place the next stone, whichever colour it has.
    Stone(Area),
    /// To swap colours or to stay, or to take a third way if there is one.
    Swap(Option<ThirdWay>),
    /// To name how many fifth moves will be offered, from 1 to this.
    Count(u8),
    /// To offer fifth moves.
    Offer,
    /// To keep one of them.
    Keep,
}

/// Where a stone may go. A square is centred on the board, and given by its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// On any empty point.
    Anywhere,
    /// In the square.
    Within(u8),
    /// Not in the square.
    Outside(u8),
}

/// What a player may do instead of choosing a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThirdWay {
    /// In swap2, to add two stones and hand the choice back.
    AddStones,
    /// In Taraguchi-10, to offer ten fifth moves.
    OfferMoves,
}

/// Each step is taken by the player who has that colour at the time.
pub(super) type Steps = &'static [(Colour, Step)];

const FREE_STONE: Step = Stone(Anywhere);
const SWAP: Step = Swap(None);
const FIRST: (Colour, Step) = (Black, Stone(Within(1)));
const SECOND: (Colour, Step) = (Black, Stone(Within(3)));
const THIRD: (Colour, Step) = (Black, Stone(Within(5)));

impl OpeningRule {
    /// Every opening rule.
    #[doc(hidden)]
    pub const ALL: [Self; 8] = [
        Self::Pro,
        Self::LongPro,
        Self::Swap,
        Self::Swap2,
        Self::Rif,
        Self::Yamaguchi,
        Self::Soosyrv,
        Self::Taraguchi,
    ];

    /// The name that commands and files use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pro => "pro",
            Self::LongPro => "long-pro",
            Self::Swap => "swap",
            Self::Swap2 => "swap2",
            Self::Rif => "rif",
            Self::Yamaguchi => "yamaguchi",
            Self::Soosyrv => "soosyrv",
            Self::Taraguchi => "taraguchi",
        }
    }

    /// The rule of the game that tournaments play with it.
    pub const fn usual_rule(self) -> Rule {
        match self {
            Self::Pro | Self::LongPro | Self::Swap | Self::Swap2 => Rule::Standard,
            Self::Rif | Self::Yamaguchi | Self::Soosyrv | Self::Taraguchi => Rule::Renju,
        }
    }

    /// The shortest side of a board that has room for its squares and offers.
    pub(super) const fn least_side(self) -> u8 {
        if matches!(self, Self::Swap | Self::Swap2) { Size::MIN_SIDE } else { 9 }
    }

    /// How many fifth moves are offered, where no player names the number.
    pub(super) const fn fixed_offers(self) -> Option<u8> {
        match self {
            Self::Rif => Some(2),
            Self::Taraguchi => Some(10),
            _ => None,
        }
    }

    #[rustfmt::skip]
    pub(super) const fn steps(self) -> Steps {
        match self {
            Self::Pro => &[FIRST, (White, FREE_STONE), (Black, Stone(Outside(5)))],
            Self::LongPro => &[FIRST, (White, FREE_STONE), (Black, Stone(Outside(7)))],
            Self::Swap => &[(Black, FREE_STONE), (Black, FREE_STONE), (Black, FREE_STONE), (White, SWAP)],
            Self::Swap2 => &[
                (Black, FREE_STONE), (Black, FREE_STONE), (Black, FREE_STONE), (White, Swap(Some(ThirdWay::AddStones))),
            ],
            Self::Rif => &[
                FIRST, SECOND, THIRD, (White, SWAP),
                (White, FREE_STONE), (Black, Offer), (White, Keep),
            ],
            Self::Yamaguchi => &[
                FIRST, SECOND, THIRD, (Black, Count(12)), (White, SWAP),
                (White, FREE_STONE), (Black, Offer), (White, Keep),
            ],
            Self::Soosyrv => &[
                FIRST, SECOND, THIRD, (White, SWAP),
                (White, FREE_STONE), (White, Count(8)), (Black, SWAP),
                (Black, Offer), (White, Keep),
            ],
            Self::Taraguchi => &[
                FIRST, (White, SWAP),
                (White, Stone(Within(3))), (Black, SWAP),
                THIRD, (White, SWAP),
                (White, Stone(Within(7))), (Black, Swap(Some(ThirdWay::OfferMoves))),
                (Black, Stone(Within(9))), (White, SWAP),
            ],
        }
    }
}

impl ThirdWay {
    /// They take the place of all the steps that were left.
    pub(super) const fn steps(self) -> Steps {
        match self {
            Self::AddStones => &[(White, FREE_STONE), (White, FREE_STONE), (Black, SWAP)],
            Self::OfferMoves => &[(Black, Offer), (White, Keep)],
        }
    }
}

impl Area {
    /// Does it hold `point`?
    pub fn contains(self, point: Point, size: Size) -> bool {
        let is_within = |side: u8| point.distance(size.centre()) <= side / 2;
        match self {
            Anywhere => true,
            Within(side) => is_within(side),
            Outside(side) => !is_within(side),
        }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Anywhere => write!(f, "anywhere"),
            Within(1) => write!(f, "at the centre"),
            Within(side) => write!(f, "within the central {side}x{side}"),
            Outside(side) => write!(f, "outside the central {side}x{side}"),
        }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for OpeningRule {
    type Err = OpeningRuleError;

    fn from_str(text: &str) -> Result<Self, OpeningRuleError> {
        let unknown = || OpeningRuleError(excerpt(text));
        match text.trim().to_lowercase().as_str() {
            "soosyrv-8" | "soosorv" | "soosorv-8" | "soosõrv" | "soosõrv-8" => Ok(Self::Soosyrv),
            "taraguchi-10" => Ok(Self::Taraguchi),
            name => Self::ALL.into_iter().find(|rule| rule.name() == name).ok_or_else(unknown),
        }
    }
}
