//! Adds stones so that a position comes out level, or at a given score.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::allowance::{Allowance, FEWEST_NODES};
use crate::engine::{Engine, Limits, Report, Stop};
use crate::game::Position;
use crate::grid::Point;

pub(super) const MOST_CANDIDATES: usize = 128;
/// How far a new stone may lie from the others.
const REACH: u8 = 3;
/// The most even moves are found among this many more, since a long search changes their order.
const SPARE_MOVES: usize = 2;

/// Finds the `limits.lines` moves whose scores are nearest to even, the most even first.
///
/// There is no report only if the board is full.
///
/// ```
/// use fivefold::engine::{Engine, Limits, Stop};
/// use fivefold::game::{Position, Rule};
/// use fivefold::grid::Size;
/// use fivefold::preparation::even_moves;
///
/// let size = Size::square(15)?;
/// let position = Position::from_moves(size, Rule::Renju, &size.parse_points("h8h9")?)?;
/// let report = even_moves(&mut Engine::new(), &position, &Limits::nodes(100_000), &Stop::new());
/// assert!(report.expect("the board is not full").score().points().abs() < 150);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn even_moves(engine: &mut Engine, position: &Position, limits: &Limits, stop: &Stop) -> Option<Report> {
    let limits = Limits { stopwatch: Some(limits.running_stopwatch()), ..limits.clone() };
    let (wanted, first_half, mut random) =
        (limits.lines.max(1), limits.halved(), engine.random_for(position));
    let mut rest = Limits { nodes: first_half.nodes, ..limits.clone() };
    if let Some(mut leveller) = Leveller::new(position, 1, 0, &limits.excluded, &mut random) {
        leveller.keep(wanted + SPARE_MOVES, &mut Allowance::new(engine, &first_half, stop));
        let moves: Vec<_> = leveller
            .candidates
            .iter()
            .map(|candidate| candidate.stones()[position.stones().len()].point)
            .collect();
        let is_kept = |&point: &Point| position.images(point).any(|image| moves.contains(&image));
        rest.excluded.extend(position.size().points().filter(|point| !is_kept(point)));
        rest.lines = moves.len();
    }
    let mut report = engine.search_with(position, &rest, stop, |_| {})?;
    report.lines.sort_by_key(|line| line.score.points().abs());
    report.lines.truncate(wanted);
    Some(report)
}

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
        let first_moves = nearby_points(position).into_iter().filter(|point| !excluded.contains(point));
        for first in
            distinct(position, first_moves.collect(), random).into_iter().cycle().take(MOST_CANDIDATES)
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
        self.keep(1, &mut Allowance::new(engine, limits, stop));
    }

    fn keep(&mut self, wanted: usize, allowance: &mut Allowance) {
        // The best move may be the only one that does not lose, so it goes first.
        let best = allowance.search(&self.position, FEWEST_NODES, 1, &[])[0].moves[0];
        let (best, given): (Vec<_>, _) = (self.position.images(best).collect(), self.position.stones().len());
        self.candidates.sort_by_key(|candidate| !best.contains(&candidate.stones()[given].point));
        self.candidates =
            allowance.select(self.candidates.clone(), wanted, 0, |allowance, candidate, nodes| {
                let score = allowance.search(candidate, nodes, 1, &[])[0].score.points();
                -score.saturating_sub(self.target).saturating_abs()
            });
    }
}

/// One of each set of mirror images among `points`, in random order.
pub(super) fn distinct(position: &Position, mut points: Vec<Point>, random: &mut impl Rng) -> Vec<Point> {
    let (symmetries, mut kept): (Vec<_>, Vec<Point>) = (position.symmetries().collect(), Vec::new());
    points.shuffle(random);
    for point in points {
        if !symmetries.iter().any(|symmetry| kept.contains(&symmetry.apply(point, position.size()))) {
            kept.push(point);
        }
    }
    kept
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
pub(super) fn nearby_points(position: &Position) -> Vec<Point> {
    let stones = position.stones();
    let is_wanted =
        |&point: &Point| stones.is_empty() || stones.iter().any(|stone| stone.point.distance(point) <= REACH);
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
