//! Move strings such as `h8i9j7`, one game to a line.

use std::iter;

use super::builder::Builder;
use super::problem::Place;
use super::{Game, Problem, text};
use crate::game::Stone;
use crate::grid::Size;

/// The names in `line`, such as `h8`, and whatever stands in their place. Numbers like `3.` are skipped.
pub(super) fn names(line: &str) -> impl Iterator<Item = &str> {
    text::fields(line).flat_map(|field| {
        let mut rest = move_number(field).map_or(field, |(_, rest)| rest);
        iter::from_fn(move || {
            let row = rest.trim_start_matches(|c: char| !c.is_ascii_digit());
            let length = rest.len() - row.trim_start_matches(|c: char| c.is_ascii_digit()).len();
            let name;
            (name, rest) = rest.split_at(length);
            (!name.is_empty()).then_some(name)
        })
    })
}

/// The number that `text` starts with, as in `3. h8`, and the rest.
fn move_number(text: &str) -> Option<(u16, &str)> {
    let (number, rest) = text.split_once('.')?;
    Some((number.parse().ok()?, rest))
}

pub(super) fn starts_game(line: &str) -> bool {
    let is_name =
        |name: &str| matches!(name.as_bytes(), [letter, b'0'..=b'9', ..] if letter.is_ascii_alphabetic());
    names(line).next().is_some_and(is_name)
}

/// A line carries on the game above it if it starts with a later move number, or if all lines hold one move.
pub(super) fn games(text: &str, size: Size) -> impl Iterator<Item = Result<Game, Problem>> {
    let lines = text::content_lines(text).skip_while(|(_, line)| !starts_game(line));
    let is_column = lines.clone().all(|(_, line)| names(line).nth(1).is_none());
    let carries_on = move |line: &str| is_column || move_number(line).is_some_and(|(number, _)| number > 1);
    let mut lines = lines.peekable();
    iter::from_fn(move || {
        let first = lines.next()?;
        if !starts_game(first.1) {
            let message = format!("'{}' is not a move string", text::excerpt(first.1));
            return Some(Err(Problem::on_line(first.0, message)));
        }
        let mut builder = Builder::new(size);
        for (number, line) in
            iter::once(first).chain(iter::from_fn(|| lines.next_if(|line| carries_on(line.1))))
        {
            for name in names(line) {
                let point = size.parse_point(name).map_err(|error| text::one_line(&error.to_string()));
                builder.play(Place::Line(number), point, builder.turn());
            }
        }
        Some(Ok(builder.finish()))
    })
}

pub(super) fn write(size: Size, stones: &[Stone]) -> String {
    stones.iter().map(|stone| size.name(stone.point)).collect::<String>() + "\n"
}
