//! Text as people really save it: in any common encoding, with any line ends.

use std::fs::File;
use std::io::Read;
use std::iter;
use std::path::Path;

use super::encoding::Decoded;
use super::problem::{MAX_FILE_BYTES, Place};
use super::{Encoding, Problem, ReadError};
use crate::grid::fields;
pub(super) use crate::quoting::excerpt;
pub use crate::quoting::one_line;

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
    decode_as(&bytes, None, None).0.text
}

/// The text, and why it may be wrong. With no `encoding` it is detected, which is no guess if the file has `declared` it.
pub(super) fn decode_as(
    bytes: &[u8],
    encoding: Option<Encoding>,
    declared: Option<Encoding>,
) -> (Decoded, Option<Problem>) {
    let mut decoded = encoding.unwrap_or_else(|| Encoding::detect(bytes, declared)).decode(bytes);
    decoded.text = tidy(decoded.text);
    let is_guess = encoding.is_none() && declared != Some(decoded.encoding);
    let doubt = decoded.doubt(is_guess, |is_wanted| {
        Place::Line(decoded.text.lines().position(|line| line.contains(is_wanted)).unwrap_or(0) + 1)
    });
    (decoded, doubt)
}

/// Byte order marks are dropped everywhere, since joining files leaves them in the middle.
fn tidy(text: String) -> String {
    let is_stray = |c| c == '\u{feff}' || c == END_OF_FILE;
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    if text.contains(is_stray) { text.replace(is_stray, "") } else { text }
}

/// A line's number and its text.
pub(super) type NumberedLine<'a> = (usize, &'a str);

/// The rest of a file, from some place on. A reader steps through it by lines, or by taking text off its start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passage<'a> {
    pub text: &'a str,
    /// The number of its first line, from 1.
    pub line: usize,
}

impl<'a> Passage<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, line: 1 }
    }

    /// The passages that start at each line that holds something. `#` starts a line of comment.
    pub fn tails(self) -> impl Iterator<Item = Self> + Clone {
        let next = |tail: &Self| Some(Self { text: tail.text.split_once('\n')?.1, line: tail.line + 1 });
        iter::successors(Some(self), next).filter(|tail| {
            let line = tail.first_line();
            fields(line).next().is_some() && !line.starts_with('#')
        })
    }

    /// The lines that hold something.
    pub fn lines(self) -> impl Iterator<Item = NumberedLine<'a>> + Clone {
        self.tails().map(|tail| (tail.line, tail.first_line()))
    }

    pub fn first_line(self) -> &'a str {
        self.text.lines().next().unwrap_or_default().trim()
    }

    /// Takes so many bytes off the start.
    pub fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.text) = self.text.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    /// Takes all before the first character that `is_end`, or all that is left.
    pub fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.take(self.text.find(is_end).unwrap_or(self.text.len()))
    }

    /// Skips any white space, and returns the character that comes next.
    pub fn peek(&mut self) -> Option<char> {
        self.take_until(|c| !c.is_whitespace());
        self.text.chars().next()
    }

    /// Skips any white space, and then `mark` if it comes next.
    pub fn skip(&mut self, mark: char) -> bool {
        self.peek() == Some(mark) && !self.take(mark.len_utf8()).is_empty()
    }
}

/// A line of one field, without the quotes and the empty cells that a spreadsheet adds.
pub(super) fn lone_field(line: &str) -> &str {
    let is_quoted = line.starts_with('"');
    let is_padding = |c: char| c.is_whitespace() || c == ',' || c == ';' || is_quoted && c == '"';
    line.trim_matches(is_padding)
}

/// The fields of a line that is just `N` whole numbers.
pub(super) fn numbers<const N: usize>(line: &str) -> Option<[i64; N]> {
    let (mut fields, mut numbers) = (fields(line), [0; N]);
    for number in &mut numbers {
        *number = fields.next()?.parse().ok()?;
    }
    fields.next().is_none().then_some(numbers)
}
