//! Game files, pictures, review, play at the terminal, and the puzzles.

mod commands;
mod damage;
mod openings;
mod puzzles;
mod reading;
mod review;
mod round_trips;
mod support;
