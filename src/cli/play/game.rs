//! The game in play: a record, and a place in its main line. The moves after that place can be redone.

use std::time::Duration;

use crate::cli::output;
use crate::game::{ByColour, Colour, IllegalMove, Outcome, Position, Rule};
use crate::grid::{Point, Size};
use crate::record::Record;

const ENGINE_NAME: &str = "Fivefold";
const PERSON_NAME: &str = "Player";

pub struct Game {
    record: Record,
    moves: usize,
    pub is_person: ByColour<bool>,
}

impl Game {
    pub fn new(mut record: Record, moves: usize, is_person: ByColour<bool>) -> Self {
        if record.has_variations() {
            output::warn("only the main line is loaded, so a game saved from here has no variations");
            record = record.up_to(usize::MAX);
        }
        record.rule.get_or_insert_default();
        let has_engine = is_person.0.contains(&false);
        if has_engine && record.moves().next().is_none() && record.players == ByColour::default() {
            let name = |colour| if is_person[colour] { PERSON_NAME } else { ENGINE_NAME };
            record.players = ByColour::from_fn(|colour| Some(name(colour).to_owned()));
        }
        Self { record, moves, is_person }
    }

    /// Gives the move to `colour`. If that is out of turn, the stones so far become a set-up.
    pub fn give_turn(&mut self, colour: Colour) {
        let mut position = self.position();
        if position.turn() != colour {
            position.set_turn(colour);
            *self = Self::new(Record::from_setup(&position), 0, self.is_person);
        }
    }

    pub fn size(&self) -> Size {
        self.record.size()
    }

    pub fn rule(&self) -> Rule {
        self.record.rule.unwrap_or_default()
    }

    /// How many moves have been played.
    pub fn moves(&self) -> usize {
        self.moves
    }

    pub fn position(&self) -> Position {
        self.record.position(self.moves)
    }

    /// The game up to here, without the moves that were undone.
    pub fn record(&self) -> Record {
        self.record.up_to(self.moves)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.position().outcome()
    }

    pub fn is_engine_to_move(&self) -> bool {
        !self.is_person[self.position().turn()] && self.outcome().is_none()
    }

    pub fn play(&mut self, point: Point, time: Option<Duration>) -> Result<(), IllegalMove> {
        self.position().check(point)?;
        self.record = self.record();
        self.record.push(point)?.time = time;
        self.moves += 1;
        (self.record.result, self.record.reason) = (self.outcome(), None);
        Ok(())
    }

    /// Goes back to a person's last turn, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let earlier = (0..self.moves).rfind(|&moves| self.is_stop(moves));
        earlier.map(|moves| self.moves = moves).is_some()
    }

    /// Goes forward to a person's next turn, or as far as there are moves. It returns whether there were any.
    pub fn redo(&mut self) -> bool {
        let length = self.record.moves().count();
        let later = (self.moves + 1..=length).find(|&moves| moves == length || self.is_stop(moves));
        later.map(|moves| self.moves = moves).is_some()
    }

    /// With no person playing, undo and redo go one move at a time.
    fn is_stop(&self, moves: usize) -> bool {
        self.is_person[self.record.position(moves).turn()] || self.is_person == ByColour([false; 2])
    }

    /// The arguments of `fivefold play` that lead to this position.
    pub fn arguments(&self) -> String {
        let (position, size) = (self.position(), self.size());
        let points = |wanted: &[Colour]| -> Vec<Point> {
            position
                .stones()
                .iter()
                .filter(|stone| wanted.contains(&stone.colour))
                .map(|stone| stone.point)
                .collect()
        };
        let names = |wanted: &[Colour]| size.names(&points(wanted)).concat();
        let stones =
            if Position::from_moves(size, self.rule(), &points(&Colour::ALL)).as_ref() == Ok(&position) {
                names(&Colour::ALL)
            } else {
                let [black, white] = Colour::ALL.map(|colour| names(&[colour]));
                format!("--black={black} --white={white} --turn {}", position.turn())
            };
        let side = match self.is_person.0 {
            [true, false] => "black",
            [false, true] => "white",
            [true, true] => "both",
            [false, false] => "none",
        };
        format!("{stones} --rule {} --size {size} --side {side}", self.rule())
    }
}
