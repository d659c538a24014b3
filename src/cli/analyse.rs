//! `fivefold analyse`.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use indicatif::ProgressBar;
use serde_json::json;

use super::interrupt::stop_on_interrupt;
use super::options::{self, ThreadOptions};
use super::position::PositionArgs;
use super::table::{Align, columns};
use super::{opening, output};
use crate::engine::{Engine, Limits, Line, Progress, Report, Stop};
use crate::game::Position;
use crate::game::opening::{Action, Opening, OpeningRule};
use crate::grid::{Point, Size};
use crate::preparation::{even_moves, opening_choices};
use crate::record::picture;

const DEFAULT_TIME: Duration = Duration::from_secs(2);

/// Find the best moves in a position
///
/// With no limit it thinks for 2s, and Ctrl-C makes it answer at once. Scores are for the side to move: +M7 is
/// a forced five on the seventh ply. With --threads 1, a search by --depth or --nodes repeats exactly.
#[derive(Debug, clap::Args)]
#[command(
    visible_alias = "analyze",
    after_help = "Examples:
  fivefold analyse h8i9j7 --time 5s --lines 3
  fivefold analyse h8h9h6h10 --rule renju --only \"f8 g6 i9\"
  fivefold analyse h8h9h6 --opening-rule soosyrv
  fivefold analyse game.sgf --move 24 --rule renju
  fivefold analyse --black \"h8 i9\" --white h9 --turn white --json"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    search: SearchOptions,
    /// How many of the best moves to show [default: 1, 8 under an opening rule, or all of --only]
    #[arg(long, value_name = "K", value_parser = value_parser!(u16).range(1..))]
    lines: Option<u16>,
    /// Score just these moves, like "f8 g6"
    #[arg(long, value_name = "POINTS")]
    only: Option<String>,
    /// Find the moves that leave the game most even, and not the best
    #[arg(long)]
    balance: bool,
    /// Rank the choices under a tournament rule: pro, long-pro, swap, swap2, rif, yamaguchi, soosyrv or taraguchi
    ///
    /// The position may have the rule's words, like "h8 h9 h6 swap h10 n=8". It sets the default of --rule.
    #[arg(long, value_name = "R", conflicts_with = "balance")]
    opening_rule: Option<OpeningRule>,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// The limits of a search, which ends at the first one reached.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct SearchOptions {
    /// How long to search, like 500ms or 2s
    #[arg(long, value_name = "T", value_parser = options::parse_time)]
    time: Option<Duration>,
    /// How many plies deep to search
    #[arg(long, value_name = "D", value_parser = value_parser!(u16).range(1..))]
    depth: Option<u16>,
    /// How many positions to search
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl SearchOptions {
    /// `default_time` applies if no limit is given.
    pub fn limits(self, default_time: Duration) -> Limits {
        let has_other_limit = self.depth.is_some() || self.nodes.is_some();
        let move_time = self.time.or((!has_other_limit).then_some(default_time));
        Limits { move_time, depth: self.depth.map(usize::from), nodes: self.nodes, ..Limits::default() }
    }
}

impl Args {
    /// With no number of lines, `lines` is 0.
    fn limits(&self, position: &Position) -> Result<Limits> {
        let only =
            self.only.as_deref().map(|text| candidates(position, text)).transpose().context("--only")?;
        let is_left_out = |point: &Point| only.as_ref().is_some_and(|only| !only.contains(point));
        Ok(Limits {
            lines: self.lines.map(usize::from).or(only.as_ref().map(Vec::len)).unwrap_or(0),
            excluded: position.empty_points().filter(is_left_out).collect(),
            analysing: true,
            ..self.search.limits(DEFAULT_TIME)
        })
    }

    fn engine(&self) -> Engine {
        let mut engine = Engine::new();
        engine.set_threads(self.threads.count());
        engine
    }
}

