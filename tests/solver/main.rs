//! The prover and the full solver, their proofs, and the commands `solve` and `verify`.

mod boards;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod exhaustive;
mod full;
mod limits;
mod mutants;
mod proofs;
mod tactics;
