//! The searches that score one move.
//!
//! Each has an *effort*, which is the multiple of the review's limits that it may use.

use crate::engine::{Engine, Limits, Line, Score, Stop, Stopwatch};
use crate::game::{Position, Stone};
use crate::grid::Point;

/// Every core has an engine of its own.
const TABLE_BYTES: usize = 64 << 20;

/// A move of the game.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub before: Position,
    pub stone: Stone,
}

impl Turn {
    /// Does the game go on from this move with `next`? A pass or a set-up in between makes that another game.
    pub fn leads_to(&self, next: &Self) -> bool {
        let mut after = self.before.clone();
        after.place(self.stone.point, self.stone.colour).is_ok() && after == next.before
    }

    fn other_moves(&self) -> Vec<Point> {
        self.before.legal_moves().filter(|&point| point != self.stone.point).collect()
    }
}

pub(super) struct Scorer<'a> {
    engine: Engine,
    limits: &'a Limits,
    stop: &'a Stop,
    threads: u32,
}

impl<'a> Scorer<'a> {
    pub fn new(limits: &'a Limits, stop: &'a Stop) -> Self {
        let mut engine = Engine::new();
        engine.set_table_limit(TABLE_BYTES);
        Self { engine, limits, stop, threads: 1 }
    }

    /// For a series of searches that build on each other, up to this effort. Their `threads` share out the time.
    pub fn for_series(mut self, effort: u32, threads: u32) -> Self {
        self.threads = threads;
        self.engine.set_threads(threads as usize);
        self.engine.prepare_table(&self.limits_for(effort));
        self
    }

    /// The best of the moves that were not played, if any is legal.
    pub fn alternative(&mut self, turn: &Turn, effort: u32) -> Option<Line> {
        if turn.other_moves().is_empty() {
            return None;
        }
        self.best_without(vec![turn.stone.point], &turn.before, effort)
    }

    /// The score of the move that was played. A foul loses on the spot.
    pub fn played(&mut self, turn: &Turn, effort: u32) -> Score {
        let is_legal = turn.before.check(turn.stone.point).is_ok();
        let line = is_legal.then(|| self.best_without(turn.other_moves(), &turn.before, effort));
        line.flatten().map_or(Score::loss_in(1), |line| line.score)
    }

    fn best_without(&mut self, excluded: Vec<Point>, position: &Position, effort: u32) -> Option<Line> {
        let limits = Limits { excluded, ..self.limits_for(effort) };
        Some(self.engine.search_with(position, &limits, self.stop, |_| {})?.lines.swap_remove(0))
    }

    /// Twice the effort is about one more ply.
    fn limits_for(&self, effort: u32) -> Limits {
        let Limits { move_time, nodes, depth, stopwatch, .. } = self.limits;
        Limits {
            move_time: move_time.map(|time| time.saturating_mul(effort) / self.threads),
            nodes: nodes.map(|nodes| nodes.saturating_mul(effort.into())),
            depth: depth.map(|depth| depth.saturating_add(effort.ilog2() as usize)),
            stopwatch: stopwatch.as_ref().map(Stopwatch::restarted),
            analysing: true,
            ..self.limits.clone()
        }
    }
}
