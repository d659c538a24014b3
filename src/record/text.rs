//! Text as people really save it: in any common encoding, with any line ends.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};

use super::{Problem, ReadError};

pub(super) const MAX_FILE_BYTES: u64 = 1 << 30;
/// How much of a user's text a message repeats.
const EXCERPT_CHARS: usize = 40;
/// How much of a file shows whether it is UTF-16.
const SAMPLE_BYTES: usize = 1024;
/// DOS editors end a file with this.
const END_OF_FILE: char = '\x1a';

/// Reads a file of up to 1 GiB.
pub fn read_file(path: &Path) -> Result<Vec<u8>, ReadError> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { read_all(file) }
}

/// Reads a stream of up to 1 GiB.
pub fn read_all(source: impl Read) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

/// Decodes a file, with every line end made `\n`.
pub fn decode(bytes: Vec<u8>) -> String {
    decode_declared(bytes, None).0
}

/// As [`decode`], for a file that may name its encoding, truly or not. It also says if the text is in doubt.
pub(super) fn decode_declared(
    bytes: Vec<u8>,
    declared: Option<&'static Encoding>,
) -> (String, Option<Problem>) {
    let encoding = guess_encoding(&bytes, declared);
    let transcode = |bytes: &[u8]| {
        let (text, damaged) = encoding.decode_with_bom_removal(bytes);
        (text.into_owned(), damaged)
    };
    let (text, damaged) = if encoding == UTF_8 {
        String::from_utf8(bytes).map_or_else(|error| transcode(error.as_bytes()), |text| (text, false))
    } else {
        transcode(&bytes)
    };
    let text = tidy(text);
    let line_of =
        |wanted: fn(char) -> bool| text.lines().position(|line| line.contains(wanted)).unwrap_or(0) + 1;
    let name = encoding.name();
    let doubt = if damaged {
        let line = line_of(|c| c == char::REPLACEMENT_CHARACTER);
        Some(Problem::on_line(line, format_args!("some text is not valid {name}")))
    } else if encoding.is_single_byte() && declared != Some(encoding) {
        let line = line_of(|c| !c.is_ascii());
        Some(Problem::on_line(line, format_args!("the text is not UTF-8, and is read as {name}")))
    } else {
        None
    };
    (text, doubt)
}

/// Byte order marks are dropped everywhere, since joining files leaves them in the middle.
fn tidy(text: String) -> String {
    let is_stray = |c| c == '\u{feff}' || c == END_OF_FILE;
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    if text.contains(is_stray) { text.replace(is_stray, "") } else { text }
}

pub(super) fn guess_encoding(bytes: &[u8], declared: Option<&'static Encoding>) -> &'static Encoding {
    if let Some(encoding) = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| utf16(bytes)) {
        return encoding;
    }
    if is_mostly_utf8(bytes) {
        return UTF_8;
    }
    // Programs declare UTF-8 and Latin-1 by default, whatever they write.
    let believed = declared.filter(|&encoding| {
        encoding != UTF_8 && encoding != WINDOWS_1252 && !encoding.decode_without_bom_handling(bytes).1
    });
    believed.unwrap_or_else(|| legacy_encoding(bytes))
}

/// In UTF-16 without a mark, every ASCII character has a zero byte on the same side.
fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let units = || sample.chunks_exact(2);
    let is_common = |count: usize| count > units().len() / 4;
    if is_common(units().filter(|unit| unit[0] != 0 && unit[1] == 0).count()) {
        Some(UTF_16LE)
    } else {
        is_common(units().filter(|unit| unit[0] == 0 && unit[1] != 0).count()).then_some(UTF_16BE)
    }
}

/// A few bad bytes, as in a file cut short, do not make it another encoding.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    if std::str::from_utf8(bytes).is_ok() {
        return true;
    }
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        bad += chunk.invalid().len();
    }
    good >= 20 * bad
}

/// Looks at the runs of bytes above ASCII: Chinese comes in pairs, Cyrillic in words, and accents alone.
fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let (mut runs, mut even_runs, mut total) = (0, 0, 0);
    for run in bytes.split(u8::is_ascii).filter(|run| !run.is_empty()) {
        runs += 1;
        even_runs += usize::from(run.len() % 2 == 0);
        total += run.len();
    }
    if 5 * even_runs >= 4 * runs {
        GB18030
    } else if total >= 3 * runs {
        WINDOWS_1251
    } else {
        WINDOWS_1252
    }
}

/// A line's number and its text.
pub(super) type Line<'a> = (usize, &'a str);

/// The lines that hold something, trimmed, and numbered from 1. `#` starts a line of comment.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| fields(line).next().is_some() && !line.starts_with('#'))
}

/// The fields of a line, whatever a person or a spreadsheet has put between and around them.
pub(super) fn fields(line: &str) -> impl Iterator<Item = &str> {
    let separates = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '，');
    line.split(separates).filter(|field| !field.is_empty())
}

/// `text` with line ends and other control characters made spaces, so that it is safe on a terminal.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of `text`, for a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((end, _)) => one_line(&text[..end]) + "...",
        None => one_line(text),
    }
}
