//! `fivefold match`, through the real binary.

mod faults;
mod folders;
mod input;
mod protocols;
mod results;
mod rules;
mod support;
