//! Runs matches, each in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use tempfile::TempDir;

/// Cargo does not build examples for a single test target, so this one is compiled here.
static FAULTY_ENGINE: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = format!("faulty_engine{}", env::consts::EXE_SUFFIX);
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (draft, program) = (scratch.path().join(&name), scratch.path().with_file_name(&name));
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "examples/faulty_engine.rs", "-o"]).arg(&draft).assert().success();
    fs::rename(draft, &program).unwrap();
    program
});

pub struct Desk(TempDir);

impl Desk {
    /// An empty folder, but for `centre.txt`, a list of one opening.
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        desk.write("centre.txt", "0,0\n");
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// It links, since Linux may refuse to run a fresh copy while another test's child still has it open.
    /// Windows gets a copy, since it may refuse to delete a link to a program that another test is running.
    pub fn install(&self, program: &Path, name: &str) {
        if cfg!(windows) {
            fs::copy(program, self.path(name)).unwrap();
        } else {
            fs::hard_link(program, self.path(name)).unwrap();
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` is split as a shell would. In it, FAULTY and FIVEFOLD stand for those engines' paths.
    pub fn command(&self, arguments: &str) -> Command {
        let fivefold = env!("CARGO_BIN_EXE_fivefold");
        let quoted = |path: &Path| format!("'{}'", path.display());
        let expand = |word: String| {
            word.replace("FAULTY", &quoted(faulty_engine())).replace("FIVEFOLD", &quoted(Path::new(fivefold)))
        };
        let mut command = Command::new(fivefold);
        command
            .current_dir(&self.0)
            .arg("match")
            .args(shlex::split(arguments).unwrap().into_iter().map(expand));
        command
    }

    pub fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    pub fn play(&self, arguments: &str) -> Played {
        Played::from(&self.run(&format!("--json {arguments}")).success())
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, naming: &str) {
        let run = self.run(arguments);
        assert!(matches!(run.get_output().status.code(), Some(1 | 2)), "{arguments}");
        assert_holds(&stderr(&run), naming);
        run.stdout("");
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

impl From<&Assert> for Played {
    fn from(run: &Assert) -> Self {
        let mut games: Vec<Value> =
            stdout(run).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let result = games.pop().unwrap();
        games.sort_by_key(|game| game["game"].as_u64());
        Self { games, result, stderr: stderr(run) }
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

pub fn stdout(run: &Assert) -> String {
    String::from_utf8_lossy(&run.get_output().stdout).into()
}

pub fn stderr(run: &Assert) -> String {
    String::from_utf8_lossy(&run.get_output().stderr).into()
}

#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub fn wait_until(mut is_true: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_true() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(5));
    }
}
