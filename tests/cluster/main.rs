//! `fivefold cluster`. `scripts/test-slurm` tests it on a real Slurm.

mod input;
mod shards;
#[cfg(unix)]
mod slurm;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_fivefold");

/// A folder to work in. Its `bin` is all of the `PATH`, so no test can reach a real Slurm.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("PATH", self.path("bin"));
        command
    }

    /// `line` is split as a shell would split it.
    fn fivefold(&self, line: &str) -> Command {
        let mut command = self.command(PROGRAM);
        command.args(shlex::split(line).unwrap());
        command
    }

    #[track_caller]
    fn output(&self, line: &str) -> String {
        String::from_utf8(self.fivefold(line).assert().success().get_output().stdout.clone()).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(self.output(line).lines().last().unwrap()).unwrap()
    }

    /// Returns what the command printed before it failed.
    #[track_caller]
    fn fails(&self, line: &str, naming: &str) -> String {
        let output = self.fivefold(line).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)) && stderr.contains(naming), "{line}: {stderr}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn run_unfinished(&self, folder: &str) {
        for shard in self.output(&format!("cluster unfinished {folder}")).lines() {
            self.output(&format!("cluster run {folder} {shard} --cores 1"));
        }
    }
}
