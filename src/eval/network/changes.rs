//! The windows that one move changes: one in each empty cell within four steps along its lines.

use std::sync::LazyLock;

use super::window::{RADIUS, pair, sides_of_run};
use crate::game::Colour;
use crate::grid::{Bitboard, Cell, Direction};
use crate::threats::Span;
use crate::threats::spokes::set_bits;

const OFFSETS: [i32; 2 * RADIUS as usize] = [-4, -3, -2, -1, 1, 2, 3, 4];
pub const MOST_CHANGES: usize = 4 * OFFSETS.len();

/// Four neighbouring sides overlap in a run of this many cells, so one look-up gives them all.
const RUN: i32 = 2 * RADIUS - 1;
const RUNS: usize = 1 << (2 * RUN);
static SIDES_OF_RUNS: LazyLock<Box<[[[u8; RADIUS as usize]; 2]; RUNS]>> = LazyLock::new(|| {
    let runs: Box<[_]> = (0..RUNS).map(sides_of_run).collect();
    runs.try_into().expect("there is one for each run")
});

/// The windows before and after the move, by direction and then by offset.
pub struct Changes {
    /// The lower of two bits for each empty cell. Marking them first keeps unpredictable branches out of the vector loop.
    empty: u64,
    before: [u16; MOST_CHANGES],
    after: [u16; MOST_CHANGES],
}

impl Changes {
    /// Builds the table now, since nothing may allocate below the root of a search.
    pub fn prepare() {
        LazyLock::force(&SIDES_OF_RUNS);
    }

    /// For a stone on the empty middle of `spans`.
    #[inline(always)]
    pub fn around(spans: &[Span; 4], colour: Colour) -> Self {
        let (runs, mut contents) = (&**SIDES_OF_RUNS, 0);
        // Only the side that faces the move changes. The sides are collected first, and then paired in vectors.
        let [mut far, mut old_near, mut new_near] = [[[[0; RADIUS as usize]; 2]; 4]; 3];
        for (line, &span) in spans.iter().enumerate() {
            far[line] = [runs[span.slots::<RUN>(-2 * RADIUS)][0], runs[span.slots::<RUN>(2)][1]];
            for (near, span) in [(&mut old_near, span), (&mut new_near, span.with_stone(colour))] {
                let [before, after] = runs[span.slots::<RUN>(1 - RADIUS)];
                near[line] = [after, before];
            }
            let cells = span.slots::<RADIUS>(-RADIUS) | span.slots::<RADIUS>(1) << (2 * RADIUS);
            contents |= (cells as u64) << (2 * OFFSETS.len() * line);
        }
        let [far, old_near, new_near]: [[u8; MOST_CHANGES]; 3] = bytemuck::cast([far, old_near, new_near]);
        let empty = !(contents | contents >> 1) & (u64::MAX / 0b11);
        let mut changes = Self { empty, before: [0; MOST_CHANGES], after: [0; MOST_CHANGES] };
        for slot in 0..MOST_CHANGES {
            changes.before[slot] = pair(old_near[slot].into(), far[slot].into());
            changes.after[slot] = pair(new_near[slot].into(), far[slot].into());
        }
        changes
    }

    pub fn count(&self) -> usize {
        self.empty.count_ones() as usize
    }

    /// Each empty cell around the move on `centre`, with its old window and its new one.
    #[inline(always)]
    pub fn cells<const WORDS: usize>(&self, centre: Cell) -> impl Iterator<Item = (Cell, usize, usize)> {
        let steps: &[Cell; MOST_CHANGES] = &const {
            let (mut steps, mut slot) = ([Cell::new(0); MOST_CHANGES], 0);
            while slot < MOST_CHANGES {
                let (direction, offset) =
                    (Direction::ALL[slot / OFFSETS.len()], OFFSETS[slot % OFFSETS.len()]);
                steps[slot] = Bitboard::<WORDS>::step(Cell::new(0), direction, offset);
                slot += 1;
            }
            steps
        };
        set_bits(self.empty).map(|bit| bit / 2).map(move |slot| {
            // Indices wrap around, so a step backwards is a long step forwards.
            let cell = Cell::new((centre.index() + steps[slot].index()) % Cell::COUNT);
            (cell, self.before[slot].into(), self.after[slot].into())
        })
    }
}
