//! `fivefold review`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::analyse::SearchOptions;
use super::claims::{Claims, Force, Kind, Output};
use super::options::ThreadOptions;
use super::output;
use super::position::{self, PositionArgs};
use super::table::Align::{Left, Right};
use super::table::columns;
use crate::game::Colour;
use crate::grid::Size;
use crate::record::picture::{self, Page};
use crate::record::{Format, GameFile, Record};
use crate::review::{Mark, Review, Reviewer, Verdict};
use crate::source::GameSource;
use crate::store::is_same_file;

const DEFAULT_TIME: Duration = Duration::from_millis(200);
const NOT_SGF: &str = "it is the input, and only SGF in UTF-8 can be annotated in place; choose another name";

/// Score every move of a game, and find where it was lost
///
/// Inaccuracies, mistakes, missed wins and the losing move are marked, each with a better line. The limits are for one
/// search, 200ms by default. Each move takes one, and as much again is spent where the result turns.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold review game.psq --rule renju
  fivefold review match-folder --game 7
  fivefold review match.sgf --game 3 --time 1s --html review.html --sgf reviewed.sgf")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    search: SearchOptions,
    /// Blame none of the first N moves, which were imposed [default: those that the record shows to be]
    #[arg(long, value_name = "N")]
    opening: Option<usize>,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Write the games with comments and better lines; the input itself is annotated in place
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Write a web page that replays the games, with a graph of the winning chances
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
    let mut sgf =
        args.sgf.as_deref().map(|path| SgfOutput::claim(&mut claims, path, &args.position)).transpose()?;
    let html_file = claims.replace_if_given(args.html.as_deref(), Kind::Page)?;
    let (pool, limits) = (args.threads.pool()?, args.search.limits(DEFAULT_TIME));
    let (mut page, mut reviewed) = (Page::new(&args.position.title()), 0);
    args.position.for_each_record(|number, mut record| {
        let wanted = args.position.move_count(&record)?;
        let mut reviewer = Reviewer::new(&record).up_to(wanted);
        if let Some(moves) = args.opening {
            reviewer = reviewer.with_opening(moves);
        }
        let (count, rule) = (reviewer.move_count(), record.rule.unwrap_or_default());
        if count < wanted {
            output::warn(format_args!(
                "under {rule}, game {number} ends at move {count} of {wanted}; see --rule"
            ));
        }
        let bar = output::progress_bar(count as u64, "moves");
        let review = pool.install(|| reviewer.run(&limits, || bar.inc(1)));
        bar.finish_and_clear();
        reviewed += count;
        review.annotate(&mut record);
        if let Some(sgf) = &mut sgf {
            sgf.games.insert(number, record.clone());
        }
        if args.html.is_some() {
            let part = (count < record.moves().count()).then(|| record.up_to(count));
            page.add_reviewed_game(part.as_ref().unwrap_or(&record), &review.assessments());
        }
        let report = if args.json { to_json(&record, &review) } else { to_text(number, &record, &review) };
        // If files were asked for, the review goes on when stdout is closed.
        let printed = if count > 0 || args.json { output::print(report) } else { Ok(()) };
        if args.sgf.is_some() || args.html.is_some() { Ok(()) } else { Ok(printed?) }
    })?;
    ensure!(reviewed > 0, "there are no moves to review");
    sgf.map_or(Ok(()), SgfOutput::write)?;
    html_file.map_or(Ok(()), |file| file.write(page.html()))
}

/// The file that `--sgf` names.
struct SgfOutput {
    file: Output,
    /// What it holds now, if it is the input. All but the reviewed games is then kept as it is.
    collection: Option<GameFile>,
    /// The annotated games, by their number in the input.
    games: BTreeMap<usize, Record>,
}

