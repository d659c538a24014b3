//! An engine's process, which cannot block the runner whatever it does.
//!
//! A thread reads each of its two outputs, and writing to it never waits. So the referee waits only, with a deadline, on
//! a queue of replies. Every line and every queue is bounded. Dropping a [`Process`] ends it and all that it started.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::io::{self, Read};
use std::mem;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::complaints::SentSetting;
use super::launch::Launch;
use super::lines::{self, excerpt};
use super::log::Stream;
use super::played_game::Failure;
use super::{ForfeitCause, MatchError, commentary, program};
use crate::record::SearchNote;
use tree::{Input, ProcessTree};

/// The most replies that wait to be taken.
const QUEUE_LENGTH: usize = 64;
/// How often a wait looks up to check on the match and on the engine's memory.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// Measuring memory takes longer than a quick move does. It gives a peak, so what one look misses the next one finds.
const MEMORY_INTERVAL: Duration = Duration::from_millis(2);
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

    /// Is this line, which is no reply, one that the protocol provides for?
    fn is_commentary(line: &str) -> bool;
}

pub struct Process<'a, R: Reply> {
    launch: Launch<'a>,
    child: Child,
    tree: ProcessTree,
    input: Input,
    replies: Receiver<(R, SearchNote)>,
    stderr: JoinHandle<()>,
    heard: Arc<Mutex<Heard>>,
    /// What it had said of its search when its last reply came.
    search: SearchNote,
    /// When the runner last sent a line or looked for one.
    last_awake: Instant,
    next_memory_check: Instant,
    /// It has failed, so there is no point in asking it to exit.
    broken: bool,
}

/// What the reading threads leave for the referee.
#[derive(Default)]
struct Heard {
    last_stderr_line: String,
    /// What it has printed since the last request that the protocol has no place for. A likely move is preferred.
    stray_line: String,
    /// What it has said of its search since the last request.
    search: SearchNote,
}

impl Heard {
    /// Takes in a line of stdout. A reply is returned with what was said before it.
    fn hear<R: Reply>(&mut self, line: &str) -> Option<(R, SearchNote)> {
        let reply = R::parse(line);
        if R::is_commentary(line) {
            commentary::hear(&mut self.search, line);
        } else if reply.is_none()
            && (lines::looks_like_move(line) || !lines::looks_like_move(&self.stray_line))
        {
            line.clone_into(&mut self.stray_line);
        }
        Some((reply?, self.search))
    }
}

fn lock(heard: &Mutex<Heard>) -> MutexGuard<'_, Heard> {
    heard.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The words with which a forfeit quotes the engine's last line, if there is one.
fn after(line: &str) -> String {
    let line = excerpt(line);
    if line.is_empty() { line } else { format!(", after \"{line}\"") }
}

impl<'a, R: Reply> Process<'a, R> {
    /// Until [`Self::has_accepted_settings`], a complaint of one of `settings` ends the match.
    pub fn spawn(launch: &Launch<'a>, settings: Vec<SentSetting>) -> Result<Self, Failure> {
        launch.complaints.watch(if launch.allow_refusals { Vec::new() } else { settings });
        Self::try_spawn(launch.clone()).map_err(|source| {
            Failure::Fatal(MatchError::Launch { command: launch.config.command_line(), source })
        })
    }

