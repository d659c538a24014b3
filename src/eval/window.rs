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

/// For each viewer, and for the sides before and after the cell: the side's state for each value of its slots.
static SIDE_OF_SLOTS: [[[u8; 256]; 2]; 2] = [
    [sides_of_slots(Colour::Black, true), sides_of_slots(Colour::Black, false)],
    [sides_of_slots(Colour::White, true), sides_of_slots(Colour::White, false)],
];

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
    let [before, after] = sides(span, viewer);
    pair(before.into(), after.into()).into()
}

/// The sides before and after the middle of `span`.
#[inline(always)]
pub fn sides(span: Span, viewer: Colour) -> [u8; 2] {
    let [before, after] = &SIDE_OF_SLOTS[viewer as usize];
    [before[span.slots::<RADIUS>(-RADIUS)], after[span.slots::<RADIUS>(1)]]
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

/// A side is a numeral in bijective base 3, whose lowest digit is the nearest point. Its length marks the wall.
const fn sides_of_slots(viewer: Colour, nearest_is_last: bool) -> [u8; 256] {
    let mut sides = [0; 256];
    let mut slots = 0;
    while slots < sides.len() {
        let mut distance = RADIUS;
        while distance > 0 {
            let place = if nearest_is_last { RADIUS - distance } else { distance - 1 };
            sides[slots] = match (slots >> (2 * place)) as u64 % 4 {
                0 => 3 * sides[slots] + 1,
                3 => 0,
                stone if stone == Span::slot_of(viewer) => 3 * sides[slots] + 2,
                _ => 3 * sides[slots] + 3,
            };
            distance -= 1;
        }
        slots += 1;
    }
    sides
}
