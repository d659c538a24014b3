//! RenLib's .lib: a tree of moves on 15x15, depth first, in two bytes a move.

mod write;

pub use write::{Library, LibrarySizeError};

use crate::grid::{Point, PointError, Size};
use crate::record::builder::{Builder, point_on};
use crate::record::problem::Place;
use crate::record::{Encoding, Game, Problem, Property};

const MAGIC: &[u8] = b"\xffRenLib\xff";
/// The oldest files have no header, and start with h8.
const CENTRE: u8 = 0x78;
const HEADER_BYTES: usize = 20;

const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
const IS_NO_MOVE: u8 = 0x02;
const HAS_MORE_FLAGS: u8 = 0x01;
/// In the second byte of the further flags.
const HAS_LABEL: u8 = 0x01;
/// Stands between a comment's title and its body.
const TITLE_END: char = '\x08';
/// Set in the last byte of an old comment, whose characters have seven bits.
const LAST_CHARACTER: u8 = 0x80;
/// Old comments are in the Swedish variant of ASCII.
const SWEDISH_LETTERS: [(u8, char); 6] =
    [(b'{', 'ä'), (b'|', 'ö'), (b'}', 'å'), (b'[', 'Ä'), (b'\\', 'Ö'), (b']', 'Å')];

/// A node as it is stored.
struct Entry<'a> {
    offset: usize,
    /// `16 * row + column + 1`, or 0 for no point.
    code: u8,
    flags: u8,
    comment: &'a [u8],
    old_comment: &'a [u8],
    label: &'a [u8],
}

impl Entry<'_> {
    fn point(&self) -> Option<Result<Point, PointError>> {
        let index = i64::from(self.code.checked_sub(1)?);
        let (x, y) = (index % 16, index / 16);
        Some(point_on(Size::default(), x, y, &format!("{x},{y}")))
    }
}

#[derive(Clone)]
struct Entries<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Entries<'a> {
    fn pair(&mut self) -> Option<[u8; 2]> {
        let pair = *self.bytes.get(self.offset..)?.first_chunk()?;
        self.offset += 2;
        Some(pair)
    }

    /// A string up to its last byte. It is padded to an even length.
    fn string(&mut self, is_last: fn(&u8) -> bool) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.offset..)?;
        let string = &rest[..=rest.iter().position(is_last)?];
        self.offset += string.len().next_multiple_of(2);
        Some(string.strip_suffix(&[0]).unwrap_or(string))
    }

    fn entry(&mut self) -> Option<Entry<'a>> {
        let offset = self.offset;
        let [code, flags] = self.pair()?;
        let [_, more_flags] = if flags & HAS_MORE_FLAGS != 0 { self.pair()? } else { [0, 0] };
        let mut entry = Entry { offset, code, flags, comment: &[], old_comment: &[], label: &[] };
        if flags & HAS_COMMENT != 0 {
            entry.comment = self.string(|&byte| byte == 0)?;
        } else if flags & HAS_OLD_COMMENT != 0 {
            entry.old_comment = self.string(|&byte| byte == 0 || byte & LAST_CHARACTER != 0)?;
        }
        if more_flags & HAS_LABEL != 0 {
            entry.label = self.string(|&byte| byte == 0)?;
        }
        Some(entry)
    }

    fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.offset..).unwrap_or_default()
    }
}

/// It stops in front of an entry that is cut short.
impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        let mut ahead = self.clone();
        let entry = ahead.entry()?;
        *self = ahead;
        Some(entry)
    }
}

/// With no header, only a file that is not text and has no fault passes for a library.
pub(super) fn fits(bytes: &[u8]) -> bool {
    let is_sound = |game: Game| game.warnings.iter().all(Problem::is_about_encoding);
    bytes.starts_with(MAGIC)
        || bytes.starts_with(&[CENTRE]) && bytes.contains(&0) && read(bytes, None).is_ok_and(is_sound)
}

/// The file may end after any entry, since a saved position does not close its branches.
pub(super) fn read(bytes: &[u8], encoding: Option<Encoding>) -> Result<Game, Problem> {
    let (start, end) = (if bytes.starts_with(MAGIC) { HEADER_BYTES } else { 0 }, Place::Byte(bytes.len()));
    if bytes.len() < start {
        return Err(Problem::new(end, "the RenLib header is cut short"));
    }
    let mut entries = Entries { bytes, offset: start };
    let mut builder = Builder::new(Size::default());
    let encoding = settle_encoding(&mut builder, entries.clone(), encoding);
    let mut forks = Vec::new();
    let mut is_closed = false;
    while !is_closed && let Some(entry) = entries.next() {
        if entry.flags & HAS_SIBLING != 0 {
            forks.push(builder.cursor());
        }
        add(&mut builder, &entry, entry.offset == start, encoding);
        if entry.flags & IS_LEAF != 0 {
            match forks.pop() {
                Some(fork) => {
                    builder.rewind(fork);
                    builder.hold_place();
                }
                None => is_closed = true,
            }
        }
    }
    // A text editor leaves a line end behind.
    match (is_closed, entries.rest().trim_ascii().is_empty()) {
        (_, true) => {}
        (false, _) => builder.report(Problem::cut_short(end)),
        (true, _) => builder.warn(Place::Byte(entries.offset), "the library ends here, but the file goes on"),
    }
    Ok(builder.finish())
}

/// The file does not name its code page, so it is detected from all comments together. One alone is too short.
fn settle_encoding(builder: &mut Builder, entries: Entries, given: Option<Encoding>) -> Encoding {
    let mut entries = entries.filter(|entry| !entry.comment.is_ascii() || !entry.label.is_ascii()).peekable();
    let first = Place::Byte(entries.peek().map_or(0, |entry| entry.offset));
    let strings = entries.flat_map(|entry| [entry.comment, entry.label]).collect::<Vec<_>>().join(&b'\n');
    let encoding = given.unwrap_or_else(|| Encoding::detect(&strings, None));
    if let Some(doubt) = encoding.decode(&strings).doubt(given.is_none(), |_| first) {
        builder.report(doubt);
    }
    encoding
}

fn old_character(byte: &u8) -> char {
    let byte = byte & !LAST_CHARACTER;
    SWEDISH_LETTERS.iter().find(|letter| letter.0 == byte).map_or(char::from(byte), |letter| letter.1)
}

fn add(builder: &mut Builder, entry: &Entry, is_first: bool, encoding: Encoding) {
    let decode = |bytes| encoding.decode(bytes).text;
    // A label marks its point before the move is played, so it belongs to the node above.
    if !entry.label.is_empty()
        && let Some(Ok(point)) = entry.point()
        && let Some(details) = builder.details()
    {
        details.notes.add_label(point, &decode(entry.label));
    }
    match entry.point() {
        None if is_first => {}
        _ if entry.flags & IS_NO_MOVE != 0 => builder.add_empty(),
        None => builder.pass(builder.turn()),
        Some(point) => builder.play(Place::Byte(entry.offset), point, builder.turn()),
    }
    let mut comment = decode(entry.comment);
    comment.extend(entry.old_comment.iter().map(old_character));
    if (!comment.is_empty() || entry.flags & IS_MARKED != 0)
        && let Some(details) = builder.details()
    {
        let comment = comment.replace("\r\n", "\n").replace([TITLE_END, '\r'], "\n");
        comment.trim().clone_into(&mut details.notes.comment);
        // SGF calls a marked node a hotspot.
        details.notes.properties.extend((entry.flags & IS_MARKED != 0).then(|| Property::new("HO", "1")));
    }
}
