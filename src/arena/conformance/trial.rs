//! What is tried, and under which limits.

use std::time::Duration;

use crate::arena::{EngineConfig, MatchSettings};
use crate::game::Rule;
use crate::grid::Size;

/// An engine, and the game for which it is tried.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// Only its command, its folder and its options are used.
    pub engine: EngineConfig,
    /// The rule, at first freestyle.
    pub rule: Rule,
    /// The board, at first 15x15. It must be at least [`LEAST_SIDE`](Self::LEAST_SIDE) each way.
    pub size: Size,
    /// The bytes that the engine may use, at first Gomocup's 350 MiB.
    pub memory: u64,
    /// How late an answer may be, at first 1 s.
    pub tolerance: Duration,
    /// How long the engine may take to start, at first 10 s.
    pub startup: Duration,
}

impl Trial {
    /// The checks' positions need this much room.
    pub const LEAST_SIDE: u8 = 9;

    /// A trial under Gomocup's limits.
    pub fn new(engine: EngineConfig) -> Self {
        let MatchSettings { rule, size, tolerance, startup, .. } = MatchSettings::new([]);
        Self { engine, rule, size, memory: 350 << 20, tolerance, startup }
    }
}
