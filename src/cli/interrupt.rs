//! Ctrl-C, and any other request to end.

use anyhow::{Context, Result};

use crate::stop::Stop;

/// Runs `handler` on each request, where the process would otherwise end. A process can do this once.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<()> {
    // Under `nohup` a long job must outlive its terminal, which the handler would undo.
    let is_under_nohup = ignore_hangups();
    ctrlc::set_handler(handler).context("cannot watch for Ctrl-C")?;
    if is_under_nohup {
        ignore_hangups();
    }
    Ok(())
}

/// A flag that the first request sets.
pub fn stop_on_interrupt() -> Result<Stop> {
    let stop = Stop::new();
    let flag = stop.clone();
    on_interrupt(move || flag.request())?;
    Ok(stop)
}

/// Returns whether they were ignored already.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore_hangups() -> bool {
    // SAFETY: ignoring a signal installs no code to run.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(not(unix))]
fn ignore_hangups() -> bool {
    false
}
