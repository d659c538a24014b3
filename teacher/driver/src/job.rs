//! Work that pauses whenever it needs the network.

use rand::Rng;

use crate::answer::Answer;
use crate::variant::Variant;

pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// Added to the logits of moves, this noise makes their order a draw without replacement.
pub fn gumbel(random: &mut Random) -> f32 {
    -(-random.random_range(1e-9f32..0.999_999).ln()).ln()
}

#[derive(Clone, Copy)]
pub struct Settings {
    /// Self-play and labelling take only its side, and draw a rule for each game.
    pub variant: Variant,
    /// Of the teacher's search, for each move.
    pub playouts: u32,
    /// Of the engine's search.
    pub nodes: u64,
    /// The share of the engine's search in the teacher's targets.
    pub trust: f32,
}

pub trait Job: Send {
    /// Takes the `answer` to its last input, and works until it has written another. Says whether it has.
    fn step(&mut self, answer: Answer, input: &mut [u8], out: &mut Vec<u8>) -> bool;

    /// Slow work that waits until no job needs the network. Says whether there was any.
    fn idle(&mut self) -> bool {
        false
    }
}
