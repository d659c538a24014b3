//! The NNUE: an efficiently updated accumulator over the whole board, and a small graph network over the cells that matter.
//!
//! ```text
//!  every cell's combos ──▶ accumulator ──┬────────────────────────────────────┐
//!                                        ▼ context                            ▼
//!  the most important cells ──▶ embedding ──▶ layers ──▶ nodes ──sum, max──▶ hidden ──▶ eval, draw, uncertainty
//!                                               ▲          │                  │
//!  pairs of them that share a five ──▶ edges ───┘          └──────dot◀──query─┘──▶ a move's logit
//! ```
//!
//! Most of a board is idle, so only the empty cells with the strongest patterns become nodes. In each layer, a node
//! sends half of its channels along its edges, scaled by what the two cells could make together. A dense layer then mixes
//! what it received with its other half. So the network composes threats: this move makes a three, whose point then makes
//! a four with that one.
//!
//! All is seen from the side to move, and all is in integers, so every CPU gives the same answers.

mod accumulator;
mod dense;
mod edges;
mod forward;
mod graph;
mod inference;
mod inputs;
mod layout;
mod links;
mod network;
mod nodes;
mod sample;
mod simd;
#[cfg(test)]
mod tests;

pub use edges::{EDGE_KINDS, edge_kind_traits};
pub(super) use forward::NodeLogits;
pub use graph::NODE_ROWS;
pub(super) use inference::Inference;
pub use inputs::{
    BORDER_ROWS, COMBO_ROWS, EMBEDDING_ROWS, MOST_NODES, SITUATIONS, embedding_traits, situation_traits,
};
pub use layout::{
    ACTIVATION_LIMIT, ACTIVATION_ONE, CHANNELS, HALF, OUTPUTS, Output, POOL_DIVISOR, POOLED, depth_of, layout,
};
pub use links::Edge;
pub(super) use network::Network;
pub use sample::{Features, Featuriser};
