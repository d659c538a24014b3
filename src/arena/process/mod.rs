//! An engine's process, held at arm's length.
//!
//! A thread serves each of its three streams, so the referee never touches a pipe: it only waits, with a deadline, on a
//! queue of replies. Every line and every queue is bounded. Dropping a [`Process`] ends it and all that it started.

mod lines;
mod program;
mod transcript;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::io::{self, Read, Write};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

pub use lines::excerpt;
pub use program::checksum;
pub use transcript::{Channel, Transcript};

use super::game::Failure;
use super::{ArenaError, Cause, Entrant};
use transcript::Stream;
use tree::Tree;

/// The most messages that wait in either direction.
const QUEUE_LENGTH: usize = 64;
/// How often a wait looks up to check on the match and on the engine's memory.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// A wait that oversleeps by this much shows that the runner was suspended, as by Ctrl-Z.
const LONGEST_STALL: Duration = Duration::from_secs(1);
/// How long an engine has to exit by itself. Gomocup's judge allows the same.
const EXIT_GRACE: Duration = Duration::from_millis(500);
const EXIT_POLL: Duration = Duration::from_micros(500);

/// What a protocol's lines mean to the process that carries them.
pub trait Reply: Sized + Send + 'static {
    /// The command that asks an engine to exit.
    const QUIT: &str;

    /// `None` is chatter, which is never queued, so that no amount of it can hold up a move.
    fn parse(line: &str) -> Option<Self>;
}

pub struct Process<'a, R: Reply> {
    child: Child,
    tree: Tree,
    commands: SyncSender<String>,
    replies: Receiver<R>,
    stderr: JoinHandle<()>,
    last_words: Arc<Mutex<String>>,
    channel: Channel,
    memory_limit: Option<u64>,
    stop: &'a AtomicBool,
    /// It has failed, so there is no point in asking it to exit.
    broken: bool,
}

impl<'a, R: Reply> Process<'a, R> {
    pub fn spawn(entrant: &Entrant, channel: Channel, stop: &'a AtomicBool) -> Result<Self, Failure> {
        Self::try_spawn(entrant, channel, stop).map_err(|source| {
            Failure::Fatal(ArenaError::Launch { command: entrant.command.join(" "), source })
        })
    }

    fn try_spawn(entrant: &Entrant, channel: Channel, stop: &'a AtomicBool) -> io::Result<Self> {
        let mut command = program::command(entrant)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, tree) = Tree::spawn(&mut command)?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        let last_words = Arc::default();
        Ok(Self {
            commands: feed(stdin)?,
            replies: listen(stdout, channel.clone())?,
            stderr: drain(stderr, channel.clone(), Arc::clone(&last_words))?,
            child,
            tree,
            last_words,
            channel,
            memory_limit: entrant.memory,
            stop,
            broken: false,
        })
    }

    /// Sends lines that call for no reply. An engine that does not read them will miss its next deadline.
    pub fn tell(&self, mut lines: String) {
        lines.lines().for_each(|line| self.channel.record(Stream::Stdin, line));
        lines.push('\n');
        let _ = self.commands.try_send(lines);
    }

    /// Sends lines that call for a reply. What the engine said earlier cannot be that reply, and is dropped.
    pub fn ask(&self, lines: String) {
        self.replies.try_iter().take(QUEUE_LENGTH + 1).for_each(drop);
        self.tell(lines);
    }

    /// The next reply, or `None` once `deadline` has passed.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<R>, Failure> {
        loop {
            let now = Instant::now();
            let Some(wait) = deadline.checked_duration_since(now) else { return Ok(None) };
            let received = self.replies.recv_timeout(wait.min(WATCH_INTERVAL));
            // This comes first, since the signal that stops the match may also have reached the engine.
            if self.stop.load(Ordering::Relaxed) || now.elapsed() > LONGEST_STALL {
                self.broken = true;
                return Err(Failure::Abandoned);
            }
            self.check_memory()?;
            match received {
                Ok(reply) => return Ok(Some(reply)),
                Err(RecvTimeoutError::Timeout) if self.is_running() => {}
                // A program that it started may hold the pipe open, and be the real engine.
                Err(RecvTimeoutError::Timeout) if self.left_in_good_order() => {}
                Err(_) => return Err(self.crash()),
            }
        }
    }

    /// Gives up on the engine.
    pub fn forfeit(&mut self, cause: Cause, detail: String) -> Failure {
        self.broken = true;
        Failure::Forfeit(cause, detail)
    }

    /// Gives up on an engine that has not sent `awaited` within `patience`.
    pub fn timeout(&mut self, awaited: &str, patience: Duration) -> Failure {
        self.forfeit(Cause::Timeout, format!("no {awaited} within {} ms", patience.as_millis()))
    }

    fn crash(&mut self) -> Failure {
        wait_until(|| !self.is_running() && self.stderr.is_finished());
        let status = self.child.try_wait().ok().flatten();
        let mut detail = status.map_or("it closed its output".into(), |status| status.to_string());
        let last_words = excerpt(&self.last_words.lock().unwrap_or_else(PoisonError::into_inner));
        if !last_words.is_empty() {
            detail += &format!(", after \"{last_words}\"");
        }
        self.forfeit(Cause::Crash, detail)
    }

    fn check_memory(&mut self) -> Result<(), Failure> {
        match self.memory_limit.and_then(|limit| Some((self.tree.memory()?, limit))) {
            Some((used, limit)) if used > limit => {
                let detail = format!("{} used, {} allowed", ByteSize(used), ByteSize(limit));
                Err(self.forfeit(Cause::Memory, detail))
            }
            _ => Ok(()),
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    fn left_in_good_order(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(status)) if status.success())
    }
}

impl<R: Reply> Drop for Process<'_, R> {
    fn drop(&mut self) {
        if !self.broken {
            self.tell(R::QUIT.into());
            wait_until(|| !self.is_running());
        }
        // The pipes close with the process, which ends their threads. The tree is dropped next, and ends the rest.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < EXIT_GRACE {
        thread::sleep(EXIT_POLL);
    }
}

fn feed(mut stdin: impl Write + Send + 'static) -> io::Result<SyncSender<String>> {
    let (sender, commands) = mpsc::sync_channel::<String>(QUEUE_LENGTH);
    thread::Builder::new()
        .spawn(move || commands.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
    Ok(sender)
}

fn listen<R: Reply>(stdout: impl Read + Send + 'static, channel: Channel) -> io::Result<Receiver<R>> {
    let (sender, replies) = mpsc::sync_channel(QUEUE_LENGTH);
    thread::Builder::new().spawn(move || {
        lines::read(stdout, |line| {
            channel.record(Stream::Stdout, line);
            R::parse(line).is_none_or(|reply| sender.send(reply).is_ok())
        });
    })?;
    Ok(replies)
}

fn drain(
    stderr: impl Read + Send + 'static,
    channel: Channel,
    last_words: Arc<Mutex<String>>,
) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().spawn(move || {
        lines::read(stderr, |line| {
            channel.record(Stream::Stderr, line);
            line.clone_into(&mut last_words.lock().unwrap_or_else(PoisonError::into_inner));
            Arc::strong_count(&last_words) > 1
        });
    })
}
