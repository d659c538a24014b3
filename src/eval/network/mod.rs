//! The network, of the architecture `line-sums`.
//!
//! ```text
//!  four windows ──added and clipped──▶ a cell's channels ──summed along each line──▶ a line's activity
//!                                              └─────────────────────┬─────────────────────┘
//!                                                                 features
//!               for one cell and its four lines ┌────────────────────┴───┐ summed over the board
//!                                               ▼                        ▼
//!                         a move's logit ◀─────dot◀───── query ◀─── hidden layer ◀── role and threats
//!                                                                     │     ▲ summed, or their peaks
//!                           draw, uncertainty, value ◀── second layer ┘     │
//!  a promising segment's layout and points ──added and clipped──▶ its channels
//! ```
//!
//! Each cell has [`CHANNELS`] as Black sees it and as many as White does, from the same weights. They lie in banks
//! of [`BANK`], with the two views of each bank side by side. The layers read the view of the side to move first.
//! A cell with no stone in its windows has only zeros, so one network serves every size of board.
//!
//! The evaluator knows only `Prepared` and `Inference`, and the weights file only [`Network`] and `Dimensions`.

mod accumulator;
mod changes;
mod dimensions;
mod head;
mod inference;
mod kernels;
mod lanes;
mod line_sums;
mod parameters;
mod pooling;
mod promising;
mod segments;
pub mod window;

pub(super) use dimensions::{ARCHITECTURE, Corner, Dimensions};
pub(super) use inference::{Inference, Prepared};
pub use parameters::{
    BANK, CHANNEL_ONE, CHANNELS, CROWDED_LINE, FEATURES, HIDDEN, HIDDEN_INPUTS, LAYER_ONE, LINE_CHANNELS,
    Layer, Network, Numbering, SEGMENT_CHANNELS, SEGMENT_FEATURES, SEGMENT_SUM_DIVISOR, SegmentRows, VIEWS,
    interleave, threat_bucket,
};
pub use segments::{CROSSINGS, POINT_KINDS, SEGMENT_POINTS, SegmentFinder};
