//! A client that, like Piskvork, reads stderr together with stdout.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

use fivefold::grid::{Point, Size};

use crate::common::{PATIENCE, PBRAIN};

/// A limit on time that no test outlasts, and a report of each iteration.
pub const AN_HOUR: &str = "INFO timeout_turn 3600000\nINFO show_detail 1";
/// Outside any book, and far from decided.
pub const QUIET: &str = "b2d3c5e2";

pub struct Client {
    process: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    /// The commentary that has been passed over.
    pub commentary: Vec<String>,
}

impl Client {
    pub fn new() -> Self {
        Self::of(Command::new(PBRAIN))
    }

    pub fn of(mut command: Command) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        let mut process = command
            .arg("--force-utf8")
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { input: process.stdin.take(), process, lines, commentary: Vec::new() }
    }

    /// A Gomocup engine on 15x15, after these further lines.
    pub fn started(lines: &str) -> Self {
        let mut client = Self::new();
        client.send("START 15").expect("OK");
        client.send(lines);
        client
    }

    pub fn write(&mut self, bytes: &[u8]) -> &mut Self {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
        self
    }

    pub fn send(&mut self, lines: &str) -> &mut Self {
        self.write(format!("{lines}\r\n").as_bytes())
    }

    /// Sends a game on 15x15 as the block of `command`.
    pub fn board(&mut self, command: &str, moves: &str) -> &mut Self {
        let points = Size::default().parse_points(moves).unwrap();
        let line = |(ply, point)| format!("{point},{}\n", 1 + (points.len() - ply) % 2);
        let lines: String = points.iter().enumerate().map(line).collect();
        self.send(&format!("{command}\n{lines}DONE"))
    }

    /// The next line must match `pattern`, in which `*` is any text. Other commentary may come first.
    #[track_caller]
    pub fn expect(&mut self, pattern: &str) -> String {
        loop {
            let line = self.lines.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{pattern}: {error}"));
            if matches(pattern, &line) && is_commentary(pattern) == is_commentary(&line) {
                return line;
            }
            assert!(is_commentary(&line), "wanted '{pattern}', got '{line}'");
            self.commentary.push(line);
        }
    }

    #[track_caller]
    pub fn expect_move(&mut self) -> Point {
        let line = self.expect("*,*");
        let (x, y) = line.split_once(',').unwrap();
        Point::new(x.parse().unwrap(), y.parse().unwrap())
    }

    /// The search must go on, without an answer, to a depth that one which was stopped at its start does not reach.
    /// Gomocup reports its iterations only with `show_detail`.
    #[track_caller]
    pub fn expect_searching(&mut self) -> &mut Self {
        loop {
            let line = self.lines.recv_timeout(PATIENCE).unwrap();
            assert!(is_commentary(&line), "the search ended early with '{line}'");
            if line.starts_with("MESSAGE depth 9-") || line.starts_with("info depth 9 ") {
                return self;
            }
        }
    }

    pub fn close(&mut self) -> &mut Self {
        self.input = None;
        self
    }

    /// The engine must exit, with nothing more to answer.
    #[track_caller]
    pub fn expect_exit(&mut self) {
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => assert!(is_commentary(&line), "a stray line: {line}"),
                Err(error) => break assert_eq!(error, RecvTimeoutError::Disconnected),
            }
        }
        assert!(self.process.wait().unwrap().success());
    }

    #[cfg(target_os = "linux")]
    pub fn peak_bytes(&self) -> u64 {
        let process = procfs::process::Process::new(self.process.id() as i32).unwrap();
        process.status().unwrap().vmhwm.unwrap() * 1024
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn is_commentary(line: &str) -> bool {
    ["MESSAGE ", "INFO ", "info "].iter().any(|prefix| line.starts_with(prefix))
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(head).is_some_and(|text| (0..=text.len()).any(|skip| matches(rest, &text[skip..])))
}
