//! Depth-first proof-number search over threats.
//!
//! The search always works on the line that looks cheapest to settle, and stays below a position until that
//! position's numbers reach a threshold. Stones are only ever added, so there are no cycles to spoil its results.
//!
//! Most of a proof repeats itself: the attack that beats one defence often beats the next, and nearly always
//! survives a four that merely delays it. So a position may have a *twin*, a won position that differs by a few
//! stones, and the move that won there is favoured here.

use super::budget::{Budget, Shortage};
use super::estimate::Outlook;
use super::fours::{DeadEnds, Reach, after};
use super::numbers::Numbers;
use super::table::{Edge, Table};
use crate::game::zobrist::Key;
use crate::game::{Colour, Position};
use crate::grid::Cell;
use crate::threats::Board;

/// A move is searched until it looks this many times worse than the next best, which saves switching to and fro.
const PERSISTENCE: f32 = 1.5;
/// How many times harder the other moves are made to look than the one that won in the twin.
const TWIN_BIAS: f32 = 8.0;
/// A new position's disproof number is its difficulty to this power.
const DISPROOF_POWER: f32 = -1.0;
const OTHER_PROOFS: f32 = 1.0;
const OTHER_DELAYS: f32 = 0.3;
const OTHER_DISPROOFS: f32 = 1.0;
const NARROW_FOURS: f32 = 8.0;
const NARROW_JUMPS: f32 = 0.0;

/// Which threats are tried. Each breadth takes over when the one before has found no win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// Moves that make or improve a point for a four, and threaten a plain run of fours.
    Narrow,
    /// Moves that make at least a two, and threaten a looser run of fours.
    Wide,
    /// Every threat that there is.
    Full,
}

impl Breadth {
    pub const ALL: [Self; 3] = [Self::Narrow, Self::Wide, Self::Full];

