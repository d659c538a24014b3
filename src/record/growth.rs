//! Grows a record's tree at many places in turn.

use super::node::{Move, NodeId};
use super::{Notes, Record};
use crate::game::{Colour, Stone};
use crate::grid::Point;

/// A node below which a line can grow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tip(NodeId);

impl Tip {
    pub const ROOT: Self = Self(NodeId::ROOT);
}

impl Record {
    /// Adds a move, or with no point a pass, after any that follow `tip` already. The point must be empty there.
    pub(crate) fn grow(&mut self, tip: Tip, colour: Colour, point: Option<Point>) -> Tip {
        let played = point.map_or(Move::Pass(colour), |point| Move::Stone(Stone { point, colour }));
        Tip(self.add_node(tip.0, Some(played)))
    }

    pub(crate) fn notes_at(&mut self, tip: Tip) -> &mut Notes {
        &mut self.node_mut(tip.0).details_mut().notes
    }
}
