//! `fivefold bench`.

use std::time::Duration;

use serde_json::json;

use super::options::WeightsOptions;
use super::output::print;
use super::table::{NAME_THEN_FIGURES, columns};
use crate::engine::{BENCH_DEPTH, Engine, Stop, Stopwatch};

/// Measure the search on fixed positions
///
/// The number of nodes is the same on every CPU, so it is a signature of how this build plays.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold bench
  fivefold bench --depth 16 --weights untrained --json")]
pub struct Args {
    /// How deep to search each position
    #[arg(long, value_name = "D", default_value_t = BENCH_DEPTH, value_parser = clap::value_parser!(u8).range(1..=63))]
    depth: u8,
    #[command(flatten)]
    weights: WeightsOptions,
    /// Print each position, and then the total, as a line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut engine = Engine::new();
    engine.set_weights(args.weights.load()?);
    let (mut nodes, mut elapsed, mut rows) = (0, Duration::ZERO, Vec::new());
    for (position, report) in engine.bench(args.depth, &Stopwatch::start(), &Stop::new()) {
        nodes += report.nodes;
        elapsed += report.elapsed;
        let (rule, size, score) = (position.rule(), position.size().to_string(), report.score());
        let best = position.size().name(report.best());
        if args.json {
            print(json!({ "rule": rule.name(), "size": size, "best": best, "nodes": report.nodes }))?;
        }
        rows.push([rule.to_string(), size, best, score.to_string(), format!("{} nodes", report.nodes)]);
    }
    let speed = (nodes as f64 / elapsed.as_secs_f64()) as u64;
    print(if args.json {
        json!({ "nodes": nodes, "nodes_per_second": speed }).to_string()
    } else {
        let table = columns(&rows, NAME_THEN_FIGURES);
        format!("{table}\n{nodes} nodes in {:.2} s, {speed} nodes a second", elapsed.as_secs_f64())
    })?;
    Ok(())
}
