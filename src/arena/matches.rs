//! A match from start to end: opening or merging its folders, playing what is missing, and counting each game once.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use super::complaints::Shown;
use super::folder::{MatchFolder, SavedMatch};
use super::identity::{EngineIdentity, identify, keep_names};
use super::openings::{Openings, SavedOpenings};
use super::runner::Runner;
use super::schedule::{Schedule, ScheduledGame};
use super::{
    Event, MatchError, MatchSettings, Notice, PlayedGame, Protocol, RunOptions, Shard, Sprt, SprtStatus,
    Standings,
};
use crate::record::Record;

/// A match, with the games that it has so far.
///
/// Here two runs each play a shard, as two machines might, and their folders are then merged.
///
/// ```
/// use fivefold::arena::{EngineConfig, Match, MatchSettings, Openings, RunOptions, Shard};
///
/// let mut settings = MatchSettings::new([EngineConfig::random(), EngineConfig::random()]);
/// (settings.games, settings.openings) = (8, Openings::Rule(fivefold::game::opening::OpeningRule::Swap2));
///
/// let scratch = tempfile::tempdir()?;
/// let folders = ["part1", "part2"].map(|name| scratch.path().join(name));
/// for (index, folder) in (1..).zip(&folders) {
///     let mut options = RunOptions::default();
///     (options.shard, options.folder) = (Shard::new(index, 2)?, Some(folder.clone()));
///     let mut part = Match::open(settings.clone(), options, |_| {})?;
///     assert_eq!(part.games_left(), 4);
///     part.play(|_, _| {})?;
/// }
///
/// let whole = Match::merge(&folders, RunOptions::default(), |notice| eprintln!("{notice}"))?;
/// assert_eq!((whole.standings().games(), whole.games_left()), (8, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Match {
    settings: MatchSettings,
    options: RunOptions,
    identities: Vec<EngineIdentity>,
    names: Vec<String>,
    standings: Standings,
    folder: Option<MatchFolder>,
    games: BTreeMap<u64, PlayedGame>,
    saved_openings: SavedOpenings,
    shown: Vec<Shown>,
}

impl Match {
    /// Checks the settings, starts each engine once, and takes up the games that the folder holds.
    ///
    /// The settings may extend the folder's match by more games, by further engines at the end of the list, or by another
    /// test. The folder is made only if all is well, and no other run can write to it until the match is dropped.
    pub fn open(
        settings: MatchSettings,
        options: RunOptions,
        mut notify: impl FnMut(Notice),
    ) -> Result<Self, MatchError> {
        settings.check()?;
        let (identities, complaints) = identify(&settings, &options)?;
        let mut this = Self::resume(Schedule::new(&settings), settings, options, identities, &mut notify)?;
        for (engine, texts) in complaints.iter().enumerate() {
            this.new_complaints(engine, texts).into_iter().for_each(&mut notify);
        }
        this.doubts().for_each(notify);
        Ok(this)
    }

    /// The settings and the shard of the latest run in a folder, with which [`open`](Self::open) resumes it.
    pub fn latest_run(folder: impl AsRef<Path>) -> Result<(MatchSettings, Shard), MatchError> {
        SavedMatch::read(folder.as_ref()).map(|saved| (saved.settings, saved.shard))
    }

    /// Adds up the folders of one match, which may be in use, and starts no engine. A game that is in several counts
    /// once, with the result that comes first. If `options` has a folder, all the games are copied into it.
    pub fn merge(
        folders: &[impl AsRef<Path>],
        options: RunOptions,
        notify: impl FnMut(Notice),
    ) -> Result<Self, MatchError> {
        Self::merge_parts(read_parts(folders)?, options, notify)
    }

    /// As [`merge`](Self::merge), for only the first `games`, which are judged by `sprt`.
    #[doc(hidden)]
    pub fn merge_test(
        folders: &[impl AsRef<Path>],
        sprt: Sprt,
        games: u64,
        options: RunOptions,
        notify: impl FnMut(Notice),
    ) -> Result<Self, MatchError> {
        let mut parts = read_parts(folders)?;
        for (part, _) in &mut parts {
            part.settings.sprt = Some(sprt);
            part.games.retain(|game| game.number <= games);
        }
        Self::merge_parts(parts, options, notify)
    }

    fn merge_parts(
        parts: Vec<(SavedMatch, &Path)>,
        options: RunOptions,
        mut notify: impl FnMut(Notice),
    ) -> Result<Self, MatchError> {
        let (first, _) = parts.first().ok_or(MatchError::NothingToMerge)?;
        let (settings, schedule) = (first.settings.clone(), first.schedule.clone());
        parts.iter().try_for_each(|(part, folder)| part.check_settings(&settings, folder))?;
        let identities =
            parts.iter().map(|(part, _)| &part.engines).find(|engines| engines.len() == schedule.engines());
        let identities = identities.ok_or(MatchError::NothingToMerge)?.clone();
        let mut this = Self::resume(schedule, settings, options, identities, &mut notify)?;
        for (part, folder) in parts {
            this.report_flaws(&part, folder, &mut notify);
            let mut repeats = 0;
            for mut game in part.games {
                let number = part
                    .schedule
                    .find(&game)
                    .and_then(|scheduled| this.standings.schedule().number_of(scheduled));
                game.number = number.expect("equal settings have the same games");
                repeats += u64::from(!this.add(&game, None)?);
                this.new_complaints_in(&game).into_iter().for_each(&mut notify);
            }
            if repeats > 0 {
                notify(Notice::AlreadyCounted { folder: folder.to_owned(), games: repeats });
            }
        }
        this.sync()?;
        Ok(this)
    }

