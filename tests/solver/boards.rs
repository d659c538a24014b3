//! Positions for the tests.

use fivefold::game::{Colour, Position, Rule};
use fivefold::grid::{Point, Size};
use fivefold::proof::Proof;
use fivefold::prover::{Answer, Limits, Method, solve};
use fivefold::solver::{self, Options};
use fivefold::stop::Stop;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Reads rows of `X` (Black), `O` (White), `#` (wall) and `.`, the top row first.
pub fn diagram(rule: Rule, turn: Colour, text: &str) -> Position {
    let rows: Vec<Vec<&str>> = text.trim().lines().map(|row| row.split_whitespace().collect()).collect();
    let mut position = Position::new(Size::new(rows[0].len(), rows.len()).unwrap(), rule);
    for point in position.size().points() {
        match rows[usize::from(point.y)][usize::from(point.x)] {
            "X" => position.place(point, Colour::Black).unwrap(),
            "O" => position.place(point, Colour::White).unwrap(),
            "#" => position.place_wall(point).unwrap(),
            symbol => assert_eq!(symbol, "."),
        }
    }
    position.set_turn(turn);
    position
}

pub fn game(rule: Rule, moves: &str) -> Position {
    let size = Size::default();
    Position::from_moves(size, rule, &size.parse_points(moves).unwrap()).unwrap()
}

/// Puts up to `count` stones of `colour` on random points, but none that makes a four.
pub fn scatter(position: &mut Position, colour: Colour, count: usize, random: &mut Xoshiro256PlusPlus) {
    let mut points: Vec<Point> = position.empty_points().collect();
    points.shuffle(random);
    let wanted = position.stones().len() + count;
    for point in points {
        if position.stones().len() == wanted {
            break;
        }
        position.place(point, colour).unwrap();
        if can_win_at_once(position, colour) {
            position.undo();
        }
    }
}

pub fn can_win_at_once(position: &Position, colour: Colour) -> bool {
    position.empty_points().any(|point| position.would_win(point, colour))
}

pub fn nodes(nodes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    limits
}

/// The answer, with any proof checked, read back from its text, and played out along its main line.
pub fn answer(position: &Position, method: Method, limits: &Limits) -> Answer {
    checked(position, position.turn(), solve(position, method, limits, || false).answer)
}

/// The same from the full solver.
pub fn full_answer(position: &Position, winner: Colour, most_nodes: u64) -> Answer {
    let mut options = Options::default();
    (options.winner, options.limits.nodes) = (Some(winner), Some(most_nodes));
    checked(position, winner, solver::solve(position, &options, &Stop::new(), |_| {}).unwrap().answer)
}

fn checked(position: &Position, attacker: Colour, answer: Answer) -> Answer {
    if let Answer::Win(proof) = &answer {
        proof.verify().unwrap_or_else(|flaw| panic!("{flaw}\n{position}\n{proof}"));
        assert_eq!(proof.to_string().parse::<Proof>().unwrap().to_string(), proof.to_string());
        let mut end = position.clone();
        for point in proof.main_line() {
            assert_eq!(end.winning_row(), None, "{proof}");
            end.play(point).unwrap();
        }
        let has_won = end.winning_row().is_some_and(|(winner, _)| winner == attacker);
        assert!(has_won || end.legal_moves().next().is_none(), "{proof}");
    }
    answer
}

pub fn proof(position: &Position, method: Method) -> Proof {
    match answer(position, method, &nodes(2_000_000)) {
        Answer::Win(proof) => proof,
        other => panic!("{other:?}\n{position}"),
    }
}
