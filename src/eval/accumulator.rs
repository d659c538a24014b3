//! The network's cells, kept up to date move by move.
//!
//! A move changes one window in each of up to 32 cells. Their new channels are pushed on a stack, so taking the
//! move back only restores which version each cell points to.

use multiversion::multiversion;

use super::kernels::Aligned;
use super::network::{CHANNEL_ONE, CHANNELS, Network, VIEWS};
use super::window::{FACTS, RADIUS, pair, side_after, side_before, window};
use crate::game::Colour;
use crate::grid::{Bitboard, Cell, CellMap, Direction, Point};
use crate::threats::spokes::{SPOKE_SLOTS, set_bits, spoke_cell, spoke_slot};
use crate::threats::{Board, Lines};

/// Black's view and then White's.
pub type Channels = Aligned<[i16; VIEWS]>;

/// The most cells whose windows one move changes.
const MOST_CHANGES: usize = 8 * RADIUS as usize;

/// The network's first stage, with both views of each window side by side.
pub struct Embedding {
    rows: Vec<Channels>,
    thresholds: Channels,
}

impl Embedding {
    pub fn new(network: &Network<i16>) -> Self {
        let views = |black: [i16; CHANNELS], white| Aligned(bytemuck::cast([black, white]));
        let rows =
            network.rows.iter().zip(&*FACTS).map(|(&row, facts)| views(row, network.rows[facts.swapped]));
        Self { rows: rows.collect(), thresholds: views(network.thresholds, network.thresholds) }
    }
}

/// A cell's channels before clipping were replaced. `previous` is where the old ones are.
#[derive(Clone, Copy, Default)]
struct Replacement {
    cell: Cell,
    previous: u16,
}

/// One move or pass that has been applied.
struct Step {
    stone: Option<(Cell, Colour)>,
    sums_before: Channels,
    /// Only the first `replaced` are in use.
    replacements: [Replacement; MOST_CHANGES],
    replaced: usize,
}

pub struct Accumulator<'w, const WORDS: usize> {
    embedding: &'w Embedding,
    /// A copy of the board's lines, which lags behind the board.
    lines: Lines,
    /// Channels before clipping. Only the first `used` are in use, and `current` says which is each cell's.
    versions: Vec<Channels>,
    used: usize,
    current: CellMap<u16>,
    steps: Vec<Step>,
    /// The clipped channels, summed over the empty cells, as unsigned numbers.
    sums: Channels,
}

impl<'w, const WORDS: usize> Accumulator<'w, WORDS> {
    pub fn new(embedding: &'w Embedding, board: &Board<WORDS>) -> Self {
        let empty = board.empty_cells().len();
        let mut accumulator = Self {
            embedding,
            lines: board.lines().clone(),
            versions: Vec::with_capacity(empty * (1 + MOST_CHANGES)),
            current: CellMap::filled(0),
            used: empty,
            steps: Vec::with_capacity(2 * empty),
            sums: Aligned([0; VIEWS]),
        };
        for cell in board.empty_cells() {
            let windows =
                Direction::ALL.map(|line| window(board.lines().span(Bitboard::<WORDS>::point(cell), line)));
            let channels =
                windows.iter().fold(embedding.thresholds, |sum, &window| add(&sum, &embedding.rows[window]));
            accumulator.sums = add(&accumulator.sums, &clip(&channels));
            accumulator.current[cell] = accumulator.versions.len() as u16;
            accumulator.versions.push(channels);
        }
        accumulator
    }

    pub fn sums(&self) -> &Channels {
        &self.sums
    }

    /// The clipped channels of an empty cell.
    #[inline(always)]
    pub fn channels(&self, cell: Cell) -> Channels {
        clip(&self.versions[usize::from(self.current[cell])])
    }

    /// Applies a move, or with `None` a pass.
    pub fn push(&mut self, stone: Option<(Cell, Colour)>) {
        self.steps.push(Step {
            stone,
            sums_before: self.sums,
            replacements: Default::default(),
            replaced: 0,
        });
        if let Some((cell, colour)) = stone {
            place(self, cell, colour);
        }
    }

