//! Keeps hold of an engine and all that it starts, on Unix.
//!
//! The engine leads a process group of its own. A shell joins that group as a guard: it waits on a pipe from the runner,
//! and kills the group when the pipe closes. So the group ends even if the runner is killed outright.

use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};

const GUARD_SCRIPT: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";
/// An engine that is this many bytes behind is not reading, and is sent no more.
const LONGEST_BACKLOG: usize = 1 << 20;

pub struct ProcessTree {
    leader: u32,
    guard: Option<Child>,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let child = command.process_group(0).spawn()?;
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD_SCRIPT]).process_group(child.id().cast_signed());
        // There is no guard where there is no shell, or no group left to join. `drop` does not depend on it.
        let guard = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        let leader = child.id();
        Ok((child, Self { leader, guard }))
    }

    /// The most bytes that the engine and each descendant have had resident.
    #[cfg(target_os = "linux")]
    pub fn memory(&self) -> Option<u64> {
        /// Bounds the work of measuring an engine that starts processes without end.
        const MOST_PROCESSES: usize = 256;
        let mut waiting = vec![self.leader];
        let next_peak = || {
            let process = procfs::process::Process::new(waiting.pop()?.cast_signed()).ok();
            let threads = process.iter().flat_map(|process| process.tasks()).flatten().flatten();
            waiting.extend(threads.flat_map(|thread| thread.children()).flatten());
            Some(process.and_then(|process| process.status().ok()?.vmhwm).unwrap_or(0))
        };
        Some(1024 * std::iter::from_fn(next_peak).take(MOST_PROCESSES).sum::<u64>())
    }

    #[cfg(not(target_os = "linux"))]
    pub fn memory(&self) -> Option<u64> {
        None
    }
}

impl Drop for ProcessTree {
    #[allow(unsafe_code)]
    fn drop(&mut self) {
        // SAFETY: `killpg` takes no pointers. The unreaped guard keeps the group's number from being reused.
        unsafe { libc::killpg(self.leader.cast_signed(), libc::SIGKILL) };
        if let Some(guard) = &mut self.guard {
            let _ = guard.wait();
        }
    }
}

/// An engine's standard input. Waking a thread to write to it would cost as much as the rest of a quick move.
pub struct Input {
    pipe: ChildStdin,
    /// What the pipe had no room for.
    backlog: Vec<u8>,
}

impl Input {
    #[allow(unsafe_code)]
    pub fn new(pipe: ChildStdin) -> io::Result<Self> {
        // SAFETY: the descriptor is open, and `F_SETFL` takes no pointer.
        match unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(Self { pipe, backlog: Vec::new() }),
        }
    }

    pub fn send(&mut self, text: &str) {
        if self.backlog.len() < LONGEST_BACKLOG {
            self.backlog.extend(text.bytes());
        }
        self.catch_up();
    }

    /// Writes as much of the backlog as there is room for.
    pub fn catch_up(&mut self) {
        if !self.backlog.is_empty() {
            self.backlog.drain(..self.pipe.write(&self.backlog).unwrap_or(0));
        }
    }
}
