//! `fivefold train`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::json;

use super::claims::{Claims, Force, Kind};
use super::options::ThreadOptions;
use super::output::{print, progress_bar, warn};
use crate::eval::Weights;
use crate::eval::tensors::Tensors;
use crate::store::is_same_file;
use crate::train::Dataset;
use crate::train::fit::{FitSettings, Trainer};
use crate::train::loss::{LossSettings, Measures};

/// Fit the network's weights to labelled positions and to the games of `selfplay`
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold train games.journal --from embedded --out better.weights
  fivefold train teacher.labels games.journal --epochs 2 --out new.weights")]
pub struct Args {
    /// Files of labels and self-play journals, of any rules and sizes
    #[arg(required = true)]
    sources: Vec<PathBuf>,
    /// The weights file, which is written after each epoch
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Improve on these weights, and keep what they know: a file, or `embedded`
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// How many times to learn from each position
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// The share of the usual rate of learning, from 0 to 1. Less suits weights that already fit the games well
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = parse_share)]
    rate: f32,
    /// The lambda of TD(lambda) for self-play, from 0 for a position's own score to 1 for the game's result
    #[arg(long = "hindsight", value_name = "SHARE", default_value_t = 0.7, value_parser = parse_share)]
    lambda: f32,
    /// How much the policy's loss counts beside the value's, from 0 to 1. Less leaves more of the network to the value
    #[arg(long, value_name = "SHARE", default_value_t = LossSettings::default().policy_share, value_parser = parse_share)]
    policy_share: f32,
    /// Chooses the first weights and the order of the positions
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Print each epoch as a line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut claims = Claims::default().with(args.force);
    claims.read(&args.sources)?;
    // The weights of --from are read first, so they can be improved in place.
    let is_in_place = args.from.as_ref().is_some_and(|from| is_same_file(from, &args.out));
    let claim = if is_in_place { Claims::rewrite } else { Claims::replace };
    let out = claim(&mut claims, &args.out, Kind::Weights)?;
    let dataset = Dataset::open(&args.sources)?;
    for path in &dataset.damaged {
        warn(format_args!("{} has damaged games, which are left out", path.display()));
    }
    let start = args.from.as_deref().map(tensors_of).transpose()?;
    let settings = FitSettings {
        start: start.as_ref(),
        lambda: args.lambda,
        loss: LossSettings { policy_share: args.policy_share, ..LossSettings::default() },
        rate: args.rate,
        epochs: args.epochs.into(),
        seed: args.seed,
    };
    let (pool, mut trainer) = (args.threads.pool()?, Trainer::new(&dataset, settings));
    let bar = progress_bar((settings.epochs * dataset.size()) as u64, "positions");
    for epoch in 1..=settings.epochs {
        let training = pool.install(|| trainer.run_epoch(|positions| bar.inc(positions as u64)))?;
        out.write(Weights::encode(&trainer.tensors()))?;
        let held_out = pool.install(|| trainer.measure_held_out())?;
        let line = if args.json {
            json!({ "epoch": epoch, "training": training, "held_out": held_out }).to_string()
        } else {
            format!("epoch {epoch}: training {}; held out {}", describe(training), describe(held_out))
        };
        bar.suspend(|| print(line))?;
    }
    bar.finish_and_clear();
    Ok(())
}

fn tensors_of(name: &Path) -> anyhow::Result<Tensors> {
    Weights::tensors_named(name)?.with_context(|| {
        format!(
            "{} has an earlier network, which plays but cannot be trained: use --from embedded",
            name.display()
        )
    })
}

fn parse_share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1")
}

fn describe(measures: Measures) -> String {
    let Measures { positions, value_loss, policy_loss, draw_loss, uncertainty_loss, accuracy } = measures;
    format!(
        "{positions} positions, value loss {value_loss:.4}, draw loss {draw_loss:.4}, uncertainty loss {uncertainty_loss:.4}, policy loss {policy_loss:.4}, {:.1}% right",
        100.0 * accuracy
    )
}
