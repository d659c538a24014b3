//! Yixin-Board's .sav: the height, the width and the number of moves, then `row column` for each, counted from 0.

use crate::record::builder::{Builder, point_on};
use crate::record::problem::Place;
use crate::record::text::{self, Passage};
use crate::record::{Game, Problem};

const HEADER_LINES: usize = 3;

fn header(passage: Passage) -> Option<[i64; HEADER_LINES]> {
    let mut numbers = passage.lines().map(|(_, line)| text::numbers(line).map(|[number]| number));
    Some([numbers.next()??, numbers.next()??, numbers.next()??])
}

pub(super) fn starts(passage: Passage) -> bool {
    header(passage).is_some()
}

pub(super) fn read(passage: Passage) -> Result<Game, Problem> {
    let [height, width, count] = header(passage).unwrap_or_default();
    let size = format!("{width}x{height}").parse().map_err(|error| Problem::on_line(passage.line, error))?;
    let mut builder = Builder::new(size);
    let mut moves = 0;
    for (number, line) in passage.lines().skip(HEADER_LINES) {
        let point = match text::numbers(line) {
            Some([row, column]) => point_on(size, column, row, line).map_err(|error| error.to_string()),
            None => Err(format!("'{}' is not 'row column'", text::excerpt(line))),
        };
        builder.play(Place::Line(number), point, builder.turn());
        moves += 1;
    }
    if moves < count {
        let last_line = passage.lines().last().map_or(passage.line, |(number, _)| number);
        builder.report(Problem::cut_short(Place::Line(last_line)));
    } else if moves > count {
        let message = format!("the header counts {count} moves, but {moves} follow");
        builder.report(Problem::on_line(passage.line, message).with_recovery("all are read"));
    }
    Ok(builder.finish())
}
