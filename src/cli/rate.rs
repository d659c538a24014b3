//! `fivefold rate`.

use std::collections::BTreeMap;
use std::iter;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::claims::{Claims, Force, Kind};
use super::figures::{RESULT_HEADINGS, cross_table, range, result_cells, result_json, signed};
use super::output;
use super::position::{ReadOptions, for_each_game};
use super::table::{NAME_THEN_FIGURES, columns};
use crate::arena::{Rating, RatingList, RatingPool, Unrated};
use crate::record::Record;

/// A wider cross table fits no screen.
const MOST_CROSS_TABLE_ENGINES: usize = 20;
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
    let anchors: Vec<_> = args.anchor.iter().map(|(name, _)| name.as_str()).collect();
    let is_in = |list: &RatingList, name: &str| list.ratings.iter().any(|rating| rating.name == name);
    for (index, name) in anchors.iter().enumerate() {
        ensure!(!anchors[..index].contains(name), "--anchor: '{name}' is given twice");
        ensure!(lists.iter().any(|list| is_in(list, name)), "--anchor: no game has an engine named '{name}'");
    }
    let anchors_of = |list| anchors.iter().copied().filter(|name| is_in(list, name)).collect::<Vec<_>>();
    if let Some(pgn) = pgn {
        let titles: Vec<_> = lists.iter().map(title).collect();
        ensure!(lists.len() == 1, "--pgn would mix {}: give the files of one list", titles.join(" with "));
        pgn.write(pool.pgn())?;
    }
    if args.json {
        return Ok(lists
            .iter()
            .rev()
            .try_for_each(|list| output::print(as_json(list, &anchors_of(list))))?);
    }
    Ok(output::print(
        lists.iter().map(|list| text(list, &anchors_of(list))).collect::<Vec<_>>().join("\n\n"),
    )?)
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

fn count_games(games: u64) -> String {
    format!("{games} {}", if games == 1 { "game" } else { "games" })
}

fn title(list: &RatingList) -> String {
    let rule = list.rule.map_or("an unstated rule", |rule| rule.name());
    format!("{} of {rule} on {}x{}", count_games(list.games), list.size.width(), list.size.height())
}

fn totals(rating: &Rating) -> [u64; 3] {
    [0, 1, 2].map(|result| rating.results.values().map(|counts| counts[result]).sum())
}

/// A name from a file may hold anything, and must not act on a terminal or break a row.
fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}

fn text(list: &RatingList, anchors: &[&str]) -> String {
    let names: Vec<_> = list.ratings.iter().map(|rating| printable(&rating.name)).collect();
    let rows = names
        .iter()
        .zip(&list.ratings)
        .map(|(name, rating)| result_cells(name, totals(rating), Some(rating.estimate)));
    let rows: Vec<_> = iter::once(RESULT_HEADINGS.map(String::from).to_vec()).chain(rows).collect();
    let mut parts = vec![title(list), columns(&rows, NAME_THEN_FIGURES)];
    if (3..=MOST_CROSS_TABLE_ENGINES).contains(&names.len()) {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let rows = cross_table(&names, |row, column| list.ratings[row].results.get(&column).copied());
        parts.push(columns(&rows, NAME_THEN_FIGURES));
    }
    let base = match anchors {
        [] => "Ratings average 0".into(),
        names => format!("Intervals are of the distance from {}", printable(&names.join(" and "))),
    };
    let advantage = list.black_advantage;
    let interval = advantage.interval.map(range).unwrap_or_default();
    let mut notes = format!(
        "{base}. LOS is the likelihood of superiority over the next engine.\nBlack's advantage: {} Elo ({interval})",
        signed(advantage.elo)
    );
    if !list.unconnected.is_empty() {
        notes += &format!(
            "\nNot rated, as no game connects them to the list: {}",
            printable(&list.unconnected.join(", "))
        );
    }
    parts.push(notes);
    parts.join("\n\n")
}

fn as_json(list: &RatingList, anchors: &[&str]) -> Value {
    let engine = |rating: &Rating| {
        let mut value = result_json(totals(rating), Some(rating.estimate));
        value["name"] = json!(rating.name);
        let against = rating
            .results
            .iter()
            .map(|(&opponent, counts)| (list.ratings[opponent].name.clone(), json!(counts)));
        value["against"] = Value::Object(against.collect());
        value
    };
    json!({
        "rule": list.rule.map(|rule| rule.name()),
        "size": list.size.to_string(),
        "games": list.games,
        "anchor": anchors.first(),
        "anchors": anchors,
        "engines": list.ratings.iter().map(engine).collect::<Value>(),
        "black_advantage": { "elo": list.black_advantage.elo, "elo_interval": list.black_advantage.interval },
        "unconnected": list.unconnected,
    })
}
