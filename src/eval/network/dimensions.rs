//! How large a stored network is. One that is smaller than the engine's is widened with zeros, and plays as it did.

use super::parameters::{BANK, CHANNELS, FEATURES, HIDDEN, HIDDEN_INPUTS, PARTS, SEGMENT_CHANNELS};

/// The name by which a weights file asks for this network.
pub const ARCHITECTURE: &str = "line-sums";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    /// Of one view of a cell, and how many of those are summed along lines.
    channels: usize,
    line_channels: usize,
    hidden: usize,
    draw_outputs: usize,
    swing_outputs: usize,
    segment_channels: usize,
}

/// The rows and columns of each matrix in a part, and how many of the first of each a file holds. The rest are zeros.
#[derive(Clone, Copy)]
pub struct Corner {
    pub whole: [usize; 2],
    pub stored: [usize; 2],
}

impl Corner {
    pub const WHOLE: Self = Self { whole: [1, 1], stored: [1, 1] };
}

impl Dimensions {
    pub const ENGINE: Self = Self {
        channels: CHANNELS,
        line_channels: BANK,
        hidden: HIDDEN,
        draw_outputs: 1,
        swing_outputs: 2,
        segment_channels: SEGMENT_CHANNELS,
    };
    /// Those of the format versions that do not name theirs.
    pub const VERSION_1: Self = Self {
        channels: 16,
        line_channels: 0,
        hidden: 32,
        draw_outputs: 0,
        swing_outputs: 0,
        segment_channels: 0,
    };
    pub const VERSION_2: Self = Self {
        channels: 32,
        line_channels: 16,
        hidden: 64,
        draw_outputs: 0,
        swing_outputs: 0,
        segment_channels: 0,
    };

    /// `None` unless such a network fits in the engine's. Its features must be the first of the engine's.
    pub fn from_list(list: &[usize]) -> Option<Self> {
        let (&[channels, line_channels, hidden, draw_outputs], rest) = list.split_first_chunk()?;
        let (swing_outputs, segment_channels) = match rest {
            [] => (0, 0),
            [2] => (2, 0),
            [2, SEGMENT_CHANNELS] if line_channels == BANK => (2, SEGMENT_CHANNELS),
            _ => return None,
        };
        let has_banks = matches!((channels, line_channels), (BANK | CHANNELS, 0) | (CHANNELS, BANK));
        (has_banks && hidden <= HIDDEN && draw_outputs <= 1).then_some(Self {
            channels,
            line_channels,
            hidden,
            draw_outputs,
            swing_outputs,
            segment_channels,
        })
    }

    pub fn to_list(self) -> [usize; 6] {
        [
            self.channels,
            self.line_channels,
            self.hidden,
            self.draw_outputs,
            self.swing_outputs,
            self.segment_channels,
        ]
    }

    /// What a file holds of each of the network's parts.
    pub fn corners(self) -> [Corner; PARTS] {
        let corner = |[rows, columns]: [(usize, usize); 2]| Corner {
            whole: [rows.0, columns.0],
            stored: [rows.1, columns.1],
        };
        let (one, units, draws) = ((1, 1), (HIDDEN, self.hidden), (1, self.draw_outputs));
        let ways = (2, self.swing_outputs);
        let features = (FEATURES, 2 * (self.channels + self.line_channels));
        let inputs = (HIDDEN_INPUTS, features.1 + 2 * self.segment_channels);
        let segment_rows = [one, (SEGMENT_CHANNELS, self.segment_channels)];
        let (channels, biases) = ([one, (CHANNELS, self.channels)], [one, units]);
        let (hidden, second, value) = ([inputs, units], [units, units], [one, units]);
        let (query, query_biases) = ([units, features], [one, features]);
        let (draw, draw_bias) = ([draws, units], [draws, one]);
        let (swings, swing_biases) = ([ways, units], [ways, one]);
        [
            channels,
            channels,
            hidden,
            biases,
            biases,
            biases,
            second,
            biases,
            value,
            query,
            query_biases,
            hidden,
            draw,
            draw_bias,
            swings,
            swing_biases,
            segment_rows,
        ]
        .map(corner)
    }
}
