//! A file of games in any format.

use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::builder::{Games, one_game};
use super::encoding::Decoded;
use super::formats::{BINARY_READERS, BinaryReader, TEXT_READERS, TextReader, moves, sgf, terms};
use super::problem::MAX_FILE_BYTES;
use super::text::{self, Passage};
use super::{Encoding, Format, Game, Problem, ReadError, Record};
use crate::grid::Size;

/// How many lines of title may stand above the first game.
const MAX_TITLE_LINES: usize = 20;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
/// RenLib's .pos has no signature, so a short text may pass for one. Up to this length, text is tried first.
const MAX_AMBIGUOUS_BYTES: usize = 256;

/// The content of a game file in any format that can be read. Its games are parsed one at a time.
///
/// ```
/// use fivefold::grid::Size;
/// use fivefold::record::GameFile;
///
/// let bytes = b"(;GM[4]PB[Ren\xe9];B[hh])".to_vec();
/// let file = GameFile::decode(bytes, "club.sgf", Some("latin1".parse()?))?;
/// let game = file.games(Size::default()).next().expect("a file has a game")?;
/// assert_eq!(game.record.players.0[0].as_deref(), Some("René"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameFile {
    content: Content,
    warnings: Vec<Problem>,
}

#[derive(Clone, Debug)]
enum Content {
    Binary { reader: &'static BinaryReader, bytes: Vec<u8>, encoding: Option<Encoding> },
    Text(TextContent),
    Converted(Box<Record>),
}

#[derive(Clone, Debug)]
struct TextContent {
    reader: &'static TextReader,
    text: String,
    /// The offset and the number of the line on which the first game starts.
    start: (usize, usize),
    /// The file was neither packed nor in another encoding, so writing `text` loses nothing.
    is_plain_utf8: bool,
}

impl TextContent {
    fn passage(&self) -> Passage<'_> {
        Passage { text: &self.text[self.start.0..], line: self.start.1 }
    }
}

