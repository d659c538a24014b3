//! `fivefold queens find` and `fivefold queens list`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::cli::claims::{Claims, Force, Kind};
use crate::cli::output::{note, print, warn};
use crate::queens::internal::{Size, diagram, svg};
use crate::queens::{self, Placed, PlacedError, Placement};

const LARGEST_DRAWN: u32 = 2000;
const MOST_BOARDS_IN_SVG: usize = 2000;
/// Solutions are buffered while they come fast, but a slow search shows them as it goes.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

/// Give one solution at once: each row's column, from 0
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold queens find 1000000
  fivefold queens find 1000000 --seed 7
  fivefold queens find 8 --placed '0 . 7 . . . . .'
  fivefold queens find 12 --board --svg twelve.svg")]
pub struct FindArgs {
    /// The side of the board, from 1 to ten million
    #[arg(value_name = "N", allow_negative_numbers = true)]
    size: u32,
    /// Find one at random, by local search: the same seed gives the same solution
    #[arg(long)]
    seed: Option<u64>,
    /// Complete these queens: each row's column from 0, or . for a free row
    #[arg(long, value_name = "COLUMNS", allow_hyphen_values = true)]
    placed: Option<String>,
    #[command(flatten)]
    style: Style,
}

/// Stream the solutions in order, one a line: each row's column, from 0
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold queens list 24 --limit 3
  fivefold queens list 8 --unique --svg eight.svg")]
pub struct ListArgs {
    /// The side of the board, from 1 to 32
    #[arg(value_name = "N", allow_negative_numbers = true)]
    size: Size,
    /// Stop after this many
    #[arg(long, value_name = "K")]
    limit: Option<usize>,
    /// Leave out the rotations and reflections of earlier solutions
    #[arg(long)]
    unique: bool,
    /// List the completions of these queens: each row's column from 0, or . for a free row
    #[arg(long, value_name = "COLUMNS", allow_hyphen_values = true, conflicts_with = "unique")]
    placed: Option<String>,
    #[command(flatten)]
    style: Style,
}

#[derive(Debug, clap::Args)]
struct Style {
    /// Draw the board as text too
    #[arg(long, conflicts_with = "json")]
    board: bool,
    /// Draw the board, or a sheet of boards, in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print each solution as a line of JSON
    #[arg(long)]
    json: bool,
}

pub fn find(FindArgs { size, seed, placed, style }: FindArgs) -> Result<()> {
    let is_drawn = style.board || style.svg.is_some();
    ensure!(
        !is_drawn || size <= LARGEST_DRAWN,
        "N={size} is too large to draw: the limit is {LARGEST_DRAWN}"
    );
    let found = match (placed.as_deref(), seed) {
        (None, None) => queens::find(size)?,
        (queens, seed) => {
            board(size, queens)?.map_or(Ok(None), |board| board.find(seed.unwrap_or_default()))?
        }
    };
    match found {
        Some(placement) => style.show([placement].into_iter()),
        None if style.json => Ok(print(r#"{"columns":null}"#)?),
        None => Ok(print(there_is_none(size, placed.is_some()))?),
    }
}

pub fn list(ListArgs { size, limit, unique, placed, style }: ListArgs) -> Result<()> {
    let size = size.get();
    let solutions = board(size, placed.as_deref())?.as_ref().map(Placed::solutions).transpose()?;
    let mut solutions = solutions.into_iter().flatten().peekable();
    if solutions.peek().is_none() {
        // On stderr, so that the lines of stdout are always the solutions.
        note(there_is_none(size, placed.is_some()));
        return Ok(());
    }
    // Once the first queen has passed the middle, every solution is the mirror image of an earlier one.
    let solutions = solutions.take_while(|placement| !unique || placement.columns()[0] <= size / 2);
    let wanted = solutions.filter(|placement| !unique || placement.is_canonical());
    style.show(wanted.take(limit.unwrap_or(usize::MAX)))
}

/// Queens that attack each other make no board. They are no mistake of form: the answer is that there is no solution.
pub fn board(size: u32, queens: Option<&str>) -> Result<Option<Placed>> {
    let Some(queens) = queens else { return Ok(Some(Placed::empty(size)?)) };
    match Placed::parse(size, queens) {
        Err(attack @ PlacedError::Attack { .. }) => {
            warn(attack);
            Ok(None)
        }
        placed => Ok(Some(placed?)),
    }
}

fn there_is_none(size: u32, with_queens: bool) -> String {
    format!("there is none: N={size} has no solution{}", if with_queens { " with these queens" } else { "" })
}

impl Style {
    fn show(&self, placements: impl Iterator<Item = Placement>) -> Result<()> {
        let Some(path) = &self.svg else { return Ok(self.print(placements)?) };
        let file = Claims::default().with(self.force).replace(path, Kind::Picture)?;
        let placements: Vec<_> = placements.take(MOST_BOARDS_IN_SVG + 1).collect();
        ensure!(
            placements.len() <= MOST_BOARDS_IN_SVG,
            "a picture holds at most {MOST_BOARDS_IN_SVG} boards: choose fewer with --limit"
        );
        file.write(svg(&placements))?;
        Ok(self.print(placements.into_iter())?)
    }

    fn print(&self, placements: impl Iterator<Item = Placement>) -> io::Result<()> {
        let (mut out, mut flushed) = (BufWriter::new(io::stdout().lock()), Instant::now());
        for placement in placements {
            if self.json {
                writeln!(out, r#"{{"columns":{}}}"#, serde_json::to_string(placement.columns())?)?;
            } else {
                writeln!(out, "{placement}")?;
            }
            if self.board {
                writeln!(out, "{}", diagram(&placement))?;
            }
            if flushed.elapsed() >= FLUSH_INTERVAL {
                out.flush()?;
                flushed = Instant::now();
            }
        }
        out.flush()
    }
}
