//! The Smart Game Format, read in all the dialects that gomoku programs write, and written as `FF[4]GM[4]`.
//!
//! A move's time is the first line of its comment, as in `C[120ms]`, and the reason for the result is `TE` in
//! the root. Both follow c-gomoku-cli.

mod events;
mod header;
mod lexer;
mod read;
mod write;

use encoding_rs::Encoding;

pub(super) use read::games;
pub(super) use write::write;

use crate::grid::Point;

/// How far into a file its `CA` property is looked for.
const HEADER_BYTES: usize = 4096;

pub(super) fn starts_game(line: &str) -> bool {
    line.starts_with('(') || line.contains("(;")
}

/// The encoding that the file's `CA` property names.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(HEADER_BYTES)];
    let start = head.windows(3).position(|window| window.eq_ignore_ascii_case(b"CA["))? + 3;
    let label = head[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible())
}

/// The column and then the row, as letters from the top left.
pub(super) fn point_name(point: Point) -> String {
    [point.x, point.y].map(|n| char::from(b'a' + n)).iter().collect()
}
