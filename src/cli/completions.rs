//! `fivefold completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap_complete::Shell;

/// Print a script that completes commands and options in a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold completions bash > ~/.local/share/bash-completion/completions/fivefold
  fivefold completions fish > ~/.config/fish/completions/fivefold.fish
  fivefold completions powershell | Out-String | Invoke-Expression")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: &Args, mut commands: clap::Command) -> Result<()> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut commands, "fivefold", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
