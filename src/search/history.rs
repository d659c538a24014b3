//! What this search has learned about moves, to correct the policy.

use super::depth::Depth;
use super::parameters::{HISTORY_LOGIT, HISTORY_STEP, KILLER_LOGIT, MAX_PLY};
use crate::eval::Logit;
use crate::game::{ByColour, Colour};
use crate::grid::{Cell, CellMap};

/// Merits stay within this of zero.
const RANGE: i32 = 1024;

pub struct History {
    merits: ByColour<CellMap<i16>>,
    /// The last move to cause a cut-off at each ply.
    killers: [Option<Cell>; MAX_PLY],
}

impl History {
    pub fn new() -> Self {
        Self { merits: ByColour::from_fn(|_| CellMap::filled(0)), killers: [None; MAX_PLY] }
    }

    /// What to add to the logit of each move.
    pub fn bonuses(&self, colour: Colour, ply: usize) -> impl Fn(Cell) -> Logit {
        let (merits, killer) = (&self.merits[colour], self.killers[ply]);
        move |cell| {
            KILLER_LOGIT * i32::from(killer == Some(cell))
                + ((i32::from(merits[cell]) * HISTORY_LOGIT) >> RANGE.ilog2())
        }
    }

    /// Rewards the move that caused a cut-off, at the expense of those tried before it.
    pub fn record_cutoff(&mut self, colour: Colour, ply: usize, depth: Depth, best: Cell, failed: &[Cell]) {
        let step = (depth + Depth::PLY).times(HISTORY_STEP).min(RANGE / 4);
        self.killers[ply] = Some(best);
        self.adjust(colour, best, step);
        failed.iter().for_each(|&cell| self.adjust(colour, cell, -step));
    }

    /// A merit moves less the nearer it is to the end of its range.
    fn adjust(&mut self, colour: Colour, cell: Cell, step: i32) {
        let merit = &mut self.merits[colour][cell];
        *merit += (step - i32::from(*merit) * step.abs() / RANGE) as i16;
    }
}