pub fn run(args: Args) -> Result<()> {
    if let Some(rule) = args.opening_rule {
        return rank_choices(&args, &opening::stage(rule, &args.position)?);
    }
    let position = args.position.position()?;
    ensure!(
        position.outcome().is_none(),
        "the game is over ({}); --move picks an earlier position",
        picture::state(&position)
    );
    let limits = args.limits(&position)?;
    if !args.json {
        let heading = format!("{}, {}", picture::state(&position), position.rule());
        output::print(picture::board(&position, output::text_style()) + &heading)?;
    }
    let (mut engine, stop) = (args.engine(), stop_on_interrupt()?);
    let find = if args.balance { even_moves } else { search };
    let report = find(&mut engine, &position, &limits, &stop).context("the board is full")?;
    Ok(output::print(if args.json {
        to_json(&position, &report)
    } else {
        to_text(position.size(), &report, if args.balance { "Most even" } else { "Best" })
    })?)
}

fn rank_choices(args: &Args, stage: &Opening) -> Result<()> {
    let (position, size) = (stage.position(), stage.position().size());
    let limits = args.limits(position)?;
    if args.only.is_some() {
        let next = stage.after(&[Action::Stay]).unwrap_or_else(|_| stage.clone());
        let allowed: Vec<Point> = next.legal_actions().into_iter().filter_map(Action::point).collect();
        if let Some(point) =
            position.empty_points().find(|point| !limits.excluded.contains(point) && !allowed.contains(point))
        {
            bail!("--only: {} is no choice here: the player must {}", size.name(point), stage.task());
        }
    }
    if !args.json {
        let board = picture::board_with_offers(position, stage.offers(), output::text_style());
        output::print(board + &opening::heading(stage))?;
    }
    let choices = opening_choices(&mut args.engine(), stage, &limits, &stop_on_interrupt()?);
    Ok(output::print(if args.json {
        json!({ "turn": stage.colour().name(), "task": stage.task(), "choices": opening::to_json(&choices, size) }).to_string()
    } else {
        format!("\n{}", opening::table(&choices, size))
    })?)
}

fn candidates(position: &Position, text: &str) -> Result<Vec<Point>> {
    let points = position.size().parse_points(text)?;
    ensure!(!points.is_empty(), "name at least one move");
    points.iter().try_for_each(|&point| position.check(point))?;
    Ok(points)
}

/// Shows its progress on a terminal.
pub fn search(engine: &mut Engine, position: &Position, limits: &Limits, stop: &Stop) -> Option<Report> {
    let spinner = ProgressBar::new_spinner();
    let report = engine.search_with(position, limits, stop, |progress| {
        if let Progress::Iteration(report) = progress {
            let best = position.size().name(report.best());
            spinner.set_message(format!("depth {}: {best} {}", report.depth, report.score()));
        }
    });
    spinner.finish_and_clear();
    report
}

/// `merit` says how the first line was chosen.
pub fn to_text(size: Size, report: &Report, merit: &str) -> String {
    let describe = |line: &Line| {
        let percent = 100.0 * line.score.winning_chance();
        let mirrors = match &size.names(&line.mirrors)[..] {
            [] => String::new(),
            names => format!("  ({} = {})", size.name(line.moves[0]), names.join(" = ")),
        };
        let draw = line.draw_chance().map(|chance| format!("draw {:>2.0}%  ", 100.0 * chance));
        let moves = draw.unwrap_or_default() + &size.names(&line.moves).join(" ") + &mirrors;
        [line.score.to_string(), format!("{percent:.0}%"), moves]
    };
    let rows: Vec<_> = report.lines.iter().map(describe).collect();
    format!(
        "\n{}\n\n{merit} move: {} (depth {}, {} nodes in {:.2} s)",
        columns(&rows, &[Align::Right, Align::Right, Align::Left]),
        size.name(report.best()),
        report.depth,
        report.nodes,
        report.elapsed.as_secs_f64()
    )
}

fn to_json(position: &Position, report: &Report) -> String {
    let size = position.size();
    let describe = |line: &Line| {
        json!({
            "move": size.name(line.moves[0]),
            "mirrors": size.names(&line.mirrors),
            "line": size.names(&line.moves),
            "score": line.score.points(),
            "chances": line.score.winning_chance(),
            "draw_chance": line.draw_chance(),
            "plies_to_end": line.score.plies_to_end(),
        })
    };
    let result = json!({
        "best": size.name(report.best()),
        "lines": report.lines.iter().map(describe).collect::<Vec<_>>(),
        "turn": position.turn().name(),
        "depth": report.depth,
        "nodes": report.nodes,
        "seconds": report.elapsed.as_secs_f64(),
    });
    result.to_string()
}
