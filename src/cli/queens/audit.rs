//! `fivefold queens audit`.

mod shards;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::count::print_report;
use super::meter::{Meter, MeterOptions};
use crate::cli::claims::Claims;
use crate::cli::options::ThreadOptions;
use crate::cluster::Report;
use crate::queens::internal::{Audit, CONFIDENCE, Choice, Event, Merged, Recounts, WrongUnit};
use crate::store::Shard;
pub use shards::split;

/// Recount some units of a count by a second algorithm, and name those that are wrong
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold queens audit 1.journal 2.journal 3.journal --sample 300 --seed 2718
  fivefold queens audit 1.journal --unit 1200,1203 --journal audit.journal")]
#[command(group(clap::ArgGroup::new("choice").required(true).args(["sample", "unit"])))]
pub struct Args {
    /// The journals of one count, finished or not
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Recount this many units, drawn at random, or all
    #[arg(long, value_name = "K|all", value_parser = parse_sample)]
    sample: Option<usize>,
    /// Chooses the sample. Pick one that the count's author could not have known
    #[arg(long, default_value_t = 1, conflicts_with = "unit")]
    seed: u64,
    /// Recount the units with these numbers
    #[arg(long, visible_alias = "units", value_name = "K,...", value_delimiter = ',')]
    unit: Vec<u64>,
    /// Save the audit's own work here. The same command resumes from it, and so does a larger sample
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadOptions,
    #[command(flatten)]
    meter: MeterOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn parse_sample(text: &str) -> Result<usize, &'static str> {
    let number =
        || text.parse().map(NonZeroUsize::get).map_err(|_| "write a number of units from 1 up, or all");
    if text == "all" { Ok(usize::MAX) } else { number() }
}

impl Args {
    fn audit(&self) -> Result<Audit> {
        let sample = self.sample.map(|units| Choice::Sample { units, seed: self.seed });
        let choice = sample.unwrap_or_else(|| Choice::Named(self.unit.clone()));
        Ok(Audit::new(&Merged::read(&self.journals)?, &choice)?)
    }

    fn recount(&self, audit: &Audit, shard: Shard, journal: Option<&Path>) -> Result<Recounts> {
        let mut claims = Claims::default();
        claims.read(&self.journals)?;
        journal.map_or(Ok(()), |path| claims.keep(path))?;
        let mut meter: Option<Meter> = None;
        let report = |event| match event {
            Event::Started { pieces, resumed } => meter = Some(self.meter.start("pieces", pieces, resumed)),
            Event::FinishedPiece => meter.iter_mut().for_each(Meter::step),
            Event::Found(wrong) => {
                meter.iter().for_each(|meter| meter.note(&format!("unit {} differs", wrong.unit)));
            }
        };
        Ok(self.threads.pool()?.install(|| audit.run(shard, journal, report))?)
    }
}

pub fn run(args: Args) -> Result<()> {
    let audit = args.audit()?;
    let report = report(&audit, &args.recount(&audit, Shard::WHOLE, args.journal.as_deref())?);
    // The status must tell of a wrong unit even if the pipe is closed.
    let printed = print_report(&report, args.json);
    verdict(&report)?;
    Ok(printed?)
}

fn report(audit: &Audit, recounts: &Recounts) -> Report {
    let (wrong, audited, size) = (audit.wrong_units(recounts), audit.unit_count(), audit.size());
    let describe = |WrongUnit { unit, claimed, recounted }: &WrongUnit| {
        let line =
            format!("unit {unit} is wrong: the journal has {claimed}, and backtracking finds {recounted}");
        (line, json!({ "unit": unit, "subtotal": claimed.to_string(), "recounted": recounted.to_string() }))
    };
    let (mut lines, objects): (Vec<String>, Vec<Value>) = wrong.iter().map(describe).unzip();
    lines.push(format!("N={size}: {audited} audited, {} wrong", wrong.len()));
    let bound = audit.rules_out().filter(|_| wrong.is_empty());
    let share = bound.map(|(held, fewest)| if held == audited { 0.0 } else { fewest as f64 / held as f64 });
    lines.extend(bound.zip(share).map(|((held, fewest), share)| {
        if held == audited {
            return "that is every unit of these journals".to_owned();
        }
        format!(
            "with {:.0}% confidence, fewer than {:.2}% of these journals' units are wrong ({fewest} of {held})",
            100.0 * CONFIDENCE,
            100.0 * share
        )
    }));
    let json = json!({
        "n": size.get(), "audited": audited, "wrong": objects, "share_ruled_out": share, "confidence": CONFIDENCE,
    });
    Report { text: lines.join("\n"), json }
}

fn verdict(report: &Report) -> Result<()> {
    ensure!(
        report.json["wrong"] == json!([]),
        "the audit failed: count the wrong units' shards again, with new journals"
    );
    Ok(())
}
