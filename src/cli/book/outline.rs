//! `fivefold book outline`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::claims::{Claims, Force, Kind};
use crate::cli::input::read_proof;
use crate::cli::options::parse_bytes;
use crate::cli::output::print;

/// Cut a large proof down to its hardest moves, for the engine to play from
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  fivefold book outline empty.proof empty.outline --bytes 250KB")]
pub struct Args {
    /// A file from `fivefold solve --proof`
    proof: PathBuf,
    /// The file to write
    outline: PathBuf,
    /// Its largest size
    #[arg(long, value_parser = parse_bytes, default_value = "250KB")]
    bytes: u64,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: &Args) -> Result<()> {
    let mut claims = Claims::default().with(args.force);
    claims.read([&args.proof])?;
    let file = claims.replace(&args.outline, Kind::Book)?;
    let proof = read_proof(&args.proof)?;
    ensure!(
        proof.attacker() == proof.position().turn(),
        "only a proof in which the winner is to move has an outline"
    );
    let outline = proof.outline(args.bytes.try_into().unwrap_or(usize::MAX));
    file.write(outline.to_string())?;
    Ok(print(format_args!("Steps: {} of {}", outline.step_count(), proof.step_count()))?)
}
