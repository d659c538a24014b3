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
    /// Adds a move, or with no point a pass, unless it follows `tip` already. The point must be empty there.
    pub(crate) fn grow(&mut self, tip: Tip, colour: Colour, point: Option<Point>) -> Tip {
        let played = point.map_or(Move::Pass(colour), |point| Move::Stone(Stone { point, colour }));
        Tip(self.child_playing(tip.0, played))
    }

    /// Adds these moves from the root.
    pub(crate) fn grow_line(&mut self, stones: &[Stone]) -> Tip {
        stones.iter().fold(Tip::ROOT, |tip, stone| self.grow(tip, stone.colour, Some(stone.point)))
    }

    pub(crate) fn notes_at(&mut self, tip: Tip) -> &mut Notes {
        &mut self.node_mut(tip.0).details_mut().notes
    }
}
