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

pub(super) fn starts(mut passage: Passage) -> bool {
    passage.skip('{') && field(&mut passage).is_some_and(|code| code.eq_ignore_ascii_case(GAME_CODE))
}

pub(super) fn games(mut rest: Passage<'_>, size: Size) -> Games<'_> {
    Box::new(iter::from_fn(move || {
        let mut game = rest.skip('{').then(|| read(&mut rest, size))?;
        let (line, skipped) = (rest.line, rest.take_until(|c| c == '{').trim());
        if let (Ok(game), Some(_)) = (&mut game, fields(skipped).next()) {
            game.warnings.push(Problem::outside_games(line, skipped));
        }
        Some(game)
    }))
}

/// The text in the square brackets that come next.
fn field<'a>(rest: &mut Passage<'a>) -> Option<&'a str> {
    let field = rest.skip('[').then(|| rest.take_until(|c| c == ']').trim())?;
    rest.skip(']').then_some(field)
}

/// Reads from after a game's opening brace to after its closing one. Space may stand between any two parts.
fn read(rest: &mut Passage, size: Size) -> Result<Game, Problem> {
    let line = rest.line;
    let header: Vec<&str> = iter::from_fn(|| field(rest)).collect();
    let [code, first, second, result, date, event] = std::array::from_fn(|n| *header.get(n).unwrap_or(&""));
    if !code.eq_ignore_ascii_case(GAME_CODE) {
        let message = format!("[{}] is another game than gomoku", text::excerpt(code));
        return Err(Problem::on_line(line, message));
    }
    let mut builder = Builder::new(size);
    builder.record.players.0 = [first, second].map(|team| (!team.is_empty()).then(|| team.to_owned()));
    builder.record.result = terms::result(result);
    builder.describe("RE", if builder.record.result.is_none() { result } else { "" });
    builder.describe("DT", date);
    builder.describe("EV", event);
    while !rest.skip('}') {
        if matches!(rest.peek(), None | Some('{')) {
            builder.report(Problem::cut_short(Place::Line(rest.line)));
            break;
        }
        if !rest.skip(';') && !rest.skip('；') {
            play(&mut builder, Place::Line(rest.line), rest.take_until(|c| ";；{}".contains(c)).trim());
        }
    }
    Ok(builder.finish())
}

fn play(builder: &mut Builder, place: Place, text: &str) {
    let Some((colour, name, mark)) = parse_move(text) else {
        return builder.cut_at_non_move(place, text);
    };
    builder.play_named(place, &name, colour);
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
