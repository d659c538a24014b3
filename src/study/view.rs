//! One number for all the mirror images of a position.
//!
//! Each image has a Zobrist hash, and the least is the position's key. Files depend on these numbers, so they come from
//! XXH64 and not from the search's own keys.

use std::cmp::Reverse;
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use twox_hash::XxHash64;

use super::StudyError;
use crate::game::{ByColour, Colour, Content, Position, Stone};
use crate::grid::{Point, Size, Symmetry};

const SIDE: usize = Size::MAX_SIDE as usize;
const WHITE_TO_MOVE: u64 = u64::MAX;

static STONE_HASHES: LazyLock<[[ByColour<u64>; SIDE]; SIDE]> = LazyLock::new(|| {
    let hashes = |x, y| ByColour::from_fn(|colour| hash(&[b's', x as u8, y as u8, colour as u8]));
    std::array::from_fn(|x| std::array::from_fn(|y| hashes(x, y)))
});

pub type Key = u64;

pub fn hash(bytes: &[u8]) -> u64 {
    XxHash64::oneshot(0, bytes)
}

/// A position's key, and the way between the position's points and the stored ones.
#[derive(Clone)]
pub struct View {
    size: Size,
    turn: Colour,
    images: ArrayVec<(Symmetry, u64), 8>,
}

impl View {
    pub fn of(position: &Position) -> Result<Self, StudyError> {
        let (size, turn) = (position.size(), position.turn());
        if size.points().any(|point| position.content(point) == Content::Wall) {
            return Err(StudyError::Walls);
        }
        let board = hash(&[b'b', position.rule().gomocup_code(), size.width(), size.height()]);
        let empty = if turn == Colour::White { board ^ WHITE_TO_MOVE } else { board };
        let add = |symmetry| move |sum, &stone| sum ^ stone_hash(stone, symmetry, size);
        let image = |symmetry| (symmetry, position.stones().iter().fold(empty, add(symmetry)));
        Ok(Self { size, turn, images: Symmetry::all(size).map(image).collect() })
    }

    pub fn key(&self) -> Key {
        self.least().1
    }

    /// The key after the side to move plays on `point`.
    pub fn key_after(&self, point: Point) -> Key {
        let stone = Stone { point, colour: self.turn };
        let after =
            |&(symmetry, sum): &(_, u64)| sum ^ stone_hash(stone, symmetry, self.size) ^ WHITE_TO_MOVE;
        self.images.iter().map(after).min().expect("the identity is an image")
    }

    /// The key after the side to move passes.
    pub fn key_after_pass(&self) -> Key {
        self.images.iter().map(|(_, sum)| sum ^ WHITE_TO_MOVE).min().expect("the identity is an image")
    }

    pub fn to_stored(&self, point: Point) -> Point {
        self.least().0.apply(point, self.size)
    }

    pub fn to_board(&self, stored: Point) -> Point {
        self.least().0.undo(stored, self.size)
    }

    /// The points that are the same move as `point`, itself included. The first is the one that players would name.
    pub fn twins(&self, point: Point) -> Vec<Point> {
        let (key, stored) = (self.key(), self.to_stored(point));
        let images = self.images.iter().filter(|image| image.1 == key);
        let mut twins: Vec<Point> = images.map(|image| image.0.undo(stored, self.size)).collect();
        twins.sort_by_key(|&twin| customary_order(twin));
        twins.dedup();
        twins
    }

    fn least(&self) -> (Symmetry, u64) {
        *self.images.iter().min_by_key(|image| image.1).expect("the identity is an image")
    }
}

/// Openings are customarily played upwards and to the right.
pub fn customary_order(point: Point) -> impl Ord + Copy {
    (point.y, Reverse(point.x))
}

fn stone_hash(stone: Stone, symmetry: Symmetry, size: Size) -> u64 {
    let Point { x, y } = symmetry.apply(stone.point, size);
    STONE_HASHES[usize::from(x)][usize::from(y)][stone.colour]
}

/// The position after the side to move plays on `point`, which is empty.
pub fn after(position: &Position, point: Point) -> Position {
    let mut position = position.clone();
    position.place(point, position.turn()).expect("the point is empty");
    position
}

/// The positions that led to this one, the nearest first, as far back as the sides took turns.
pub fn earlier_positions(position: &Position) -> impl Iterator<Item = Position> + use<> {
    let undone = |position: &Position| {
        let mut earlier = position.clone();
        (earlier.undo()?.colour != position.turn()).then_some(earlier)
    };
    std::iter::successors(undone(position), undone)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::SliceRandom;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::book::key::View as ExactView;
    use crate::game::Rule;

    #[test]
    fn keys_and_twins_agree_with_a_comparison_of_the_stones() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (size, stones) in ["5", "6", "7x5"].into_iter().cycle().zip((0..4).cycle()).take(120) {
            let size: Size = size.parse().unwrap();
            let mut points: Vec<Point> = size.points().collect();
            points.shuffle(&mut random);
            let position = Position::from_moves(size, Rule::Renju, &points[..stones]).unwrap();
            let (view, first) = (View::of(&position).unwrap(), points[stones]);
            let exact = |point| ExactView::of(&after(&position, point)).unwrap().key;
            assert_eq!(View::of(&exact(first).position()).unwrap().key(), view.key_after(first));
            for point in position.empty_points() {
                assert_eq!(view.key_after(point) == view.key_after(first), exact(point) == exact(first));
                assert_eq!(view.to_board(view.to_stored(point)), point);
            }
            let mut twins: Vec<Point> = ExactView::of(&position).unwrap().equivalents(first).collect();
            twins.sort_by_key(|&twin| customary_order(twin));
            twins.dedup();
            assert_eq!(view.twins(first), twins);
        }
    }
}
