//! Turns labelled positions and self-play games into the inputs and targets of training.

use std::collections::BTreeMap;
use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::game::{Detour, ScoredMove, SelfPlayGame};
use super::labels::{Row, games};
use crate::eval::Score;
use crate::eval::nnue::{Features, Featuriser, MOST_NODES};
use crate::game::{Colour, Outcome, Position};
use crate::grid::{Bitboard, Cell, Point};
use crate::threats::Board;

/// Wide enough for any board.
const WORDS: usize = 8;
/// Each sample to learn from gets one of these limits on its nodes, so the network serves any of them. Those above
/// [`MOST_NODES`] make that one the commonest.
const NODE_LIMITS: Range<usize> = 26..58;
/// A teacher learns from quick games, whose results are nearer to even than those of good play.
const LABEL_SHARPENING: f32 = 1.25;
/// The λ of TD(λ) along a teacher's best moves. A later position has seen more, and has other errors.
const LABEL_LAMBDA: f32 = 0.5;
/// Stands for a proved result.
const LARGEST_LOGIT: f32 = 12.0;
/// The search finds wins by fours by itself, so the network need not spend much on telling them from near misses.
const PROVED_WEIGHT: f32 = 0.3;

pub struct Sample {
    pub features: Features,
    /// The best move, as an index of the features' moves. A lost position has none.
    pub best: Option<usize>,
    /// The target of the eval, from 0 to 1, and how much it counts.
    pub expected_score: f32,
    pub weight: f32,
    /// The score in points that a deeper look gave, which the uncertainty is to foresee.
    pub deeper_points: f32,
    /// The chance of a draw, if it is known.
    pub draw: Option<f32>,
}

/// A board, with what it takes to make samples of its positions.
struct Sampler {
    board: Board<WORDS>,
    featuriser: Featuriser,
    /// Draws the limits on nodes. Without it, samples have all that the engine may have.
    random: Option<SplitMix64>,
}

impl Sampler {
    fn new(position: &Position, seed: Option<u64>) -> Self {
        let board = Board::new(position);
        Self { featuriser: Featuriser::new(&board), board, random: seed.map(SplitMix64::seed_from_u64) }
    }

    /// `None` where the search would ask for no eval.
    fn sample(&mut self, best: Option<Point>, deeper_points: f32) -> Option<Sample> {
        let board = &mut self.board;
        if board.verdict().is_some() || board.blocks().is_some() {
            return None;
        }
        let moves = board.legal(board.sensible_moves().1);
        let node_limit = self.random.as_mut().map_or(MOST_NODES, |random| random.random_range(NODE_LIMITS));
        let features = self.featuriser.features(board, moves, node_limit);
        let is_best = |cell: Cell| Some(Bitboard::<WORDS>::point(cell)) == best;
        let best = features.moves.iter().position(|each| is_best(each.cell));
        let expected_score = sigmoid(deeper_points / Score::POINTS_PER_LOGIT);
        Some(Sample { features, best, expected_score, weight: 1.0, deeper_points, draw: None })
    }
}

/// A sample for each labelled row of a block. Samples to learn from need a `seed`, and those held out have none.
pub fn of_labels(rows: &[Row], seed: Option<u64>) -> Vec<Sample> {
    let (mut samples, mut samplers) = (Vec::new(), BTreeMap::new());
    for game in games(rows) {
        let start = || Sampler::new(&game[0].start().expect("the game was checked"), seed);
        let sampler = samplers.entry(game[0].last_move).or_insert_with(start);
        for (row, target) in game.iter().zip(label_targets(game)).skip(1) {
            (usize::from(row.stones) - 1..sampler.board.ply()).for_each(|_| sampler.board.undo());
            let [last, best] = [row.last_move, row.best_move].map(|[x, y]| Point::new(x, y));
            sampler.board.play(Bitboard::<WORDS>::cell(last));
            let Some(target) = target.filter(|_| row.value != Row::UNLABELLED) else { continue };
            let logit = (target / (1.0 - target)).ln().clamp(-LARGEST_LOGIT, LARGEST_LOGIT);
            samples.extend(sampler.sample(Some(best), logit * Score::POINTS_PER_LOGIT).map(|sample| {
                Sample {
                    weight: if row.value == Row::PROVED_WIN { PROVED_WEIGHT } else { 1.0 },
                    draw: Some(f32::from(row.draw) / 255.0),
                    ..sample
                }
            }));
        }
    }
    samples
}

