//! The manager's side of the Gomocup protocol.
//!
//! It sends only what the protocol promises, and accepts all that any well-known manager does: lines that it does not
//! expect are skipped, and `ERROR` counts against an engine only if the real answer does not follow in time.

use std::time::{Duration, Instant};

use super::opening_dialogue::{SoosorvAnswer, actions_of, question};
use super::{About, Answer, MoveRequest, Player, accept};
use crate::arena::complaints::SentSetting;
use crate::arena::launch::Launch;
use crate::arena::lines::excerpt;
use crate::arena::played_game::Failure;
use crate::arena::process::{self, Process};
use crate::arena::{EngineConfig, ForfeitCause};
use crate::game::Position;
use crate::grid::{Point, Size};

/// The protocol's `time_left` for a game without a limit.
const UNLIMITED_MILLIS: u128 = i32::MAX as u128;
/// The protocol's `game_type` for a tournament.
const TOURNAMENT: u8 = 2;
/// Some engines ignore `ABOUT`, and are then known by their program's name. After this long, `START` tells them from
/// those that are only slow, since its answer must come second.
const ABOUT_TIMEOUT: Duration = Duration::from_secs(1);
/// Some engines ignore `RESTART`, and then only need a new process.
const RESTART_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Ok,
    /// Coordinates that may be off the board. `SWAP` has none.
    Points(Vec<(i32, i32)>),
    Suggest(String),
    /// What follows `MESSAGE SOOSORV`, in capitals.
    Soosorv(String),
    About(About),
    Error(String),
    Unknown(String),
}

impl process::Reply for Reply {
    const QUIT: &str = "END";

    fn parse(line: &str) -> Option<Self> {
        let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        match word.to_ascii_uppercase().as_str() {
            "MESSAGE" => {
                let text = rest.trim_start().to_ascii_uppercase();
                text.strip_prefix("SOOSORV ").map(|step| Self::Soosorv(excerpt(step)))
            }
            _ if Self::is_commentary(line) => None,
            "" => parse_points(line).map(Self::Points),
            "OK" if rest.is_empty() => Some(Self::Ok),
            "SWAP" if rest.is_empty() => Some(Self::Points(Vec::new())),
            "SUGGEST" => parse_points(rest).map(|_| Self::Suggest(excerpt(rest.trim()))),
            "ERROR" => Some(Self::Error(excerpt(line))),
            "UNKNOWN" => Some(Self::Unknown(excerpt(line))),
            _ => {
                let field = |key| Some(excerpt(line.split_once(key)?.1.split('"').next()?));
                Some(Self::About(About { name: field("name=\"")?, version: field("version=\"") }))
            }
        }
    }

    fn is_commentary(line: &str) -> bool {
        let word = line.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        ["MESSAGE", "DEBUG", "INFO"].iter().any(|known| word.eq_ignore_ascii_case(known))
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

pub struct GomocupClient<'a> {
    process: Process<'a, Reply>,
    launch: Launch<'a>,
    has_started: bool,
    /// The engine has moved in this game, so it knows all but its opponent's last move.
    knows_board: bool,
}

impl<'a> GomocupClient<'a> {
    pub fn start(launch: &Launch<'a>) -> Result<Self, Failure> {
        let rule = ("rule", launch.refusable_rule().map(|rule| rule.gomocup_code().into()));
        let refusable = launch.with_options([rule].into_iter().chain(search_limits(launch.config)));
        let process = Process::spawn(launch, refusable)?;
        Ok(Self { process, launch: launch.clone(), has_started: false, knows_board: false })
    }

    /// Some engines complain of their set-up with `ERROR`, and then start all the same. A new process is quicker than
    /// waiting for that after `RESTART`.
    fn empty_board(&mut self) -> Result<(), Failure> {
        let settings = self.launch.settings;
        let (command, timeout) = if self.has_started {
            ("RESTART".into(), RESTART_TIMEOUT.max(settings.tolerance))
        } else {
            (start_command(settings.size), settings.startup)
        };
        self.process.ask(command.clone());
        let mut refusal = None;
        let is_ready = self.process.wait_for(timeout, |reply| match reply {
            Reply::Ok => Some(true),
            Reply::Error(line) | Reply::Unknown(line) => {
                refusal = Some(line);
                self.has_started.then_some(false)
            }
            _ => None,
        })?;
        match (is_ready, refusal) {
            (Some(true), _) => Ok(()),
            (_, Some(line)) => {
                Err(self.process.forfeit(ForfeitCause::Error, format!("\"{line}\" to {command}")))
            }
            (_, None) => Err(self.process.time_out(&format!("OK to {command}"), timeout)),
        }
    }

    fn info(&self, seed: u64) -> String {
        let Launch { settings, config, .. } = self.launch;
        let (control, millis) = (config.time_control, |time: Duration| time.as_millis() as u64);
        let known = [
            // A `timeout_turn` of 0 would mean "move at once".
            ("timeout_turn", control.turn().or(control.game()).map(millis)),
            ("timeout_match", Some(control.game().map_or(0, millis))),
            ("time_increment", Some(millis(control.increment())).filter(|&increment| increment > 0)),
            ("max_memory", config.memory),
            ("game_type", Some(TOURNAMENT.into())),
            ("rule", Some(settings.rule.gomocup_code().into())),
            ("seed", self.launch.seed(seed)),
        ];
        let all = self.launch.with_options(known.into_iter().chain(search_limits(config)));
        all.iter().map(info_line).collect::<Vec<_>>().join("\n")
    }

