//! The network's cells, kept up to date move by move.
//!
//! A move changes one window in each of up to 32 cells. Their new channels are pushed on a stack, so taking the
//! move back only restores which version each cell points to.

use multiversion::multiversion;

use super::kernels::Aligned;
use super::network::{CHANNEL_ONE, CHANNELS, Network, VIEWS};
use super::window::{FACTS, RADIUS, window};
use crate::game::Colour;
use crate::grid::{Bitboard, Cell, CellMap, Direction};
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
#[derive(Clone, Copy)]
struct Replacement {
    cell: Cell,
    previous: u16,
}

/// One move or pass that has been applied.
struct Step {
    stone: Option<(Cell, Colour)>,
    sums_before: Channels,
    replacements_before: usize,
}

pub struct Accumulator<'w, const WORDS: usize> {
    embedding: &'w Embedding,
    /// A copy of the board's lines, which lags behind the board.
    lines: Lines,
    versions: Vec<Channels>,
    current: CellMap<u16>,
    replacements: Vec<Replacement>,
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
            replacements: Vec::with_capacity(empty * MOST_CHANGES),
            steps: Vec::with_capacity(2 * empty),
            sums: Aligned([0; VIEWS]),
        };
        for cell in board.empty_cells() {
            let windows = Direction::ALL
                .map(|line| window(board.lines().span(Bitboard::<WORDS>::point(cell), line), 0));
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
        self.steps.push(Step { stone, sums_before: self.sums, replacements_before: self.replacements.len() });
        if let Some((cell, colour)) = stone {
            place(self, cell, colour);
        }
    }

    /// Takes back all but the first `ply` steps.
    pub fn truncate(&mut self, ply: usize) {
        let Some(first) = self.steps.get(ply) else { return };
        self.sums = first.sums_before;
        let dropped = &self.replacements[first.replacements_before..];
        for replacement in dropped.iter().rev() {
            self.current[replacement.cell] = replacement.previous;
        }
        self.versions.truncate(self.versions.len() - dropped.len());
        self.replacements.truncate(first.replacements_before);
        for (cell, colour) in self.steps[ply..].iter().filter_map(|step| step.stone) {
            self.lines.toggle(Bitboard::<WORDS>::point(cell), colour);
        }
        self.steps.truncate(ply);
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl+bmi2", "x86_64+avx2+bmi2"))]
fn place<const WORDS: usize>(accumulator: &mut Accumulator<'_, WORDS>, centre: Cell, colour: Colour) {
    let point = Bitboard::<WORDS>::point(centre);
    // Listing the empty cells first keeps unpredictable branches out of the vector loop.
    let mut changes = [(centre, 0, 0); MOST_CHANGES];
    let mut count = 0;
    for direction in Direction::ALL {
        let before = accumulator.lines.span(point, direction);
        let after = before.with_stone(colour);
        for offset in [-4, -3, -2, -1, 1, 2, 3, 4] {
            let cell = Bitboard::<WORDS>::step(centre, direction, offset);
            changes[count % MOST_CHANGES] =
                (cell, window(before, offset) as u16, window(after, offset) as u16);
            count += usize::from(before.is_empty(offset));
        }
    }
    let mut sums = subtract(&accumulator.sums, &accumulator.channels(centre));
    let Accumulator { embedding, lines, versions, current, replacements, .. } = accumulator;
    for &(cell, before, after) in &changes[..count] {
        let previous = std::mem::replace(&mut current[cell], versions.len() as u16);
        let old = &versions[usize::from(previous)];
        let new =
            add(&subtract(old, &embedding.rows[usize::from(before)]), &embedding.rows[usize::from(after)]);
        sums = add(&sums, &subtract(&clip(&new), &clip(old)));
        versions.push(new);
        replacements.push(Replacement { cell, previous });
    }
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
