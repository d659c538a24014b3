//! A match's folder.
//!
//! The journal alone says what has been played: its header holds the settings, and each record a game, the engines'
//! identities, the shard or new settings, all in JSON. The other files are copies for people and other programs, and are made again
//! if they are missing.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::extension::{difference, obstacle};
use super::identity::EngineIdentity;
use super::schedule::Schedule;
use super::stored::as_text;
use super::{MatchError, MatchSettings, PlayedGame, Shard};
use crate::record::{Format, Record};
use crate::store::{Journal, JournalContents, JournalError, JournalFault, JournalFollower, replace_file};

const JOURNAL_FILE: &str = "match.journal";
const JOURNAL_KIND: &str = "match";
const SETTINGS_FILE: &str = "settings.json";
const GAMES_FOLDER: &str = "games";
const GAME_FORMATS: [Format; 2] = [Format::Sgf, Format::Psq];
const VERSION: u32 = 1;
const LOCK_WAIT: Duration = Duration::from_secs(1);

/// What a match keeps in its folder, with the journal first.
pub const FOLDER_ENTRIES: [&str; 3] = [JOURNAL_FILE, SETTINGS_FILE, GAMES_FOLDER];

#[derive(Serialize, Deserialize)]
struct Header<S> {
    version: u32,
    settings: S,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Engines(Vec<EngineIdentity>),
    Game(PlayedGame),
    /// They take the place of those before, under which no game was played.
    Settings(MatchSettings),
    /// Settings under which the match goes on.
    Extension(MatchSettings),
    /// The share that the latest run was to play.
    Shard(#[serde(with = "as_text")] Shard),
}

/// What a folder held when it was read.
pub struct SavedMatch {
    pub settings: MatchSettings,
    pub schedule: Schedule,
    pub shard: Shard,
    /// Those that a run has met, which may be only the first few.
    pub engines: Vec<EngineIdentity>,
    /// In the order in which they ended.
    pub games: Vec<PlayedGame>,
    /// How many stretches of the journal were damaged. Their games count as not played.
    pub damaged: usize,
}

impl SavedMatch {
    /// Reads a folder without changing it, even while its match is running.
    pub fn read(folder: &Path) -> Result<Self, MatchError> {
        Self::decode(folder, &Journal::read(&folder.join(JOURNAL_FILE), JOURNAL_KIND)?)
    }

    /// Fails unless these games belong to a match with the `wanted` settings.
    pub fn check_settings(&self, wanted: &MatchSettings, folder: &Path) -> Result<(), MatchError> {
        difference(&self.settings, wanted)
            .map_or(Ok(()), |difference| Err(other_settings(folder, difference)))
    }

    /// The entry, if any, that brings the folder to the `wanted` settings. Without games it can take any, so that a
    /// mistake in them can be put right.
    fn change_to(&self, wanted: &MatchSettings, folder: &Path) -> Result<Option<Entry>, MatchError> {
        let last_number = self.games.iter().map(|game| game.number).max();
        if difference(&self.settings, wanted).is_none() {
            Ok(None)
        } else if last_number.is_none() && self.damaged == 0 {
            Ok(Some(Entry::Settings(wanted.clone())))
        } else if let Some(difference) = obstacle(&self.settings, wanted, last_number.unwrap_or(0)) {
            Err(other_settings(folder, difference))
        } else {
            Ok(Some(Entry::Extension(wanted.clone())))
        }
    }

