//! Piskvork's .rec: two names, `x,y,milliseconds` for each move on 20x20 counted from 0, and perhaps a status.

use std::path::Path;

use super::psq;
use crate::grid::Size;
use crate::record::builder::{Builder, point_on};
use crate::record::problem::Place;
use crate::record::text::{self, Passage};
use crate::record::{Game, Problem};

const SIDE: usize = 20;

/// The format has no signature. A name is not a number, and has no columns as the heading of a table would.
pub(super) fn starts(passage: Passage) -> bool {
    let is_name =
        |line| text::numbers::<1>(line).is_none() && !text::lone_field(line).contains([',', ';', '\t']);
    let mut lines = passage.lines().map(|(_, line)| line);
    lines.by_ref().take(2).all(is_name) && lines.next().and_then(text::numbers::<3>).is_some()
}

/// Gomocup's old files have names like `0102AIBe02.rec`. An even last digit means that the second player has Black.
pub(super) fn lists_white_first(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let Some(&[a, b, c, d, _, _, _, _, tens, units, b'.']) = name.first_chunk() else { return false };
    [a, b, c, d, tens, units].iter().all(u8::is_ascii_digit) && units.is_multiple_of(2)
}

pub(super) fn read_white_first(passage: Passage) -> Result<Game, Problem> {
    let mut game = read(passage)?;
    game.record.players.0.reverse();
    Ok(game)
}

pub(super) fn read(passage: Passage) -> Result<Game, Problem> {
    let size = Size::square(SIDE).map_err(|error| Problem::on_line(passage.line, error))?;
    let mut builder = Builder::new(size);
    let mut lines = passage.lines().peekable();
    builder.record.players.0 =
        [lines.next(), lines.next()].map(|line| line.map(|line| text::lone_field(line.1).to_owned()));
    while let Some((number, line)) = lines.next() {
        let (place, is_last) = (Place::Line(number), lines.peek().is_none());
        if is_last && text::numbers::<1>(line).is_some() {
            break;
        }
        // Every move has its time, so `9,1` at the very end may be `9,13,250` cut short.
        if is_last && text::numbers::<2>(line).is_some() {
            builder.report(Problem::cut_short(place));
            break;
        }
        match psq::parse_move(line) {
            Some([x, y, milliseconds]) => {
                builder.play(place, point_on(size, x, y, line), builder.turn());
                builder.set_time(milliseconds);
            }
            None => builder.cut_at_non_move(place, line),
        }
    }
    Ok(builder.finish())
}
