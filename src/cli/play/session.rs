//! The dialogue between the person and the game.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::arguments::{opening_arguments, position_arguments};
use super::command::{Command, HELP};
use super::console::Console;
use super::files::Files;
use super::opening::OpeningPlay;
use super::sides::HumanSides;
use super::take_up;
use crate::cli::{analyse, output, position, solve};
use crate::engine::{Choice, Engine, Limits, Strength};
use crate::game::opening::Action;
use crate::game::{Colour, Position};
use crate::grid::Point;
use crate::preparation::decide;
use crate::prover::{self, Method};
use crate::record::{LiveGame, Record, picture};

const STOPPED: &str = "\nThe engine has stopped.";
/// `solve` may take the time of this many moves.
const SOLVING_MOVES: u32 = 10;

pub struct PlayOptions {
    pub reading: position::ReadOptions,
    pub humans: HumanSides,
    pub time: Duration,
    pub strength: Strength,
    pub force: bool,
}

pub struct Session {
    game: LiveGame,
    /// While it is unfinished, `game` follows it.
    opening: Option<OpeningPlay>,
    files: Files,
    engine: Engine,
    options: PlayOptions,
    console: Console,
    /// The engine waits to be told to go on, although it is its turn.
    is_paused: bool,
    is_saved: bool,
    is_leaving: bool,
}

impl Session {
    pub fn new(
        game: LiveGame,
        opening: Option<OpeningPlay>,
        files: Files,
        engine: Engine,
        options: PlayOptions,
        console: Console,
    ) -> Self {
        Self {
            is_paused: game.record().result.is_some(),
            game,
            opening,
            files,
            engine,
            options,
            console,
            is_saved: true,
            is_leaving: false,
        }
    }

    pub fn run(mut self) -> Result<()> {
        let result = self.converse();
        self.resume_hint().into_iter().for_each(output::note);
        result
    }

    fn converse(&mut self) -> Result<()> {
        output::print("Type a move like h8, or help.")?;
        self.draw()?;
        while !self.is_leaving {
            self.console.set_exit_message(self.resume_hint());
            if self.is_engine_to_move() && !self.is_paused {
                self.engine_move()?;
                continue;
            }
            let Some(line) = self.console.read_line(&self.prompt())? else { break };
            // Whatever went wrong, the game goes on for as long as it can be shown.
            if let Err(error) = self.obey(&line) {
                output::print(format_args!("{error:#}"))?;
            }
        }
        Ok(())
    }

    fn unfinished_opening(&self) -> Option<&OpeningPlay> {
        self.opening.as_ref().filter(|play| !play.is_finished())
    }

    fn humans(&self) -> HumanSides {
        self.opening.as_ref().map_or(self.options.humans, OpeningPlay::humans)
    }

    /// The colour of the player whose choice it is.
    fn colour(&self) -> Colour {
        self.unfinished_opening().map_or(self.game.position().turn(), |play| play.opening.colour())
    }

    fn is_engine_to_move(&self) -> bool {
        !self.humans().include(self.colour()) && self.game.outcome().is_none()
    }

    fn prompt(&self) -> String {
        match self.game.outcome() {
            Some(_) => "Game over> ".to_owned(),
            None if self.is_engine_to_move() => "Paused (Enter goes on)> ".to_owned(),
            None if self.unfinished_opening().is_some() => "Opening> ".to_owned(),
            None => format!("{}> ", self.colour()),
        }
    }

    /// How to get back a game that is not saved.
    fn resume_hint(&self) -> Option<String> {
        let PlayOptions { time, strength, .. } = self.options;
        let (position, side) = match self.unfinished_opening() {
            Some(OpeningPlay { opening, humans_at_start }) => {
                (opening_arguments(opening), humans_at_start.name())
            }
            None => (position_arguments(&self.game.position()), self.humans().name()),
        };
        let time = time.as_millis();
        (!self.is_saved && self.game.moves_played() > 0).then(|| {
            format!("To return to this game: fivefold play {position} --side {side} --time {time}ms --strength {strength}")
        })
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        if let Some(actions) = self.opening.as_ref().and_then(|play| play.read(line)) {
            return self.act(&actions);
        }
        match Command::parse(line, self.game.size())? {
            Command::Continue => self.is_paused = false,
            Command::Play(point) => self.play(point, None)?,
            Command::Undo => self.undo()?,
            Command::Redo => self.redo()?,
            Command::Hint => self.hint()?,
            Command::Analyse(lines) => self.analyse(lines)?,
            Command::Solve => self.solve()?,
            Command::Go => self.engine_move()?,
            Command::Pass => self.pass()?,
            Command::Resign => self.resign()?,
            Command::Save { path, force } => self.save(&path, force || self.options.force)?,
            Command::Load { path, game, moves } => self.load(&path, game, moves)?,
            Command::Board => self.draw()?,
            Command::New => {
                self.files.start_game(None, None);
                let mut restarted = self.opening.clone();
                restarted.iter_mut().for_each(|play| play.rewind(0));
                self.start(restarted.map_or_else(|| Record::new(self.game.size()), |play| play.record()), 0)?;
            }
            Command::Help => output::print(HELP)?,
            Command::Replay => self.replay()?,
            Command::Quit => self.is_leaving = true,
        }
        Ok(())
    }

