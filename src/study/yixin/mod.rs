//! The .db files of Yixin and Rapfi: a count, and then a key and a body for each position. All numbers are little-endian.
//!
//! A key is the rule, the width, the height, and `x, y` for each of Black's stones and then White's. Their number tells
//! whose turn it is. A body is a tag, a value, `4 * depth + bound`, and text.

mod read;
mod write;

pub use read::read;
pub use write::Writer;

use super::Bound;
use crate::game::Rule;

const LZ4_MAGIC: &[u8] = b"\x04\x22\x4d\x18";
/// Rapfi's first record, with the lengths of its key and its body. Without it, text is in a local code page.
const UTF_8_RECORD: &[u8] = b"\x03\0\0\0\0\x14\0\0\0\0\0\0charset=\"UTF-8\"";
const COUNT_BYTES: usize = 4;
pub const HEAD_BYTES: usize = COUNT_BYTES + UTF_8_RECORD.len();

/// By their codes.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
const BOUNDS: [Bound; 4] = [Bound::Unstated, Bound::Upper, Bound::Lower, Bound::Exact];

/// Stands for a stone of a side that has passed.
const PASS: [u8; 2] = [0xff; 2];
const NO_TAG: u8 = 0xff;
/// The bytes of a body before its text.
const FIELD_BYTES: usize = 5;
/// The labels come first in the text, a line each: the column and the row as one digit each, and a word.
const LABELS_START: &str = "@BTXT@";
const LABELS_END: char = '\x08';
const LABEL_RADIX: u32 = 36;

pub fn starts(head: &[u8]) -> bool {
    head.starts_with(LZ4_MAGIC) || declares_utf8(head)
}

fn declares_utf8(bytes: &[u8]) -> bool {
    bytes.get(COUNT_BYTES..).is_some_and(|records| records.starts_with(UTF_8_RECORD))
}

impl Bound {
    /// The number that databases and Yixin-Board use.
    pub(crate) fn code(self) -> i16 {
        self as i16
    }
}
