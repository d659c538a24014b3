//! The situations in which solvers go wrong, one small position each.

use fivefold::game::Colour::{Black, White};
use fivefold::game::{Position, Rule};
use fivefold::grid::{Point, Size};
use fivefold::prover::{Answer, Method};

use crate::boards::{answer, diagram, nodes, proof};

fn result(position: &Position, method: Method) -> &'static str {
    answer(position, method, &nodes(2_000_000)).name()
}

fn line(position: &Position, method: Method) -> Vec<String> {
    position.size().names(&proof(position, method).main_line())
}

#[test]
fn white_forces_black_onto_each_kind_of_foul() {
    let double_three = "
        . . . . . . . . .
        . . . . . . . . .
        . . . . X . . . .
        . . . . X . . . .
        . . X X . . . . .
        . . . . . . . . .
        . . . . . . O . .
        . . . . . . . O .
        . . . . . . . . O";
    let double_four = "
        . . . . O . . . .
        . . . . X . . . .
        . . . . X . . . .
        . . . . X . . . .
        O X X X . . . . .
        . . . . . . . . .
        . . . . . . O . .
        . . . . . . . O .
        . . . . . . . . O";
    let overline = "
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        O X X X . X X . .
        . . . . . . . . .
        . . . . . . O . .
        . . . . . . . O .
        . . . . . . . . O";
    for text in [double_three, double_four, overline] {
        let line = line(&diagram(Rule::Renju, White, text), Method::Vcf);
        assert_eq!([&line[0], &line[2]], ["f4", "e5"], "{text}");
        assert_eq!(result(&diagram(Rule::Standard, White, text), Method::Vcf), "no-win", "{text}");
    }
}

#[test]
fn black_cannot_win_by_a_foul() {
    let text = "
        . . . . . . . .
        . . . . . . . .
        . . . X . . . .
        . . . X . . . .
        . X X . . . . .
        . . . . . . . .
        . . . . . . . .";
    let first_move = |rule| match answer(&diagram(rule, Black, text), Method::Vct, &nodes(200_000)) {
        Answer::Win(proof) => proof.main_line().first().copied(),
        _ => None,
    };
    assert_eq!(first_move(Rule::Freestyle), Some(Point::new(3, 4)));
    assert_ne!(first_move(Rule::Renju), Some(Point::new(3, 4)));
}

#[test]
fn a_block_that_makes_a_four_stops_a_four_three() {
    let text = "
        . . . . . O . . .
        . . . . . O . . .
        . . . . . O . . .
        O X X X . . # . .
        . . . . X . . . .
        . . . . X . . . .
        . . . . . . . . .
        . . . . . . . . .";
    let mut position = diagram(Rule::Freestyle, Black, text);
    assert_eq!(result(&position, Method::Vcf), "no-win");
    position.remove(Point::new(5, 0));
    position.set_turn(Black);
    assert_eq!(line(&position, Method::Vcf)[..2], ["e5", "f5"]);
}

#[test]
fn a_four_is_blocked_before_the_attack_goes_on() {
    let text = "
        X O O O O . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . X .
        . . . . . . . X .
        . . . . . . . X .
        . X X X . . . . .
        . . . . . . . . .";
    let position = diagram(Rule::Freestyle, Black, text);
    assert_eq!(result(&position, Method::Vcf), "no-win");
    assert_eq!(line(&position, Method::Vct)[0], "f9");
}

#[test]
fn each_rule_has_its_own_five() {
    let six = "
        . . . . . . . .
        . . . . . . . .
        X X X . X X O .
        . . . . . . . .
        . . . . . . . .";
    let enclosed = six.replacen("X X X", "O X X", 1);
    for (rule, with_six, with_enclosed) in [
        (Rule::Freestyle, "win", "win"),
        (Rule::Standard, "no-win", "win"),
        (Rule::Renju, "no-win", "win"),
        (Rule::Caro, "no-win", "no-win"),
        (Rule::CaroOverline, "win", "no-win"),
    ] {
        assert_eq!(result(&diagram(rule, Black, six), Method::Vct), with_six, "{rule}");
        assert_eq!(result(&diagram(rule, Black, &enclosed), Method::Vct), with_enclosed, "{rule}");
    }
}

#[test]
fn wins_are_found_in_the_far_corner_of_every_size() {
    for text in ["9", "15", "16", "20x9", "22"] {
        let size: Size = text.parse().unwrap();
        for rule in Rule::ALL {
            let mut position = Position::new(size, rule);
            for (left, up) in [(5, 3), (4, 3), (3, 4), (3, 5)] {
                position.place(Point::new(size.width() - left, size.height() - up), White).unwrap();
            }
            position.set_turn(White);
            assert_eq!(result(&position, Method::Vcf), "no-win", "{rule} {size}");
            assert_eq!(result(&position, Method::Vct), "win", "{rule} {size}");
        }
    }
}

#[test]
fn a_finished_game_has_no_win() {
    let mut position = Position::new(Size::default(), Rule::Freestyle);
    (0..5).for_each(|x| position.place(Point::new(x, 0), White).unwrap());
    (0..4).for_each(|x| position.place(Point::new(x, 2), Black).unwrap());
    position.set_turn(Black);
    assert_eq!(result(&position, Method::Vct), "no-win");
}
