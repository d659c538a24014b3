//! The search against the prover, and the lines that a player reads.

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::depth::Depth;
use super::node::{Node, NodeType};
use super::tests::{analyse, position};
use super::worker::{Shared, Worker};
use super::{Job, Limits, Line, Mode, Report, TranspositionTable};
use crate::eval::{Score, Weights};
use crate::game::{Outcome, Position, Rule};
use crate::grid::{Bitboard, Point, Size};
use crate::prover::{self, Answer, Method};
use crate::stop::Stop;

/// White wins by g11, which ends with a four that Black is forbidden to block. The network favours Black throughout.
const TRAP: &str = "h13f12e12g12d11f11e11d10h10e10i10g10d9g9f9h9j9i9g8i8h8k8j7";

fn analysis(nodes: u64, lines: usize) -> Limits {
    Limits { analysing: true, lines, ..Limits::nodes(nodes) }
}

fn proved_plies(position: &Position, nodes: u64) -> Option<usize> {
    let limits = prover::Limits { nodes: Some(nodes), ..Default::default() };
    match prover::solve(position, Method::Vct, &limits, || false).answer {
        Answer::Win(proof) => Some(proof.most_plies()),
        _ => None,
    }
}

fn after(start: &Position, moves: &[Point]) -> Position {
    let mut end = start.clone();
    moves.iter().for_each(|&point| end.play(point).unwrap());
    end
}

/// The positions of a quick game from four random stones. One side hardly searches, so that it tends to lose.
fn game(rule: Rule, seed: u64) -> Vec<Position> {
    let (mut random, mut now) =
        (Xoshiro256PlusPlus::seed_from_u64(seed), Position::new(Size::default(), rule));
    let mut positions = Vec::new();
    while now.outcome().is_none() && now.stones().len() < 80 {
        let point = if now.stones().len() < 4 {
            now.legal_moves()
                .filter(|point| point.x.abs_diff(7).max(point.y.abs_diff(7)) <= 2)
                .choose(&mut random)
        } else {
            positions.push(now.clone());
            let is_weak = (now.stones().len() as u64 + seed).is_multiple_of(2);
            Some(analyse(&now, &Limits::depth(if is_weak { 1 } else { 5 })).best())
        };
        now.play(point.unwrap()).unwrap();
    }
    positions
}

fn assert_ends_in_five(start: &Position, line: &Line) {
    let winner = if line.score.is_win() { start.turn() } else { !start.turn() };
    assert_eq!(after(start, &line.moves).outcome(), Some(Outcome::Win(winner)), "{line:?}\n{start}");
}

#[test]
fn the_search_agrees_with_the_prover_in_games_under_every_rule() {
    for rule in Rule::ALL {
        let (mut short_wins, mut found_alone) = (0, 0);
        for start in (0..3).flat_map(|seed| game(rule, seed)) {
            let Some(plies) = proved_plies(&start, 1000) else { continue };
            let (asked, alone) =
                (analyse(&start, &analysis(12_000, 1)), analyse(&start, &Limits::nodes(12_000)));
            assert!(asked.score() >= Score::win_in(plies), "{} against {plies}\n{start}", asked.score());
            assert!(!alone.score().is_loss(), "\n{start}");
            assert_ends_in_five(&start, &asked.lines[0]);
            for win in [&asked, &alone].into_iter().filter(|report| report.score().is_win()) {
                assert_eq!(proved_plies(&after(&start, &[win.best()]), 1000), None, "\n{start}");
            }
            short_wins += usize::from(plies <= 9);
            found_alone += usize::from(plies <= 9 && alone.score().is_win());
        }
        assert!(short_wins >= 5 && found_alone == short_wins, "{rule}: {found_alone} of {short_wins}");
    }
}

#[test]
fn analysis_recommends_no_move_that_the_prover_quickly_refutes() {
    let mut in_danger = 0;
    for start in Rule::ALL.into_iter().flat_map(|rule| game(rule, 3)) {
        let is_refuted = |report: &Report| proved_plies(&after(&start, &[report.best()]), 250).is_some();
        if is_refuted(&analyse(&start, &Limits::depth(1))) {
            let report = analyse(&start, &Limits { analysing: true, ..Limits::depth(1) });
            assert!(report.score().is_loss() || !is_refuted(&report), "\n{start}");
            in_danger += 1;
        }
    }
    assert!(in_danger > 10, "only {in_danger} positions");
}

