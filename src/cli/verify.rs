//! `fivefold verify`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::input::read_proof;
use super::options::ThreadOptions;
use super::output;
use super::solve::draw_main_line;
use super::ticker::Ticker;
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
    #[command(flatten)]
    threads: ThreadOptions,
    /// Print the result as a line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    match check(&args.proof, args.threads) {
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

fn check(path: &Path, threads: ThreadOptions) -> Result<(Proof, Checked)> {
    let proof = read_proof(path)?;
    let ticker = Ticker::start();
    let tell = |done: f64| ticker.tell(|| format!("{:.1}% checked", 100.0 * done));
    let checked = threads
        .pool()?
        .install(|| proof.verify_with(tell))
        .with_context(|| format!("{} does not hold", path.display()))?;
    Ok((proof, checked))
}

/// A proof says nothing of any other position, so the reader is shown which one it is about.
fn describe(proof: &Proof, checked: Checked) -> Result<String> {
    let position = proof.position();
    Ok(format!(
        "valid: {} wins under the {} rule\n{}\nSteps: {}. Defences checked: {}",
        proof.attacker(),
        position.rule(),
        draw_main_line(proof)?,
        proof.step_count(),
        checked.defences
    ))
}

fn summary(proof: &Proof, checked: Checked) -> serde_json::Value {
    json!({
        "valid": true,
        "attacker": proof.attacker().name(),
        "rule": proof.position().rule().name(),
        "line": proof.position().size().names(&proof.main_line()),
        "steps": proof.step_count(),
        "defences": checked.defences,
    })
}
