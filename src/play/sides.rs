//! Which sides people play, and what follows from that.

use crate::game::{ByColour, Colour};
use crate::record::{LiveGame, Record};

const ENGINE_NAME: &str = "Fivefold";
const PERSON_NAME: &str = "Player";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum HumanSides {
    /// You move first
    Black,
    /// The engine moves first
    White,
    /// Two people play
    Both,
    /// The engine plays itself
    None,
}

impl HumanSides {
    pub fn name(self) -> &'static str {
        match self {
            Self::Black => "black",
            Self::White => "white",
            Self::Both => "both",
            Self::None => "none",
        }
    }

    pub fn include(self, colour: Colour) -> bool {
        matches!(
            (self, colour),
            (Self::Both, _) | (Self::Black, Colour::Black) | (Self::White, Colour::White)
        )
    }

    pub fn swapped(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
            Self::Both | Self::None => self,
        }
    }

    /// Names the players of a new game in which the engine takes part.
    pub fn name_players(self, record: &mut Record) {
        if self != Self::Both && record.moves().next().is_none() && record.players == ByColour::default() {
            let name = |colour| if self.include(colour) { PERSON_NAME } else { ENGINE_NAME };
            record.players = ByColour::from_fn(|colour| Some(name(colour).to_owned()));
        }
    }

    /// Goes back to a person's last turn, and returns whether there was one.
    pub fn undo(self, game: &mut LiveGame) -> bool {
        let mut earlier = game.clone();
        while earlier.undo() {
            if self.stop_at(&earlier) {
                *game = earlier;
                return true;
            }
        }
        false
    }

    /// Goes forward to a person's next turn, or as far as there are moves. It returns whether there were any.
    pub fn redo(self, game: &mut LiveGame) -> bool {
        let has_moved = game.redo();
        while !self.stop_at(game) && game.redo() {}
        has_moved
    }

    /// With no person playing, undo and redo go one move at a time.
    fn stop_at(self, game: &LiveGame) -> bool {
        self == Self::None || self.include(game.position().turn())
    }
}