    /// Takes back all but the first `ply` steps.
    pub fn truncate(&mut self, ply: usize) {
        for step in self.steps[ply..].iter().rev() {
            for replacement in &step.replacements[..step.replaced] {
                self.current[replacement.cell] = replacement.previous;
            }
            if let Some((cell, colour)) = step.stone {
                self.lines.toggle(Bitboard::<WORDS>::point(cell), colour);
            }
            self.used -= step.replaced;
            self.sums = step.sums_before;
        }
        self.steps.truncate(ply);
    }
}

/// The windows of the cells around a move, by [spoke slot](spoke_slot).
struct Windows {
    /// A bit for each empty cell. Marking them first keeps unpredictable branches out of the vector loop.
    empty: u64,
    before: [u16; SPOKE_SLOTS],
    after: [u16; SPOKE_SLOTS],
}

impl Windows {
    #[inline(always)]
    fn around(lines: &Lines, point: Point, colour: Colour) -> Self {
        let mut windows = Self { empty: 0, before: [0; SPOKE_SLOTS], after: [0; SPOKE_SLOTS] };
        // Only the side that faces the move changes. The sides are collected first, and then paired in vectors.
        let mut far_sides = [0; SPOKE_SLOTS];
        for direction in Direction::ALL {
            let old = lines.span(point, direction);
            let new = old.with_stone(colour);
            for offset in [-4, -3, -2, -1, 1, 2, 3, 4] {
                let near =
                    |span| if offset < 0 { side_after(span, offset) } else { side_before(span, offset) };
                let slot = spoke_slot(direction, offset);
                far_sides[slot] = if offset < 0 { side_before(old, offset) } else { side_after(old, offset) };
                (windows.before[slot], windows.after[slot]) = (near(old), near(new));
                windows.empty |= u64::from(old.is_empty(offset)) << slot;
            }
        }
        for (slot, &far) in far_sides.iter().enumerate() {
            (windows.before[slot], windows.after[slot]) =
                (pair(windows.before[slot], far), pair(windows.after[slot], far));
        }
        windows
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn place<const WORDS: usize>(accumulator: &mut Accumulator<'_, WORDS>, centre: Cell, colour: Colour) {
    let point = Bitboard::<WORDS>::point(centre);
    let Windows { empty, before, after } = Windows::around(&accumulator.lines, point, colour);
    let mut sums = subtract(&accumulator.sums, &accumulator.channels(centre));
    let Accumulator { embedding, lines, versions, current, used, .. } = accumulator;
    if versions.len() < *used + MOST_CHANGES {
        versions.resize(*used + MOST_CHANGES, Aligned([0; VIEWS]));
    }
    let (rows, versions) = (&embedding.rows[..], &mut versions[..]);
    let step = accumulator.steps.last_mut().expect("the step was pushed");
    for (index, slot) in set_bits(empty).enumerate() {
        let cell = spoke_cell::<WORDS>(centre, slot);
        let previous = std::mem::replace(&mut current[cell], (*used + index) as u16);
        let old = versions[usize::from(previous)];
        let new = add(&subtract(&old, &rows[usize::from(before[slot])]), &rows[usize::from(after[slot])]);
        sums = add(&sums, &subtract(&clip(&new), &clip(&old)));
        versions[*used + index] = new;
        step.replacements[index % MOST_CHANGES] = Replacement { cell, previous };
    }
    step.replaced = empty.count_ones() as usize;
    *used += step.replaced;
    lines.toggle(point, colour);
    accumulator.sums = sums;
}

#[inline(always)]
fn add(a: &Channels, b: &Channels) -> Channels {
    combine(a, b, i16::wrapping_add)
}

#[inline(always)]
fn subtract(a: &Channels, b: &Channels) -> Channels {
    combine(a, b, i16::wrapping_sub)
}

#[inline(always)]
fn clip(channels: &Channels) -> Channels {
    combine(channels, channels, |channel, _| channel.clamp(0, CHANNEL_ONE))
}

#[inline(always)]
fn combine(a: &Channels, b: &Channels, operation: impl Fn(i16, i16) -> i16) -> Channels {
    let mut result = *a;
    for (result, &b) in result.0.iter_mut().zip(&b.0) {
        *result = operation(*result, b);
    }
    result
}
