//! How much depth each move uses up.

use super::depth::Depth;
use super::node::{Expect, Node};
use super::parameters::{
    CUT_NODE_REDUCTION, DEFENCE_COST, DEFENCE_RELIEF, FOUR_BONUS, GUARD_COST, IDLE_FOUR_REDUCTION,
    LARGEST_SHORTFALL, LARGEST_TREND, LATE_MOVE_REDUCTION, LEAD_EXTENSION, ORDINARY_SURPRISE,
    PRINCIPAL_RELIEF, SHORTFALL_REDUCTION, SURPRISE_REDUCTION, THREE_BONUS, THREE_REFUND, TREND_RELIEF,
    USUAL_LEAD,
};
use crate::eval::Score;
use crate::eval::table::LOGIT_UNITS_PER_BIT;
use crate::grid::Cell;
use crate::threats::{Board, Pattern, Pressure, Threat};

/// What a move threatens, as far as the search cares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Force {
    OpenThree,
    IdleFour,
    BuildingFour,
    Other,
}

impl Force {
    pub fn of<const WORDS: usize>(board: &Board<WORDS>, cell: Cell) -> Self {
        let makes_three =
            || board.shape(cell).patterns(board.turn()).all().into_iter().any(Pattern::is_open_three);
        match board.threat(cell, board.turn()) {
            Threat::Four => Self::IdleFour,
            Threat::FourPlus | Threat::FourThree | Threat::WinningFour => Self::BuildingFour,
            Threat::Quiet | Threat::DoubleThree if makes_three() => Self::OpenThree,
            _ => Self::Other,
        }
    }

    /// The points that a move gets for keeping the initiative. The root gives none, so no threat is spent to earn them.
    pub fn bonus(self) -> i32 {
        match self {
            Self::OpenThree => THREE_BONUS.get(),
            Self::IdleFour | Self::BuildingFour => FOUR_BONUS.get(),
            Self::Other => 0,
        }
    }
}

/// How things stand for the side to move.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub estimate: Score,
    pub pressure: Pressure,
    /// The points that it has gained since its last turn.
    pub trend: i32,
}

/// The fewer choices a threat leaves, the less it costs to make it and to look at them.
pub fn cost_of_move(pressure: Pressure, force: Force) -> Depth {
    let cost = match pressure {
        Pressure::None => Depth::PLY,
        Pressure::FourThree => GUARD_COST.get(),
        Pressure::WinningFour | Pressure::Five => DEFENCE_COST.get(),
    };
    if force == Force::OpenThree { cost - THREE_REFUND.get() } else { cost }
}

/// What a move loses on top of its cost when `tried` others came before it, until it proves to be good.
pub fn reduction(node: Node, tried: usize, surprise: i32, force: Force, outlook: Outlook) -> Depth {
    let Outlook { estimate, pressure, trend } = outlook;
    let lateness = log2_in_16ths(node.depth.whole_plies()) * log2_in_16ths(tried + 1);
    let mut reduction = Depth(LATE_MOVE_REDUCTION.get().0 * lateness / (16 * 16));
    reduction +=
        Depth(SURPRISE_REDUCTION.get().0 * (surprise - ORDINARY_SURPRISE.get()) / LOGIT_UNITS_PER_BIT);
    reduction += Depth(by_shortfall(SHORTFALL_REDUCTION.get().0, node, estimate));
    let trend = trend.clamp(-LARGEST_TREND.get(), LARGEST_TREND.get());
    reduction -= Depth(TREND_RELIEF.get().0 * trend / LARGEST_TREND.get());
    if force == Force::IdleFour {
        reduction += IDLE_FOUR_REDUCTION.get();
    }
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

/// The change of depth for the second search of a reduced move that has passed its test with `score`.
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
