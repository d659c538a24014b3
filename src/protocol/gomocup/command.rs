//! The commands of Gomocup and Yixin, and what their first line says.

use super::board::{Layout, Pair, numbers, parse_field, parse_pair};
use super::query::{FileAction, Query};
use crate::grid::Size;
use crate::protocol::lines::split_word;
use crate::protocol::link::{self, Urgency};
use crate::protocol::refusal::{Refusal, number};
use crate::solver::Method;

/// An empty list of known moves. Until it comes, Yixin-Board leaves the last position's marks on the board.
pub const EMPTY_DATABASE: &[&str] = &["MESSAGE DATABASE REFRESH", "MESSAGE DATABASE DONE"];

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

impl Command {
    /// The command with the points of its block. An unsupported one takes any lines.
    pub fn with_block(mut self, lines: Result<Vec<String>, Refusal>) -> Result<Self, Refusal> {
        match &mut self {
            Self::Board(layout) | Self::SetBoard(layout) => {
                *layout = lines?.iter().map(|line| parse_field(line)).collect::<Result<_, _>>()?;
            }
            Self::Swap2Board(pairs)
            | Self::Soosorv(_, pairs)
            | Self::Block(pairs)
            | Self::Unblock(pairs)
            | Self::Database(_, pairs) => {
                *pairs = lines?.iter().map(|line| parse_pair(line)).collect::<Result<_, _>>()?;
            }
            _ => {}
        }
        Ok(self)
    }
}

/// What a line outside a block begins.
pub enum Head {
    /// A command that is complete.
    Line(Result<Command, Refusal>),
    /// A command that is still without its [block](Command::with_block), which goes up to `DONE`.
    Block(Result<Command, Refusal>),
    /// A command with a path on the next line.
    Path(Command),
    /// Nothing that needs any action.
    Ignored,
}

/// `None` if no such command exists.
pub fn parse_head(line: &str) -> Option<Head> {
    let (name, rest) = split_word(line);
    let file = |action| Head::Path(Command::DatabaseFile(action, String::new()));
    Some(match name.as_str() {
        name if let Some(command) = parse_line(name, rest) => Head::Line(command),
        name if let Some(command) = parse_block_head(name, rest) => Head::Block(command),
        "yxsetdatabase" => file(FileAction::Open),
        "yxlibtodb" | "yxdbmerge" => file(FileAction::Import),
        "yxdbsplit" => file(FileAction::ExportDatabase),
        "yxdbtolib" => file(FileAction::ExportLibrary),
        name => parse_unsupported(name)?,
    })
}

fn parse_line(name: &str, rest: &str) -> Option<Result<Command, Refusal>> {
    Some(match name {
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
        _ => return None,
    })
}

fn parse_block_head(name: &str, rest: &str) -> Option<Result<Command, Refusal>> {
    let soosorv = |step| Command::Soosorv(step, Vec::new());
    Some(match name {
        "board" => Ok(Command::Board(Vec::new())),
        "yxboard" => Ok(Command::SetBoard(Vec::new())),
        "swap2board" => Ok(Command::Swap2Board(Vec::new())),
        "yxsoosorvstep2" => Ok(soosorv(SoosorvStep::FirstSwap)),
        "yxsoosorvstep3" => Ok(soosorv(SoosorvStep::FourthMove)),
        "yxsoosorvstep4" => number(rest).map(SoosorvStep::SecondSwap).map(soosorv),
        "yxsoosorvstep5" => number(rest).map(SoosorvStep::Offer).map(soosorv),
        "yxsoosorvstep6" => Ok(soosorv(SoosorvStep::Keep)),
        "yxblock" => Ok(Command::Block(Vec::new())),
        "yxblockundo" => Ok(Command::Unblock(Vec::new())),
        _ => Query::parse(name, rest)?.map(|query| Command::Database(query, Vec::new())),
    })
}

/// The lines that follow these commands must be consumed all the same.
fn parse_unsupported(name: &str) -> Option<Head> {
    let command = Command::Unsupported(name.to_owned());
    Some(match name.strip_prefix("yx")? {
        "hashdump" | "hashload" | "dbtopos" | "dbtotxt" | "dbtotxtall" | "txttodb" => Head::Path(command),
        "forbid" | "dbcheck" | "dbfix" | "printfeature" => Head::Line(Ok(command)),
        "blockpathreset" | "draw" | "resign" => Head::Ignored,
        "blockpath" | "blockpathundo" => Head::Block(Ok(command)),
        feature if feature.contains("database") => Head::Block(Ok(command)),
        _ => return None,
    })
}

fn parse_balance(stones: usize, lead: &str) -> Result<Command, Refusal> {
    Ok(Command::Balance { stones, lead: if lead.is_empty() { 0 } else { number(lead)? } })
}

fn parse_size(text: &str) -> Result<Size, Refusal> {
    Ok(match numbers(text) {
        Some([width, height]) => format!("{width}x{height}").parse()?,
        None => text.parse()?,
    })
}
