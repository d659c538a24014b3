//! `fivefold study grow`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::board::{board_of, position_on};
use super::show::print_overview;
use crate::cli::claims::Claims;
use crate::cli::collection::{GrowthOptions, InFile};
use crate::cli::opening;
use crate::cli::options::BoardOptions;
use crate::cli::output::print;
use crate::cli::position::PositionArgs;
use crate::game::Rule;
use crate::game::opening::OpeningRule;
use crate::preparation::{BookGrowth, StudyGrowth};
use crate::store::has_contents;
use crate::study::Study;

/// Analyse outward from a position, and back the scores up to it
///
/// The same command resumes an interrupted run. More --positions extend a finished one, and more --nodes deepen it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold study grow my.study h8h9i9 --rule renju
  fivefold study grow my.study h8h9h6 --opening-rule soosyrv
  fivefold study grow my.study game.sgf --move 10 --positions 500 --nodes 5000000")]
pub struct Args {
    /// The study, which is created if need be
    study: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    /// Build a repertoire by a tournament rule: follow its best choices, and grow from where the opening ends
    #[arg(long, value_name = "R")]
    opening_rule: Option<OpeningRule>,
    /// How many positions from this one on should have been searched
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_POSITIONS)]
    positions: usize,
    /// How many moves beyond this position it may reach
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_PLIES)]
    plies: usize,
    #[command(flatten)]
    search: GrowthOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut claims = Claims::default();
    claims.read(args.search.weights.file().into_iter().chain(args.position.file()))?;
    claims.keep(&args.study)?;
    let (&Args { positions, plies, .. }, GrowthOptions { nodes, lines, weights, .. }) = (args, &args.search);
    // A new study is made only once the arguments are known to be good.
    let open = || Study::open(&args.study).in_file(&args.study);
    let (study, given) = (has_contents(&args.study).then(open).transpose()?, args.position.reading.board);
    let board = study.as_ref().map_or(Ok(given), |study| board_of(study, &args.study, given))?;
    let stage = args
        .opening_rule
        .map(|rule| opening::stage(rule, &on_board(board, rule, &args.position)))
        .transpose()?;
    let start = stage
        .as_ref()
        .map_or_else(|| position_on(board, &args.position), |stage| Ok(stage.position().clone()))?;
    ensure!(start.outcome().is_none(), "the game is over in this position");
    let growth = StudyGrowth {
        start,
        positions,
        plies,
        nodes: *nodes,
        lines: (*lines).into(),
        weights: weights.load()?,
    };
    let (study, size, mut choices) = (study.map_or_else(open, Ok)?, growth.start.size(), None);
    let searches = args.search.run(|stop, progress| {
        let Some(stage) = &stage else { return growth.run(&study, stop, progress).in_file(&args.study) };
        let repertoire = growth.run_repertoire(stage, &study, stop, progress).in_file(&args.study)?;
        choices = Some(repertoire.choices);
        Ok(repertoire.searches)
    })?;
    if args.json {
        let mut fields = study.overview(&growth.start).in_file(&args.study)?.to_json(size);
        fields["searches"] = searches.into();
        if let Some(choices) = &choices {
            fields["choices"] = opening::to_json(choices, size);
        }
        return Ok(print(fields)?);
    }
    print_overview(&study, &args.study, &growth.start)?;
    if let Some((stage, choices)) = stage.zip(choices) {
        print(format_args!("\n{}\n{}", opening::heading(&stage), opening::table(&choices, size)))?;
    }
    Ok(print(format_args!("New searches: {searches}"))?)
}

/// The arguments with the study's `board`. Renju's opening rules keep to renju, whatever the study holds.
fn on_board(board: BoardOptions, rule: OpeningRule, args: &PositionArgs) -> PositionArgs {
    let mut args = args.clone();
    if args.file().is_none() && (rule.usual_rule() != Rule::Renju || board.rule == Some(Rule::Renju)) {
        args.reading.board = board;
    }
    args
}
