//! Tuning an engine's numeric options, by letting it play itself.
//!
//! ```no_run
//! use fivefold::arena::tuning::{Tuning, TuningSettings};
//! use fivefold::arena::{EngineConfig, MatchSettings, RunOptions};
//!
//! let mut games = MatchSettings::new([EngineConfig::new(["./pbrain-mine"])]);
//! games.games = 2000;
//! let settings = TuningSettings::new(games, vec!["margin=60,0,200".parse()?]);
//! let mut tuning = Tuning::open(settings, RunOptions::default(), |notice| eprintln!("{notice}"))?;
//! tuning.play(|tuning, _| eprintln!("{:?}", tuning.values()))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod joined;
mod journal;
mod parameter;
mod spsa;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

#[doc(hidden)]
pub use joined::{JoinedTuning, saved_games};
#[doc(hidden)]
pub use journal::JOURNAL_FILE;
pub use parameter::{Parameter, ParameterError};

use super::complaints::{SentSetting, Shown};
use super::identity::{EngineIdentity, identify};
use super::referee::Assignment;
use super::runner::Runner;
use super::schedule::{Schedule, ScheduledGame};
use super::{
    Ending, Event, MatchError, MatchSettings, Notice, PlayedGame, Protocol, RunOptions, SettingsError,
};
use journal::{PairResult, TuningJournal};
use spsa::Spsa;

/// The rate times the number of pairs. If a step costs 10 Elo, this covers 95% of the way to the best value.
const TOTAL_RATE: f64 = 10.0;
/// At a higher rate, single games would throw the values about.
const HIGHEST_RATE: f64 = 0.1;
/// A run gives up once it has this many pairs, if all their games were forfeited.
const MOST_FORFEITED_PAIRS: u64 = 10;

/// What is tuned, and in which games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TuningSettings {
    /// It has one engine, and no test.
    pub games: MatchSettings,
    /// The options.
    pub parameters: Vec<Parameter>,
    /// The share of its step by which a value moves for each game that its side is ahead in the last pair.
    pub rate: f64,
}

impl TuningSettings {
    /// Settings with a rate that suits the number of games.
    pub fn new(games: MatchSettings, parameters: Vec<Parameter>) -> Self {
        let plain = Self { games, parameters, rate: HIGHEST_RATE };
        Self { rate: HIGHEST_RATE.min(TOTAL_RATE / plain.pairs() as f64), ..plain }
    }

    /// An odd number of games is rounded up.
    pub fn pairs(&self) -> u64 {
        self.games.games.div_ceil(2)
    }

    fn starting_values(&self) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.start).collect()
    }

    /// The engine against itself. It is first sent the starting values, so that it can refuse them.
    fn as_match(&self) -> Result<MatchSettings, SettingsError> {
        let ([engine], None) = (&self.games.engines[..], self.games.sprt) else {
            return Err(SettingsError::TunedEngine);
        };
        let mut engine = engine.clone();
        if engine.protocol == Protocol::BuiltIn {
            return Err(SettingsError::TunedEngine);
        } else if self.parameters.is_empty() || !(self.rate > 0.0 && self.rate <= 1.0) {
            return Err(SettingsError::Tuning);
        }
        for parameter in &self.parameters {
            parameter.check().map_err(|error| SettingsError::Parameter(parameter.name.clone(), error))?;
            if engine.options.iter().any(|(key, _)| key.eq_ignore_ascii_case(&parameter.name)) {
                return Err(SettingsError::SetTwice(parameter.name.clone()));
            }
            engine.options.push((parameter.name.clone(), parameter.text(parameter.start)));
        }
        let games = self.pairs().saturating_mul(2);
        let settings = MatchSettings { engines: vec![engine; 2], games, ..self.games.clone() };
        settings.check().map(|()| settings)
    }
}

/// A run of SPSA, with the pairs that it has so far.
#[derive(Debug)]
pub struct Tuning {
    settings: TuningSettings,
    games: MatchSettings,
    options: RunOptions,
    identities: Vec<EngineIdentity>,
    journal: Option<TuningJournal>,
    results: Vec<PairResult>,
    /// The values at the start, and after each of `results`.
    course: Vec<Vec<f64>>,
    shown: Shown,
}