    fn try_spawn(launch: Launch<'a>) -> io::Result<Self> {
        let mut command = program::command(launch.config)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, tree) = ProcessTree::spawn(&mut command)?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        let (heard, (sender, replies)) = (Arc::<Mutex<Heard>>::default(), mpsc::sync_channel(QUEUE_LENGTH));
        let (from_stdout, from_stderr) = (Arc::clone(&heard), Arc::downgrade(&heard));
        listen(&launch, Stream::Stdout, stdout, move |line| {
            // The lock is given up first, since a full queue makes `send` wait.
            let reply = lock(&from_stdout).hear(line);
            reply.is_none_or(|reply| sender.send(reply).is_ok())
        })?;
        let stderr = listen(&launch, Stream::Stderr, stderr, move |line| {
            from_stderr.upgrade().map(|heard| line.clone_into(&mut lock(&heard).last_stderr_line)).is_some()
        })?;
        Ok(Self {
            input: Input::new(stdin)?,
            replies,
            stderr,
            launch,
            child,
            tree,
            heard,
            search: SearchNote::default(),
            last_awake: Instant::now(),
            next_memory_check: Instant::now(),
            broken: false,
        })
    }

    /// The engine has moved, so what it complains of from now on is not its settings.
    pub fn has_accepted_settings(&self) {
        self.launch.complaints.watch(Vec::new());
    }

    /// Sends lines that call for no reply. An engine that does not read them will miss its next deadline.
    pub fn tell(&mut self, mut lines: String) {
        lines.lines().for_each(|line| self.launch.log.record(Stream::Stdin, line));
        lines.push('\n');
        self.last_awake = Instant::now();
        self.input.send(&lines);
    }

    /// Sends lines that call for a reply. What the engine said earlier cannot be that reply, and is dropped.
    pub fn ask(&mut self, lines: String) {
        self.replies.try_iter().take(QUEUE_LENGTH + 1).for_each(drop);
        lock(&self.heard).stray_line.clear();
        lock(&self.heard).search = SearchNote::default();
        self.tell(lines);
    }

    /// The next reply, or `None` once `deadline` has passed.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<R>, Failure> {
        loop {
            self.input.catch_up();
            let wait = deadline.saturating_duration_since(Instant::now());
            let received = self.replies.recv_timeout(wait.min(WATCH_INTERVAL));
            let was_suspended = mem::replace(&mut self.last_awake, Instant::now()).elapsed() > LONGEST_STALL;
            // This comes first, since the signal that stops the match may also have reached the engine.
            if self.launch.stop.is_requested() || was_suspended {
                self.broken = true;
                return Err(Failure::Abandoned);
            } else if wait.is_zero() {
                return Ok(None);
            }
            self.check_settings()?;
            self.check_memory()?;
            match received {
                Ok((reply, search)) => {
                    self.search = search;
                    return Ok(Some(reply));
                }
                Err(RecvTimeoutError::Timeout) if self.is_running() => {}
                // A program that it started may hold the pipe open, and be the real engine.
                Err(RecvTimeoutError::Timeout) if self.left_in_good_order() => {}
                Err(_) => return Err(self.crash()),
            }
        }
    }

    /// The first reply within `timeout` from which `pick` takes something.
    pub fn wait_for<T>(
        &mut self,
        timeout: Duration,
        mut pick: impl FnMut(R) -> Option<T>,
    ) -> Result<Option<T>, Failure> {
        let deadline = Instant::now() + timeout;
        while let Some(reply) = self.receive(deadline)? {
            if let Some(picked) = pick(reply) {
                return Ok(Some(picked));
            }
        }
        Ok(None)
    }

    /// What the engine said of its search between the last request and the last reply.
    pub fn search(&self) -> SearchNote {
        self.search
    }

    /// The last line that it wrote to stderr, if any.
    pub fn stderr_line(&self) -> Option<String> {
        Some(excerpt(&lock(&self.heard).last_stderr_line)).filter(|line| !line.is_empty())
    }

    /// Asks the engine to exit, and returns whether it has done so within `timeout`.
    pub fn quit(&mut self, timeout: Duration) -> bool {
        self.tell(R::QUIT.into());
        self.broken = true;
        wait_until(timeout, || !self.is_running())
    }

    /// Gives up on the engine.
    pub fn forfeit(&mut self, cause: ForfeitCause, detail: String) -> Failure {
        self.broken = true;
        Failure::Forfeit(cause, detail)
    }

    /// Gives up on an engine that has not sent `awaited` within `timeout`.
    pub fn time_out(&mut self, awaited: &str, timeout: Duration) -> Failure {
        let detail =
            format!("no {awaited} within {} ms{}", timeout.as_millis(), after(&lock(&self.heard).stray_line));
        self.forfeit(ForfeitCause::Timeout, detail)
    }

    /// Gives up on an engine that has sent no move in the protocol's `notation` within `timeout`.
    pub fn no_move(&mut self, notation: &str, timeout: Duration) -> Failure {
        let line = excerpt(&lock(&self.heard).stray_line);
        if lines::looks_like_move(&line) {
            let detail = format!("\"{line}\" cannot be read: a move is written {notation}");
            self.forfeit(ForfeitCause::IllegalMove, detail)
        } else {
            self.time_out("move", timeout)
        }
    }

    fn crash(&mut self) -> Failure {
        let (grace, stop) = (EXIT_GRACE.max(self.launch.settings.tolerance), self.launch.stop);
        wait_until(grace, || stop.is_requested() || (!self.is_running() && self.stderr.is_finished()));
        let status = self.child.try_wait().ok().flatten();
        let detail = status.map_or("it closed its output".into(), |status| status.to_string());
        let last_words = after(&lock(&self.heard).last_stderr_line);
        let forfeit = self.forfeit(ForfeitCause::Crash, detail + &last_words);
        self.check_settings().err().unwrap_or(forfeit)
    }

    fn check_settings(&self) -> Result<(), Failure> {
        let Some((SentSetting { key, value }, complaint)) = self.launch.complaints.refusal() else {
            return Ok(());
        };
        let config = self.launch.config;
        let engine = config.name.clone().unwrap_or_else(|| config.command_line());
        let setting = format!("{key}={value}");
        Err(Failure::Fatal(MatchError::RefusedSetting { engine, setting, complaint }))
    }

    fn check_memory(&mut self) -> Result<(), Failure> {
        if self.last_awake < self.next_memory_check {
            return Ok(());
        }
        self.next_memory_check = self.last_awake + MEMORY_INTERVAL;
        match self.launch.config.memory.and_then(|limit| Some((self.tree.memory()?, limit))) {
            Some((used, limit)) if used > limit => {
                let detail = format!("{} used, {} allowed", ByteSize(used), ByteSize(limit));
                Err(self.forfeit(ForfeitCause::Memory, detail))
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
            self.quit(EXIT_GRACE);
        }
        // The pipes close with the process, which ends their threads. The tree is dropped next, and ends the rest.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn wait_until(timeout: Duration, mut is_done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !is_done() && start.elapsed() < timeout {
        thread::sleep(EXIT_POLL);
    }
    is_done()
}

/// Starts a thread that logs each line of `stream`, looks for complaints in it, and goes on while `hear` returns true.
fn listen(
    launch: &Launch,
    name: Stream,
    stream: impl Read + Send + 'static,
    mut hear: impl FnMut(&str) -> bool + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    let (log, complaints) = (launch.log.clone(), launch.complaints.clone());
    thread::Builder::new().spawn(move || {
        lines::read(stream, |line| {
            log.record(name, line);
            complaints.hear(line);
            hear(line)
        });
    })
}
