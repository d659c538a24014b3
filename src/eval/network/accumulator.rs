//! The network's cells, kept up to date move by move.
//!
//! A move changes one window in each of up to 32 cells. Their new channels are pushed on a stack, so taking the
//! move back needs no windows: it restores which version each cell points to.

use multiversion::multiversion;

use super::changes::{Changes, MOST_CHANGES};
use super::lanes::{Aligned, Lanes, dot};
use super::line_sums::{LineChannels, LineSums};
use super::parameters::{CHANNEL_ONE, FEATURES, Network, VIEWS, interleave};
use super::window::{FACTS, window};
use crate::game::Colour;
use crate::grid::{Bitboard, Cell, CellMap, Direction};
use crate::threats::{Board, Span};

/// Up to this many cells meet too few lines twice to work out every line beforehand.
const FEW_CELLS: usize = 32;

/// In each bank, Black's view and then White's.
type Channels = Lanes<VIEWS>;
pub type Features = Lanes<FEATURES>;

/// The network's first stage, with both views of each window side by side.
pub struct Embedding {
    rows: Vec<Channels>,
    thresholds: Channels,
}

impl Embedding {
    pub fn new(network: &Network<i16>) -> Self {
        let views = |black, white| Aligned(interleave(black, white));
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
    sums_before: Channels,
    /// Only the first `replaced` are in use.
    replacements: [Replacement; MOST_CHANGES],
    replaced: usize,
}

pub struct Accumulator<'w, const WORDS: usize> {
    embedding: &'w Embedding,
    /// Channels before clipping. Only the first `used` are in use, and `current` says which is each cell's.
    versions: Vec<Channels>,
    used: usize,
    current: CellMap<u16>,
    steps: Vec<Step>,
    /// The clipped channels, summed over the empty cells, as unsigned numbers.
    sums: Channels,
    line_sums: LineSums,
}

impl<'w, const WORDS: usize> Accumulator<'w, WORDS> {
    pub fn new(embedding: &'w Embedding, board: &Board<WORDS>) -> Self {
        Changes::prepare();
        let empty = board.empty_cells().len();
        let mut accumulator = Self {
            embedding,
            versions: Vec::with_capacity(empty * (1 + MOST_CHANGES)),
            current: CellMap::filled(0),
            used: empty,
            steps: Vec::with_capacity(2 * empty),
            sums: Channels::ZERO,
            line_sums: LineSums::new(board.empty_cells(), 2 * empty),
        };
        for cell in board.empty_cells() {
            let windows =
                Direction::ALL.map(|line| window(board.lines().span(Bitboard::<WORDS>::point(cell), line)));
            let channels =
                windows.iter().fold(embedding.thresholds, |sum, &window| sum.plus(&embedding.rows[window]));
            accumulator.sums = accumulator.sums.plus(&clip(&channels));
            accumulator.line_sums.open().add(cell, clip(&channels).first());
            accumulator.current[cell] = accumulator.versions.len() as u16;
            accumulator.versions.push(channels);
        }
        accumulator
    }

    /// The features of the whole board.
    pub fn features(&self) -> Features {
        features(self)
    }

    /// Gives `take` the product of `query` with the features of each of the empty `cells` and its lines.
    #[inline(always)]
    pub fn products(&self, query: &[i16; FEATURES], cells: &[Cell], mut take: impl FnMut(usize, i32)) {
        let (of_cell, of_lines) = query.split_first_chunk::<VIEWS>().expect("a cell's features come first");
        let of_lines = Aligned(of_lines.try_into().expect("those of its lines follow"));
        let of_lines_through = (cells.len() > FEW_CELLS).then(|| self.line_sums.products(&of_lines));
        for (index, &cell) in cells.iter().enumerate() {
            let lines = match &of_lines_through {
                Some(product) => product(cell),
                None => self.line_sums.product(&of_lines, cell),
            };
            take(index, dot(&self.channels(cell).0, of_cell).wrapping_add(lines));
        }
    }

    /// The clipped channels of an empty cell.
    #[inline(always)]
    fn channels(&self, cell: Cell) -> Channels {
        clip(&self.versions[usize::from(self.current[cell])])
    }

    /// Applies the move or pass that `board` made from `ply`.
    pub fn push(&mut self, board: &Board<WORDS>, ply: usize) {
        self.steps.push(Step { sums_before: self.sums, replacements: Default::default(), replaced: 0 });
        self.line_sums.push();
        let step = board.step(ply);
        if let Some(cell) = step.cell {
            place(self, cell, step.mover, step.spans);
        }
    }

    /// Takes back all but the first `ply` steps.
    pub fn truncate(&mut self, ply: usize) {
        for step in self.steps[ply..].iter().rev() {
            for &Replacement { cell, previous } in &step.replacements[..step.replaced] {
                self.current[cell] = previous;
            }
            self.used -= step.replaced;
        }
        if let Some(first) = self.steps.get(ply) {
            self.sums = first.sums_before;
        }
        self.steps.truncate(ply);
        self.line_sums.truncate(ply);
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn place<const WORDS: usize>(
    accumulator: &mut Accumulator<'_, WORDS>,
    centre: Cell,
    colour: Colour,
    spans: &[Span; 4],
) {
    let changes = Changes::around(spans, colour);
    let loss = Channels::ZERO.minus(&accumulator.channels(centre));
    let Accumulator { embedding, versions, current, used, line_sums, .. } = accumulator;
    let (mut sums, mut line_sums) = (accumulator.sums.plus(&loss), line_sums.open());
    line_sums.add(centre, loss.first());
    if versions.len() < *used + MOST_CHANGES {
        versions.resize(*used + MOST_CHANGES, Channels::ZERO);
    }
    let (rows, versions) = (&embedding.rows[..], &mut versions[..]);
    let step = accumulator.steps.last_mut().expect("the step was pushed");
    for (index, (cell, before, after)) in changes.cells::<WORDS>(centre).enumerate() {
        let previous = std::mem::replace(&mut current[cell], (*used + index) as u16);
        let old = versions[usize::from(previous)];
        let new = old.minus(&rows[before]).plus(&rows[after]);
        let change = clip(&new).minus(&clip(&old));
        sums = sums.plus(&change);
        line_sums.add(cell, change.first());
        versions[*used + index] = new;
        step.replacements[index % MOST_CHANGES] = Replacement { cell, previous };
    }
    step.replaced = changes.count();
    *used += step.replaced;
    accumulator.sums = sums;
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn features<const WORDS: usize>(accumulator: &Accumulator<'_, WORDS>) -> Features {
    // The sums are unsigned, and pass 32767 only on absurd boards.
    join(&accumulator.sums, &accumulator.line_sums.total())
        .map(|sum| (sum as u16).min(i16::MAX as u16) as i16)
}

#[inline(always)]
fn join(cell: &Channels, lines: &LineChannels) -> Features {
    let mut features = Features::ZERO;
    features.0[..VIEWS].copy_from_slice(&cell.0);
    features.0[VIEWS..].copy_from_slice(&lines.0);
    features
}

#[inline(always)]
fn clip<const COUNT: usize>(channels: &Lanes<COUNT>) -> Lanes<COUNT> {
    channels.map(|channel| channel.clamp(0, CHANNEL_ONE))
}
