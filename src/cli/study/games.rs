//! `fivefold study games`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::board::open_at;
use crate::cli::claims::{Claims, Force, Kind};
use crate::cli::collection::InFile;
use crate::cli::figures::UNKNOWN;
use crate::cli::game_filter::GameFilter;
use crate::cli::output::{note, print};
use crate::cli::position::PositionArgs;
use crate::cli::table::{Align, columns};
use crate::game::{Colour, Outcome};
use crate::grid::Size;
use crate::record::text::one_line;
use crate::study::GameSummary;

/// List the games that reached a position, in any move order or orientation
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold study games my.study h8h9i9 --rule renju
  fivefold study games my.study --player \"ann lee\" --colour white --result loss --sgf losses.sgf")]
pub struct Args {
    /// The study
    study: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    filter: GameFilter,
    /// Only the first so many games
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Also write the games to this file, with their comments and variations
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    args.filter.check()?;
    let mut claims = Claims::default().with(args.force);
    claims.read([&*args.study].into_iter().chain(args.position.file()))?;
    let file = claims.replace_if_given(args.sgf.as_deref(), Kind::Games)?;
    let (study, position) = open_at(&args.study, &args.position)?;
    let (limit, size, filter) = (args.limit.unwrap_or(usize::MAX), position.size(), &args.filter);
    let most = if filter.has_conditions() { usize::MAX } else { limit };
    let mut games = study.games(&position, filter.player.as_deref(), most).in_file(&args.study)?;
    games.retain(|game| filter.admits(&game.players, game.result));
    games.truncate(limit);
    if let Some(file) = file {
        ensure!(!games.is_empty(), "there is no such game to write");
        file.write(study.games_as_sgf(&games).in_file(&args.study)?)?;
    }
    if games.is_empty() {
        note(format_args!("The study has no such game of {} {size}.", position.rule()));
        Ok(())
    } else if args.json {
        Ok(games.iter().try_for_each(|game| print(game.to_json(size)))?)
    } else {
        print_table(&games, size)
    }
}

fn print_table(games: &[GameSummary], size: Size) -> Result<()> {
    let mut rows =
        vec![["game", "black", "white", "result", "next", "moves", "date", "event"].map(String::from)];
    rows.extend(games.iter().map(|game| {
        let text = |text: &Option<String>| text.as_deref().map_or(UNKNOWN.into(), one_line);
        let result = game.result.map(|result| match result {
            Outcome::Win(Colour::Black) => "1-0",
            Outcome::Win(Colour::White) => "0-1",
            Outcome::Draw => "draw",
        });
        [
            game.number.to_string(),
            text(&game.players[Colour::Black]),
            text(&game.players[Colour::White]),
            result.unwrap_or(UNKNOWN).into(),
            text(&game.next.map(|point| size.name(point))),
            game.moves.len().to_string(),
            text(&game.date),
            text(&game.event),
        ]
    }));
    let [left, right] = [Align::Left, Align::Right];
    Ok(print(columns(&rows, &[right, left, left, left, left, right, left]))?)
}
