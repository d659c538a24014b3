//! The diagonals that two quarters of the board can share, as the bits of one word.
//!
//! Each distance from the centre has four diagonals, and so four bits: falling and rising above the centre, then
//! falling and rising below it. Long diagonals get the high bits, and the two main diagonals the highest. Diagonals
//! that stay within one quarter get none.

/// A set of diagonals. Two groups of queens on different rows and columns are at peace if their masks are disjoint.
pub type Mask = u64;

/// The bits of the diagonals that fall to the right.
pub const FALLING: Mask = 0x5555_5555_5555_5555;

/// The numbering of one board's diagonals.
#[derive(Clone, Copy, Debug)]
pub struct Diagonals {
    size: i32,
    /// How far from the centre the shortest numbered diagonals pass.
    reach: u32,
    /// On an odd board, the two shortest diagonals above the centre never reach the bottom half. They are rotated
    /// from the lowest bits to the highest, so that the bits which the halves share start from 0.
    rotation: u32,
}

impl Diagonals {
    pub fn new(size: u32) -> Self {
        Self { size: size as i32, reach: (size - 1) / 2, rotation: 2 * (size % 2) }
    }

    pub fn size(self) -> u32 {
        self.size as u32
    }

    /// How many of the low bits a top half and a bottom half can clash on.
    pub fn shared_bits(self) -> u32 {
        4 * self.reach + 2 - self.rotation
    }

    /// The diagonals through a square.
    pub fn of_square(self, row: u32, column: u32) -> Mask {
        let (row, column) = (row as i32, column as i32);
        self.bit(row - column, 0) | self.bit(row + column + 1 - self.size, 1)
    }

    /// The rising diagonals that miss the top left quarter. While one is built, it borrows their bits for the short
    /// diagonals across its corner.
    pub fn corner_bits(self) -> Mask {
        (0..=self.reach as i32).map(|depth| self.bit(depth, 1)).sum()
    }

    /// The corner bit of the square that lies this many rows and columns from the centre of the board, if it has one.
    /// Rows count from 0, and columns from 1.
    pub fn across_corner(self, row: u32, column: u32) -> Mask {
        (row + column).checked_sub(self.size as u32 / 2).map_or(0, |index| self.bit(index as i32, 1))
    }

    /// The diagonals of the same queens after half a turn of the board, which swaps above and below.
    #[inline(always)]
    pub fn half_turn(self, mask: Mask) -> Mask {
        let above = 0x3333_3333_3333_3333 & ((1 << (4 * self.reach)) - 1);
        let mask = mask.rotate_left(self.rotation);
        let differing = (mask ^ (mask >> 2)) & above;
        (mask ^ differing ^ (differing << 2)).rotate_right(self.rotation)
    }

    /// The diagonal of the given `slope` (0 or 1) that passes `depth` rows below the centre.
    fn bit(self, depth: i32, slope: u32) -> Mask {
        let Some(length) = self.reach.checked_sub(depth.unsigned_abs()) else { return 0 };
        (1_u64 << (4 * length + 2 * u32::from(depth > 0) + slope)).rotate_right(self.rotation)
    }
}

/// The diagonals of the same queens mirrored left to right, which swaps falling and rising.
pub fn mirror(mask: Mask) -> Mask {
    (mask & FALLING) << 1 | (mask >> 1) & FALLING
}

#[cfg(test)]
mod tests {
    use super::*;

    fn squares(rows: std::ops::Range<u32>, size: u32) -> impl Iterator<Item = (u32, u32)> {
        rows.flat_map(move |row| (0..size).map(move |column| (row, column)))
    }

    #[test]
    fn masks_follow_the_squares() {
        for size in 1..=32 {
            let (diagonals, last) = (Diagonals::new(size), size - 1);
            for (row, column) in squares(0..size, size) {
                let mask = diagonals.of_square(row, column);
                assert_eq!(mirror(mask), diagonals.of_square(row, last - column));
                assert_eq!(diagonals.half_turn(mask), diagonals.of_square(last - row, last - column));
            }
        }
    }

    #[test]
    fn halves_clash_on_the_shared_bits_exactly_when_they_attack() {
        for size in 1..=32 {
            let diagonals = Diagonals::new(size);
            for (top, bottom) in squares(0..size.div_ceil(2), size)
                .flat_map(|top| squares(size.div_ceil(2)..size, size).map(move |bottom| (top, bottom)))
            {
                let clash = diagonals.of_square(top.0, top.1) & diagonals.of_square(bottom.0, bottom.1);
                assert_eq!(clash != 0, top.0.abs_diff(bottom.0) == top.1.abs_diff(bottom.1));
                assert_eq!(clash >> diagonals.shared_bits(), 0);
            }
        }
    }
}
