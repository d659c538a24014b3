//! What the tests share.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use fivefold::grid::Size;
use fivefold::record::{Game, GameFile, Record};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;
use tempfile::TempDir;

/// Each holds the main line h8 i9 j7.
pub const FIXTURES: [&str; 5] = ["game.sgf", "game.psq", "game.lib", "game.txt", "game.pos"];

pub type Random = Xoshiro256PlusPlus;

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/records").join(name)).unwrap()
}

/// The games of a file that has no doubts about itself.
pub fn games(bytes: impl Into<Vec<u8>>) -> Vec<Game> {
    let file = GameFile::from_bytes(bytes.into()).unwrap();
    assert_eq!(file.warnings(), []);
    file.games(Size::default()).map(Result::unwrap).collect()
}

/// The one game of a faultless file.
pub fn clean(bytes: impl Into<Vec<u8>>) -> Record {
    let [game] = <[Game; 1]>::try_from(games(bytes)).unwrap();
    assert_eq!(game.warnings, []);
    game.record
}

pub fn main_line(record: &Record) -> String {
    record.moves().map(|(stone, _)| record.size().name(stone.point)).collect()
}

/// A folder in which to run the program.
pub struct Folder(TempDir);

/// What a run that succeeded printed.
pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = cargo_bin_cmd!("fivefold");
        command.current_dir(self.0.path()).args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Printed {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Printed {
        let output = self.command(arguments).write_stdin(input).assert().success().get_output().clone();
        Printed {
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The last line that the command prints with `--json`.
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(self.run(&format!("{arguments} --json")).out.lines().last().unwrap()).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, message: &str) {
        let assertion = self.command(arguments).assert().code(1);
        assert_holds(&String::from_utf8_lossy(&assertion.get_output().stderr), message);
    }
}

#[track_caller]
pub fn assert_holds(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}
