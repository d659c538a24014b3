//! The prover, its proofs, and the commands `solve` and `verify`.

mod boards;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod exhaustive;
mod limits;
mod proofs;
mod tactics;
