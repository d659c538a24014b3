//! The search against exhaustive play, and in the positions where engines tend to fail.

use super::*;
use crate::eval::{Evaluator, Score, Weights};
use crate::game::{Colour, Position, Rule};
use crate::grid::{Point, Size};
use crate::stop::Stop;
use crate::threats::tests::random_positions;
use crate::threats::{Board, Verdict};

pub fn position(rule: Rule, moves: &str) -> Position {
    Position::from_moves(Size::default(), rule, &Size::default().parse_points(moves).unwrap()).unwrap()
}

fn search_with(position: &Position, limits: &Limits, stop: &Stop, threads: usize) -> Report {
    let (tt, weights) = (&TranspositionTable::new(1 << 18), &*Weights::embedded());
    search(Job { position, limits, mode: Mode::of(limits), stop, tt, weights, threads }, &mut |_| {}).unwrap()
}

pub fn analyse(position: &Position, limits: &Limits) -> Report {
    search_with(position, limits, &Stop::new(), 1)
}

fn best_name(position: &Position, limits: &Limits) -> String {
    position.size().name(analyse(position, limits).best())
}

/// Tries every legal move for both sides, down to the verdicts.
fn wins_within(board: &mut Board<4>, plies: usize) -> bool {
    match board.verdict() {
        Some(Verdict::Win { plies: needed, .. }) if needed <= plies => true,
        _ => plies >= 3 && any_move(board, |board| loses_within(board, plies - 1)),
    }
}

fn loses_within(board: &mut Board<4>, plies: usize) -> bool {
    let has_five = matches!(board.verdict(), Some(Verdict::Win { plies: 1, .. }));
    !has_five && !board.empty_cells().is_empty() && !any_move(board, |board| !wins_within(board, plies - 1))
}

fn any_move(board: &mut Board<4>, test: impl Fn(&mut Board<4>) -> bool) -> bool {
    board.legal(board.empty_cells()).into_iter().any(|cell| {
        board.play(cell);
        let result = test(board);
        board.undo();
        result
    })
}

#[test]
fn short_wins_and_losses_agree_with_exhaustive_search() {
    let mut deep_claims = 0;
    for (index, position) in random_positions(7, 250, 7).enumerate() {
        let threads = 1 + index % 3;
        let limits = Limits::nodes(3000 * threads as u64);
        let (score, board) =
            (search_with(&position, &limits, &Stop::new(), threads).score(), &mut Board::new(&position));
        match score.plies_to_end() {
            Some(plies @ ..=7) if score.is_win() => assert!(wins_within(board, plies), "{score}\n{position}"),
            Some(plies @ ..=6) => assert!(loses_within(board, plies), "{score}\n{position}"),
            Some(_) => {}
            None => assert!(!wins_within(board, 3) && !loses_within(board, 2), "{score}\n{position}"),
        }
        deep_claims += usize::from(matches!(score.plies_to_end(), Some(6 | 7)));
    }
    assert!(deep_claims > 10, "only {deep_claims} abdada needed a search");
}

#[test]
fn every_line_is_legal_even_when_stopped_at_once() {
    let stopped = Stop::new();
    stopped.request();
    for (index, position) in random_positions(8, 30, 22).enumerate() {
        let limits = Limits { lines: index % 4, ..Limits::nodes(2000) };
        let stop = if index % 3 == 0 { stopped.clone() } else { Stop::new() };
        for line in search_with(&position, &limits, &stop, 1 + index % 2).lines {
            let mut game = position.clone();
            assert_eq!(line.moves.iter().try_for_each(|&point| game.play(point)), Ok(()), "\n{position}");
        }
    }
}

#[test]
fn one_thread_keeps_a_node_limit_exactly_and_repeats() {
    let start = position(Rule::Freestyle, "b2d3c5e2");
    for nodes in [0, 1, 60, 150, 255, 256, 257, 400, 20_001] {
        for analysing in [false, true] {
            let [first, second] =
                [(); 2].map(|()| analyse(&start, &Limits { analysing, ..Limits::nodes(nodes) }));
            assert_eq!((first.nodes, second.nodes), (nodes, nodes), "analysing: {analysing}");
            assert_eq!(first.lines, second.lines);
        }
    }
}

#[test]
fn a_five_that_was_passed_up_is_still_taken_or_blocked() {
    assert_eq!(best_name(&position(Rule::Freestyle, "h8g8i8a1j8a3k8a5o1o3"), &Limits::depth(2)), "l8");
    assert_eq!(best_name(&position(Rule::Freestyle, "h8g8i8a1j8a3k8a5o1"), &Limits::depth(2)), "l8");
}

