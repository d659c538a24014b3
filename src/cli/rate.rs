//! `fivefold rate`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::claims::{Claims, Force, Kind};
use super::output;
use super::position::{ReadOptions, for_each_game};
use crate::arena::{RatingPool, Unrated};
use crate::record::Record;
use crate::report::figures::count_games;
use crate::report::ratings;

const MOST_ANCHOR_ELO: f64 = 100_000.0;

/// Fit a rating list to match folders and game files
///
/// Engines are known by their names, and a repeated game counts once. Each rule and board gets a list of its own.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold rate cup patch --anchor random=0
  fivefold rate gomocup/*.psq --anchor ALDER.zip=1800 --anchor BIRCH.zip=1500
  fivefold rate cup league.sgf --pgn results.pgn")]
pub struct Args {
    /// Folders that `match --out` made, and game files (- for standard input)
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Give this engine this rating. It may be repeated [default: the ratings average 0]
    #[arg(long, value_name = "NAME=ELO", value_parser = parse_anchor)]
    anchor: Vec<(String, f64)>,
    /// Write the results that count as PGN, for Ordo
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    reading: ReadOptions,
    /// Print a line of JSON for each list, ending with the largest
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut claims = Claims::default().with(args.force);
    claims.read(&args.paths)?;
    let pgn = claims.replace_if_given(args.pgn.as_deref(), Kind::Results)?;

    let pool = read_pool(&args)?;
    let lists = pool.lists(args.anchor.iter().map(|(name, elo)| (name.as_str(), *elo)));
    ensure!(!lists.is_empty(), "there is no game to rate");
    for (index, (name, _)) in args.anchor.iter().enumerate() {
        ensure!(
            args.anchor[..index].iter().all(|other| other.0 != *name),
            "--anchor: '{name}' is given twice"
        );
        let has_played = lists.iter().any(|list| list.anchors.contains(name));
        ensure!(has_played, "--anchor: no game has an engine named '{name}'");
    }
    if let Some(pgn) = pgn {
        let titles: Vec<_> = lists.iter().map(ratings::title).collect();
        ensure!(lists.len() == 1, "--pgn would mix {}: give the files of one list", titles.join(" with "));
        pgn.write(pool.pgn())?;
    }
    if args.json {
        return Ok(lists.iter().rev().map(ratings::json).try_for_each(output::print)?);
    }
    Ok(output::print(lists.iter().map(ratings::text).collect::<Vec<_>>().join("\n\n"))?)
}

fn read_pool(args: &Args) -> Result<RatingPool> {
    let (mut pool, mut left_out) = (RatingPool::default(), BTreeMap::new());
    let mut add = |_, record: Record| {
        if let Err(reason) = pool.add(&record) {
            *left_out.entry(reason).or_insert(0_u64) += 1;
        }
        Ok(())
    };
    for path in &args.paths {
        for_each_game(path, args.reading, None, &mut add)?;
    }
    for (reason, games) in left_out {
        ensure!(reason != Unrated::TooManyPlayers, "cannot rate {} {reason}", count_games(games));
        output::warn(format_args!("left out {} {reason}", count_games(games)));
    }
    Ok(pool)
}

fn parse_anchor(text: &str) -> Result<(String, f64), String> {
    let anchor = text
        .rsplit_once('=')
        .and_then(|(name, elo)| Some((name.trim().to_owned(), elo.trim().parse::<f64>().ok()?)));
    let anchor = anchor.filter(|(_, elo)| elo.abs() <= MOST_ANCHOR_ELO);
    anchor.ok_or(format!("write NAME=ELO, like random=0, with a rating within {MOST_ANCHOR_ELO} of 0"))
}
