//! A study's file as redb reads and writes it.
//!
//! A reader never writes, and gets no page that is damaged. Some cluster file systems have no locks on ranges of
//! bytes, and a job there must still run, so a lock that the system cannot give counts as given.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::ops::Bound::{self, Included, Unbounded};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

use super::StudyError;
use super::pages::{COMMIT_SLOTS, FLAGS, FORMAT, HEADER_BYTES, Pages, UNCLOSED};

/// How any redb database starts.
pub const MAGIC: &[u8] = b"redb\x1a\n\xa9\r\n";
/// redb makes a new file no longer than this.
const LONGEST_NEW_FILE: u64 = 128 << 10;

#[derive(Debug)]
pub struct Storage {
    file: Box<dyn StorageBackend>,
    /// Only a reader has them. A writer has redb check the whole file when it opens it.
    pages: Option<Mutex<Pages>>,
}

impl Storage {
    pub fn for_reading(path: &Path) -> Result<Self, StudyError> {
        Ok(Self { file: Box::new(FileBackend::new(File::open(path)?)), pages: Some(Mutex::default()) })
    }

    /// The file is created if need be.
    pub fn for_writing(path: &Path) -> Result<Self, StudyError> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let storage = Self { file: Box::new(FileBackend::new(file.try_clone()?)), pages: None };
        // redb starts afresh only in an empty file. The lock shows that no other program is creating it just now.
        if storage.is_blank()? && storage.try_lock_range(Unbounded, Unbounded)? {
            if storage.is_blank()? {
                storage.set_len(0)?;
            }
            storage.unlock_range(Unbounded, Unbounded)?;
        }
        if !storage.has_range_locks() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(StudyError::InUse);
        }
        Ok(storage)
    }

    /// Is the file empty, or was its creation cut short? redb writes a header, and only then its magic number.
    pub fn is_blank(&self) -> Result<bool, StudyError> {
        if self.len()? > LONGEST_NEW_FILE {
            return Ok(false);
        }
        let start = self.start(LONGEST_NEW_FILE)?;
        Ok(start.iter().take(MAGIC.len()).chain(start.iter().skip(HEADER_BYTES)).all(|&byte| byte == 0))
    }

    /// Fails unless the file is a redb database in the format that [`Pages`] can check.
    pub fn check_format(&self) -> Result<(), StudyError> {
        let header = self.start(HEADER_BYTES as u64)?;
        let mut formats = COMMIT_SLOTS.iter().filter_map(|&slot| header.get(slot));
        match formats.find(|format| ![0, FORMAT].contains(format)) {
            _ if !header.starts_with(MAGIC) => Err(StudyError::Foreign),
            Some(&other) => Err(StudyError::RedbFormat(other)),
            None => Ok(()),
        }
    }

    fn start(&self, most_bytes: u64) -> Result<Vec<u8>, BackendError> {
        let mut start = vec![0; self.len()?.min(most_bytes) as usize];
        self.file.read(0, &mut start).map(|()| start)
    }

    fn has_range_locks(&self) -> bool {
        self.file.query_lock_range(Included(0), Included(0)).is_ok()
    }

    /// Why a page is not the one that was expected.
    fn mismatch(&self) -> io::Error {
        // Without locks, a writer cannot know which pages a reader still needs.
        let is_unclosed = |header: Vec<u8>| header.get(FLAGS).is_some_and(|flags| flags & UNCLOSED != 0);
        if !self.has_range_locks() && self.start(HEADER_BYTES as u64).is_ok_and(is_unclosed) {
            io::Error::other("another program changed the study while it was being read, or it is damaged")
        } else {
            ErrorKind::InvalidData.into()
        }
    }
}

impl StorageBackend for Storage {
    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.file.read(offset, out)?;
        let Some(pages) = &self.pages else { return Ok(()) };
        let mut pages = pages.lock().unwrap_or_else(PoisonError::into_inner);
        let checked = match (offset, out.len()) {
            (0, ..HEADER_BYTES) => Some(()),
            (0, _) => {
                // After a crash or a full disk, redb would have the file repaired first. That only recovers free
                // space: the last commit is whole, as its checksums show.
                out[FLAGS] &= !UNCLOSED;
                pages.expect_roots(out)
            }
            _ => pages.check(offset, out),
        };
        Ok(checked.ok_or_else(|| self.mismatch())?)
    }

    fn len(&self) -> Result<u64, BackendError> {
        self.file.len()
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        self.file.set_len(length)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.file.sync_data()
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        self.file.write(offset, data)
    }

    fn close(&self) -> Result<(), BackendError> {
        self.file.close()
    }

    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool, BackendError> {
        self.file.try_lock_range(start, end).or(Ok(true))
    }

    fn try_lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool, BackendError> {
        self.file.try_lock_shared_range(start, end).or(Ok(true))
    }

    fn lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<(), BackendError> {
        self.file.lock_range(start, end).or(Ok(()))
    }

    fn lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<(), BackendError> {
        self.file.lock_shared_range(start, end).or(Ok(()))
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<(), BackendError> {
        self.file.unlock_range(start, end).or(Ok(()))
    }

    fn query_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool, BackendError> {
        self.file.query_lock_range(start, end).or(Ok(false))
    }
}

#[cfg(test)]
impl Storage {
    /// A file of these bytes on a file system that has no locks.
    pub fn without_locks(bytes: &[u8], is_reader: bool) -> Self {
        let file = redb::backends::InMemoryBackend::new();
        file.set_len(bytes.len() as u64).and_then(|()| file.write(0, bytes)).unwrap();
        let storage = Self { file: Box::new(file), pages: is_reader.then(Mutex::default) };
        assert!(!storage.has_range_locks());
        storage
    }
}