#[test]
fn a_trap_on_a_forbidden_point_is_seen_from_both_sides() {
    let (before, sprung) = (position(Rule::Renju, TRAP), position(Rule::Renju, &format!("{TRAP}g11")));
    for (start, score) in [(&before, Score::win_in(7)), (&sprung, Score::loss_in(6))] {
        let report = analyse(start, &analysis(100_000, 1));
        assert_eq!(report.score(), score);
        assert_ends_in_five(start, &report.lines[0]);
    }
}

#[test]
fn a_deeper_search_does_not_lose_a_win_by_fours_that_the_horizon_sees() {
    // Black's only defence to the three is f10, and the policy then thinks little of White's winning four.
    let start = position(Rule::Renju, &format!("{TRAP}g11g13f14"));
    let (weights, limits, stop) = (&*Weights::embedded(), &Limits::default(), &Stop::new());
    let block = Bitboard::<4>::cell(start.size().parse_point("f10").unwrap());
    for depth in (0..=12).map(Depth::plies) {
        let job = Job {
            position: &start,
            limits,
            mode: Mode::Play,
            stop,
            tt: &TranspositionTable::new(1 << 18),
            weights,
            threads: 1,
        };
        let node = Node { alpha: -Score::INFINITE, beta: Score::INFINITE, depth, node_type: NodeType::Pv };
        let score = Worker::<4>::new(&Shared::new(job), job.tt.experience.take_aged())
            .search_move(node, block, depth, None);
        assert_eq!(score.unwrap(), Score::loss_in(4), "{depth:?}");
    }
}

#[test]
fn analysis_with_a_node_limit_keeps_it_and_repeats() {
    let start = position(Rule::Renju, "h8i9i8j8j9h9h10g10");
    let [first, second] = [(); 2].map(|()| analyse(&start, &analysis(30_000, 2)));
    assert_eq!((first.nodes, &first.lines), (second.nodes, &second.lines));
    assert_eq!(first.nodes, 30_000);
}

#[test]
fn a_win_is_shortened_while_there_is_room() {
    let mut shortened = 0;
    for start in (0..10).flat_map(|seed| game(Rule::Freestyle, seed)) {
        let Some(plies) = proved_plies(&start, 1000).filter(|&plies| plies > 9) else { continue };
        let report = analyse(&start, &analysis(20_000, 1));
        let found = report.score().plies_to_end().unwrap();
        assert!(report.nodes > 19_000 || report.depth >= 4 * found, "{report:?}");
        shortened += usize::from(found < plies);
    }
    assert!(shortened > 0);
}

#[test]
fn a_line_is_whole_wherever_the_search_is_cut_off() {
    let start = position(Rule::Freestyle, "h8i9j7g9");
    for nodes in (2000..12_000).step_by(500) {
        let report = analyse(&start, &Limits::nodes(nodes));
        assert!(report.lines[0].moves.len() >= report.depth.min(8), "{report:?}");
    }
}

#[test]
fn mirror_images_share_one_line() {
    let mirrored = |point: Point| Point::new(14 - point.x, point.y);
    let report = analyse(&position(Rule::Renju, "h8h9h6h10"), &analysis(20_000, 8));
    let mut columns: Vec<_> =
        report.lines.iter().map(|line| line.moves[0].min(mirrored(line.moves[0]))).collect();
    columns.sort();
    columns.dedup();
    assert_eq!(columns.len(), 8);
    for Line { moves, mirrors, .. } in &report.lines {
        assert_eq!(*mirrors, Vec::from_iter(Some(mirrored(moves[0])).filter(|&other| other != moves[0])));
    }

    let empty = analyse(&position(Rule::Freestyle, ""), &Limits { lines: 225, ..Limits::depth(1) });
    assert_eq!(empty.lines.len(), 36);
    assert_eq!(empty.lines.iter().map(|line| 1 + line.mirrors.len()).sum::<usize>(), 225);
}

#[test]
fn an_excluded_move_is_no_mirror() {
    let start = position(Rule::Freestyle, "h8");
    let excluded = start.size().parse_points("h9h7g8").unwrap();
    let report = analyse(&start, &Limits { excluded, lines: 225, ..Limits::depth(1) });
    let i8 = report.lines.iter().find(|line| start.size().name(line.moves[0]) == "i8");
    assert_eq!(i8.map(|line| line.mirrors.len()), Some(0));
}
