//! One number for all the mirror images of a position.
//!
//! Each image has a Zobrist hash, and the least is the position's key. Files depend on these numbers, so they come from
//! XXH64 and not from the search's own keys.

use std::sync::LazyLock;

use twox_hash::XxHash64;

use super::StudyError;
pub use super::tables::Key;
use crate::game::{ByColour, Colour, Position};
use crate::grid::{Point, Size, Symmetry, view};

const SIDE: usize = Size::MAX_SIDE as usize;
const WHITE_TO_MOVE: u64 = u64::MAX;

static STONE_HASHES: LazyLock<[[ByColour<u64>; SIDE]; SIDE]> = LazyLock::new(|| {
    let hashes = |x, y| ByColour::from_fn(|colour| hash(&[b's', x as u8, y as u8, colour as u8]));
    std::array::from_fn(|x| std::array::from_fn(|y| hashes(x, y)))
});

pub fn hash(bytes: &[u8]) -> u64 {
    XxHash64::oneshot(0, bytes)
}

/// Each image is its hash and the side to move.
pub type View = view::View<(Key, Colour)>;

impl View {
    pub fn of(position: &Position) -> Result<Self, StudyError> {
        let (size, turn) = (position.size(), position.turn());
        if position.has_walls() {
            return Err(StudyError::Walls);
        }
        let board = hash(&[b'b', position.rule().gomocup_code(), size.width(), size.height()]);
        let empty = if turn == Colour::White { board ^ WHITE_TO_MOVE } else { board };
        // With the symmetries in the inner loop, each is a constant.
        let mut sums = [empty; 8];
        for stone in position.stones() {
            for symmetry in Symmetry::eight() {
                sums[symmetry.index()] ^= stone_hash(symmetry.apply(stone.point, size), stone.colour);
            }
        }
        Ok(Self::new(size, |symmetry| (sums[symmetry.index()], turn), |image| image.0))
    }

    pub fn key(&self) -> Key {
        self.stored().0
    }

    /// The key after the side to move plays on `point`.
    pub fn key_after(&self, point: Point) -> Key {
        let keys =
            self.images(point).map(|(&(sum, turn), point)| sum ^ stone_hash(point, turn) ^ WHITE_TO_MOVE);
        keys.min().expect("the identity is an image")
    }

    /// The key after the side to move passes.
    pub fn key_after_pass(&self) -> Key {
        let keys = self.images(Point::new(0, 0)).map(|(&(sum, _), _)| sum ^ WHITE_TO_MOVE);
        keys.min().expect("the identity is an image")
    }

    /// The key before the side that is not to move played its stone on `point`, and that point in the key's orientation.
    pub fn before(&self, point: Point) -> (Key, Point) {
        let undo = |(&(sum, turn), point): (&(Key, Colour), _)| {
            (sum ^ stone_hash(point, !turn) ^ WHITE_TO_MOVE, point)
        };
        self.images(point).map(undo).min_by_key(|&(key, _)| key).expect("the identity is an image")
    }
}

fn stone_hash(Point { x, y }: Point, colour: Colour) -> u64 {
    STONE_HASHES[usize::from(x)][usize::from(y)][colour]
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
            let exact = |point| ExactView::of(&after(&position, point)).unwrap().stored().clone();
            assert_eq!(View::of(&exact(first).position()).unwrap().key(), view.key_after(first));
            for point in position.empty_points() {
                assert_eq!(view.key_after(point) == view.key_after(first), exact(point) == exact(first));
                assert_eq!(view.to_board(view.to_stored(point)), point);
            }
            assert_eq!(view.twins(first), ExactView::of(&position).unwrap().twins(first));
            let (key, stored) = View::of(&after(&position, first)).unwrap().before(first);
            assert!(key == view.key() && view.twins(first).contains(&view.to_board(stored)));
            let mut passed = position.clone();
            passed.set_turn(!position.turn());
            assert_eq!(view.key_after_pass(), View::of(&passed).unwrap().key());
        }
    }
}
