//! Everything that decides which games a match holds and how they are played.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::stored::{as_millis, as_text};
use super::{Adjudication, EngineConfig, Openings, Protocol, SettingsError, Sprt};
use crate::game::Rule;
use crate::grid::Size;

/// Which games a match holds, and how they are played. Runs with equal settings are parts of one match.
///
/// ```
/// use fivefold::arena::{EngineConfig, MatchSettings, SettingsError, Sprt};
/// use fivefold::game::Rule;
///
/// let mut settings = MatchSettings::new([EngineConfig::new(["./new"]), EngineConfig::new(["./old"])]);
/// settings.rule = Rule::Renju;
/// settings.games = MatchSettings::MAX_GAMES;
/// settings.sprt = Some(Sprt::new(0.0, 10.0, 0.05, 0.05)?);
/// assert_eq!(settings.check(), Ok(()));
///
/// settings.engines.push(EngineConfig::random());
/// assert_eq!(settings.check(), Err(SettingsError::SprtEngines(3)));
/// # Ok::<(), fivefold::arena::SprtError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchSettings {
    /// Games and results refer to an engine by its index here.
    pub engines: Vec<EngineConfig>,
    /// The rule, at first freestyle.
    #[serde(with = "as_text")]
    pub rule: Rule,
    /// The board, at first 15x15.
    #[serde(with = "as_text")]
    pub size: Size,
    /// The games of each two engines that meet, at first 100. An SPRT may end them sooner.
    pub games: u64,
    /// Only the first engine meets the others.
    pub gauntlet: bool,
    /// How games begin. Each opening is played with both colours.
    pub openings: Openings,
    /// Fixes the balanced openings, the random mover, and Fivefold's choice among book moves.
    pub seed: u64,
    /// The number of stones at which a game is drawn.
    pub draw_after: Option<usize>,
    /// When a game that is decided ends early.
    #[serde(default)]
    pub adjudication: Adjudication,
    /// How late a move may be, at first 1 s.
    #[serde(with = "as_millis", rename = "tolerance_ms")]
    pub tolerance: Duration,
    /// How long an engine may take to get ready for a game, at first 10 s.
    #[serde(with = "as_millis", rename = "startup_ms")]
    pub startup: Duration,
    /// Every game gets new processes.
    pub restart: bool,
    /// A test of the first engine against the second, which ends the match when it is decided.
    pub sprt: Option<Sprt>,
}

impl MatchSettings {
    /// The most [`games`](Self::games).
    pub const MAX_GAMES: u64 = 10_000_000;
    /// The longest [`tolerance`](Self::tolerance) or [`startup`](Self::startup).
    pub const MAX_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

    /// A round robin of these engines, from balanced openings.
    pub fn new(engines: impl IntoIterator<Item = EngineConfig>) -> Self {
        Self {
            engines: engines.into_iter().collect(),
            rule: Rule::default(),
            size: Size::default(),
            games: 100,
            gauntlet: false,
            openings: Openings::Balanced,
            seed: 0,
            draw_after: None,
            adjudication: Adjudication::default(),
            tolerance: Duration::from_secs(1),
            startup: Duration::from_secs(10),
            restart: false,
            sprt: None,
        }
    }

    /// Finds what can be found without starting an engine. [`Match::open`](super::Match::open) does this too.
    pub fn check(&self) -> Result<(), SettingsError> {
        let engines = self.engines.len();
        let has_gomocup = self.engines.iter().any(|engine| engine.protocol == Protocol::Gomocup);
        if engines < 2 {
            return Err(SettingsError::TooFewEngines);
        } else if !(1..=Self::MAX_GAMES).contains(&self.games) {
            return Err(SettingsError::Games(self.games));
        } else if self.tolerance.max(self.startup) > Self::MAX_WAIT {
            return Err(SettingsError::Wait);
        } else if self.sprt.is_some() && engines > 2 {
            return Err(SettingsError::SprtEngines(engines));
        } else if has_gomocup && !self.openings.suit_gomocup() {
            return Err(SettingsError::OpeningRuleOverGomocup);
        }
        self.sprt.map(Sprt::check).transpose()?;
        (1..).zip(&self.engines).try_for_each(|(number, engine)| engine.check(number))?;
        self.openings.check(self.size, self.rule)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_that_would_break_the_runner_are_refused() {
        let check = |change: fn(&mut MatchSettings)| {
            let mut settings = MatchSettings::new([EngineConfig::random(), EngineConfig::new(["bot"])]);
            change(&mut settings);
            settings.check().err()
        };
        fn listed(moves: &str) -> Openings {
            Openings::Listed(vec![vec![], Size::default().parse_points(moves).unwrap()])
        }
        assert_eq!(check(|_| {}), None);
        assert_eq!(check(|it| it.games = 0), Some(SettingsError::Games(0)));
        assert_eq!(check(|it| it.tolerance = Duration::MAX), Some(SettingsError::Wait));
        assert_eq!(check(|it| it.engines[1].command.clear()), Some(SettingsError::NoCommand(2)));
        assert_eq!(
            check(|it| it.engines[1].options.push(("a".into(), "1\nEND".into()))),
            Some(SettingsError::NotOneLine(2))
        );
        assert_eq!(check(|it| it.openings = Openings::Listed(vec![])), Some(SettingsError::NoOpenings));
        assert_eq!(check(|it| it.openings = listed("h8h8")), Some(SettingsError::Opening(2)));
        assert_eq!(check(|it| it.openings = listed("a1a2b1b2c1c2d1d2e1")), Some(SettingsError::Opening(2)));
    }
}
