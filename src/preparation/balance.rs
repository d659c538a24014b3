//! Random openings that favour neither side.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::{Engine, Limits};
use crate::eval::{Evaluator, Weights};
use crate::game::{Position, Rule};
use crate::grid::{Point, Size};
use crate::threats::Board;

const STONES: std::ops::RangeInclusive<usize> = 3..=7;
/// How far the stones stray from the middle of their cluster.
const SPREAD: std::ops::RangeInclusive<i32> = 2..=4;
/// A match learns most from openings that either colour may win. Most candidates fail the first sieve.
const EVEN: [Sieve; 3] = [Sieve::new(256, 100), Sieve::new(1500, 60), Sieve::new(8000, 40)];
/// A network must learn to judge a lead too.
const VARIED: [Sieve; 3] = [Sieve::new(256, 250), Sieve::new(1500, 160), Sieve::new(6000, 120)];
/// The candidate for an even opening is the best of this many clusters, among those whose eval is within the margin.
const GLANCES: usize = 48;
const GLANCE_MARGIN: i32 = 80;
/// After this many candidates the best so far is taken, as some boards have no balanced opening.
const MOST_CANDIDATES: usize = 200;

/// A search, and the largest score that it lets through.
struct Sieve {
    nodes: u64,
    margin: i32,
}

impl Sieve {
    const fn new(nodes: u64, margin: i32) -> Self {
        Self { nodes, margin }
    }
}

/// The moves of an opening that short searches find even. The same `seed` gives the same opening.
///
/// Its stones form a cluster anywhere on the board, edges and corners included.
pub fn balanced_opening(size: Size, rule: Rule, seed: u64) -> Vec<Point> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    sifted(&mut Engine::new(), &EVEN, || lively_cluster(size, rule, &mut random))
}

/// The moves of a roughly even opening for self-play, judged by `engine` in searches of at most `most_nodes`.
pub fn varied_opening(engine: &mut Engine, size: Size, rule: Rule, seed: u64, most_nodes: u64) -> Vec<Point> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let sieves = &VARIED[..VARIED.partition_point(|sieve| sieve.nodes <= most_nodes)];
    sifted(engine, sieves, || random_cluster(size, rule, &mut random))
}

fn sifted(engine: &mut Engine, sieves: &[Sieve], mut candidate: impl FnMut() -> Position) -> Vec<Point> {
    let mut best = (None, Vec::new());
    for _ in 0..MOST_CANDIDATES {
        let position = candidate();
        let is_even = |sieve: &&Sieve| {
            let report = engine.search(&position, &Limits::nodes(sieve.nodes));
            report.is_some_and(|report| report.score().points().abs() <= sieve.margin)
        };
        let passed = Some(sieves.iter().take_while(is_even).count());
        if passed > best.0 {
            best = (passed, position.stones().iter().map(|stone| stone.point).collect());
        }
        if passed == Some(sieves.len()) {
            break;
        }
    }
    best.1
}

/// A cluster that looks even, and is unlikely to be drawn. Dead positions pass the sieves most easily, and their
/// pairs of draws say nothing of the players.
fn lively_cluster(size: Size, rule: Rule, random: &mut impl Rng) -> Position {
    let weights = Weights::embedded();
    let dullness = |position: &Position| {
        let board = Board::<8>::new(position);
        let mut evaluator = Evaluator::new(&weights, &board);
        let excess = (evaluator.evaluate(&board).0.points().abs() - GLANCE_MARGIN).max(0);
        (excess, evaluator.draw_chance(&board).map(|chance| (1000.0 * chance) as u32))
    };
    (0..GLANCES).map(|_| random_cluster(size, rule, random)).min_by_key(dullness).expect("there are clusters")
}

fn random_cluster(size: Size, rule: Rule, random: &mut impl Rng) -> Position {
    let mut position = Position::new(size, rule);
    let (stones, spread) = (random.random_range(STONES), random.random_range(SPREAD));
    let middle = [size.width(), size.height()].map(|side| random.random_range(1..i32::from(side) - 1));
    while position.stones().len() < stones {
        let [x, y] = middle.map(|middle| middle + random.random_range(-spread..=spread));
        if let Some(point) = size.point(x, y).filter(|&point| position.check(point).is_ok()) {
            position.play(point).expect("the move was checked");
        }
    }
    position
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn openings_are_legal_varied_and_repeatable() {
        for (rule, size) in Rule::ALL.into_iter().zip(["15", "5", "15", "22x6", "20"]) {
            let size = size.parse().unwrap();
            let opening = balanced_opening(size, rule, 1);
            let mut position = Position::new(size, rule);
            assert_eq!(opening.iter().try_for_each(|&point| position.play(point)), Ok(()));
            assert!(STONES.contains(&opening.len()));
            assert_eq!(opening, balanced_opening(size, rule, 1));
            assert_ne!(opening, balanced_opening(size, rule, 2));
        }
    }
}
