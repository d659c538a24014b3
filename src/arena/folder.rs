//! A match's folder.
//!
//! The journal alone says what has been played: its header holds the settings, and each record a game, the engines'
//! identities or new settings, all in JSON. The other files are copies for people and other programs, and are made again
//! if they are missing.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::identity::EngineIdentity;
use super::schedule::Schedule;
use super::{MatchError, MatchSettings, PlayedGame};
use crate::record::{Format, Record};
use crate::store::{Journal, JournalContents, JournalError, JournalFault, replace_file};

const JOURNAL_FILE: &str = "match.journal";
const JOURNAL_KIND: &str = "match";
const SETTINGS_FILE: &str = "settings.json";
const GAMES_FOLDER: &str = "games";
const GAME_FORMATS: [Format; 2] = [Format::Sgf, Format::Psq];
const VERSION: u32 = 1;
const LOCK_WAIT: Duration = Duration::from_secs(1);

/// What a match keeps in its folder.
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
    /// They take the place of those before.
    Settings(MatchSettings),
}

/// What a folder held when it was read.
pub struct SavedMatch {
    pub settings: MatchSettings,
    /// Empty until a run has met the engines.
    pub engines: Vec<EngineIdentity>,
    /// In the order in which they ended.
    pub games: Vec<PlayedGame>,
    /// How many stretches of the journal were damaged. Their games count as not played.
    pub damaged: usize,
}

impl SavedMatch {
    /// Reads a folder without changing it, even while its match is running.
    pub fn read(folder: &Path) -> Result<Self, MatchError> {
        Self::decode(folder, Journal::read(&folder.join(JOURNAL_FILE), JOURNAL_KIND)?)
    }

    /// Fails unless these games belong to a match with the `wanted` settings.
    pub fn check_settings(&self, wanted: &MatchSettings, folder: &Path) -> Result<(), MatchError> {
        // Both sides pass through text, which may round a fraction.
        let wanted = serde_json::from_str(&to_json(wanted)).unwrap_or_default();
        let found = serde_json::to_value(&self.settings).unwrap_or_default();
        match difference("", &found, &wanted) {
            Some(difference) => Err(MatchError::OtherSettings { path: folder.to_owned(), difference }),
            None => Ok(()),
        }
    }

    fn decode(folder: &Path, contents: JournalContents) -> Result<Self, MatchError> {
        let unreadable = |detail| MatchError::Unreadable { path: folder.join(JOURNAL_FILE), detail };
        let malformed = |error: serde_json::Error| unreadable(error.to_string());
        let header: Header<Value> = serde_json::from_str(&contents.settings).map_err(malformed)?;
        if header.version > VERSION {
            return Err(unreadable(format!("it has version {}", header.version)));
        }
        let checked = |settings: MatchSettings| match settings.check() {
            Ok(()) => Ok((Schedule::new(&settings), settings)),
            Err(error) => Err(unreadable(error.to_string())),
        };
        let (mut schedule, settings) = checked(serde_json::from_value(header.settings).map_err(malformed)?)?;
        let mut saved = Self { settings, engines: Vec::new(), games: Vec::new(), damaged: contents.damaged };
        for record in contents.records {
            match serde_json::from_slice(&record).map_err(malformed)? {
                Entry::Engines(engines) if engines.len() == schedule.engines() => saved.engines = engines,
                Entry::Game(game)
                    if schedule.find(&game).is_some() && is_playable(&game, &saved.settings) =>
                {
                    saved.games.push(game);
                }
                Entry::Settings(settings) if saved.games.is_empty() => {
                    (schedule, saved.settings) = checked(settings)?;
                    saved.engines.clear();
                }
                _ => return Err(unreadable("a record does not fit its settings".into())),
            }
        }
        Ok(saved)
    }
}

fn is_playable(game: &PlayedGame, settings: &MatchSettings) -> bool {
    Record::from_moves(settings.size, &game.moves).is_ok()
}