    fn decode(folder: &Path, contents: &JournalContents) -> Result<Self, MatchError> {
        let path = folder.join(JOURNAL_FILE);
        let checked = |settings: MatchSettings| {
            settings.check().map(|()| settings).map_err(|error| unreadable(&path, error))
        };
        let mut saved = Self::unplayed(checked(read_header(&path, &contents.settings)?)?);
        for record in &contents.records {
            match serde_json::from_slice(record).map_err(|error| unreadable(&path, error))? {
                Entry::Engines(engines) => saved.engines = engines,
                Entry::Game(game) => saved.games.push(game),
                Entry::Settings(settings) => saved = Self::unplayed(checked(settings)?),
                Entry::Extension(settings) => {
                    saved.settings = checked(settings)?;
                    saved.schedule.extend(&saved.settings);
                }
                Entry::Shard(shard) => saved.shard = shard,
            }
        }
        // Games fit no schedule if damage has cost their extension. They count again once it is made anew.
        let (games, size) = (saved.games.len(), saved.settings.size);
        saved.games.retain(|game| {
            saved.schedule.find(game).is_some() && Record::from_moves(size, &game.moves).is_ok()
        });
        saved.engines.truncate(saved.schedule.engines());
        saved.damaged = contents.damaged + usize::from(saved.games.len() < games);
        Ok(saved)
    }

    fn unplayed(settings: MatchSettings) -> Self {
        let schedule = Schedule::new(&settings);
        Self { settings, schedule, shard: Shard::WHOLE, engines: Vec::new(), games: Vec::new(), damaged: 0 }
    }
}

/// Reads the games of a folder as another process plays them.
pub struct GameFollower(JournalFollower);

impl GameFollower {
    pub fn new(folder: &Path) -> Self {
        Self(JournalFollower::new(folder.join(JOURNAL_FILE), JOURNAL_KIND))
    }

    pub fn new_games(&mut self) -> Result<impl Iterator<Item = PlayedGame>, MatchError> {
        let game = |entry| if let Entry::Game(game) = entry { Some(game) } else { None };
        Ok(new_entries(&mut self.0)?.into_iter().filter_map(game))
    }
}

pub fn new_entries<E: DeserializeOwned>(journal: &mut JournalFollower) -> Result<Vec<E>, MatchError> {
    let records = journal.new_records()?.into_iter();
    records
        .map(|record| serde_json::from_slice(&record).map_err(|error| unreadable(journal.path(), error)))
        .collect()
}

/// A journal's header.
pub fn settings_text(settings: &impl Serialize) -> String {
    format!("{:#}\n", serde_json::json!(Header { version: VERSION, settings }))
}

/// The settings in the `header` of the journal at `path`.
pub fn read_header<S: DeserializeOwned>(path: &Path, header: &str) -> Result<S, MatchError> {
    let header: Header<Value> = serde_json::from_str(header).map_err(|error| unreadable(path, error))?;
    if header.version > VERSION {
        return Err(unreadable(path, format_args!("it has version {}", header.version)));
    }
    serde_json::from_value(header.settings).map_err(|error| unreadable(path, error))
}

pub fn unreadable(path: &Path, detail: impl ToString) -> MatchError {
    MatchError::Unreadable { path: path.to_owned(), detail: detail.to_string() }
}

pub fn other_settings(folder: &Path, difference: String) -> MatchError {
    MatchError::OtherSettings { path: folder.to_owned(), difference }
}

/// A folder that is open for writing. No other run can write to it meanwhile.
#[derive(Debug)]
pub struct MatchFolder {
    path: PathBuf,
    journal: Journal,
}

impl MatchFolder {
    /// Creates the folder of a match, or resumes or extends it. One whose games would not count under `settings` is
    /// refused and left untouched.
    pub fn open(path: &Path, settings: &MatchSettings) -> Result<(Self, SavedMatch), MatchError> {
        let journal_path = path.join(JOURNAL_FILE);
        let (games, settings_file) = (path.join(GAMES_FOLDER), path.join(SETTINGS_FILE));
        if let Some(other) =
            [&games, &settings_file].into_iter().find(|file| file.exists() && !journal_path.exists())
        {
            return Err(MatchError::InTheWay(other.clone()));
        }
        let settings_text = settings_text(settings);
        // Opening mends a torn journal, so refusing comes first. Trouble in reading is left for `open` to report.
        let header = match Journal::read(&journal_path, JOURNAL_KIND) {
            Ok(contents) => {
                SavedMatch::decode(path, &contents)?.change_to(settings, path)?;
                contents.settings
            }
            Err(_) => settings_text.clone(),
        };
        fs::create_dir_all(path).map_err(cannot_write(path))?;
        let (journal, mut contents) = open_journal(&journal_path, JOURNAL_KIND, &header)?;
        let (mut folder, mut saved) =
            (Self { path: path.to_owned(), journal }, SavedMatch::decode(path, &contents)?);
        if let Some(entry) = saved.change_to(settings, path)? {
            folder.append(&entry)?;
            contents.records.push(to_json(&entry).into());
            saved = SavedMatch::decode(path, &contents)?;
        }
        fs::create_dir_all(&games).map_err(cannot_write(&games))?;
        replace_file(&settings_file, &settings_text).map_err(cannot_write(&settings_file))?;
        Ok((folder, saved))
    }

