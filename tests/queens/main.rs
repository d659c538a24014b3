//! The N-queens library and commands.

mod counts;
mod journals;
mod solutions;

use std::process::Output;

use assert_cmd::Command;
use serde_json::Value;

/// All solutions and those up to symmetry, from N=1: OEIS A000170 and A002562.
const PUBLISHED: [(u128, u128); 18] = [
    (1, 1),
    (0, 0),
    (0, 0),
    (2, 1),
    (10, 2),
    (4, 1),
    (40, 6),
    (92, 12),
    (352, 46),
    (724, 92),
    (2_680, 341),
    (14_200, 1_787),
    (73_712, 9_233),
    (365_596, 45_752),
    (2_279_184, 285_053),
    (14_772_512, 1_846_955),
    (95_815_104, 11_977_939),
    (666_090_624, 83_263_591),
];

const PROGRAM: &str = env!("CARGO_BIN_EXE_fivefold");

fn published(n: u32) -> u128 {
    PUBLISHED[n as usize - 1].0
}

/// A folder of its own in which to run `fivefold queens`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, words: &str) -> Output {
        Command::new(PROGRAM).current_dir(&self.0).arg("queens").args(words.split(' ')).output().unwrap()
    }

    /// The stdout and stderr of a command that succeeds.
    fn output(&self, words: &str) -> (String, String) {
        let output = self.run(words);
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{words}: {stderr}");
        (stdout, stderr)
    }

    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{words} --json")).0).unwrap()
    }

    fn solutions(&self, words: &str) -> u128 {
        self.json(words)["solutions"].as_str().unwrap().parse().unwrap()
    }

    #[track_caller]
    fn refuses(&self, words: &str, naming: &str) {
        let output = self.run(words);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{words}: {stderr}");
        assert!(stderr.contains(naming), "{words}: {stderr}");
    }
}
