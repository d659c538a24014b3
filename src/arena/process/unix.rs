//! Keeps hold of an engine and all that it starts, on Unix.
//!
//! The engine leads a process group of its own. A shell joins that group as a guard: it waits on a pipe from the runner,
//! and kills the group when the pipe closes. So the group ends even if the runner is killed outright.

use std::fs;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

const GUARD_SCRIPT: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";
/// Bounds the work of measuring an engine that starts processes without end.
const MOST_PROCESSES: usize = 256;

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

    /// The most bytes that the engine and each descendant have had resident, where Linux's `/proc` tells.
    pub fn memory(&self) -> Option<u64> {
        let mut total = peak_bytes(self.leader)?;
        let mut waiting = children(self.leader);
        for _ in 0..MOST_PROCESSES {
            let Some(process) = waiting.pop() else { break };
            total += peak_bytes(process).unwrap_or(0);
            waiting.extend(children(process));
        }
        Some(total)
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

fn peak_bytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<u64>().ok()? * 1024)
}

fn children(process: u32) -> Vec<u32> {
    let list = fs::read_to_string(format!("/proc/{process}/task/{process}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|number| number.parse().ok()).collect()
}
