//! Walks every line of a record. A record shows its variations only as SGF, so that is what is walked.

use std::str::Chars;

use crate::game::{Colour, Position, Stone};
use crate::grid::Point;
use crate::record::{Format, Record};

/// Calls `visit` with each move that is played among fewer than `stones` stones: the position, the point, and
/// whether it is on the main line. A line ends at a pass, a move out of turn, a foul or a late set-up.
pub fn for_each_move(record: &Record, stones: usize, mut visit: impl FnMut(&Position, Point, bool)) {
    let (start, text) = (record.position(0), Format::Sgf.write(record).text);
    let start_stones = start.stones().len();
    // `None` for the rest of a line that has ended.
    let mut current = Some(start);
    let (mut forks, mut name, mut is_main_line) = (Vec::new(), String::new(), true);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '(' => forks.push(current.clone()),
            ')' => (current, is_main_line) = (forks.pop().flatten(), false),
            'A'..='Z' => name.push(character),
            '[' => {
                let (name, value) = (std::mem::take(&mut name), read_value(&mut characters));
                current = current.and_then(|mut position| match name.as_str() {
                    "B" | "W" => {
                        let stone =
                            stone_of(&name, &value).filter(|stone| stone.colour == position.turn())?;
                        (position.stones().len() < stones && position.check(stone.point).is_ok())
                            .then_some(())?;
                        visit(&position, stone.point, is_main_line);
                        position.play(stone.point).ok().map(|()| position)
                    }
                    "AB" | "AW" | "AE" if position.stones().len() > start_stones || forks.len() > 1 => None,
                    _ => Some(position),
                });
            }
            _ => {}
        }
    }
}

fn read_value(characters: &mut Chars<'_>) -> String {
    let mut value = String::new();
    while let Some(character) = characters.next().filter(|&character| character != ']') {
        value.extend(if character == '\\' { characters.next() } else { Some(character) });
    }
    value
}

fn stone_of(name: &str, value: &str) -> Option<Stone> {
    let &[x, y] = value.as_bytes() else { return None };
    let point = Point::new(x.checked_sub(b'a')?, y.checked_sub(b'a')?);
    Some(Stone { point, colour: if name == "B" { Colour::Black } else { Colour::White } })
}
