//! The network's input: the four cells on either side of an empty cell, along one line.
//!
//! A window and its mirror image are the same input, and all four directions share the inputs. That builds
//! every symmetry of the board into the network.

use std::sync::LazyLock;

use crate::threats::Span;

/// How many cells a window has on each side.
pub const RADIUS: i32 = 4;
/// The states of one side: up to four cells that are empty, Black or White, and then wall.
pub const SIDES: usize = 1 + 3 + 9 + 27 + 81;
/// The number of windows, which are unordered pairs of sides.
pub const WINDOWS: usize = SIDES * (SIDES + 1) / 2;

/// A side's state for each value of its slots, for the sides before and after the cell.
static SIDE_OF_SLOTS: [[u8; 256]; 2] = [sides_of_slots(true), sides_of_slots(false)];

/// The index of the window in the middle of `span`, as Black sees it.
pub fn window(span: Span) -> usize {
    let (before, after) = (span.slots::<RADIUS>(-RADIUS), span.slots::<RADIUS>(1));
    pair(SIDE_OF_SLOTS[0][before].into(), SIDE_OF_SLOTS[1][after].into()).into()
}

/// The four sides within a run of seven cells: as sides before a cell, and as sides after one.
pub fn sides_of_run(slots: usize) -> [[u8; RADIUS as usize]; 2] {
    SIDE_OF_SLOTS
        .each_ref()
        .map(|sides| std::array::from_fn(|start| sides[(slots >> (2 * start)) % sides.len()]))
}

/// The index of an unordered pair. That of two sides is their window.
#[inline(always)]
pub fn pair(a: u16, b: u16) -> u16 {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}

/// What is known about one window.
pub struct Facts {
    /// The same window with the colours exchanged.
    pub swapped: usize,
    pub has_stones: bool,
    pub empty_cells: u32,
    pub sides: [usize; 2],
    /// The window projected on Black and on White: own stones up to the first blocker.
    pub projections: [usize; 2],
}

/// The number of different [`Facts::projections`].
pub const PROJECTIONS: usize = 32 * 33 / 2;

pub static FACTS: LazyLock<Vec<Facts>> = LazyLock::new(|| {
    let facts = |a: usize, b: usize| {
        let both = |read: &dyn Fn(usize) -> usize| usize::from(pair(read(a) as u16, read(b) as u16));
        let swap = |side| cells(side).rev().fold(0, |outer, cell| 3 * outer + 1 + (3 - cell) % 3);
        Facts {
            swapped: both(&swap),
            has_stones: cells(a).chain(cells(b)).any(|cell| cell != 0),
            empty_cells: cells(a).chain(cells(b)).map(|cell| u32::from(cell == 0)).sum(),
            sides: [a, b],
            projections: [1, 2].map(|own| both(&|side| projection(side, own))),
        }
    };
    (0..SIDES).flat_map(|a| (0..=a).map(move |b| facts(a, b))).collect()
});

/// A side is a numeral in bijective base 3, whose lowest digit is the nearest cell. Its length marks the wall.
const fn sides_of_slots(nearest_is_last: bool) -> [u8; 256] {
    let mut sides = [0; 256];
    let mut slots = 0;
    while slots < sides.len() {
        let mut distance = RADIUS;
        while distance > 0 {
            let place = if nearest_is_last { RADIUS - distance } else { distance - 1 };
            let slot = (slots >> (2 * place)) as u8 % 4;
            sides[slots] = if slot == 3 { 0 } else { 3 * sides[slots] + 1 + slot };
            distance -= 1;
        }
        slots += 1;
    }
    sides
}

/// A side's cells before the wall, nearest first: 0 for empty, 1 for Black and 2 for White.
fn cells(mut side: usize) -> impl DoubleEndedIterator<Item = usize> {
    let mut cells = arrayvec::ArrayVec::<usize, { RADIUS as usize }>::new();
    while side > 0 {
        cells.push((side - 1) % 3);
        side = (side - 1) / 3;
    }
    cells.into_iter()
}

/// A bit for each `own` stone before the first blocker, under a marker bit.
fn projection(side: usize, own: usize) -> usize {
    cells(side)
        .take_while(|&cell| cell == 0 || cell == own)
        .fold(1, |bits, cell| 2 * bits + usize::from(cell == own))
}