impl Tuning {
    /// Checks the settings, starts the engine once, and takes up the pairs that the folder holds.
    ///
    /// Of the `options`, the shard, the log and keeping games do not apply.
    pub fn open(
        settings: TuningSettings,
        options: RunOptions,
        mut notify: impl FnMut(Notice),
    ) -> Result<Self, MatchError> {
        let (identities, complaints) = identify(&settings.as_match()?, &options)?;
        let mut this = Self::resume(settings, options, identities, &mut notify)?;
        this.new_complaints(&complaints[0]).into_iter().for_each(notify);
        Ok(this)
    }

    fn resume(
        settings: TuningSettings,
        options: RunOptions,
        identities: Vec<EngineIdentity>,
        notify: &mut impl FnMut(Notice),
    ) -> Result<Self, MatchError> {
        let mut this = Self {
            games: settings.as_match()?,
            course: vec![settings.starting_values()],
            settings,
            options,
            identities,
            journal: None,
            results: Vec::new(),
            shown: Shown::default(),
        };
        if let Some(folder) = &this.options.folder {
            let (journal, results) =
                TuningJournal::open(folder, &this.settings, &this.identities[0], notify)?;
            this.journal = Some(journal);
            results.into_iter().for_each(|result| this.learn(result));
        }
        Ok(this)
    }

    /// The settings of the run in a folder, with which [`open`](Self::open) resumes it.
    pub fn saved_settings(folder: impl AsRef<Path>) -> Result<TuningSettings, MatchError> {
        journal::read_settings(folder.as_ref())
    }

