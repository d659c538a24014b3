//! One orientation for all the mirror images of a board.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::{Point, Size, Symmetry};

/// The images of a board under each symmetry, and the way between its points and those of the image that is stored.
///
/// Each file format has its own way to write an `Image`, and to say which is the least. That one is stored.
#[derive(Clone)]
pub struct View<Image> {
    size: Size,
    images: ArrayVec<(Symmetry, Image), 8>,
    least: usize,
}

impl<Image: PartialEq> View<Image> {
    pub fn new<Rank: Ord>(
        size: Size,
        image: impl Fn(Symmetry) -> Image,
        rank: impl Fn(&Image) -> Rank,
    ) -> Self {
        let images: ArrayVec<_, 8> =
            Symmetry::all(size).map(|symmetry| (symmetry, image(symmetry))).collect();
        let least = (0..images.len()).min_by_key(|&index| rank(&images[index].1)).unwrap_or(0);
        Self { size, images, least }
    }

    /// The least image.
    pub fn stored(&self) -> &Image {
        &self.images[self.least].1
    }

    /// Each image, with the place in it of `point`.
    #[cfg(feature = "study")]
    pub fn images(&self, point: Point) -> impl Iterator<Item = (&Image, Point)> {
        self.images.iter().map(move |(symmetry, image)| (image, symmetry.apply(point, self.size)))
    }

    pub fn to_stored(&self, point: Point) -> Point {
        self.images[self.least].0.apply(point, self.size)
    }

    pub fn to_board(&self, stored: Point) -> Point {
        self.images[self.least].0.undo(stored, self.size)
    }

    /// The points that are the same move as `point`, itself included. The first is the one that players would name.
    pub fn twins(&self, point: Point) -> Vec<Point> {
        let (stored, images) =
            (self.to_stored(point), self.images.iter().filter(|image| image.1 == *self.stored()));
        let mut twins: Vec<Point> = images.map(|image| image.0.undo(stored, self.size)).collect();
        twins.sort_by_key(|&twin| customary_order(twin));
        twins.dedup();
        twins
    }
}

/// Openings are customarily played upwards and to the right.
pub fn customary_order(point: Point) -> impl Ord + Copy {
    (point.y, Reverse(point.x))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::SeedableRng;
    use rand::seq::SliceRandom;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn view(size: Size, moves: &[Point]) -> View<Vec<Point>> {
        View::new(
            size,
            |symmetry| moves.iter().map(|&point| symmetry.apply(point, size)).collect(),
            Vec::clone,
        )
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
            let (before, all) = (view(size, &points[..stones]), images(size, &points[..=stones]));
            for image in &all {
                let seen = view(size, &image[..stones]);
                let twins = seen.twins(seen.to_board(before.to_stored(points[stones])));
                let alike = all.iter().filter(|other| other[..stones] == image[..stones]);
                assert_eq!(seen.stored(), before.stored());
                assert_eq!(BTreeSet::from_iter(twins), alike.map(|other| other[stones]).collect());
            }
        }
    }
}
