//! A game's opening under a tournament rule, as people take part in it.

use super::{HumanSides, TurnError};
use crate::game::opening::{Action, Opening, Seat, Step, ThirdWay, opening_name};
use crate::game::{Colour, Rule};
use crate::record::Record;

#[derive(Clone)]
pub struct OpeningPlay {
    pub opening: Opening,
    /// People's colours at the start, which say which seats they have.
    pub humans_at_start: HumanSides,
}

impl OpeningPlay {
    /// Plays the actions in `words`, and returns the record. It includes any moves that they make after the opening.
    pub fn follow(&mut self, words: &str) -> Result<Record, TurnError> {
        let size = self.opening.position().size();
        self.opening = self.opening.after(&Action::parse_all(words, size)?)?;
        let record = self.record();
        self.rewind(self.opening.actions().len());
        Ok(record)
    }

    pub fn is_finished(&self) -> bool {
        self.opening.step().is_none()
    }

    /// People's colours now.
    pub fn humans(&self) -> HumanSides {
        let is_swapped = self.opening.seats()[Colour::Black] == Seat::Second;
        if is_swapped { self.humans_at_start.swapped() } else { self.humans_at_start }
    }

    pub fn record(&self) -> Record {
        let position = self.opening.position();
        let mut record = Record::new(position.size());
        record.rule = Some(position.rule());
        self.humans().name_players(&mut record);
        for stone in position.stones() {
            record.push(stone.point).expect("the stones were played in this order");
        }
        record.set_opening(&self.opening);
        record
    }

    /// Keeps only the first actions.
    pub fn rewind(&mut self, actions: usize) {
        self.opening = self.opening.up_to(actions);
    }

    /// Goes back to a person's last choice, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let mut earlier = self.clone();
        for actions in (0..self.opening.actions().len()).rev() {
            earlier.rewind(actions);
            if earlier.humans() == HumanSides::None || earlier.humans().include(earlier.opening.colour()) {
                *self = earlier;
                return true;
            }
        }
        false
    }

    /// The actions that a typed line stands for, if any. A bare colour, number or point is read as this step needs it.
    pub fn read(&self, line: &str) -> Option<Vec<Action>> {
        let (line, step) = (line.trim(), self.opening.step()?);
        let size = self.opening.position().size();
        let actions = match (step, line.parse::<Colour>(), line.parse(), size.parse_point(line)) {
            (Step::Swap(_), Ok(colour), ..) => {
                vec![if colour == self.opening.colour() { Action::Stay } else { Action::Swap }]
            }
            (Step::Count(_), _, Ok(count), _) => vec![Action::Count(count)],
            (.., Ok(point)) => vec![Action::Place(point)],
            _ => Action::parse_all(line, size).ok().filter(|actions| !actions.is_empty())?,
        };
        let in_context = |action| match (step, action) {
            (Step::Offer, Action::Place(point)) => Action::Offer(point),
            (Step::Keep, Action::Place(point)) => Action::Keep(point),
            _ => action,
        };
        Some(actions.into_iter().map(in_context).collect())
    }

    /// Takes all of one player's `actions` or none, and says what they did.
    pub fn play(&mut self, actions: &[Action]) -> Result<String, TurnError> {
        let (mut after, seat, who) = (self.opening.clone(), self.opening.turn(), self.player());
        for &action in actions {
            if after.step().is_none() || after.turn() != seat {
                return Err(TurnError::OutOfTurn(action.name(after.position().size())));
            }
            after.play(action)?;
        }
        self.opening = after;
        let (size, own) = (
            self.opening.position().size(),
            if self.opening.seats()[Colour::Black] == seat { Colour::Black } else { Colour::White },
        );
        let describe = |run: &[Action]| {
            let points =
                size.names(&run.iter().filter_map(|action| action.point()).collect::<Vec<_>>()).join(" ");
            match run[0] {
                Action::Place(_) => format!("placed {points}"),
                Action::Swap => format!("swapped to {own}"),
                Action::Stay => format!("stayed {own}"),
                Action::AddStones => "chose to add two stones".to_owned(),
                Action::OfferMoves => "chose to offer ten fifth moves".to_owned(),
                Action::Count(count) => format!("named {count} as the number of fifth moves"),
                Action::Offer(_) => format!("offered {points}"),
                Action::Keep(_) => format!("kept {points}"),
            }
        };
        let runs = actions.chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b));
        Ok(format!("{who} {}.", runs.map(describe).collect::<Vec<_>>().join(" and ")))
    }

    /// What is due, and what to type for it.
    pub fn state(&self) -> String {
        let position = self.opening.position();
        let name = opening_name(position).filter(|_| self.opening.rule().usual_rule() == Rule::Renju);
        let words = match self.opening.step() {
            Some(Step::Swap(None)) => " Type stay or swap.",
            Some(Step::Swap(Some(ThirdWay::AddStones))) => " Type stay, swap or add.",
            Some(Step::Swap(Some(ThirdWay::OfferMoves))) => " Type stay, swap or offers.",
            _ => "",
        };
        let words = if self.humans().include(self.opening.colour()) { words } else { "" };
        let name = name.map(|name| format!("{name}. ")).unwrap_or_default();
        format!("{name}{} must {}.{words}", self.player(), self.opening.task())
    }

    /// The player whose choice it is.
    fn player(&self) -> String {
        match (self.humans(), self.humans().include(self.opening.colour())) {
            (HumanSides::Both | HumanSides::None, _) => format!("The {} player", self.opening.turn().name()),
            (_, true) => "You".to_owned(),
            (_, false) => "The engine".to_owned(),
        }
    }
}
