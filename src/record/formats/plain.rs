//! The plain record: the size, then `turn row column piece` for each move.

use std::iter;

use crate::game::{Colour, Stone};
use crate::grid::{Size, fields};
use crate::record::builder::{Builder, point_on};
use crate::record::problem::Place;
use crate::record::text::{self, Passage};
use crate::record::{Game, Problem};

/// Any size counts here, so that `read` can report a bad one. Below other text, a lone number is not a game.
pub(super) fn starts(passage: Passage) -> bool {
    size_text(passage.first_line()).is_some() && (passage.line == 1 || passage.lines().nth(1).is_some())
}

fn size_text(line: &str) -> Option<&str> {
    let size = text::lone_field(line);
    let is_number = |side: &str| side.trim().parse::<u32>().is_ok();
    size.splitn(2, ['x', 'X']).all(is_number).then_some(size)
}

pub(super) fn read(passage: Passage) -> Result<Game, Problem> {
    let mut lines = passage.lines().peekable();
    let (header_line, header) = lines.next().unwrap_or((1, ""));
    // People name the columns.
    lines.next_if(|(_, line)| fields(line).next().is_some_and(|field| field.eq_ignore_ascii_case("turn")));
    let size =
        size_text(header).unwrap_or(header).parse().map_err(|error| Problem::on_line(header_line, error))?;
    let mut builder = Builder::new(size);
    let mut previous_turn = 0;
    for (number, line) in lines {
        let place = Place::Line(number);
        let Some((turn, row, column, colour)) = parse_move(line) else {
            builder.cut(place, format_args!("'{}' is not 'turn row column piece'", text::excerpt(line)));
            break;
        };
        if turn.checked_sub(1) != Some(previous_turn) {
            builder.warn(place, format_args!("turn {turn} follows turn {previous_turn}"));
        }
        previous_turn = turn;
        builder.play(place, point_on(size, column, row, line), colour);
    }
    Ok(builder.finish())
}

fn parse_move(line: &str) -> Option<(i64, i64, i64, Colour)> {
    let mut fields = fields(line);
    let mut number = || fields.next()?.trim_end_matches(['.', ':']).parse().ok();
    let (turn, row, column) = (number()?, number()?, number()?);
    let colour = match fields.next()? {
        "●" => Colour::Black,
        "○" => Colour::White,
        word => word.parse().ok()?,
    };
    fields.next().is_none().then_some((turn, row, column, colour))
}

pub(super) fn write(size: Size, stones: &[Stone]) -> String {
    let moves = (1..).zip(stones).map(|(turn, &Stone { point, colour })| {
        let piece = if colour == Colour::Black { 'B' } else { 'W' };
        format!("{turn} {} {} {piece}\n", point.y, point.x)
    });
    iter::once(format!("{size}\n")).chain(moves).collect()
}
