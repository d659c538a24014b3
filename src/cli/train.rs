//! `fivefold train`.

use std::path::PathBuf;

use serde_json::json;

use super::claims::{Claims, Force, Kind};
use super::options::ThreadOptions;
use super::output::{print, progress_bar, warn};
use crate::eval::Weights;
use crate::store::is_same_file;
use crate::train::Dataset;
use crate::train::fit::{Emphasis, FitSettings, Measures, PolicyLoss, Scope, Trainer};

/// Fit evaluation weights to the games of `selfplay`
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold train games.journal --out new.weights
  fivefold train games.journal --from embedded --out better.weights
  fivefold train games.journal --from embedded --policy-only --weigh-by-gain --out sharper.weights
  fivefold train freestyle.journal renju.journal --linear --epochs 3 --out table.weights")]
pub struct Args {
    /// Self-play journals, of any rules and sizes
    #[arg(required = true)]
    journals: Vec<PathBuf>,
    /// The weights file, which is written after each epoch
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Improve on these weights, and keep what they know: a file, or `embedded`
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Fit the linear table alone, with no network
    #[arg(long, conflicts_with = "from")]
    linear: bool,
    /// Fit only the policy, and keep the value
    #[arg(long, requires = "from", group = "scope")]
    policy_only: bool,
    /// Fit only the chance of a draw, so that the weights play exactly as before
    #[arg(long, requires = "from", group = "scope")]
    draws_only: bool,
    /// Fit only the value's uncertainty, and keep the value and the policy
    #[arg(long, requires = "from", group = "scope")]
    uncertainty_only: bool,
    /// How many times to learn from each game
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// The share of the usual rate of learning, from 0 to 1. Less suits weights that already fit the games well
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = parse_share)]
    rate: f32,
    /// How much of a position's target comes from the rest of its game, from 0 for none to 1 for the result alone
    #[arg(long, value_name = "SHARE", default_value_t = 0.7, value_parser = parse_share)]
    hindsight: f32,
    /// How much the policy's loss counts beside the value's, from 0 to 1. Less leaves more of the network to the value
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, value_parser = parse_share)]
    policy_share: f32,
    /// Count each move in the policy's loss by how far its score beat the value
    #[arg(long, conflicts_with_all = ["draws_only", "uncertainty_only"])]
    weigh_by_gain: bool,
    /// Chooses the first weights and the order of the games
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
    claims.read(&args.journals)?;
    // The weights of --from are read first, so they can be improved in place.
    let is_in_place = args.from.as_ref().is_some_and(|from| is_same_file(from, &args.out));
    let claim = if is_in_place { Claims::rewrite } else { Claims::replace };
    let out = claim(&mut claims, &args.out, Kind::Weights)?;
    let dataset = Dataset::read(&args.journals)?;
    for path in &dataset.damaged {
        warn(format_args!("{} has damaged games, which are left out", path.display()));
    }
    let base = args.from.as_deref().map(Weights::named).transpose()?;
    let scope = match (args.policy_only, args.draws_only, args.uncertainty_only) {
        (true, _, _) => Scope::Policy,
        (_, true, _) => Scope::Draws,
        (_, _, true) => Scope::Uncertainty,
        _ => Scope::All,
    };
    anyhow::ensure!(
        scope == Scope::All || base.as_deref().is_some_and(Weights::has_network),
        "--policy-only, --draws-only and --uncertainty-only need weights with a network"
    );
    let settings = FitSettings {
        base: base.as_deref(),
        has_network: !args.linear,
        scope,
        hindsight: args.hindsight,
        policy: PolicyLoss {
            share: args.policy_share,
            emphasis: if args.weigh_by_gain { Emphasis::Gain } else { Emphasis::Even },
        },
        rate: args.rate,
        epochs: args.epochs.into(),
        seed: args.seed,
    };
    let (pool, mut trainer) = (args.threads.pool()?, Trainer::new(&dataset, settings));
    let bar = progress_bar((settings.epochs * dataset.training_games()) as u64, "games");
    for epoch in 1..=settings.epochs {
        let (training, held_out) =
            pool.install(|| (trainer.run_epoch(|games| bar.inc(games as u64)), trainer.measure_held_out()));
        out.write(trainer.weights().encode())?;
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
