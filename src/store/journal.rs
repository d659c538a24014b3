//! An append-only file of checksummed records, from which a long job resumes.
//!
//! A journal is a header frame, which holds a sealed kind and settings, and then a frame for each record. An intact
//! record is never moved or rewritten, so damage costs only the records that it touches.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use thiserror::Error;

use super::frame::{Frame, MAX_FRAME, MAX_PAYLOAD, OVERHEAD, Tag, intact_frames};
use super::lock::open_as_sole_writer;
use super::replace::sync_name;
use super::{Format, SealError, first_bytes, seal, unseal};

const FORMAT: Format = Format { name: "journal", magic: *b"5FOLDJNL", version: 1 };
const HEADER_SALT: u32 = 0;
const MAX_FILE_BYTES: u64 = 4 << 30;
/// How often records are synced to the disk. A power cut loses those since; a killed process loses none.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

/// A journal that is open for writing. No other writer can open it until this is dropped.
#[derive(Debug)]
pub struct Journal {
    file: File,
    path: PathBuf,
    salt: u32,
    /// Where the last intact frame ends.
    end: u64,
    synced: Instant,
}

/// What a journal held when it was opened.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JournalContents {
    pub settings: String,
    /// The intact records, oldest first.
    pub records: Vec<Vec<u8>>,
    /// The texts given to [`Journal::sign`], each with the number of records before it.
    pub signatures: Vec<(usize, String)>,
    /// How many stretches of the file are damaged or torn, not counting those that a writer has since resumed from.
    pub damaged: usize,
}

/// A journal that cannot be used.
#[derive(Debug, Error)]
#[error("{}: {fault}", path.display())]
pub struct JournalError {
    pub path: PathBuf,
    pub fault: JournalFault,
}

/// What is wrong with a journal.
#[derive(Debug, Error)]
pub enum JournalFault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Seal(#[from] SealError),
    #[error("this is not a journal, or its header is damaged")]
    NoHeader,
    #[error("another process is writing to this journal")]
    Locked,
    #[error("this is a {found} journal, not a {wanted} journal")]
    OtherKind { found: String, wanted: String },
    #[error("this journal is for another job: it has '{found}', and this run has '{wanted}'")]
    OtherSettings { found: String, wanted: String },
    #[error("a journal holds at most {} GiB, in records of at most {} MiB", MAX_FILE_BYTES >> 30, MAX_PAYLOAD >> 20)]
    TooLarge,
}

impl JournalError {
    /// Is the journal missing, or cut off in its header? Opening it mends either.
    pub fn is_unstarted(&self) -> bool {
        match &self.fault {
            JournalFault::Io(error) => error.kind() == io::ErrorKind::NotFound,
            fault => matches!(fault, JournalFault::NoHeader),
        }
    }
}

impl JournalFault {
    fn at(self, path: &Path) -> JournalError {
        JournalError { path: path.to_owned(), fault: self }
    }
}

impl Journal {
    /// Creates the journal of a job, or resumes it and returns what it holds.
    ///
    /// `kind` is one word, such as "match". `settings` is readable text with everything that the records depend on.
    /// Any other file, or a journal of another kind or with other settings, is refused and left untouched.
    pub fn open(path: &Path, kind: &str, settings: &str) -> Result<(Self, JournalContents), JournalError> {
        Self::resume(path, kind, settings).map_err(|fault| fault.at(path))
    }

    /// Reads a journal of this `kind`, whatever its settings, without locking or changing it.
    pub fn read(path: &Path, kind: &str) -> Result<JournalContents, JournalError> {
        let read = || -> Result<_, JournalFault> {
            let file = File::open(path)?;
            let mut bytes = read_start(&file, MAX_FRAME)?;
            let header = Header::decode(&bytes, kind)?;
            read_rest(&file, &mut bytes)?;
            Ok(header.scan(&bytes).0)
        };
        read().map_err(|fault| fault.at(path))
    }

    /// Does this file start as a journal does, of any kind?
    pub fn is_journal(path: &Path) -> bool {
        first_bytes(path, OVERHEAD + FORMAT.magic.len()).get(OVERHEAD..) == Some(&FORMAT.magic)
    }

