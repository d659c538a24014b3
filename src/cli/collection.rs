//! What `book` and `study` share.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::interrupt::stop_on_interrupt;
use super::options::{BoardOptions, ThreadOptions, WeightsOptions};
use super::output::{progress_bar, warn};
use super::position::{ReadOptions, for_each_game};
use super::results::show;
use super::table::{NAME_THEN_FIGURES, columns};
use crate::book::{self, Book};
use crate::game::Rule;
use crate::grid::Size;
use crate::preparation::{BookGrowth, GrowthProgress};
use crate::record::Record;
use crate::report::Report;
use crate::stop::Stop;
use crate::study::{self, Study, StudyError};

/// Hands `add` each game of `file`. One that names no rule or size takes that of `usual`.
pub fn import_games(
    file: &Path,
    mut reading: ReadOptions,
    usual: BoardOptions,
    mut add: impl FnMut(&Record) -> Result<()>,
) -> Result<()> {
    let mut lacks_rule = false;
    reading.usual_size = usual.size;
    for_each_game(file, reading, None, |_, mut record| {
        lacks_rule |= record.rule.is_none();
        record.rule = record.rule.or(usual.rule);
        add(&record)
    })?;
    if lacks_rule {
        warn(format_args!(
            "{}: where it names no rule, {} is taken; see --rule",
            file.display(),
            usual.rule()
        ));
    }
    Ok(())
}

/// Puts the name of its file in front of an error.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T> InFile<T> for Result<T, StudyError> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.with_context(|| path.display().to_string())
    }
}

/// Prints how many of `what` a command has added, and all that the book now holds.
pub fn summarise_book(book: &Book, what: &str, added: usize, as_json: bool) -> Result<()> {
    let contents = Contents::of_book(book);
    let text = format!("New {what}: {added}\n{}", contents.table());
    show(&Report::new(text, json!({ what: added, "sections": contents.json() })), as_json, None)
}

/// Two counts for each rule and size.
pub struct Contents {
    headings: [&'static str; 2],
    rows: Vec<(Rule, Size, [u64; 2])>,
}

impl Contents {
    pub fn of_book(book: &Book) -> Self {
        let row = |part: book::Section| (part.rule, part.size, [part.positions as u64, part.searched as u64]);
        Self { headings: ["positions", "searched"], rows: book.sections().into_iter().map(row).collect() }
    }

    pub fn of_study(study: &Study) -> Result<Self, StudyError> {
        let row = |part: study::Section| (part.rule, part.size, [part.games, part.positions]);
        Ok(Self { headings: ["games", "positions"], rows: study.sections()?.into_iter().map(row).collect() })
    }

    pub fn json(&self) -> Value {
        let [first, second] = self.headings;
        let row = |(rule, size, [a, b]): &(Rule, Size, [u64; 2])| json!({ "rule": rule.name(), "size": size.to_string(), first: a, second: b });
        self.rows.iter().map(row).collect()
    }

    pub fn table(&self) -> String {
        let mut rows = vec![["rule", "size", self.headings[0], self.headings[1]].map(String::from)];
        for (rule, size, [a, b]) in &self.rows {
            rows.push([rule.to_string(), size.to_string(), a.to_string(), b.to_string()]);
        }
        columns(&rows, NAME_THEN_FIGURES)
    }
}

#[derive(Debug, clap::Args)]
pub struct GrowthOptions {
    /// The nodes to search in each position
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1000..))]
    pub nodes: u64,
    /// How many of each position's best moves get a score
    #[arg(long, value_name = "K", default_value_t = BookGrowth::DEFAULT_LINES as u8, value_parser = clap::value_parser!(u8).range(1..))]
    pub lines: u8,
    #[command(flatten)]
    pub weights: WeightsOptions,
    #[command(flatten)]
    threads: ThreadOptions,
}

impl GrowthOptions {
    /// Runs `grow` on the threads, with a bar for its progress, until Ctrl-C. Both return the number of searches.
    pub fn run(
        &self,
        grow: impl FnOnce(&Stop, &(dyn Fn(GrowthProgress) + Sync)) -> Result<usize> + Send,
    ) -> Result<usize> {
        let (pool, stop, bar) = (self.threads.pool()?, stop_on_interrupt()?, progress_bar(0, "positions"));
        let searches = pool.install(|| {
            grow(&stop, &|progress| {
                bar.set_length(progress.planned as u64);
                bar.set_position(progress.searched as u64);
            })
        })?;
        bar.finish_and_clear();
        ensure!(!stop.is_requested(), "stopped with {searches} new searches saved: the same command resumes");
        Ok(searches)
    }
}
