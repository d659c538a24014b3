//! Appends games to a file of labels, a block at a time.

use std::ffi::c_char;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::slice;

use fivefold::train::labels::{BLOCK_ROWS, LabelFile, Row, encode_block, games};

use crate::ffi::{Fallible, reported, with_path};

/// No block is nearly this long, so a longer loose end is damage and not the trace of a kill.
const LONGEST_TORN_BLOCK: u64 = (4 * BLOCK_ROWS * size_of::<Row>()) as u64;

pub struct LabelWriter {
    path: PathBuf,
    file: File,
    /// The games that do not yet fill a block.
    rows: Vec<Row>,
}

impl LabelWriter {
    fn open(path: &Path) -> Fallible<Self> {
        let mut file = File::options().create(true).truncate(false).read(true).write(true).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err("another process is writing to it".into()),
            other => other?,
        }
        let length = file.metadata()?.len();
        if length > 0 && !LabelFile::is_labels(path) {
            return Err("it exists, and is not a file of labels".into());
        }
        let end = end_of_whole_blocks(&mut file, length)?;
        if length - end > LONGEST_TORN_BLOCK {
            return Err("it is damaged".into());
        }
        file.set_len(end)?;
        file.seek(SeekFrom::End(0))?;
        Ok(Self { path: path.to_owned(), file, rows: Vec::new() })
    }

    fn add(&mut self, rows: &[Row]) -> io::Result<()> {
        for game in games(rows) {
            self.rows.extend(game);
            if self.rows.len() >= BLOCK_ROWS {
                self.end_block()?;
            }
        }
        Ok(())
    }

    fn end_block(&mut self) -> io::Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let (start, block) = (self.file.stream_position()?, encode_block(&self.rows));
        self.rows.clear();
        // A full disk must not leave half a block, which would make the file unreadable.
        self.file.write_all(&block).or_else(|error| {
            self.file.set_len(start)?;
            self.file.seek(SeekFrom::Start(start))?;
            Err(error)
        })
    }
}

/// A kill can cut the last block short.
fn end_of_whole_blocks(file: &mut File, length: u64) -> io::Result<u64> {
    let (mut end, mut prefix) = (0, [0; size_of::<u32>()]);
    while end + prefix.len() as u64 <= length {
        file.read_exact(&mut prefix)?;
        let next = file.seek(SeekFrom::Current(u32::from_le_bytes(prefix).into()))?;
        if next > length {
            break;
        }
        end = next;
    }
    Ok(end)
}

fn naming<T>(path: &Path, result: Fallible<T>) -> Fallible<T> {
    result.map_err(|error| format!("{}: {error}", path.display()).into())
}

/// A writer at the end of a new or existing file, or null.
///
/// # Safety
///
/// `path` must end with a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn label_writer_open(path: *const c_char) -> Option<Box<LabelWriter>> {
    // SAFETY: the caller vouches for it.
    unsafe { with_path(path, |path| naming(path, LabelWriter::open(path)).map(Box::new)) }
}

/// Adds the output of labelling jobs. Returns how many labels it has, or -1 after an error.
///
/// # Safety
///
/// There must be `length` bytes, and no other thread may be using the writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn label_writer_add(
    writer: &mut LabelWriter,
    bytes: *const u8,
    length: usize,
) -> isize {
    // SAFETY: the caller vouches for it.
    let rows: &[Row] = bytemuck::cast_slice(unsafe { slice::from_raw_parts(bytes, length) });
    let added = writer.add(rows).map_err(Into::into);
    reported(naming(&writer.path, added))
        .map_or(-1, |()| rows.iter().filter(|row| row.value != Row::UNLABELLED).count() as isize)
}

/// Writes the last block, frees the writer, and says whether all went well.
#[unsafe(no_mangle)]
pub extern "C" fn label_writer_close(mut writer: Box<LabelWriter>) -> bool {
    let closed = writer.end_block().and_then(|()| writer.file.sync_all());
    reported(naming(&writer.path, closed.map_err(Into::into))).is_some()
}