    /// Adds a record. If that fails, as on a full disk, the journal stays as it was and can be written to again.
    pub fn append(&mut self, record: &[u8]) -> Result<(), JournalError> {
        self.write(Frame { tag: Tag::Record, payload: record }).map_err(|fault| fault.at(&self.path))?;
        if self.synced.elapsed() >= SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Says who writes the records that follow. Unlike the settings, this may differ from run to run.
    pub fn sign(&mut self, signature: &str) -> Result<(), JournalError> {
        let frame = Frame { tag: Tag::Resumed, payload: signature.as_bytes() };
        self.write(frame).map_err(|fault| fault.at(&self.path))
    }

    /// Waits until every record is on the disk. Call it when the job ends.
    pub fn sync(&mut self) -> Result<(), JournalError> {
        self.file.sync_data().map_err(|error| JournalFault::from(error).at(&self.path))?;
        self.synced = Instant::now();
        Ok(())
    }

    fn resume(path: &Path, kind: &str, settings: &str) -> Result<(Self, JournalContents), JournalFault> {
        let mut file = open_as_sole_writer(path)?.ok_or(JournalFault::Locked)?;
        let header = Header::new(kind, settings);
        let mut bytes = read_start(&file, header.bytes.len() + MAX_FRAME)?;
        let has_header = bytes.starts_with(&header.bytes);
        // Records' checksums depend on the header. If one passes under ours, this is our journal with a damaged header.
        if !has_header && !header.bytes.starts_with(&bytes) && header.scan(&bytes).0.records.is_empty() {
            let found = Header::decode(&bytes, kind)?.settings;
            return Err(JournalFault::OtherSettings { found, wanted: header.settings });
        }
        read_rest(&file, &mut bytes)?;
        let (contents, end) = header.scan(&bytes);
        if !has_header {
            file.rewind()?;
            file.write_all(&header.bytes)?;
            file.sync_data()?;
            sync_name(path);
        }
        let end = end as u64;
        file.set_len(end)?;
        let mut journal =
            Self { file, path: path.to_owned(), salt: header.salt, end, synced: Instant::now() };
        if contents.damaged > 0 {
            journal.write(Frame { tag: Tag::Resumed, payload: &[] })?;
        }
        Ok((journal, contents))
    }

    fn write(&mut self, frame: Frame) -> Result<(), JournalFault> {
        let end = self.end + frame.size() as u64;
        if frame.payload.len() > MAX_PAYLOAD || end > MAX_FILE_BYTES {
            return Err(JournalFault::TooLarge);
        }
        self.file.seek(SeekFrom::Start(self.end))?;
        if let Err(error) = self.file.write_all(&frame.encode(self.salt)) {
            // If this fails too, the next writer drops the torn frame.
            let _ = self.file.set_len(self.end);
            return Err(error.into());
        }
        self.end = end;
        Ok(())
    }
}

/// Reads the records of a journal as another process adds them.
pub struct JournalFollower {
    path: PathBuf,
    kind: &'static str,
    /// The salt, and where the last frame that was read ends. It is `None` until there is a header.
    place: Option<(u32, u64)>,
}

impl JournalFollower {
    pub fn new(path: PathBuf, kind: &'static str) -> Self {
        Self { path, kind, place: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The records since the last call. One that is half written is left for the next.
    pub fn new_records(&mut self) -> Result<Vec<Vec<u8>>, JournalError> {
        match self.read().map_err(|fault| fault.at(&self.path)) {
            Err(error) if error.is_unstarted() => Ok(Vec::new()),
            records => records,
        }
    }

    fn read(&mut self) -> Result<Vec<Vec<u8>>, JournalFault> {
        // A network file system shows another machine's writes only to a file that is opened anew.
        let (mut file, mut bytes, mut records) = (File::open(&self.path)?, Vec::new(), Vec::new());
        let (salt, start) = match self.place {
            Some(place) => place,
            None => Header::decode(&read_start(&file, MAX_FRAME)?, self.kind)
                .map(|header| (header.salt, header.bytes.len() as u64))?,
        };
        file.seek(SeekFrom::Start(start))?;
        read_rest(&file, &mut bytes)?;
        let mut end = start;
        for (at, frame) in intact_frames(&bytes, salt) {
            end = start + (at + frame.size()) as u64;
            records.extend((frame.tag == Tag::Record).then(|| frame.payload.to_vec()));
        }
        self.place = Some((salt, end));
        Ok(records)
    }
}

struct Header {
    settings: String,
    bytes: Vec<u8>,
    /// Ties the records' checksums to this header.
    salt: u32,
}

impl Header {
    fn new(kind: &str, settings: &str) -> Self {
        let text = format!("{kind}\n{settings}");
        let bytes = Frame { tag: Tag::Header, payload: &seal(FORMAT, text.as_bytes()) }.encode(HEADER_SALT);
        Self { settings: settings.to_owned(), bytes, salt: crc32fast::hash(text.as_bytes()) }
    }

    fn decode(bytes: &[u8], kind: &str) -> Result<Self, JournalFault> {
        let frame = Frame::decode(bytes, HEADER_SALT).ok_or(JournalFault::NoHeader)?;
        let text = String::from_utf8_lossy(unseal(FORMAT, frame.payload)?.body);
        match text.split_once('\n').ok_or(JournalFault::NoHeader)? {
            (found, settings) if found == kind => Ok(Self::new(kind, settings)),
            (found, _) => Err(JournalFault::OtherKind { found: found.to_owned(), wanted: kind.to_owned() }),
        }
    }

    /// The contents of the file `bytes` under this header, and where its last intact frame ends.
    fn scan(&self, bytes: &[u8]) -> (JournalContents, usize) {
        let body = bytes.get(self.bytes.len()..).unwrap_or_default();
        let mut contents = JournalContents { settings: self.settings.clone(), ..JournalContents::default() };
        let mut end = 0;
        for (at, frame) in intact_frames(body, self.salt) {
            contents.damaged += usize::from(at > end);
            end = at + frame.size();
            match frame.tag {
                Tag::Record => contents.records.push(frame.payload.to_vec()),
                Tag::Resumed => {
                    contents.damaged = 0;
                    let signature = String::from_utf8_lossy(frame.payload).into_owned();
                    contents.signatures.push((contents.records.len(), signature));
                }
                Tag::Header => contents.damaged += 1,
            }
        }
        contents.damaged += usize::from(body.len() > end);
        (contents, self.bytes.len() + end)
    }
}

/// Reads only the first `length` bytes, so that a large file of another kind is refused quickly.
fn read_start(file: &File, length: usize) -> Result<Vec<u8>, JournalFault> {
    if !file.metadata()?.is_file() {
        return Err(JournalFault::NoHeader);
    }
    let mut bytes = Vec::new();
    file.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_rest(mut file: &File, bytes: &mut Vec<u8>) -> Result<(), JournalFault> {
    if file.metadata()?.len() > MAX_FILE_BYTES {
        return Err(JournalFault::TooLarge);
    }
    file.read_to_end(bytes)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const RECORDS: [&[u8]; 3] = [b"first", b"", b"the third record"];

    fn written() -> (tempfile::TempDir, PathBuf, Vec<u8>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("job.journal");
        let (mut journal, _) = Journal::open(&path, "test", "n=8").unwrap();
        RECORDS.iter().for_each(|record| journal.append(record).unwrap());
        drop(journal);
        let bytes = fs::read(&path).unwrap();
        (folder, path, bytes)
    }

    /// Resumes from `bytes` as a job would, and returns how many records had to be written again.
    fn records_lost(path: &Path, bytes: &[u8]) -> usize {
        fs::write(path, bytes).unwrap();
        let (mut journal, found) = Journal::open(path, "test", "n=8").unwrap();
        for record in RECORDS.iter().filter(|record| !found.records.contains(&record.to_vec())) {
            journal.append(record).unwrap();
        }
        drop(journal);
        let mut after = Journal::read(path, "test").unwrap();
        after.records.sort();
        assert_eq!(after.records, [RECORDS[1], RECORDS[0], RECORDS[2]]);
        assert_eq!((after.settings.as_str(), after.damaged), ("n=8", 0));
        RECORDS.len() - found.records.len()
    }

    #[test]
    fn a_flipped_bit_is_reported_and_costs_at_most_one_record() {
        let (_folder, path, bytes) = written();
        let header = Header::new("test", "n=8").bytes.len();
        for at in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1;
            fs::write(&path, &flipped).unwrap();
            let damaged = Journal::read(&path, "test").ok().map(|contents| contents.damaged);
            assert_eq!(damaged, (at >= header).then_some(1));
            assert_eq!(records_lost(&path, &flipped), usize::from(at >= header));
        }
    }

    #[test]
    fn a_cut_costs_only_what_follows_it() {
        let (_folder, path, bytes) = written();
        let mut lost: Vec<_> =
            (0..=bytes.len()).map(|length| records_lost(&path, &bytes[..length])).collect();
        lost.dedup();
        assert_eq!(lost, [3, 2, 1, 0]);
    }

    #[test]
    fn a_follower_gets_each_record_once_however_the_file_grows() {
        let (_folder, path, bytes) = written();
        fs::remove_file(&path).unwrap();
        let mut follower = JournalFollower::new(path.clone(), "test");
        let mut records = follower.new_records().unwrap();
        for length in 0..=bytes.len() {
            fs::write(&path, &bytes[..length]).unwrap();
            records.extend(follower.new_records().unwrap());
        }
        assert_eq!(records, RECORDS);
    }

    #[test]
    fn other_files_are_refused_untouched() {
        let (_folder, path, bytes) = written();
        let fault = |kind, settings| Journal::open(&path, kind, settings).unwrap_err().fault;
        assert!(matches!(fault("test", "n=9"), JournalFault::OtherSettings { .. }));
        assert!(matches!(fault("match", "n=8"), JournalFault::OtherKind { .. }));
        assert_eq!(fs::read(&path).unwrap(), bytes);
        fs::write(&path, "notes").unwrap();
        assert!(matches!(fault("test", "n=8"), JournalFault::NoHeader));
        assert_eq!(fs::read(&path).unwrap(), b"notes");
    }

    #[test]
    fn a_writer_does_not_keep_readers_out() {
        let (_folder, path, _) = written();
        let _writer = Journal::open(&path, "test", "n=8").unwrap();
        assert_eq!(Journal::read(&path, "test").unwrap().records, RECORDS);
    }

    #[test]
    fn there_is_one_writer_at_a_time() {
        let (_folder, path, _) = written();
        let first = Journal::open(&path, "test", "n=8").unwrap();
        assert!(matches!(Journal::open(&path, "test", "n=8").unwrap_err().fault, JournalFault::Locked));
        drop(first);
        assert_eq!(Journal::open(&path, "test", "n=8").unwrap().1.records, RECORDS);
    }
}
