//! The arguments of `position`.

use crate::game::{Colour, Position, Rule};
use crate::grid::Size;
use crate::protocol::refusal::Refusal;

/// What is done with the points that follow a keyword.
#[derive(Clone, Copy)]
enum List {
    Stones(Colour),
    Walls,
    Moves,
}

/// Reads `startpos [moves ...]` or `setup [black ...] [white ...] [walls ...] [turn COLOUR] [moves ...]`.
pub fn parse(text: &str, size: Size, rule: Rule) -> Result<Position, Refusal> {
    let mut words = text.split_whitespace();
    let is_setup = match words.next().unwrap_or_default() {
        "startpos" => false,
        "setup" => true,
        other => return Err(Refusal::expected("startpos or setup", other)),
    };
    let mut position = Position::new(size, rule);
    let (mut list, mut stated_turn) = (None, None);
    while let Some(word) = words.next() {
        let takes_setup = is_setup && !matches!(list, Some(List::Moves));
        match (word, list) {
            ("moves", _) => list = Some(List::Moves),
            ("black" | "white", _) if takes_setup => list = Some(List::Stones(colour(word)?)),
            ("walls", _) if takes_setup => list = Some(List::Walls),
            ("turn", _) if takes_setup => stated_turn = Some(colour(words.next().unwrap_or_default())?),
            (_, Some(list)) => size.parse_points(word)?.into_iter().try_for_each(|point| match list {
                List::Stones(colour) => position.place(point, colour),
                List::Walls => position.place_wall(point),
                List::Moves => position.place(point, position.turn()),
            })?,
            (_, None) => return Err(Refusal::expected("a keyword such as moves", word)),
        }
        if takes_setup {
            position.set_turn(stated_turn.unwrap_or_else(|| position.turn_by_count()));
        }
    }
    Ok(position)
}

fn colour(word: &str) -> Result<Colour, Refusal> {
    word.parse().map_err(|_| Refusal::expected("black or white", word))
}