/// Names the first place where two sets of settings differ.
fn difference(place: &str, found: &Value, wanted: &Value) -> Option<String> {
    let is_short = |value: &Value| value.to_string().len() <= 80;
    match (found, wanted) {
        _ if found == wanted => None,
        (Value::Object(found), Value::Object(wanted)) if found.keys().eq(wanted.keys()) => {
            let mut fields = found.iter().zip(wanted.values());
            fields.find_map(|((key, found), wanted)| difference(&format!("{place}{key} "), found, wanted))
        }
        (Value::Array(found), Value::Array(wanted)) if place == "engines " && found.len() == wanted.len() => {
            let mut engines = (1..).zip(found.iter().zip(wanted));
            engines.find_map(|(number, (found, wanted))| {
                difference(&format!("engine {number}'s "), found, wanted)
            })
        }
        _ if is_short(found) && is_short(wanted) => Some(format!("{place}{found}, not {wanted}")),
        _ => Some(format!("other {}", place.trim_end())),
    }
}

/// A folder that is open for writing. No other run can write to it meanwhile.
#[derive(Debug)]
pub struct MatchFolder {
    path: PathBuf,
    journal: Journal,
}

impl MatchFolder {
    /// Creates the folder of a match, or resumes it. A folder with games under other settings is refused and left
    /// untouched. One without games takes the new settings, so that a mistake in them can be put right.
    pub fn open(path: &Path, settings: &MatchSettings) -> Result<(Self, SavedMatch), MatchError> {
        let journal_path = path.join(JOURNAL_FILE);
        let (games, settings_file) = (path.join(GAMES_FOLDER), path.join(SETTINGS_FILE));
        if let Some(other) =
            [&games, &settings_file].into_iter().find(|file| file.exists() && !journal_path.exists())
        {
            return Err(MatchError::InTheWay(other.clone()));
        }
        let needs_new_settings = |saved: &SavedMatch| match saved.check_settings(settings, path) {
            Err(_) if saved.games.is_empty() && saved.damaged == 0 => Ok(true),
            checked => checked.map(|()| false),
        };
        let settings_text = format!("{:#}\n", serde_json::json!(Header { version: VERSION, settings }));
        // Opening mends a torn journal, so refusing comes first. Trouble in reading is left for `open` to report.
        let header = match Journal::read(&journal_path, JOURNAL_KIND) {
            Ok(contents) => {
                let header = contents.settings.clone();
                needs_new_settings(&SavedMatch::decode(path, contents)?)?;
                header
            }
            Err(_) => settings_text.clone(),
        };
        fs::create_dir_all(path).map_err(cannot_write(path))?;
        let (journal, contents) = open_journal(&journal_path, &header)?;
        let (mut folder, mut saved) =
            (Self { path: path.to_owned(), journal }, SavedMatch::decode(path, contents)?);
        if needs_new_settings(&saved)? {
            folder.append(&Entry::Settings(settings.clone()))?;
            saved.engines.clear();
        }
        fs::create_dir_all(&games).map_err(cannot_write(&games))?;
        replace_file(&settings_file, &settings_text).map_err(cannot_write(&settings_file))?;
        Ok((folder, saved))
    }

    pub fn save_engines(&mut self, engines: &[EngineIdentity]) -> Result<(), MatchError> {
        self.append(&Entry::Engines(engines.to_vec()))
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
fn open_journal(path: &Path, header: &str) -> Result<(Journal, JournalContents), JournalError> {
    let deadline = Instant::now() + LOCK_WAIT;
    loop {
        match Journal::open(path, JOURNAL_KIND, header) {
            Err(JournalError { fault: JournalFault::Locked, .. }) if Instant::now() < deadline => {
                thread::sleep(LOCK_WAIT / 100);
            }
            opened => return opened,
        }
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(std::io::Error) -> MatchError {
    move |source| MatchError::Write { path: path.to_owned(), source }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("settings and games are plain data")
}
