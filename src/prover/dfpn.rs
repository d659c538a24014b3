//! Depth-first proof-number search (df-pn) for a VCT.
//!
//! The attacker moves at OR nodes and the defender at AND nodes. The search descends to the most-proving node, and
//! stays below a node until its proof or disproof number reaches a threshold. Stones are only ever added, so the
//! graph has no cycles and no graph-history problem.

use super::budget::{Budget, Shortage};
use super::expand::Expansion;
use super::heuristic::Heuristic;
use super::numbers::ProofNumbers;
use super::select::{Child, Selection, select_at_and_node, select_at_or_node};
use super::tt::{Edge, NodeResult, TranspositionTable};
use super::vcf::Reach;
use super::vcf_cache::VcfCache;
use crate::game::{Colour, Position};
use crate::grid::Bitboard;
use crate::threats::Board;

/// Iterative widening: which threats are tried. Each breadth is searched when the one before has found no win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// Moves that make a three or extend a failed VCF. They must threaten a VCF whose fours each build on the last.
    Narrow,
    /// Also moves that make a two, and threats of a VCF with up to two unrelated fours.
    Wide,
    /// Every threat that there is.
    Full,
}

impl Breadth {
    pub const ALL: [Self; 3] = [Self::Narrow, Self::Wide, Self::Full];

    pub fn reach(self) -> Reach {
        match self {
            Self::Narrow => Reach::Quick { fours: 8, jumps: 0 },
            Self::Wide => Reach::Quick { fours: 16, jumps: 2 },
            Self::Full => Reach::Exact,
        }
    }
}

/// After a [`Shortage`] the board is left in mid-search, and the prover is of no more use.
pub struct Prover<'a, const WORDS: usize> {
    pub board: Board<WORDS>,
    pub attacker: Colour,
    pub budget: Budget<'a>,
    pub breadth: Breadth,
    pub tt: TranspositionTable,
    pub vcf_cache: VcfCache,
    /// The cells on which one more stone of the attacker's would have given the last VCF search a new move.
    pub helpers: Bitboard<WORDS>,
}

impl<'a, const WORDS: usize> Prover<'a, WORDS> {
    pub fn new(position: &Position, budget: Budget<'a>) -> Self {
        Self {
            board: Board::new(position),
            attacker: position.turn(),
            breadth: Breadth::Narrow,
            tt: TranspositionTable::new(budget.tt_bytes()),
            vcf_cache: VcfCache::new(budget.vcf_cache_bytes()),
            helpers: Bitboard::EMPTY,
            budget,
        }
    }

    /// Searches the position on the board until it is solved at the current breadth. Is it a win?
    pub fn prove(&mut self) -> Result<bool, Shortage> {
        Ok(self.search(ProofNumbers::UNLIMITED, Heuristic::default())?.is_proven())
    }

    fn search(&mut self, threshold: ProofNumbers, heuristic: Heuristic) -> Result<ProofNumbers, Shortage> {
        let (key, nodes_before) = (self.board.key(), self.budget.nodes());
        self.budget.spend()?;
        let known = self.tt.get(key).copied();
        let expansion = match known {
            Some(node) if node.numbers.is_solved() => return Ok(node.numbers),
            Some(node) => Expansion::Open(self.tt.edges(&node).to_vec()),
            None => self.expand(heuristic)?,
        };
        let (result, edges) = match expansion {
            Expansion::Solved(numbers) => (NodeResult { numbers, winning_move: None }, Vec::new()),
            Expansion::Open(edges) => {
                (self.search_children(&edges, threshold, heuristic, known.is_some())?, edges)
            }
        };
        self.tt.store(key, result, self.budget.nodes() - nodes_before, &edges)?;
        Ok(result.numbers)
    }

    /// With `must_search`, one child is searched even if the threshold is already reached. A node from the TT needs
    /// that: its parent may disagree with it by a rounding error, and would then select it for ever.
    fn search_children(
        &mut self,
        edges: &[Edge],
        threshold: ProofNumbers,
        heuristic: Heuristic,
        mut must_search: bool,
    ) -> Result<NodeResult, Shortage> {
        let known = |edge: &Edge| self.tt.get(self.board.key_after(edge.cell)).map(|node| node.numbers);
        let mut children: Vec<Child> = edges.iter().map(|edge| Child::new(*edge, known(edge))).collect();
        let is_attacking = self.board.turn() == self.attacker;
        let select = if is_attacking { select_at_or_node } else { select_at_and_node };
        loop {
            let Selection { numbers, next } = select(&children, threshold);
            let Some((index, child_threshold)) = next.filter(|_| must_search || !numbers.reaches(threshold))
            else {
                let winning_move = children.iter().find(|child| is_attacking && child.numbers.is_proven());
                return Ok(NodeResult { numbers, winning_move: winning_move.map(|child| child.edge.cell) });
            };
            self.board.play(children[index].edge.cell);
            children[index].numbers =
                self.search(child_threshold, heuristic.after_move(&self.board, self.attacker))?;
            self.board.undo();
            must_search = false;
        }
    }
}
