//! The network's numbers, and the inputs that the engine and the trainer must agree on.

use bytemuck::{Pod, Zeroable};

use super::segments::{LAYOUTS, POINT_KINDS};
use super::window::WINDOWS;
use crate::eval::table::Role;
use crate::grid::{Direction, Point};
use crate::threats::{Board, Threat};

pub const BANK: usize = 16;
pub const CHANNELS: usize = 2 * BANK;
/// Both views of a cell.
pub const VIEWS: usize = 2 * CHANNELS;
/// Both views of the first bank, which alone is summed along the lines.
pub const LINE_CHANNELS: usize = 2 * BANK;
/// The channels of cells, and then those of lines.
pub const FEATURES: usize = VIEWS + LINE_CHANNELS;
/// The sum of a channel along a line up to which the line's activity grows as its square.
pub const CROWDED_LINE: i16 = 4;
/// A bank that is summed over a side's segments, and one that keeps its peaks.
pub const SEGMENT_CHANNELS: usize = 2 * BANK;
/// Those of both sides.
pub const SEGMENT_FEATURES: usize = 2 * SEGMENT_CHANNELS;
/// Sums over segments are divided by this, so that they are about as large as peaks.
pub const SEGMENT_SUM_DIVISOR: i16 = 4;
/// What the hidden layer reads: the features of cells and lines, and then those of segments.
pub const HIDDEN_INPUTS: usize = FEATURES + SEGMENT_FEATURES;
pub const HIDDEN: usize = 64;
/// A channel's value of 1, at which it is clipped. The sum over 22x22 cells just fits in 16 bits.
pub const CHANNEL_ONE: i16 = 128;
/// The value of 1 in the layers' inputs, weights and outputs.
pub const LAYER_ONE: i32 = 1024;

/// The number of values of [`threat_bucket`].
pub const THREAT_BUCKETS: usize = 16;
/// The number of [`Network::parts`].
pub const PARTS: usize = 17;

/// What each kind of point adds to a segment's channels, and then what each layout does.
pub type SegmentRows<T> = [[T; SEGMENT_CHANNELS]; POINT_KINDS + LAYOUTS];

#[derive(Zeroable)]
pub struct Layer<T, const INPUTS: usize, const OUTPUTS: usize> {
    pub weights: [[T; OUTPUTS]; INPUTS],
    pub biases: [T; OUTPUTS],
}

/// The engine plays with `i16` numbers, and training works with `f32`, whose rows then fill whole cache lines.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct Network<T> {
    /// What each window adds to a cell, with Black's stones as the viewer's.
    pub rows: [[T; CHANNELS]; WINDOWS],
    /// What each cell starts from. None is positive.
    pub thresholds: [T; CHANNELS],
    pub hidden: Layer<T, HIDDEN_INPUTS, HIDDEN>,
    /// Further biases of the hidden layer, for the [`Role`] of the side to move and for the [`threat_bucket`].
    pub roles: [[T; HIDDEN]; Role::COUNT],
    pub threat_buckets: [[T; HIDDEN]; THREAT_BUCKETS],
    pub second: Layer<T, HIDDEN, HIDDEN>,
    pub value: [T; HIDDEN],
    pub query: Layer<T, HIDDEN, FEATURES>,
    /// Further weights of the hidden layer for each role. In renju, what wins for White is a foul for Black.
    pub role_weights: [[[T; HIDDEN]; HIDDEN_INPUTS]; Role::COUNT],
    /// For the segments of the side to move, and for its opponent's. They are all zeros in weights without segments.
    pub segment_rows: [SegmentRows<T>; 2],
    /// The logit of a draw, from the second layer. It is all zeros in weights that have not learned it.
    pub draw: [T; HIDDEN],
    pub draw_bias: [T; 1],
    /// The value's likely rise and fall, from the second layer, in doublings of the usual swing.
    pub swings: [[T; HIDDEN]; 2],
    pub swing_biases: [T; 2],
}

