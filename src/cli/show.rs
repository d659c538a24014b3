//! `fivefold show`.

use super::output;
use super::position::PositionArgs;

/// Draw a position or game
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    Ok(output::print(args.position.position()?)?)
}
