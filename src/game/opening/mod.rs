//! Tournament opening rules: whose choice it is, and what is legal.
//!
//! ```
//! use fivefold::game::opening::{Action, Opening, OpeningRule, Seat};
//! use fivefold::game::{Colour, Rule};
//! use fivefold::grid::Size;
//!
//! let size = Size::square(15)?;
//! let mut opening = Opening::new(OpeningRule::Soosyrv, size, Rule::Renju)?;
//! for action in Action::parse_all("h8 h9 h6 swap h10 n=2 stay ?g6", size)? {
//!     opening.play(action)?;
//! }
//! assert_eq!((opening.turn(), opening.seats()[Colour::Black]), (Seat::Second, Seat::Second));
//! // That is the first offer's mirror image.
//! assert!(opening.play(Action::Offer(size.parse_point("i6")?)).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod names;
mod rule;
#[cfg(test)]
mod tests;

use std::ops::Not;

use thiserror::Error;

pub use action::Action;
pub use names::opening_name;
pub use rule::{Area, OpeningRule, OpeningRuleError, Step, ThirdWay};

use super::{ByColour, Colour, IllegalMove, Position, Rule};
use crate::grid::{Point, Size};
use rule::Steps;

/// A player, whichever colour it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    /// The one who starts, and has Black until a swap.
    First,
    /// The other.
    Second,
}

/// Why an opening cannot start, or does not take an action.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpeningError {
    /// The rule's squares or offers need more room.
    #[error("{0} needs a board of at least {side}x{side}", side = .0.least_side())]
    SmallBoard(OpeningRule),
    /// The step asks for something else. It holds the action's word, and the [task](Opening::task).
    #[error("{0} is not allowed here: the player must {1}")]
    NotAllowed(String, String),
    /// The first of these points has been offered already, as the second.
    #[error("{0} gives the same position as the offer {1}")]
    RepeatedOffer(String, String),
    /// The rules of the game do not allow the stone.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

/// A game under an opening rule. After the last step it takes ordinary moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    rule: OpeningRule,
    position: Position,
    steps: Steps,
    seats: ByColour<Seat>,
    offer_count: Option<u8>,
    offers: Vec<Point>,
    actions: Vec<Action>,
}

impl Opening {
    /// An empty board, with the first player to start.
    pub fn new(rule: OpeningRule, size: Size, game_rule: Rule) -> Result<Self, OpeningError> {
        if size.width().min(size.height()) < rule.least_side() {
            return Err(OpeningError::SmallBoard(rule));
        }
        Ok(Self {
            rule,
            position: Position::new(size, game_rule),
            steps: rule.steps(),
            seats: ByColour([Seat::First, Seat::Second]),
            offer_count: rule.fixed_offers(),
            offers: Vec::new(),
            actions: Vec::new(),
        })
    }

    /// The opening rule.
    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    /// Changes the rule of the game. Five stones are too few for that to make an action illegal.
    pub(crate) fn set_game_rule(&mut self, rule: Rule) {
        self.position.set_rule(rule);
    }

    /// The stones. Offers are not among them.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What is to be decided next, or `None` once the opening is over.
    pub fn step(&self) -> Option<Step> {
        self.steps.first().map(|&(_, step)| step)
    }