    pub fn reach(self) -> Reach {
        match self {
            Self::Narrow => Reach::Quick { fours: NARROW_FOURS as u8, jumps: NARROW_JUMPS as u8 },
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
}

/// What the way to a position says about it.
#[derive(Clone, Copy, Default)]
struct Path {
    outlook: Outlook,
    /// The XOR of this position's key and its twin's, which stays the same while both get the same moves.
    twin: Option<Key>,
}

#[derive(Clone, Copy)]
struct Child {
    edge: Edge,
    numbers: Numbers,
}

/// A position's numbers, and the child to search next with its threshold, unless the position is solved.
struct Choice {
    numbers: Numbers,
    next: Option<(usize, Numbers)>,
}

impl<'a, const WORDS: usize> Prover<'a, WORDS> {
    pub fn new(position: &Position, budget: Budget<'a>) -> Self {
        let table = Table::new(budget.memory() / 4 * 3);
        let (board, attacker) = (Board::new(position), position.turn());
        Self { board, attacker, budget, breadth: Breadth::Narrow, table, dead_ends: DeadEnds::new() }
    }

    /// Searches the position on the board to the end, at the current breadth.
    pub fn is_won(&mut self) -> Result<bool, Shortage> {
        Ok(self.search(Numbers::UNLIMITED, Path::default())?.is_won())
    }

    fn search(&mut self, threshold: Numbers, path: Path) -> Result<Numbers, Shortage> {
        let (key, nodes_before) = (self.board.key(), self.budget.nodes());
        self.budget.spend()?;
        let mut edges = Vec::new();
        let known = self.table.get(key).copied();
        let plain = match known {
            Some(node) if node.numbers.is_solved() => return Ok(node.numbers),
            Some(node) => {
                edges.extend_from_slice(self.table.edges(&node));
                None
            }
            None => self.expand(path.outlook, &mut edges)?,
        };
        let found = match plain {
            Some(numbers) => (numbers, None),
            None => self.search_children(&edges, threshold, path, known.is_some())?,
        };
        self.table.store(key, found, self.budget.nodes() - nodes_before, edges.into_iter())?;
        Ok(found.0)
    }

    /// Returns the new numbers, and the attacker's move if it wins.
    ///
    /// A position that was known before always gets one search, so that rounding cannot stall its parent.
    fn search_children(
        &mut self,
        edges: &[Edge],
        threshold: Numbers,
        path: Path,
        mut must_search: bool,
    ) -> Result<(Numbers, Option<Cell>), Shortage> {
        let mut children: Vec<Child> = edges.iter().map(|&edge| self.child(edge)).collect();
        let is_attacking = self.board.turn() == self.attacker;
        let hint = path.twin.and_then(|twin| self.table.won(self.board.key() ^ twin)?.winner);
        let hint = hint.filter(|&hint| edges.iter().any(|edge| edge.cell == hint));
        loop {
            let Choice { numbers, next } = if is_attacking {
                choose_attack(&children, threshold, hint)
            } else {
                choose_defence(&children, threshold)
            };
            let Some((index, child_threshold)) = next.filter(|_| must_search || !numbers.reaches(threshold))
            else {
                let winner = children.iter().find(|child| is_attacking && child.numbers.is_won());
                return Ok((numbers, winner.map(|child| child.edge.cell)));
            };
            let edge = children[index].edge;
            let twin = if is_attacking { path.twin } else { self.twin_after(edge, &children, path) };
            self.board.play(edge.cell);
            let outlook = path.outlook.after_move(&self.board, self.attacker);
            children[index].numbers = self.search(child_threshold, Path { outlook, twin })?;
            self.board.undo();
            must_search = false;
        }
    }

    fn child(&self, edge: Edge) -> Child {
        let guess = || Numbers::open(edge.difficulty, edge.difficulty.powf(DISPROOF_POWER));
        let known = self.table.get(self.board.key_after(edge.cell));
        Child { edge, numbers: known.map_or_else(guess, |node| node.numbers) }
    }

    /// The twin of the position after a defence.
    fn twin_after(&mut self, defence: Edge, siblings: &[Child], path: Path) -> Option<Key> {
        let (here, key) = (self.board.key(), self.board.key_after(defence.cell));
        if defence.is_delay {
            // Once the four is blocked, it is this position again with two more stones.
            return after(&mut self.board, defence.cell, |board| {
                Some(board.key_after(board.blocks()?.first()?) ^ here)
            });
        }
        let inherited =
            path.twin.filter(|&twin| self.table.won(key ^ twin).is_some_and(|node| node.winner.is_some()));
        inherited.or_else(|| {
            let beaten = siblings.iter().filter(|sibling| sibling.numbers.is_won());
            let keys = beaten.map(|sibling| self.board.key_after(sibling.edge.cell));
            let work =
                |&key: &Key| self.table.won(key).filter(|node| node.winner.is_some()).map(|node| node.work);
            keys.max_by_key(work).map(|sibling| sibling ^ key)
        })
    }
}

/// The attacker needs one move that wins, so it takes the one that looks easiest.
fn choose_attack(children: &[Child], threshold: Numbers, hint: Option<Cell>) -> Choice {
    if children.iter().any(|child| child.numbers.is_won()) {
        return Choice { numbers: Numbers::WON, next: None };
    }
    let bias = |child: &Child| if hint.is_some_and(|hint| hint != child.edge.cell) { TWIN_BIAS } else { 1.0 };
    let Some((index, best, second)) = two_least(children, |child| child.numbers.proof * bias(child)) else {
        return Choice { numbers: Numbers::FAILED, next: None };
    };
    let child = &children[index];
    let disproofs = children.iter().map(|child| child.numbers.disproof);
    let disproof = blend(disproofs, OTHER_DISPROOFS);
    let child_threshold = Numbers {
        proof: threshold.proof.min(second * PERSISTENCE) / bias(child),
        disproof: threshold.disproof - disproof + child.numbers.disproof,
    };
    Choice { numbers: Numbers::open(best, disproof), next: Some((index, child_threshold)) }
}

/// Every defence must be beaten, so the one most likely to hold comes first. Delays wait until the rest are beaten.
fn choose_defence(children: &[Child], threshold: Numbers) -> Choice {
    if children.iter().any(|child| child.numbers.is_failed()) {
        return Choice { numbers: Numbers::FAILED, next: None };
    }
    let only_delays = children.iter().all(|child| child.edge.is_delay || child.numbers.is_won());
    let is_due = |child: &Child| only_delays || !child.edge.is_delay;
    let disproof = |child: &Child| if is_due(child) { child.numbers.disproof } else { f32::INFINITY };
    let Some((index, best, second)) = two_least(children, disproof) else {
        return Choice { numbers: Numbers::WON, next: None };
    };
    let proofs = children.iter().filter(|child| is_due(child)).map(|child| child.numbers.proof);
    let proof = blend(proofs, if only_delays { OTHER_DELAYS } else { OTHER_PROOFS });
    let child_threshold = Numbers {
        proof: threshold.proof - proof + children[index].numbers.proof,
        disproof: threshold.disproof.min(second * PERSISTENCE),
    };
    Choice { numbers: Numbers::open(proof, best), next: Some((index, child_threshold)) }
}

/// The largest of `numbers`, and a `share` of the others. Their searches overlap, so a plain sum overstates the work.
fn blend(numbers: impl Iterator<Item = f32>, share: f32) -> f32 {
    let (largest, sum) =
        numbers.fold((0.0, 0.0), |(largest, sum), number| (number.max(largest), sum + number));
    largest + share * (sum - largest)
}

/// The child with the least finite `measure`: its index, its measure, and the next least.
fn two_least(children: &[Child], measure: impl Fn(&Child) -> f32) -> Option<(usize, f32, f32)> {
    let (mut index, mut least, mut second) = (None, f32::INFINITY, f32::INFINITY);
    for (place, value) in children.iter().map(measure).enumerate() {
        if value < least {
            (index, least, second) = (Some(place), value, least);
        } else {
            second = second.min(value);
        }
    }
    Some((index?, least, second))
}
