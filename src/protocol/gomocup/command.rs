//! The commands of Gomocup and Yixin, and what their first line says.

use super::database::{FileAction, Query};
use crate::grid::Size;
use crate::protocol::lines::split_word;
use crate::protocol::link::{self, Urgency};
use crate::protocol::refusal::{Refusal, number};
use crate::prover::Method;

/// An empty list of known moves. Until it comes, Yixin-Board leaves the last position's marks on the board.
pub const EMPTY_DATABASE: &[&str] = &["MESSAGE DATABASE REFRESH", "MESSAGE DATABASE DONE"];

/// A point as it was sent. What it means depends on the board that is in use when its turn comes.
pub type Pair = [i32; 2];

/// The third number on a line of `BOARD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Own,
    Opponent,
    Wall,
}

pub type Layout = Vec<(Pair, Field)>;

/// `YXSOOSORVSTEP1` to 6. A number is that of the fifth moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoosorvStep {
    Open,
    FirstSwap,
    FourthMove,
    SecondSwap(u8),
    Offer(u8),
    Keep,
}

#[derive(Debug)]
pub enum Command {
    About,
    Start(Size),
    /// `START` from Yixin-Board, which by then has given up on any search.
    YixinStart(Size),
    RectStart(Size),
    Restart,
    Begin,
    Turn(Pair),
    Play(Pair),
    TakeBack(Pair),
    Board(Layout),
    Info {
        key: String,
        value: String,
    },
    Stop,
    End,
    /// `YXBOARD`, which asks for no move.
    SetBoard(Layout),
    ShowInfo,
    ShowForbidden,
    ShowTableUse,
    ClearTable,
    /// Asks for this many of the best moves.
    Analyse(usize),
    /// Asks for the stones that bring the mover's score nearest to `lead`.
    Balance {
        stones: usize,
        lead: i32,
    },
    Solve(Method),
    Swap2Board(Vec<Pair>),
    /// Yixin-Board's request for the first three stones of swap2.
    Swap2Open,
    /// Its request for a side, at the first chance to swap or at the second.
    Swap2Choose {
        chance: u8,
    },
    /// Its request for a step of Soosyrv-8, with the stones so far and then any offers.
    Soosorv(SoosorvStep, Vec<Pair>),
    Block(Vec<Pair>),
    Unblock(Vec<Pair>),
    UnblockAll,
    /// About the position after these moves.
    Database(Query, Vec<Pair>),
    /// With the file's path.
    DatabaseFile(FileAction, String),
    SaveDatabase,
    /// A Yixin command, by name, for a feature that this engine lacks.
    Unsupported(String),
}

impl link::Command for Command {
    fn urgency(&self) -> Urgency {
        match self {
            Self::End => Urgency::Quits,
            Self::Stop => Urgency::Stops,
            Self::Info { key, value } if key == "timeout_turn" && matches!(number(value), Ok(..=0_i128)) => {
                Urgency::Stops
            }
            // Yixin-Board begins a new game with one of these, and no stop.
            Self::YixinStart(_) | Self::Swap2Open | Self::Soosorv(SoosorvStep::Open, _) => Urgency::Stops,
            Self::Database(query, _) if query.lists_moves() => Urgency::Ping(EMPTY_DATABASE),
            Self::Start(_)
            | Self::RectStart(_)
            | Self::Restart
            | Self::Begin
            | Self::Turn(_)
            | Self::TakeBack(_)
            | Self::Board(_)
            | Self::SetBoard(_)
            | Self::Analyse(_)
            | Self::Balance { .. }
            | Self::Solve(_)
            | Self::Swap2Board(_)
            | Self::Soosorv(..)
            | Self::Swap2Choose { .. } => Urgency::Supersedes,
            _ => Urgency::None,
        }
    }
}

/// What a line outside a block begins.
pub enum Head {
    /// A command that is complete.
    Command(Command),
    /// A command with lines up to `DONE`.
    Block(Body),
    /// A command with a path on the next line.
    Path(Command),
    /// Nothing that needs any action.
    Ignored,
}

/// How the lines of a block become a command.
pub enum Body {
    Layout(fn(Layout) -> Command),
    Points(fn(Vec<Pair>) -> Command),
    Soosorv(Result<SoosorvStep, Refusal>),
    Database(Result<Query, Refusal>),
    /// They do not matter.
    Skipped(Command),
}

