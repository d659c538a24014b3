//! Questions about the position that need no search, for scripts that have only the text protocol.

use super::position::GameState;
use crate::engine::Engine;
use crate::game::opening::{Action, Step};
use crate::game::{Colour, Outcome, Position};
use crate::grid::Point;
use crate::record::picture;

/// Each parses from its command.
#[derive(Clone, Copy, Debug, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Query {
    #[strum(serialize = "d")]
    Diagram,
    LegalMoves,
    Marks,
    Outcome,
    Step,
    Value,
    Policy,
}

impl Query {
    pub fn answer(self, game: &GameState, engine: &Engine) -> String {
        let (position, is_over) = (&game.position, game.outcome().is_some());
        match self {
            Self::Diagram => diagram(game),
            Self::Step => step(game),
            Self::LegalMoves if let Some(opening) = game.unfinished_opening() => {
                format!("legalmoves {}", Action::names(&opening.legal_actions(), position.size()))
            }
            Self::LegalMoves => {
                format!("legalmoves{}", names(position, position.legal_moves().filter(|_| !is_over)))
            }
            Self::Marks => marks(game),
            Self::Outcome => format!("outcome {}", game.outcome().map_or("none", Outcome::name)),
            Self::Value if is_over => "value none".to_owned(),
            Self::Value => {
                let value = engine.evaluate(position).value;
                format!("value cp {} chance {:.4}", value.points(), value.winning_chance())
            }
            Self::Policy => {
                let policy = if is_over { Vec::new() } else { engine.evaluate(position).policy };
                let describe = |(point, chance)| format!(" {} {chance:.6}", position.size().name(point));
                format!("policy{}", policy.into_iter().map(describe).collect::<String>())
            }
        }
    }
}

/// What a board shows beside its stones.
fn marks(game: &GameState) -> String {
    let position = &game.position;
    let (keyword, points) = match (game.foul, position.winning_row()) {
        (Some((point, _)), _) => ("foul", vec![point]),
        (None, Some((_, row))) => ("row", row),
        (None, None) => ("forbidden", position.forbidden_points().collect()),
    };
    if points.is_empty() {
        "marks".to_owned()
    } else {
        format!("marks {keyword}{}", names(position, points.into_iter()))
    }
}

/// The task comes last, since it is free text.
fn step(game: &GameState) -> String {
    let Some(opening) = &game.opening else { return "step none".to_owned() };
    let (position, seats) = (&game.position, opening.seats());
    let black = seats[Colour::Black].name();
    let kind = match opening.step() {
        None => return format!("step play turn {} black {black}", seats[position.turn()].name()),
        Some(Step::Stone(_)) => "stone",
        Some(Step::Swap(_)) => "swap",
        Some(Step::Count(_)) => "count",
        Some(Step::Offer) => "offer",
        Some(Step::Keep) => "keep",
    };
    let (turn, offers) = (opening.turn().name(), names(position, opening.offers().iter().copied()));
    format!("step {kind} turn {turn} black {black} offers{offers} task {}", opening.task())
}

/// The state of the game comes last, so that a script knows where the answer ends.
fn diagram(game: &GameState) -> String {
    let position = &game.position;
    let state = match game.foul {
        Some((point, foul)) => format!("White wins, as {} is forbidden: {foul}", position.size().name(point)),
        None => picture::state(position),
    };
    let forbidden = names(position, position.forbidden_points().filter(|_| game.outcome().is_none()));
    let forbidden = if forbidden.is_empty() { forbidden } else { format!("forbidden{forbidden}\n") };
    format!("{}\n{forbidden}{}, {state}", position.to_string().trim_end(), position.rule())
}

/// Each name has a space before it.
fn names(position: &Position, points: impl Iterator<Item = Point>) -> String {
    points.map(|point| format!(" {}", position.size().name(point))).collect()
}
