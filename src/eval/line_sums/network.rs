//! The `line-sums` network.
//!
//! Each empty cell has banks of channels from its four windows, as each side sees them. The first bank is also summed
//! along every line, and squared. Two layers read the sums of both over the board, and the pooled segments. A move's
//! logit is the product of a query from the first layer with the channels of its cell and lines.

use super::segments;
use crate::eval::role::{Role, threat_bucket};
use crate::eval::window::window;
use crate::eval::{LOGIT_UNITS_PER_BIT, Logit, Score, Swing, Uncertainty};
use crate::grid::{Bitboard, Cell, Direction};
use crate::threats::{Board, Lines};

pub const BANK: usize = 16;
/// A channel's value of 1, at which it is clipped.
const CHANNEL_ONE: i16 = 128;
/// The value of 1 in the layers' inputs, weights and outputs.
const LAYER_ONE: i32 = 1024;

/// One bank as the side to move sees it, and then as its opponent does.
type Views = [i16; 2 * BANK];

pub struct Dimensions {
    pub banks: usize,
    pub has_lines: bool,
    pub units: usize,
}

/// Matrices have a row for each input. What a version lacks is empty.
pub struct Network {
    pub dimensions: Dimensions,
    pub windows: Vec<i16>,
    pub thresholds: Vec<i16>,
    pub hidden: Vec<i16>,
    pub hidden_biases: Vec<i16>,
    pub role_biases: Vec<i16>,
    pub threat_biases: Vec<i16>,
    pub second: Vec<i16>,
    pub second_biases: Vec<i16>,
    pub eval: Vec<i16>,
    pub query: Vec<i16>,
    pub query_biases: Vec<i16>,
    /// What each role adds to `hidden`.
    pub role_hidden: Vec<i16>,
    pub draw: Vec<i16>,
    pub draw_bias: Vec<i16>,
    pub swings: Vec<i16>,
    pub swing_biases: Vec<i16>,
    pub segments: Vec<i16>,
}

impl Network {
    /// The network's share of the eval in points, the uncertainty, and the logit of a draw.
    pub fn outputs<const WORDS: usize>(&self, board: &Board<WORDS>) -> (i32, Uncertainty, Option<f32>) {
        let second = layer(&self.first_layer(board).0, &self.second, &self.second_biases, 0);
        let output = |weights: &[i16], bias: &i16| dot(&second, weights) / LAYER_ONE + i32::from(*bias);
        let mut swings =
            self.swings.chunks(second.len()).zip(&self.swing_biases).map(|(weights, bias)| {
                Swing::new(output(weights, bias) / (LAYER_ONE / Swing::UNITS_PER_BIT))
            });
        let [rise, fall] = [(); 2].map(|()| swings.next().unwrap_or_default());
        let draw_bias = self.draw_bias.first().filter(|_| self.draw.iter().any(|&weight| weight != 0));
        let draw = draw_bias.map(|bias| output(&self.draw, bias) as f32 / LAYER_ONE as f32);
        (
            output(&self.eval, &0) * Score::POINTS_PER_LOGIT as i32 / LAYER_ONE,
            Uncertainty { rise, fall },
            draw,
        )
    }

    /// The network's share of the logit of each empty cell.
    pub fn policy<const WORDS: usize>(&self, board: &Board<WORDS>) -> impl Fn(Cell) -> Logit {
        let (hidden, activities) = self.first_layer(board);
        let query = layer(&hidden, &self.query, &self.query_biases, i16::MIN);
        move |cell| {
            let (of_cell, of_lines) = query.split_at(self.dimensions.banks * 2 * BANK);
            let product = lines_through::<WORDS>(cell)
                .map(|line| dot(&activities[line], of_lines))
                .into_iter()
                .fold(dot(self.channels(board, cell).as_flattened(), of_cell), i32::wrapping_add);
            product >> (LAYER_ONE * i32::from(CHANNEL_ONE) / LOGIT_UNITS_PER_BIT).ilog2()
        }
    }

