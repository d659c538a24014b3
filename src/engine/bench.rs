//! The fixed positions that the benchmarks search.

use crate::game::Position;
use crate::grid::Size;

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
