//! The Universal Chess Interface, with points such as `h8` for moves.

mod bench;
mod choices;
mod command;
mod games;
mod go;
mod options;
mod position;
mod query;
mod review;

use std::fmt::Display;
use std::sync::Arc;

use super::dialect::Dialect;
use super::link::{Ending, Link};
use super::output::Output;
use super::player::{Decision, Grounds, Player, ending_of};
use super::refusal::Refusal;
use crate::engine::{Limits, Line, Progress, Report, Score};
use crate::game::Rule;
use crate::game::opening::{Action, Opening, OpeningRule};
use crate::grid::Size;
use crate::proof::Proof;
use crate::prover::Answer;
use crate::solver::Method;
use crate::stopwatch::Stopwatch;
use command::{Command, Parser};
use games::Shelf;
use go::Go;
use position::GameState;

pub struct Session {
    link: Arc<Link<Command>>,
    player: Player,
    game: GameState,
    opening_rule: Option<OpeningRule>,
    lines: usize,
    /// The client has said that every search is analysis.
    is_analysing: bool,
    shows_wdl: bool,
    /// The last win that `solve` found.
    proof: Option<Proof>,
    shelf: Shelf,
}

impl Dialect for Session {
    type Command = Command;
    type Parser = Parser;

    fn new(link: Arc<Link<Command>>) -> Self {
        Self {
            link,
            player: Player::new(),
            game: GameState::new(Size::default(), Rule::default()),
            opening_rule: None,
            lines: 1,
            is_analysing: false,
            shows_wdl: false,
            proof: None,
            shelf: Shelf::default(),
        }
    }

    fn obey(&mut self, command: Command, arrived: Stopwatch) -> Result<(), Refusal> {
        let (size, rule) = (self.game.position.size(), self.game.position.rule());
        match command {
            Command::Uci => self.identify(),
            Command::IsReady => self.say("readyok"),
            Command::SetOption(name, value) => {
                self.set_option(&name, &value).map_err(|refusal| refusal.of_setting("setoption", &name))?;
            }
            Command::NewGame => {
                self.player.new_game();
                self.game = GameState::start(size, rule, self.opening_rule)?;
            }
            Command::Position(text) => self.game = position::parse(&text, size, rule, self.opening_rule)?,
            Command::Go(go) => self.go(&go, arrived)?,
            Command::Solve(method, go) => self.solve(method, &go, arrived)?,
            Command::ProofMove => self.follow_proof(),
            Command::Data(data) => self.shelf.receive(&data),
            Command::Load(arguments) => self.shelf.load(&arguments, size, &self.link.output)?,
            Command::Save(format) => self.shelf.save(&format, &self.link.output)?,
            Command::Choices(go) => self.choices(&go, arrived)?,
            Command::Review(go) => self.review(&go, arrived)?,
            Command::Bench(depth) => self.bench(depth, &arrived)?,
            Command::Query(query) => {
                query.answer(&self.game, &self.player.engine).lines().for_each(|line| self.say(line))
            }
            Command::PonderHit | Command::Stop | Command::Quit | Command::Nothing => {}
        }
        Ok(())
    }
}

impl Session {
    fn go(&mut self, go: &Go, arrived: Stopwatch) -> Result<(), Refusal> {
        let mut limits = self.limits(go, arrived)?;
        if let Some(opening) = self.game.unfinished_opening().filter(|_| !limits.analysing && !go.is_ponder) {
            let decision = self.player.decide(&self.link, opening, &limits);
            self.say(format_args!("bestmove {}", Action::names(&decision, opening.position().size())));
            return Ok(());
        }
        if go.is_ponder {
            let decision =
                self.search(&Limits { move_time: None, clock: None, ..limits.clone() }, Ending::Held);
            // After a hit the search starts again under its limits, and the table soon brings it back to depth.
            limits.stopwatch = self.link.take_interruption(|command| matches!(command, Command::PonderHit));
            if limits.stopwatch.is_none() {
                self.announce(decision);
                return Ok(());
            }
        }
        let known =
            if go.may_use_book() { self.player.book_move(&self.game.position, &limits) } else { None };
        let ending = if go.is_infinite { Ending::Held } else { ending_of(&limits) };
        let decision = known.or_else(|| self.search(&limits, ending));
        self.announce(decision);
        Ok(())
    }

