//! The redb database that holds a study.

use std::path::Path;

use redb::backends::InMemoryBackend;
use redb::{
    Builder, ConcurrencyMode, Database, ReadTransaction, ReadableDatabase, ReadableTable, TableError,
    WriteTransaction,
};

use super::storage::Storage;
use super::tables::{ABOUT, GAME_HASHES, GAMES, NOTES, PLAYERS, SECTIONS, VERSION, VERSION_KEY, VISITS};
use super::{StudyError, stored};
use crate::game::Rule;
use crate::grid::Size;

const CACHE_BYTES: usize = 128 << 20;
/// A query reads few pages twice, and fresh memory to keep a page in costs more than reading it.
const QUERY_CACHE_BYTES: usize = 256 << 10;

/// An open study. One program at a time may write to it, and any number may read it meanwhile.
pub struct Study {
    handle: Handle,
}

enum Handle {
    Reader(Box<dyn ReadableDatabase + Send + Sync>),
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
    /// Opens a study for writing, after checking all of it. A file that is missing or empty becomes a new study.
    pub fn open(path: &Path) -> Result<Self, StudyError> {
        // Even opening a file for writing changes it, so it is first looked at as a reader.
        if path.try_exists()? {
            Self::open_for_reading(path)?;
        }
        Self::writer(Storage::for_writing(path)?)
    }

    /// Opens a study for queries, each of which checks what it reads. The file is never written to.
    pub fn open_for_reading(path: &Path) -> Result<Self, StudyError> {
        Self::reader(Storage::for_reading(path)?, builder().set_cache_size(QUERY_CACHE_BYTES))
    }

    /// Opens a study for reading, after checking all of it.
    pub fn open_checked(path: &Path) -> Result<Self, StudyError> {
        Self::reader(Storage::for_reading(path)?, builder().set_check_integrity_on_open(true))
    }

    fn writer(storage: Storage) -> Result<Self, StudyError> {
        let database = builder().set_check_integrity_on_open(true).create_with_backend(storage)?;
        if !has_tables(&database)? {
            create_tables(&database)?;
        }
        Ok(Self { handle: Handle::Writer(database) })
    }

    fn reader(storage: Storage, builder: &Builder) -> Result<Self, StudyError> {
        if !storage.is_blank()? {
            storage.check_format()?;
            let database = builder.open_read_only_with_backend(storage)?;
            if has_tables(&database)? {
                return Ok(Self { handle: Handle::Reader(Box::new(database)) });
            }
        }
        // A study whose creation was cut short is an empty one.
        let empty = Builder::new().create_with_backend(InMemoryBackend::new())?;
        create_tables(&empty)?;
        Ok(Self { handle: Handle::Reader(Box::new(empty)) })
    }

    pub(super) fn tables_to_write(&self) -> Result<WriteTransaction, StudyError> {
        match &self.handle {
            Handle::Writer(database) => Ok(database.begin_write()?),
            Handle::Reader(_) => Err(StudyError::ReadOnly),
        }
    }

    /// What the study holds, by rule and size.
    pub fn sections(&self) -> Result<Vec<Section>, StudyError> {
        let mut sections = Vec::new();
        for row in self.tables()?.open_table(SECTIONS)?.iter()? {
            let (board, counts) = row?;
            let ((rule, size), (positions, games)) = (stored::unpack_board(board.value())?, counts.value());
            sections.extend((positions + games > 0).then_some(Section { rule, size, positions, games }));
        }
        Ok(sections)
    }

    /// The study as it is now.
    pub(super) fn tables(&self) -> Result<ReadTransaction, StudyError> {
        Ok(match &self.handle {
            Handle::Reader(database) => database.begin_read()?,
            Handle::Writer(database) => database.begin_read()?,
        })
    }
}

fn builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE_BYTES).set_concurrency_mode(ConcurrencyMode::SingleWriter);
    builder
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
    use std::fs;

    use super::*;
    use crate::game::Position;

    #[test]
    fn a_study_is_read_and_written_where_there_are_no_locks() {
        let stored = include_bytes!("../../tests/fixtures/study/v1.study");
        let reader = Study::reader(Storage::without_locks(stored, true), &builder()).unwrap();
        let start = Position::new(Size::default(), Rule::Renju);
        assert_eq!(reader.results(&start).unwrap().games, 2);

        let writer = Study::writer(Storage::without_locks(&[], false)).unwrap();
        let mut edit = writer.edit().unwrap();
        edit.add_study(&reader).unwrap();
        edit.commit().unwrap();
        assert_eq!(writer.sections().unwrap(), reader.sections().unwrap());
    }

    #[test]
    fn a_later_version_and_another_programs_database_are_left_alone() {
        for (table, message) in
            [(ABOUT, "has version 2"), (redb::TableDefinition::new("other"), "not a Fivefold")]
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
