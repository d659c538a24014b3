//! The fast board against the plain rules, on random positions.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::game::zobrist::Key;
use crate::game::{Colour, Content, Position, Rule};
use crate::grid::{Bitboard, Direction, Point, Size};

type Wide = Bitboard<8>;

/// Seeded set-ups under every rule, with uneven counts and walls but no winning row.
pub(crate) fn random_positions(
    seed: u64,
    each_rule: usize,
    longest_side: usize,
) -> impl Iterator<Item = Position> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Rule::ALL.into_iter().cycle().take(each_rule * Rule::ALL.len()).map(move |rule| {
        let [width, height] = [(); 2].map(|()| random.random_range(5..=longest_side));
        let mut position = Position::new(Size::new(width, height).unwrap(), rule);
        let (density, black_share) = (random.random_range(0.1..0.5), random.random_range(0.3..0.8));
        for point in position.size().points() {
            let colour = if random.random_bool(black_share) { Colour::Black } else { Colour::White };
            if random.random_bool(0.01) {
                position.place_wall(point).unwrap();
            } else if random.random_bool(density) && !position.would_win(point, colour) {
                position.place(point, colour).unwrap();
            }
        }
        position.set_turn(Colour::after(random.random_range(0..2)));
        position
    })
}

fn with_stone(position: &Position, point: Point, colour: Colour) -> Position {
    let mut next = position.clone();
    next.place(point, colour).unwrap();
    next
}

fn five_points(position: &Position, colour: Colour) -> Vec<Point> {
    position.empty_points().filter(|&point| position.would_win(point, colour)).collect()
}

/// The empty points that could share a line of six with `point`.
fn in_line_with(position: &Position, point: Point) -> Vec<Point> {
    let near = Direction::ALL
        .map(|direction| (-5..=5).filter_map(move |n| position.size().step(point, direction, n)));
    near.into_iter().flatten().filter(|&other| position.content(other) == Content::Empty).collect()
}

/// Does the side to move win within `plies`, by the plain rules? `first` limits its first move.
fn wins_within(position: &Position, plies: usize, first: &[Point]) -> bool {
    let us = position.turn();
    first.iter().any(|&point| position.would_win(point, us))
        || plies >= 3
            && first.iter().filter(|&&point| position.check(point).is_ok()).any(|&point| {
                loses_within(&with_stone(position, point, us), plies - 1, &in_line_with(position, point))
            })
}

/// Does the side to move lose within `plies`, whatever it does, to moves among `attacks`?
fn loses_within(position: &Position, plies: usize, attacks: &[Point]) -> bool {
    let us = position.turn();
    let mut passed = position.clone();
    passed.set_turn(!us);
    let loses = |next: &Position| wins_within(next, 1, attacks) || wins_within(next, plies - 1, attacks);
    loses(&passed)
        && five_points(position, us).is_empty()
        && position.legal_moves().all(|point| loses(&with_stone(position, point, us)))
}

fn assert_same<const WORDS: usize>(board: &Board<WORDS>, position: &Position) {
    let fresh = Board::<WORDS>::new(position);
    assert_eq!((board.key(), board.turn()), (Key::of(position), position.turn()));
    assert_eq!((board.lines(), board.candidates()), (fresh.lines(), fresh.candidates()));
    for cell in position.size().points().map(Bitboard::<WORDS>::cell) {
        assert_eq!(board.shape(cell), fresh.shape(cell), "\n{position}");
        for (colour, threat) in
            Colour::ALL.into_iter().flat_map(|c| Threat::ALL[1..].iter().map(move |&t| (c, t)))
        {
            assert_eq!(board.cells(colour, threat).contains(cell), board.threat(cell, colour) == threat);
        }
    }
}

fn wander<const WORDS: usize>(longest_side: usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for mut position in random_positions(2, 8, longest_side) {
        let mut board = Board::<WORDS>::new(&position);
        for _ in 0..40 {
            let empty: Vec<Point> = position.empty_points().collect();
            if board.ply() > 0 && random.random_bool(0.3) {
                board.undo();
                position.undo();
            } else if let Some(&point) = empty.choose(&mut random) {
                board.play(Bitboard::<WORDS>::cell(point));
                position.place(point, position.turn()).unwrap();
            }
            board.pass();
            assert_eq!(board.key(), Key::of(&position) ^ Key::turn());
            board.undo();
            assert_same(&board, &position);
        }
    }
}

#[test]
fn moves_and_undos_match_a_fresh_board() {
    wander::<4>(15);
    wander::<8>(22);
}

#[test]
fn the_documented_examples_hold() {
    let examples = "O.X*.O O*.... ...*... OX*... .X..*. ..X.*.. ...X*... OXX*.. .XX.*. ..XX*.. OXXX*. .XXX*. XXXX* X.X*X.X";
    for (row, pattern) in examples.split(' ').zip(Pattern::ALL) {
        let mut position = Position::new(Size::new(row.len(), 5).unwrap(), Rule::Renju);
        for (x, symbol) in row.chars().enumerate().filter(|(_, symbol)| symbol.is_alphabetic()) {
            position.place(Point::new(x as u8, 0), Colour::after(usize::from(symbol == 'O'))).unwrap();
        }
        let shape = Board::<8>::new(&position).shape(Wide::cell(Point::new(row.find('*').unwrap() as u8, 0)));
        assert_eq!(shape.patterns(Colour::Black).along(Direction::Across), pattern, "{row}");
    }
    assert_eq!(Combo::all().count(), Combo::COUNT);
}

