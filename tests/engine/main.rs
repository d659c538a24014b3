//! The search's promises, and the commands that measure and train it.

mod allocation;
mod bench;
#[path = "../common/mod.rs"]
mod common;
mod levels;
mod opening_choices;
mod training;
#[expect(dead_code, reason = "only its choice of a move is needed")]
#[path = "../../examples/window_bot.rs"]
mod window_bot;