    /// Plays the pairs that are left, and calls `on_event` on this thread as each game ends.
    ///
    /// If it fails or is [stopped](MatchError::Stopped), the pairs that were finished stay counted and saved. It fails
    /// if [every game is forfeited](MatchError::AllForfeited).
    pub fn play(&mut self, mut on_event: impl FnMut(&Self, Event)) -> Result<(), MatchError> {
        let done: BTreeSet<u64> = self.results.iter().map(|result| result.pair).collect();
        let all_pairs = self.settings.pairs();
        // A pair starts from the values of that moment, and does not wait for the pairs in progress.
        let latest = Mutex::new(self.values().to_vec());
        let latest = || latest.lock().unwrap_or_else(PoisonError::into_inner);
        let pairs = (0..all_pairs).filter(|pair| !done.contains(pair)).map(|pair| (pair, latest().clone()));
        self.run(pairs, &mut on_event, |this| {
            latest().copy_from_slice(this.values());
            let gives_up = this.pairs() >= MOST_FORFEITED_PAIRS && this.has_only_forfeits();
            Ok(if gives_up { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.check_forfeits()?;
        if self.pairs() == all_pairs { Ok(()) } else { Err(MatchError::Stopped) }
    }

    /// Plays these pairs, each from the values that come with it, until they run out or it is stopped. Other machines can
    /// read each result as it comes.
    #[doc(hidden)]
    pub fn play_dealt(
        &mut self,
        pairs: impl Iterator<Item = (u64, Vec<f64>)> + Send,
        on_event: impl FnMut(&Self, Event),
    ) -> Result<(), MatchError> {
        self.run(pairs, on_event, |this| this.sync().map(ControlFlow::Continue))
    }

    fn run(
        &mut self,
        pairs: impl Iterator<Item = (u64, Vec<f64>)> + Send,
        mut on_event: impl FnMut(&Self, Event),
        mut after_pair: impl FnMut(&mut Self) -> Result<ControlFlow<()>, MatchError>,
    ) -> Result<(), MatchError> {
        let (settings, games, options) = (self.settings.clone(), self.games.clone(), self.options.clone());
        let (identities, schedule) = (self.identities.clone(), Schedule::new(&games));
        let assignments = pairs.flat_map(|(pair, values)| {
            let sides = Spsa(&settings).sides(&values, pair);
            let scheduled = [1, 2].map(|game| schedule.game(2 * pair + game).expect("the run has this pair"));
            scheduled.map(|game| assign(&settings.parameters, &sides, game))
        });
        let games_left = 2 * settings.pairs().saturating_sub(self.pairs());
        let boards = (options.concurrency.max(1) as u64).min(games_left) as usize;
        let runner = Runner {
            settings: &games,
            options: &options,
            identities: &identities,
            saved_openings: &BTreeMap::new(),
            boards,
        };
        let mut waiting = BTreeMap::<u64, PlayedGame>::new();
        let played = runner.run(assignments, |game, _| {
            let (pair, mut flow) = ((game.number - 1) / 2, ControlFlow::Continue(()));
            match waiting.remove(&pair) {
                Some(other) => {
                    flow = self.add(result_of(pair, [&other, &game])).and_then(|()| after_pair(self))?
                }
                None => _ = waiting.insert(pair, game.clone()),
            }
            let texts: Vec<String> =
                game.lapses().flat_map(|(_, lapses)| lapses.complaint_texts.clone()).collect();
            self.new_complaints(&texts).into_iter().for_each(|notice| on_event(self, Event::Notice(notice)));
            on_event(self, Event::Game(&game));
            Ok(flow)
        });
        played.and(self.sync())
    }

    /// The settings.
    pub fn settings(&self) -> &TuningSettings {
        &self.settings
    }

    /// How many pairs have been played.
    pub fn pairs(&self) -> u64 {
        self.results.len() as u64
    }

    /// The best values so far, in the order of the parameters, and not rounded.
    pub fn values(&self) -> &[f64] {
        &self.course[self.results.len()]
    }

    /// The values at the start, and after each pair.
    pub fn course(&self) -> &[Vec<f64>] {
        &self.course
    }

    /// How many games were lost by forfeit.
    pub fn forfeits(&self) -> u64 {
        self.results.iter().map(|result| u64::from(result.forfeits)).sum()
    }

    /// Is there no game that was played to its end? The values then mean nothing.
    pub fn has_only_forfeits(&self) -> bool {
        self.forfeits() == 2 * self.pairs()
    }

    /// In how many pairs both games had the same moves. If all did, the parameters have no effect.
    pub fn identical_pairs(&self) -> u64 {
        self.results.iter().filter(|result| result.is_identical).count() as u64
    }

    fn check_forfeits(&self) -> Result<(), MatchError> {
        if self.pairs() > 0 && self.has_only_forfeits() {
            Err(MatchError::AllForfeited(self.forfeits()))
        } else {
            Ok(())
        }
    }

    fn sync(&mut self) -> Result<(), MatchError> {
        self.journal.as_mut().map_or(Ok(()), TuningJournal::sync)
    }

    fn add(&mut self, result: PairResult) -> Result<(), MatchError> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.save(result))?;
        self.learn(result);
        Ok(())
    }

    fn learn(&mut self, result: PairResult) {
        let mut values = self.values().to_vec();
        Spsa(&self.settings).learn(&mut values, result.pair, result.lead());
        self.results.push(result);
        self.course.push(values);
    }

    fn new_complaints(&mut self, texts: &[String]) -> Vec<Notice> {
        self.shown.notices("the engine", texts)
    }
}

fn result_of(pair: u64, games: [&PlayedGame; 2]) -> PairResult {
    PairResult {
        pair,
        half_points: games.iter().map(|game| game.half_points(0) as u8).sum(),
        forfeits: games.iter().map(|game| u8::from(matches!(game.ending, Ending::Forfeit(_)))).sum(),
        is_identical: games[0].moves == games[1].moves,
    }
}

/// Engine 0 has the first of the `sides`.
fn assign(parameters: &[Parameter], sides: &[Vec<f64>; 2], scheduled: ScheduledGame) -> Assignment {
    let options = |engine: usize| {
        let values = parameters.iter().zip(&sides[engine]);
        values.map(|(parameter, &value)| SentSetting::new(&parameter.name, parameter.text(value))).collect()
    };
    Assignment { scheduled, options: scheduled.engines.map(options) }
}
