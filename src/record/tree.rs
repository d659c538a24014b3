//! A game as a tree of moves, whose first branches are the main line.
//!
//! Every line of the tree can be played: each stone is on the board and on an empty point. Fouls and moves
//! after a five are allowed, since many files do not name their rule. Nodes live in one vector and nothing
//! recurses, so no tree is too deep.

use std::{iter, mem};

use super::node::{Move, NodeData, NodeId, Notes};
use crate::game::{ByColour, IllegalMove, Outcome, Position, Rule, Stone};
use crate::grid::{Point, Size};

/// One game: its moves and variations, and what is known about it.
///
/// Its methods count moves along the main line. [`root`](Self::root) and [`walk`](Self::walk) reach the variations.
///
/// ```
/// use fivefold::grid::Size;
/// use fivefold::record::{Format, Record};
///
/// let size = Size::default();
/// let mut record = Record::from_moves(size, &size.parse_points("h8i9")?)?;
/// record.push(size.parse_point("j7")?)?.comment = "A fair start.".into();
/// assert_eq!(record.position(2).stones().len(), 2);
/// assert!(Format::Sgf.write(&record).text.contains(";B[ji]C[A fair start.]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    /// The rule, if it is known.
    pub rule: Option<Rule>,
    /// The players' names.
    pub players: ByColour<Option<String>>,
    /// The result, if it is stated.
    pub result: Option<Outcome>,
    /// Why the game ended.
    pub reason: Option<String>,
    size: Size,
    nodes: Vec<NodeData>,
}

impl Record {
    /// A game with no moves.
    pub fn new(size: Size) -> Self {
        let (players, nodes) = (ByColour::default(), vec![NodeData::default()]);
        Self { rule: None, players, result: None, reason: None, size, nodes }
    }

    /// A game of alternating `moves`, Black's first.
    pub fn from_moves(size: Size, moves: &[Point]) -> Result<Self, IllegalMove> {
        let mut record = Self::new(size);
        record.add_line(0, moves)?;
        Ok(record)
    }

