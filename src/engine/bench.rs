//! The fixed positions that the benchmarks search.

use super::{Engine, Limits, Report, Stop, Stopwatch};
use crate::game::Position;
use crate::grid::Size;

/// The depth at which the bench's node count is the build's signature.
pub(crate) const BENCH_DEPTH: u8 = 18;
const TABLE_BYTES: usize = 8 << 20;

impl Engine {
    /// Searches each of the [`bench_positions`] afresh.
    pub(crate) fn bench(
        mut self,
        depth: u8,
        clock: &Stopwatch,
        stop: &Stop,
    ) -> impl Iterator<Item = (Position, Report)> {
        self.set_table_limit(TABLE_BYTES);
        bench_positions().map(move |position| {
            self.clear();
            let limits = Limits { stopwatch: Some(clock.restarted()), ..Limits::depth(depth.into()) };
            let report = self.search_with(&position, &limits, stop, |_| {});
            (position, report.expect("no bench position is full"))
        })
    }
}

/// The positions of `bench-positions/`, where each line is a rule, a size and the moves.
pub fn bench_positions() -> impl Iterator<Item = Position> {
    let parse = |line: &str| {
        let [rule, size, moves] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
        let size: Size = size.parse().ok()?;
        Position::from_moves(size, rule.parse().ok()?, &size.parse_points(moves).ok()?).ok()
    };
    let lines =
        include_str!("../../bench-positions/positions.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(move |line| parse(line).expect("the bench positions are well formed"))
}
