//! The engine's hot paths, each over the bench positions that fit the narrow bitboard.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fivefold::engine::{Engine, Limits, bench_positions};
use fivefold::eval::{Evaluator, Weights};
use fivefold::grid::{Bitboard, Cell};
use fivefold::threats::Board;

const SEARCH_NODES: u64 = 20_000;

/// A board, with the moves to try on it.
struct Case {
    board: Board<4>,
    moves: Vec<Cell>,
}

impl Case {
    fn all() -> Vec<Self> {
        let narrow = bench_positions().filter(|position| Bitboard::<4>::fits(position.size()));
        let boards = narrow.map(|position| Board::new(&position));
        boards.map(|board| Self { moves: board.candidates().into_iter().collect(), board }).collect()
    }

    fn after_each_move(&mut self, mut visit: impl FnMut(&mut Board<4>)) {
        for &cell in &self.moves {
            self.board.play(cell);
            visit(black_box(&mut self.board));
            self.board.undo();
        }
    }
}

/// Each benchmark includes the move and the undo, so subtract the first from the others.
fn per_move(criterion: &mut Criterion) {
    let (weights, mut cases) = (Weights::embedded(), Case::all());
    let mut evaluators: Vec<_> = cases.iter().map(|case| Evaluator::new(&weights, &case.board)).collect();
    let mut group = criterion.benchmark_group("per move");
    group.throughput(Throughput::Elements(cases.iter().map(|case| case.moves.len() as u64).sum()));
    let mut measure = |name: &str, visit: &mut dyn FnMut(&mut Board<4>, &mut Evaluator<'_, 4>)| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for (case, evaluator) in cases.iter_mut().zip(&mut evaluators) {
                    case.after_each_move(|board| visit(board, evaluator));
                }
            });
        });
    };
    measure("move and undo", &mut |_, _| {});
    measure("move generation", &mut |board, _| {
        black_box((board.verdict(), board.legal(board.sensible_moves().1)));
    });
    measure("value", &mut |board, evaluator| {
        black_box(evaluator.evaluate(board));
    });
    let (mut cells, mut logits) = (Vec::new(), [0; Cell::COUNT]);
    measure("value and policy", &mut |board, evaluator| {
        cells.clear();
        cells.extend(board.candidates());
        evaluator.policy(board, &cells, black_box(&mut logits));
    });
}

fn search(criterion: &mut Criterion) {
    let positions: Vec<_> = bench_positions().collect();
    let search_all = || -> u64 {
        let reports = positions
            .iter()
            .filter_map(|position| Engine::new().search(position, &Limits::nodes(SEARCH_NODES)));
        reports.map(|report| report.nodes).sum()
    };
    let mut group = criterion.benchmark_group("search");
    group.sample_size(10).throughput(Throughput::Elements(search_all()));
    group.bench_function("nodes", |bencher| bencher.iter(search_all));
}

criterion_group!(benches, per_move, search);
criterion_main!(benches);
