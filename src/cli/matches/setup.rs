//! The options that make up a match's settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};

use super::engines::{self, EngineLimits, EngineWords};
use crate::arena::{Adjudication, EloScale, MatchSettings, Openings, Protocol, ScoreRule, Sprt};
use crate::cli::options::{BoardOptions, parse_time};
use crate::game::opening::OpeningRule;
use crate::record::openings;

const DEFAULT_ELO_BOUNDS: [f64; 2] = [0.0, 10.0];
const DEFAULT_ERROR_RATE: f64 = 0.05;

#[derive(Debug, clap::Args)]
#[command(mut_group("EngineLimits", |limits| limits.requires("engine")))]
pub struct Setup {
    #[command(flatten)]
    engines: EngineWords,
    #[command(flatten, next_help_heading = "Schedule")]
    plan: Plan,
    #[command(flatten, next_help_heading = "Limits")]
    limits: EngineLimits,
    #[command(flatten, next_help_heading = "Rules")]
    board: BoardOptions,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten, next_help_heading = "Adjudication")]
    adjudication: AdjudicationOptions,
}

#[derive(Debug, clap::Args)]
#[group(requires = "engine")]
struct Plan {
    /// Games for each pair of engines [default: 100, or two for each opening in the file, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MatchSettings::MAX_GAMES))]
    games: Option<u64>,
    /// A list of openings, as Gomocup offsets or move strings [default: balanced openings made from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The engines open each game by this rule: pro, long-pro, swap, swap2, rif, yamaguchi, soosyrv or taraguchi
    #[arg(long, value_name = "R", conflicts_with = "openings")]
    opening_rule: Option<OpeningRule>,
    /// Picks the openings, or shuffles those in the file, and drives the random mover
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// What only a match between different engines has.
#[derive(Debug, Default, clap::Args)]
#[group(requires = "engine")]
pub struct Comparison {
    /// The first engine meets each of the others, which do not meet each other
    #[arg(long)]
    gauntlet: bool,
    /// Stop when the first engine is shown to be nearer ELO0 or ELO1 ahead: ELO0,ELO1[,ALPHA,BETA] [default: 0,10,0.05,0.05]
    #[arg(long, value_name = "BOUNDS", num_args = 0..=4, value_delimiter = ',', allow_negative_numbers = true)]
    sprt: Option<Vec<f64>>,
    /// The unit of the test's bounds: logistic or normalised Elo [default: logistic]
    #[arg(long, value_name = "SCALE", requires = "sprt", value_parser = parse_scale)]
    sprt_scale: Option<EloScale>,
}

#[derive(Debug, clap::Args)]
#[group(requires = "engine")]
struct Rules {
    /// Draw a game when this many stones are on the board
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    draw_after: Option<u16>,
    /// How late a move may be [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    tolerance: Option<Duration>,
    /// How long an engine may take to start [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    startup: Option<Duration>,
    /// Start the engines anew for every game
    #[arg(long)]
    restart: bool,
}

#[derive(Debug, clap::Args)]
#[group(requires = "engine")]
struct AdjudicationOptions {
    /// A side loses once both engines have put it POINTS behind, for MOVES moves each
    #[arg(long, value_name = "MOVES,POINTS[,STONES]", value_parser = parse_score_rule)]
    resign: Option<ScoreRule>,
    /// A game is drawn once both engines have put it within POINTS of level, for MOVES moves each. STONES must be on the board
    #[arg(long, value_name = "MOVES,POINTS[,STONES]", value_parser = parse_score_rule)]
    draw: Option<ScoreRule>,
    /// A side wins once the prover finds it a win, with this many nodes before each move
    #[arg(long, value_name = "NODES", num_args = 0..=1, default_missing_value = "1000")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    prove: Option<u64>,
}

impl Setup {
    /// They are not checked yet. `default_games` serves if neither the options nor a test give a number.
    pub fn settings(
        &self,
        comparison: &Comparison,
        default_games: Option<u64>,
    ) -> anyhow::Result<MatchSettings> {
        let AdjudicationOptions { resign, draw, prove } = self.adjudication;
        let Self { plan, rules, board, .. } = self;
        let unlisted = plan.opening_rule.map_or(Openings::Balanced, Openings::Rule);
        let protocol = if unlisted.suit_gomocup() { Protocol::Gomocup } else { Protocol::Uci };
        let engines = self.engines.0.iter().map(|words| engines::config(words, &self.limits, protocol));
        let plain = MatchSettings::new(engines.collect::<Result<Vec<_>, _>>()?);
        let sprt = comparison
            .sprt
            .as_deref()
            .map(|numbers| sprt(numbers, comparison.sprt_scale.unwrap_or_default()))
            .transpose()
            .context("--sprt")?;
        let read = |path: &Path| {
            openings::read(path, board.size(), board.rule()).with_context(|| path.display().to_string())
        };
        let list = self.openings_file().map(read).transpose()?;
        let for_list = list.as_ref().map(|list| 2 * list.len() as u64);
        let games = plan
            .games
            .or(sprt.map(|_| MatchSettings::MAX_GAMES))
            .or(default_games)
            .or(for_list)
            .unwrap_or(plain.games);
        Ok(MatchSettings {
            rule: board.rule.or(plan.opening_rule.map(OpeningRule::usual_rule)).unwrap_or_default(),
            size: board.size(),
            games,
            gauntlet: comparison.gauntlet,
            openings: list.map_or(unlisted, |list| Openings::from_list(list, games, plan.seed)),
            seed: plan.seed.unwrap_or(plain.seed),
            draw_after: rules.draw_after.map(usize::from),
            adjudication: Adjudication { resign, draw, proof_nodes: prove },
            tolerance: rules.tolerance.unwrap_or(plain.tolerance),
            startup: rules.startup.unwrap_or(plain.startup),
            restart: rules.restart,
            sprt,
            ..plain
        })
    }

