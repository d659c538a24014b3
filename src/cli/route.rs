//! `fivefold route`.

/// Find the shortest way through a maze
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
