//! Keeps a study up with a database that another program goes on changing.
//!
//! Only what has changed there since the last time is merged, so what was edited or deleted here stays so.

use redb::{ReadableTable, TableError};

use super::stored::NoteRow;
use super::tables::{FOLLOWED, Key};
use super::view::{View, hash};
use super::{Edit, Note, Study, StudyError, yixin};
use crate::game::Position;

/// The row that has the hash of the whole file.
const WHOLE_FILE: Key = 0;

impl Study {
    /// Is `database` the content that was last [followed](Edit::follow)?
    pub(crate) fn has_followed(&self, database: &[u8]) -> Result<bool, StudyError> {
        match self.tables()?.open_table(FOLLOWED) {
            Err(TableError::TableDoesNotExist(_)) => Ok(false),
            table => Ok(table?.get(WHOLE_FILE)?.is_some_and(|row| row.value() == hash(database))),
        }
    }
}

impl Edit {
    /// Merges what is new in `database`, and returns its warnings.
    pub(crate) fn follow(&mut self, database: Vec<u8>) -> Result<Vec<String>, StudyError> {
        self.tables.open_table(FOLLOWED)?.insert(WHOLE_FILE, hash(&database))?;
        self.has_other_changes = true;
        yixin::read(database, None, |position, note| self.follow_note(position, note))
    }

    fn follow_note(&mut self, position: &Position, theirs: Note) -> Result<(), StudyError> {
        let view = View::of(position)?;
        let hash_of = |note: &Note| hash(&NoteRow::encode(position, &view, note.clone()));
        let mut followed = self.tables.open_table(FOLLOWED)?;
        let last = followed.insert(view.key(), hash_of(&theirs))?.map(|row| row.value());
        drop(followed);
        if last == Some(hash_of(&theirs)) {
            return Ok(());
        }
        // A note that is still the database's own is replaced, so that its corrections show.
        self.change(
            position,
            |ours| if last == Some(hash_of(ours)) { *ours = theirs } else { ours.merge(theirs) },
        )
    }
}
