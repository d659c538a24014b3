//! A match's folder.
//!
//! The journal alone says what has been played: its header holds the settings, and each record a game or the engines'
//! names, all in JSON. The other files are copies for people and other programs, and are made again if they are missing.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ArenaError, Game, Identity, Schedule, Settings};
use crate::store::{Journal, JournalContents, replace_file};

const JOURNAL_FILE: &str = "match.journal";
const JOURNAL_KIND: &str = "match";
const SETTINGS_FILE: &str = "settings.json";
const GAMES_FOLDER: &str = "games";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header<S> {
    version: u32,
    settings: S,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Engines(Vec<Identity>),
    Game(Game),
}

/// What a folder held when it was read.
pub struct Saved {
    pub settings: Settings,
    /// Empty until a run has met the engines.
    pub engines: Vec<Identity>,
    /// In the order in which they ended.
    pub games: Vec<Game>,
    /// How many stretches of the journal were damaged. Their games count as not played.
    pub damaged: usize,
}

impl Saved {
    /// Reads a folder without changing it, even while its match is running.
    pub fn read(folder: &Path) -> Result<Self, ArenaError> {
        Self::decode(folder, Journal::read(&folder.join(JOURNAL_FILE), JOURNAL_KIND)?)
    }

    /// Fails unless these games belong to a match with the `wanted` settings.
    pub fn expect(&self, wanted: &Settings, folder: &Path) -> Result<(), ArenaError> {
        // Both sides pass through text, which may round a fraction.
        let wanted = serde_json::from_str(&to_json(wanted)).unwrap_or_default();
        let found = serde_json::to_value(&self.settings).unwrap_or_default();
        match difference("", &found, &wanted) {
            Some(difference) => Err(ArenaError::OtherSettings { path: folder.to_owned(), difference }),
            None => Ok(()),
        }
    }

    fn decode(folder: &Path, contents: JournalContents) -> Result<Self, ArenaError> {
        let unreadable = |detail| ArenaError::Unreadable { path: folder.join(JOURNAL_FILE), detail };
        let malformed = |error: serde_json::Error| unreadable(error.to_string());
        let header: Header<Value> = serde_json::from_str(&contents.settings).map_err(malformed)?;
        if header.version > VERSION {
            return Err(unreadable(format!("it has version {}", header.version)));
        }
        let settings: Settings = serde_json::from_value(header.settings).map_err(malformed)?;
        let schedule = Schedule::new(&settings);
        let mut saved = Self { settings, engines: Vec::new(), games: Vec::new(), damaged: contents.damaged };
        for record in contents.records {
            match serde_json::from_slice(&record).map_err(malformed)? {
                Entry::Engines(engines) if engines.len() == schedule.engines() => saved.engines = engines,
                Entry::Game(game) if schedule.fixture_of(&game).is_some() => saved.games.push(game),
                _ => return Err(unreadable("a record does not fit its settings".into())),
            }
        }
        Ok(saved)
    }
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
pub struct Folder {
    path: PathBuf,
    journal: Journal,
}

impl Folder {
    /// Creates the folder of a match, or resumes it. A folder with other settings is refused and left untouched.
    pub fn open(path: &Path, settings: &Settings) -> Result<(Self, Saved), ArenaError> {
        let journal_path = path.join(JOURNAL_FILE);
        let (games, settings_file) = (path.join(GAMES_FOLDER), path.join(SETTINGS_FILE));
        if let Some(other) =
            [&games, &settings_file].into_iter().find(|file| file.exists() && !journal_path.exists())
        {
            return Err(ArenaError::InTheWay(other.clone()));
        }
        // An older release may have spelt the same settings otherwise. Trouble in reading is left for `open` to report.
        let header = match Journal::read(&journal_path, JOURNAL_KIND) {
            Ok(JournalContents { settings: header, .. }) => {
                let bare = JournalContents { settings: header.clone(), ..JournalContents::default() };
                Saved::decode(path, bare)?.expect(settings, path)?;
                header
            }
            Err(_) => format!("{:#}\n", serde_json::json!(Header { version: VERSION, settings })),
        };
        fs::create_dir_all(path).map_err(cannot_write(path))?;
        let (journal, contents) = Journal::open(&journal_path, JOURNAL_KIND, &header)?;
        fs::create_dir_all(&games).map_err(cannot_write(&games))?;
        replace_file(&settings_file, &header).map_err(cannot_write(&settings_file))?;
        Ok((Self { path: path.to_owned(), journal }, Saved::decode(path, contents)?))
    }

    pub fn save_engines(&mut self, engines: &[Identity]) -> Result<(), ArenaError> {
        Ok(self.journal.append(to_json(&Entry::Engines(engines.to_vec())).as_bytes())?)
    }

    pub fn save_game(&mut self, game: &Game) -> Result<(), ArenaError> {
        Ok(self.journal.append(to_json(&Entry::Game(game.clone())).as_bytes())?)
    }

    /// Is there a file of game `number` with this extension? One that a crash left empty does not count.
    pub fn has_file(&self, number: u64, extension: &str) -> bool {
        fs::metadata(self.game_file(number, extension)).is_ok_and(|metadata| metadata.len() > 0)
    }

    /// It does not wait for the disk, which would take longer than a quick game does: the journal holds the game.
    pub fn save_file(&self, number: u64, extension: &str, text: &str) -> Result<(), ArenaError> {
        let (draft, path) = (self.game_file(number, "draft"), self.game_file(number, extension));
        fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path)).map_err(cannot_write(&path))
    }

    /// Waits until every game is on the disk.
    pub fn sync(&mut self) -> Result<(), ArenaError> {
        Ok(self.journal.sync()?)
    }

    fn game_file(&self, number: u64, extension: &str) -> PathBuf {
        self.path.join(GAMES_FOLDER).join(format!("{number:05}.{extension}"))
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(std::io::Error) -> ArenaError {
    move |source| ArenaError::Write { path: path.to_owned(), source }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("settings and games are plain data")
}
