//! The network's segments in floating point, forwards and backwards.

use super::algebra::plus;
use super::sample::SegmentInputs;
use crate::eval::network::{
    BANK, LAYER_ONE, SEGMENT_CHANNELS, SEGMENT_FEATURES, SEGMENT_SUM_DIVISOR, SegmentRows,
};

const SUM_GAIN: f32 = 1.0 / SEGMENT_SUM_DIVISOR as f32;
/// The engine's sums stop here, which only absurd boards reach.
const LARGEST_SUM: f32 = i16::MAX as f32 / LAYER_ONE as f32;

/// The bank that is summed, and the one that keeps its peaks.
type Banks = [[f32; BANK]; 2];

/// What became of the segments of the side to move, and of its opponent.
#[derive(Default)]
pub struct Pooling {
    channels: [Vec<Banks>; 2],
    pooled: [Banks; 2],
}

impl Pooling {
    /// Returns the hidden layer's inputs.
    #[inline(always)]
    pub fn forward(
        &mut self,
        rows: &[SegmentRows<f32>; 2],
        segments: &[Vec<SegmentInputs>; 2],
    ) -> [f32; SEGMENT_FEATURES] {
        for side in 0..2 {
            self.channels[side].clear();
            let [mut sums, mut peaks] = Banks::default();
            for segment in &segments[side] {
                let mut channels = [0.0; SEGMENT_CHANNELS];
                for row in segment.map(usize::from) {
                    channels = plus(channels, rows[side][row]);
                }
                let [first, second]: Banks = bytemuck::cast(channels);
                for channel in 0..BANK {
                    sums[channel] += SUM_GAIN * first[channel].max(0.0);
                    peaks[channel] = peaks[channel].max(second[channel]);
                }
                self.channels[side].push([first, second]);
            }
            self.pooled[side] = [sums.map(|sum| sum.min(LARGEST_SUM)), peaks];
        }
        bytemuck::cast(self.pooled)
    }

    #[inline(always)]
    pub fn backward(
        &self,
        gradient: &mut [SegmentRows<f32>; 2],
        segments: &[Vec<SegmentInputs>; 2],
        input_slopes: [f32; SEGMENT_FEATURES],
    ) {
        let input_slopes: [Banks; 2] = bytemuck::cast(input_slopes);
        for side in 0..2 {
            let ([mut sum_slopes, mut peak_slopes], [sums, peaks]) = (input_slopes[side], self.pooled[side]);
            for (slope, sum) in sum_slopes.iter_mut().zip(sums) {
                *slope *= if sum < LARGEST_SUM { SUM_GAIN } else { 0.0 };
            }
            for (segment, &[first, second]) in segments[side].iter().zip(&self.channels[side]) {
                let mut slopes = Banks::default();
                for channel in 0..BANK {
                    slopes[0][channel] = f32::from(first[channel] > 0.0) * sum_slopes[channel];
                    slopes[1][channel] = f32::from(second[channel] == peaks[channel]) * peak_slopes[channel];
                    // Only the first of equal peaks gets the slope.
                    peak_slopes[channel] -= slopes[1][channel];
                }
                for row in segment.map(usize::from) {
                    gradient[side][row] = plus(gradient[side][row], bytemuck::cast(slopes));
                }
            }
        }
    }
}
