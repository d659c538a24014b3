//! `fivefold show`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::claims::{Claims, Force, Kind};
use super::output;
use super::position::PositionArgs;
use crate::game::opening::opening_name;
use crate::game::{Colour, Outcome, Position};
use crate::record::Record;
use crate::record::picture::{self, Figure, Page};

/// Draw a position or game
///
/// Stones carry their move numbers. Every game of a file or of a match's folder is shown, unless --game or --move picks one.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold show h8i9j7
  fivefold show https://www.gomocalc.com/#/h8i9j7
  fivefold show game.psq --move 20 --svg game.svg
  fivefold show match-folder --html match.html")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Write a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a self-contained web page that replays the games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut claims = Claims::default().with(args.force);
    claims.read(args.position.file())?;
    let svg_file = claims.replace_if_given(args.svg.as_deref(), Kind::Picture)?;
    let html_file = claims.replace_if_given(args.html.as_deref(), Kind::Page)?;
    let mut page = args.html.is_some().then(|| Page::new(&args.position.title()));
    let (mut svg, mut games, style) = (None, 0, output::text_style());
    args.position.for_each_record(|number, record| {
        let (moves, position) = (args.position.move_count(&record)?, args.position.position_in(&record)?);
        let figure = Figure::new(&record, moves, &position);
        games += 1;
        if args.json {
            output::print(summary(&record, moves, &position))?;
        } else if args.svg.is_none() && args.html.is_none() {
            let heading = if games > 1 { format!("\nGame {number}\n") } else { String::new() };
            output::print(heading + &figure.text(style))?;
        }
        if args.svg.is_some() {
            svg.get_or_insert_with(|| figure.svg());
        }
        if let Some(page) = &mut page {
            let is_whole = moves == record.moves().count();
            page.add_game(&if is_whole { record } else { record.up_to(moves) });
        }
        Ok(())
    })?;
    if let Some((file, svg)) = svg_file.zip(svg) {
        file.write(svg)?;
        if games > 1 {
            output::warn(format_args!(
                "the picture shows the first of {games} games; pick another with --game"
            ));
        }
    }
    html_file.zip(page).map_or(Ok(()), |(file, page)| file.write(page.html()))
}

/// docs/files.md describes the keys.
fn summary(record: &Record, moves: usize, position: &Position) -> Value {
    let size = record.size();
    let stones = |colour| -> Value {
        let stones = position.stones().iter().filter(|stone| stone.colour == colour);
        stones.map(|stone| size.name(stone.point)).collect()
    };
    json!({
        "width": size.width(),
        "height": size.height(),
        "moves": record.moves().take(moves).map(|(stone, _)| size.name(stone.point)).collect::<Value>(),
        "stones": { "black": stones(Colour::Black), "white": stones(Colour::White) },
        "turn": position.turn().name(),
        "rule": record.rule.map(|rule| rule.name()),
        "players": { "black": record.players[Colour::Black], "white": record.players[Colour::White] },
        "result": record.result.map(Outcome::name),
        "reason": record.reason,
        "outcome": position.outcome().map(Outcome::name),
        "forbidden": picture::forbidden(position),
        "opening": opening_name(position),
    })
}
