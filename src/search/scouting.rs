//! The search of one move. Every move but a node's first must pass a cheap test before it gets its full depth.

use super::depth::Depth;
use super::node::{Expect, Node};
use super::parameters::{
    FALL_RELIEF, FORCING_LENIENCY, LENIENCY_BASE, LENIENCY_DEPTH, LENIENCY_PER_PLY, PRINCIPAL_LENIENCY,
};
use super::reductions::{Force, extension_for_lead};
use super::risk::Risk;
use super::worker::{Stopped, Worker};
use crate::eval::Score;
use crate::grid::Cell;

/// What a move must do to be searched in full: beat `bar` at `depth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Test {
    bar: Score,
    depth: Depth,
}

impl Test {
    /// A shallow search may miss what makes a move good, so the bar is below alpha by what the lost depth may hide.
    ///
    /// `risk` is the opponent's, after the move. `depth` and `reduction` are above zero.
    fn reduced(node: Node, depth: Depth, reduction: Depth, force: Force, risk: Risk) -> Self {
        let reduction = (reduction - Depth(risk.per_bit_of_fall(FALL_RELIEF.get().0))).max(Depth::ZERO);
        if reduction == Depth::ZERO {
            return Self { bar: node.alpha, depth };
        }
        let per_ply = LENIENCY_PER_PLY.get()
            + FORCING_LENIENCY.get() * i32::from(force != Force::Other)
            + PRINCIPAL_LENIENCY.get() * i32::from(node.expect == Expect::Principal);
        let leniency = LENIENCY_BASE.get() + reduction.min(depth).min(LENIENCY_DEPTH.get()).times(per_ply);
        Self { bar: node.alpha.shifted(-risk.widened_by_fall(leniency)), depth: depth - reduction }
    }
}

impl<const WORDS: usize> Worker<'_, WORDS> {
    /// The score of playing `cell`. A move with a `reduction`, even of zero, is tested first.
    pub fn search_move(
        &mut self,
        node: Node,
        cell: Cell,
        depth: Depth,
        reduction: Option<Depth>,
    ) -> Result<Score, Stopped> {
        self.shared.job.table.prefetch(self.board.key_after(cell));
        let later = reduction.map(|reduction| (reduction, Force::of(&self.board, cell)));
        self.play(cell)?;
        let score = match later {
            None => -self.search(node.child(depth))?,
            Some((reduction, force)) => self.scout(node, depth, reduction, force)?,
        };
        self.board.undo();
        if let Some(gain) = self.trail.gain(self.board.ply()) {
            self.history.learn_gain(self.board.turn(), cell, gain);
        }
        Ok(score)
    }

    /// The score of the move that was just played from `node`, which probably does not beat alpha.
    fn scout(&mut self, node: Node, depth: Depth, reduction: Depth, force: Force) -> Result<Score, Stopped> {
        let test = if reduction > Depth::ZERO && depth > Depth::ZERO {
            Test::reduced(node, depth, reduction, force, self.risk())
        } else {
            Test { bar: node.alpha, depth: depth - reduction }
        };
        let claim = self.shared.claims.claim(self.board.key(), node.depth);
        let mut score = -self.search(Node { alpha: test.bar, ..node }.scout(test.depth))?;
        // A move that passes the test needs a long search, in which the other threads can help.
        drop(claim);
        if score > test.bar && !score.is_win() && test.depth < depth && depth > Depth::ZERO {
            let depth = depth + extension_for_lead(node, score.max(node.alpha));
            score = -self.search(Node { expect: Expect::All, ..node.scout(depth) })?;
        }
        if score > node.alpha && node.expect == Expect::Principal {
            score = -self.search(node.child(depth))?;
        }
        Ok(score)
    }

    /// The risk of the side to move. The network does not judge a position whose next move is clear.
    fn risk(&mut self) -> Risk {
        if self.board.blocks().is_some() || self.board.verdict().is_some() {
            return Risk::USUAL;
        }
        self.appraise().1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Swing, Uncertainty};
    use crate::search::parameters::SWING_DISCOUNT;

    const DEPTH: Depth = Depth::plies(6);
    const NODE: Node = Node { alpha: Score::EVEN, beta: Score::INFINITE, depth: DEPTH, expect: Expect::All };

    fn risk(fall: i32) -> Risk {
        let [rise, fall] = [0, fall].map(|units| Swing::new(units + SWING_DISCOUNT.get()));
        Risk::new(Uncertainty { rise, fall })
    }

    fn test(node: Node, plies: usize, force: Force, fall: i32) -> Test {
        Test::reduced(node, DEPTH, Depth::plies(plies), force, risk(fall))
    }

    #[test]
    fn the_bar_is_lower_where_more_may_be_hidden() {
        let usual = test(NODE, 2, Force::Other, 0);
        assert!(usual.bar < NODE.alpha);
        assert_eq!(usual.depth, Depth::plies(4));
        for lenient in [
            test(NODE, 3, Force::Other, 0),
            test(NODE, 2, Force::OpenThree, 0),
            test(NODE, 2, Force::Other, 32),
            test(Node { expect: Expect::Principal, ..NODE }, 2, Force::Other, 0),
        ] {
            assert!(lenient.bar < usual.bar, "{lenient:?}");
        }
    }

    #[test]
    fn the_bar_stays_at_a_forced_result_and_for_a_search_in_full() {
        for alpha in [Score::win_in(9), Score::loss_in(8)] {
            assert_eq!(test(Node { alpha, ..NODE }, 2, Force::Other, 0).bar, alpha);
        }
        let relieved = Test::reduced(NODE, DEPTH, Depth(1), Force::Other, risk(32));
        assert_eq!(relieved, Test { bar: NODE.alpha, depth: DEPTH });
    }
}
