//! Game files, pictures, review, and the puzzles.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod damage;
mod encodings;
mod formats;
mod openings;
mod properties;
mod puzzles;
mod reading;
mod review;
mod round_trips;
mod support;
mod variations;
