//! The positions of the checks. Each is in move order, as under renju the protocol promises.

use super::Trial;
use crate::game::{Colour, Position, Rule};
use crate::grid::Point;

/// Piskvork and Gomocup's judge call a game of renju drawn once 25 points are left.
const LEAST_EMPTY_IN_RENJU: usize = 26;
const LEAST_EMPTY: usize = 2;

/// A level game, which takes all the time that it is given. White is to move, so that no foul can fail a check that is
/// about something else.
pub fn quiet(trial: &Trial) -> Position {
    around_centre(trial, &[(0, 0), (1, -1), (1, 0), (-1, 0), (-1, 2)])
}

/// Black has a four, which White must block at the point given.
pub fn four_to_block(trial: &Trial) -> (Position, Point) {
    let position = around_centre(trial, &[(-1, 0), (-2, 0), (0, 0), (0, 2), (1, 0), (2, -3), (2, 0)]);
    (position, point(trial, (3, 0)))
}

/// Both sides have a four. Black wins at the point given, and should not block.
pub fn five_to_make(trial: &Trial) -> (Position, Point) {
    let moves = [(-1, 0), (-2, 0), (0, 0), (-1, 2), (1, 0), (0, 2), (-2, 2), (1, 2), (2, 0), (2, 2)];
    (around_centre(trial, &moves), point(trial, (3, 0)))
}

/// Black has a double three at the centre. It wins, except in renju, where it is forbidden.
pub fn double_three(trial: &Trial) -> Position {
    around_centre(trial, &[(-1, 0), (-4, -4), (1, 0), (4, 4), (0, -1), (-4, 4), (0, 1), (4, -4)])
}

/// A board on which no line has three stones of one colour in a row.
pub fn nearly_full(trial: &Trial) -> Position {
    let of = |colour| {
        trial.size.points().filter(move |point| Colour::after(usize::from(point.x / 2 + point.y)) == colour)
    };
    let least_empty = if trial.rule == Rule::Renju { LEAST_EMPTY_IN_RENJU } else { LEAST_EMPTY };
    let pairs = of(Colour::Black).zip(of(Colour::White)).take((trial.size.area() - least_empty) / 2);
    play(trial, pairs.flat_map(<[Point; 2]>::from).collect())
}

fn around_centre(trial: &Trial, offsets: &[(i32, i32)]) -> Position {
    play(trial, offsets.iter().map(|&offset| point(trial, offset)).collect())
}

fn point(trial: &Trial, (dx, dy): (i32, i32)) -> Point {
    let centre = trial.size.centre();
    trial.size.point(i32::from(centre.x) + dx, i32::from(centre.y) + dy).expect("the board is large enough")
}

fn play(trial: &Trial, moves: Vec<Point>) -> Position {
    Position::from_moves(trial.size, trial.rule, &moves).expect("the moves are legal under every rule")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::EngineConfig;
    use crate::grid::Size;

    #[test]
    fn each_position_is_what_it_claims_under_every_rule_and_size() {
        for (rule, side) in Rule::ALL
            .into_iter()
            .flat_map(|rule| (Trial::LEAST_SIDE..=Size::MAX_SIDE).map(move |side| (rule, side)))
        {
            let trial = Trial {
                rule,
                size: Size::square(side.into()).unwrap(),
                ..Trial::new(EngineConfig::random())
            };
            let fives = |position: &Position, colour| -> Vec<Point> {
                position.empty_points().filter(|&point| position.would_win(point, colour)).collect()
            };
            let ((four, block), (five, win), full) =
                (four_to_block(&trial), five_to_make(&trial), nearly_full(&trial));
            assert_eq!((fives(&four, !four.turn()), fives(&four, four.turn())), (vec![block], vec![]));
            assert_eq!((fives(&five, five.turn()), fives(&five, !five.turn()).len()), (vec![win], 1));
            assert_eq!(double_three(&trial).check(trial.size.centre()).is_err(), rule == Rule::Renju);
            assert!(
                full.outcome().is_none()
                    && full.empty_points().count() < 30
                    && quiet(&trial).outcome().is_none()
            );
        }
    }
}