    /// The steps that are left unless a third way is taken, each with the colour of the player who takes it.
    pub(crate) fn steps(&self) -> &'static [(Colour, Step)] {
        self.steps
    }

    /// The colour of the player whose choice it is. That player may be placing a stone of the other.
    pub fn colour(&self) -> Colour {
        self.steps.first().map_or(self.position.turn(), |&(colour, _)| colour)
    }

    /// Whose choice it is.
    pub fn turn(&self) -> Seat {
        self.seats[self.colour()]
    }

    /// Who has each colour now.
    pub fn seats(&self) -> ByColour<Seat> {
        self.seats
    }

    /// How many fifth moves an offer has, once that is known.
    pub fn offer_count(&self) -> Option<usize> {
        self.offer_count.map(usize::from)
    }

    /// The fifth moves that have been offered, with the one that was kept.
    pub fn offers(&self) -> &[Point] {
        &self.offers
    }

    /// The actions so far. The ordinary moves that follow the opening are not among them.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// What the player must do, in words that can follow "must".
    pub fn task(&self) -> String {
        let (own, next) = (self.colour(), self.position.turn().name());
        let choice = format!("stay {own} or swap to {}", !own);
        match self.step() {
            None => format!("play a {next} stone"),
            Some(Step::Stone(area)) => format!("place a {next} stone {area}"),
            Some(Step::Swap(None)) => choice,
            Some(Step::Swap(Some(ThirdWay::AddStones))) => format!("{choice}, or add two stones"),
            Some(Step::Swap(Some(ThirdWay::OfferMoves))) => format!("{choice}, or make ten offers"),
            Some(Step::Count(most)) => format!("name the number of fifth moves, from 1 to {most}"),
            Some(Step::Offer) => {
                format!(
                    "offer fifth move {} of {}",
                    self.offers.len() + 1,
                    self.offer_count.unwrap_or_default()
                )
            }
            Some(Step::Keep) => format!("keep one of {}", self.position.size().names(&self.offers).join(" ")),
        }
    }

    /// Every action that [`play`](Self::play) would take.
    pub fn legal_actions(&self) -> Vec<Action> {
        let points = self.position.empty_points();
        let candidates: Vec<Action> = match self.step() {
            None | Some(Step::Stone(_)) => points.map(Action::Place).collect(),
            Some(Step::Swap(_)) => vec![Action::Stay, Action::Swap, Action::AddStones, Action::OfferMoves],
            Some(Step::Count(most)) => (1..=most).map(Action::Count).collect(),
            Some(Step::Offer) => points.map(Action::Offer).collect(),
            Some(Step::Keep) => points.map(Action::Keep).collect(),
        };
        candidates.into_iter().filter(|&action| self.check(action).is_ok()).collect()
    }

    /// May the player whose choice it is take `action`?
    pub fn check(&self, action: Action) -> Result<(), OpeningError> {
        let size = self.position.size();
        let fits = match (self.step(), action) {
            (None, Action::Place(_))
            | (Some(Step::Swap(_)), Action::Swap | Action::Stay)
            | (Some(Step::Swap(Some(ThirdWay::AddStones))), Action::AddStones)
            | (Some(Step::Swap(Some(ThirdWay::OfferMoves))), Action::OfferMoves) => true,
            (Some(Step::Stone(area)), Action::Place(point)) => area.contains(point, size),
            (Some(Step::Count(most)), Action::Count(count)) => (1..=most).contains(&count),
            (Some(Step::Offer), Action::Offer(point)) => return self.check_offer(point),
            (Some(Step::Keep), Action::Keep(point)) => self.offers.contains(&point),
            _ => false,
        };
        if !fits {
            return Err(OpeningError::NotAllowed(action.name(size), self.task()));
        }
        Ok(action.point().map_or(Ok(()), |point| self.position.check(point))?)
    }

    /// Takes an action that [`check`](Self::check) allows. On an error, nothing changes.
    pub fn play(&mut self, action: Action) -> Result<(), OpeningError> {
        self.check(action)?;
        let mut steps_left = self.steps.get(1..).unwrap_or_default();
        match action {
            Action::Place(point) | Action::Keep(point) => self.position.play(point)?,
            Action::Swap => self.seats.0.reverse(),
            Action::Stay => {}
            Action::AddStones => steps_left = ThirdWay::AddStones.steps(),
            Action::OfferMoves => steps_left = ThirdWay::OfferMoves.steps(),
            Action::Count(count) => self.offer_count = Some(count),
            Action::Offer(point) => {
                self.offers.push(point);
                if Some(self.offers.len()) < self.offer_count() {
                    steps_left = self.steps;
                }
            }
        }
        self.actions.extend(self.step().map(|_| action));
        self.steps = steps_left;
        Ok(())
    }

    /// The opening after these actions.
    pub fn after(&self, actions: &[Action]) -> Result<Self, OpeningError> {
        let mut opening = self.clone();
        actions.iter().try_for_each(|&action| opening.play(action)).map(|()| opening)
    }

    /// The opening after its first so many actions, with no ordinary moves.
    pub fn up_to(&self, actions: usize) -> Self {
        let start = Self::new(self.rule, self.position.size(), self.position.rule());
        let actions = &self.actions[..actions.min(self.actions.len())];
        start.and_then(|start| start.after(actions)).expect("they were taken before")
    }

    fn check_offer(&self, point: Point) -> Result<(), OpeningError> {
        self.position.check(point)?;
        let size = self.position.size();
        match self.position.images(point).find(|image| self.offers.contains(image)) {
            Some(image) => Err(OpeningError::RepeatedOffer(size.name(point), size.name(image))),
            None => Ok(()),
        }
    }
}

impl Seat {
    /// The name that JSON and the protocols use: `first` or `second`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Second => "second",
        }
    }
}

impl Not for Seat {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }
}