    fn ask_about(&mut self) -> Result<Option<About>, Failure> {
        self.process.ask("ABOUT".into());
        let about = |reply| if let Reply::About(about) = reply { Some(about) } else { None };
        if let Some(about) = self.process.wait_for(ABOUT_TIMEOUT, about)? {
            return Ok(Some(about));
        }
        self.process.tell(start_command(self.launch.settings.size));
        let about_or_ok = |reply| if reply == Reply::Ok { Some(None) } else { about(reply).map(Some) };
        Ok(self.process.wait_for(self.launch.settings.startup, about_or_ok)?.flatten())
    }

    fn command_for(&self, request: MoveRequest) -> String {
        let (position, stones) = (request.position, request.position.stones());
        if let Some(opening) = request.unfinished_opening() {
            return question(opening);
        }
        match stones.last() {
            None => "BEGIN".into(),
            Some(last) if self.knows_board => format!("TURN {}", last.point),
            Some(_) => board_command(position),
        }
    }

    fn on_board(&self, coordinates: Vec<(i32, i32)>) -> Result<Vec<Point>, String> {
        let point = |(x, y)| self.launch.settings.size.point(x, y).ok_or(format!("{x},{y} is off the board"));
        coordinates.into_iter().map(point).collect()
    }
}

fn info_line(SentSetting { key, value }: &SentSetting) -> String {
    format!("INFO {key} {value}")
}

pub fn start_command(size: Size) -> String {
    let (width, height) = (size.width(), size.height());
    if width == height { format!("START {width}") } else { format!("RECTSTART {width},{height}") }
}

/// The command that sets up `position`, and asks for a move.
pub fn board_command(position: &Position) -> String {
    let owner = |colour| if colour == position.turn() { 1 } else { 2 };
    let lines = position.stones().iter().map(|stone| format!("{},{}\n", stone.point, owner(stone.colour)));
    format!("BOARD\n{}DONE", lines.collect::<String>())
}

fn search_limits(config: &EngineConfig) -> [(&'static str, Option<u64>); 3] {
    [
        ("max_node", config.nodes),
        ("max_depth", config.depth.map(u64::from)),
        ("thread_num", config.threads.map(u64::from)),
    ]
}

impl Player for GomocupClient<'_> {
    fn new_game(&mut self, seed: u64) -> Result<(), Failure> {
        self.empty_board()?;
        self.process.tell(self.info(seed));
        (self.has_started, self.knows_board) = (true, false);
        Ok(())
    }

    fn about(&mut self) -> Result<Option<About>, Failure> {
        let about = match self.ask_about() {
            // No game needs `ABOUT`, so an engine that dies of it can still play.
            Err(Failure::Forfeit(..)) => None,
            answer => answer?,
        };
        // Fivefold holds its complaints until it is asked to move, as the protocol wants, and can move at no cost.
        if about.as_ref().is_some_and(About::is_fivefold) {
            self.process.ask("INFO max_node 1\nBEGIN".into());
            self.process.wait_for(self.launch.settings.startup, |reply| {
                matches!(reply, Reply::Points(_)).then_some(())
            })?;
        }
        Ok(about)
    }

    fn set_option(&mut self, setting: &SentSetting) {
        self.process.tell(info_line(setting));
    }

    fn answer(&mut self, request: MoveRequest) -> Result<Answer, Failure> {
        let timeout = request.clock.timeout();
        let deadline = Instant::now() + timeout;
        let left =
            request.clock.left().map_or(UNLIMITED_MILLIS, |left| left.as_millis().min(UNLIMITED_MILLIS));
        self.process.ask(format!("INFO time_left {left}\n{}", self.command_for(request)));
        let opening = request.unfinished_opening();
        self.knows_board = opening.is_none();
        let (mut refusal, mut soosorv) = (None, SoosorvAnswer::default());
        while let Some(reply) = self.process.receive(deadline)? {
            match reply {
                Reply::Points(coordinates) => {
                    let points = self.on_board(coordinates);
                    return accept(&mut self.process, points.and_then(|points| actions_of(&points, opening)));
                }
                Reply::Soosorv(line) => {
                    if let Some(actions) =
                        opening.and_then(|opening| soosorv.hear(&line, opening).transpose())
                    {
                        return accept(&mut self.process, actions);
                    }
                }
                Reply::Suggest(point) => self.process.tell(format!("PLAY {point}")),
                Reply::Error(line) => refusal = Some(line),
                // At other times it is the answer to an `INFO`, from an engine that should have kept quiet.
                Reply::Unknown(line) if opening.is_some() => refusal = refusal.or(Some(line)),
                _ => {}
            }
        }
        Err(match refusal {
            Some(line) => self.process.forfeit(ForfeitCause::Error, format!("\"{line}\" and no move")),
            None => self.process.no_move("x,y", timeout),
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
        let about = About { name: "A, B".into(), version: Some("1".into()) };
        assert_eq!(Reply::parse("version=\"1\", name=\"A, \x1bB\""), Some(Reply::About(about)));
    }
}