    pub fn save_engines(&mut self, engines: &[EngineIdentity]) -> Result<(), MatchError> {
        self.append(&Entry::Engines(engines.to_vec()))
    }

    pub fn save_shard(&mut self, shard: Shard) -> Result<(), MatchError> {
        self.append(&Entry::Shard(shard))
    }

    pub fn save_game(
        &mut self,
        game: &PlayedGame,
        record: &Record,
        log: Option<&str>,
    ) -> Result<(), MatchError> {
        self.append(&Entry::Game(game.clone()))?;
        GAME_FORMATS.into_iter().try_for_each(|format| self.save_record(game.number, format, record))?;
        log.map_or(Ok(()), |log| self.save_file(game.number, "log", log))
    }

    /// Writes those files of a game that are missing, or that a crash left empty.
    pub fn restore_files(&self, number: u64, record: impl Fn() -> Record) -> Result<(), MatchError> {
        let is_whole = |path| fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0);
        let mut missing =
            GAME_FORMATS.into_iter().filter(|format| !is_whole(self.game_file(number, format.extension())));
        missing.try_for_each(|format| self.save_record(number, format, &record()))
    }

    fn append(&mut self, entry: &Entry) -> Result<(), MatchError> {
        Ok(self.journal.append(to_json(entry).as_bytes())?)
    }

    fn save_record(&self, number: u64, format: Format, record: &Record) -> Result<(), MatchError> {
        self.save_file(number, format.extension(), &format.write(record).text)
    }

    /// It does not wait for the disk, which would take longer than a quick game does: the journal holds the game.
    fn save_file(&self, number: u64, extension: &str, text: &str) -> Result<(), MatchError> {
        let (draft, path) = (self.game_file(number, "draft"), self.game_file(number, extension));
        fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path)).map_err(cannot_write(&path))
    }

    /// Waits until every game is on the disk.
    pub fn sync(&mut self) -> Result<(), MatchError> {
        Ok(self.journal.sync()?)
    }

    fn game_file(&self, number: u64, extension: &str) -> PathBuf {
        self.path.join(GAMES_FOLDER).join(format!("{number:05}.{extension}"))
    }
}

/// A child that another thread is starting shares a journal's lock until its program runs, even if we have let go of it.
pub fn open_journal(
    path: &Path,
    kind: &str,
    header: &str,
) -> Result<(Journal, JournalContents), JournalError> {
    let deadline = Instant::now() + LOCK_WAIT;
    loop {
        match Journal::open(path, kind, header) {
            Err(JournalError { fault: JournalFault::Locked, .. }) if Instant::now() < deadline => {
                thread::sleep(LOCK_WAIT / 100);
            }
            opened => return opened,
        }
    }
}

pub fn cannot_write(path: &Path) -> impl FnOnce(std::io::Error) -> MatchError {
    move |source| MatchError::Write { path: path.to_owned(), source }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("settings and games are plain data")
}
