//! The manager's side of one check.
//!
//! It passes over stray lines as Gomocup's judge does, and remembers the first. So a banner fails one check, and not all.

use std::time::Duration;

use super::Trial;
use crate::arena::ForfeitCause;
use crate::arena::launch::Launch;
use crate::arena::lines::excerpt;
use crate::arena::played_game::Failure;
use crate::arena::player::gomocup::{Reply, board_command, start_command};
use crate::arena::process::{self, Process};
use crate::game::Position;
use crate::grid::{Point, Size};

/// The time for a move, in checks that are not about time.
pub const TURN: Duration = Duration::from_millis(300);
/// The time for a game, likewise.
const GAME: Duration = Duration::from_secs(120);
/// How much longer than [`TURN`] a move may take in those checks.
const PATIENCE: Duration = Duration::from_secs(5);
/// The time for a command that needs no search.
const REPLY_TIME: Duration = Duration::from_secs(1);

/// Any line that Piskvork would take for an answer.
pub struct Said(String);

impl process::Reply for Said {
    const QUIT: &str = "END";

    fn parse(line: &str) -> Option<Self> {
        (!Self::is_commentary(line)).then(|| Self(line.to_owned()))
    }

    fn is_commentary(line: &str) -> bool {
        let word = line.split(' ').next().unwrap_or_default();
        ["MESSAGE", "DEBUG"].iter().any(|known| word.eq_ignore_ascii_case(known))
    }
}

pub struct Manager<'a> {
    pub trial: &'a Trial,
    pub process: Process<'a, Said>,
    pub line_end: &'static str,
    /// How long to wait for a move.
    pub move_timeout: Duration,
    /// How long to wait for an answer that needs no search.
    pub reply_timeout: Duration,
    /// The first line that answered nothing.
    pub stray: Option<String>,
}

impl<'a> Manager<'a> {
    pub fn spawn(trial: &'a Trial, launch: &Launch<'a>) -> Result<Self, Failure> {
        let process = Process::spawn(launch, Vec::new())?;
        Ok(Self {
            trial,
            process,
            line_end: "",
            move_timeout: TURN + trial.tolerance + PATIENCE,
            reply_timeout: REPLY_TIME + trial.tolerance,
            stray: None,
        })
    }

    pub fn send(&mut self, lines: &str) {
        self.process
            .tell(lines.lines().map(|line| [line, self.line_end].concat()).collect::<Vec<_>>().join("\n"));
    }

    pub fn fail<T>(&mut self, detail: impl Into<String>) -> Result<T, Failure> {
        Err(self.process.forfeit(ForfeitCause::Error, detail.into()))
    }

    /// The first reply within `timeout` from which `pick` takes something.
    pub fn expect<T>(
        &mut self,
        awaited: &str,
        timeout: Duration,
        pick: impl Fn(Reply) -> Option<T>,
    ) -> Result<T, Failure> {
        let mut instead = String::new();
        let picked = self.process.wait_for(timeout, |Said(line)| {
            let picked = <Reply as process::Reply>::parse(&line).and_then(&pick);
            if picked.is_none() {
                instead = format!(", but \"{}\"", excerpt(&line));
                self.stray.get_or_insert_with(|| excerpt(&line));
            }
            picked
        });
        match picked {
            Ok(Some(picked)) => Ok(picked),
            Ok(None) => self.fail(format!("no {awaited} within {} ms{instead}", timeout.as_millis())),
            Err(Failure::Forfeit(ForfeitCause::Crash, detail)) => self.fail(format!("it ended: {detail}")),
            Err(failure) => Err(failure),
        }
    }

    pub fn expect_ok(&mut self, command: &str, timeout: Duration) -> Result<(), Failure> {
        self.send(command);
        self.expect(&format!("OK to {command}"), timeout, |reply| (reply == Reply::Ok).then_some(()))
    }

    /// Starts a game, and sends the settings that every manager does.
    pub fn start_on(&mut self, size: Size) -> Result<Position, Failure> {
        self.expect_ok(&start_command(size), self.trial.startup)?;
        self.send_settings();
        Ok(Position::new(size, self.trial.rule))
    }

    pub fn start(&mut self) -> Result<Position, Failure> {
        self.start_on(self.trial.size)
    }

    pub fn send_settings(&mut self) {
        let (turn, game, memory) = (TURN.as_millis(), GAME.as_millis(), self.trial.memory);
        self.send(&format!("INFO max_memory {memory}\nINFO timeout_match {game}\nINFO timeout_turn {turn}"));
        let rule = self.trial.rule.gomocup_code();
        self.send(&format!("INFO game_type 2\nINFO rule {rule}\nINFO time_left {game}"));
        self.trial.engine.options.iter().for_each(|(key, value)| self.send(&format!("INFO {key} {value}")));
    }

    /// Sends `command`, and plays the legal stones that answer it. There must be `count` of them.
    pub fn stones_after(
        &mut self,
        command: &str,
        position: &mut Position,
        count: usize,
    ) -> Result<Point, Failure> {
        self.send(command);
        let awaited = if count == 1 { "move".into() } else { format!("{count} stones") };
        let points = self.expect(&awaited, self.move_timeout, |reply| match reply {
            Reply::Points(points) if points.len() == count => Some(points),
            _ => None,
        })?;
        for (x, y) in points {
            let Some(point) = position.size().point(x, y) else {
                return self.fail(format!("{x},{y} is off the board"));
            };
            position.play(point).or_else(|error| self.fail(format!("{point} cannot be played: {error}")))?;
        }
        Ok(position.stones()[position.stones().len() - 1].point)
    }

    pub fn begin(&mut self, position: &mut Position) -> Result<Point, Failure> {
        self.stones_after("BEGIN", position, 1)
    }

    pub fn board(&mut self, position: &mut Position) -> Result<Point, Failure> {
        self.stones_after(&board_command(position), position, 1)
    }

    /// Plays the first empty point near the centre, and asks for the answer.
    pub fn turn(&mut self, position: &mut Position) -> Result<Point, Failure> {
        let centre = position.size().centre();
        let nearest = position
            .legal_moves()
            .min_by_key(|point| point.x.abs_diff(centre.x) + point.y.abs_diff(centre.y));
        let point = nearest.expect("the checks leave room for a move");
        position.play(point).expect("it is legal");
        self.stones_after(&format!("TURN {point}"), position, 1)
    }
}
