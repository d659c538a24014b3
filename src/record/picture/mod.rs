//! Pictures of games: text for a terminal, SVG, and a web page that replays them.
//!
//! Names and comments come from strangers' files. They reach a picture only through an escape for that medium.

mod page;
mod plot;
mod svg;
mod terminal;

pub use page::{Assessment, Page};
pub use plot::{Curve, Plot};
pub use terminal::{TextStyle, board, board_with_offers};

use super::{Record, text};
use crate::game::opening::opening_name;
use crate::game::{Outcome, Position, Rule};
use crate::grid::Point;

/// A moment of a game, with each stone's move number.
pub struct Figure<'a> {
    record: &'a Record,
    position: &'a Position,
    moves: usize,
    /// For each point. Set-up stones have none.
    numbers: Vec<Option<usize>>,
}

impl<'a> Figure<'a> {
    /// `position`, which is that of `record` after `moves` moves.
    pub fn new(record: &'a Record, moves: usize, position: &'a Position) -> Self {
        let mut numbers = vec![None; record.size().area()];
        for (number, (stone, _)) in (1..=moves).zip(record.moves()) {
            numbers[record.size().index(stone.point)] = Some(number);
        }
        Self { record, position, moves, numbers }
    }

    fn number(&self, point: Point) -> Option<usize> {
        self.numbers[self.record.size().index(point)]
    }

    /// How the game stands.
    fn status(&self) -> String {
        let state = self.stated_result().unwrap_or_else(|| state(self.position));
        let plural = if self.moves == 1 { "" } else { "s" };
        format!("{} move{plural}, {}. {state}", self.moves, rule(self.record))
    }

    /// Lines below the status: renju's opening, a win on the board beside a stated result, and forbidden points.
    fn remarks(&self) -> Vec<String> {
        let is_hidden = self.position.outcome().is_some() && self.stated_result().is_some();
        let ending = is_hidden.then(|| format!("On the board: {}", state(self.position)));
        let points = forbidden(self.position);
        let fouls = (!points.is_empty()).then(|| format!("Forbidden to Black: {}", points.join(" ")));
        let name = opening_name(self.position).filter(|_| self.position.rule() == Rule::Renju);
        name.map(|name| format!("Opening: {name}")).into_iter().chain(ending).chain(fouls).collect()
    }

    /// The record's result, if this is its last position.
    fn stated_result(&self) -> Option<String> {
        result(self.record).filter(|_| self.record.moves().nth(self.moves).is_none())
    }
}

/// Who has won on the board, or who is to move.
pub fn state(position: &Position) -> String {
    match (position.winning_row(), position.empty_points().next()) {
        (Some((colour, row)), _) => format!("{colour} wins with {}", position.size().names(&row).join(" ")),
        (None, None) => "Draw: the board is full".to_owned(),
        _ if position.is_forced_to_foul() => "White wins: every empty point is forbidden to Black".to_owned(),
        (None, Some(_)) => format!("{} to move", position.turn()),
    }
}

/// The names of the points on which Black would commit a foul. A game that is over has none.
pub fn forbidden(position: &Position) -> Vec<String> {
    let names = position.forbidden_points().map(|point| position.size().name(point));
    if position.outcome().is_some() { Vec::new() } else { names.collect() }
}

/// The rule's name, marked as assumed if the record gives none.
pub fn rule(record: &Record) -> String {
    record.rule.map_or_else(|| format!("{} assumed", Rule::default()), |rule| rule.to_string())
}

/// The players, if either is named.
pub fn players(record: &Record) -> Option<String> {
    let [black, white] =
        record.players.0.each_ref().map(|name| text::one_line(name.as_deref().unwrap_or("?")));
    record.players.0.iter().any(Option::is_some).then(|| format!("{black} (Black) v {white} (White)"))
}

/// The result that the record states.
pub fn result(record: &Record) -> Option<String> {
    let outcome = match record.result? {
        Outcome::Win(colour) => format!("{colour} won"),
        Outcome::Draw => "Draw".to_owned(),
    };
    Some(match &record.reason {
        Some(reason) => format!("{outcome}: {}", text::one_line(reason)),
        None => outcome,
    })
}

/// `text` as the content of an XML or HTML element.
fn escape(text: &str) -> String {
    let text = text::one_line(text).replace(['\u{fffe}', '\u{ffff}'], " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
