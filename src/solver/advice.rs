//! Asks the engine for the attacker's move.
//!
//! The lower the score, the larger the proof, and the more a better move saves. So the search is as long as its own
//! score calls for.

use super::run::Run;
use crate::engine::{Engine, Limits, Line};
use crate::game::Position;
use crate::grid::Point;
use crate::prover::Shortage;

/// The nodes for a score of `SURE_SCORE` or more, and the points by which they grow by a factor of e below it.
const FEWEST_NODES: f32 = 2000.0;
const SURE_SCORE: f32 = 2200.0;
const SCORE_SCALE: f32 = 300.0;
/// Below this score, a longer search would cost more than it is likely to save.
const HARD_SCORE: f32 = 600.0;
/// A position of fewer stones than this has a larger proof than its score suggests, by this factor for each.
const EARLY_STONES: i32 = 8;
const EARLY_GROWTH: f32 = 1.4;
const GROWTH: u64 = 3;
/// A longer search scores several moves. With one line, it would stay with the first that wins, however narrowly.
const SHORT_NODES: u64 = 30_000;
const LINES: usize = 4;

/// A move, with its score from a search of so many nodes.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    pub attack: Point,
    pub score: i32,
    pub nodes: u64,
}

/// The length of the search that a `score` calls for. Each unit of `effort` doubles it.
pub fn nodes_for(score: i32, effort: u32) -> u64 {
    let shortfall = SURE_SCORE - (score as f32).clamp(HARD_SCORE, SURE_SCORE);
    (FEWEST_NODES * (shortfall / SCORE_SCALE).exp() * (effort as f32).exp2()) as u64
}

impl<const WORDS: usize> Run<'_, WORDS> {
    /// The best move that is not `excluded`, if there is any.
    pub fn advise(
        &self,
        engine: &mut Engine,
        position: &Position,
        excluded: &[Point],
        effort: u32,
    ) -> Result<Option<Advice>, Shortage> {
        let mut nodes = nodes_for(i32::MAX, effort);
        let stones = position.stones().len().max(2) as i32;
        let earliness = EARLY_GROWTH.powi((EARLY_STONES - stones).max(0));
        loop {
            let Some(&best) = self.rank(engine, position, excluded, nodes)?.first() else { return Ok(None) };
            let wanted = (earliness * nodes_for(best.score, effort) as f32) as u64;
            // A search that ends by itself has nothing left to find.
            if 2 * nodes > wanted || best.nodes < nodes {
                return Ok(Some(best));
            }
            nodes = wanted.min(GROWTH * nodes);
        }
    }

    /// The best moves after a search of `nodes`, out of those that are legal, not `excluded` and not lost.
    pub fn rank(
        &self,
        engine: &mut Engine,
        position: &Position,
        excluded: &[Point],
        nodes: u64,
    ) -> Result<Vec<Advice>, Shortage> {
        let (left, is_long) = (self.limits_left()?, nodes > SHORT_NODES);
        let limits = Limits {
            nodes: Some(left.nodes.map_or(nodes, |left| left.min(nodes))),
            // Against the clock, the engine would not score a forced move.
            move_time: left.time.filter(|_| is_long),
            stopwatch: left.stopwatch,
            // On an empty board, one line is the centre, whose symmetry leaves the fewest replies.
            lines: if is_long && !position.stones().is_empty() { LINES } else { 1 },
            excluded: excluded.to_vec(),
            ..Limits::default()
        };
        let Some(report) = engine.search_with(position, &limits, self.stop, |_| {}) else {
            return Ok(Vec::new());
        };
        self.count(report.nodes);
        // A limit of the whole run may have cut the search short.
        self.limits_left()?;
        let is_usable = |&&Line { score, ref moves, .. }: &&Line| {
            !score.is_loss() && !excluded.contains(&moves[0]) && position.check(moves[0]).is_ok()
        };
        let advice =
            |line: &Line| Advice { attack: line.moves[0], score: line.score.points(), nodes: report.nodes };
        Ok(report.lines.iter().filter(is_usable).map(advice).collect())
    }
}