    pub fn has_engines(&self) -> bool {
        !self.engines.0.is_empty()
    }

    pub fn openings_file(&self) -> Option<&Path> {
        self.plan.openings.as_deref()
    }
}

fn sprt(numbers: &[f64], scale: EloScale) -> anyhow::Result<Sprt> {
    let ([elo0, elo1], [alpha, beta]) = match *numbers {
        [] => (DEFAULT_ELO_BOUNDS, [DEFAULT_ERROR_RATE; 2]),
        [elo0, elo1] => ([elo0, elo1], [DEFAULT_ERROR_RATE; 2]),
        [elo0, elo1, alpha, beta] => ([elo0, elo1], [alpha, beta]),
        _ => bail!("write ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, like 0,10"),
    };
    Ok(Sprt::new(elo0, elo1, alpha, beta)?.with_scale(scale)?)
}

fn parse_scale(text: &str) -> Result<EloScale, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "logistic" => Ok(EloScale::Logistic),
        "normalised" | "normalized" => Ok(EloScale::Normalised),
        _ => Err("the scales are logistic and normalised"),
    }
}

fn parse_score_rule(text: &str) -> Result<ScoreRule, &'static str> {
    let numbers: Result<Vec<_>, _> = text.split(',').map(|number| number.trim().parse::<u16>()).collect();
    let rule = |moves: u16, points: u16, stones: u16| ScoreRule {
        moves: moves.into(),
        points: points.into(),
        from_stones: stones.into(),
    };
    match numbers.as_deref() {
        Ok(&[moves @ 1..=u16::MAX, points]) => Ok(rule(moves, points, 0)),
        Ok(&[moves @ 1..=u16::MAX, points, stones]) => Ok(rule(moves, points, stones)),
        _ => Err("write MOVES,POINTS or MOVES,POINTS,STONES with at least one move, like 3,600"),
    }
}
