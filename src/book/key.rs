//! One name for all the mirror images of a position.
//!
//! A key holds the stones themselves. So two positions never collide, and files do not depend on any hash.

use crate::game::{Colour, Content, Position, Rule, Stone};
use crate::grid::{Point, Size, Symmetry};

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

/// A position's key, and the way between the position's points and the key's.
pub struct View {
    pub key: Key,
    /// Each turns the position into the key. There are several if the position is itself symmetric.
    symmetries: Vec<Symmetry>,
}

impl View {
    /// A position with walls has none.
    pub fn of(position: &Position) -> Option<Self> {
        let (rule, size, turn) = (position.rule(), position.size(), position.turn());
        if size.points().any(|point| position.content(point) == Content::Wall) {
            return None;
        }
        let image = |symmetry: Symmetry| {
            let turned = |stone: &Stone| Stone { point: symmetry.apply(stone.point, size), ..*stone };
            let mut stones: Vec<Stone> = position.stones().iter().map(turned).collect();
            stones.sort_by_key(|stone| stone.point);
            Key { rule, size, turn, stones }
        };
        let key = Symmetry::all(size).map(image).min_by_key(Key::rank)?;
        let symmetries = Symmetry::all(size).filter(|&symmetry| image(symmetry) == key).collect();
        Some(Self { key, symmetries })
    }

    /// The one point of the key that stands for `point` and all that are equivalent to it.
    pub fn to_key(&self, point: Point) -> Point {
        let images = self.symmetries.iter().map(|symmetry| symmetry.apply(point, self.key.size));
        images.min().expect("some symmetry gives the key")
    }

    pub fn to_board(&self, point: Point) -> Point {
        self.symmetries[0].undo(point, self.key.size)
    }

    /// The points of the position that are equivalent to `point`, itself included.
    pub fn equivalents(&self, point: Point) -> impl Iterator<Item = Point> {
        let point = self.to_key(point);
        self.symmetries.iter().map(move |symmetry| symmetry.undo(point, self.key.size))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::SliceRandom;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn view(size: Size, moves: &[Point]) -> View {
        View::of(&Position::from_moves(size, Rule::Freestyle, moves).unwrap()).unwrap()
    }

    /// Every image of `moves`, by quarter turns and a mirror, or on an oblong board by two mirrors.
    fn images(size: Size, moves: &[Point]) -> Vec<Vec<Point>> {
        let (right, bottom) = (size.width() - 1, size.height() - 1);
        let step = |Point { x, y }| {
            if right == bottom { Point::new(right - y, x) } else { Point::new(x, bottom - y) }
        };
        let turns = std::iter::successors(Some(moves.to_vec()), |moves| {
            Some(moves.iter().map(|&p| step(p)).collect())
        });
        let mirrored =
            |moves: &[Point]| moves.iter().map(|point| Point::new(right - point.x, point.y)).collect();
        turns.take(4).flat_map(|moves| [mirrored(&moves), moves]).collect()
    }

    #[test]
    fn a_move_carries_over_to_every_image() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (size, stones) in ["5", "6", "15", "7x5", "6x9"].into_iter().cycle().zip((0..4).cycle()).take(400)
        {
            let size: Size = size.parse().unwrap();
            let mut points: Vec<Point> = size.points().collect();
            points.shuffle(&mut random);
            let before = view(size, &points[..stones]);
            let stored = before.to_key(points[stones]);
            for image in images(size, &points[..=stones]) {
                let seen = view(size, &image[..stones]);
                assert_eq!((&seen.key, seen.to_key(image[stones])), (&before.key, stored));
                for point in seen.equivalents(seen.to_board(stored)) {
                    assert_eq!(
                        view(size, &[&image[..stones], &[point]].concat()).key,
                        view(size, &image).key
                    );
                }
            }
        }
    }
}
