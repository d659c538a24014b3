//! Forward pruning: reverse futility pruning (RFP), razoring and late move pruning (LMP).

use super::depth::Depth;
use super::node::{Node, NodeType};
use super::parameters::{
    FAIL_HIGH_HALF_DEPTH, FUTILITY_BASE, FUTILITY_PER_PLY, FUTILITY_PER_PLY_SQUARED, FUTILITY_TRUST,
    FUTILITY_UNDER_THREAT, MOVE_COUNT_BASE, MOVE_COUNT_PER_PLY, PV_SURPRISE, RAZOR_BASE, RAZOR_DEPTH,
    RAZOR_PER_PLY, SHORTFALL_SURPRISE, SURPRISE_LIMIT_BASE, SURPRISE_LIMIT_PER_PLY,
};
use super::reductions::by_shortfall;
use crate::eval::Score;

/// Reverse futility pruning: is the side to move so far ahead that some move will surely reach `beta`?
pub fn allows_reverse_futility_pruning(eval: Score, beta: Score, depth: Depth, is_threatened: bool) -> bool {
    let per_ply = FUTILITY_PER_PLY.get() + depth.times(FUTILITY_PER_PLY_SQUARED.get());
    let margin =
        FUTILITY_BASE.get() + depth.times(per_ply) + FUTILITY_UNDER_THREAT.get() * i32::from(is_threatened);
    !beta.is_loss() && eval - margin >= beta
}

/// The score of a node that reverse futility pruning ends. No search backs the eval, so it is moved towards beta.
pub fn reverse_futility_score(eval: Score, beta: Score) -> Score {
    beta + (eval.points() - beta.points()) * FUTILITY_TRUST.get() / 128
}

/// Moves a fail-high `score` towards beta, the more so at low depth, since it rests on the search of only one move.
pub fn soften_fail_high(score: Score, node: Node) -> Score {
    if score <= node.beta || score.is_decisive() || node.beta.is_decisive() {
        return score;
    }
    let excess = score.points() - node.beta.points();
    node.beta + excess * node.depth.0 / (node.depth + FAIL_HIGH_HALF_DEPTH.get()).0
}

/// Razoring: is it so far behind that only a VCF could reach `alpha`?
pub fn allows_razoring(eval: Score, alpha: Score, depth: Depth) -> bool {
    depth < RAZOR_DEPTH.get()
        && !alpha.is_win()
        && eval + RAZOR_BASE.get() + depth.times(RAZOR_PER_PLY.get()) <= alpha
}

/// Late move pruning: is the next move too late in the order, or too unlikely under the policy, to be tried?
pub fn allows_late_move_pruning(node: Node, tried: usize, surprise: i32, eval: Score) -> bool {
    let limit = SURPRISE_LIMIT_BASE.get() + node.depth.times(SURPRISE_LIMIT_PER_PLY.get())
        - by_shortfall(SHORTFALL_SURPRISE.get(), node, eval)
        + PV_SURPRISE.get() * i32::from(node.node_type == NodeType::Pv);
    surprise > limit
        || 100 * tried as i32 >= MOVE_COUNT_BASE.get() + node.depth.times(MOVE_COUNT_PER_PLY.get())
}
