//! Classic board puzzles.
