//! The network's cells and lines in floating point, forwards and backwards.

use super::algebra::{add_scaled, plus};
use super::sample::Sample;
use crate::eval::network::{
    CHANNEL_ONE, CHANNELS, CROWDED_LINE, FEATURES, LAYER_ONE, LINE_CHANNELS, Network, VIEWS, interleave,
};

/// The engine feeds the sums of channels to the layers as they are, which scales them by this.
const SUM_GAIN: f32 = CHANNEL_ONE as f32 / LAYER_ONE as f32;
const CROWDED: f32 = CROWDED_LINE as f32;

type LineChannels = [f32; LINE_CHANNELS];

#[derive(Default)]
pub struct Features {
    cells: Vec<[f32; VIEWS]>,
    line_sums: Vec<LineChannels>,
    activities: Vec<LineChannels>,
    line_slopes: Vec<LineChannels>,
}

impl Features {
    #[inline(always)]
    pub fn forward(&mut self, network: &Network<f32>, sample: &Sample) {
        self.cells.resize(sample.cells.len(), [0.0; VIEWS]);
        refill(&mut self.line_sums, sample.lines, [0.0; LINE_CHANNELS]);
        for (cell, channels) in sample.cells.iter().zip(&mut self.cells) {
            let mut views = [network.thresholds; 2];
            for (view, windows) in views.iter_mut().zip(cell.windows) {
                for window in windows {
                    *view = plus(*view, network.rows[usize::from(window)]);
                }
            }
            *channels = interleave(views[0], views[1]);
            channels.iter_mut().for_each(|channel| *channel = channel.clamp(0.0, 1.0));
            add_to_lines(&mut self.line_sums, cell.lines, split(channels).0);
        }
        self.activities.clone_from(&self.line_sums);
        for sum in self.activities.as_flattened_mut() {
            *sum *= sum.min(CROWDED) / (2.0 * CROWDED);
        }
    }

    /// The hidden layer's inputs.
    #[inline(always)]
    pub fn of_board(&self) -> [f32; FEATURES] {
        let mut sums = [0.0; FEATURES];
        add_scaled(&mut sums, SUM_GAIN, &join(total(&self.cells), total(&self.activities)));
        sums
    }

    #[inline(always)]
    pub fn of_move(&self, sample: &Sample, index: usize) -> [f32; FEATURES] {
        join(self.cells[index], gather(&self.activities, sample.cells[index].lines))
    }

    /// The slopes of a move's features are that of its logit times the query.
    #[inline(always)]
    pub fn backward(
        &mut self,
        gradient: &mut Network<f32>,
        sample: &Sample,
        board_slopes: [f32; FEATURES],
        (logit_slopes, query): (&[f32], [f32; FEATURES]),
    ) {
        let (cell_slopes, line_slopes) = split(&board_slopes.map(|slope| slope * SUM_GAIN));
        let (cell_query, line_query): ([f32; VIEWS], LineChannels) = split(&query);
        refill(&mut self.line_slopes, sample.lines, line_slopes);
        for (cell, &logit_slope) in sample.cells.iter().zip(logit_slopes) {
            let mut slopes = [0.0; LINE_CHANNELS];
            add_scaled(&mut slopes, logit_slope, &line_query);
            add_to_lines(&mut self.line_slopes, cell.lines, slopes);
        }
        for (slope, &sum) in self.line_slopes.as_flattened_mut().iter_mut().zip(self.line_sums.as_flattened())
        {
            *slope *= if sum < CROWDED { sum / CROWDED } else { 0.5 };
        }

        let mut threshold_slopes = [0.0; CHANNELS];
        for (index, (cell, channels)) in sample.cells.iter().zip(&self.cells).enumerate() {
            let mut slopes: [f32; VIEWS] = cell_slopes;
            add_scaled(&mut slopes, logit_slopes.get(index).copied().unwrap_or(0.0), &cell_query);
            add_scaled(&mut slopes, 1.0, &gather(&self.line_slopes, cell.lines));
            for (slope, &channel) in slopes.iter_mut().zip(channels) {
                *slope = if (channel > 0.0) & (channel < 1.0) { *slope } else { 0.0 };
            }
            for (windows, view) in cell.windows.into_iter().zip(separate(slopes)) {
                threshold_slopes = plus(threshold_slopes, view);
                for window in windows {
                    let row = &mut gradient.rows[usize::from(window)];
                    *row = plus(*row, view);
                }
            }
        }
        add_scaled(&mut gradient.thresholds, 1.0, &threshold_slopes);
    }
}

/// With two banks in two views, [`interleave`] is its own inverse.
#[inline(always)]
fn separate(channels: [f32; VIEWS]) -> [[f32; CHANNELS]; 2] {
    let (first, second) = split(&channels);
    bytemuck::cast(interleave(first, second))
}

#[inline(always)]
fn refill(lines: &mut Vec<LineChannels>, count: usize, line: LineChannels) {
    lines.clear();
    lines.resize(count, line);
}

#[inline(always)]
fn add_to_lines(lines: &mut [LineChannels], numbers: [u8; 4], change: LineChannels) {
    for number in numbers.map(usize::from) {
        lines[number] = plus(lines[number], change);
    }
}

#[inline(always)]
fn gather(lines: &[LineChannels], numbers: [u8; 4]) -> LineChannels {
    let [a, b, c, d] = numbers.map(usize::from);
    plus(plus(lines[a], lines[b]), plus(lines[c], lines[d]))
}

#[inline(always)]
fn total<const LENGTH: usize>(rows: &[[f32; LENGTH]]) -> [f32; LENGTH] {
    let mut total = [0.0; LENGTH];
    for &row in rows {
        total = plus(total, row);
    }
    total
}

#[inline(always)]
fn join(cell: [f32; VIEWS], lines: LineChannels) -> [f32; FEATURES] {
    let (first, second): (LineChannels, LineChannels) = split(&cell);
    bytemuck::cast([first, second, lines])
}

/// Parts the last [`LINE_CHANNELS`] numbers from those before them.
#[inline(always)]
fn split<const FIRST: usize>(numbers: &[f32]) -> ([f32; FIRST], LineChannels) {
    let (first, rest) = numbers.split_first_chunk().expect("there are enough numbers");
    (*first, rest.try_into().expect("a line's numbers are left"))
}
