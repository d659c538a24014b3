//! `fivefold study show`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::board::open_at;
use crate::cli::collection::{Contents, InFile};
use crate::cli::figures::UNKNOWN;
use crate::cli::output::print;
use crate::cli::position::PositionArgs;
use crate::cli::table::{Align, columns};
use crate::game::Position;
use crate::grid::Size;
use crate::record::text::one_line;
use crate::study::{KnownMove, Overview, Results, Study};

/// How much of a move's comment the table has room for.
const COMMENT_CHARS: usize = 40;

/// List a position's moves, with their scores and game statistics
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold study show my.study h8h9 --rule renju
  fivefold study show my.study game.sgf --move 6")]
pub struct Args {
    /// The study
    study: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (study, position) = open_at(&args.study, &args.position)?;
    if args.json {
        return Ok(print(study.overview(&position).in_file(&args.study)?.to_json(position.size()))?);
    }
    print_overview(&study, &args.study, &position)
}

pub fn print_overview(study: &Study, path: &Path, position: &Position) -> Result<()> {
    let Overview { is_known, note, results, moves } = study.overview(position).in_file(path)?;
    let (size, turn) = (position.size(), position.turn());
    print(position)?;
    let mut heading = format!("{} {size}, {turn} to move", position.rule());
    if !is_known {
        let contents = Contents::of_study(study).in_file(path)?.table();
        return Ok(print(format_args!("{heading}: the study has nothing here. It holds:\n{contents}"))?);
    }
    if let Some(known) = note.appraisal() {
        heading += &format!(": {known}");
        heading.extend((known.depth > 0).then(|| format!(" at depth {}", known.depth)));
    }
    print(heading)?;
    if let Results { games: games @ 1.., wins, draws, losses } = results {
        print(format_args!("Games: {games}, in which {turn} has +{wins} ={draws} -{losses}"))?;
    }
    let labels = note.labels.iter().map(|(&point, label)| format!("{} {label}", size.name(point)));
    if !note.labels.is_empty() {
        print(format_args!("Labels: {}", one_line(&labels.collect::<Vec<_>>().join(", "))))?;
    }
    note.comment.lines().try_for_each(|line| print(format_args!("| {}", one_line(line))))?;
    if !moves.is_empty() {
        print(table(&moves, size))?;
    }
    Ok(())
}

fn table(moves: &[KnownMove], size: Size) -> String {
    let headings = ["move", "score", "depth", "games", "wins", "draws", "losses", "points", "comment"];
    let mut rows = vec![headings.map(String::from)];
    for known in moves {
        let (appraisal, Results { games, wins, draws, losses }) = (known.appraisal(), known.results);
        let count = |count: u32| (games > 0).then(|| count.to_string());
        let mark = known.note.mark().map(|mark| format!(" {mark}")).unwrap_or_default();
        let cells = [
            Some(size.name(known.point) + &mark),
            appraisal.map(|known| known.to_string()),
            appraisal.filter(|known| known.depth > 0).map(|known| known.depth.to_string()),
            count(games),
            count(wins),
            count(draws),
            count(losses),
            known.results.share().map(|share| format!("{:.0}%", 100.0 * share)),
            Some(first_words(&known.note.comment)),
        ];
        rows.push(cells.map(|cell| cell.unwrap_or(UNKNOWN.into())));
    }
    let mut alignments = [Align::Right; 9];
    (alignments[0], alignments[8]) = (Align::Left, Align::Left);
    columns(&rows, &alignments)
}

fn first_words(comment: &str) -> String {
    let start: String = comment.lines().next().unwrap_or_default().chars().take(COMMENT_CHARS).collect();
    one_line(&start) + if start.len() < comment.trim_end().len() { "..." } else { "" }
}
