//! What the referee asks of an engine, whatever protocol it speaks.

pub mod gomocup;
mod opening_dialogue;
pub mod random;
mod uci;

use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::complaints::{Complaints, SentSetting};
use super::played_game::Failure;
use super::process::LogWriter;
use super::{EngineConfig, MatchSettings, Protocol, RunOptions};
use crate::game::opening::{Action, Opening};
use crate::game::{Position, Rule};
use crate::record::SearchNote;
use crate::stop::Stop;

/// What an engine says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    pub version: Option<String>,
}

impl About {
    pub fn is_fivefold(&self) -> bool {
        self.name.split(' ').next() == Some("Fivefold")
    }
}

/// A request to move, or to decide under an opening rule.
#[derive(Clone, Copy)]
pub struct MoveRequest<'a> {
    pub position: &'a Position,
    /// How the game began, if that was by an opening rule.
    pub opening: Option<&'a Opening>,
    pub clock: &'a Clock,
    pub opponents_clock: &'a Clock,
}

impl<'a> MoveRequest<'a> {
    /// The opening, if it is a step of that which is asked for.
    pub fn unfinished_opening(self) -> Option<&'a Opening> {
        self.opening.filter(|opening| opening.step().is_some())
    }
}

/// What an engine gives before its time is up.
pub struct Answer {
    /// Their points are on the board, but they may be illegal.
    pub actions: Vec<Action>,
    pub search: SearchNote,
}

/// After a failure, a player is of no more use.
pub trait Player {
    /// Gets ready for a game. It is called again for each later game, and may fail if the engine cannot play another.
    fn new_game(&mut self, seed: u64) -> Result<(), Failure>;

    /// What the engine is, if it will say. A game must have been started, and none is played afterwards.
    fn about(&mut self) -> Result<Option<About>, Failure>;

    /// Sets an option for the game that has been started.
    fn set_option(&mut self, setting: &SentSetting);

    fn answer(&mut self, request: MoveRequest) -> Result<Answer, Failure>;
}

/// All that is needed to start one engine, as often as it takes.
#[derive(Clone)]
pub struct Launch<'a> {
    pub settings: &'a MatchSettings,
    pub config: &'a EngineConfig,
    /// Only Fivefold is sent each game's seed, since other engines may take an unknown setting badly.
    pub sends_seed: bool,
    pub allow_refusals: bool,
    pub log: LogWriter,
    pub complaints: Complaints,
    pub stop: &'a Stop,
}

impl<'a> Launch<'a> {
    pub fn new(settings: &'a MatchSettings, options: &'a RunOptions, engine: usize, log: LogWriter) -> Self {
        Self {
            settings,
            config: &settings.engines[engine],
            sends_seed: false,
            allow_refusals: options.allow_refusals,
            log,
            complaints: Complaints::default(),
            stop: &options.stop,
        }
    }

    pub fn start(&self) -> Result<Box<dyn Player + 'a>, Failure> {
        Ok(match self.config.protocol {
            Protocol::Gomocup => Box::new(gomocup::GomocupClient::start(self)?),
            Protocol::Uci => Box::new(uci::UciClient::start(self)?),
            Protocol::BuiltIn => Box::new(random::RandomMover::new(0)),
        })
    }

    /// The settings that have a value, and then the engine's options.
    fn with_options<'k>(
        &self,
        known: impl IntoIterator<Item = (&'k str, Option<impl ToString>)>,
    ) -> Vec<SentSetting> {
        let known = known.into_iter().filter_map(|(key, value)| Some(SentSetting::new(key, value?)));
        known.chain(self.config.options.iter().map(|(key, value)| SentSetting::new(key, value))).collect()
    }

    /// An engine that knows nothing of rules plays freestyle, so it cannot refuse that.
    fn refusable_rule(&self) -> Option<Rule> {
        Some(self.settings.rule).filter(|&rule| rule != Rule::Freestyle)
    }

    /// The seed to send for a game. One among the engine's options takes its place.
    fn seed(&self, game_seed: u64) -> Option<u64> {
        let has_own = self.config.options.iter().any(|(key, _)| key.eq_ignore_ascii_case("seed"));
        (self.sends_seed && !has_own).then_some(game_seed)
    }
}
