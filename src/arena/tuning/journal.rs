//! The journal of a tuning run.
//!
//! Its header holds the settings, and each record a pair's result or the engine's identity, all in JSON. The values are
//! not stored: they follow from the results, in the order in which those came.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::TuningSettings;
use crate::arena::extension::difference;
use crate::arena::folder::{
    cannot_write, new_entries, open_journal, other_settings, read_header, settings_text, to_json, unreadable,
};
use crate::arena::identity::EngineIdentity;
use crate::arena::{MatchError, Notice};
use crate::store::{Journal, JournalFollower};

/// All that a run keeps in its folder.
pub const JOURNAL_FILE: &str = "tune.journal";
const JOURNAL_KIND: &str = "tune";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PairResult {
    /// From 0.
    pub pair: u64,
    /// The first side's.
    pub half_points: u8,
    pub forfeits: u8,
    /// Both games had the same moves.
    pub is_identical: bool,
}

impl PairResult {
    /// How many more games the first side won than it lost.
    pub fn lead(self) -> f64 {
        f64::from(self.half_points) - 2.0
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Engine(EngineIdentity),
    Pair(PairResult),
}

#[derive(Debug)]
pub struct TuningJournal(Journal);

pub fn read_settings(folder: &Path) -> Result<TuningSettings, MatchError> {
    let path = folder.join(JOURNAL_FILE);
    read_header(&path, &Journal::read(&path, JOURNAL_KIND)?.settings)
}

/// Reads the results in a folder as another process plays them.
pub struct ResultFollower {
    journal: JournalFollower,
    /// The engine that began the folder.
    pub engine: Option<EngineIdentity>,
}

impl ResultFollower {
    pub fn new(folder: &Path) -> Self {
        Self { journal: JournalFollower::new(folder.join(JOURNAL_FILE), JOURNAL_KIND), engine: None }
    }

    pub fn new_results(&mut self) -> Result<Vec<PairResult>, MatchError> {
        let mut results = Vec::new();
        for entry in new_entries(&mut self.journal)? {
            match entry {
                Entry::Engine(engine) => self.engine = Some(engine),
                Entry::Pair(result) => results.push(result),
            }
        }
        Ok(results)
    }
}

/// Warns if the engine that began a `folder` is not the one that plays now.
pub fn changed_engine(
    folder: &Path,
    first: Option<&EngineIdentity>,
    engine: &EngineIdentity,
    settings: &TuningSettings,
) -> Option<Notice> {
    let file = first?.changed_file(engine, &settings.games.engines[0])?.into();
    Some(Notice::ChangedEngine { folder: folder.to_owned(), engine: "the engine".into(), file })
}

impl TuningJournal {
    /// Creates the journal, or resumes it and returns its results. One with other settings is refused and left untouched.
    pub fn open(
        folder: &Path,
        settings: &TuningSettings,
        engine: &EngineIdentity,
        notify: &mut impl FnMut(Notice),
    ) -> Result<(Self, Vec<PairResult>), MatchError> {
        let path = folder.join(JOURNAL_FILE);
        // Trouble in reading is left for `open_journal` to report.
        let header =
            Journal::read(&path, JOURNAL_KIND).map_or_else(|_| settings_text(settings), |held| held.settings);
        if let Some(difference) = difference(&read_header(&path, &header)?, settings) {
            return Err(other_settings(folder, difference));
        }
        fs::create_dir_all(folder).map_err(cannot_write(folder))?;
        let (mut journal, contents) = open_journal(&path, JOURNAL_KIND, &header)?;
        let (mut results, mut seen, mut first_engine) = (Vec::new(), BTreeSet::new(), None);
        for record in &contents.records {
            match serde_json::from_slice(record).map_err(|error| unreadable(&path, error))? {
                Entry::Engine(identity) => first_engine = Some(identity),
                Entry::Pair(result) => results
                    .extend((result.pair < settings.pairs() && seen.insert(result.pair)).then_some(result)),
            }
        }
        if first_engine.is_none() {
            journal.append(to_json(&Entry::Engine(engine.clone())).as_bytes())?;
        }
        if !results.is_empty() {
            notify(Notice::Resumed(2 * results.len() as u64));
        }
        if contents.damaged > 0 {
            notify(Notice::DamagedJournal(folder.to_owned()));
        }
        changed_engine(folder, first_engine.as_ref(), engine, settings).into_iter().for_each(notify);
        Ok((Self(journal), results))
    }

    pub fn save(&mut self, result: PairResult) -> Result<(), MatchError> {
        Ok(self.0.append(to_json(&Entry::Pair(result)).as_bytes())?)
    }

    pub fn sync(&mut self) -> Result<(), MatchError> {
        Ok(self.0.sync()?)
    }
}