    /// The hidden layer, and the activity of each line.
    fn first_layer<const WORDS: usize>(&self, board: &Board<WORDS>) -> (Vec<i16>, Vec<Views>) {
        let Dimensions { banks, has_lines, units } = self.dimensions;
        let (mut sums, mut lines) = ([[0; 2 * BANK]; 2], vec![[0; 2 * BANK]; 4 * Lines::PER_DIRECTION]);
        for cell in board.empty_cells() {
            let channels = self.channels(board, cell);
            combine(sums.as_flattened_mut(), channels.as_flattened(), i16::wrapping_add);
            for line in lines_through::<WORDS>(cell) {
                combine(&mut lines[line], &channels[0], i16::wrapping_add);
            }
        }
        let mut total = [0; 2 * BANK];
        for line in &mut lines {
            *line = line.map(activity);
            combine(&mut total, line, i16::saturating_add);
        }
        let mut inputs: Vec<_> =
            sums[..banks].concat().into_iter().map(|sum| if sum < 0 { i16::MAX } else { sum }).collect();
        inputs.extend(has_lines.then_some(total).into_iter().flatten());
        inputs.extend(segments::pooled(&self.segments, board));

        let role = Role::of(board.rule(), board.turn()) as usize;
        let (mut weights, mut biases) = (self.hidden.clone(), self.hidden_biases.clone());
        combine(&mut weights, &self.role_hidden[role * self.hidden.len()..], i16::saturating_add);
        combine(&mut biases, &self.role_biases[role * units..], i16::saturating_add);
        combine(&mut biases, &self.threat_biases[threat_bucket(board) * units..], i16::saturating_add);
        (layer(&inputs, &weights, &biases, 0), lines)
    }

    /// The clipped channels of an empty cell, bank by bank.
    fn channels<const WORDS: usize>(&self, board: &Board<WORDS>, cell: Cell) -> [Views; 2] {
        let (width, mut channels) = (self.thresholds.len(), [[[0; BANK]; 2]; 2]);
        for (view, viewer) in [board.turn(), !board.turn()].into_iter().enumerate() {
            let spans = Direction::ALL.map(|line| board.lines().span(Bitboard::<WORDS>::point(cell), line));
            let rows = spans.map(|span| &self.windows[window(span, viewer) * width..][..width]);
            for row in rows.into_iter().chain([&self.thresholds[..]]) {
                for (bank, row) in channels.iter_mut().zip(row.as_chunks::<BANK>().0) {
                    combine(&mut bank[view], row, i16::wrapping_add);
                }
            }
        }
        bytemuck::cast::<_, [Views; 2]>(channels)
            .map(|bank| bank.map(|channel| channel.clamp(0, CHANNEL_ONE)))
    }
}

fn lines_through<const WORDS: usize>(cell: Cell) -> [usize; 4] {
    let point = Bitboard::<WORDS>::point(cell);
    Direction::ALL
        .map(|direction| direction as usize * Lines::PER_DIRECTION + Lines::locate(point, direction).0)
}

/// Grows as the square of a line's sum up to four full channels, and so counts pairs of cells. From there it is half the sum.
fn activity(sum: i16) -> i16 {
    const CROWDED: i32 = 4 * CHANNEL_ONE as i32;
    (i32::from(sum) * i32::from(sum).min(CROWDED) / (2 * CROWDED)) as i16
}

fn layer(inputs: &[i16], weights: &[i16], biases: &[i16], floor: i16) -> Vec<i16> {
    let mut sums: Vec<_> = biases.iter().map(|&bias| i32::from(bias) * LAYER_ONE).collect();
    for (&input, row) in inputs.iter().zip(weights.chunks(biases.len())) {
        for (sum, &weight) in sums.iter_mut().zip(row) {
            *sum = sum.wrapping_add(i32::from(input) * i32::from(weight));
        }
    }
    sums.into_iter()
        .map(|sum| (sum >> LAYER_ONE.ilog2()).clamp(floor.into(), i16::MAX.into()) as i16)
        .collect()
}

fn dot(a: &[i16], b: &[i16]) -> i32 {
    a.iter().zip(b).fold(0, |sum: i32, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
}

fn combine(into: &mut [i16], other: &[i16], operation: impl Fn(i16, i16) -> i16) {
    into.iter_mut().zip(other).for_each(|(number, &other)| *number = operation(*number, other));
}
