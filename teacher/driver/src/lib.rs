//! The Rust half of the teacher's tool, which the Python half calls through C functions.
//!
//! The network is quick only on large batches. So a pool holds many jobs, each of which runs until it needs a position
//! judged. Python then answers them all at once, and they go on.

mod ffi;

// Positions, and what the teacher sees of them.
mod inputs;
mod opening;
mod tactics;
mod variant;

// The teacher's search.
mod answer;
mod tree;

// The jobs.
mod duel;
mod job;
mod label;
mod selfplay;
mod verdict;

// What Python calls.
mod label_writer;
mod pool;
mod student;
