//! `fivefold study grow`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::show::print_overview;
use crate::cli::claims::Claims;
use crate::cli::collection::{GrowthOptions, InFile};
use crate::cli::output::print;
use crate::cli::position::PositionArgs;
use crate::preparation::{BookGrowth, StudyGrowth};
use crate::study::Study;

/// Analyse outward from a position, and back the scores up to it
///
/// The same command resumes an interrupted run. More --positions extend a finished one, and more --nodes deepen it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold study grow my.study h8h9i9 --rule renju
  fivefold study grow my.study game.sgf --move 10 --positions 500 --nodes 5000000")]
pub struct Args {
    /// The study, which is created if need be
    study: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    /// How many positions from this one on should have been searched
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_POSITIONS)]
    positions: usize,
    /// How many moves beyond this position it may reach
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_PLIES)]
    plies: usize,
    #[command(flatten)]
    search: GrowthOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut claims = Claims::default();
    claims.read(args.search.weights.file().into_iter().chain(args.position.file()))?;
    claims.keep(&args.study)?;
    let (&Args { positions, plies, .. }, GrowthOptions { nodes, lines, weights, .. }) = (args, &args.search);
    let start = args.position.position()?;
    ensure!(start.outcome().is_none(), "the game is over in this position");
    let growth = StudyGrowth {
        start,
        positions,
        plies,
        nodes: *nodes,
        lines: (*lines).into(),
        weights: weights.load()?,
    };
    let study = Study::open(&args.study).in_file(&args.study)?;
    let searches =
        args.search.run(|stop, progress| growth.run(&study, stop, progress).in_file(&args.study))?;
    if args.json {
        let mut fields = study.overview(&growth.start).in_file(&args.study)?.to_json(growth.start.size());
        fields["searches"] = searches.into();
        return Ok(print(fields)?);
    }
    print_overview(&study, &args.study, &growth.start)?;
    Ok(print(format_args!("New searches: {searches}"))?)
}