    /// A game that starts from the stones of `position`, as a set-up, with its rule and side to move.
    pub fn from_setup(position: &Position) -> Self {
        let mut record = Self { rule: Some(position.rule()), ..Self::new(position.size()) };
        let root = record.node_mut(NodeId::ROOT).details_mut();
        root.setup = position.stones().iter().map(|stone| (stone.point, Some(stone.colour))).collect();
        root.turn = Some(position.turn());
        record
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The moves of the main line. Passes and set-up stones are not among them.
    pub fn moves(&self) -> impl Iterator<Item = (Stone, &Notes)> {
        self.main_line().filter_map(|(_, node)| Some((node.stone()?, &node.details().notes)))
    }

    /// Is there more than the main line?
    pub fn has_variations(&self) -> bool {
        self.nodes.iter().any(|node| node.next_sibling.is_some())
    }

    /// Is a stone played or set up anywhere?
    pub(super) fn has_stones(&self) -> bool {
        self.nodes.iter().any(|node| node.stone().is_some() || !node.details().setup.is_empty())
    }

    /// The notes on the game as a whole.
    pub fn notes(&self) -> &Notes {
        &self.node(NodeId::ROOT).details().notes
    }

    /// The notes on move `number` of the main line, from 1, or with 0 on the game as a whole.
    pub fn notes_mut(&mut self, number: usize) -> Option<&mut Notes> {
        let moves = self.main_line().filter(|(_, node)| node.stone().is_some()).map(|(id, _)| id);
        let id = iter::once(NodeId::ROOT).chain(moves).nth(number)?;
        Some(&mut self.node_mut(id).details_mut().notes)
    }

    /// The position after `moves` moves of the main line, or at its end if it has fewer.
    pub fn position(&self, moves: usize) -> Position {
        self.follow(moves).1
    }

    /// The position at the end of the main line.
    pub fn final_position(&self) -> Position {
        self.position(usize::MAX)
    }

    /// The first `moves` moves of the main line, with no variations. The result stays only if all moves do.
    pub fn up_to(&self, moves: usize) -> Self {
        let mut record = Self { rule: self.rule, players: self.players.clone(), ..Self::new(self.size) };
        if moves >= self.moves().count() {
            (record.result, record.reason) = (self.result, self.reason.clone());
        }
        let end = self.node(self.follow(moves).0).first_child;
        let mut copy = NodeId::ROOT;
        for (id, node) in self.main_line().take_while(|&(id, _)| Some(id) != end) {
            if id != NodeId::ROOT {
                copy = record.add_node(copy, node.played);
            }
            record.node_mut(copy).details.clone_from(&node.details);
        }
        let turn = self.position(moves).turn();
        if record.final_position().turn() != turn {
            copy = record.add_node(copy, None);
            record.node_mut(copy).details_mut().turn = Some(turn);
        }
        record
    }

    /// Adds a move for the side to move at the end of the main line, and returns its notes.
    pub fn push(&mut self, point: Point) -> Result<&mut Notes, IllegalMove> {
        self.add_line(usize::MAX, &[point])
    }

    /// Adds a pass for the side to move at the end of the main line.
    pub(super) fn push_pass(&mut self) {
        let (last, position) = self.follow(usize::MAX);
        self.add_node(last, Some(Move::Pass(position.turn())));
    }

    pub(super) fn ends_with_pass(&self) -> bool {
        matches!(self.main_line().filter_map(|(_, node)| node.played).last(), Some(Move::Pass(_)))
    }

    /// This tree with the main line, the header and the result of `line`, which starts from the same position.
    pub(super) fn with_main_line(&self, line: &Self) -> Self {
        let (mut tree, mut parent) = (Self { nodes: self.nodes.clone(), ..line.clone() }, NodeId::ROOT);
        tree.node_mut(parent).details.clone_from(&line.node(parent).details);
        for (_, node) in line.main_line().skip(1) {
            let child = tree.child_like(parent, node);
            tree.promote(parent, child);
            parent = child;
        }
        // An empty node ends the main line here, and makes variations of what follows.
        if tree.node(parent).first_child.is_some() {
            let end = tree.add_node(parent, None);
            tree.promote(parent, end);
        }
        tree
    }

    fn promote(&mut self, parent: NodeId, id: NodeId) {
        let others = self.children(parent).filter(|&child| child != id);
        let order: Vec<NodeId> = iter::once(id).chain(others).collect();
        for (index, &child) in order.iter().enumerate() {
            self.node_mut(child).next_sibling = order.get(index + 1).copied();
        }
        let parent = self.node_mut(parent);
        (parent.first_child, parent.last_child) = (Some(id), order.last().copied());
    }

    /// Adds alternating moves after `moves` moves: a variation, unless the main line ends there.
    ///
    /// Moves that are there already are not repeated. It returns the notes on the last one. On an error, nothing is added.
    pub fn add_line(&mut self, moves: usize, line: &[Point]) -> Result<&mut Notes, IllegalMove> {
        let (mut id, mut position) = self.follow(moves);
        let before = position.stones().len();
        line.iter().try_for_each(|&point| position.place(point, position.turn()))?;
        for &stone in &position.stones()[before..] {
            id = self.child_playing(id, Move::Stone(stone));
        }
        Ok(&mut self.node_mut(id).details_mut().notes)
    }

    /// How many of the first moves of `line` already follow `moves` moves of the main line.
    pub(crate) fn known_moves(&self, moves: usize, line: &[Point]) -> usize {
        self.path(moves, line).len() - 1
    }

    /// Removes a variation from its end, but not its first `keep` moves, nor any with notes or a continuation.
    pub(crate) fn prune_line(&mut self, moves: usize, line: &[Point], keep: usize) {
        let path = self.path(moves, line);
        if path.get(1).copied() == self.node(path[0]).first_child {
            return;
        }
        for &[parent, id] in path.array_windows().skip(keep).rev() {
            let node = self.node(id);
            if node.first_child.is_some() || node.details().notes != Notes::default() {
                break;
            }
            self.unlink(parent, id);
        }
    }

    /// The node after `moves` moves of the main line, and those of `line` below it as far as there are any.
    fn path(&self, moves: usize, line: &[Point]) -> Vec<NodeId> {
        let (mut id, position) = self.follow(moves);
        let colours = iter::successors(Some(position.turn()), |&colour| Some(!colour));
        let stones = line.iter().zip(colours).map(|(&point, colour)| Stone { point, colour });
        let start = id;
        let below = stones.map_while(|stone| {
            id = self.children(id).find(|&child| self.node(child).stone() == Some(stone))?;
            Some(id)
        });
        iter::once(start).chain(below).collect()
    }

    /// The child of `parent` that makes this move. It is added if there is none.
    pub(super) fn child_playing(&mut self, parent: NodeId, played: Move) -> NodeId {
        self.child_like(parent, &NodeData { played: Some(played), ..NodeData::default() })
    }

    /// The child of `parent` that does what `node` does. If there is none, one is added with the notes of `node`.
    pub(super) fn child_like(&mut self, parent: NodeId, node: &NodeData) -> NodeId {
        let known = self.children(parent).find(|&child| self.node(child).is_same_step(node));
        known.unwrap_or_else(|| {
            let child = self.add_node(parent, node.played);
            self.node_mut(child).details.clone_from(&node.details);
            child
        })
    }

    /// The node's slot stays in the vector, empty.
    fn unlink(&mut self, parent: NodeId, id: NodeId) {
        let previous = self.children(parent).take_while(|&child| child != id).last();
        let next = mem::take(self.node_mut(id)).next_sibling;
        match previous {
            Some(previous) => self.node_mut(previous).next_sibling = next,
            None => self.node_mut(parent).first_child = next,
        }
        if next.is_none() {
            self.node_mut(parent).last_child = previous;
        }
    }

    /// The last node before move `moves + 1` of the main line, and the position there.
    fn follow(&self, moves: usize) -> (NodeId, Position) {
        let mut position = Position::new(self.size, self.rule.unwrap_or_default());
        let (mut last, mut played) = (NodeId::ROOT, 0);
        for (id, node) in self.main_line() {
            if let Some(stone) = node.stone() {
                if played == moves {
                    position.set_turn(stone.colour);
                    break;
                }
                played += 1;
            }
            node.apply(&mut position);
            last = id;
        }
        (last, position)
    }

    pub(super) fn main_line(&self) -> impl Iterator<Item = (NodeId, &NodeData)> {
        iter::successors(Some(NodeId::ROOT), |&id| self.node(id).first_child).map(|id| (id, self.node(id)))
    }

    pub(super) fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(self.node(parent).first_child, |&id| self.node(id).next_sibling)
    }

    pub(super) fn nodes(&self) -> &[NodeData] {
        &self.nodes
    }

    pub(super) fn node(&self, id: NodeId) -> &NodeData {
        &self.nodes[id.0 as usize]
    }

    pub(super) fn node_mut(&mut self, id: NodeId) -> &mut NodeData {
        &mut self.nodes[id.0 as usize]
    }

    /// The caller must make sure that the move can be played. A node with a move has no set-up.
    pub(super) fn add_node(&mut self, parent: NodeId, played: Option<Move>) -> NodeId {
        let id = NodeId(u32::try_from(self.nodes.len()).expect("files are limited to fewer bytes than this"));
        self.nodes.push(NodeData { played, ..NodeData::default() });
        match self.node_mut(parent).last_child.replace(id) {
            Some(sibling) => self.node_mut(sibling).next_sibling = Some(id),
            None => self.node_mut(parent).first_child = Some(id),
        }
        id
    }
}
