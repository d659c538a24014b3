//! RenLib's binary .pos: a count, then a byte for each move on 15x15.

use crate::grid::{Point, Size};
use crate::record::builder::Builder;
use crate::record::problem::Place;
use crate::record::{Encoding, Game, Problem};

const PASS: u8 = 0xf0;

/// The format has no signature, so only a file with no fault passes for one.
pub(super) fn fits(bytes: &[u8]) -> bool {
    let is_counted = matches!(bytes, [count, moves @ ..] if *count > 0 && usize::from(*count) == moves.len());
    is_counted && read(bytes, None).is_ok_and(|game| game.warnings.is_empty())
}

pub(super) fn read(bytes: &[u8], _: Option<Encoding>) -> Result<Game, Problem> {
    let size = Size::default();
    let mut builder = Builder::new(size);
    for (offset, &code) in bytes.iter().enumerate().skip(1) {
        if code == PASS {
            builder.pass(builder.turn());
        } else {
            let point = Some(Point::new(code % size.width(), code / size.width()));
            let point = point.filter(|&point| size.contains(point)).ok_or("it is off the board");
            builder.play(Place::Byte(offset), point, builder.turn());
        }
    }
    Ok(builder.finish())
}
