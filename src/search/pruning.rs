//! When a node or a move is not worth searching.

use super::depth::Depth;
use super::node::{Expect, Node};
use super::parameters::{
    FUTILITY_BASE, FUTILITY_PER_PLY, FUTILITY_PER_PLY_SQUARED, FUTILITY_TRUST, FUTILITY_UNDER_THREAT,
    HALF_TRUSTED_DEPTH, MOVE_COUNT_BASE, MOVE_COUNT_PER_PLY, PRINCIPAL_SURPRISE, RAZOR_BASE, RAZOR_DEPTH,
    RAZOR_PER_PLY, SHORTFALL_SURPRISE, SURPRISE_LIMIT_BASE, SURPRISE_LIMIT_PER_PLY,
};
use super::reductions::by_shortfall;
use crate::eval::Score;

/// Reverse futility pruning: is the side to move so far ahead that some move will surely reach `beta`?
pub fn allows_reverse_futility(estimate: Score, beta: Score, depth: Depth, is_threatened: bool) -> bool {
    let per_ply = FUTILITY_PER_PLY.get() + depth.times(FUTILITY_PER_PLY_SQUARED.get());
    let margin =
        FUTILITY_BASE.get() + depth.times(per_ply) + FUTILITY_UNDER_THREAT.get() * i32::from(is_threatened);
    !beta.is_loss() && estimate - margin >= beta
}

/// The score of a node that reverse futility pruning ends. No move has borne the estimate out, so it claims less.
pub fn reverse_futility_score(estimate: Score, beta: Score) -> Score {
    beta + (estimate.points() - beta.points()) * FUTILITY_TRUST.get() / 128
}

/// The `score` of a node that was searched. Beyond beta it rests on one move's narrow search, so a shallow node claims less.
pub fn tempered(score: Score, node: Node) -> Score {
    if score <= node.beta || score.is_decisive() || node.beta.is_decisive() {
        return score;
    }
    let excess = score.points() - node.beta.points();
    node.beta + excess * node.depth.0 / (node.depth + HALF_TRUSTED_DEPTH.get()).0
}

/// Razoring: is it so far behind that only a win by fours could reach `alpha`?
pub fn allows_razoring(estimate: Score, alpha: Score, depth: Depth) -> bool {
    depth < RAZOR_DEPTH.get()
        && !alpha.is_win()
        && estimate + RAZOR_BASE.get() + depth.times(RAZOR_PER_PLY.get()) <= alpha
}

/// Late-move pruning: is the next move too late in the order, or too unlikely, to be tried?
pub fn allows_late_move_pruning(node: Node, tried: usize, surprise: i32, estimate: Score) -> bool {
    let limit = SURPRISE_LIMIT_BASE.get() + node.depth.times(SURPRISE_LIMIT_PER_PLY.get())
        - by_shortfall(SHORTFALL_SURPRISE.get(), node, estimate)
        + PRINCIPAL_SURPRISE.get() * i32::from(node.expect == Expect::Principal);
    surprise > limit
        || 100 * tried as i32 >= MOVE_COUNT_BASE.get() + node.depth.times(MOVE_COUNT_PER_PLY.get())
}
