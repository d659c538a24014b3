//! RenLib's .lib: a tree of moves on 15x15, depth first, in two bytes a move.

use encoding_rs::Encoding;

use super::builder::{Builder, point_on};
use super::problem::Place;
use super::{Game, Problem, Property, sgf, text};
use crate::grid::{Point, PointError, Size};

pub(super) const MAGIC: &[u8] = b"\xffRenLib\xff";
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

/// A node as it is stored.
struct Entry<'a> {
    offset: usize,
    /// `16 * row + column + 1`, or 0 for no point.
    code: u8,
    flags: u8,
    comment: &'a [u8],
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

    /// A string ends with a zero, and is padded to an even length.
    fn string(&mut self) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.offset..)?;
        let length = rest.iter().position(|&byte| byte == 0)?;
        self.offset += (length + 1).next_multiple_of(2);
        Some(&rest[..length])
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        let offset = self.offset;
        let [code, flags] = self.pair()?;
        let [_, more_flags] = if flags & HAS_MORE_FLAGS != 0 { self.pair()? } else { [0, 0] };
        let comment = if flags & (HAS_COMMENT | HAS_OLD_COMMENT) != 0 { self.string()? } else { &[] };
        let label = if more_flags & HAS_LABEL != 0 { self.string()? } else { &[] };
        Some(Entry { offset, code, flags, comment, label })
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Game, Problem> {
    let end = Place::Byte(bytes.len());
    if bytes.len() < HEADER_BYTES {
        return Err(Problem::new(end, "the RenLib header is cut short"));
    }
    let mut entries = Entries { bytes, offset: HEADER_BYTES };
    let encoding = encoding_of(entries.clone());
    let mut builder = Builder::new(Size::default());
    let mut forks = Vec::new();
    let mut is_complete = bytes.len() == HEADER_BYTES;
    while !is_complete && let Some(entry) = entries.next() {
        if entry.flags & HAS_SIBLING != 0 {
            forks.push(builder.cursor());
        }
        add(&mut builder, &entry, encoding);
        if entry.flags & IS_LEAF != 0 {
            match forks.pop() {
                Some(fork) => {
                    builder.rewind(fork);
                    builder.hold_place();
                }
                None => is_complete = true,
            }
        }
    }
    if !is_complete {
        builder.warn(end, "the file is cut short; the library is kept up to there");
    } else if entries.offset < bytes.len() {
        builder.warn(Place::Byte(entries.offset), "the library ends here, but the file goes on");
    }
    Ok(builder.finish())
}

/// The file does not name its code page, and single comments are too short to show it.
fn encoding_of(entries: Entries) -> &'static Encoding {
    let strings = entries.flat_map(|entry| [entry.comment, entry.label]).filter(|string| !string.is_ascii());
    text::guess_encoding(&strings.collect::<Vec<_>>().join(&b' '), None)
}

fn add(builder: &mut Builder, entry: &Entry, encoding: &'static Encoding) {
    let decode = |bytes| encoding.decode_without_bom_handling(bytes).0;
    // A label marks its point before the move is played, so it belongs to the node above.
    if !entry.label.is_empty()
        && let Some(Ok(point)) = entry.point()
        && let Some(details) = builder.details()
    {
        let label = format!("{}:{}", sgf::point_name(point), decode(entry.label));
        match details.notes.properties.last_mut() {
            Some(labels) if labels.name == "LB" => labels.values.push(label),
            _ => details.notes.properties.push(Property::new("LB", label)),
        }
    }
    match entry.point() {
        None if entry.offset == HEADER_BYTES => {}
        _ if entry.flags & IS_NO_MOVE != 0 => builder.add_empty(),
        None => builder.pass(builder.turn()),
        Some(point) => builder.play(Place::Byte(entry.offset), point, builder.turn()),
    }
    if (!entry.comment.is_empty() || entry.flags & IS_MARKED != 0)
        && let Some(details) = builder.details()
    {
        let comment = decode(entry.comment).replace("\r\n", "\n").replace([TITLE_END, '\r'], "\n");
        comment.trim().clone_into(&mut details.notes.comment);
        // SGF calls a marked node a hotspot.
        details.notes.properties.extend((entry.flags & IS_MARKED != 0).then(|| Property::new("HO", "1")));
    }
}
