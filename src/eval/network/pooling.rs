//! The channels of each side's promising segments, pooled over the board.
//!
//! A segment's channels are the sum of a row for its layout and a row for each of its points, clipped at zero. The
//! first bank is summed over the segments, which counts chances. The second keeps its peaks, since one way to win is enough.
//!
//! A move changes a good part of the segments, so they are worked out afresh for each position.

use multiversion::multiversion;

use super::lanes::{Aligned, Lanes};
use super::parameters::{BANK, SEGMENT_CHANNELS, SEGMENT_FEATURES, SEGMENT_SUM_DIVISOR, SegmentRows};
use super::segments::{CROSSINGS, POINT_KINDS, SegmentFinder};
use crate::game::Colour;
use crate::threats::Board;

type Channels = Lanes<SEGMENT_CHANNELS>;
/// With an entry for every byte, a table needs no bounds check.
type ByByte<T> = Box<[T; 1 << u8::BITS]>;

/// The rows for one side's segments.
pub struct SegmentEmbedding {
    layouts: ByByte<Channels>,
    points: ByByte<[Channels; CROSSINGS]>,
}

impl SegmentEmbedding {
    pub fn new(rows: &SegmentRows<i16>) -> Self {
        let rows: Vec<Channels> = rows.iter().copied().map(Aligned).collect();
        let (points, layouts) = rows.split_at(POINT_KINDS);
        Self { layouts: by_byte(layouts), points: by_byte(points.as_chunks().0) }
    }

    #[inline(always)]
    fn pool<const WORDS: usize>(
        &self,
        finder: &SegmentFinder<WORDS>,
        board: &Board<WORDS>,
        owner: Colour,
    ) -> [[i16; BANK]; 2] {
        let (mut sums, mut peaks) = (Lanes::<BANK>::ZERO, Lanes::<BANK>::ZERO);
        finder.for_each(
            board,
            owner,
            #[inline(always)]
            |segment| {
                let mut channels = self.layouts[segment.layout];
                for point in segment.points {
                    channels = channels.plus(&self.points[point.sight][point.opposing]);
                }
                let [first, second] = bytemuck::cast::<_, [[i16; BANK]; 2]>(channels.0).map(Aligned);
                sums = sums.combine(&first, |sum, channel| {
                    sum.saturating_add(channel.max(0) >> SEGMENT_SUM_DIVISOR.ilog2())
                });
                peaks = peaks.combine(&second, i16::max);
            },
        );
        [sums.0, peaks.0]
    }
}

fn by_byte<T: Copy>(entries: &[T]) -> ByByte<T> {
    let padded: Vec<T> = entries.iter().copied().cycle().take(1 << u8::BITS).collect();
    padded.try_into().unwrap_or_else(|_| unreachable!("that many were taken"))
}

/// The sums and peaks for the side to move, and then those for its opponent.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn pooled<const WORDS: usize>(
    embeddings: &[SegmentEmbedding; 2],
    finder: &SegmentFinder<WORDS>,
    board: &Board<WORDS>,
) -> [i16; SEGMENT_FEATURES] {
    let side = |owner| usize::from(owner != board.turn());
    let mut features = [[[0; BANK]; 2]; 2];
    // Written out, since a side's patterns are quicker to read where its colour is a constant.
    features[side(Colour::Black)] = embeddings[side(Colour::Black)].pool(finder, board, Colour::Black);
    features[side(Colour::White)] = embeddings[side(Colour::White)].pool(finder, board, Colour::White);
    bytemuck::cast(features)
}
