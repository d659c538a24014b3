//! The Smart Game Format, read in all the dialects that gomoku programs write, and written as `FF[4]GM[4]`.
//!
//! A move's time is the first line of its comment, as in `C[120ms]`, and the reason for the result is `TE` in
//! the root. Both follow c-gomoku-cli.

mod events;
mod header;
mod lexer;
mod read;
mod write;

pub(super) use read::games;
pub(in crate::record) use read::spans;
pub(super) use write::write;

use crate::grid::{Point, Size};
use crate::record::text::Passage;
use crate::record::{Encoding, Notes, Property};

/// How far into a file its `CA` property is looked for.
const HEADER_BYTES: usize = 4096;

/// A game may follow other text on its line, if a property shows that it is one.
pub(in crate::record) fn starts(passage: Passage) -> bool {
    let line = passage.first_line();
    let opens_game = |(index, mark): (usize, &str)| {
        let after = line[index + mark.len()..].trim_start();
        after.is_empty() || lexer::starts_with_property(after)
    };
    line.starts_with('(') || line.match_indices("(;").any(opens_game)
}

/// The encoding that the file's `CA` property names.
pub(in crate::record) fn declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    let head = &bytes[..bytes.len().min(HEADER_BYTES)];
    let start = head.windows(3).position(|window| window.eq_ignore_ascii_case(b"CA["))? + 3;
    str::from_utf8(head[start..].split(|&byte| byte == b']').next()?).ok()?.parse().ok()
}

/// The column and then the row, as letters from the top left.
pub(in crate::record) fn point_name(point: Point) -> String {
    [point.x, point.y].map(|n| char::from(b'a' + n)).iter().collect()
}

impl Notes {
    /// The texts on points of a board of this `size`, which SGF keeps in `LB`.
    pub fn labels(&self, size: Size) -> impl Iterator<Item = (Point, &str)> {
        let values =
            self.properties.iter().filter(|property| property.name == "LB").flat_map(|labels| &labels.values);
        values.filter_map(move |value| {
            let (name, label) = value.split_once(':')?;
            let [x, y] =
                <[u8; 2]>::try_from(name.as_bytes()).ok()?.map(|letter| i32::from(letter) - i32::from(b'a'));
            Some((size.point(x, y)?, label))
        })
    }

    /// Puts a text on a point.
    pub fn add_label(&mut self, point: Point, label: &str) {
        let value = format!("{}:{label}", point_name(point));
        match self.properties.iter_mut().find(|property| property.name == "LB") {
            Some(labels) => labels.values.push(value),
            None => self.properties.push(Property::new("LB", value)),
        }
    }
}
