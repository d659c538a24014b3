//! The manager's side of Fivefold's UCI dialect, which `protocol.md` defines.

use std::time::Duration;

use super::{About, Answer, MoveRequest, Player, accept};
use crate::arena::complaints::SentSetting;
use crate::arena::launch::Launch;
use crate::arena::lines::excerpt;
use crate::arena::played_game::Failure;
use crate::arena::process::{self, Process};
use crate::game::opening::{Action, Opening};
use crate::game::{Colour, Rule};

const MEBIBYTE: u64 = 1 << 20;

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Name(String),
    UciOk,
    ReadyOk,
    /// The words before any `ponder`.
    BestMove(Vec<String>),
}

impl process::Reply for Reply {
    const QUIT: &str = "quit";

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        match (words.next()?, words.next()) {
            ("id", Some("name")) => Some(Self::Name(excerpt(&words.collect::<Vec<_>>().join(" ")))),
            ("uciok", None) => Some(Self::UciOk),
            ("readyok", None) => Some(Self::ReadyOk),
            ("bestmove", first) => {
                let words =
                    [first.unwrap_or_default()].into_iter().chain(words.take_while(|&word| word != "ponder"));
                Some(Self::BestMove(words.map(excerpt).collect()))
            }
            _ => None,
        }
    }

    fn is_commentary(line: &str) -> bool {
        matches!(line.split_whitespace().next(), Some("info" | "id" | "option"))
    }
}

pub struct UciClient<'a> {
    process: Process<'a, Reply>,
    launch: Launch<'a>,
    has_started: bool,
    name: Option<String>,
}

impl<'a> UciClient<'a> {
    pub fn start(launch: &Launch<'a>) -> Result<Self, Failure> {
        let process = Process::spawn(launch, settings(launch, launch.refusable_rule(), None))?;
        Ok(Self { process, launch: launch.clone(), has_started: false, name: None })
    }

    fn exchange(&mut self, commands: &str, awaited: &Reply, awaited_text: &str) -> Result<(), Failure> {
        self.process.ask(commands.into());
        let timeout = self.launch.settings.startup;
        let answered = self.process.wait_for(timeout, |reply| {
            if let Reply::Name(name) = &reply {
                self.name = Some(name.clone());
            }
            (reply == *awaited).then_some(())
        })?;
        answered.ok_or_else(|| self.process.time_out(awaited_text, timeout))
    }

    fn options(&self) -> String {
        // UCI has no limit on memory as a whole, so the table gets half.
        let hash = self.launch.config.memory.map(|bytes| (bytes / 2 / MEBIBYTE).max(1));
        settings(&self.launch, Some(self.launch.settings.rule), hash)
            .iter()
            .map(set_option)
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn command_for(&self, MoveRequest { position, opening, clock, opponents_clock }: MoveRequest) -> String {
        let opened = opening.map_or(&[][..], Opening::actions);
        let stones =
            opened.iter().filter(|action| matches!(action, Action::Place(_) | Action::Keep(_))).count();
        let moves = position.stones()[stones..].iter().map(|stone| Action::Place(stone.point));
        let actions: Vec<_> = opened.iter().copied().chain(moves).collect();
        let mut text = String::from("position startpos");
        if !actions.is_empty() {
            text += &format!(" moves {}", Action::names(&actions, position.size()));
        }
        text += "\ngo";
        let millis = |time: Duration| time.as_millis() as u64;
        let own = opening.filter(|opening| opening.step().is_some()).map_or(position.turn(), Opening::colour);
        for (colour, side) in [(Colour::Black, 'b'), (Colour::White, 'w')] {
            let clock = if colour == own { clock } else { opponents_clock };
            if let Some(left) = clock.left() {
                let (left, increment) = (millis(left), millis(clock.control().increment()));
                text += &format!(" {side}time {left} {side}inc {increment}");
            }
        }
        let limits = [
            ("movetime", clock.control().turn().map(millis)),
            ("nodes", self.launch.config.nodes),
            ("depth", self.launch.config.depth.map(u64::from)),
        ];
        text.extend(limits.into_iter().filter_map(|(key, value)| Some(format!(" {key} {}", value?))));
        text
    }
}

/// The options that have a value, and then the engine's own.
fn settings(launch: &Launch, rule: Option<Rule>, hash: Option<u64>) -> Vec<SentSetting> {
    launch.with_options([
        ("Rule", rule.map(|rule| rule.to_string())),
        ("BoardSize", Some(launch.settings.size.to_string())),
        ("OpeningRule", launch.settings.openings.rule().map(|rule| rule.to_string())),
        ("Hash", hash.map(|mebibytes| mebibytes.to_string())),
        ("Threads", launch.config.threads.map(|threads| threads.to_string())),
    ])
}

fn set_option(SentSetting { key, value }: &SentSetting) -> String {
    format!("setoption name {key} value {value}")
}

impl Player for UciClient<'_> {
    fn new_game(&mut self, seed: u64) -> Result<(), Failure> {
        if !self.has_started {
            self.exchange("uci", &Reply::UciOk, "uciok")?;
            self.process.tell(self.options());
            self.has_started = true;
        }
        if let Some(seed) = self.launch.seed(seed) {
            self.process.tell(set_option(&SentSetting::new("Seed", seed)));
        }
        self.exchange("ucinewgame\nisready", &Reply::ReadyOk, "readyok")
    }

    fn about(&mut self) -> Result<Option<About>, Failure> {
        Ok(self.name.clone().map(|name| About { name, version: None }))
    }

    fn set_option(&mut self, setting: &SentSetting) {
        self.process.tell(set_option(setting));
    }

    fn answer(&mut self, request: MoveRequest) -> Result<Answer, Failure> {
        let (timeout, size) = (request.clock.timeout(), self.launch.settings.size);
        self.process.ask(self.command_for(request));
        let best_move = |reply| if let Reply::BestMove(words) = reply { Some(words) } else { None };
        let words = self.process.wait_for(timeout, best_move)?;
        let words = words.ok_or_else(|| self.process.no_move("bestmove h8", timeout))?;
        let actions = match request.unfinished_opening() {
            Some(_) if !words[0].is_empty() => Action::parse_all(&words.join(" "), size),
            _ => size.parse_point(&words[0]).map(|point| vec![Action::Place(point)]),
        };
        accept(&mut self.process, actions.map_err(|error| error.to_string()))
    }
}
