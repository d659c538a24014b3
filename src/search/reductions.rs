//! Late move reductions (LMR), and the fractional depth that each kind of move costs.

use super::depth::Depth;
use super::node::{Node, NodeType};
use super::parameters::{
    CUT_NODE_REDUCTION, DEFENCE_COST, DEFENCE_RELIEF, DO_DEEPER_EXTENSION, DO_DEEPER_MARGIN, FOUR_BONUS,
    FOUR_THREE_DEFENCE_COST, IDLE_FOUR_REDUCTION, IMPROVING_RELIEF, LARGEST_IMPROVEMENT, LARGEST_SHORTFALL,
    LATE_MOVE_REDUCTION, ORDINARY_SURPRISE, PV_RELIEF, SHORTFALL_REDUCTION, SURPRISE_REDUCTION, THREE_BONUS,
    THREE_REFUND,
};
use crate::eval::LOGIT_UNITS_PER_BIT;
use crate::eval::Score;
use crate::grid::Cell;
use crate::threats::{Board, Pattern, Pressure, Threat};

/// What a move threatens, as far as the search cares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveKind {
    OpenThree,
    /// A four that makes nothing else.
    IdleFour,
    /// A four that also builds a second line.
    BuildingFour,
    Other,
}

impl MoveKind {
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

    /// The points added to the score of a forcing move. Root moves get none, or the engine would waste its threats.
    pub fn initiative_bonus(self) -> i32 {
        match self {
            Self::OpenThree => THREE_BONUS.get(),
            Self::IdleFour | Self::BuildingFour => FOUR_BONUS.get(),
            Self::Other => 0,
        }
    }
}

/// The features of a node that LMR uses.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub eval: Score,
    pub pressure: Pressure,
    /// How far the static eval has risen since the mover's last turn. Above zero, the node is improving.
    pub improvement: i32,
}

/// The depth that a move uses up. A threat and its defence cost less than a ply, since they branch less.
pub fn cost_of_move(pressure: Pressure, kind: MoveKind) -> Depth {
    let cost = match pressure {
        Pressure::None => Depth::PLY,
        Pressure::FourThree => FOUR_THREE_DEFENCE_COST.get(),
        Pressure::WinningFour | Pressure::Five => DEFENCE_COST.get(),
    };
    if kind == MoveKind::OpenThree { cost - THREE_REFUND.get() } else { cost }
}

/// The LMR of a move that comes after `tried` others.
pub fn reduction(node: Node, tried: usize, surprise: i32, kind: MoveKind, outlook: Outlook) -> Depth {
    let Outlook { eval, pressure, improvement } = outlook;
    let lateness = log2_in_16ths(node.depth.whole_plies()) * log2_in_16ths(tried + 1);
    let mut reduction = Depth(LATE_MOVE_REDUCTION.get().0 * lateness / (16 * 16));
    reduction +=
        Depth(SURPRISE_REDUCTION.get().0 * (surprise - ORDINARY_SURPRISE.get()) / LOGIT_UNITS_PER_BIT);
    reduction += Depth(by_shortfall(SHORTFALL_REDUCTION.get().0, node, eval));
    let improvement = improvement.clamp(-LARGEST_IMPROVEMENT.get(), LARGEST_IMPROVEMENT.get());
    reduction -= Depth(IMPROVING_RELIEF.get().0 * improvement / LARGEST_IMPROVEMENT.get());
    if kind == MoveKind::IdleFour {
        reduction += IDLE_FOUR_REDUCTION.get();
    }
    if pressure != Pressure::None {
        reduction -= DEFENCE_RELIEF.get();
    }
    match node.node_type {
        NodeType::Pv => reduction -= PV_RELIEF.get(),
        NodeType::Cut => reduction += CUT_NODE_REDUCTION.get(),
        NodeType::All => {}
    }
    reduction.max(Depth::ZERO)
}

/// "Do deeper" and "do shallower": adjusts the depth of a re-search by how far the reduced `score` beat alpha.
pub fn research_extension(node: Node, score: Score) -> Depth {
    let lead = (score.points() - node.alpha.points()).min(3 * DO_DEEPER_MARGIN.get());
    Depth(DO_DEEPER_EXTENSION.get().0 * (lead - DO_DEEPER_MARGIN.get()) / DO_DEEPER_MARGIN.get())
}

/// From `most` for an eval far below alpha, to minus that for one far above.
pub fn by_shortfall(most: i32, node: Node, eval: Score) -> i32 {
    let shortfall =
        (node.alpha.points() - eval.points()).clamp(-LARGEST_SHORTFALL.get(), LARGEST_SHORTFALL.get());
    most * shortfall / LARGEST_SHORTFALL.get()
}

/// Interpolated linearly between powers of two, so that no platform's logarithm can change the search.
fn log2_in_16ths(number: usize) -> i32 {
    let number = number.max(1) as i32;
    let whole = number.ilog2() as i32;
    16 * whole + ((16 * number) >> whole) - 16
}
