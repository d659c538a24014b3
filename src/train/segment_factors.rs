//! What the rows of one side's segments share during training.

use bytemuck::{Pod, Zeroable};
use rand::Rng;

use super::algebra::plus;
use crate::eval::network::{CROSSINGS, POINT_KINDS, SEGMENT_CHANNELS, SegmentRows};
use crate::threats::Pattern;

/// For the owner's crossing and the opponent's: a row for each class, and one for each class and pattern along the segment.
const POINT_FACTORS: usize = 2 * CROSSINGS * (1 + Pattern::ALL.len());

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct SegmentFactors([[f32; SEGMENT_CHANNELS]; POINT_FACTORS]);

impl SegmentFactors {
    /// Makes each channel like some crossings and dislike others. The weakest class, which stones have too, stays at zero.
    pub fn randomise(&mut self, random: &mut impl Rng) {
        for crossings in self.0[..2 * CROSSINGS].chunks_mut(CROSSINGS) {
            crossings[1..].as_flattened_mut().fill_with(|| random.random_range(-0.3..0.4));
        }
    }

    pub fn add_to_rows(&self, rows: &mut SegmentRows<f32>) {
        for (kind, row) in rows[..POINT_KINDS].iter_mut().enumerate() {
            *row = factors_of(kind).into_iter().fold(*row, |row, factor| plus(row, self.0[factor]));
        }
    }

    /// The chain rule for [`add_to_rows`](Self::add_to_rows).
    pub fn gather_from_rows(&mut self, slopes: &SegmentRows<f32>) {
        for (kind, &slopes) in slopes[..POINT_KINDS].iter().enumerate() {
            factors_of(kind).into_iter().for_each(|factor| self.0[factor] = plus(self.0[factor], slopes));
        }
    }
}

fn factors_of(point_kind: usize) -> [usize; 4] {
    let along = 2 * CROSSINGS * (1 + point_kind / (CROSSINGS * CROSSINGS));
    let (own, opposing) = (point_kind / CROSSINGS % CROSSINGS, CROSSINGS + point_kind % CROSSINGS);
    [own, opposing, along + own, along + opposing]
}
