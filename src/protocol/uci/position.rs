//! The arguments of `position`, and the game that they describe.

use crate::game::opening::{Action, Opening, OpeningRule};
use crate::game::{Colour, Foul, IllegalMove, Outcome, Position, Rule};
use crate::grid::{Point, Size};
use crate::protocol::refusal::Refusal;

pub struct GameState {
    pub position: Position,
    /// The forbidden move by which Black has lost, which the stones alone do not show.
    pub foul: Option<(Point, Foul)>,
    /// Under an opening rule, the game as far as the end of its opening.
    pub opening: Option<Opening>,
}

impl GameState {
    pub fn new(size: Size, rule: Rule) -> Self {
        Self { position: Position::new(size, rule), foul: None, opening: None }
    }

    /// An empty board, under any opening rule.
    pub fn start(size: Size, rule: Rule, opening_rule: Option<OpeningRule>) -> Result<Self, Refusal> {
        let opening = opening_rule.map(|opening_rule| Opening::new(opening_rule, size, rule)).transpose()?;
        Ok(Self { opening, ..Self::new(size, rule) })
    }

    /// The opening, while it has a step left.
    pub fn unfinished_opening(&self) -> Option<&Opening> {
        self.opening.as_ref().filter(|opening| opening.step().is_some())
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.foul = self.foul.filter(|_| rule == self.position.rule());
        self.position.set_rule(rule);
        self.opening.iter_mut().for_each(|opening| opening.set_game_rule(rule));
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if self.foul.is_some() { Some(Outcome::Win(Colour::White)) } else { self.position.outcome() }
    }

    /// Takes the words of the opening, and then moves.
    fn follow(&mut self, word: &str) -> Result<(), Refusal> {
        let size = self.position.size();
        for action in Action::parse_all(word, size)? {
            match (&mut self.opening, action) {
                (Some(opening), _) if opening.step().is_some() => {
                    opening.play(action)?;
                    self.position = opening.position().clone();
                }
                (_, Action::Place(point)) => self.play(point)?,
                _ => return Err(Refusal::expected("a point", word)),
            }
        }
        Ok(())
    }

    /// A foul is let pass, since the client is the judge.
    fn play(&mut self, point: Point) -> Result<(), IllegalMove> {
        if self.position.turn() == Colour::Black
            && let Some(foul) = self.position.foul(point)
            && self.position.winning_row().is_none()
        {
            self.foul.get_or_insert((point, foul));
        }
        self.position.place(point, self.position.turn())
    }
}

/// What is done with the points that follow a keyword.
#[derive(Clone, Copy)]
enum List {
    Stones(Colour),
    Walls,
    Moves,
}

/// Reads `startpos [moves ...]` or `setup [black ...] [white ...] [walls ...] [turn COLOUR] [moves ...]`.
///
/// A set-up has no opening.
pub fn parse(
    text: &str,
    size: Size,
    rule: Rule,
    opening_rule: Option<OpeningRule>,
) -> Result<GameState, Refusal> {
    let mut words = text.split_whitespace();
    let is_setup = match words.next().unwrap_or_default() {
        "startpos" => false,
        "setup" => true,
        other => return Err(Refusal::expected("startpos or setup", other)),
    };
    let mut game = GameState::start(size, rule, opening_rule.filter(|_| !is_setup))?;
    let (mut list, mut stated_turn) = (None, None);
    while let Some(word) = words.next() {
        let takes_setup = is_setup && !matches!(list, Some(List::Moves));
        match (word, list) {
            ("moves", _) => list = Some(List::Moves),
            ("black" | "white", _) if takes_setup => list = Some(List::Stones(colour(word)?)),
            ("walls", _) if takes_setup => list = Some(List::Walls),
            ("turn", _) if takes_setup => stated_turn = Some(colour(words.next().unwrap_or_default())?),
            (_, Some(List::Moves)) => game.follow(word)?,
            (_, Some(List::Stones(colour))) => {
                size.parse_points(word)?
                    .into_iter()
                    .try_for_each(|point| game.position.place(point, colour))?;
            }
            (_, Some(List::Walls)) => {
                size.parse_points(word)?.into_iter().try_for_each(|point| game.position.place_wall(point))?;
            }
            (_, None) => return Err(Refusal::expected("a keyword such as moves", word)),
        }
        if takes_setup {
            game.position.set_turn(stated_turn.unwrap_or_else(|| game.position.turn_by_count()));
        }
    }
    Ok(game)
}

fn colour(word: &str) -> Result<Colour, Refusal> {
    word.parse().map_err(|_| Refusal::expected("black or white", word))
}
