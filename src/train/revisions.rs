//! Which embedded weights played a journal's games.
//!
//! A run goes on after an upgrade, so its header cannot say. Instead each [revision](crate::eval::Weights::revision) gets a
//! record before its first game: the word `revision`, and a little-endian `u32`. Games before any such record are of revision 0.

use std::collections::BTreeSet;

use crate::store::{Journal, JournalContents, JournalError};

const PREFIX: &[u8] = b"revision";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Revisions(BTreeSet<u32>);

impl Revisions {
    pub fn of(contents: &JournalContents) -> Self {
        let first = contents.records.first().map(|record| decode(record).unwrap_or(0));
        Self(contents.records.iter().filter_map(|record| decode(record)).chain(first).collect())
    }

    pub fn is_mixed(&self) -> bool {
        self.0.len() > 1
    }

    pub fn has_other_than(&self, revision: u32) -> bool {
        self.0.iter().any(|&other| other != revision)
    }

    /// Notes that games of `revision` are about to be added to the journal.
    pub(super) fn add(&mut self, revision: u32, journal: &mut Journal) -> Result<(), JournalError> {
        let is_implied = revision == 0 && self.0.is_empty();
        if !is_implied && !self.0.contains(&revision) {
            journal.append(&[PREFIX, &revision.to_le_bytes()].concat())?;
        }
        self.0.insert(revision);
        Ok(())
    }

    pub(super) fn add_all(&mut self, others: &Self, journal: &mut Journal) -> Result<(), JournalError> {
        // Only a game can imply revision 0, and none comes between these records.
        others.0.iter().rev().try_for_each(|&revision| self.add(revision, journal))
    }
}

/// Is this the record of a revision, and not of a game?
pub(super) fn is_revision(record: &[u8]) -> bool {
    decode(record).is_some()
}

fn decode(record: &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(record.strip_prefix(PREFIX)?.try_into().ok()?))
}
