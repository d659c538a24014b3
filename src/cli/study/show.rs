//! `fivefold study show`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{InFile, sections_table};
use crate::cli::figures::UNKNOWN;
use crate::cli::output::print;
use crate::cli::position::PositionArgs;
use crate::cli::table::{Align, columns};
use crate::game::Position;
use crate::record::text::one_line;
use crate::study::{Appraisal, Bound, KnownMove, Note, Results, Study, Tag};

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
    let (study, position) =
        (Study::open_for_reading(&args.study).in_file(&args.study)?, args.position.position()?);
    let page = Page::read(&study, &args.study, &position)?;
    if args.json { Ok(print(page.json())?) } else { page.print() }
}

/// All that a study knows of one position.
pub struct Page<'a> {
    position: &'a Position,
    note: Note,
    results: Results,
    moves: Vec<KnownMove>,
    /// What the study holds instead, if it has nothing here.
    elsewhere: Option<String>,
}

impl<'a> Page<'a> {
    pub fn read(study: &Study, path: &Path, position: &'a Position) -> Result<Self> {
        let (note, results) = (study.note(position).in_file(path)?, study.results(position).in_file(path)?);
        let moves = study.moves(position).in_file(path)?;
        let is_unknown = note.is_none() && results.games == 0 && moves.is_empty();
        let elsewhere = is_unknown.then(|| study.sections().map(|all| sections_table(&all))).transpose();
        Ok(Self {
            position,
            note: note.unwrap_or_default(),
            results,
            moves,
            elsewhere: elsewhere.in_file(path)?,
        })
    }

    pub fn print(&self) -> Result<()> {
        let Self { position, note, results, .. } = self;
        print(position)?;
        let mut heading = format!("{} {}, {} to move", position.rule(), position.size(), position.turn());
        if let Some(sections) = &self.elsewhere {
            return Ok(print(format_args!("{heading}: the study has nothing here. It holds:\n{sections}"))?);
        }
        if let Some(known) = note.appraisal() {
            heading += &format!(": {known}");
            heading.extend((known.depth > 0).then(|| format!(" at depth {}", known.depth)));
        }
        print(heading)?;
        if let Results { games: games @ 1.., wins, draws, losses } = results {
            print(format_args!(
                "Games: {games}, in which {} has +{wins} ={draws} -{losses}",
                position.turn()
            ))?;
        }
        let labels =
            note.labels.iter().map(|(&point, label)| format!("{} {label}", position.size().name(point)));
        if !note.labels.is_empty() {
            print(format_args!("Labels: {}", one_line(&labels.collect::<Vec<_>>().join(", "))))?;
        }
        note.comment.lines().try_for_each(|line| print(format_args!("| {}", one_line(line))))?;
        if !self.moves.is_empty() {
            print(self.table())?;
        }
        Ok(())
    }

    fn table(&self) -> String {
        let headings = ["move", "score", "depth", "games", "wins", "draws", "losses", "points", "comment"];
        let mut rows = vec![headings.map(String::from)];
        for known in &self.moves {
            let (appraisal, Results { games, wins, draws, losses }) = (known.appraisal(), known.results);
            let count = |count: u32| (games > 0).then(|| count.to_string());
            let mark = mark_of(&known.note).map(|mark| format!(" {mark}")).unwrap_or_default();
            let cells = [
                Some(self.position.size().name(known.point) + &mark),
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

    pub fn json(&self) -> Value {
        let size = self.position.size();
        let describe_move = |known: &KnownMove| {
            let mut fields = describe(&known.note, known.appraisal(), known.results);
            (fields["move"], fields["mirrors"]) =
                (json!(size.name(known.point)), json!(size.names(&known.mirrors)));
            fields
        };
        let labels = self.note.labels.iter().map(|(&point, label)| (size.name(point), json!(label)));
        let mut fields = describe(&self.note, self.note.appraisal(), self.results);
        fields["labels"] = labels.collect::<Map<_, _>>().into();
        fields["moves"] = self.moves.iter().map(describe_move).collect();
        fields
    }
}

fn describe(note: &Note, appraisal: Option<Appraisal>, results: Results) -> Value {
    let bound = appraisal.and_then(|known| match known.bound {
        Bound::Upper => Some("upper"),
        Bound::Lower => Some("lower"),
        Bound::Exact | Bound::Unstated => None,
    });
    json!({
        "score": appraisal.map(|known| known.score.points()),
        "depth": appraisal.map(|known| known.depth),
        "bound": bound,
        "result": appraisal.and_then(Appraisal::result),
        "mark": mark_of(note),
        "comment": note.comment,
        "games": results.games,
        "wins": results.wins,
        "draws": results.draws,
        "losses": results.losses,
    })
}

fn mark_of(note: &Note) -> Option<char> {
    if let Some(Tag::Mark(character)) = note.tag { Some(character.into()) } else { None }
}

fn first_words(comment: &str) -> String {
    let start: String = comment.lines().next().unwrap_or_default().chars().take(COMMENT_CHARS).collect();
    one_line(&start) + if start.len() < comment.trim_end().len() { "..." } else { "" }
}
