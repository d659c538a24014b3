//! `fivefold verify`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::input::read_text;
use super::output;
use super::solve::draw_main_line;
use crate::proof::{Checked, Proof};

/// Check a proof against every legal defence
///
/// The check uses the plain rules alone, and none of the solver's code. The exit status is 1 if the proof does not
/// hold.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  fivefold solve h8h9i8a1i9a15 --proof win.proof
  fivefold verify win.proof")]
pub struct Args {
    /// A file from `fivefold solve --proof` (- for standard input)
    proof: PathBuf,
    /// Print the result as a line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    match check(&args.proof) {
        Ok((proof, checked)) if args.json => Ok(output::print(summary(&proof, checked))?),
        Ok((proof, checked)) => Ok(output::print(describe(&proof, checked)?)?),
        Err(error) => {
            if args.json {
                // A closed pipe would end the command with success, which must never happen to a false proof.
                let _ = output::print(json!({ "valid": false, "error": format!("{error:#}") }));
            }
            Err(error)
        }
    }
}

fn check(path: &Path) -> Result<(Proof, Checked)> {
    let text = read_text(path, |start| Ok(Proof::check_start(start)?))?;
    let proof: Proof = text.parse().with_context(|| path.display().to_string())?;
    let checked = proof.verify().with_context(|| format!("{} does not hold", path.display()))?;
    Ok((proof, checked))
}

/// A proof says nothing of any other position, so the reader is shown which one it is about.
fn describe(proof: &Proof, checked: Checked) -> Result<String> {
    let position = proof.position();
    Ok(format!(
        "valid: {} wins under the {} rule\n{}\nSteps: {}. Defences checked: {}",
        position.turn(),
        position.rule(),
        draw_main_line(proof)?,
        proof.step_count(),
        checked.defences
    ))
}

fn summary(proof: &Proof, checked: Checked) -> serde_json::Value {
    json!({
        "valid": true,
        "attacker": proof.position().turn().name(),
        "rule": proof.position().rule().name(),
        "line": proof.position().size().names(&proof.main_line()),
        "steps": proof.step_count(),
        "defences": checked.defences,
    })
}
