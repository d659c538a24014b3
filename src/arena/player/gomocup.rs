//! The manager's side of the Gomocup protocol.
//!
//! It sends only what the protocol promises, and accepts all that any well-known manager does: lines that it does not
//! expect are skipped, and `ERROR` counts against an engine only if the real answer does not follow soon.

use std::time::{Duration, Instant};

use super::{Player, Question};
use crate::arena::game::Failure;
use crate::arena::process::{self, Process, excerpt};
use crate::arena::{Cause, Entrant, Settings};
use crate::grid::Point;

/// The protocol's `time_left` for a game without a limit.
const UNLIMITED_MILLIS: u128 = i32::MAX as u128;
/// The protocol's `game_type` for a tournament.
const TOURNAMENT: u8 = 2;
/// Some engines ignore `ABOUT`, and nothing but a name depends on it.
const ABOUT_PATIENCE: Duration = Duration::from_millis(500);
/// Some engines ignore `RESTART`, and then only need a new process.
const RESTART_PATIENCE: Duration = Duration::from_secs(2);
/// Some engines complain of their set-up with `ERROR`, and then start all the same.
const START_GRACE: Duration = Duration::from_secs(1);
/// Likewise for a complaint of an `INFO`, which comes where the move should.
const MOVE_GRACE: Duration = Duration::from_secs(5);

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Ok,
    /// Coordinates that may be off the board. `SWAP` has none.
    Points(Vec<(i32, i32)>),
    Suggest(String),
    Name(String),
    Error(String),
    Unknown(String),
}

impl process::Reply for Reply {
    const QUIT: &str = "END";

    fn parse(line: &str) -> Option<Self> {
        let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        match word.to_ascii_uppercase().as_str() {
            "MESSAGE" | "DEBUG" | "INFO" => None,
            "" => parse_points(line).map(Self::Points),
            "OK" if rest.is_empty() => Some(Self::Ok),
            "SWAP" if rest.is_empty() => Some(Self::Points(Vec::new())),
            "SUGGEST" => parse_points(rest).map(|_| Self::Suggest(excerpt(rest.trim()))),
            "ERROR" => Some(Self::Error(excerpt(line))),
            "UNKNOWN" => Some(Self::Unknown(excerpt(line))),
            _ => Some(Self::Name(excerpt(line.split_once("name=\"")?.1.split('"').next()?))),
        }
    }
}

/// Reads `7,7` or `7,7 8,6`, with any spaces around the commas.
fn parse_points(text: &str) -> Option<Vec<(i32, i32)>> {
    let tidy = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let point = |word: &str| {
        let (x, y) = word.split_once(',')?;
        x.parse().ok().zip(y.parse().ok())
    };
    tidy.split_whitespace().map(point).collect::<Option<Vec<_>>>().filter(|points| !points.is_empty())
}

pub struct Client<'a> {
    process: Process<'a, Reply>,
    entrant: &'a Entrant,
    settings: &'a Settings,
    has_started: bool,
    /// The engine has moved in this game, so it knows all but its opponent's last move.
    knows_board: bool,
}

impl<'a> Client<'a> {
    pub fn new(process: Process<'a, Reply>, entrant: &'a Entrant, settings: &'a Settings) -> Self {
        Self { process, entrant, settings, has_started: false, knows_board: false }
    }

    fn start(&mut self) -> Result<(), Failure> {
        let (width, height) = (self.settings.size.width(), self.settings.size.height());
        let (command, patience, grace) = match (self.has_started, width == height) {
            (true, _) => ("RESTART".into(), RESTART_PATIENCE, Duration::ZERO),
            (false, true) => (format!("START {width}"), self.settings.startup, START_GRACE),
            (false, false) => (format!("RECTSTART {width},{height}"), self.settings.startup, START_GRACE),
        };
        self.process.ask(command.clone());
        let mut deadline = Instant::now() + patience;
        let mut refusal = None;
        while let Some(reply) = self.process.receive(deadline)? {
            match reply {
                Reply::Ok => return Ok(()),
                Reply::Error(line) | Reply::Unknown(line) => {
                    refusal = Some(line);
                    deadline = deadline.min(Instant::now() + grace);
                }
                _ => {}
            }
        }
        Err(match refusal {
            Some(line) => self.process.forfeit(Cause::Error, format!("\"{line}\" to {command}")),
            None => self.process.timeout(&format!("OK to {command}"), patience),
        })
    }