impl GameFile {
    /// Reads the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::decode(text::read_file(path.as_ref())?, path, None)
    }

    /// Works out the format and the encoding of `bytes`, which may be gzipped.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, ReadError> {
        Self::decode(bytes, "", None)
    }

    /// As [`from_bytes`](Self::from_bytes), with the file's name and, if it is known, its encoding.
    ///
    /// The name matters twice. A lone move on each line is one game, but in a `.pos` file each line is. The name of
    /// one of Gomocup's old `.rec` files says which player has Black.
    pub fn decode(
        mut bytes: Vec<u8>,
        name: impl AsRef<Path>,
        encoding: Option<Encoding>,
    ) -> Result<Self, ReadError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let binary_reader = |bytes: &[u8]| BINARY_READERS.iter().find(|reader| (reader.fits)(bytes));
        let is_packed = bytes.starts_with(GZIP_MAGIC) && binary_reader(&bytes).is_none();
        if is_packed {
            bytes = unpack(&bytes)?;
        }
        let declared = sgf::declared_encoding(&bytes);
        let as_text =
            || Self::from_text(text::decode_as(&bytes, encoding, declared), name.as_ref(), is_packed);
        let is_text =
            || bytes.len() <= MAX_AMBIGUOUS_BYTES && as_text().is_ok_and(|file| file.is_faultless());
        match binary_reader(&bytes).filter(|_| !is_text()) {
            Some(reader) => {
                Ok(Self { content: Content::Binary { reader, bytes, encoding }, warnings: vec![] })
            }
            None => as_text(),
        }
    }

    /// Wraps a record that another module has made from a file, such as a proof. `doubt` becomes its warning.
    pub(crate) fn converted(record: Record, doubt: Option<String>) -> Self {
        let warnings = doubt.into_iter().map(|doubt| Problem::on_line(1, doubt)).collect();
        Self { content: Content::Converted(Box::new(record)), warnings }
    }

    fn from_text(
        decoded: (Decoded, Option<Problem>),
        name: &Path,
        is_packed: bool,
    ) -> Result<Self, ReadError> {
        let (Decoded { text, encoding, .. }, doubt) = decoded;
        let fits = |reader: &TextReader, passage| (reader.fits_name)(name) && (reader.starts)(passage);
        let first = Passage::whole(&text).tails().next().ok_or(ReadError::Empty)?;
        let (reader, passage) = (first.tails().take(MAX_TITLE_LINES))
            // Below other text, a lone word like `A4` is the end of that text.
            .filter(|tail| tail.line == first.line || !moves::is_one_word(*tail))
            .find_map(|tail| Some((TEXT_READERS.iter().find(|reader| fits(reader, tail))?, tail)))
            .ok_or_else(|| unknown_format(first))?;
        let title = (passage.line > first.line).then(|| {
            let message = format!("the text above line {} is no part of a game", passage.line);
            Problem::on_line(first.line, message)
        });
        let start = (text.len() - passage.text.len(), passage.line);
        let content = TextContent { reader, text, start, is_plain_utf8: encoding.is_utf8() && !is_packed };
        Ok(Self { content: Content::Text(content), warnings: doubt.into_iter().chain(title).collect() })
    }

    /// Doubts about the file as a whole, such as a guess at its encoding.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The games, of which there is at least one. One that cannot be read does not hide those after it.
    ///
    /// `size` serves for games that state none.
    pub fn games(&self, size: Size) -> impl Iterator<Item = Result<Game, ReadError>> {
        let games: Games = match &self.content {
            Content::Binary { reader, bytes, encoding } => one_game((reader.read)(bytes, *encoding)),
            Content::Text(content) => (content.reader.games)(content.passage(), size),
            Content::Converted(record) => {
                one_game(Ok(Game { record: *record.clone(), warnings: Vec::new() }))
            }
        };
        games.map(|game| {
            let mut game = refuse_if_empty(game?)?;
            game.record.rule = game.record.rule.or_else(|| terms::implied_rule(&game.record));
            Ok(game)
        })
    }

    /// The text of an SGF file, with the games for which `replacement` has a record replaced, and all else as it is.
    ///
    /// Games count from 1. It is `None` unless the file is SGF in plain, valid UTF-8.
    #[doc(hidden)]
    pub fn with_games_replaced<'a>(
        &self,
        replacement: impl Fn(usize) -> Option<&'a Record>,
    ) -> Option<String> {
        let Content::Text(content) = &self.content else { return None };
        let is_intact = content.is_plain_utf8 && !self.warnings.iter().any(Problem::is_about_encoding);
        let passage = Some(content.passage()).filter(|&passage| is_intact && sgf::starts(passage))?;
        let (mut text, mut copied) = (content.text[..content.start.0].to_owned(), 0);
        for (number, span) in (1..).zip(sgf::spans(passage)) {
            if let Some(record) = replacement(number) {
                text += &passage.text[copied..span.start];
                text += Format::Sgf.write(record).text.trim_end();
                copied = span.end;
            }
        }
        Some(text + &passage.text[copied..])
    }

    /// Would writing its games back keep all of the file? Not so for a proof, or for a file with `#` comments.
    #[doc(hidden)]
    pub fn holds_only_games(&self) -> bool {
        match &self.content {
            Content::Binary { .. } => true,
            Content::Converted(_) => false,
            Content::Text(content) => {
                // Inside SGF, such a line is part of a value.
                let end = if sgf::starts(content.passage()) { content.start.0 } else { content.text.len() };
                !content.text[..end].lines().any(|line| line.trim_start().starts_with('#'))
            }
        }
    }

    fn is_faultless(&self) -> bool {
        self.warnings.is_empty()
            && self.games(Size::default()).all(|game| game.is_ok_and(|game| game.warnings.is_empty()))
    }
}

fn unpack(bytes: &[u8]) -> Result<Vec<u8>, ReadError> {
    text::read_all(MultiGzDecoder::new(bytes)).map_err(|error| match error {
        ReadError::Io(error) => ReadError::Gzip(error),
        error => error,
    })
}

fn unknown_format(passage: Passage) -> Problem {
    let line = passage.first_line();
    let message = format!("'{}' does not start a game in any format that can be read", text::excerpt(line));
    let problem = Problem::on_line(passage.line, message);
    // UTF-16 with no byte order mark looks like this.
    if line.contains('\0') { problem.about_encoding() } else { problem }
}

/// Turns the warning into an error if not one stone was read, so that junk is not taken for an empty game.
fn refuse_if_empty(game: Game) -> Result<Game, Problem> {
    match game.warnings.iter().find_map(Problem::as_error) {
        Some(error) if !game.record.has_stones() => Err(error),
        _ => Ok(game),
    }
}
