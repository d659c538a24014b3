//! The redb database that holds a study. docs/studies.md lists its tables.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use redb::{
    Builder, ConcurrencyMode, Database, DatabaseError, ReadOnlyDatabase, ReadTransaction, ReadableDatabase,
    ReadableTable, TableDefinition, TableError,
};

use super::view::Key;
use super::{Edit, StudyError, stored};
use crate::game::Rule;
use crate::grid::Size;

pub(super) const VERSION: u32 = 1;
const VERSION_KEY: &str = "version";

const ABOUT: TableDefinition<&str, u32> = TableDefinition::new("fivefold study");
/// The numbers of notes and of games, by rule and size.
pub(super) const SECTIONS: TableDefinition<stored::Board, (u64, u64)> = TableDefinition::new("sections");
pub(super) const NOTES: TableDefinition<Key, &[u8]> = TableDefinition::new("notes");
/// By their numbers.
pub(super) const GAMES: TableDefinition<u32, &[u8]> = TableDefinition::new("games");
/// What tells each game from all others.
pub(super) const GAME_HASHES: TableDefinition<u64, ()> = TableDefinition::new("game hashes");
/// The games through a position.
pub(super) const VISITS: TableDefinition<Key, &[u8]> = TableDefinition::new("visits");
/// The games of a player, by the name in lower case.
pub(super) const PLAYERS: TableDefinition<&str, &[u8]> = TableDefinition::new("players");

const CACHE_BYTES: usize = 128 << 20;
/// A query reads few pages twice, and fresh memory to keep a page in costs more than reading it.
const QUERY_CACHE_BYTES: usize = 256 << 10;
/// Checking a larger file would take far longer than a query.
const LARGEST_CHECKED_FOR_READING: u64 = 16 << 20;

/// An open study. One program at a time may write to it, and any number may read it meanwhile.
pub struct Study {
    handle: Handle,
}

enum Handle {
    Reader(ReadOnlyDatabase),
    Writer(Database),
}

/// What a study holds for one rule and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// The rule.
    pub rule: Rule,
    /// The board.
    pub size: Size,
    /// The positions with a note, even an empty one. Those that only a game passes through have none.
    pub positions: u64,
    /// The games.
    pub games: u64,
}

impl Study {
    /// How a study's file starts, as that of any redb database does.
    #[doc(hidden)]
    pub const MAGIC: &[u8] = b"redb\x1a\n\xa9\r\n";

    /// Opens a study for writing, after checking all of it. A file that is missing or empty becomes a new study.
    pub fn open(path: &Path) -> Result<Self, StudyError> {
        match fs::metadata(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            // Even opening a file for writing changes it, so it is first looked at as a reader.
            Ok(metadata) if metadata.len() > 0 => drop(Self::open_checked(path)?),
            _ => {}
        }
        let database = builder(false).create(path)?;
        if !has_tables(&database)? {
            create_tables(&database)?;
        }
        Ok(Self { handle: Handle::Writer(database) })
    }

    /// Opens a study for queries. A file of over 16 MiB is not checked first, so damage may go unnoticed.
    pub fn open_for_reading(path: &Path) -> Result<Self, StudyError> {
        Self::reader(path, fs::metadata(path)?.len() <= LARGEST_CHECKED_FOR_READING, QUERY_CACHE_BYTES)
    }

    /// Opens a study for reading, after checking all of it.
    pub fn open_checked(path: &Path) -> Result<Self, StudyError> {
        Self::reader(path, true, CACHE_BYTES)
    }

    fn reader(path: &Path, checks: bool, cache_bytes: usize) -> Result<Self, StudyError> {
        if head(path, Self::MAGIC.len())? != Self::MAGIC {
            return Err(StudyError::Foreign);
        }
        distrusting(|| {
            let database = match builder(checks).set_cache_size(cache_bytes).open_read_only(path) {
                // A writer was killed, and only another can clear away what it had begun.
                Err(DatabaseError::RepairAborted) => {
                    drop(builder(true).open(path)?);
                    builder(false).open_read_only(path)?
                }
                opened => opened?,
            };
            has_tables(&database)?;
            Ok(Self { handle: Handle::Reader(database) })
        })
    }

