//! What a person can type.

use std::env;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::grid::{Point, PointError, Size};
use crate::record::text;

pub const HELP: &str = "\
h8 or 7,7    play there: h8 as on the board, 7,7 from 0 at the top left
undo, redo   go back to your last turn, and forward again
hint         ask the engine for a move, or for an opening's choices
analyse [K]  see the best K moves, with their scores and lines
solve        look for a forced win for the side to move
go           let the engine play this move
pass         give up your move; two passes in a row are a draw
resign       give up the game
save FILE    save as .sgf, .psq, .txt or .pos; add --force to replace a file
load FILE    open any game file; add --game N or --move N to pick
replay       step through the game from its start
board        draw the board again
new          start again
quit         leave
X is Black and O is White. [X] is the last move, (X) a winning row, and ! is forbidden to Black.";

const DEFAULT_LINES: usize = 3;

pub enum Command {
    /// An empty line, which carries on with whatever is waiting.
    Continue,
    Play(Point),
    Undo,
    Redo,
    Hint,
    Analyse(usize),
    Solve,
    Go,
    Pass,
    Resign,
    Save {
        path: PathBuf,
        force: bool,
    },
    Load {
        path: PathBuf,
        game: Option<NonZeroUsize>,
        moves: Option<usize>,
    },
    Replay,
    Board,
    New,
    Help,
    Quit,
}

impl Command {
    pub fn parse(line: &str, size: Size) -> Result<Self> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Ok(match (word.to_ascii_lowercase().as_str(), rest) {
            ("save", _) => {
                let forced = rest.strip_suffix(" --force").or(rest.trim_start().strip_prefix("--force "));
                Self::Save { path: path(forced.unwrap_or(rest))?, force: forced.is_some() }
            }
            ("load", _) => load(rest)?,
            ("", _) => Self::Continue,
            ("undo" | "back", "") => Self::Undo,
            ("redo", "") => Self::Redo,
            ("hint", "") => Self::Hint,
            ("analyse" | "analyze", "") => Self::Analyse(DEFAULT_LINES),
            ("analyse" | "analyze", _) => Self::Analyse(
                rest.trim().parse::<NonZeroUsize>().ok().context("analyse takes a number of lines")?.get(),
            ),
            ("solve", "") => Self::Solve,
            ("go", "") => Self::Go,
            ("pass", "") => Self::Pass,
            ("resign", "") => Self::Resign,
            ("replay", "") => Self::Replay,
            ("board", "") => Self::Board,
            ("new", "") => Self::New,
            ("help" | "?", "") => Self::Help,
            ("quit" | "exit" | "q", "") => Self::Quit,
            _ => match size.parse_point(&text::one_line(line)) {
                Err(PointError::Unreadable(text)) => {
                    bail!("'{text}' is neither a move like h8 nor a command; try help")
                }
                point => Self::Play(point?),
            },
        })
    }
}

fn load(mut rest: &str) -> Result<Command> {
    let (mut game, mut moves) = (None, None);
    while let Some((before, option)) = rest.rsplit_once(" --") {
        match option.trim().split_once([' ', '=']) {
            Some(("game", number)) => {
                game = Some(number.trim().parse().ok().context("--game takes a number from 1")?)
            }
            Some(("move", number)) => {
                moves = Some(number.trim().parse().ok().context("--move takes a number")?)
            }
            _ => break,
        }
        rest = before;
    }
    Ok(Command::Load { path: path(rest)?, game, moves })
}

/// No shell has seen the line, so quotes and `~` are dealt with here.
fn path(text: &str) -> Result<PathBuf> {
    let text = text.trim();
    let text =
        ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text);
    ensure!(!text.is_empty() && text != "-", "name a file, like game.sgf");
    Ok(text
        .strip_prefix("~/")
        .and_then(|rest| Some(env::home_dir()?.join(rest)))
        .unwrap_or_else(|| text.into()))
}
