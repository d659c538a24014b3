//! How much depth each move uses up.

use super::depth::Depth;
use super::node::{Expect, Node};
use super::parameters::{
    CUT_NODE_REDUCTION, DEFENCE_COST, DEFENCE_RELIEF, GUARD_COST, LARGEST_SHORTFALL, LATE_MOVE_REDUCTION,
    LEAD_EXTENSION, ORDINARY_SURPRISE, PRINCIPAL_RELIEF, SHORTFALL_REDUCTION, SURPRISE_REDUCTION, USUAL_LEAD,
};
use crate::eval::Score;
use crate::eval::table::LOGIT_UNITS_PER_BIT;
use crate::threats::Pressure;

/// The fewer choices a threat leaves, the less it costs to look at them.
pub fn cost_of_move(pressure: Pressure) -> Depth {
    match pressure {
        Pressure::None => Depth::PLY,
        Pressure::FourThree => GUARD_COST.get(),
        Pressure::WinningFour | Pressure::Five => DEFENCE_COST.get(),
    }
}

/// What a move loses on top of its cost when `tried` others came before it, until it proves to be good.
pub fn reduction(node: Node, tried: usize, surprise: i32, estimate: Score, pressure: Pressure) -> Depth {
    let lateness = log2_in_16ths(node.depth.whole_plies()) * log2_in_16ths(tried + 1);
    let mut reduction = Depth(LATE_MOVE_REDUCTION.get().0 * lateness / (16 * 16));
    reduction +=
        Depth(SURPRISE_REDUCTION.get().0 * (surprise - ORDINARY_SURPRISE.get()) / LOGIT_UNITS_PER_BIT);
    reduction += Depth(by_shortfall(SHORTFALL_REDUCTION.get().0, node, estimate));
    if pressure != Pressure::None {
        reduction -= DEFENCE_RELIEF.get();
    }
    match node.expect {
        Expect::Principal => reduction -= PRINCIPAL_RELIEF.get(),
        Expect::Cut => reduction += CUT_NODE_REDUCTION.get(),
        Expect::All => {}
    }
    reduction.max(Depth::ZERO)
}

/// The change of depth for the second search of a reduced move that has beaten alpha with `score`.
pub fn extension_for_lead(node: Node, score: Score) -> Depth {
    let lead = (score.points() - node.alpha.points()).min(3 * USUAL_LEAD.get());
    Depth(LEAD_EXTENSION.get().0 * (lead - USUAL_LEAD.get()) / USUAL_LEAD.get())
}

/// From `most` for an estimate far below alpha, to minus that for one far above.
pub fn by_shortfall(most: i32, node: Node, estimate: Score) -> i32 {
    let shortfall =
        (node.alpha.points() - estimate.points()).clamp(-LARGEST_SHORTFALL.get(), LARGEST_SHORTFALL.get());
    most * shortfall / LARGEST_SHORTFALL.get()
}

/// Interpolated linearly between powers of two, so that no platform's logarithm can change the search.
fn log2_in_16ths(number: usize) -> i32 {
    let number = number.max(1) as i32;
    let whole = number.ilog2() as i32;
    16 * whole + ((16 * number) >> whole) - 16
}