impl<T> Network<T> {
    /// How many of the first [`parts`](Self::parts) are in units of [`CHANNEL_ONE`], and not of [`LAYER_ONE`].
    pub const CHANNEL_PARTS: usize = 2;

    /// Every number, in the order of the weights file.
    pub fn parts(&self) -> [&[T]; PARTS] {
        let Self {
            rows,
            thresholds,
            hidden,
            roles,
            threat_buckets,
            second,
            value,
            query,
            role_weights,
            draw,
            draw_bias,
            swings,
            swing_biases,
            segment_rows,
        } = self;
        [
            rows.as_flattened(),
            thresholds,
            hidden.weights.as_flattened(),
            &hidden.biases,
            roles.as_flattened(),
            threat_buckets.as_flattened(),
            second.weights.as_flattened(),
            &second.biases,
            value,
            query.weights.as_flattened(),
            &query.biases,
            role_weights.as_flattened().as_flattened(),
            draw,
            draw_bias,
            swings.as_flattened(),
            swing_biases,
            segment_rows.as_flattened().as_flattened(),
        ]
    }

    pub fn parts_mut(&mut self) -> [&mut [T]; PARTS] {
        let Self {
            rows,
            thresholds,
            hidden,
            roles,
            threat_buckets,
            second,
            value,
            query,
            role_weights,
            draw,
            draw_bias,
            swings,
            swing_biases,
            segment_rows,
        } = self;
        [
            rows.as_flattened_mut(),
            thresholds,
            hidden.weights.as_flattened_mut(),
            &mut hidden.biases,
            roles.as_flattened_mut(),
            threat_buckets.as_flattened_mut(),
            second.weights.as_flattened_mut(),
            &mut second.biases,
            value,
            query.weights.as_flattened_mut(),
            &mut query.biases,
            role_weights.as_flattened_mut().as_flattened_mut(),
            draw,
            draw_bias,
            swings.as_flattened_mut(),
            swing_biases,
            segment_rows.as_flattened_mut().as_flattened_mut(),
        ]
    }
}

/// The channels of two views, in the order of a cell's.
#[inline(always)]
pub fn interleave<T: Pod>(first: [T; CHANNELS], second: [T; CHANNELS]) -> [T; VIEWS] {
    let [[a, b], [c, d]]: [[[T; BANK]; 2]; 2] = bytemuck::cast([first, second]);
    bytemuck::cast([a, c, b, d])
}

/// Numbers the rows, columns and diagonals from zero, as they are first asked for.
pub struct Numbering {
    numbers: [[Option<u8>; 64]; 4],
    count: u8,
}

impl Default for Numbering {
    fn default() -> Self {
        Self { numbers: [[None; 64]; 4], count: 0 }
    }
}

impl Numbering {
    pub fn lines_through(&mut self, point: Point) -> [u8; 4] {
        Direction::ALL.map(|direction| {
            let (dx, dy) = direction.delta();
            let line = (dy * i32::from(point.x) - dx * i32::from(point.y)).rem_euclid(64);
            *self.numbers[direction as usize][line as usize].get_or_insert_with(|| {
                self.count += 1;
                self.count - 1
            })
        })
    }

    pub fn count(&self) -> usize {
        self.count.into()
    }
}

/// Which kinds of threat are in the air. A sum over cells shows that only faintly, and it changes everything.
pub fn threat_bucket<const WORDS: usize>(board: &Board<WORDS>) -> usize {
    let us = board.turn();
    let kinds = [
        (!us, Threat::WinningFour),
        (!us, Threat::FourThree),
        (!us, Threat::DoubleThree),
        (us, Threat::FourPlus),
    ];
    kinds
        .into_iter()
        .fold(0, |bits, (colour, threat)| 2 * bits + usize::from(!board.cells(colour, threat).is_empty()))
}
