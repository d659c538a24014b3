//! The rules, on diagrams. `X` is Black, `O` is White, `#` is a wall, and `*` is the point in question.

use super::*;
use crate::grid::{Point, Size};

fn diagram(rule: Rule, rows: &str) -> (Position, Point) {
    let rows: Vec<&str> = rows.split_whitespace().collect();
    let mut position = Position::new(Size::new(rows[0].len(), rows.len().max(5)).unwrap(), rule);
    let mut marked = None;
    for (point, symbol) in position.size().points().zip(rows.concat().chars()) {
        match symbol {
            'X' => position.place(point, Colour::Black).unwrap(),
            'O' => position.place(point, Colour::White).unwrap(),
            '#' => position.place_wall(point).unwrap(),
            '*' => marked = Some(point),
            _ => {}
        }
    }
    (position, marked.unwrap())
}

fn foul(rows: &str) -> Option<Foul> {
    let (position, point) = diagram(Rule::Renju, rows);
    position.foul(point)
}

#[test]
fn each_rule_judges_rows_its_own_way() {
    // In the order of `Rule::ALL`: freestyle, standard, renju, caro, caro-overline.
    let cases = [
        (".XX*XX.", [true, true, true, true, true]),
        (".XX*X..", [false, false, false, false, false]),
        ("XXX*XX.", [true, false, false, false, true]),
        ("OXX*XXO", [true, true, true, false, false]),
        ("#XX*XXO", [true, true, true, true, true]),
        ("O.XX*XXO", [true, true, true, true, true]),
        ("OXXX*XXO", [true, false, false, false, true]),
    ];
    for (row, expected) in cases {
        let wins = Rule::ALL
            .map(|rule| diagram(rule, row))
            .map(|(position, point)| position.would_win(point, Colour::Black));
        assert_eq!(wins, expected, "{row}");
    }
    let (position, point) = diagram(Rule::Renju, "OOO*OO.");
    assert!(position.would_win(point, Colour::White));
}

#[test]
fn one_line_can_hold_a_foul() {
    assert_eq!(foul("XXX*XX."), Some(Foul::Overline));
    for row in ["X.X*X.X", "XX.*X.XX", "XXX.*.XXX"] {
        assert_eq!(foul(row), Some(Foul::DoubleFour), "{row}");
    }
    assert_eq!(foul("..XX*X.."), None);
    assert_eq!(foul("XX.X*X.X"), None, "one of the two fours would be an overline");
}

#[test]
fn a_five_outranks_a_foul() {
    assert_eq!(foul("XXX*XX ...X.. ...X.. ...X.. ...X.."), None);
}

#[test]
fn only_threes_that_can_become_straight_fours_count() {
    let cross = |row: &str| format!("......... ......... ....X.... ....X.... {row} ......... .........");
    assert_eq!(foul(&cross("..XX*....")), Some(Foul::DoubleThree));
    assert_eq!(foul(&cross("O.XX*.O..")), None);
    assert_eq!(foul(&cross("O.XX*..X.")), None);
}

#[test]
fn a_three_is_false_if_its_only_straight_four_is_forbidden() {
    let rows = "
        ..........
        ......X...
        ....X.X...
        ....X.X...
        ....*X.X..
        ......X...
        ......X...";
    assert_eq!(foul(rows), None);
    assert_eq!(foul(&rows.replace("......X...", "..........")), Some(Foul::DoubleThree));
}

#[test]
fn illegal_moves_say_why_and_change_nothing() {
    let (mut position, point) = diagram(Rule::Renju, "XXX*XXO");
    let before = position.clone();
    let reasons = [point, Point::new(0, 0), Point::new(7, 0)]
        .map(|point| position.play(point).unwrap_err().to_string());
    assert_eq!(reasons, ["d5 is forbidden to Black: overline", "a5 is occupied", "7,0 is off the board"]);
    assert_eq!(position, before);
}

#[test]
fn black_loses_when_only_forbidden_points_are_left() {
    let (mut position, _) = diagram(Rule::Renju, "XXX*XX ###### ###### ###### ######");
    assert_eq!((position.turn(), position.outcome()), (Colour::White, None));
    position.set_turn(Colour::Black);
    assert_eq!(position.outcome(), Some(Outcome::Win(Colour::White)));
    position.set_rule(Rule::Standard);
    assert_eq!(position.outcome(), None);
}
