//! Picks games by a player, a colour and a result.

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::game::{ByColour, Colour, Outcome};
use crate::study::name_matcher;

#[derive(Clone, Debug, clap::Args)]
pub struct GameFilter {
    /// Only the games of a player whose name has these words, in any order and letter case
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// Only those in which the player had this colour: black or white
    #[arg(long, value_name = "SIDE", alias = "color")]
    colour: Option<Colour>,
    /// Only those with this result for the player, or for the colour
    #[arg(long, value_enum, ignore_case = true)]
    result: Option<GameResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum GameResult {
    #[value(aliases = ["wins", "won"])]
    Win,
    #[value(aliases = ["losses", "lost"])]
    Loss,
    #[value(aliases = ["draws", "drawn"])]
    Draw,
}

impl GameFilter {
    pub fn check(&self) -> Result<()> {
        let has_side = self.player.is_some() || self.colour.is_some();
        let is_one_sided = self.result.is_some_and(|result| result != GameResult::Draw);
        ensure!(has_side || !is_one_sided, "--result needs --player or --colour, to say whose result it is");
        let is_idle = self.colour.is_some() && self.player.is_none() && self.result.is_none();
        ensure!(!is_idle, "--colour needs --player or --result, since every game has both colours");
        Ok(())
    }

    /// Does it ask for more than a player?
    pub fn has_conditions(&self) -> bool {
        self.colour.is_some() || self.result.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.player.is_none() && !self.has_conditions()
    }

    pub fn admits(&self, players: &ByColour<Option<String>>, outcome: Option<Outcome>) -> bool {
        let matches = self.player.as_deref().map(name_matcher);
        Colour::ALL.into_iter().any(|side| {
            let name = players[side].as_deref().map(str::to_lowercase);
            let result = outcome.map(|outcome| match outcome {
                Outcome::Win(winner) if winner == side => GameResult::Win,
                Outcome::Win(_) => GameResult::Loss,
                Outcome::Draw => GameResult::Draw,
            });
            matches.as_ref().is_none_or(|matches| name.is_some_and(|name| matches(&name)))
                && self.colour.is_none_or(|colour| colour == side)
                && self.result.is_none_or(|wanted| result == Some(wanted))
        })
    }
}
