//! Reads the command that is to be split, just as `fivefold` itself would.

use anyhow::{Result, bail};
use clap::Parser;

use super::work::Splittable;
use crate::cli::{matches, queens, selfplay};

#[derive(Parser)]
#[command(name = "fivefold")]
enum Command {
    Queens(queens::Args),
    Match(matches::Args),
    Selfplay(selfplay::Args),
}

/// `words` follow `fivefold`. Wrong usage ends the process, as it does anywhere else on the command line.
pub fn parse(words: &[String]) -> Result<Box<dyn Splittable>> {
    let words: Vec<_> = ["fivefold"].into_iter().chain(words.iter().map(String::as_str)).collect();
    if !matches!(words[1..], ["queens" | "match" | "selfplay", ..]) {
        bail!(
            "`{}` cannot be split: only `queens count`, `queens audit`, `match` and `selfplay` can",
            words.join(" ")
        );
    }
    match Command::parse_from(words) {
        Command::Queens(args) => queens::split(args),
        Command::Match(args) => matches::split(args),
        Command::Selfplay(args) => selfplay::split(args),
    }
}
