//! What each command does.

mod info;
mod openings;
mod searches;

use std::fmt::Display;
use std::sync::Arc;

use super::board::{Axes, Board};
use super::clock::GameClock;
use super::command::Command;
use super::database::Database;
use super::parser::Parser;
use crate::engine::{Engine, Limits};
use crate::game::Rule;
use crate::grid::{Point, Size};
use crate::protocol::dialect::Dialect;
use crate::protocol::link::{Ending, Link};
use crate::protocol::player::Player;
use crate::protocol::refusal::Refusal;
use crate::stopwatch::Stopwatch;

/// qpiskvork goes by the first letter of a line, so this must begin with `name`.
const ABOUT: &str = concat!(
    "name=\"Fivefold\", version=\"",
    env!("CARGO_PKG_VERSION"),
    "\", author=\"The Fivefold developers\""
);
/// Yixin-Board offers tables of up to two to this power, in KiB.
const LARGEST_TABLE_EXPONENT: u32 = 24;
const MOST_COMPLAINTS: usize = 8;

pub struct Session {
    link: Arc<Link<Command>>,
    player: Player,
    /// `None` until the first `START`.
    board: Option<Board>,
    database: Database,
    rule: Rule,
    clock: GameClock,
    /// The limits on depth and nodes, and the blocked points.
    limits: Limits,
    detail: u8,
    is_yixin_board: bool,
    may_ponder: bool,
    /// The engine has moved, and the reply is worth thinking about.
    awaits_reply: bool,
    /// `INFO` is never answered, so what was wrong with one waits for the next search.
    complaints: Vec<Refusal>,
}

impl Dialect for Session {
    type Command = Command;
    type Parser = Parser;

    fn new(link: Arc<Link<Command>>) -> Self {
        Self {
            database: Database::new(link.output.clone()),
            link,
            player: Player::new(),
            board: None,
            rule: Rule::default(),
            clock: GameClock::default(),
            limits: Limits::default(),
            detail: 0,
            is_yixin_board: false,
            may_ponder: false,
            awaits_reply: false,
            complaints: Vec::new(),
        }
    }

    fn obey(&mut self, command: Command, arrived: Stopwatch) -> Result<(), Refusal> {
        let started = &self.player.start_of(arrived);
        match command {
            Command::About => self.say(ABOUT),
            Command::YixinStart(size) => self.empty_board(size, Axes::RowFirst),
            Command::Start(size) | Command::RectStart(size) => self.new_game(size, Axes::ColumnFirst),
            Command::Restart => self.new_game(self.board()?.position.size(), self.board()?.axes),
            Command::Begin if self.board()?.position.stones().is_empty() => {
                self.play(&self.board()?.clone(), started)?
            }
            Command::Begin => return Err(Refusal::error("the board is not empty")),
            Command::Turn(pair) => self.play(&self.board()?.after_turn(pair)?, started)?,
            Command::Play(pair) => self.answer(&self.board()?.clone(), &[self.board()?.point(pair)?])?,
            Command::TakeBack(pair) => {
                let mut board = self.board()?.clone();
                board.take_back(pair)?;
                self.set_board(board);
                self.say("OK");
            }
            Command::Board(layout) => self.play(&self.board()?.with_layout(&layout)?, started)?,
            Command::Info { key, value } => {
                let complaint =
                    self.set_info(&key, &value).err().map(|refusal| refusal.of_setting("INFO", &key));
                self.complaints.extend(complaint.filter(|_| self.complaints.len() < MOST_COMPLAINTS));
            }
            Command::Stop | Command::End => self.awaits_reply = false,
            Command::SetBoard(layout) => self.set_board(self.board()?.with_layout(&layout)?),
            Command::ShowInfo => {
                self.is_yixin_board = true;
                self.message(format_args!("INFO MAX_THREAD_NUM {}", Engine::MAX_THREADS));
                self.message(format_args!("INFO MAX_HASH_SIZE {LARGEST_TABLE_EXPONENT}"));
            }
            Command::ShowForbidden => self.say(format_args!(
                "FORBID {}.",
                self.board().map(Board::forbidden_digits).unwrap_or_default()
            )),
            Command::ShowTableUse => {
                let percentage = self.player.engine.table_permille_used() as f64 / 10.0;
                self.message(format_args!("the table is {percentage:.1}% full"));
            }
            Command::ClearTable => self.player.engine.clear(),
            Command::Analyse(lines) => self.analyse(lines, started)?,
            Command::Balance { stones, lead } => self.balance(stones, lead, started)?,
            Command::Solve(method) => self.solve(method, started)?,
            Command::Swap2Board(pairs) => self.swap2_board(&pairs, started)?,
            Command::Swap2Open => self.yixin_swap2_open(started)?,
            Command::Swap2Choose { chance } => self.yixin_swap2_choose(chance, started)?,
            Command::Soosorv(step, pairs) => self.soosorv(step, &pairs, started)?,
            Command::Block(pairs) => self.set_blocked(&self.board()?.points(&pairs)?, true),
            Command::Unblock(pairs) => self.set_blocked(&self.board()?.points(&pairs)?, false),
            Command::UnblockAll => self.limits.excluded.clear(),
            Command::Database(query, moves) => self.database.answer(query, self.board().cloned(), &moves)?,
            Command::DatabaseFile(action, path) => {
                self.database.use_file(action, &path, self.board().cloned())
            }
            Command::SaveDatabase => self.database.save(),
            Command::Unsupported(name) => self.message(format_args!("{name} is not supported")),
        }
        Ok(())
    }

    /// Searches the opponent's position until input arrives, which leaves the table ready for any reply.
    fn ponder(&mut self) {
        if let Some(Board { position, .. }) = &self.board
            && self.may_ponder
            && self.awaits_reply
            && self.link.is_idle()
            && position.outcome().is_none()
        {
            self.player.search(&self.link, position, &Limits::default(), Ending::Idle, |_| {});
        }
    }
}

impl Session {
    /// Freeing a large table takes a while, so it is done before the `OK` and not on the first move's time.
    fn new_game(&mut self, size: Size, axes: Axes) {
        self.player.new_game();
        self.empty_board(size, axes);
    }

    /// The table and the blocked points outlast this, as Yixin-Board sends `START` before most searches.
    fn empty_board(&mut self, size: Size, axes: Axes) {
        self.set_board(Board::new(size, self.rule, axes));
        self.clock.new_game();
        self.say("OK");
    }

    fn set_blocked(&mut self, points: &[Point], is_blocked: bool) {
        self.limits.excluded.retain(|point| !points.contains(point));
        if is_blocked {
            self.limits.excluded.extend(points);
        }
    }

    /// Plays the moves and announces them.
    fn answer(&mut self, board: &Board, moves: &[Point]) -> Result<(), Refusal> {
        self.set_board(board.after(moves)?);
        self.say(board.axes.write(moves));
        Ok(())
    }

    fn board(&self) -> Result<&Board, Refusal> {
        self.board.as_ref().ok_or_else(|| Refusal::error("there is no board yet: send START first"))
    }

    fn set_board(&mut self, board: Board) {
        self.board = Some(board);
        self.awaits_reply = false;
    }

    fn message(&self, text: impl Display) {
        self.link.output.message(text);
    }

    fn say(&self, line: impl Display) {
        self.link.output.line(line);
    }
}