#[test]
fn fives_and_fouls_match_the_plain_rules() {
    let mut false_threes = 0;
    for position in random_positions(3, 400, 13) {
        let mut board = Board::<8>::new(&position);
        for colour in Colour::ALL {
            assert!(
                board
                    .cells(colour, Threat::Five)
                    .into_iter()
                    .map(Wide::point)
                    .eq(five_points(&position, colour))
            );
        }
        assert!(
            board.legal(board.empty_cells()).into_iter().map(Wide::point).eq(position.legal_moves()),
            "{position}"
        );
        for cell in board.empty_cells() {
            let is_forbidden = board.is_forbidden(cell, Colour::Black);
            assert_eq!(is_forbidden, position.foul(Wide::point(cell)).is_some(), "\n{position}");
            false_threes += usize::from(board.shape(cell).combo(Colour::Black).is_suspect() && !is_forbidden);
        }
    }
    assert!(false_threes > 10, "only {false_threes} false threes were tried");
}

/// The strongest of five, open four, four and open three that a stone makes on the top row, by the plain rules.
fn plain_pattern(position: &Position, point: Point, may_extend: bool) -> Pattern {
    let after = with_stone(position, point, Colour::White);
    let completes = |position: &Position| {
        five_points(position, Colour::White).into_iter().any(|five| {
            let between = five.x.min(point.x) + 1..five.x.max(point.x);
            between.into_iter().all(|x| position.content(Point::new(x, 0)) == Content::Stone(Colour::White))
        })
    };
    let row = || after.empty_points().filter(|other| other.y == 0);
    let opens = |next: Point| {
        plain_pattern(&with_stone(position, next, Colour::White), point, false) == Pattern::OpenFour
    };
    if position.would_win(point, Colour::White) {
        Pattern::Five
    } else if !completes(&after) {
        if may_extend && row().any(opens) { Pattern::OpenThree } else { Pattern::Dead }
    } else if row().all(|block| completes(&with_stone(&after, block, Colour::Black))) {
        Pattern::OpenFour
    } else {
        Pattern::Four
    }
}

#[test]
fn patterns_match_their_definitions() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    for rule in Rule::ALL.into_iter().cycle().take(1500) {
        let mut position = Position::new(Size::new(12, 5).unwrap(), rule);
        for point in (0..12).map(|x| Point::new(x, 0)) {
            match random.random_range(0..10) {
                0 => position.place(point, Colour::Black).unwrap(),
                1..=4 => position.place(point, Colour::White).unwrap(),
                _ => {}
            }
        }
        let board = Board::<8>::new(&position);
        for point in position.empty_points().filter(|point| point.y == 0) {
            let pattern =
                match board.shape(Wide::cell(point)).patterns(Colour::White).along(Direction::Across) {
                    Pattern::WideThree => Pattern::OpenThree,
                    pattern if pattern < Pattern::OpenThree => Pattern::Dead,
                    pattern => pattern,
                };
            assert_eq!(pattern, plain_pattern(&position, point, true), "{rule} {point}\n{position}");
        }
    }
}

#[test]
fn verdicts_hold_against_every_defence() {
    let mut seen = [0; 6];
    for position in random_positions(5, 400, 9) {
        match Board::<8>::new(&position).verdict() {
            Some(Verdict::Win { plies, first_move }) => {
                assert!(
                    wins_within(&position, plies, &[Wide::point(first_move)]),
                    "{}\n{position}",
                    position.rule()
                );
                seen[plies] += 1;
            }
            Some(Verdict::Loss { plies }) => {
                assert!(
                    loses_within(&position, plies, &five_points(&position, !position.turn())),
                    "\n{position}"
                );
                seen[plies] += 1;
            }
            None => assert!(five_points(&position, position.turn()).is_empty()),
        }
    }
    assert!([1, 2, 3, 5].iter().all(|&plies| seen[plies] > 20), "{seen:?}");
}

/// Verdicts are shown to be sound above, so they can stand in for a search here.
#[test]
fn every_move_left_out_loses() {
    let mut seen = [0; 4];
    for position in random_positions(6, 2000, 10) {
        let mut board = Board::<8>::new(&position);
        if !board.cells(board.turn(), Threat::Five).is_empty() {
            continue;
        }
        let (pressure, moves) = board.sensible_moves();
        seen[pressure as usize] += 1;
        assert!((moves - board.empty_cells()).is_empty());
        for cell in board.legal(board.empty_cells()).into_iter().filter(|_| pressure != Pressure::None) {
            board.play(cell);
            let (verdict, context) = (board.verdict(), (position.rule(), position.turn(), Wide::point(cell)));
            if !moves.contains(cell) {
                assert!(matches!(verdict, Some(Verdict::Win { .. })), "{context:?}\n{position}");
            } else if pressure == Pressure::Five {
                assert!(!matches!(verdict, Some(Verdict::Win { plies: 1, .. })), "{context:?}\n{position}");
            }
            board.undo();
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}