#[test]
fn the_smallest_node_limits_still_take_and_block_a_five() {
    for limits in [0, 1, 2].map(Limits::nodes) {
        assert_eq!(best_name(&position(Rule::Freestyle, "h8g8i8a1j8a3k8a5"), &limits), "l8");
        assert_eq!(best_name(&position(Rule::Freestyle, "h8g8i8a1j8a3k8"), &limits), "l8");
    }
}

#[test]
fn black_does_not_block_on_a_forbidden_point() {
    let mut start = position(Rule::Renju, "f8i9g8j10h6k11h7l12o1m13");
    start.remove(Point::new(12, 2));
    start.place(Point::new(12, 2), Colour::Black).unwrap();
    start.set_turn(Colour::Black);
    assert!(start.would_win(Point::new(7, 7), Colour::White) && start.foul(Point::new(7, 7)).is_some());
    let report = analyse(&start, &Limits::depth(3));
    assert_eq!((start.check(report.best()), report.score()), (Ok(()), Score::loss_in(2)));
}

#[test]
fn several_lines_are_distinct_and_sorted_wherever_the_search_is_cut_off() {
    for nodes in (1000..20_000).step_by(1000) {
        let report =
            analyse(&position(Rule::Standard, "b2d3c5e2"), &Limits { lines: 4, ..Limits::nodes(nodes) });
        let firsts: std::collections::BTreeSet<Point> =
            report.lines.iter().map(|line| line.moves[0]).collect();
        assert_eq!(firsts.len(), 4);
        assert!(report.lines.is_sorted_by_key(|line| -line.score), "{nodes} nodes");
    }
}

#[test]
fn excluded_points_are_not_played() {
    let start = position(Rule::Freestyle, "h8h9i8i9j8j9k8k9");
    for (excluded, best) in [("g8", "l8"), ("l8", "g8")] {
        let limits = Limits { excluded: start.size().parse_points(excluded).unwrap(), ..Limits::depth(2) };
        assert_eq!(best_name(&start, &limits), best);
    }
}

#[test]
fn a_forced_move_is_played_at_once_unless_analysing() {
    let start = position(Rule::Freestyle, "h8g8i8a1j8a3k8");
    let limits = Limits { depth: Some(4), ..Limits::move_time(std::time::Duration::from_secs(600)) };
    assert_eq!(analyse(&start, &limits).depth, 1);
    assert_eq!(analyse(&start, &Limits { analysing: true, ..limits }).depth, 4);
}

#[test]
fn a_forced_move_keeps_the_score_that_was_found_before() {
    // White's four only puts off a loss to Black's three open twos.
    let start = position(Rule::Freestyle, "h8a1i8a2h10a3i10o15k7o13k6o11a15a4");
    let (tt, weights) = (&TranspositionTable::new(1 << 22), &*Weights::embedded());
    let [deep, forced] = [true, false].map(|analysing| {
        let limits =
            Limits { analysing, depth: Some(12), ..Limits::move_time(std::time::Duration::from_secs(600)) };
        let job = Job {
            position: &start,
            limits: &limits,
            mode: Mode::of(&limits),
            stop: &Stop::new(),
            tt,
            weights,
            threads: 1,
        };
        search(job, &mut |_| {}).unwrap()
    });
    assert!(deep.score().is_win());
    assert_eq!((forced.depth, forced.score()), (1, deep.score()));
}

#[test]
fn cached_evals_equal_fresh_ones() {
    // One table serves every rule and size, as it does in an engine.
    let (tt, weights) = (&TranspositionTable::new(1 << 22), &*Weights::embedded());
    let mut hits = 0;
    for start in random_positions(21, 6, 15) {
        let job = Job {
            position: &start,
            limits: &Limits::depth(4),
            mode: Mode::Play,
            stop: &Stop::new(),
            tt,
            weights,
            threads: 1,
        };
        search(job, &mut |_| {});
        for point in start.empty_points() {
            let mut next = start.clone();
            next.place(point, start.turn()).unwrap();
            let board = Board::<4>::new(&next);
            if let Some(cached) = tt.eval_cache.get(board.key()) {
                assert_eq!(cached, Evaluator::new(weights, &board).predict(&board));
                hits += 1;
            }
        }
    }
    assert!(hits > 20, "only {hits} evals were cached");
}
