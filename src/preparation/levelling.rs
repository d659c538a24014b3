//! Adds stones so that a position comes out level, as swap2 needs.
//!
//! Random candidates compete in rounds. Each round has an equal share of the budget and drops the worse half, so
//! the last few are searched deeply, and there is an answer whenever the time runs out.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::engine::{Engine, Limits};
use crate::game::Position;
use crate::grid::Point;
use crate::search::Budget;
use crate::stop::Stop;

const MOST_CANDIDATES: usize = 128;
/// How far a new stone may lie from the others.
const REACH: u8 = 3;
/// A shorter search says too little, so a small budget is spent on fewer candidates.
const FEWEST_NODES: u64 = 300;
/// The budget when neither time nor nodes are limited.
const DEFAULT_NODES: u64 = 4_000_000;
/// A cautious speed, which serves until the first round has measured the real one.
const GUESSED_NODES_PER_SECOND: f64 = 500_000.0;

pub struct Leveller {
    position: Position,
    /// The score to aim at, for the side to move in the candidates.
    target: i32,
    /// Best first.
    candidates: Vec<Position>,
}

impl Leveller {
    /// Prepares to add `stones` alternating stones, aiming at a score of `lead` for the side that places the first.
    ///
    /// `None` if no legal way was found to add them and leave a game to play.
    pub fn new(
        position: &Position,
        stones: usize,
        lead: i32,
        excluded: &[Point],
        random: &mut impl Rng,
    ) -> Option<Self> {
        let mut candidates: Vec<Position> = Vec::new();
        let mut first_moves = nearby_points(position);
        first_moves.shuffle(random);
        for &first in
            first_moves.iter().filter(|point| !excluded.contains(point)).cycle().take(MOST_CANDIDATES)
        {
            let candidate = extend(position, first, stones, random);
            candidates.extend(candidate.filter(|candidate| !candidates.contains(candidate)));
        }
        let target = if stones.is_multiple_of(2) { lead } else { lead.saturating_neg() };
        (!candidates.is_empty()).then_some(Self { position: position.clone(), target, candidates })
    }

    /// The stones of the best candidate so far.
    pub fn stones(&self) -> Vec<Point> {
        self.candidates[0].stones()[self.position.stones().len()..].iter().map(|stone| stone.point).collect()
    }

    pub fn run(&mut self, engine: &mut Engine, limits: &Limits, stop: &Stop) {
        let (started, time) = (limits.running_stopwatch(), Budget::of(limits).map(|budget| budget.deadline));
        let began = started.restarted();
        let time_left = || time.map(|time| time.saturating_sub(started.elapsed()));
        let all_nodes = limits.nodes.or(time.is_none().then_some(DEFAULT_NODES)).unwrap_or(u64::MAX);
        let (mut spent, mut speed) = (self.favour_best_move(engine), GUESSED_NODES_PER_SECOND);
        while self.candidates.len() > 1 {
            let in_time = time_left().map_or(u64::MAX, |left| (left.as_secs_f64() * speed) as u64);
            let rounds = self.candidates.len().next_power_of_two().ilog2();
            let share = all_nodes.saturating_sub(spent).min(in_time) / u64::from(rounds);
            let nodes = (share / self.candidates.len() as u64).max(FEWEST_NODES);
            let each = Limits { depth: limits.depth, analysing: limits.analysing, ..Limits::nodes(nodes) };
            let mut misses = Vec::new();
            for candidate in self.candidates.iter().take((share / nodes).max(2) as usize) {
                if stop.is_requested() || time_left().is_some_and(|left| left.is_zero()) {
                    break;
                }
                let limits =
                    Limits { move_time: time_left(), stopwatch: Some(started.restarted()), ..each.clone() };
                let Some(report) = engine.search_with(candidate, &limits, stop, |_| {}) else { break };
                spent += report.nodes;
                misses.push(report.score().points().abs_diff(self.target));
            }
            self.keep_better_half(&misses);
            speed = spent as f64 / began.elapsed().as_secs_f64().max(1e-6);
        }
    }

    /// The best move may be the only one that does not lose, so it goes first. Returns the nodes spent.
    fn favour_best_move(&mut self, engine: &mut Engine) -> u64 {
        let given = self.position.stones().len();
        let report = (given > 0).then(|| engine.search(&self.position, &Limits::nodes(FEWEST_NODES)));
        let Some(report) = report.flatten() else { return 0 };
        self.candidates.sort_by_key(|candidate| candidate.stones()[given].point != report.best());
        report.nodes
    }

    /// `misses` are those of the first candidates. The rest, for which there was no time, drop out.
    fn keep_better_half(&mut self, misses: &[u32]) {
        if misses.is_empty() {
            return self.candidates.truncate(1);
        }
        let mut ranked: Vec<_> = misses.iter().zip(self.candidates.drain(..)).collect();
        ranked.sort_by_key(|&(miss, _)| miss);
        self.candidates
            .extend(ranked.into_iter().take(misses.len().div_ceil(2)).map(|(_, candidate)| candidate));
    }
}

fn extend(position: &Position, first: Point, stones: usize, random: &mut impl Rng) -> Option<Position> {
    let mut position = position.clone();
    position.play(first).ok()?;
    for _ in 1..stones {
        position.play(*nearby_points(&position).choose(random)?).ok()?;
    }
    position.outcome().is_none().then_some(position)
}

/// The empty points within reach of a stone, or all of them if there is no stone.
fn nearby_points(position: &Position) -> Vec<Point> {
    let stones = position.stones();
    let is_near = |a: Point, b: Point| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) <= REACH;
    let is_wanted =
        |&point: &Point| stones.is_empty() || stones.iter().any(|stone| is_near(stone.point, point));
    position.empty_points().filter(is_wanted).collect()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::game::Rule;
    use crate::grid::Size;

    #[test]
    fn searched_starts_are_more_level_than_random_ones() {
        let (size, mut engine) = (Size::default(), Engine::new());
        let (mut before, mut after) = (0, 0);
        let imbalance = |stones: Vec<Point>| {
            let position = Position::from_moves(size, Rule::Standard, &stones).unwrap();
            Engine::new().search(&position, &Limits::nodes(10_000)).unwrap().score().points().abs()
        };
        for seed in 0..8 {
            let (empty, mut random) =
                (Position::new(size, Rule::Standard), Xoshiro256PlusPlus::seed_from_u64(seed));
            let mut leveller = Leveller::new(&empty, 3, 0, &[], &mut random).unwrap();
            before += imbalance(leveller.stones());
            leveller.run(&mut engine, &Limits::nodes(100_000), &Stop::new());
            after += imbalance(leveller.stones());
        }
        assert!(2 * after < before, "{after} against {before}");
    }
}
