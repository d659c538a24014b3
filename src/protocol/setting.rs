//! The options that both dialects have, each under its own names.

use crate::engine::Strength;

pub enum Setting<'a> {
    Threads(usize),
    /// The most bytes for the transposition table.
    Table(Option<u64>),
    /// The most bytes for the whole process.
    Memory(Option<u64>),
    Strength(Strength),
    Seed(u64),
    /// A path, `embedded` or `untrained`.
    Weights(&'a str),
    UsesBook(bool),
    /// A path, or `embedded`.
    Book(&'a str),
}
