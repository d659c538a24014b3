//! The commands of the UCI dialect.

use super::go::Go;
use super::query::Query;
use crate::engine::BENCH_DEPTH;
use crate::protocol::dialect;
use crate::protocol::inbox::Request;
use crate::protocol::lines::{InputLine, split_word};
use crate::protocol::link::{self, Urgency};
use crate::protocol::refusal::{Refusal, number};
use crate::solver::Method;
use crate::stopwatch::Stopwatch;

#[derive(Debug)]
pub enum Command {
    Uci,
    IsReady,
    /// The name in lower case with single spaces, and the value as it is.
    SetOption(String, String),
    NewGame,
    /// The arguments, whose meaning depends on the board's size.
    Position(String),
    Go(Go),
    Solve(Method, Go),
    ProofMove,
    Data(String),
    Load(String),
    Save(String),
    Choices(Go),
    Review(Go),
    /// The depth.
    Bench(u8),
    PonderHit,
    Stop,
    Quit,
    Query(Query),
    /// `debug` and `register`, which have nothing to do here.
    Nothing,
}

/// Each line is a request.
#[derive(Default)]
pub struct Parser;

impl dialect::Parser<Command> for Parser {
    fn push(&mut self, line: InputLine, arrived: Stopwatch) -> Vec<Request<Command>> {
        vec![Request { command: line.and_then(|text| Command::parse(&text)), arrived }]
    }
}

impl Command {
    fn parse(line: &str) -> Result<Self, Refusal> {
        let (name, rest) = split_word(line);
        Ok(match name.as_str() {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "setoption" => parse_option(rest)?,
            "ucinewgame" => Self::NewGame,
            "position" => Self::Position(rest.to_ascii_lowercase()),
            "go" => Self::Go(Go::parse(&rest.to_ascii_lowercase())?),
            "solve" => {
                let (word, limits) = split_word(rest);
                let (method, limits) =
                    word.parse().map_or((Method::default(), rest), |method| (method, limits));
                Self::Solve(method, Go::parse(&limits.to_ascii_lowercase())?)
            }
            "proofmove" => Self::ProofMove,
            "data" => Self::Data(rest.to_owned()),
            "load" => Self::Load(rest.to_owned()),
            "save" => Self::Save(rest.to_owned()),
            "choices" => Self::Choices(Go::parse(&rest.to_ascii_lowercase())?),
            "review" => Self::Review(Go::parse(&rest.to_ascii_lowercase())?),
            "bench" if rest.is_empty() => Self::Bench(BENCH_DEPTH),
            "bench" => Self::Bench(number(rest)?),
            "ponderhit" => Self::PonderHit,
            "stop" => Self::Stop,
            "quit" => Self::Quit,
            "" | "debug" | "register" => Self::Nothing,
            _ => Self::Query(name.parse().map_err(|_| Refusal::unknown(&name))?),
        })
    }
}

impl link::Command for Command {
    fn urgency(&self) -> Urgency {
        match self {
            Self::IsReady => Urgency::Ping(&["readyok"]),
            Self::Stop => Urgency::Stops,
            Self::Quit => Urgency::Quits,
            Self::NewGame | Self::Position(_) | Self::Go(_) | Self::Solve(..) | Self::PonderHit => {
                Urgency::Supersedes
            }
            Self::Choices(_) | Self::Review(_) | Self::Bench(_) => Urgency::Supersedes,
            Self::ProofMove | Self::Data(_) | Self::Load(_) | Self::Save(_) => Urgency::None,
            Self::Uci | Self::SetOption(..) | Self::Query(_) | Self::Nothing => Urgency::None,
        }
    }
}

/// Reads `name NAME [value VALUE]`.
fn parse_option(text: &str) -> Result<Command, Refusal> {
    let (keyword, mut rest) = split_word(text);
    if keyword != "name" {
        return Err(Refusal::expected("name NAME value VALUE", text));
    }
    let mut name = Vec::new();
    while !rest.is_empty() {
        let word;
        (word, rest) = split_word(rest);
        if word == "value" {
            break;
        }
        name.push(word);
    }
    Ok(Command::SetOption(name.join(" "), if rest == "<empty>" { "" } else { rest }.to_owned()))
}
