//! What is needed to start one engine, as often as it takes.

use super::complaints::{Complaints, SentSetting};
use super::log::LogWriter;
use super::{EngineConfig, MatchSettings, RunOptions};
use crate::game::Rule;
use crate::stop::Stop;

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

    /// The settings that have a value, and then the engine's options.
    pub fn with_options<'k>(
        &self,
        known: impl IntoIterator<Item = (&'k str, Option<impl ToString>)>,
    ) -> Vec<SentSetting> {
        let known = known.into_iter().filter_map(|(key, value)| Some(SentSetting::new(key, value?)));
        known.chain(self.config.options.iter().map(|(key, value)| SentSetting::new(key, value))).collect()
    }

    /// An engine that knows nothing of rules plays freestyle, so it cannot refuse that.
    pub fn refusable_rule(&self) -> Option<Rule> {
        Some(self.settings.rule).filter(|&rule| rule != Rule::Freestyle)
    }

    /// The seed to send for a game. One among the engine's options takes its place.
    pub fn seed(&self, game_seed: u64) -> Option<u64> {
        let has_own = self.config.options.iter().any(|(key, _)| key.eq_ignore_ascii_case("seed"));
        (self.sends_seed && !has_own).then_some(game_seed)
    }
}
