//! What the tests of matches add to the common harness.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;

use crate::common::{Finished, Folder, PATIENCE, PBRAIN};

/// Cargo does not build examples for a single test target, so this one is compiled here.
static FAULTY_ENGINE: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = format!("faulty_engine{}", env::consts::EXE_SUFFIX);
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (draft, program) = (scratch.path().join(&name), scratch.path().with_file_name(&name));
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "examples/faulty_engine.rs", "-o"]).arg(&draft);
    Finished::of(rustc).with_status(0);
    fs::rename(draft, &program).unwrap();
    program
});

/// A folder for `fivefold match`, [with engines](with_engines).
pub fn match_folder() -> Folder {
    with_engines(Folder::for_subcommand("match"))
}

/// Adds the engines `faulty_engine` and `pbrain-fivefold`, and `centre.txt`, a list of one opening.
pub fn with_engines(folder: Folder) -> Folder {
    folder.write("centre.txt", "0,0\n");
    for program in [faulty_engine(), Path::new(PBRAIN)] {
        folder.install(program, program.file_name().unwrap().to_str().unwrap());
    }
    folder.with_defaults(be_patient)
}

/// Only a hang makes an engine late, unless the test sets a limit of its own.
fn be_patient(words: &mut Vec<String>) {
    for option in ["--tolerance", "--startup"].map(String::from) {
        if words.iter().any(|word| word == "--engine") && !words.contains(&option) {
            words.extend([option, format!("{}s", PATIENCE.as_secs())]);
        }
    }
}

/// For a test in which the runner waits out a time limit, but the engine must have spoken before it.
///
/// Calls `attempt` with ever more seconds, until `was_heard` in its result.
pub fn in_enough_time<T>(attempt: impl Fn(f64) -> T, was_heard: impl Fn(&T) -> bool) -> T {
    let mut results = [0.2, 1.0, 5.0, PATIENCE.as_secs_f64()].into_iter().map(attempt);
    results.find(was_heard).expect("the engine was never heard")
}

pub trait Play {
    /// Plays a match that must succeed.
    fn play(&self, line: &str) -> Played;
}

impl Play for Folder {
    #[track_caller]
    fn play(&self, line: &str) -> Played {
        self.run(&format!("--json {line}")).into()
    }
}

pub fn faulty_engine() -> &'static Path {
    &FAULTY_ENGINE
}

pub struct Played {
    /// In the order of their numbers.
    pub games: Vec<Value>,
    pub result: Value,
    pub stderr: String,
}

impl From<Finished> for Played {
    fn from(run: Finished) -> Self {
        let mut games = run.json_lines();
        let result = games.pop().unwrap();
        games.sort_by_key(|game| game["game"].as_u64());
        Self { games, result, stderr: run.stderr }
    }
}

impl Played {
    /// Each engine's wins, draws and losses.
    pub fn scores(&self) -> Vec<[u64; 3]> {
        let engines = self.result["engines"].as_array().unwrap().iter();
        engines.map(|engine| ["wins", "draws", "losses"].map(|key| engine[key].as_u64().unwrap())).collect()
    }

    /// The text under `key` in each game.
    pub fn each(&self, key: &str) -> Vec<&str> {
        self.games.iter().map(|game| game[key].as_str().unwrap_or_default()).collect()
    }

    pub fn moves(&self) -> Vec<Vec<String>> {
        self.games.iter().map(|game| serde_json::from_value(game["moves"].clone()).unwrap()).collect()
    }
}
