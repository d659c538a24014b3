//! `fivefold queens`.

mod audit;
mod count;
mod estimate;
mod merge;
mod meter;
mod solutions;
mod units;

use super::sharding::ClusterArgs;

/// Count, find and list N-queens solutions
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold queens count 18 --unique
  fivefold queens count 22 --shard 1/8 --journal 1.journal
  fivefold queens merge *.journal
  fivefold queens audit *.journal --sample 300
  fivefold queens find 1000000
  fivefold queens list 8 --unique --svg eight.svg")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Count(count::Args),
    Merge(merge::Args),
    Units(units::Args),
    Audit(audit::Args),
    Find(solutions::FindArgs),
    List(solutions::ListArgs),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.command {
        Command::Count(args) => count::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Units(args) => units::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Find(args) => solutions::find(args),
        Command::List(args) => solutions::list(args),
    }
}

pub fn for_cluster(args: Args) -> anyhow::Result<Box<dyn ClusterArgs>> {
    match args.command {
        Command::Count(args) => Ok(Box::new(args)),
        Command::Audit(args) => Ok(Box::new(args)),
        _ => anyhow::bail!("of the `queens` commands, only `count` and `audit` can be split"),
    }
}
