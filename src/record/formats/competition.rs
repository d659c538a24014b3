//! The record of the Chinese computer games competition:
//! `{[C5][first team][second team][result][date and place][event];B(H,8);W(H,9)}`.

use std::iter;

use super::terms;
use crate::game::Colour;
use crate::grid::{Size, fields};
use crate::record::builder::{Builder, Games};
use crate::record::problem::Place;
use crate::record::text::{self, Passage};
use crate::record::{Game, Problem};

/// Connect five. The competition's other games have other codes.
const GAME_CODE: &str = "C5";
/// May follow a move, as in `B(H,8)MARK[1]`, to say how good it is.
const MARK: &str = "MARK[";

pub(super) fn starts(passage: Passage) -> bool {
    let mut scanner = Scanner { rest: passage.text, line: passage.line };
    scanner.skip("{") && scanner.field().is_some_and(|code| code.eq_ignore_ascii_case(GAME_CODE))
}

pub(super) fn games(passage: Passage<'_>, size: Size) -> Games<'_> {
    let mut scanner = Scanner { rest: passage.text, line: passage.line };
    Box::new(iter::from_fn(move || {
        if !scanner.skip("{") {
            return None;
        }
        let mut game = read(&mut scanner, size);
        let (line, skipped) = (scanner.line, scanner.take_until(&['{']));
        if let (Ok(game), Some(_)) = (&mut game, fields(skipped).next()) {
            game.warnings.push(Problem::outside_games(line, skipped));
        }
        Some(game)
    }))
}

/// Reads from after a game's opening brace to after its closing one.
fn read(scanner: &mut Scanner, size: Size) -> Result<Game, Problem> {
    let line = scanner.line;
    let header: Vec<&str> = iter::from_fn(|| scanner.field()).collect();
    let [code, first, second, result, date, event] = std::array::from_fn(|n| *header.get(n).unwrap_or(&""));
    if !code.eq_ignore_ascii_case(GAME_CODE) {
        return Err(Problem::on_line(
            line,
            format_args!("[{}] is another game than gomoku", text::excerpt(code)),
        ));
    }
    let mut builder = Builder::new(size);
    builder.record.players.0 = [first, second].map(|team| (!team.is_empty()).then(|| team.to_owned()));
    builder.record.result = terms::result(result);
    builder.describe("RE", if builder.record.result.is_none() { result } else { "" });
    builder.describe("DT", date);
    builder.describe("EV", event);
    while !scanner.skip("}") {
        if scanner.rest.is_empty() || scanner.rest.starts_with('{') {
            builder.report(Problem::cut_short(Place::Line(scanner.line)));
            break;
        }
        if !scanner.skip(";") && !scanner.skip("；") {
            play(&mut builder, Place::Line(scanner.line), scanner.take_until(&[';', '；', '{', '}']));
        }
    }
    Ok(builder.finish())
}

fn play(builder: &mut Builder, place: Place, text: &str) {
    let Some((colour, name, mark)) = parse_move(text) else {
        return builder.cut(place, format_args!("'{}' is not a move", text::excerpt(text)));
    };
    let point = builder.record.size().parse_point(&name).map_err(|error| text::one_line(&error.to_string()));
    builder.play(place, point, colour);
    if let (false, Some(details)) = (mark.is_empty(), builder.details()) {
        mark.clone_into(&mut details.notes.comment);
    }
}

/// The colour, the point's name, and the mark if there is one.
fn parse_move(text: &str) -> Option<(Colour, String, &str)> {
    let (colour, rest) = text.split_once(['(', '（'])?;
    let (point, mark) = rest.split_once([')', '）'])?;
    let mark =
        Some(mark.trim()).filter(|mark| mark.is_empty() || mark.to_ascii_uppercase().starts_with(MARK))?;
    Some((colour.parse().ok()?, fields(point).collect(), mark))
}

/// Steps through the text, where space and line ends may stand between any two parts.
struct Scanner<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        taken
    }

    fn take_until(&mut self, ends: &[char]) -> &'a str {
        self.take(self.rest.find(ends).unwrap_or(self.rest.len())).trim()
    }

    /// Skips `mark`, if it comes next.
    fn skip(&mut self, mark: &str) -> bool {
        self.take(self.rest.len() - self.rest.trim_start().len());
        self.rest.starts_with(mark) && !self.take(mark.len()).is_empty()
    }

    /// The text in the square brackets that come next.
    fn field(&mut self) -> Option<&'a str> {
        let field = self.skip("[").then(|| self.take_until(&[']']))?;
        self.skip("]").then_some(field)
    }
}
