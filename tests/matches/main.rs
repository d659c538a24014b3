//! `fivefold match`, `rate`, `tune` and `conform`, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod complaints;
mod conformance;
mod extensions;
mod faults;
mod files;
mod folders;
mod input;
mod library;
mod lifetimes;
mod opening_rules;
mod protocols;
mod ratings;
mod results;
mod rules;
mod scores;
mod support;
mod tuning;
