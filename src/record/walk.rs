//! Reads a record's tree: node by node, or every variation in turn with its positions.

use super::node::{Move, NodeData, NodeId};
use super::{Notes, Record};
use crate::game::{Colour, Position, Stone};
use crate::grid::Point;

/// A node of a [`Record`]: the root, a move, a pass, a set-up, or only notes.
///
/// ```
/// use fivefold::grid::Size;
/// use fivefold::record::Record;
///
/// let size = Size::default();
/// let mut record = Record::from_moves(size, &size.parse_points("h8i9")?)?;
/// record.add_line(1, &size.parse_points("h9")?)?.comment = "direct".into();
///
/// let centre = record.root().children().next().expect("a move was played");
/// let replies: Vec<_> = centre.children().filter_map(|node| node.stone()).map(|stone| stone.point).collect();
/// assert_eq!(size.names(&replies), ["i9", "h9"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    record: &'a Record,
    id: NodeId,
}

impl<'a> Node<'a> {
    /// The stone that is played here.
    pub fn stone(self) -> Option<Stone> {
        self.data().stone()
    }

    /// The side that passes here.
    pub fn pass(self) -> Option<Colour> {
        match self.data().played? {
            Move::Pass(colour) => Some(colour),
            Move::Stone(_) => None,
        }
    }

    /// The points that are filled here, or with `None` cleared. A node with a move or a pass has none.
    pub fn setup(self) -> &'a [(Point, Option<Colour>)] {
        &self.data().details().setup
    }

    /// What the record says here.
    pub fn notes(self) -> &'a Notes {
        &self.data().details().notes
    }

    /// The nodes that may come next. The first carries on this line, and each of the others starts a variation.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.record.children(self.id).map(move |id| Self { id, ..self })
    }

    fn data(self) -> &'a NodeData {
        self.record.node(self.id)
    }
}

/// A node as [`Record::walk`] reaches it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Visit<'a> {
    /// The node.
    pub node: Node<'a>,
    /// The position before it.
    pub position: &'a Position,
    /// How many moves and passes lead to it.
    pub ply: usize,
    /// Is it on the main line?
    pub is_main_line: bool,
}

impl Record {
    /// The node above the first move. It holds the notes on the game, and any stones that it starts with.
    pub fn root(&self) -> Node<'_> {
        Node { record: self, id: NodeId::ROOT }
    }

    /// Visits every node, depth first and the main line first. `visit` returns whether to go on below its node.
    ///
    /// It does not recurse, so no tree is too deep.
    ///
    /// ```
    /// use fivefold::grid::Size;
    /// use fivefold::record::GameFile;
    ///
    /// let file = GameFile::from_bytes(b"(;B[hh](;W[ig];B[ji])(;W[hg]))".to_vec())?;
    /// let record = file.games(Size::default()).next().expect("a file has a game")?.record;
    /// let mut moves = Vec::new();
    /// record.walk(|visit| {
    ///     moves.extend(visit.node.stone().map(|stone| format!("{}. {}", visit.ply + 1, record.size().name(stone.point))));
    ///     true
    /// });
    /// assert_eq!(moves, ["1. h8", "2. i9", "3. j7", "2. h9"]);
    /// # Ok::<(), fivefold::record::ReadError>(())
    /// ```
    pub fn walk(&self, mut visit: impl FnMut(Visit) -> bool) {
        let mut pending =
            vec![(NodeId::ROOT, Position::new(self.size(), self.rule.unwrap_or_default()), 0, true)];
        while let Some((id, mut position, ply, is_main_line)) = pending.pop() {
            let data = self.node(id);
            if let Some(sibling) = data.next_sibling {
                pending.push((sibling, position.clone(), ply, false));
            }
            if visit(Visit { node: Node { record: self, id }, position: &position, ply, is_main_line })
                && let Some(child) = data.first_child
            {
                data.apply(&mut position);
                pending.push((child, position, ply + usize::from(data.played.is_some()), is_main_line));
            }
        }
    }
}

impl Visit<'_> {
    /// The position after the node.
    pub fn position_after(&self) -> Position {
        let mut position = self.position.clone();
        self.node.data().apply(&mut position);
        position
    }
}
