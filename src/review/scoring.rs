//! The searches that score one move.

use super::Verdict;
use crate::engine::{Engine, Limits, Score, Stop, Stopwatch};
use crate::game::{Position, Stone};
use crate::grid::Point;

/// Every core has an engine of its own.
const TABLE_BYTES: usize = 64 << 20;
/// Before a move is blamed, it is searched again with this many times the effort.
const SECOND_LOOK: u32 = 4;
/// About what that effort adds to a search's depth.
const SECOND_LOOK_PLIES: usize = 2;

/// The engine is new for each move, so that the result does not depend on which thread took which move.
pub(super) fn score(position: &Position, stone: Stone, limits: &Limits, stop: &Stop) -> Verdict {
    let mut engine = Engine::new();
    engine.set_table_limit(TABLE_BYTES);
    let verdict = compare(&mut engine, position, stone, limits, stop);
    if verdict.judge().is_none() {
        return verdict;
    }
    let mut longer = limits.clone();
    longer.move_time = limits.move_time.map(|time| time.saturating_mul(SECOND_LOOK));
    longer.nodes = limits.nodes.map(|nodes| nodes.saturating_mul(SECOND_LOOK.into()));
    longer.depth = limits.depth.map(|depth| depth.saturating_add(SECOND_LOOK_PLIES));
    compare(&mut engine, position, stone, &longer, stop)
}

fn compare(engine: &mut Engine, position: &Position, stone: Stone, limits: &Limits, stop: &Stop) -> Verdict {
    let others: Vec<Point> = position.legal_moves().filter(|&point| point != stone.point).collect();
    let mut best_without = |excluded| {
        let mut limits = limits.clone();
        (limits.excluded, limits.analysing) = (excluded, true);
        limits.stopwatch = limits.stopwatch.as_ref().map(Stopwatch::restarted);
        engine.search_with(position, &limits, stop, |_| {}).map(|mut report| report.lines.swap_remove(0))
    };
    let alternative = if others.is_empty() { None } else { best_without(vec![stone.point]) };
    let played = if position.check(stone.point).is_ok() { best_without(others) } else { None };
    // A foul loses on the spot.
    let score = played.map_or(Score::loss_in(1), |line| line.score);
    Verdict { stone, score, alternative, mark: None }
}
