//! Counts of wins, draws and losses.

use serde::{Deserialize, Serialize};

use crate::game::{Colour, Outcome};

/// How one side fared in some games. Those that are not counted have no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// All the games.
    pub games: u32,
    /// Those that it won.
    pub wins: u32,
    /// Those that were drawn.
    pub draws: u32,
    /// Those that it lost.
    pub losses: u32,
}

impl Results {
    /// Its share of the points, in the games that have a result.
    pub fn share(self) -> Option<f64> {
        let [wins, draws, losses] = [self.wins, self.draws, self.losses].map(f64::from);
        (wins + draws + losses > 0.0).then(|| (wins + draws / 2.0) / (wins + draws + losses))
    }

    pub(super) fn count(&mut self, outcome: Option<Outcome>, side: Colour) {
        self.games += 1;
        self.wins += u32::from(outcome == Some(Outcome::Win(side)));
        self.draws += u32::from(outcome == Some(Outcome::Draw));
        self.losses += u32::from(outcome == Some(Outcome::Win(!side)));
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
        }
    }

    /// Two counts may be of the same games, so they cannot be added.
    pub(super) fn keep_fuller(&mut self, other: Self) {
        if other.games > self.games {
            *self = other;
        }
    }
}
