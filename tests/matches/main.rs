//! `fivefold match`, through the real binary.

mod faults;
mod folders;
mod input;
mod lifetimes;
mod protocols;
mod results;
mod rules;
mod support;
