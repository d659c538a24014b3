//! The ways to name a position on the command line: a move string, a game file, or a set-up.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::options::BoardOptions;
use super::output;
use crate::game::{Colour, Position};
use crate::record::{GameFile, Record, text};

/// A damaged collection could have a warning for each of its games.
const MAX_WARNINGS: usize = 20;

#[derive(Clone, Debug, clap::Args)]
pub struct PositionArgs {
    /// A move string like h8i9j7, or a game file (- for standard input) [default: the empty board]
    #[arg(value_name = "POSITION", conflicts_with_all = ["black", "white"])]
    words: Vec<String>,
    /// Which game of the file, from 1
    #[arg(long, value_name = "N", requires = "words")]
    game: Option<NonZeroUsize>,
    /// The position after this many moves [default: all of them]
    #[arg(long = "move", value_name = "N", requires = "words")]
    moves: Option<usize>,
    /// Set up Black's stones, like "h8 i9"
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// Set up White's stones
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// The side to move: black or white [default: White if Black has more stones]
    #[arg(long, value_name = "SIDE", value_parser = parse_colour)]
    turn: Option<Colour>,
    #[command(flatten)]
    pub board: BoardOptions,
}

fn parse_colour(text: &str) -> Result<Colour, String> {
    match text.to_ascii_lowercase().as_str() {
        "black" | "b" => Ok(Colour::Black),
        "white" | "w" => Ok(Colour::White),
        _ => Err("write black or white".to_owned()),
    }
}

impl PositionArgs {
    /// The position that the arguments name. Of several games, the first is meant.
    pub fn position(&self) -> Result<Position> {
        self.position_in(&self.record()?)
    }

    /// The whole game that the arguments name.
    pub fn record(&self) -> Result<Record> {
        match self.file() {
            Some(path) => read_game(path, self.board, self.game),
            None => self.typed_record(),
        }
    }

    /// Hands `visit` each game that the arguments name, with its number. `--move` alone means the first game.
    pub fn for_each_record(&self, mut visit: impl FnMut(usize, Record) -> Result<()>) -> Result<()> {
        match self.file() {
            Some(path) => {
                for_each_game(path, self.board, self.game.or(self.moves.and(Some(NonZeroUsize::MIN))), visit)
            }
            None => visit(1, self.typed_record()?),
        }
    }

    /// A heading for a page about these games.
    pub fn title(&self) -> String {
        let name = self.file().and_then(Path::file_name).filter(|&name| name != "-");
        name.map_or("Gomoku".into(), |name| name.to_string_lossy().into_owned())
    }

    /// The position of `record` that `--move` and `--turn` name.
    pub fn position_in(&self, record: &Record) -> Result<Position> {
        let mut position = record.position(self.move_count(record)?);
        position.set_turn(self.turn.unwrap_or(position.turn()));
        Ok(position)
    }

    /// How many moves of `record` are meant.
    pub fn move_count(&self, record: &Record) -> Result<usize> {
        moves_up_to(record, self.moves)
    }

    /// The file that is named: a word that is a file's name, or that no move string could be.
    pub fn file(&self) -> Option<&Path> {
        let [word] = &self.words[..] else { return None };
        let looks_like_path = word == "-" || word.contains(['.', '/', '\\']);
        Some(Path::new(word)).filter(|path| looks_like_path || path.is_file())
    }

    fn typed_record(&self) -> Result<Record> {
        ensure!(self.game.is_none_or(|game| game.get() == 1), "--game needs a file of several games");
        let size = self.board.size();
        let mut record = if self.black.is_some() || self.white.is_some() {
            Record::from_setup(&self.setup()?)
        } else {
            let moves = size.parse_points(&self.words.join(" "));
            Record::from_moves(size, &moves.context("the position is neither a file nor a move string")?)?
        };
        record.rule = self.board.rule;
        Ok(record)
    }

