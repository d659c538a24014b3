//! One node of a game's tree: a move or a set-up, and the notes on it.

use std::time::Duration;

use crate::game::{ByColour, Colour, Position, Stone};
use crate::grid::Point;

/// The SGF property for the fifth moves that were offered. No other has a digit in its name.
pub(super) const FIFTH_MOVES: &str = "5A";

/// What a record says about a move, or about the game as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// Free text.
    pub comment: String,
    /// How long the player thought. Files keep whole milliseconds.
    pub time: Option<Duration>,
    /// Other SGF properties, such as the event, the date and board labels.
    pub properties: Vec<Property>,
}

/// An SGF property that is kept as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    /// Its name in capital letters, such as `EV`.
    pub name: String,
    /// Its values, without escapes.
    pub values: Vec<String>,
}

impl Notes {
    /// The first value of the property of this name.
    pub(crate) fn value(&self, name: &str) -> Option<&str> {
        Some(self.properties.iter().find(|property| property.name == name)?.values.first()?)
    }
}

impl Property {
    /// A property with one value.
    pub fn new(name: &str, value: impl Into<String>) -> Self {
        Self { name: name.to_owned(), values: vec![value.into()] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeId(pub u32);

impl NodeId {
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    Stone(Stone),
    Pass(Colour),
}

/// What few nodes have. It is boxed, so that a library of millions of moves stays small.
#[derive(Clone, Debug, Default)]
pub(super) struct Details {
    pub notes: Notes,
    /// Points filled or cleared, before the node's move.
    pub setup: Vec<(Point, Option<Colour>)>,
    /// The side to move after the set-up.
    pub turn: Option<Colour>,
}

static NO_DETAILS: Details = Details {
    notes: Notes { comment: String::new(), time: None, properties: Vec::new() },
    setup: Vec::new(),
    turn: None,
};

#[derive(Clone, Debug, Default)]
pub(super) struct NodeData {
    pub played: Option<Move>,
    pub details: Option<Box<Details>>,
    pub first_child: Option<NodeId>,
    pub last_child: Option<NodeId>,
    pub next_sibling: Option<NodeId>,
}

impl NodeData {
    pub fn stone(&self) -> Option<Stone> {
        match self.played? {
            Move::Stone(stone) => Some(stone),
            Move::Pass(_) => None,
        }
    }

    pub fn details(&self) -> &Details {
        self.details.as_deref().unwrap_or(&NO_DETAILS)
    }

    pub fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    /// Does `other` make the same move or set-up, whatever its notes?
    pub fn is_same_step(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.details(), other.details());
        (self.played, &ours.setup, ours.turn) == (other.played, &theirs.setup, theirs.turn)
    }

    /// Brings the position before this node to the one after it.
    pub fn apply(&self, position: &mut Position) {
        let details = self.details();
        if !details.setup.is_empty() {
            set_up(position, &details.setup);
        }
        if let Some(colour) = details.turn {
            position.set_turn(colour);
        }
        match self.played {
            Some(Move::Stone(stone)) => place(position, stone),
            Some(Move::Pass(colour)) => position.set_turn(!colour),
            None => {}
        }
    }
}

fn place(position: &mut Position, Stone { point, colour }: Stone) {
    position.place(point, colour).expect("every line of a record can be played");
}

fn set_up(position: &mut Position, changes: &[(Point, Option<Colour>)]) {
    for &(point, _) in changes {
        position.remove(point);
    }
    stones_in_turn(changes).for_each(|stone| place(position, stone));
    position.set_turn(position.turn_by_count());
}

/// The stones of a set-up with colours in turn, so that formats without set-up can write them as moves.
pub(super) fn stones_in_turn(changes: &[(Point, Option<Colour>)]) -> impl Iterator<Item = Stone> {
    let mut waiting =
        ByColour::from_fn(|colour| changes.iter().filter(move |change| change.1 == Some(colour)));
    let colours = (0..2 * changes.len()).map(Colour::after);
    colours.filter_map(move |colour| Some(Stone { point: waiting[colour].next()?.0, colour }))
}
