//! Turns SGF's nodes and properties into records.

use std::iter;
use std::ops::Range;
use std::time::Duration;

use super::events::{Event, Events};
use super::header;
use super::lexer::{RawProperty, skip_to_game};
use crate::game::Colour;
use crate::grid::{Point, Size};
use crate::record::builder::{Builder, Games, one_game, point_on};
use crate::record::problem::Place;
use crate::record::text::{self, Passage};
use crate::record::{Game, Problem};

/// On boards this small, `tt` is the old way to write a pass.
const MAX_SIDE_WITH_TT_PASS: u8 = 19;

pub(in crate::record) fn games(passage: Passage<'_>, size: Size) -> Games<'_> {
    let mut rest = passage;
    skip_to_game(&mut rest);
    if rest.text.is_empty() {
        return one_game(Err(Problem::on_line(passage.line, "no SGF game starts with '(;'")));
    }
    Box::new(iter::from_fn(move || {
        let mut game = rest.peek().map(|_| read_game(&mut rest, size))?;
        let (line, skipped) = skip_to_game(&mut rest);
        let is_divider = skipped.chars().all(|c| c.is_whitespace() || c == '-');
        if let (Ok(game), false) = (&mut game, is_divider) {
            game.warnings.push(Problem::outside_games(line, skipped.trim_end()));
        }
        Some(game)
    }))
}

/// Where each of the [`games`] stands in the passage, from its opening bracket to its closing one.
pub(in crate::record) fn spans(passage: Passage) -> impl Iterator<Item = Range<usize>> {
    let mut rest = passage;
    iter::from_fn(move || {
        skip_to_game(&mut rest);
        let start = rest.peek().map(|_| passage.text.len() - rest.text.len())?;
        Events::new(&mut rest).finish().ok()?;
        Some(start..passage.text.len() - rest.text.len())
    })
}

/// Reads from a game's opening bracket to its closing one.
fn read_game(rest: &mut Passage, size: Size) -> Result<Game, Problem> {
    let (line, mut events) = (rest.line, Events::new(rest));
    let game = build(&mut events, line, size);
    let faults = events.finish()?;
    let mut game = game?;
    game.warnings.extend(faults);
    Ok(game)
}

fn build(events: &mut Events, line: usize, size: Size) -> Result<Game, Problem> {
    let root = events.find_map(|event| if let Event::Node(root) = event { Some(root) } else { None });
    let mut root = root.ok_or_else(|| Problem::on_line(line, "the game has no nodes"))?;
    let mut builder = Builder::new(header::size(&root, size)?);
    root.retain(|property| !header::absorb(&mut builder.record, property));
    // Some programs leave out the semicolons, so that the root runs on into the moves. Its set-up comes first.
    root.sort_by_key(|property| !is_setup(property));
    fill_node(&mut builder, root);
    let mut forks = Vec::new();
    let mut follows_branch = false;
    for event in events {
        let is_close = matches!(event, Event::Close);
        if follows_branch && !is_close {
            builder.hold_place();
        }
        follows_branch = is_close;
        match event {
            Event::Open => forks.push(builder.cursor()),
            Event::Close => forks.pop().into_iter().for_each(|fork| builder.rewind(fork)),
            Event::Node(properties) => add_nodes(&mut builder, properties),
        }
    }
    Ok(builder.finish())
}

fn is_move(property: &RawProperty) -> bool {
    matches!(&*property.name, "B" | "W")
}

fn is_setup(property: &RawProperty) -> bool {
    matches!(&*property.name, "AB" | "AW" | "AE" | "PL")
}

/// Adds what stands after one semicolon: a node for any set-up, and one for each move.
fn add_nodes(builder: &mut Builder, mut properties: Vec<RawProperty>) {
    if !properties.iter().any(is_move) {
        builder.add_empty();
        return fill_node(builder, properties);
    }
    let setup: Vec<_> = properties.extract_if(.., |property| is_setup(property)).collect();
    if !setup.is_empty() {
        add_nodes(builder, setup);
    }
    // What stands before the first move is about that move.
    let first_move = properties.iter().position(is_move).unwrap_or(0);
    properties[..=first_move].rotate_right(1);
    fill_node(builder, properties);
}

/// Applies properties to the newest node. Each move among them starts another.
fn fill_node(builder: &mut Builder, properties: Vec<RawProperty>) {
    for property in properties {
        match &*property.name {
            "B" => play(builder, &property, Colour::Black),
            "W" => play(builder, &property, Colour::White),
            "AB" => set_up(builder, &property, Some(Colour::Black)),
            "AW" => set_up(builder, &property, Some(Colour::White)),
            "AE" => set_up(builder, &property, None),
            "PL" => set_turn(builder, &property),
            "C" => comment(builder, &property.values.join("\n")),
            "SZ" if header::parse_size(property.value()) != Ok(builder.record.size()) => {
                builder.cut(Place::Line(property.line), "the board changes size");
            }
            _ => {
                if let Some(details) = builder.details() {
                    details.notes.properties.push(property.into_owned());
                }
            }
        }
    }
}

fn play(builder: &mut Builder, property: &RawProperty, colour: Colour) {
    let (size, value, place) = (builder.record.size(), property.value(), Place::Line(property.line));
    let is_small = size.width().max(size.height()) <= MAX_SIDE_WITH_TT_PASS;
    if property.values.len() > 1 {
        builder.cut(place, "it names several points");
    } else if value.is_empty() || is_small && value.eq_ignore_ascii_case("tt") {
        builder.pass(colour);
    } else {
        builder.play(place, parse_point(value, size), colour);
    }
}

fn parse_point(value: &str, size: Size) -> Result<Point, String> {
    let index = |letter: &u8| i64::from(letter.to_ascii_lowercase() - b'a');
    match value.trim().as_bytes() {
        [x, y] if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => {
            point_on(size, index(x), index(y), value).map_err(|error| error.to_string())
        }
        _ => Err(format!("'{}' is not an SGF point", text::excerpt(value))),
    }
}

/// Each value is a point, or two opposite corners of a rectangle.
fn set_up(builder: &mut Builder, property: &RawProperty, colour: Option<Colour>) {
    let size = builder.record.size();
    let span = |a: u8, b: u8| a.min(b)..=a.max(b);
    for value in property.values.iter().filter(|value| !value.trim().is_empty()) {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        match (parse_point(from, size), parse_point(to, size)) {
            (Ok(from), Ok(to)) => span(from.y, to.y)
                .flat_map(|y| span(from.x, to.x).map(move |x| Point::new(x, y)))
                .for_each(|point| builder.set_up(point, colour)),
            (Err(reason), _) | (_, Err(reason)) => {
                builder
                    .warn(Place::Line(property.line), format_args!("a set-up stone is left out: {reason}"));
            }
        }
    }
}

fn set_turn(builder: &mut Builder, property: &RawProperty) {
    let colour = match property.value() {
        "1" => Ok(Colour::Black),
        "2" => Ok(Colour::White),
        word => word.parse(),
    };
    let Ok(colour) = colour else {
        let message = format!("PL[{}] names no side, and is skipped", text::excerpt(property.value()));
        return builder.warn(Place::Line(property.line), message);
    };
    if let Some(details) = builder.details() {
        details.turn = Some(colour);
    }
}

fn comment(builder: &mut Builder, mut comment: &str) {
    let Some(details) = builder.details() else { return };
    let notes = &mut details.notes;
    let (first_line, rest) = comment.split_once('\n').unwrap_or((comment, ""));
    if let Some(Ok(milliseconds)) = first_line.strip_suffix("ms").map(str::parse)
        && notes.time.is_none()
    {
        notes.time = Some(Duration::from_millis(milliseconds));
        comment = rest;
    }
    if !notes.comment.is_empty() {
        notes.comment.push('\n');
    }
    notes.comment += comment;
}
