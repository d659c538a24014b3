//! The levels below full strength.

use std::collections::BTreeSet;

use fivefold::engine::{Engine, Limits, Strength};
use fivefold::game::{Colour, Outcome, Position, Rule};
use fivefold::grid::{Point, Size};

use crate::window_bot;

fn engine(level: u8, seed: u64) -> Engine {
    let mut engine = Engine::new();
    engine.set_strength(Strength::new(level).unwrap());
    engine.set_seed(seed);
    engine
}

fn reply(engine: &mut Engine, position: &Position) -> Point {
    engine.search(position, &Limits::nodes(100_000)).unwrap().best()
}

/// A level's answers under a hundred seeds.
fn replies(level: u8, moves: &str) -> Vec<String> {
    let size = Size::default();
    let position = Position::from_moves(size, Rule::Freestyle, &size.parse_points(moves).unwrap()).unwrap();
    (0..100).map(|seed| size.name(reply(&mut engine(level, seed), &position))).collect()
}

#[test]
fn the_weakest_level_varies_but_makes_and_blocks_a_five() {
    assert!(BTreeSet::from_iter(replies(1, "h8i9j7")).len() > 3);
    for moves in ["h8g8i8a1j8a3k8", "h8g8i8a1j8a3k8a5"] {
        assert_eq!(BTreeSet::from_iter(replies(1, moves)), BTreeSet::from(["l8".to_owned()]));
    }
}

#[test]
fn an_open_three_is_missed_more_often_by_a_lower_level_and_far_from_the_last_move() {
    let misses = |level, moves| {
        replies(level, moves).iter().filter(|reply| !["b3", "f3"].contains(&&***reply)).count()
    };
    let (near, far) = ("m13m12c3k13d3a15e3", "c3m12d3k13e3a15m13");
    let [child, beginner, distracted, strong] =
        [misses(1, near), misses(3, near), misses(3, far), misses(7, far)];
    assert!(child > beginner + 30 && distracted > beginner + 30, "{child} {beginner} {distracted}");
    assert_eq!(strong, 0);
}

#[test]
fn weak_levels_play_legal_moves_and_lines_near_the_stones() {
    for (seed, rule) in (0..20).zip(Rule::ALL.into_iter().cycle()) {
        let (mut engine, mut position) =
            (engine(1 + seed % 3, seed.into()), Position::new(Size::square(11).unwrap(), rule));
        while position.outcome().is_none() {
            let line = engine.search(&position, &Limits::default()).unwrap().lines.swap_remove(0).moves;
            let steps = |Point { x, y }| x.abs_diff(line[0].x).max(y.abs_diff(line[0].y));
            let distance = position.stones().iter().map(|stone| steps(stone.point)).min();
            assert!(distance.is_none_or(|distance| distance <= 4), "{position}");
            let mut expected = position.clone();
            assert!(line.iter().all(|&point| expected.place(point, expected.turn()).is_ok()), "{position}");
            position.play(line[0]).unwrap();
        }
    }
}

#[test]
fn a_bot_that_scores_windows_is_between_levels_1_and_5() {
    let winner = |level: u8, seed: u64| {
        let (mut engine, bot) = (engine(level, seed), Colour::ALL[seed as usize % 2]);
        let mut position = Position::new(Size::default(), Rule::Freestyle);
        while position.outcome().is_none() {
            let is_bots_turn = position.turn() == bot;
            let point = if is_bots_turn {
                window_bot::best_move(&position, bot)
            } else {
                Some(reply(&mut engine, &position))
            };
            position.play(point.unwrap()).unwrap();
        }
        position
            .outcome()
            .filter(|&outcome| outcome != Outcome::Draw)
            .map(|outcome| outcome == Outcome::Win(bot))
    };
    let count = |level, bot_wins| (0..40).filter(|&seed| winner(level, seed) == Some(bot_wins)).count();
    let counts = [count(1, true), count(5, false)];
    assert!(counts.iter().all(|&games| games >= 32), "{counts:?}");
}