    fn solve(&mut self, method: Method, go: &Go, arrived: Stopwatch) -> Result<(), Refusal> {
        let limits = self.limits(go, arrived)?;
        match self.player.prove(&self.link, &self.game.position, &limits, method)? {
            Answer::Win(proof) => {
                let line = self.game.position.size().names(&proof.main_line());
                self.say(format_args!("solution win {}", line.join(" ")));
                self.proof = Some(proof);
            }
            other => self.say(format_args!("solution {}", other.name())),
        }
        Ok(())
    }

    fn follow_proof(&self) {
        let position = &self.game.position;
        match self.proof.as_ref().and_then(|proof| proof.attack_in(position)) {
            Some(attack) => self.say(format_args!("proofmove {}", position.size().name(attack))),
            None => self.say("proofmove none"),
        }
    }

    fn limits(&self, go: &Go, arrived: Stopwatch) -> Result<Limits, Refusal> {
        let stopwatch = Some(self.player.start_of(arrived));
        let analysing = self.is_analysing || self.lines > 1 || go.is_analysis();
        let us = self.game.unfinished_opening().map_or(self.game.position.turn(), Opening::colour);
        Ok(Limits { lines: self.lines, stopwatch, analysing, ..go.limits(&self.game.position, us)? })
    }

    fn search(&mut self, limits: &Limits, ending: Ending) -> Option<Decision> {
        let (output, size, shows_wdl) = (&self.link.output, self.game.position.size(), self.shows_wdl);
        self.player.search(&self.link, &self.game.position, limits, ending, |progress| {
            if let Progress::Iteration(report) = progress {
                tell(output, size, report, shows_wdl);
            }
        })
    }

    fn announce(&self, decision: Option<Decision>) {
        let Some(Decision { point, grounds }) = decision else { return self.say("bestmove (none)") };
        let size = self.game.position.size();
        let mut answer = format!("bestmove {}", size.name(point));
        match grounds {
            Grounds::Search(report) => {
                tell(&self.link.output, size, &report, self.shows_wdl);
                answer.extend(
                    report.lines[0].moves.get(1).map(|&reply| format!(" ponder {}", size.name(reply))),
                );
            }
            Grounds::Book(None) => self.say("info string book"),
            Grounds::Book(Some(score)) => self.say(format_args!("info score {} string book", value(score))),
            Grounds::Failure(reason) => self.say(format_args!("info string the search failed: {reason}")),
        }
        self.say(answer);
    }

    fn say(&self, line: impl Display) {
        self.link.output.line(line);
    }
}

fn tell(output: &Output, size: Size, report: &Report, shows_wdl: bool) {
    for (line, rank) in report.lines.iter().zip(1..) {
        output.line(format_args!(
            "info depth {} seldepth {} multipv {rank} score {}{} nodes {} nps {} time {} pv {}",
            report.depth,
            report.selective_depth,
            value(line.score),
            if shows_wdl { wdl(line) } else { String::new() },
            report.nodes,
            report.nodes_per_second(),
            report.elapsed.as_millis(),
            size.names(&line.moves).join(" ")
        ));
    }
}

/// UCI counts a forced result in the winner's moves.
fn value(score: Score) -> String {
    match score.plies_to_end() {
        Some(plies) => format!("mate {}{}", if score.is_loss() { "-" } else { "" }, plies.div_ceil(2)),
        None => format!("cp {}", score.points()),
    }
}

/// Wins, draws and losses in a thousand games.
fn wdl(line: &Line) -> String {
    let (chance, draw) = (line.score.winning_chance(), line.draw_chance().unwrap_or(0.0));
    let permille = |share: f64| (1000.0 * (share - draw / 2.0)).round() as u32;
    let wins = permille(chance);
    let losses = permille(1.0 - chance).min(1000 - wins);
    format!(" wdl {wins} {} {losses}", 1000 - wins - losses)
}
