//! Visits the moves of every variation.

use super::Record;
use super::node::{Move, Node, NodeId};
use crate::game::Position;
use crate::grid::Point;

impl Record {
    /// Calls `visit` with each move that is played among fewer than `stones` stones: the position, the point, and
    /// whether it is on the main line. A line ends at a pass, a move out of turn, a foul or a late set-up.
    pub(crate) fn for_each_move(&self, stones: usize, mut visit: impl FnMut(&Position, Point, bool)) {
        // A node, the position before it, whether it is on the main line, and whether a move came before it.
        let mut pending =
            vec![(NodeId::ROOT, Position::new(self.size(), self.rule.unwrap_or_default()), true, false)];
        while let Some((id, mut position, is_main_line, has_begun)) = pending.pop() {
            let node = self.node(id);
            if let Some(sibling) = node.next_sibling {
                pending.push((sibling, position.clone(), false, has_begun));
            }
            if !continues_play(node, &position, has_begun) || position.stones().len() >= stones {
                continue;
            }
            if let Some(stone) = node.stone() {
                visit(&position, stone.point, is_main_line);
            }
            node.apply(&mut position);
            if let Some(child) = node.first_child {
                pending.push((child, position, is_main_line, has_begun || node.played.is_some()));
            }
        }
    }
}

fn continues_play(node: &Node, position: &Position, has_begun: bool) -> bool {
    match node.played {
        Some(Move::Stone(stone)) => stone.colour == position.turn() && position.check(stone.point).is_ok(),
        Some(Move::Pass(_)) => false,
        None => !has_begun || node.details().setup.is_empty(),
    }
}
