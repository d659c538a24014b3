//! Looking into self-play journals, and gathering those of one run's shards into one.

use std::path::{Path, PathBuf};

use ahash::AHashSet;

use super::game::{JOURNAL_KIND, SelfPlayGame};
use super::revisions::{Revisions, is_revision};
use crate::store::{Journal, JournalContents, JournalError, JournalFault};

/// The numbers of the games in a journal. It may be read while its run goes on.
pub fn game_numbers(path: &Path) -> Result<AHashSet<u64>, JournalError> {
    Ok(numbered(&Journal::read(path, JOURNAL_KIND)?).map(|(number, _)| number).collect())
}

/// A journal's games in the order of their numbers, and whether damage has cost it any.
pub fn read_games(path: &Path) -> Result<(Vec<SelfPlayGame>, bool), JournalError> {
    Ok(games_in(&Journal::read(path, JOURNAL_KIND)?))
}

pub(super) fn games_in(contents: &JournalContents) -> (Vec<SelfPlayGame>, bool) {
    let mut games: Vec<_> =
        contents.records.iter().filter_map(|record| SelfPlayGame::decode(record)).collect();
    games.sort_by_key(|game| game.number);
    let expected = contents.records.iter().filter(|record| !is_revision(record)).count();
    let is_damaged = contents.damaged > 0 || games.len() < expected;
    (games, is_damaged)
}

/// Were a journal's games played by the embedded weights of more than one release?
pub fn has_mixed_weights(path: &Path) -> Result<bool, JournalError> {
    Ok(Revisions::of(&Journal::read(path, JOURNAL_KIND)?).is_mixed())
}

/// Adds to the journal `whole` each game of `parts` that it lacks. All must have the same settings.
pub fn gather(parts: &[PathBuf], whole: &Path) -> Result<(), JournalError> {
    let Some(first) = parts.first() else { return Ok(()) };
    let settings = Journal::read(first, JOURNAL_KIND)?.settings;
    let (mut journal, held) = Journal::open(whole, JOURNAL_KIND, &settings)?;
    let mut numbers: AHashSet<_> = numbered(&held).map(|(number, _)| number).collect();
    let mut revisions = Revisions::of(&held);
    for path in parts {
        let part = Journal::read(path, JOURNAL_KIND)?;
        if part.settings != settings {
            let fault = JournalFault::OtherSettings { found: part.settings, wanted: settings };
            return Err(JournalError { path: path.clone(), fault });
        }
        let part_revisions = Revisions::of(&part);
        for (_, record) in numbered(&part).filter(|&(number, _)| numbers.insert(number)) {
            revisions.add_all(&part_revisions, &mut journal)?;
            journal.append(record)?;
        }
    }
    journal.sync()
}

fn numbered(contents: &JournalContents) -> impl Iterator<Item = (u64, &Vec<u8>)> {
    contents.records.iter().filter_map(|record| Some((SelfPlayGame::decode(record)?.number, record)))
}
