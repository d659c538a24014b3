//! The dialogue between the person and the game.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::command::{Command, HELP};
use super::console::Console;
use super::files::Files;
use super::sides::HumanSides;
use super::take_up;
use crate::cli::{output, position};
use crate::engine::{Choice, Engine, Limits, Strength};
use crate::game::{Colour, Position};
use crate::grid::Point;
use crate::record::{LiveGame, Record, picture};

pub struct PlayOptions {
    pub reading: position::ReadOptions,
    pub humans: HumanSides,
    pub time: Duration,
    pub strength: Strength,
}

pub struct Session {
    game: LiveGame,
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
    pub fn new(game: LiveGame, files: Files, engine: Engine, options: PlayOptions, console: Console) -> Self {
        Self {
            is_paused: game.record().result.is_some(),
            game,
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

    fn is_engine_to_move(&self) -> bool {
        !self.options.humans.include(self.game.position().turn()) && self.game.outcome().is_none()
    }

    fn prompt(&self) -> String {
        match self.game.outcome() {
            Some(_) => "Game over> ".to_owned(),
            None if self.is_engine_to_move() => "Paused (Enter goes on)> ".to_owned(),
            None => format!("{}> ", self.game.position().turn()),
        }
    }

    /// How to get back a game that is not saved.
    fn resume_hint(&self) -> Option<String> {
        let PlayOptions { humans, time, strength, .. } = self.options;
        let (position, side, time) =
            (position_arguments(&self.game.position()), humans.name(), time.as_millis());
        (!self.is_saved && self.game.moves_played() > 0).then(|| {
            format!("To return to this game: fivefold play {position} --side {side} --time {time}ms --strength {strength}")
        })
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        match Command::parse(line, self.game.size())? {
            Command::Continue => self.is_paused = false,
            Command::Play(point) => self.play(point, None)?,
            Command::Undo => self.step(HumanSides::undo, "there is nothing to undo")?,
            Command::Redo => self.step(HumanSides::redo, "there is nothing to redo")?,
            Command::Hint => self.hint()?,
            Command::Go => self.engine_move()?,
            Command::Save(path) => self.save(&path)?,
            Command::Load { path, game, moves } => self.load(&path, game, moves)?,
            Command::Board => self.draw()?,
            Command::New => {
                self.files.start_game(None, None);
                self.start(Record::new(self.game.size()), 0)?;
            }
            Command::Help => output::print(HELP)?,
            Command::Replay => self.replay()?,
            Command::Quit => self.is_leaving = true,
        }
        Ok(())
    }

    fn draw(&self) -> io::Result<()> {
        draw(&self.game.position(), self.game.moves_played())
    }

    fn check_in_play(&self) -> Result<()> {
        ensure!(self.game.outcome().is_none(), "the game is over: try undo, save, replay, new or quit");
        Ok(())
    }

    fn play(&mut self, point: Point, time: Option<Duration>) -> Result<()> {
        self.check_in_play()?;
        self.game.play(point)?.time = time;
        (self.is_saved, self.is_paused) = (false, false);
        Ok(self.draw()?)
    }

    fn step(&mut self, step: fn(HumanSides, &mut LiveGame) -> bool, refusal: &'static str) -> Result<()> {
        ensure!(step(self.options.humans, &mut self.game), refusal);
        self.is_paused = self.options.humans == HumanSides::None;
        Ok(self.draw()?)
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
        let Some(choice) = self.think(self.options.strength, false)? else {
            self.is_paused = true;
            return Ok(output::print("\nThe engine has stopped. Type go to let it play.")?);
        };
        let time = if let Choice::Search(report) = &choice { Some(report.elapsed) } else { None };
        self.play(choice.point(), time)
    }

    fn hint(&mut self) -> Result<()> {
        let choice = self.think(Strength::FULL, true)?.context("\nThe engine has stopped.")?;
        let mut hint = format!("Hint: {}", self.game.size().name(choice.point()));
        hint.extend(
            choice
                .score()
                .map(|score| format!(", with winning chances of {:.0}%", 100.0 * score.winning_chance())),
        );
        Ok(output::print(hint)?)
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        let message = self.files.save(path, &self.game, &mut self.console)?;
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
        self.game = take_up(record, moves, self.options.humans);
        (self.is_saved, self.is_paused) = (true, self.game.record().result.is_some());
        Ok(self.draw()?)
    }

    /// Shows each position in turn. On a terminal it waits between them, and any command ends it.
    fn replay(&mut self) -> Result<()> {
        let (record, last) = (self.game.record(), self.game.moves_played());
        ensure!(last > 0, "there is nothing to replay");
        let mut moves = 1;
        while moves < last {
            draw(&record.position(moves), moves)?;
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

fn draw(position: &Position, moves: usize) -> io::Result<()> {
    let last = position.stones().last().filter(|_| moves > 0);
    let played =
        last.map(|stone| format!("{moves}. {} played {}. ", stone.colour, position.size().name(stone.point)));
    let (board, state) = (picture::board(position, output::text_style()), picture::state(position));
    output::print(format_args!("\n{board}{}{state}.", played.unwrap_or_default()))
}

/// The arguments that name `position` on the command line.
fn position_arguments(position: &Position) -> String {
    let (size, rule) = (position.size(), position.rule());
    let points = |wanted: &[Colour]| -> Vec<Point> {
        let stones = position.stones().iter().filter(|stone| wanted.contains(&stone.colour));
        stones.map(|stone| stone.point).collect()
    };
    let names = |wanted: &[Colour]| size.names(&points(wanted)).concat();
    let stones = if Position::from_moves(size, rule, &points(&Colour::ALL)).as_ref() == Ok(position) {
        names(&Colour::ALL)
    } else {
        let [black, white] = Colour::ALL.map(|colour| names(&[colour]));
        format!("--black={black} --white={white} --turn {}", position.turn())
    };
    format!("{stones} --rule {rule} --size {size}")
}