    fn info(&self) -> String {
        let Entrant { tc, nodes, depth, memory, threads, options, .. } = self.entrant;
        let millis = |time: Duration| time.as_millis() as u64;
        let known = [
            // A `timeout_turn` of 0 would mean "move at once".
            ("timeout_turn", tc.turn().or(tc.game()).map(millis)),
            ("timeout_match", Some(tc.game().map_or(0, millis))),
            ("time_increment", Some(millis(tc.increment())).filter(|&increment| increment > 0)),
            ("max_memory", *memory),
            ("game_type", Some(TOURNAMENT.into())),
            ("rule", Some(self.settings.rule.gomocup_code().into())),
            ("max_node", *nodes),
            ("max_depth", depth.map(u64::from)),
            ("thread_num", threads.map(u64::from)),
        ];
        let known = known.into_iter().filter_map(|(key, value)| Some(format!("INFO {key} {}", value?)));
        let custom = options.iter().map(|(key, value)| format!("INFO {key} {value}"));
        known.chain(custom).collect::<Vec<_>>().join("\n")
    }

    fn request(&self, Question { position, is_swap2, .. }: Question) -> String {
        let stones = position.stones();
        if is_swap2 {
            let lines: String = stones.iter().map(|stone| format!("{}\n", stone.point)).collect();
            return format!("SWAP2BOARD\n{lines}DONE");
        }
        match stones.last() {
            None => "BEGIN".into(),
            Some(last) if self.knows_board => format!("TURN {}", last.point),
            Some(_) => {
                let owner = |colour| if colour == position.turn() { 1 } else { 2 };
                let lines = stones.iter().map(|stone| format!("{},{}\n", stone.point, owner(stone.colour)));
                format!("BOARD\n{}DONE", lines.collect::<String>())
            }
        }
    }

    fn on_board(&mut self, coordinates: Vec<(i32, i32)>) -> Result<Vec<Point>, Failure> {
        let point = |(x, y)| self.settings.size.point(x, y).ok_or(format!("{x},{y} is off the board"));
        let points: Result<_, _> = coordinates.into_iter().map(point).collect();
        points.map_err(|detail| self.process.forfeit(Cause::IllegalMove, detail))
    }
}

impl Player for Client<'_> {
    fn new_game(&mut self, _: u64) -> Result<(), Failure> {
        self.start()?;
        self.process.tell(self.info());
        (self.has_started, self.knows_board) = (true, false);
        Ok(())
    }

    fn name(&mut self) -> Option<String> {
        self.process.ask("ABOUT".into());
        let deadline = Instant::now() + ABOUT_PATIENCE;
        loop {
            if let Reply::Name(name) = self.process.receive(deadline).ok()?? {
                return Some(name);
            }
        }
    }

    fn answer(&mut self, question: Question) -> Result<Vec<Point>, Failure> {
        let patience = question.clock.patience();
        let mut deadline = Instant::now() + patience;
        let left =
            question.clock.left().map_or(UNLIMITED_MILLIS, |left| left.as_millis().min(UNLIMITED_MILLIS));
        self.process.ask(format!("INFO time_left {left}\n{}", self.request(question)));
        self.knows_board = !question.is_swap2;
        let mut refusal = None;
        while let Some(reply) = self.process.receive(deadline)? {
            match reply {
                Reply::Points(coordinates) => return self.on_board(coordinates),
                Reply::Suggest(point) => self.process.tell(format!("PLAY {point}")),
                Reply::Error(line) => refusal = Some(line),
                // At other times it is the answer to an `INFO`, from an engine that should have kept quiet.
                Reply::Unknown(line) if question.is_swap2 => refusal = refusal.or(Some(line)),
                _ => {}
            }
            if refusal.is_some() {
                deadline = deadline.min(Instant::now() + MOVE_GRACE);
            }
        }
        Err(match refusal {
            Some(line) => self.process.forfeit(Cause::Error, format!("\"{line}\" and no move")),
            None => self.process.timeout("move", patience),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::process::Reply as _;

    #[test]
    fn moves_are_read_with_any_spacing() {
        assert_eq!(Reply::parse("7 , 12"), Some(Reply::Points(vec![(7, 12)])));
        assert_eq!(Reply::parse("7,7  8, 6\t-1,-1"), Some(Reply::Points(vec![(7, 7), (8, 6), (-1, -1)])));
        assert_eq!(Reply::parse("swap"), Some(Reply::Points(vec![])));
    }

    #[test]
    fn chatter_is_no_reply() {
        for line in
            ["MESSAGE 7,7", "DEBUG name=\"x\"", "1,234 nodes", "7", "7,7,1", "OK then", "Okay", "*", "五"]
        {
            assert_eq!(Reply::parse(line), None, "{line}");
        }
    }

    #[test]
    fn a_name_loses_its_control_characters() {
        assert_eq!(Reply::parse("version=\"1\", name=\"A, \x1bB\""), Some(Reply::Name("A, B".into())));
    }
}