    fn draw(&self) -> io::Result<()> {
        let position = self.game.position();
        if let Some(play) = self.unfinished_opening() {
            let board = picture::board_with_offers(&position, play.opening.offers(), output::text_style());
            return output::print(format_args!("\n{board}{}", play.state()));
        }
        let is_agreed_end = self.game.outcome().is_some() && position.outcome().is_none();
        let result = is_agreed_end.then(|| picture::result(&self.game.record())).flatten();
        draw(&position, self.game.moves_played(), &result.unwrap_or_else(|| picture::state(&position)))
    }

    fn check_in_play(&self) -> Result<()> {
        ensure!(self.game.outcome().is_none(), "the game is over: try undo, save, replay, new or quit");
        Ok(())
    }

    fn play(&mut self, point: Point, time: Option<Duration>) -> Result<()> {
        self.check_in_play()?;
        self.game.play(point)?.time = time;
        self.show_change()
    }

    fn show_change(&mut self) -> Result<()> {
        (self.is_saved, self.is_paused) = (false, false);
        Ok(self.draw()?)
    }

    fn act(&mut self, actions: &[Action]) -> Result<()> {
        let play = self.opening.as_mut().context("the game has no opening rule")?;
        output::print(play.play(actions)?)?;
        self.game = LiveGame::resume(&play.record(), usize::MAX);
        self.show_change()
    }

    fn check_after_opening(&self) -> Result<()> {
        ensure!(self.unfinished_opening().is_none(), "the opening must be finished first");
        self.check_in_play()
    }

    fn pass(&mut self) -> Result<()> {
        self.check_after_opening()?;
        self.game.pass()?;
        self.show_change()
    }

    /// One person resigns for their own side, even while the engine is paused.
    fn resign(&mut self) -> Result<()> {
        self.check_after_opening()?;
        let sides = [self.colour(), !self.colour()];
        self.game.resign(sides.into_iter().find(|&side| self.humans().include(side)).unwrap_or(sides[0]))?;
        self.show_change()
    }

    /// It goes back into the opening once no later turn is left.
    fn undo(&mut self) -> Result<()> {
        let (mut earlier, humans) = (self.game.clone(), self.humans());
        let is_later = |play: &OpeningPlay, game: &LiveGame| {
            play.is_finished() && game.moves_played() >= play.opening.position().stones().len()
        };
        let has_turn = humans.undo(&mut earlier);
        self.game = match self.opening.as_mut().filter(|play| !has_turn || !is_later(play, &earlier)) {
            Some(play) => play.undo().then(|| LiveGame::resume(&play.record(), usize::MAX)),
            None => has_turn.then_some(earlier),
        }
        .context("there is nothing to undo")?;
        self.show_step()
    }

    fn redo(&mut self) -> Result<()> {
        ensure!(self.humans().redo(&mut self.game), "there is nothing to redo");
        self.show_step()
    }

    fn show_step(&mut self) -> Result<()> {
        self.is_paused = self.humans() == HumanSides::None;
        Ok(self.draw()?)
    }

    /// The engine's decision at this step of an opening, unless Ctrl-C stopped the search.
    fn decide(&mut self, strength: Strength) -> Option<Vec<Action>> {
        self.engine.set_strength(strength);
        let (opening, limits) = (&self.opening.as_ref()?.opening, Limits::move_time(self.options.time));
        self.console.interruptible(|stop| Some(decide(&mut self.engine, opening, &limits, stop)))
    }

    /// There is no choice if Ctrl-C stopped the search.
    fn think(&mut self, strength: Strength, analysing: bool) -> Result<Option<Choice>> {
        self.check_in_play()?;
        self.engine.set_strength(strength);
        let (position, limits) =
            (self.game.position(), Limits { analysing, ..Limits::move_time(self.options.time) });
        Ok(self.console.interruptible(|stop| self.engine.choose_with(&position, &limits, stop, |_| {})))
    }