    /// Plays the games that are left, and calls `on_event` on this thread as each ends.
    ///
    /// If it fails or is [stopped](MatchError::Stopped), the games that were finished stay counted and saved. No engine
    /// is running when it returns.
    pub fn play(&mut self, mut on_event: impl FnMut(&Self, Event)) -> Result<(), MatchError> {
        let (before, shard) = (self.standings.clone(), self.options.shard);
        self.run(missing_in(&before, shard), self.games_left(), |this, event| {
            on_event(this, event);
            Ok(())
        })?;
        if self.games_left() == 0 { Ok(()) } else { Err(MatchError::Stopped) }
    }

    /// Plays the games with these numbers until they run out or it is stopped. Other machines can read each as it ends.
    #[doc(hidden)]
    pub fn play_dealt(
        &mut self,
        numbers: impl Iterator<Item = u64> + Send,
        mut on_event: impl FnMut(&Self, Event),
    ) -> Result<(), MatchError> {
        let schedule = self.standings.schedule().clone();
        self.run(numbers.filter_map(|number| schedule.game(number)), schedule.games(), |this, event| {
            on_event(this, event);
            this.sync()
        })
    }

    fn run(
        &mut self,
        games: impl Iterator<Item = ScheduledGame> + Send,
        most_games: u64,
        mut on_event: impl FnMut(&mut Self, Event) -> Result<(), MatchError>,
    ) -> Result<(), MatchError> {
        let (settings, options, identities) =
            (self.settings.clone(), self.options.clone(), self.identities.clone());
        let boards = (options.concurrency.max(1) as u64).min(most_games) as usize;
        let saved_openings = &self.saved_openings.clone();
        let runner = Runner {
            settings: &settings,
            options: &options,
            identities: &identities,
            saved_openings,
            boards,
        };
        let played = runner.run(games.map(Into::into), |game, log| {
            self.add(&game, log.as_deref())?;
            for notice in self.new_complaints_in(&game) {
                on_event(self, Event::Notice(notice))?;
            }
            on_event(self, Event::Game(&game))?;
            Ok(if self.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        played.and(self.sync())
    }

    /// The settings.
    pub fn settings(&self) -> &MatchSettings {
        &self.settings
    }

    /// The engines' names, in the order of the settings. No two are the same.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// What the engine with this index says that it is, and a checksum of its files, like `Rapfi 0.43 (build 1a2b3c4d)`.
    pub fn version(&self, engine: usize) -> Option<String> {
        self.identities.get(engine)?.version()
    }

    /// The results so far.
    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    /// Where the test stands, if the settings have one.
    pub fn sprt_status(&self) -> Option<SprtStatus> {
        let pairing = &self.standings.pairings()[0];
        Some(self.settings.sprt?.status(pairing.pairs, pairing.pairs_without_forfeits))
    }

    /// The most games that [`play`](Self::play) would play: those of its shard that are missing, unless a test is over.
    pub fn games_left(&self) -> u64 {
        if self.is_decided() { 0 } else { missing_in(&self.standings, self.options.shard).count() as u64 }
    }

    /// Every game so far in the order of their numbers, if [`RunOptions::keep_games`] is set, and otherwise none.
    pub fn games(&self) -> impl Iterator<Item = &PlayedGame> {
        self.games.values()
    }

    /// The standings as [the games](Self::games) went by, at up to about `samples` even steps, and at the end.
    pub fn course(&self, samples: usize) -> impl Iterator<Item = Standings> {
        let (mut standings, count) = (Standings::new(self.standings.schedule().clone()), self.games.len());
        let step =
            count.div_ceil(samples.max(1)).max(1).next_multiple_of(2 * self.standings.pairings().len());
        (1_usize..).zip(self.games()).filter_map(move |(played, game)| {
            standings.add(game);
            (played.is_multiple_of(step) || played == count).then(|| standings.clone())
        })
    }

    /// A game with its players, result, times and scores, for writing to a file.
    ///
    /// # Panics
    ///
    /// If the game is not from this match, and its moves do not fit the board.
    pub fn record(&self, game: &PlayedGame) -> Record {
        game.record(&self.settings, &self.names).expect("the game was played on this board")
    }

    fn is_decided(&self) -> bool {
        self.sprt_status().is_some_and(|status| status != SprtStatus::Undecided)
    }

    /// Starts from what the folder holds, if there is one. Its games keep the names under which they were played.
    fn resume(
        schedule: Schedule,
        settings: MatchSettings,
        options: RunOptions,
        identities: Vec<EngineIdentity>,
        notify: &mut impl FnMut(Notice),
    ) -> Result<Self, MatchError> {
        let mut this = Self {
            names: identities.iter().map(|identity| identity.name.clone()).collect(),
            standings: Standings::new(schedule),
            shown: vec![Shown::default(); identities.len()],
            folder: None,
            games: BTreeMap::new(),
            saved_openings: SavedOpenings::new(),
            settings,
            options,
            identities,
        };
        let Some(path) = this.options.folder.clone() else { return Ok(this) };
        let (mut folder, saved) = MatchFolder::open(&path, &this.settings)?;
        this.standings = Standings::new(saved.schedule.clone());
        let known = if saved.games.is_empty() { &[] } else { saved.engines.as_slice() };
        keep_names(known, &mut this.identities);
        this.names = this.identities.iter().map(|identity| identity.name.clone()).collect();
        if known.len() < this.identities.len() {
            folder.save_engines(&[known, &this.identities[known.len()..]].concat())?;
        }
        if saved.shard != this.options.shard {
            folder.save_shard(this.options.shard)?;
        }
        if !saved.games.is_empty() {
            notify(Notice::Resumed(saved.games.len() as u64));
        }
        this.report_flaws(&saved, &path, notify);
        for game in &saved.games {
            this.count(game);
            if let Some(scheduled) =
                saved.schedule.find(game).filter(|_| this.settings.openings == Openings::Balanced)
            {
                this.saved_openings.insert(scheduled.round, game.moves[..game.given_stones()].to_vec());
            }
            this.new_complaints_in(game).into_iter().for_each(&mut *notify);
            folder.restore_files(game.number, || this.record(game))?;
        }
        this.folder = Some(folder);
        Ok(this)
    }

    fn report_flaws(&self, saved: &SavedMatch, folder: &Path, notify: &mut impl FnMut(Notice)) {
        if saved.damaged > 0 {
            notify(Notice::DamagedJournal(folder.to_owned()));
        }
        for ((then, now), config) in saved.engines.iter().zip(&self.identities).zip(&self.settings.engines) {
            if let Some(file) = then.changed_file(now, config).filter(|_| !saved.games.is_empty()) {
                notify(Notice::ChangedEngine {
                    folder: folder.to_owned(),
                    engine: then.name.clone(),
                    file: file.into(),
                });
            }
        }
    }

    /// What in the settings may make the result mean less than it seems to.
    fn doubts(&self) -> impl Iterator<Item = Notice> {
        let settings = &self.settings;
        let distinct_games = settings.openings.distinct_games().filter(|&games| games < settings.games);
        let may_remember = self.identities.iter().zip(&settings.engines).filter(|(identity, config)| {
            let is_repeatable = config.nodes.is_some() || config.depth.is_some();
            is_repeatable
                && !settings.restart
                && config.protocol != Protocol::BuiltIn
                && !identity.is_fivefold()
        });
        let needs_restart = may_remember.map(|(identity, _)| Notice::MayNeedRestart(identity.name.clone()));
        distinct_games.map(Notice::OpeningsRepeat).into_iter().chain(needs_restart)
    }

    /// Counts and saves a game, unless it has been counted. Returns whether it did.
    fn add(&mut self, game: &PlayedGame, log: Option<&str>) -> Result<bool, MatchError> {
        let is_new = self.count(game);
        let record = (is_new && self.folder.is_some()).then(|| self.record(game));
        if let Some((folder, record)) = self.folder.as_mut().zip(record) {
            folder.save_game(game, &record, log)?;
        }
        Ok(is_new)
    }

    fn count(&mut self, game: &PlayedGame) -> bool {
        let is_new = self.standings.add(game);
        if is_new && self.options.keep_games {
            self.games.insert(game.number, game.clone());
        }
        is_new
    }

    fn new_complaints_in(&mut self, game: &PlayedGame) -> Vec<Notice> {
        game.lapses()
            .flat_map(|(engine, lapses)| self.new_complaints(engine, &lapses.complaint_texts))
            .collect()
    }

    fn new_complaints(&mut self, engine: usize, texts: &[String]) -> Vec<Notice> {
        self.shown[engine].notices(&self.names[engine], texts)
    }

    /// Waits until every game is on the disk.
    fn sync(&mut self) -> Result<(), MatchError> {
        self.folder.as_mut().map_or(Ok(()), MatchFolder::sync)
    }
}

fn read_parts(folders: &[impl AsRef<Path>]) -> Result<Vec<(SavedMatch, &Path)>, MatchError> {
    folders.iter().map(AsRef::as_ref).map(|folder| Ok((SavedMatch::read(folder)?, folder))).collect()
}

fn missing_in(standings: &Standings, shard: Shard) -> impl Iterator<Item = ScheduledGame> {
    standings.missing().filter(move |game| shard.contains(game.pair))
}