/// Each row's expected score. Where the best or the only move has a row too, part of it comes from there.
fn label_targets(game: &[Row]) -> Vec<Option<f32>> {
    let (mut line, mut parents) = (Vec::new(), Vec::new());
    for (index, row) in game.iter().enumerate() {
        line.truncate(row.stones.into());
        parents.push(line.last().copied());
        line.push(index);
    }
    // Until a row's turn comes, it holds what its child says.
    let mut targets = vec![None; game.len()];
    for (index, row) in game.iter().enumerate().rev() {
        let own = sigmoid(LABEL_SHARPENING * f32::from(row.value) / Row::STEPS_PER_LOGIT);
        targets[index] = match (row.value, targets[index]) {
            (Row::UNLABELLED, later) => later,
            (Row::PROVED_WIN, _) => Some(1.0),
            (_, later) => Some(own + LABEL_LAMBDA * (later.unwrap_or(own) - own)),
        };
        let follows = |&parent: &usize| {
            game[parent].value == Row::UNLABELLED || game[parent].best_move == row.last_move
        };
        if let Some(parent) = parents[index].filter(follows) {
            targets[parent] = targets[index].map(|target| 1.0 - target);
        }
    }
    targets
}

/// A sample for each position of `game` and its detours. `lambda` is that of TD(λ): 0 for a position's own score, 1 for the result.
pub fn of_self_play(game: &SelfPlayGame, lambda: f32, seed: Option<u64>) -> Vec<Sample> {
    let of_detour = |detour: &Detour| along(&game.start_of(detour), &detour.moves, None, lambda, seed);
    let mut samples = along(&game.start(), &game.moves, Some(game.outcome), lambda, seed);
    samples.extend(game.detours.iter().flat_map(of_detour));
    samples
}

/// Without an `outcome`, TD(λ) starts from the last score.
fn along(
    start: &Position,
    moves: &[ScoredMove],
    outcome: Option<Outcome>,
    lambda: f32,
    seed: Option<u64>,
) -> Vec<Sample> {
    let for_black = |turn: Colour, score: f32| if turn == Colour::Black { score } else { 1.0 - score };
    let (mut sampler, mut samples, mut last_score) = (Sampler::new(start, seed), Vec::new(), 0.5);
    for &(point, points) in moves {
        let (score, turn) = (Score::from_stored(points, 0), sampler.board.turn());
        let sample = sampler.sample((!score.is_loss()).then_some(point), points.into());
        samples.extend(sample.map(|sample| (sample, turn, score.is_decisive())));
        last_score = for_black(turn, score.winning_chance() as f32);
        sampler.board.play(Bitboard::<WORDS>::cell(point));
    }
    let mut blacks_score = match outcome {
        Some(Outcome::Win(winner)) => f32::from(winner == Colour::Black),
        Some(Outcome::Draw) => 0.5,
        None => last_score,
    };
    for (sample, turn, is_decisive) in samples.iter_mut().rev() {
        if !*is_decisive {
            sample.expected_score += lambda * (for_black(*turn, blacks_score) - sample.expected_score);
        }
        blacks_score = for_black(*turn, sample.expected_score);
        sample.draw = outcome.map(|outcome| f32::from(outcome == Outcome::Draw));
    }
    samples.into_iter().map(|(sample, ..)| sample).collect()
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