    fn engine_move(&mut self) -> Result<()> {
        if self.unfinished_opening().is_some() {
            if let Some(actions) = self.decide(self.options.strength) {
                return self.act(&actions);
            }
        } else if let Some(choice) = self.think(self.options.strength, false)? {
            let time = if let Choice::Search(report) = &choice { Some(report.elapsed) } else { None };
            return self.play(choice.point(), time);
        }
        self.is_paused = true;
        Ok(output::print("\nThe engine has stopped. Type go to let it play.")?)
    }

    fn analyse(&mut self, lines: usize) -> Result<()> {
        self.check_in_play()?;
        self.engine.set_strength(Strength::FULL);
        let (position, limits) =
            (self.game.position(), Limits { lines, analysing: true, ..Limits::move_time(self.options.time) });
        let report =
            self.console.interruptible(|stop| analyse::search(&mut self.engine, &position, &limits, stop));
        Ok(output::print(analyse::to_text(position.size(), &report.context(STOPPED)?, "Best"))?)
    }

    fn solve(&mut self) -> Result<()> {
        self.check_in_play()?;
        let (position, method) = (self.game.position(), Method::default());
        let limits =
            prover::Limits { time: Some(self.options.time * SOLVING_MOVES), ..prover::Limits::default() };
        let solution =
            self.console.interruptible(|stop| Some(prover::solve_with(&position, method, &limits, stop)));
        Ok(output::print(solve::describe(&position, method, &solution.context(STOPPED)?.answer)?)?)
    }

    fn hint(&mut self) -> Result<()> {
        if self.unfinished_opening().is_some() {
            let actions = self.decide(Strength::FULL).context(STOPPED)?;
            return Ok(output::print(format_args!("Hint: {}", Action::names(&actions, self.game.size())))?);
        }
        let choice = self.think(Strength::FULL, true)?.context(STOPPED)?;
        let mut hint = format!("Hint: {}", self.game.size().name(choice.point()));
        hint.extend(
            choice
                .score()
                .map(|score| format!(", with winning chances of {:.0}%", 100.0 * score.winning_chance())),
        );
        Ok(output::print(hint)?)
    }

    fn save(&mut self, path: &Path, force: bool) -> Result<()> {
        let message = self.files.save(path, &self.game, force, &mut self.console)?;
        self.is_saved = true;
        Ok(output::print(message)?)
    }

    fn load(&mut self, path: &Path, game: Option<NonZeroUsize>, moves: Option<usize>) -> Result<()> {
        let record = position::read_game(path, self.options.reading, game)?;
        let moves = position::moves_up_to(&record, moves)?;
        self.files.start_game(Some(path), game);
        self.start(record, moves)
    }

    /// Replaces the game. A record that names no rule takes the present one.
    fn start(&mut self, mut record: Record, moves: usize) -> Result<()> {
        self.resume_hint().into_iter().for_each(output::note);
        record.rule.get_or_insert(self.game.rule());
        (self.game, self.opening) = take_up(record, moves, self.options.humans);
        (self.is_saved, self.is_paused) = (true, self.game.record().result.is_some());
        Ok(self.draw()?)
    }

    /// Shows each position in turn. On a terminal it waits between them, and any command ends it.
    fn replay(&mut self) -> Result<()> {
        let (record, last) = (self.game.record(), self.game.moves_played());
        ensure!(last > 0, "there is nothing to replay");
        let mut moves = 1;
        while moves < last {
            let position = record.position(moves);
            draw(&position, moves, &picture::state(&position))?;
            let prompt = format!("Replay {moves}/{last} (Enter: next, b: back, q: stop)> ");
            let line = if self.console.is_interactive() {
                self.console.read_line(&prompt)?
            } else {
                Some(String::new())
            };
            match line.as_deref().map(str::trim) {
                Some("") => moves += 1,
                Some("b") => moves = moves.saturating_sub(1),
                Some("q") | None => break,
                Some(command) => {
                    self.draw()?;
                    return self.obey(command);
                }
            }
        }
        Ok(self.draw()?)
    }
}

fn draw(position: &Position, moves: usize, state: &str) -> io::Result<()> {
    let last = position.stones().last().filter(|_| moves > 0);
    let played =
        last.map(|stone| format!("{moves}. {} played {}. ", stone.colour, position.size().name(stone.point)));
    let board = picture::board(position, output::text_style());
    output::print(format_args!("\n{board}{}{state}.", played.unwrap_or_default()))
}
