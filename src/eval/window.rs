//! A window: the four points on either side of an empty cell, along one line.
//!
//! A window and its mirror image are the same input, and all four directions share the inputs. That builds
//! every symmetry of the board into a network.

use crate::game::Colour;
use crate::threats::Span;

/// How many points a window has on each side.
pub const RADIUS: i32 = 4;
/// The states of one side: up to four points that are empty, the viewer's or the opponent's, and then wall.
pub const SIDES: usize = 1 + 3 + 9 + 27 + 81;
/// The number of windows, which are unordered pairs of sides.
pub const WINDOWS: usize = SIDES * (SIDES + 1) / 2;

/// What a point holds, for the viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    Empty,
    Own,
    Opposing,
    Wall,
}

/// The index of the window in the middle of `span`.
pub fn window(span: Span, viewer: Colour) -> usize {
    let [before, after] = sides(slots_around(span), viewer);
    pair(before.into(), after.into()).into()
}

/// The slots before and after the middle of `span`, the first of each in the lowest bits.
#[inline(always)]
pub fn slots_around(span: Span) -> [u8; 2] {
    [-RADIUS, 1].map(|first| span.slots::<RADIUS>(first) as u8)
}

/// The sides that a window's `slots` show.
///
/// A side is a numeral in bijective base 3, whose lowest digit is the nearest point. Its length marks the wall.
#[inline(always)]
pub fn sides(slots: [u8; 2], viewer: Colour) -> [u8; 2] {
    // With masks, and no branch or product, this compiles to vectors of bytes.
    let mask = |is_set: bool| u8::from(is_set).wrapping_neg();
    let (mut sides, mut inside, opposing) = ([0; 2], [u8::MAX; 2], Span::slot_of(!viewer) as u8);
    for (near, unit) in [1, 3, 9, 27].into_iter().enumerate() {
        for (way, place) in [RADIUS as usize - 1 - near, near].into_iter().enumerate() {
            let slot = slots[way] >> (2 * place) & 3;
            inside[way] &= mask(slot != 3);
            sides[way] += inside[way] & (unit + (unit & mask(slot != 0)) + (unit & mask(slot == opposing)));
        }
    }
    sides
}

/// The index of an unordered pair. That of two sides is their window.
#[inline(always)]
pub fn pair(a: u16, b: u16) -> u16 {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}

/// A side's points, nearest first.
pub fn points_of(mut side: usize) -> [Sight; RADIUS as usize] {
    std::array::from_fn(|_| {
        let Some(digits) = side.checked_sub(1) else { return Sight::Wall };
        side = digits / 3;
        [Sight::Empty, Sight::Own, Sight::Opposing][digits % 3]
    })
}