impl SgfOutput {
    fn claim(claims: &mut Claims, path: &Path, input: &PositionArgs) -> Result<Self> {
        let refusal = || format!("cannot write {}", path.display());
        if let Ok(other @ (Format::Psq | Format::Moves)) = Format::from_path(path) {
            bail!("{}: it would be SGF, not a .{} file", refusal(), other.extension());
        }
        if !input.file().is_some_and(|file| file != Path::new("-") && is_same_file(file, path)) {
            return Ok(Self {
                file: claims.replace(path, Kind::Games)?,
                collection: None,
                games: BTreeMap::new(),
            });
        }
        let (GameSource::File(collection), _) = position::open(path, input.reading)? else {
            bail!("{}: {NOT_SGF}", refusal());
        };
        check_nothing_is_lost(&collection, input).with_context(refusal)?;
        Ok(Self {
            file: claims.rewrite(path, Kind::Games)?,
            collection: Some(collection),
            games: BTreeMap::new(),
        })
    }

    fn write(self) -> Result<()> {
        self.file.write(match &self.collection {
            Some(collection) => {
                collection.with_games_replaced(|number| self.games.get(&number)).context(NOT_SGF)?
            }
            None => self.games.values().map(|record| Format::Sgf.write(record).text).collect(),
        })
    }
}

/// Fails if a game to be reviewed was read only in part, since writing it back would lose the rest.
fn check_nothing_is_lost(collection: &GameFile, input: &PositionArgs) -> Result<()> {
    ensure!(collection.with_games_replaced(|_| None).is_some(), NOT_SGF);
    for (number, game) in (1..).zip(collection.games(input.reading.board.size())) {
        if input.only_game().is_none_or(|only| only.get() == number)
            && let Some(problem) = game.iter().flat_map(|game| &game.warnings).next()
        {
            bail!("it is the input, and game {number} has a fault ({problem}); choose another name");
        }
    }
    Ok(())
}

fn to_text(game: usize, record: &Record, review: &Review) -> String {
    let size = record.size();
    let players = picture::players(record).map(|players| format!(": {players}")).unwrap_or_default();
    let mut text = format!("Game {game}, {}{players}\n", picture::rule(record));
    let mut rows = vec![["", "Move", "Score", "Black's chances", ""].map(String::from)];
    for (number, verdict) in (1..).zip(&review.verdicts) {
        rows.push([
            format!("{number}"),
            format!("{} {}", verdict.stone.colour, size.name(verdict.stone.point)),
            verdict.score.to_string(),
            format!("{:.0}%", 100.0 * verdict.chances()),
            if number <= review.imposed {
                "opening".into()
            } else {
                verdict.advice(size).unwrap_or_default()
            },
        ]);
    }
    text += &(columns(&rows, &[Right, Left, Right, Right, Left]) + "\n");
    text + &conclusion(review, size)
}

fn conclusion(review: &Review, size: Size) -> String {
    let Some(loser) = review.loser() else { return "No move was found to lose the game.".to_owned() };
    let after = if review.imposed > 0 { " after the opening" } else { "" };
    let Some((number, Verdict { stone, alternative: Some(better), .. })) = review.losing_move() else {
        return format!("No saving move was found for {loser}{after}: the game was lost from the start.");
    };
    let lost = format!("{loser} lost the game at move {number}, {}.", size.name(stone.point));
    let (point, percent) = (size.name(better.moves[0]), 100.0 * better.score.winning_chance());
    match review.saving_move() {
        Some(_) => format!("{lost} The saving move was {point}, with chances of {percent:.0}%."),
        None => format!(
            "{lost} No saving move was found{after}: {point} is better, but leaves only {percent:.0}%."
        ),
    }
}

fn to_json(record: &Record, review: &Review) -> String {
    let size = record.size();
    let describe = |verdict: &Verdict| {
        json!({
            "move": size.name(verdict.stone.point),
            "side": verdict.stone.colour.name(),
            "score": verdict.score.points(),
            "black_chances": verdict.chances(),
            "mark": verdict.mark.map(Mark::name),
            "better": verdict.fault().map(|(_, line)| size.names(&line.moves)),
        })
    };
    let moves: Vec<_> = review.verdicts.iter().map(describe).collect();
    json!({
        "rule": record.rule.unwrap_or_default().name(),
        "moves": moves,
        "opening_moves": review.imposed,
        "loser": review.loser().map(Colour::name),
        "losing_move": review.losing_move().map(|(number, _)| number),
        "saving_move": review.saving_move().map(|line| size.name(line.moves[0])),
    })
    .to_string()
}
