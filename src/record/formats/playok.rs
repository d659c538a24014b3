//! PlayOK's records: tags as in PGN, then numbered pairs of moves that may wrap anywhere, then a score.
//!
//! The tags and the score are about the two seats, of which `Black` starts. The seats take the places in the list in
//! turn, even during swap2, when a place may hold a choice of colour or `--`. So a stone's place shows whose it is.

use std::iter;

use super::{Games, terms};
use crate::game::{Colour, Outcome, Rule};
use crate::grid::{Size, Token, tokens};
use crate::record::builder::Builder;
use crate::record::problem::Place;
use crate::record::text::{self, NumberedLine, Passage};
use crate::record::{Game, Problem};

/// PlayOK's number for gomoku, in `[GameType "61,15"]`. The size follows it.
const GOMOKU: &str = "61";
const EMPTY_PLACE: &str = "--";
const UNKNOWN_VALUES: [&str; 3] = ["", "?", "-"];
/// The tags that are kept, and their SGF properties.
const DETAILS: [(&str, &str); 4] = [("Event", "EV"), ("Site", "PC"), ("Round", "RO"), ("Date", "DT")];

struct Tag<'a> {
    line: usize,
    name: &'a str,
    value: &'a str,
}

/// The tags of a line, which has several if the record was copied from a web page.
fn tags((number, line): NumberedLine<'_>) -> Option<Vec<Tag<'_>>> {
    (line.strip_suffix("\"]")?.split("\"]"))
        .map(|tag| {
            let (name, value) = tag.trim_start().strip_prefix('[')?.split_once('"')?;
            Some(Tag { line: number, name: name.trim(), value: value.trim() })
        })
        .collect()
}

pub(super) fn starts(passage: Passage) -> bool {
    tags((passage.line, passage.first_line())).is_some()
}

pub(super) fn games(passage: Passage<'_>, size: Size) -> Games<'_> {
    let mut lines = passage.lines().peekable();
    Box::new(iter::from_fn(move || {
        let &(first_line, _) = lines.peek()?;
        let header: Vec<Tag> =
            iter::from_fn(|| lines.next_if_map(|line| tags(line).ok_or(line))).flatten().collect();
        let body: Vec<_> = iter::from_fn(|| lines.next_if(|&line| tags(line).is_none())).collect();
        Some(read(first_line, &header, &body, size))
    }))
}

fn find<'a, 't>(header: &'t [Tag<'a>], name: &str) -> Option<&'t Tag<'a>> {
    header.iter().find(|tag| tag.name.eq_ignore_ascii_case(name) && !UNKNOWN_VALUES.contains(&tag.value))
}

fn board_size(game_type: &Tag, default: Size) -> Result<Size, Problem> {
    let mut fields = game_type.value.split(',').map(str::trim);
    if fields.next() != Some(GOMOKU) {
        let message = format!("GameType {} is another game than gomoku", text::excerpt(game_type.value));
        return Err(Problem::on_line(game_type.line, message));
    }
    fields.next().map_or(Ok(default), str::parse).map_err(|error| Problem::on_line(game_type.line, error))
}

fn read(first_line: usize, header: &[Tag], body: &[NumberedLine], size: Size) -> Result<Game, Problem> {
    let game_type = find(header, "GameType");
    let mut builder = Builder::new(game_type.map_or(Ok(size), |tag| board_size(tag, size))?);
    let value = |name| find(header, name).map(|tag| tag.value);
    for (name, property) in DETAILS {
        // SGF writes a date with hyphens.
        let value = value(name).unwrap_or_default();
        builder.describe(property, &if property == "DT" { value.replace('.', "-") } else { value.into() });
    }
    builder.record.players.0 = ["Black", "White"].map(|seat| value(seat).map(str::to_owned));
    builder.record.result = value("Result").and_then(terms::result);
    let last_line = body.last().map_or(first_line, |line| line.0);
    let Ending { is_swapped, has_score } = read_moves(&mut builder, body);
    if !has_score && builder.record.result.is_some() {
        builder.report(Problem::cut_short(Place::Line(last_line)));
    }
    if is_swapped {
        builder.record.players.0.reverse();
        if let Some(Outcome::Win(winner)) = &mut builder.record.result {
            *winner = !*winner;
        }
    }
    let game = builder.finish();
    // Chess has the same tags, and moves such as e4.
    if game_type.is_none() && !(game.warnings.is_empty() && game.record.has_stones()) {
        return Err(Problem::on_line(first_line, "this PGN has no GameType, and its moves are not gomoku's"));
    }
    Ok(game)
}

#[derive(Default)]
struct Ending {
    /// The seat that started ended up with White.
    is_swapped: bool,
    has_score: bool,
}

fn read_moves(builder: &mut Builder, body: &[NumberedLine]) -> Ending {
    let mut ending = Ending::default();
    let words =
        body.iter().flat_map(|&(line, text)| tokens(text).filter_map(Token::text).zip(iter::repeat(line)));
    for (index, (word, line)) in words.enumerate() {
        let seat = Colour::after(index);
        if ending.has_score {
            builder.report(Problem::outside_games(line, word));
            break;
        } else if terms::is_score(word) {
            builder.record.result = builder.record.result.or(terms::result(word));
            ending.has_score = true;
        } else if let Ok(chosen) = word.parse::<Colour>() {
            // Swap2 is played with exactly five.
            builder.record.rule = Some(Rule::Standard);
            ending.is_swapped = chosen != seat;
        } else if word != EMPTY_PLACE {
            let colour = builder.turn();
            builder.play_name(Place::Line(line), word);
            if builder.turn() != colour {
                ending.is_swapped = colour != seat;
            }
        }
    }
    ending
}
