//! The command-line arguments that lead back to a game.

use crate::game::opening::{Action, Opening};
use crate::game::{Colour, Position};
use crate::grid::Point;

/// The arguments that name `position` on the command line.
pub fn position_arguments(position: &Position) -> String {
    let (size, rule) = (position.size(), position.rule());
    let points = |wanted: &[Colour]| -> Vec<Point> {
        let stones = position.stones().iter().filter(|stone| wanted.contains(&stone.colour));
        stones.map(|stone| stone.point).collect()
    };
    let names = |wanted: &[Colour]| size.names(&points(wanted)).concat();
    let stones = if Position::from_moves(size, rule, &points(&Colour::ALL)).as_ref() == Ok(position) {
        names(&Colour::ALL)
    } else {
        let [black, white] = Colour::ALL.map(|colour| names(&[colour]));
        format!("--black={black} --white={white} --turn {}", position.turn())
    };
    format!("{stones} --rule {rule} --size {size}")
}

/// Single quotes keep a shell from reading the marks of offers.
pub fn opening_arguments(opening: &Opening) -> String {
    let (size, rule) = (opening.position().size(), opening.position().rule());
    format!(
        "'{}' --opening-rule {} --rule {rule} --size {size}",
        Action::names(opening.actions(), size),
        opening.rule()
    )
}
