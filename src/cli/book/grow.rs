//! `fivefold book grow`.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use crate::book::{Book, Finding, Plan};
use crate::cli::claims::Claims;
use crate::cli::interrupt::stop_on_interrupt;
use crate::cli::options::{BoardOptions, ThreadOptions, WeightsOptions};
use crate::cli::output::progress_bar;
use crate::game::Rule;
use crate::grid::Size;

const EMBEDDED_GAMES: [(Rule, usize); 4] =
    [(Rule::Freestyle, 15), (Rule::Freestyle, 20), (Rule::Standard, 15), (Rule::Renju, 15)];
/// A crash loses only the searches that ended within this time of the last save.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// Score a book's positions by search, and follow the best moves to new ones
///
/// The same command resumes an interrupted run. More --positions extend a finished one, and more --nodes deepen it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold book grow my.book --rule renju --positions 500 --nodes 5000000
  fivefold book grow all.book --main-games")]
pub struct Args {
    /// The book, which is created if need be
    book: PathBuf,
    /// How many positions should have scores, for each rule and size
    #[arg(long, value_name = "N", default_value_t = 100)]
    positions: usize,
    /// The nodes to search in each position
    #[arg(long, value_name = "N", default_value_t = 2_000_000, value_parser = clap::value_parser!(u64).range(1000..))]
    nodes: u64,
    /// How many of each position's best moves get a score
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    lines: u8,
    /// How many moves into the game the book may reach
    #[arg(long, value_name = "N", default_value_t = 12)]
    plies: usize,
    #[command(flatten)]
    board: BoardOptions,
    /// Grow the four games of the embedded book: freestyle 15 and 20, standard 15 and renju 15
    #[arg(long, conflicts_with_all = ["rule", "size"])]
    main_games: bool,
    #[command(flatten)]
    weights: WeightsOptions,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn plans(&self) -> Result<Vec<Plan>> {
        let &Self { positions, plies, nodes, .. } = self;
        let plan = |rule, size| Plan { rule, size, positions, plies, nodes, lines: self.lines.into() };
        if self.main_games {
            EMBEDDED_GAMES.into_iter().map(|(rule, side)| Ok(plan(rule, Size::square(side)?))).collect()
        } else {
            Ok(vec![plan(self.board.rule(), self.board.size())])
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut claims = Claims::default();
    claims.read(args.weights.file())?;
    claims.keep(&args.book)?;
    let (plans, weights, pool) = (args.plans()?, args.weights.load()?, args.threads.pool()?);
    let stop = stop_on_interrupt()?;
    // A file that cannot be written should show before the first search, and not after it.
    let mut book = save(&args.book, Vec::new())?;
    let bar = progress_bar(0, "positions");
    while !stop.is_requested() {
        let frontier = |plan| book.frontier(plan).into_iter().map(move |position| (plan, position));
        let jobs: Vec<_> = plans.iter().flat_map(frontier).collect();
        if jobs.is_empty() {
            break;
        }
        bar.inc_length(jobs.len() as u64);
        book = pool.in_place_scope_fifo(|scope| {
            let (sender, findings) = mpsc::channel();
            for (plan, position) in jobs {
                let (sender, weights, stop) = (sender.clone(), &weights, &stop);
                scope.spawn_fifo(move |_| {
                    // Nobody listens only after a failure to save, which is reported.
                    let _ = plan.examine(&position, weights, stop).map(|finding| sender.send(finding));
                });
            }
            drop(sender);
            collect(&args.book, &findings, &bar).inspect_err(|_| stop.request())
        })?;
    }
    // Finishing a bar moves it to its end.
    let searches = bar.position() as usize;
    bar.finish_and_clear();
    ensure!(!stop.is_requested(), "stopped with {searches} new searches saved: the same command resumes");
    super::summarise(&book, "searches", searches, args.json)
}

fn collect(path: &Path, findings: &Receiver<Finding>, bar: &ProgressBar) -> Result<Book> {
    let (mut unsaved, mut saved_at) = (Vec::new(), Instant::now());
    for finding in findings {
        unsaved.push(finding);
        bar.inc(1);
        if saved_at.elapsed() >= SAVE_INTERVAL {
            save(path, std::mem::take(&mut unsaved))?;
            saved_at = Instant::now();
        }
    }
    save(path, unsaved)
}

/// The file is read anew, to keep what another command has added to it during a long run.
fn save(path: &Path, findings: Vec<Finding>) -> Result<Book> {
    let mut book = Book::load_or_new(path)?;
    findings.into_iter().for_each(|finding| book.add_finding(finding));
    book.save(path)?;
    Ok(book)
}
