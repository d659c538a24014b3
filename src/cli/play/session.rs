//! The dialogue between the person and the game.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::arguments::{opening_arguments, position_arguments};
use super::command::{Command, HELP};
use super::console::Console;
use crate::cli::claims::{Claims, Force, Kind};
use crate::cli::convert::report_losses;
use crate::cli::{analyse, opening, output, position, solve};
use crate::engine::{Choice, Engine, Limits, Strength};
use crate::game::Position;
use crate::game::opening::Action;
use crate::play::{AtStake, GameFiles, HumanGame, HumanSides, OpeningPlay, Saving, TurnError};
use crate::preparation::{decide, opening_choices};
use crate::prover::{self, Method};
use crate::record::{Format, picture};

const STOPPED: &str = "\nThe engine has stopped.";
/// `solve` may take the time of this many moves.
const SOLVING_MOVES: u32 = 10;

pub struct PlayOptions {
    pub reading: position::ReadOptions,
    pub time: Duration,
    pub strength: Strength,
    pub force: bool,
}

pub struct Session {
    game: HumanGame,
    files: GameFiles,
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
        game: HumanGame,
        files: GameFiles,
        engine: Engine,
        options: PlayOptions,
        console: Console,
    ) -> Self {
        Self {
            is_paused: game.live().record().result.is_some(),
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
            if self.game.is_engine_to_move() && !self.is_paused {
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

    fn prompt(&self) -> String {
        match self.game.live().outcome() {
            Some(_) => "Game over> ".to_owned(),
            None if self.game.is_engine_to_move() => "Paused (Enter goes on)> ".to_owned(),
            None if self.game.unfinished_opening().is_some() => "Opening> ".to_owned(),
            None => format!("{}> ", self.game.colour()),
        }
    }

    /// How to get back a game that is not saved.
    fn resume_hint(&self) -> Option<String> {
        let PlayOptions { time, strength, .. } = self.options;
        let (position, side) = match self.game.unfinished_opening() {
            Some(OpeningPlay { opening, humans_at_start }) => {
                (opening_arguments(opening), humans_at_start.name())
            }
            None => (position_arguments(&self.game.live().position()), self.game.humans().name()),
        };
        let time = time.as_millis();
        (!self.is_saved && self.game.live().moves_played() > 0).then(|| {
            format!("To return to this game: fivefold play {position} --side {side} --time {time}ms --strength {strength}")
        })
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        if let Some(actions) = self.game.unfinished_opening().and_then(|play| play.read(line)) {
            return self.act(&actions);
        }
        match Command::parse(line, self.game.live().size())? {
            Command::Continue => self.is_paused = false,
            Command::Play(point) => self.change(|game| game.play(point, None))?,
            Command::Undo => self.step(HumanGame::undo)?,
            Command::Redo => self.step(HumanGame::redo)?,
            Command::Hint => self.hint()?,
            Command::Analyse(lines) => self.analyse(lines)?,
            Command::Solve => self.solve()?,
            Command::Go => self.engine_move()?,
            Command::Pass => self.change(HumanGame::pass)?,
            Command::Resign => self.change(HumanGame::resign)?,
            Command::Save { path, force } => self.save(&path, force || self.options.force)?,
            Command::Load { path, game, moves } => self.load(&path, game, moves)?,
            Command::Board => self.draw()?,
            Command::New => self.start(self.game.restarted(), None, None)?,
            Command::Help => output::print(HELP)?,
            Command::Replay => self.replay()?,
            Command::Quit => self.is_leaving = true,
        }
        Ok(())
    }

    fn draw(&self) -> io::Result<()> {
        let position = self.game.live().position();
        if let Some(play) = self.game.unfinished_opening() {
            let board = picture::board_with_offers(&position, play.opening.offers(), output::text_style());
            return output::print(format_args!("\n{board}{}", play.state()));
        }
        let is_agreed_end = self.game.live().outcome().is_some() && position.outcome().is_none();
        let result = is_agreed_end.then(|| picture::result(&self.game.live().record())).flatten();
        draw(&position, self.game.live().moves_played(), &result.unwrap_or_else(|| picture::state(&position)))
    }

    /// Makes a move of some kind, and shows the result.
    fn change(&mut self, change: impl FnOnce(&mut HumanGame) -> Result<(), TurnError>) -> Result<()> {
        change(&mut self.game)?;
        (self.is_saved, self.is_paused) = (false, false);
        Ok(self.draw()?)
    }

    fn act(&mut self, actions: &[Action]) -> Result<()> {
        output::print(self.game.act(actions)?)?;
        self.change(|_| Ok(()))
    }

    /// Undoes or redoes. An engine that plays itself then waits, or it would play the move again at once.
    fn step(&mut self, step: fn(&mut HumanGame) -> Result<(), TurnError>) -> Result<()> {
        step(&mut self.game)?;
        self.is_paused = self.game.humans() == HumanSides::None;
        Ok(self.draw()?)
    }

    /// The engine's decision at this step of an opening, unless Ctrl-C stopped the search.
    fn decide(&mut self) -> Option<Vec<Action>> {
        self.engine.set_strength(self.options.strength);
        let (opening, limits) =
            (&self.game.unfinished_opening()?.opening, Limits::move_time(self.options.time));
        self.console.interruptible(|stop| Some(decide(&mut self.engine, opening, &limits, stop)))
    }

    /// There is no choice if Ctrl-C stopped the search.
    fn think(&mut self, strength: Strength, analysing: bool) -> Result<Option<Choice>> {
        self.game.check_in_play()?;
        self.engine.set_strength(strength);
        let (position, limits) =
            (self.game.live().position(), Limits { analysing, ..Limits::move_time(self.options.time) });
        Ok(self.console.interruptible(|stop| self.engine.choose_with(&position, &limits, stop, |_| {})))
    }

    fn engine_move(&mut self) -> Result<()> {
        if self.game.unfinished_opening().is_some() {
            if let Some(actions) = self.decide() {
                return self.act(&actions);
            }
        } else if let Some(choice) = self.think(self.options.strength, false)? {
            let time = if let Choice::Search(report) = &choice { Some(report.elapsed) } else { None };
            return self.change(|game| game.play(choice.point(), time));
        }
        self.is_paused = true;
        Ok(output::print("\nThe engine has stopped. Type go to let it play.")?)
    }

    fn analyse(&mut self, lines: usize) -> Result<()> {
        if self.game.unfinished_opening().is_some() {
            return self.rank_choices(lines);
        }
        self.game.check_in_play()?;
        self.engine.set_strength(Strength::FULL);
        let (position, limits) = (
            self.game.live().position(),
            Limits { lines, analysing: true, ..Limits::move_time(self.options.time) },
        );
        let report =
            self.console.interruptible(|stop| analyse::search(&mut self.engine, &position, &limits, stop));
        Ok(output::print(analyse::to_text(position.size(), &report.context(STOPPED)?, "Best"))?)
    }

    fn solve(&mut self) -> Result<()> {
        self.game.check_in_play()?;
        let (position, method) = (self.game.live().position(), Method::default());
        let limits =
            prover::Limits { time: Some(self.options.time * SOLVING_MOVES), ..prover::Limits::default() };
        let solution =
            self.console.interruptible(|stop| Some(prover::solve_with(&position, method, &limits, stop)));
        Ok(output::print(solve::describe(&position, method, &solution.context(STOPPED)?.answer)?)?)
    }

    /// Shows so many `lines` of an opening's choices, or with 0 the usual number.
    fn rank_choices(&mut self, lines: usize) -> Result<()> {
        self.engine.set_strength(Strength::FULL);
        let stage = &self.game.unfinished_opening().ok_or(TurnError::NoOpening)?.opening;
        let limits = Limits { lines, ..Limits::move_time(self.options.time) };
        let rank = |stop: &_| Some(opening_choices(&mut self.engine, stage, &limits, stop));
        let choices = self.console.interruptible(rank).context(STOPPED)?;
        Ok(output::print(opening::table(&choices, stage.position().size()))?)
    }

    fn hint(&mut self) -> Result<()> {
        if self.game.unfinished_opening().is_some() {
            return self.rank_choices(0);
        }
        let choice = self.think(Strength::FULL, true)?.context(STOPPED)?;
        let mut hint = format!("Hint: {}", self.game.live().size().name(choice.point()));
        hint.extend(
            choice
                .score()
                .map(|score| format!(", with winning chances of {:.0}%", 100.0 * score.winning_chance())),
        );
        Ok(output::print(hint)?)
    }

    fn save(&mut self, path: &Path, force: bool) -> Result<()> {
        let (name, format) =
            (path.display(), Format::from_path(path).with_context(|| path.display().to_string())?);
        // Whether an existing file may be replaced is decided below, where a person can be asked.
        let file = Claims::default().with(Force { force: true }).replace(path, Kind::Games)?;
        let (written, index) = match self.files.plan(self.game.live(), path, format) {
            Saving::Needless(index) => {
                self.is_saved = true;
                return Ok(output::print(format_args!(
                    "{name} has these moves already, in game {}",
                    index + 1
                ))?);
            }
            Saving::Addition(written, index) => (written, Some(index)),
            Saving::Replacement(written, at_stake) => {
                self.allow_replacing(path, at_stake, force)?;
                (written, None)
            }
        };
        file.write(written.text)?;
        report_losses(format, written.losses);
        self.files.note_game(path, index);
        self.is_saved = true;
        let place = index.map(|index| format!(", as game {}", index + 1)).unwrap_or_default();
        Ok(output::print(format_args!("Saved {name}{place}"))?)
    }

    fn allow_replacing(&mut self, path: &Path, at_stake: AtStake, force: bool) -> Result<()> {
        let name = path.display();
        match at_stake {
            AtStake::Nothing => {}
            AtStake::OtherFile if force => {}
            _ if self.console.is_interactive() => {
                let question = format!("Replace {name}, and lose what it holds?");
                ensure!(self.console.confirm(&question)?, "Not saved: choose another name");
            }
            AtStake::LoadedFile => {
                bail!("saving would lose part of {name}, which was loaded: choose another name")
            }
            AtStake::OtherFile => {
                bail!("Not saved: {name} exists; choose another name, or add --force to replace it")
            }
        }
        Ok(())
    }

    fn load(&mut self, path: &Path, number: Option<NonZeroUsize>, moves: Option<usize>) -> Result<()> {
        let record = position::read_game(path, self.options.reading, number)?;
        let moves = position::moves_up_to(&record, moves)?;
        self.start(self.game.replaced_by(record, moves), Some(path), number)
    }

    /// Replaces the game by a new one, or by game `number` of a file.
    fn start(&mut self, game: HumanGame, path: Option<&Path>, number: Option<NonZeroUsize>) -> Result<()> {
        self.resume_hint().into_iter().for_each(output::note);
        self.files.start_game(path, number);
        (self.is_saved, self.is_paused) = (true, game.live().record().result.is_some());
        self.game = game;
        Ok(self.draw()?)
    }

    /// Shows each position in turn. On a terminal it waits between them, and any command ends it.
    fn replay(&mut self) -> Result<()> {
        let (record, last) = (self.game.live().record(), self.game.live().moves_played());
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
