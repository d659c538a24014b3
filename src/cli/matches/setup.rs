//! The options that make up a match's settings. Whatever is wrong with them is found here, before any engine starts.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::engines::{self, EngineWords, Limits};
use crate::arena::{Openings, Protocol, Settings, Sprt, Stones};
use crate::cli::options::{BoardOptions, parse_time};
use crate::cli::output;
use crate::record::openings;

const DEFAULT_GAMES: u64 = 100;
/// This is also where a test that stays undecided ends.
const MOST_GAMES: u64 = 10_000_000;
const DEFAULT_ELO_BOUNDS: [f64; 2] = [0.0, 10.0];
const DEFAULT_ERROR_RATE: f64 = 0.05;
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Debug, clap::Args)]
pub struct Setup {
    #[command(flatten)]
    engines: EngineWords,
    #[command(flatten, next_help_heading = "Schedule")]
    plan: Plan,
    #[command(flatten, next_help_heading = "Limits")]
    limits: Limits,
    #[command(flatten, next_help_heading = "Rules")]
    board: BoardOptions,
    #[command(flatten)]
    rules: Rules,
}

#[derive(Debug, clap::Args)]
struct Plan {
    /// Games for each pair of engines [default: 100, or two for each opening in the file, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    /// The first engine meets each of the others, which do not meet each other
    #[arg(long)]
    gauntlet: bool,
    /// A list of openings, as Gomocup offsets or move strings [default: balanced openings made from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The engines open each game by the swap2 rule
    #[arg(long, conflicts_with = "openings")]
    swap2: bool,
    /// Picks the openings, or shuffles those in the file, and drives the random mover
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop when the first engine is shown to be nearer ELO0 or ELO1 ahead: ELO0,ELO1[,ALPHA,BETA] [default: 0,10,0.05,0.05]
    #[arg(long, value_name = "BOUNDS", num_args = 0..=4, value_delimiter = ',', allow_negative_numbers = true)]
    sprt: Option<Vec<f64>>,
}

#[derive(Debug, clap::Args)]
struct Rules {
    /// Draw a game when this many stones are on the board
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    draw_after: Option<u16>,
    /// How late a move may be
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse_wait)]
    tolerance: Duration,
    /// How long an engine may take to start
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_wait)]
    startup: Duration,
    /// Start the engines anew for every game
    #[arg(long)]
    restart: bool,
}

impl Setup {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let Self { plan, rules, .. } = self;
        let engines = self.engines.0.iter().map(|words| engines::entrant(words, &self.limits));
        let engines = engines.collect::<Result<Vec<_>, _>>()?;
        ensure!(engines.len() >= 2, "a match needs at least two engines: give --engine for each");
        let sprt = plan.sprt.as_deref().map(sprt).transpose().context("--sprt")?;
        ensure!(sprt.is_none() || engines.len() == 2, "--sprt compares two engines, not {}", engines.len());
        let has_uci = engines.iter().any(|engine| engine.protocol == Protocol::Uci);
        ensure!(!(plan.swap2 && has_uci), "--swap2 needs the Gomocup protocol, as UCI has no words for it");

        let games = plan.games.or(sprt.map(|_| MOST_GAMES));
        let (openings, games) = match &plan.openings {
            Some(path) => self.listed(path, games)?,
            None if plan.swap2 => (Openings::Swap2, games.unwrap_or(DEFAULT_GAMES)),
            None => (Openings::Balanced, games.unwrap_or(DEFAULT_GAMES)),
        };
        Ok(Settings {
            engines,
            rule: self.board.rule(),
            size: self.board.size(),
            games,
            gauntlet: plan.gauntlet,
            openings,
            seed: plan.seed.unwrap_or_default(),
            draw_after: rules.draw_after.map(usize::from),
            tolerance: rules.tolerance,
            startup: rules.startup,
            restart: rules.restart,
            sprt,
        })
    }

    /// The openings of a file that the match will use, and the number of games.
    fn listed(&self, path: &Path, games: Option<u64>) -> anyhow::Result<(Openings, u64)> {
        let list = openings::read(path, self.board.size(), self.board.rule());
        let list = list.with_context(|| path.display().to_string())?;
        let mut list: Vec<_> = list.into_iter().map(Stones).collect();
        if let Some(seed) = self.plan.seed {
            list.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
        let enough_for = 2 * list.len() as u64;
        let games = games.unwrap_or(enough_for);
        if games > enough_for {
            output::warn(format_args!(
                "the openings in {} repeat after {enough_for} games: engines that then repeat their moves make the \
                 result look surer than it is",
                path.display()
            ));
        }
        list.truncate(games.div_ceil(2) as usize);
        Ok((Openings::Listed(list), games))
    }
}

fn sprt(numbers: &[f64]) -> anyhow::Result<Sprt> {
    let ([elo0, elo1], [alpha, beta]) = match *numbers {
        [] => (DEFAULT_ELO_BOUNDS, [DEFAULT_ERROR_RATE; 2]),
        [elo0, elo1] => ([elo0, elo1], [DEFAULT_ERROR_RATE; 2]),
        [elo0, elo1, alpha, beta] => ([elo0, elo1], [alpha, beta]),
        _ => bail!("write ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, like 0,10"),
    };
    Ok(Sprt::new(elo0, elo1, alpha, beta)?)
}

fn parse_wait(text: &str) -> Result<Duration, String> {
    Some(parse_time(text)?).filter(|&time| time <= LONGEST_WAIT).ok_or("the longest wait is a day".into())
}
