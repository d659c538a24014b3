//! Fivefold plays and analyses gomoku and renju, runs engine matches, and counts N-queens solutions.
//!
//! Modules that this documentation does not list serve the binaries and benchmarks, and are no part of the API.

// A module imports only from the modules above it.
pub mod grid;

#[doc(hidden)]
pub mod store;

pub mod game;

pub mod record;

pub mod proof;

#[doc(hidden)]
pub mod threats;

pub mod prover;

#[doc(hidden)]
pub mod eval;

#[doc(hidden)]
pub mod search;

pub mod engine;

#[doc(hidden)]
pub mod book;

#[doc(hidden)]
pub mod protocol;

#[doc(hidden)]
pub mod review;

#[doc(hidden)]
pub mod arena;

#[doc(hidden)]
pub mod train;

pub mod queens;

#[doc(hidden)]
pub mod puzzle;

#[doc(hidden)]
pub mod cli;