    fn setup(&self) -> Result<Position> {
        let size = self.board.size();
        let mut position = Position::new(size, self.board.rule());
        let mut place = |names: &Option<String>, colour| -> Result<usize> {
            let points = size.parse_points(names.as_deref().unwrap_or_default())?;
            points.iter().try_for_each(|&point| position.place(point, colour))?;
            Ok(points.len())
        };
        let black = place(&self.black, Colour::Black).context("--black")?;
        let white = place(&self.white, Colour::White).context("--white")?;
        position.set_turn(self.turn.unwrap_or(if black > white { Colour::White } else { Colour::Black }));
        Ok(position)
    }
}

/// Checks a `--move` option, whose default is the end of the game.
pub fn moves_up_to(record: &Record, wanted: Option<usize>) -> Result<usize> {
    let length = record.moves().count();
    let wanted = wanted.unwrap_or(length);
    ensure!(wanted <= length, "--move {wanted}: the game has only {length} moves");
    Ok(wanted)
}

/// Reads a whole file, or standard input for `-`.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    let bytes = if path == Path::new("-") { text::read_all(io::stdin()) } else { text::read_file(path) };
    bytes.with_context(|| path.display().to_string())
}

/// Reads one game of a file, by default the first.
pub fn read_game(path: &Path, board: BoardOptions, number: Option<NonZeroUsize>) -> Result<Record> {
    let mut found = None;
    for_each_game(path, board, number.or(Some(NonZeroUsize::MIN)), |_, record| {
        found = Some(record);
        Ok(())
    })?;
    found.with_context(|| format!("{} holds no game", path.display()))
}

/// Hands `visit` each game of a file with its number, or `only` one, and prints the warnings.
///
/// A game that cannot be read is skipped with a warning, unless no game can be.
pub fn for_each_game(
    path: &Path,
    board: BoardOptions,
    only: Option<NonZeroUsize>,
    mut visit: impl FnMut(usize, Record) -> Result<()>,
) -> Result<()> {
    let name = path.display();
    let file = GameFile::from_bytes(read_input(path)?).with_context(|| name.to_string())?;
    let mut warnings = Warnings::default();
    file.warnings().iter().for_each(|problem| warnings.add(format!("{name}: {problem}")));
    let (mut count, mut visited) = (0, 0);
    let mut games = file.games(board.size()).take(only.map_or(usize::MAX, NonZeroUsize::get)).peekable();
    while let Some(game) = games.next() {
        count += 1;
        let is_last = games.peek().is_none();
        if only.is_some_and(|only| only.get() != count) {
            continue;
        }
        let place = || if count == 1 && is_last { name.to_string() } else { format!("{name}, game {count}") };
        match game {
            Err(error) if is_last && visited == 0 => return Err(error).context(place()),
            Err(error) => warnings.add(format!("{}: {error}; the game is skipped", place())),
            Ok(mut game) => {
                game.warnings.iter().for_each(|problem| warnings.add(format!("{}: {problem}", place())));
                let size = game.record.size();
                if board.size.is_some_and(|wanted| wanted != size) {
                    warnings.add(format!("{}: --size is ignored, as the game's size is {size}", place()));
                }
                game.record.rule = board.rule.or(game.record.rule);
                visited += 1;
                visit(count, game.record)?;
            }
        }
    }
    if let (0, Some(only)) = (visited, only) {
        bail!("{name}: there is no game {only}, as the file holds {count}");
    }
    Ok(())
}

/// Prints the first few warnings, and when dropped, how many more there were.
#[derive(Default)]
struct Warnings(usize);

impl Warnings {
    fn add(&mut self, warning: String) {
        self.0 += 1;
        if self.0 <= MAX_WARNINGS {
            output::warn(warning);
        }
    }
}

impl Drop for Warnings {
    fn drop(&mut self) {
        if self.0 > MAX_WARNINGS {
            output::warn(format_args!("and {} more", self.0 - MAX_WARNINGS));
        }
    }
}
