//! The manager's side of Fivefold's UCI dialect, which `protocol.md` defines.

use std::time::{Duration, Instant};

use super::{About, Answer, MoveRequest, Player};
use crate::arena::ForfeitCause;
use crate::arena::complaints::SentSetting;
use crate::arena::launch::Launch;
use crate::arena::lines::excerpt;
use crate::arena::played_game::Failure;
use crate::arena::process::{self, Process};
use crate::game::Colour;
use crate::game::opening::{Action, Opening};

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
        let refusable = launch.with_options([
            ("Rule", launch.refusable_rule().map(|rule| rule.to_string())),
            ("BoardSize", Some(launch.settings.size.to_string())),
            ("OpeningRule", launch.settings.openings.rule().map(|rule| rule.to_string())),
            ("Threads", launch.config.threads.map(|threads| threads.to_string())),
        ]);
        Ok(Self {
            process: Process::spawn(launch, refusable)?,
            launch: launch.clone(),
            has_started: false,
            name: None,
        })
    }

    fn exchange(&mut self, commands: &str, awaited: &Reply, awaited_text: &str) -> Result<(), Failure> {
        self.process.ask(commands.into());
        let deadline = Instant::now() + self.launch.settings.startup;
        while let Some(reply) = self.process.receive(deadline)? {
            if reply == *awaited {
                return Ok(());
            } else if let Reply::Name(name) = reply {
                self.name = Some(name);
            }
        }
        Err(self.process.time_out(awaited_text, self.launch.settings.startup))
    }

    fn options(&self) -> String {
        let known = [
            ("Rule", Some(self.launch.settings.rule.to_string())),
            ("BoardSize", Some(self.launch.settings.size.to_string())),
            ("OpeningRule", self.launch.settings.openings.rule().map(|rule| rule.to_string())),
            // UCI has no limit on memory as a whole, so the table gets half.
            ("Hash", self.launch.config.memory.map(|bytes| (bytes / 2 / MEBIBYTE).max(1).to_string())),
            ("Threads", self.launch.config.threads.map(|threads| threads.to_string())),
        ];
        self.launch.with_options(known).iter().map(set_option).collect::<Vec<_>>().join("\n")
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
                text += &format!(
                    " {side}time {} {side}inc {}",
                    millis(left),
                    millis(clock.control().increment())
                );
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
        let timeout = request.clock.timeout();
        let deadline = Instant::now() + timeout;
        self.process.ask(self.command_for(request));
        while let Some(reply) = self.process.receive(deadline)? {
            if let Reply::BestMove(words) = reply {
                self.process.has_accepted_settings();
                let size = self.launch.settings.size;
                let actions = match request.unfinished_opening() {
                    Some(_) if !words[0].is_empty() => Action::parse_all(&words.join(" "), size),
                    _ => size.parse_point(&words[0]).map(|point| vec![Action::Place(point)]),
                };
                return match actions {
                    Ok(actions) => Ok(Answer { actions, search: self.process.search() }),
                    Err(error) => Err(self.process.forfeit(ForfeitCause::IllegalMove, error.to_string())),
                };
            }
        }
        Err(self.process.no_move("bestmove h8", timeout))
    }
}