/// `None` if no such command exists.
pub fn parse_head(line: &str) -> Option<Result<Head, Refusal>> {
    let (name, rest) = split_word(line);
    let command = match name.as_str() {
        "about" => Ok(Command::About),
        "start" => parse_size(rest).map(Command::Start),
        "rectstart" => parse_size(rest).map(Command::RectStart),
        "restart" => Ok(Command::Restart),
        "begin" => Ok(Command::Begin),
        "turn" => parse_pair(rest).map(Command::Turn),
        "play" => parse_pair(rest).map(Command::Play),
        "takeback" => parse_pair(rest).map(Command::TakeBack),
        "info" => {
            let (key, value) = split_word(rest);
            Ok(Command::Info { key, value: value.to_owned() })
        }
        "stop" | "yxstop" => Ok(Command::Stop),
        "end" => Ok(Command::End),
        "yxshowinfo" => Ok(Command::ShowInfo),
        "yxshowforbid" => Ok(Command::ShowForbidden),
        "yxshowhashusage" => Ok(Command::ShowTableUse),
        "yxhashclear" => Ok(Command::ClearTable),
        "yxnbest" => number(rest).map(Command::Analyse),
        "yxsearchdefend" => Ok(Command::Analyse(usize::MAX)),
        "yxbalanceone" => parse_balance(1, rest),
        "yxbalancetwo" => parse_balance(2, rest),
        "solve" if rest.is_empty() => Ok(Command::Solve(Method::default())),
        "solve" => rest.parse().map(Command::Solve).map_err(Refusal::from),
        "yxswap2step1" => Ok(Command::Swap2Open),
        "yxswap2step2" => Ok(Command::Swap2Choose { chance: 1 }),
        "yxswap2step3" => Ok(Command::Swap2Choose { chance: 2 }),
        "yxsoosorvstep1" => Ok(Command::Soosorv(SoosorvStep::Open, Vec::new())),
        "yxblockreset" => Ok(Command::UnblockAll),
        "yxsavedatabase" => Ok(Command::SaveDatabase),
        _ => {
            let head = parse_block_head(&name, rest).or_else(|| parse_database_head(&name, rest));
            return head.or_else(|| parse_unsupported(name)).map(Ok);
        }
    };
    Some(command.map(Head::Command))
}

fn parse_block_head(name: &str, rest: &str) -> Option<Head> {
    Some(Head::Block(match name {
        "board" => Body::Layout(Command::Board),
        "yxboard" => Body::Layout(Command::SetBoard),
        "swap2board" => Body::Points(Command::Swap2Board),
        "yxsoosorvstep2" => Body::Soosorv(Ok(SoosorvStep::FirstSwap)),
        "yxsoosorvstep3" => Body::Soosorv(Ok(SoosorvStep::FourthMove)),
        "yxsoosorvstep4" => Body::Soosorv(number(rest).map(SoosorvStep::SecondSwap)),
        "yxsoosorvstep5" => Body::Soosorv(number(rest).map(SoosorvStep::Offer)),
        "yxsoosorvstep6" => Body::Soosorv(Ok(SoosorvStep::Keep)),
        "yxblock" => Body::Points(Command::Block),
        "yxblockundo" => Body::Points(Command::Unblock),
        _ => return None,
    }))
}

fn parse_database_head(name: &str, rest: &str) -> Option<Head> {
    let file = FileAction::named(name).map(|action| Head::Path(Command::DatabaseFile(action, String::new())));
    file.or_else(|| Some(Head::Block(Body::Database(Query::parse(name, rest)?))))
}

/// The lines that follow these commands must be consumed all the same.
fn parse_unsupported(name: String) -> Option<Head> {
    let feature = name.strip_prefix("yx")?;
    let command = Command::Unsupported(name.clone());
    Some(match feature {
        "hashdump" | "hashload" | "dbtopos" | "dbtotxt" | "dbtotxtall" | "txttodb" => Head::Path(command),
        "forbid" | "dbcheck" | "dbfix" | "printfeature" => Head::Command(command),
        "blockpathreset" | "draw" | "resign" => Head::Ignored,
        "blockpath" | "blockpathundo" => Head::Block(Body::Skipped(command)),
        _ if feature.contains("database") => Head::Block(Body::Skipped(command)),
        _ => return None,
    })
}

fn parse_balance(stones: usize, lead: &str) -> Result<Command, Refusal> {
    Ok(Command::Balance { stones, lead: if lead.is_empty() { 0 } else { number(lead)? } })
}

fn numbers<const COUNT: usize>(text: &str) -> Option<[i32; COUNT]> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect::<Option<Vec<i32>>>()?.try_into().ok()
}

fn parse_size(text: &str) -> Result<Size, Refusal> {
    Ok(match numbers(text) {
        Some([width, height]) => format!("{width}x{height}").parse()?,
        None => text.parse()?,
    })
}

pub fn parse_pair(text: &str) -> Result<Pair, Refusal> {
    numbers(text).ok_or_else(|| Refusal::expected("a point like 7,7", text))
}

pub fn parse_field(text: &str) -> Result<(Pair, Field), Refusal> {
    match numbers(text) {
        Some([a, b, 1]) => Ok(([a, b], Field::Own)),
        Some([a, b, 2]) => Ok(([a, b], Field::Opponent)),
        Some([a, b, 3]) => Ok(([a, b], Field::Wall)),
        _ => Err(Refusal::expected("a point and a field from 1 to 3, like 7,7,1", text)),
    }
}