    /// Begins a set of changes, of which none is kept until it is [committed](Edit::commit).
    pub fn edit(&self) -> Result<Edit, StudyError> {
        match &self.handle {
            Handle::Writer(database) => Ok(Edit::new(database.begin_write()?)),
            Handle::Reader(_) => Err(StudyError::ReadOnly),
        }
    }

    /// What the study holds, by rule and size.
    pub fn sections(&self) -> Result<Vec<Section>, StudyError> {
        self.read(|tables| {
            let mut sections = Vec::new();
            for row in tables.open_table(SECTIONS)?.iter()? {
                let (board, counts) = row?;
                let ((rule, size), (positions, games)) =
                    (stored::unpack_board(board.value())?, counts.value());
                sections.extend((positions + games > 0).then_some(Section { rule, size, positions, games }));
            }
            Ok(sections)
        })
    }

    /// Runs `query` on the study as it is now.
    pub(super) fn read<T>(
        &self,
        query: impl FnOnce(&ReadTransaction) -> Result<T, StudyError>,
    ) -> Result<T, StudyError> {
        distrusting(|| match &self.handle {
            Handle::Reader(database) => query(&database.begin_read()?),
            Handle::Writer(database) => query(&database.begin_read()?),
        })
    }
}

/// The first bytes of a file.
pub(super) fn head(path: &Path, length: usize) -> Result<Vec<u8>, StudyError> {
    let mut head = Vec::new();
    File::open(path)?.take(length as u64).read_to_end(&mut head)?;
    Ok(head)
}

fn builder(checks: bool) -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE_BYTES).set_concurrency_mode(ConcurrencyMode::SingleWriter);
    builder.set_check_integrity_on_open(checks);
    builder
}

/// redb may panic on a damaged page of a file that it has not checked.
fn distrusting<T>(work: impl FnOnce() -> Result<T, StudyError>) -> Result<T, StudyError> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(StudyError::Damaged))
}

/// A study has none only until its first commit. Any other database is refused.
fn has_tables(database: &impl ReadableDatabase) -> Result<bool, StudyError> {
    let tables = database.begin_read()?;
    match tables.open_table(ABOUT) {
        Ok(about) => match about.get(VERSION_KEY)?.map(|version| version.value()) {
            Some(VERSION) => Ok(true),
            Some(other) => Err(StudyError::Version(other)),
            None => Err(StudyError::Damaged),
        },
        Err(TableError::TableDoesNotExist(_)) => {
            let count = tables.list_tables()?.count() + tables.list_multimap_tables()?.count();
            if count == 0 { Ok(false) } else { Err(StudyError::Foreign) }
        }
        Err(error) => Err(error.into()),
    }
}

fn create_tables(database: &Database) -> Result<(), StudyError> {
    let tables = database.begin_write()?;
    tables.open_table(ABOUT)?.insert(VERSION_KEY, VERSION)?;
    tables.open_table(SECTIONS)?;
    tables.open_table(NOTES)?;
    tables.open_table(GAMES)?;
    tables.open_table(GAME_HASHES)?;
    tables.open_table(VISITS)?;
    tables.open_table(PLAYERS)?;
    Ok(tables.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_version_and_another_programs_database_are_left_alone() {
        for (table, message) in [(ABOUT, "has version 2"), (TableDefinition::new("other"), "not a Fivefold")]
        {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("file");
            let database = Database::create(&path).unwrap();
            let tables = database.begin_write().unwrap();
            tables.open_table(table).unwrap().insert(VERSION_KEY, 2).unwrap();
            tables.commit().unwrap();
            drop(database);
            let before = fs::read(&path).unwrap();
            assert!(Study::open(&path).err().unwrap().to_string().contains(message));
            assert!(fs::read(&path).unwrap() == before);
        }
    }
}
