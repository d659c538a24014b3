//! The manager's side of Fivefold's UCI dialect, which `protocol.md` defines.

use std::time::{Duration, Instant};

use super::{Player, Question};
use crate::arena::game::Failure;
use crate::arena::process::{self, Process, excerpt};
use crate::arena::{Cause, Entrant, Settings};
use crate::game::Colour;
use crate::grid::Point;

const MEBIBYTE: u64 = 1 << 20;

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Name(String),
    UciOk,
    ReadyOk,
    BestMove(String),
}

impl process::Reply for Reply {
    const QUIT: &str = "quit";

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        match (words.next()?, words.next()) {
            ("id", Some("name")) => Some(Self::Name(excerpt(&words.collect::<Vec<_>>().join(" ")))),
            ("uciok", None) => Some(Self::UciOk),
            ("readyok", None) => Some(Self::ReadyOk),
            ("bestmove", point) => Some(Self::BestMove(excerpt(point.unwrap_or_default()))),
            _ => None,
        }
    }
}

pub struct Client<'a> {
    process: Process<'a, Reply>,
    entrant: &'a Entrant,
    settings: &'a Settings,
    has_started: bool,
    name: Option<String>,
}

impl<'a> Client<'a> {
    pub fn new(process: Process<'a, Reply>, entrant: &'a Entrant, settings: &'a Settings) -> Self {
        Self { process, entrant, settings, has_started: false, name: None }
    }

    fn exchange(&mut self, commands: &str, awaited: &Reply, awaited_text: &str) -> Result<(), Failure> {
        self.process.ask(commands.into());
        let deadline = Instant::now() + self.settings.startup;
        while let Some(reply) = self.process.receive(deadline)? {
            if reply == *awaited {
                return Ok(());
            } else if let Reply::Name(name) = reply {
                self.name = Some(name);
            }
        }
        Err(self.process.timeout(awaited_text, self.settings.startup))
    }

    fn options(&self) -> String {
        let known = [
            ("Rule", Some(self.settings.rule.to_string())),
            ("BoardSize", Some(self.settings.size.to_string())),
            // UCI has no limit on memory as a whole, so the table gets half.
            ("Hash", self.entrant.memory.map(|bytes| (bytes / 2 / MEBIBYTE).max(1).to_string())),
            ("Threads", self.entrant.threads.map(|threads| threads.to_string())),
        ];
        let line = |name: &str, value: &str| format!("setoption name {name} value {value}");
        let known = known.into_iter().filter_map(|(name, value)| Some(line(name, &value?)));
        let custom = self.entrant.options.iter().map(|(name, value)| line(name, value));
        known.chain(custom).collect::<Vec<_>>().join("\n")
    }

    fn request(&self, Question { position, clock, opponents_clock, .. }: Question) -> String {
        let mut text = String::from("position startpos");
        if !position.stones().is_empty() {
            text += " moves";
        }
        text.extend(position.stones().iter().map(|stone| format!(" {}", position.size().name(stone.point))));
        text += "\ngo";
        let millis = |time: Duration| time.as_millis() as u64;
        for (colour, side) in [(Colour::Black, 'b'), (Colour::White, 'w')] {
            let clock = if colour == position.turn() { clock } else { opponents_clock };
            if let Some(left) = clock.left() {
                text += &format!(
                    " {side}time {} {side}inc {}",
                    millis(left),
                    millis(clock.control().increment())
                );
            }
        }
        let limits = [
            ("movetime", clock.control().turn().map(millis)),
            ("nodes", self.entrant.nodes),
            ("depth", self.entrant.depth.map(u64::from)),
        ];
        text.extend(limits.into_iter().filter_map(|(key, value)| Some(format!(" {key} {}", value?))));
        text
    }
}

impl Player for Client<'_> {
    fn new_game(&mut self, _: u64) -> Result<(), Failure> {
        if !self.has_started {
            self.exchange("uci", &Reply::UciOk, "uciok")?;
            self.process.tell(self.options());
            self.has_started = true;
        }
        self.exchange("ucinewgame\nisready", &Reply::ReadyOk, "readyok")
    }

    fn name(&mut self) -> Option<String> {
        self.name.clone()
    }

    fn answer(&mut self, question: Question) -> Result<Vec<Point>, Failure> {
        let patience = question.clock.patience();
        let deadline = Instant::now() + patience;
        self.process.ask(self.request(question));
        while let Some(reply) = self.process.receive(deadline)? {
            if let Reply::BestMove(text) = reply {
                return match self.settings.size.parse_point(&text) {
                    Ok(point) => Ok(vec![point]),
                    Err(error) => Err(self.process.forfeit(Cause::IllegalMove, error.to_string())),
                };
            }
        }
        Err(self.process.timeout("move", patience))
    }
}
