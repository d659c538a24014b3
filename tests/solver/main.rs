//! The prover, its proofs, and the commands `solve` and `verify`.

mod boards;
mod commands;
mod exhaustive;
mod limits;
mod proofs;
mod tactics;
