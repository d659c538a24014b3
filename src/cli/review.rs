//! `fivefold review`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::analyse::SearchOptions;
use super::convert::write_output;
use super::options::ThreadOptions;
use super::output;
use super::position::PositionArgs;
use super::show::side_name;
use crate::record::picture::{self, Page};
use crate::record::{Format, Record};
use crate::review::{Mark, Moves, Review, Verdict};

const DEFAULT_TIME: Duration = Duration::from_millis(200);

/// Score every move of a game, and find where it was lost
///
/// Mistakes, missed wins and the losing move are marked, each with a better line. The limits are for one
/// search, 200ms by default. Each move takes two, and a move that looks wrong takes two longer ones as well.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold review game.psq --rule renju
  fivefold review match.sgf --game 3 --time 1s --html review.html --sgf reviewed.sgf")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Write the games with comments and better lines
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Write a web page that replays the games, with a graph of the winning chances
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    args.sgf.iter().chain(&args.html).try_for_each(|path| check_destination(path))?;
    let (pool, limits) = (args.threads.pool()?, args.search.limits(DEFAULT_TIME));
    let (mut page, mut sgf, mut reviewed) = (Page::new(&args.position.title()), String::new(), 0);
    args.position.for_each_record(|number, mut record| {
        let wanted = args.position.move_count(&record)?;
        let moves = Moves::new(&record, wanted);
        let (count, rule) = (moves.count(), record.rule.unwrap_or_default());
        if count < wanted {
            output::warn(format_args!(
                "under {rule}, game {number} ends at move {count} of {wanted}; see --rule"
            ));
        }
        let bar = output::progress_bar(count as u64, "moves");
        let review = pool.install(|| moves.review(&limits, || bar.inc(1)));
        bar.finish_and_clear();
        reviewed += count;
        review.annotate(&mut record);
        if args.sgf.is_some() {
            sgf += &Format::Sgf.write(&record).text;
        }
        if args.html.is_some() {
            let part = (count < record.moves().count()).then(|| record.up_to(count));
            page.add_reviewed_game(part.as_ref().unwrap_or(&record), &review.assessments());
        }
        let report = if args.json { to_json(&record, &review) } else { to_text(number, &record, &review) };
        // A closed pipe must not cost the files that were asked for.
        let printed = if count > 0 || args.json { output::print(report) } else { Ok(()) };
        if args.sgf.is_some() || args.html.is_some() { Ok(()) } else { Ok(printed?) }
    })?;
    ensure!(reviewed > 0, "there are no moves to review");
    args.sgf.map_or(Ok(()), |path| write_output(&path, &sgf))?;
    args.html.map_or(Ok(()), |path| write_output(&path, &page.html()))
}

/// A mistyped folder is better found before the work than after it.
fn check_destination(path: &Path) -> Result<()> {
    let has_folder = path.parent().is_some_and(|folder| folder.as_os_str().is_empty() || folder.is_dir());
    ensure!(has_folder, "cannot write {}: its folder does not exist", path.display());
    ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    Ok(())
}

fn losing_move(review: &Review) -> Option<(usize, &Verdict)> {
    (1..).zip(&review.verdicts).find(|(_, verdict)| verdict.mark == Some(Mark::LosingMove))
}

fn to_text(game: usize, record: &Record, review: &Review) -> String {
    let size = record.size();
    let players = picture::players(record).map(|players| format!(": {players}")).unwrap_or_default();
    let mut text = format!("Game {game}, {}{players}\n", picture::rule(record));
    text += "Move            Score  Black's chances\n";
    for (number, verdict) in (1..).zip(&review.verdicts) {
        let (colour, name, score) = (verdict.stone.colour, size.name(verdict.stone.point), verdict.score);
        let (percent, advice) = (100.0 * verdict.chances(), verdict.advice(size).unwrap_or_default());
        text += format!("{number:>4} {colour} {name:<3} {score:>6}  {percent:>3.0}%  {advice}").trim_end();
        text.push('\n');
    }
    text + &match losing_move(review) {
        Some((number, Verdict { stone, .. })) => {
            format!("{} lost the game at move {number}, {}.", stone.colour, size.name(stone.point))
        }
        None => "No move was found to lose the game.".to_owned(),
    }
}

fn to_json(record: &Record, review: &Review) -> String {
    let size = record.size();
    let describe = |verdict: &Verdict| {
        json!({
            "move": size.name(verdict.stone.point),
            "side": side_name(verdict.stone.colour),
            "score": verdict.score.points(),
            "black_chances": verdict.chances(),
            "mark": verdict.mark.map(Mark::name),
            "better": verdict.fault().map(|(_, line)| size.names(&line.moves)),
        })
    };
    let moves: Vec<_> = review.verdicts.iter().map(describe).collect();
    let losing_move = losing_move(review).map(|(number, _)| number);
    json!({ "rule": record.rule.unwrap_or_default().name(), "moves": moves, "losing_move": losing_move })
        .to_string()
}
