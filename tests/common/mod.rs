//! Runs the real binaries, each test in a folder of its own.
//!
//! A test target takes it in with `#[path = "../common/mod.rs"] mod common;`.

#![allow(dead_code, reason = "each test target uses a part of it")]

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;
use tempfile::TempDir;

pub const FIVEFOLD: &str = env!("CARGO_BIN_EXE_fivefold");
pub const PBRAIN: &str = env!("CARGO_BIN_EXE_pbrain-fivefold");

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A folder to run commands in. A command's `line` is split as a shell would split it.
pub struct Folder {
    root: TempDir,
    subcommand: Option<&'static str>,
    environment: Vec<(&'static str, OsString)>,
    add_defaults: fn(&mut Vec<String>),
}

impl Folder {
    pub fn new() -> Self {
        let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        Self { root, subcommand: None, environment: Vec::new(), add_defaults: |_| {} }
    }

    /// A folder in which every line starts with `subcommand`.
    pub fn for_subcommand(subcommand: &'static str) -> Self {
        Self { subcommand: Some(subcommand), ..Self::new() }
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    /// Copies in a [`fixture`], under its file name.
    pub fn with_fixture(self, name: &str) -> Self {
        self.with(name.rsplit('/').next().unwrap(), fs::read(fixture(name)).unwrap())
    }

    pub fn with_env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.environment.push((name, value.into()));
        self
    }

    /// `add_defaults` may change the words of each line.
    pub fn with_defaults(self, add_defaults: fn(&mut Vec<String>)) -> Self {
        Self { add_defaults, ..self }
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    #[track_caller]
    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// It links, since Linux may refuse to run a fresh copy while another test's child still has it open.
    /// Windows gets a copy, since it may refuse to delete a link to a program that another test is running.
    pub fn install(&self, program: impl AsRef<Path>, name: &str) {
        if cfg!(windows) {
            fs::copy(program, self.path(name)).unwrap();
        } else {
            fs::hard_link(program, self.path(name)).unwrap();
        }
    }

    /// Any program, set to run here.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).envs(self.environment.iter().cloned());
        command
    }

    /// `fivefold`, for a test that spawns it or connects its streams.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(FIVEFOLD);
        let mut words = shlex::split(line).unwrap();
        (self.add_defaults)(&mut words);
        command.args(self.subcommand).args(words);
        command
    }

    /// Runs a command that may succeed or fail.
    pub fn attempt(&self, line: &str) -> Finished {
        Finished::of(self.command(line))
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Finished {
        self.attempt(line).with_status(0)
    }

    #[track_caller]
    pub fn run_with_input(&self, line: &str, input: impl Into<Vec<u8>>) -> Finished {
        Finished::after_input(self.command(line), input).with_status(0)
    }

    /// Adds `--json`, and returns the result, which is the last line.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }

    /// Adds `--json`, and returns every line.
    #[track_caller]
    pub fn json_lines(&self, line: &str) -> Vec<Value> {
        self.run(&format!("{line} --json")).json_lines()
    }

    /// The command must end with status 1 and say `message`, whatever it printed first.
    #[track_caller]
    pub fn fails(&self, line: &str, message: &str) -> Finished {
        self.attempt(line).with_status(1).saying(message)
    }

    /// The command must end with status 1, say `message`, and print no result.
    #[track_caller]
    pub fn refuses(&self, line: &str, message: &str) {
        assert_eq!(self.fails(line, message).stdout, "", "{line}");
    }

    /// Like [`Self::refuses`], for a mistake in the arguments, which has status 2.
    #[track_caller]
    pub fn refuses_usage(&self, line: &str, message: &str) {
        assert_eq!(self.attempt(line).with_status(2).saying(message).stdout, "", "{line}");
    }
}

/// A process that has ended.
#[derive(Debug)]
pub struct Finished {
    /// None if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// What was run, for the message of a failed test.
    command: String,
}

impl Finished {
    pub fn of(mut command: Command) -> Self {
        Self::new(format!("{command:?}"), command.output().unwrap())
    }

    pub fn after_input(command: Command, input: impl Into<Vec<u8>>) -> Self {
        let name = format!("{command:?}");
        Self::new(name, assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap())
    }

    fn new(command: String, output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr, command }
    }

    #[track_caller]
    pub fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}{}", self.command, self.stdout, self.stderr);
        self
    }

    /// Its stderr must hold `message`.
    #[track_caller]
    pub fn saying(self, message: &str) -> Self {
        assert!(self.stderr.contains(message), "{} did not say {message:?}:\n{}", self.command, self.stderr);
        self
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        self.json_lines().pop().expect("there is a result")
    }
}

/// For a child that the test spawned itself.
impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        Self::new("the child".to_owned(), output)
    }
}

/// The path of a file under `tests/fixtures`, such as `records/game.sgf`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub fn wait_until(mut is_true: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_true() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}
