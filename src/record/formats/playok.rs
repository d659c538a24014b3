//! PlayOK's records: tags as in PGN, then numbered pairs of moves that may wrap anywhere, then a score.
//!
//! The tags and the score are about the two seats, of which `Black` starts. The seats take the places in the list in
//! turn, even during swap2, when a place may hold a choice of colour or `--`. So a stone's place shows whose it is.

use std::iter;

use super::pgn_entry::{Entry, Tag};
use super::terms;
use crate::game::{Colour, Outcome, Rule};
use crate::grid::{Size, Token, tokens};
use crate::record::builder::Builder;
use crate::record::problem::Place;
use crate::record::text::{self, NumberedLine};
use crate::record::{Game, Problem};

/// PlayOK's number for gomoku, in `[GameType "61,15"]`. The size follows it.
const GOMOKU: &str = "61";
const EMPTY_PLACE: &str = "--";

fn board_size(game_type: &Tag, default: Size) -> Result<Size, Problem> {
    let mut fields = game_type.value.split(',').map(str::trim);
    if fields.next() != Some(GOMOKU) {
        let message = format!("GameType {} is another game than gomoku", text::excerpt(game_type.value));
        return Err(Problem::on_line(game_type.line, message));
    }
    fields.next().map_or(Ok(default), str::parse).map_err(|error| Problem::on_line(game_type.line, error))
}

pub(super) fn read(entry: &Entry, size: Size) -> Result<Game, Problem> {
    let mut builder = entry.builder(entry.tag("GameType").map_or(Ok(size), |tag| board_size(tag, size))?);
    let last_line = entry.body.last().map_or(entry.first_line(), |line| line.0);
    let Ending { is_swapped, has_score } = read_moves(&mut builder, &entry.body);
    if !has_score && builder.record.result.is_some() {
        builder.report(Problem::cut_short(Place::Line(last_line)));
    }
    if is_swapped {
        builder.record.players.0.reverse();
        if let Some(Outcome::Win(winner)) = &mut builder.record.result {
            *winner = !*winner;
        }
    }
    Ok(builder.finish())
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
            builder.play_named(Place::Line(line), word, colour);
            if builder.turn() != colour {
                ending.is_swapped = colour != seat;
            }
        }
    }
    ending
}
