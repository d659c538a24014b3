//! The search's promises, and the commands that measure and train it.

mod allocation;
mod bench;
mod training;

use std::path::Path;

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

/// `fivefold` with the given words, run in `folder`.
fn fivefold(folder: &Path, words: &str) -> Command {
    let mut command = cargo_bin_cmd!("fivefold");
    command.current_dir(folder).args(words.split(' '));
    command
}

fn json_lines(folder: &Path, words: &str) -> Vec<Value> {
    let done = fivefold(folder, words).arg("--json").assert().success();
    serde_json::Deserializer::from_slice(&done.get_output().stdout).into_iter().map(Result::unwrap).collect()
}

#[track_caller]
fn assert_refused(folder: &Path, words: &str, naming: &str) {
    let done = fivefold(folder, words).assert().code(1);
    let message = String::from_utf8_lossy(&done.get_output().stderr);
    assert!(message.contains(naming), "{message}");
}
