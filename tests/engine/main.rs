//! The search's promises, and the commands that measure and train it.

mod allocation;
mod bench;
#[path = "../common/mod.rs"]
mod common;
mod training;
