//! One name for all the mirror images of a position.
//!
//! A key holds the stones themselves. So two positions never collide, and files do not depend on any hash.

use crate::game::{Colour, Position, Rule, Stone};
use crate::grid::{Point, Size, Symmetry, view};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub rule: Rule,
    pub size: Size,
    pub turn: Colour,
    /// In the order of their points.
    pub stones: Vec<Stone>,
}

impl Key {
    pub fn position(&self) -> Position {
        let mut position = Position::new(self.size, self.rule);
        for stone in &self.stones {
            position.place(stone.point, stone.colour).expect("a key's stones stand on distinct points");
        }
        position.set_turn(self.turn);
        position
    }

    /// Orders the keys of one rule and size.
    pub fn rank(&self) -> impl Ord + use<> {
        let stones: Vec<_> = self.stones.iter().map(|stone| (stone.point, stone.colour as u8)).collect();
        (stones.len(), self.turn as u8, stones)
    }
}

pub type View = view::View<Key>;

impl View {
    /// A position with walls has none.
    pub fn of(position: &Position) -> Option<Self> {
        let (rule, size, turn) = (position.rule(), position.size(), position.turn());
        let image = |symmetry: Symmetry| {
            let turned = |stone: &Stone| Stone { point: symmetry.apply(stone.point, size), ..*stone };
            let mut stones: Vec<Stone> = position.stones().iter().map(turned).collect();
            stones.sort_by_key(|stone| stone.point);
            Key { rule, size, turn, stones }
        };
        (!position.has_walls()).then(|| Self::new(size, image, Key::rank))
    }

    /// The one point of the key that stands for `point` and its twins.
    pub fn stored_move(&self, point: Point) -> Point {
        self.twins(point).into_iter().map(|twin| self.to_stored(twin)).min().expect("a point is its own twin")
    }
}
