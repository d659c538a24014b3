//! Depth-first proof-number search over threats.
//!
//! The search always works on the line that looks cheapest to settle, and stays below a position until that
//! position's numbers reach a threshold. Stones are only ever added, so there are no cycles to spoil its results.

use super::budget::{Budget, Shortage};
use super::dead_ends::DeadEnds;
use super::estimate::Heuristic;
use super::expand::Expansion;
use super::fours::Reach;
use super::numbers::Numbers;
use super::select::{Child, Choice, choose_attack, choose_defence};
use super::table::{Edge, Finding, Table};
use crate::game::{Colour, Position};
use crate::grid::Bitboard;
use crate::threats::Board;

/// Which threats are tried. Each breadth takes over when the one before has found no win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// Moves that make a three or help a run of fours, and threaten fours that each build on the last.
    Narrow,
    /// Also moves that make a two, and looser runs of fours.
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
    pub table: Table,
    pub dead_ends: DeadEnds,
    /// The cells on which one more stone would have given the last search by fours something new to try.
    pub helpers: Bitboard<WORDS>,
}

impl<'a, const WORDS: usize> Prover<'a, WORDS> {
    pub fn new(position: &Position, budget: Budget<'a>) -> Self {
        Self {
            board: Board::new(position),
            attacker: position.turn(),
            breadth: Breadth::Narrow,
            table: Table::new(budget.table_bytes()),
            dead_ends: DeadEnds::new(budget.dead_end_bytes()),
            helpers: Bitboard::EMPTY,
            budget,
        }
    }

    /// Searches the position on the board to the end, at the current breadth.
    pub fn is_won(&mut self) -> Result<bool, Shortage> {
        Ok(self.search(Numbers::UNLIMITED, Heuristic::default())?.is_won())
    }

    fn search(&mut self, threshold: Numbers, heuristic: Heuristic) -> Result<Numbers, Shortage> {
        let (key, nodes_before) = (self.board.key(), self.budget.nodes());
        self.budget.spend()?;
        let known = self.table.get(key).copied();
        let expansion = match known {
            Some(node) if node.numbers.is_solved() => return Ok(node.numbers),
            Some(node) => Expansion::Open(self.table.edges(&node).to_vec()),
            None => self.expand(heuristic)?,
        };
        let (finding, edges) = match expansion {
            Expansion::Solved(numbers) => (Finding { numbers, winner: None }, Vec::new()),
            Expansion::Open(edges) => {
                (self.search_children(&edges, threshold, heuristic, known.is_some())?, edges)
            }
        };
        self.table.store(key, finding, self.budget.nodes() - nodes_before, &edges)?;
        Ok(finding.numbers)
    }

    /// A position that was known before always gets one search, so that rounding cannot stall its parent.
    fn search_children(
        &mut self,
        edges: &[Edge],
        threshold: Numbers,
        heuristic: Heuristic,
        mut must_search: bool,
    ) -> Result<Finding, Shortage> {
        let known = |edge: &Edge| self.table.get(self.board.key_after(edge.cell)).map(|node| node.numbers);
        let mut children: Vec<Child> = edges.iter().map(|edge| Child::new(*edge, known(edge))).collect();
        let is_attacking = self.board.turn() == self.attacker;
        let choose = if is_attacking { choose_attack } else { choose_defence };
        loop {
            let Choice { numbers, next } = choose(&children, threshold);
            let Some((index, child_threshold)) = next.filter(|_| must_search || !numbers.reaches(threshold))
            else {
                let winner = children.iter().find(|child| is_attacking && child.numbers.is_won());
                return Ok(Finding { numbers, winner: winner.map(|child| child.edge.cell) });
            };
            self.board.play(children[index].edge.cell);
            children[index].numbers =
                self.search(child_threshold, heuristic.after_move(&self.board, self.attacker))?;
            self.board.undo();
            must_search = false;
        }
    }
}
