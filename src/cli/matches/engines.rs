//! `--engine CMD KEY=VALUE...`, and the limits that apply to every engine.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use clap::{Arg, ArgAction, ArgMatches, Command, Parser};

use crate::arena::{EngineConfig, Protocol, TimeControl};
use crate::cli::options::parse_bytes;

const RANDOM_MOVER: &str = "random";
/// Long enough to leave a search to its node or depth limit, and still a bound on an engine that hangs.
const BACKSTOP_TIME: Duration = Duration::from_secs(30);
/// A smaller limit is a forgotten unit.
const LEAST_MEMORY: u64 = 1_000_000;

/// The words of each `--engine`. Clap's derive would run them all together.
#[derive(Debug)]
pub struct EngineWords(pub Vec<Vec<String>>);

impl clap::Args for EngineWords {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine")
            .long("engine")
            .help("An engine's command line, or `random`, and then any keys for it (see below)")
            .value_names(["CMD", "KEY=VALUE"])
            .num_args(1..)
            .action(ArgAction::Append)
            .required_unless_present("out");
        command.arg(engine)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for EngineWords {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self(engines.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|words| *self = words)
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct EngineLimits {
    /// Seconds for the game and for each move, and the increment. 0 is no limit [default: 0/0.25, or 0/30 with a node or
    /// depth limit]
    #[arg(long, value_name = "MATCH/TURN+INC")]
    tc: Option<TimeControl>,
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Depth for each move
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Memory for each engine, like 350MiB. An engine that uses more forfeits
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Threads for each engine [default: the engine's own choice]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Sent to every engine as INFO or setoption. It may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_option)]
    option: Vec<(String, String)>,
}

/// An engine's keys are read as options, so that both are held to the same rules.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
struct Keys {
    #[arg(long)]
    name: Option<String>,
    #[arg(long)]
    dir: Option<String>,
    #[arg(long, value_parser = parse_protocol)]
    protocol: Option<Protocol>,
    #[arg(long, value_parser = parse_opening)]
    opening: Option<()>,
    #[command(flatten)]
    limits: EngineLimits,
}

impl Keys {
    fn read(words: &[String]) -> anyhow::Result<Self> {
        let as_option = |word: &String| match word.split_once('.') {
            Some((prefix, option)) if prefix.eq_ignore_ascii_case("option") => {
                Ok(format!("--option={option}"))
            }
            _ if word.contains('=') => Ok(format!("--{word}")),
            _ => bail!("'{word}' is not KEY=VALUE: put a command and its arguments together in quotes"),
        };
        let options = words.iter().map(as_option).collect::<Result<Vec<_>, _>>()?;
        for (word, option) in words.iter().zip(&options) {
            if let Err(error) = Self::try_parse_from([option]) {
                match std::error::Error::source(&error) {
                    Some(reason) => bail!("{word}: {reason}"),
                    None => bail!(
                        "{word}: the keys are name, dir, protocol, opening, tc, nodes, depth, memory, threads and option.KEY"
                    ),
                }
            }
        }
        Ok(Self::try_parse_from(options)?)
    }
}

pub fn config(
    words: &[String],
    shared: &EngineLimits,
    default_protocol: Protocol,
) -> anyhow::Result<EngineConfig> {
    // c-gomoku-cli's users are used to writing `cmd=`.
    let text = words[0].strip_prefix("cmd=").unwrap_or(&words[0]);
    let Keys { name, dir, protocol, opening, limits } =
        Keys::read(&words[1..]).with_context(|| format!("--engine {text}"))?;
    let (nodes, depth) = (limits.nodes.or(shared.nodes), limits.depth.or(shared.depth));
    let backstop = (nodes.is_some() || depth.is_some()).then(|| TimeControl::per_move(BACKSTOP_TIME));
    let plain = if text == RANDOM_MOVER {
        EngineConfig::random()
    } else {
        let command = split_command(text, dir.as_deref().unwrap_or_default())?;
        EngineConfig { protocol: protocol.unwrap_or(default_protocol), ..EngineConfig::new(command) }
    };
    Ok(EngineConfig {
        name,
        dir: dir.map(Into::into),
        time_control: limits.tc.or(shared.tc).or(backstop).unwrap_or(plain.time_control),
        nodes,
        depth,
        memory: limits.memory.or(shared.memory),
        threads: limits.threads.or(shared.threads),
        options: [shared.option.clone(), limits.option].concat(),
        opens_at_random: opening.is_some(),
        ..plain
    })
}

/// Splits as a shell does, but runs none. The path of a file needs no inner quotes, whatever it holds.
fn split_command(text: &str, dir: &str) -> anyhow::Result<Vec<String>> {
    let is_file = |name: &str| Path::new(name).is_file() || Path::new(dir).join(name).is_file();
    if is_file(text) || is_file(&format!("{text}{EXE_SUFFIX}")) {
        return Ok(vec![text.into()]);
    }
    // On Windows a backslash parts folders and escapes nothing, so it hides as NUL, which no argument holds.
    let masked = if cfg!(windows) { text.replace('\\', "\0") } else { text.into() };
    let words = shlex::split(&masked).ok_or_else(|| anyhow!("--engine {text}: a quote is not closed"))?;
    Ok(words.iter().map(|word| word.replace('\0', r"\")).collect())
}

pub fn parse_memory(text: &str) -> Result<u64, String> {
    let bytes = Some(parse_bytes(text)?).filter(|&bytes| bytes >= LEAST_MEMORY);
    bytes.ok_or("no engine fits in so little memory: give the unit, like 350MiB".into())
}

fn parse_option(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("write KEY=VALUE")
}

fn parse_opening(text: &str) -> Result<(), &'static str> {
    text.eq_ignore_ascii_case("random").then_some(()).ok_or("the one value is random")
}

fn parse_protocol(text: &str) -> Result<Protocol, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "gomocup" => Ok(Protocol::Gomocup),
        "uci" => Ok(Protocol::Uci),
        _ => Err("the protocols are gomocup and uci"),
    }
}
