//! The search of one move. A node's first move gets the full window, and each later one up to three searches:
//!
//! 1. A null-window search at reduced depth (LMR).
//! 2. If that comes close to alpha, a null-window re-search at full depth.
//! 3. In a PV node, if that beats alpha, a re-search with the full window.

use super::depth::Depth;
use super::node::{Node, NodeType};
use super::parameters::{
    FALL_RELIEF, FORCING_RESEARCH_MARGIN, PV_RESEARCH_MARGIN, RESEARCH_MARGIN_BASE, RESEARCH_MARGIN_DEPTH,
    RESEARCH_MARGIN_PER_PLY,
};
use super::reductions::{MoveKind, research_extension};
use super::risk::Risk;
use super::worker::{Stopped, Worker};
use crate::eval::Score;
use crate::grid::Cell;

/// A later move's first search. It earns a re-search by beating `threshold` at `depth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Probe {
    threshold: Score,
    depth: Depth,
}

impl Probe {
    /// A shallow search may miss what makes a move good, so the threshold is below alpha, by a margin that grows
    /// with the reduction.
    ///
    /// `risk` is the opponent's, after the move. `depth` and `reduction` are above zero.
    fn reduced(node: Node, depth: Depth, reduction: Depth, kind: MoveKind, risk: Risk) -> Self {
        let reduction = (reduction - Depth(risk.per_bit_of_fall(FALL_RELIEF.get().0))).max(Depth::ZERO);
        if reduction == Depth::ZERO {
            return Self { threshold: node.alpha, depth };
        }
        let per_ply = RESEARCH_MARGIN_PER_PLY.get()
            + FORCING_RESEARCH_MARGIN.get() * i32::from(kind != MoveKind::Other)
            + PV_RESEARCH_MARGIN.get() * i32::from(node.node_type == NodeType::Pv);
        let margin =
            RESEARCH_MARGIN_BASE.get() + reduction.min(depth).min(RESEARCH_MARGIN_DEPTH.get()).times(per_ply);
        Self { threshold: node.alpha.shifted(-risk.widened_by_fall(margin)), depth: depth - reduction }
    }
}

impl<const WORDS: usize> Worker<'_, WORDS> {
    /// The score of playing `cell`. A move with a `reduction`, even of zero, gets a null-window search first.
    pub fn search_move(
        &mut self,
        node: Node,
        cell: Cell,
        depth: Depth,
        reduction: Option<Depth>,
    ) -> Result<Score, Stopped> {
        self.shared.job.tt.prefetch(self.board.key_after(cell));
        let later = reduction.map(|reduction| (reduction, MoveKind::of(&self.board, cell)));
        self.play(cell)?;
        let score = match later {
            None => -self.search(node.child(depth))?,
            Some((reduction, kind)) => self.search_later_move(node, depth, reduction, kind)?,
        };
        self.board.undo();
        Ok(score)
    }

    /// The score of the move that was just played from `node`, which probably does not beat alpha.
    fn search_later_move(
        &mut self,
        node: Node,
        depth: Depth,
        reduction: Depth,
        kind: MoveKind,
    ) -> Result<Score, Stopped> {
        let probe = if reduction > Depth::ZERO && depth > Depth::ZERO {
            Probe::reduced(node, depth, reduction, kind, self.risk())
        } else {
            Probe { threshold: node.alpha, depth: depth - reduction }
        };
        let busy = self.shared.abdada.mark_busy(self.board.key(), node.depth);
        let mut score = -self.search(Node { alpha: probe.threshold, ..node }.null_window(probe.depth))?;
        // A re-search is long, so the other threads should join it and not defer it.
        drop(busy);
        if score > probe.threshold && !score.is_win() && probe.depth < depth && depth > Depth::ZERO {
            let depth = depth + research_extension(node, score.max(node.alpha));
            score = -self.search(Node { node_type: NodeType::All, ..node.null_window(depth) })?;
        }
        if score > node.alpha && node.node_type == NodeType::Pv {
            score = -self.search(node.child(depth))?;
        }
        Ok(score)
    }

    /// The risk of the side to move. A position with a forced block or a verdict is never evaluated.
    fn risk(&mut self) -> Risk {
        if self.board.blocks().is_some() || self.board.verdict().is_some() {
            return Risk::USUAL;
        }
        Risk::new(self.predict().uncertainty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Swing, Uncertainty};
    use crate::search::parameters::SWING_DISCOUNT;

    const DEPTH: Depth = Depth::plies(6);
    const NODE: Node =
        Node { alpha: Score::EVEN, beta: Score::INFINITE, depth: DEPTH, node_type: NodeType::All };

    fn risk(fall: i32) -> Risk {
        let [rise, fall] = [0, fall].map(|units| Swing::new(units + SWING_DISCOUNT.get()));
        Risk::new(Uncertainty { rise, fall })
    }

    fn probe(node: Node, plies: usize, kind: MoveKind, fall: i32) -> Probe {
        Probe::reduced(node, DEPTH, Depth::plies(plies), kind, risk(fall))
    }

    #[test]
    fn the_threshold_is_lower_where_more_may_be_hidden() {
        let usual = probe(NODE, 2, MoveKind::Other, 0);
        assert!(usual.threshold < NODE.alpha);
        assert_eq!(usual.depth, Depth::plies(4));
        for lenient in [
            probe(NODE, 3, MoveKind::Other, 0),
            probe(NODE, 2, MoveKind::OpenThree, 0),
            probe(NODE, 2, MoveKind::Other, 32),
            probe(Node { node_type: NodeType::Pv, ..NODE }, 2, MoveKind::Other, 0),
        ] {
            assert!(lenient.threshold < usual.threshold, "{lenient:?}");
        }
    }

    #[test]
    fn the_threshold_stays_at_a_forced_result_and_for_a_search_in_full() {
        for alpha in [Score::win_in(9), Score::loss_in(8)] {
            assert_eq!(probe(Node { alpha, ..NODE }, 2, MoveKind::Other, 0).threshold, alpha);
        }
        let relieved = Probe::reduced(NODE, DEPTH, Depth(1), MoveKind::Other, risk(32));
        assert_eq!(relieved, Probe { threshold: NODE.alpha, depth: DEPTH });
    }
}
