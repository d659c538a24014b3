//! Turns Ctrl-C, and any other request to end, into a flag.

use std::sync::atomic::{AtomicBool, Ordering};

static STOP: AtomicBool = AtomicBool::new(false);

pub fn watch() -> Result<&'static AtomicBool, ctrlc::Error> {
    // Under `nohup` a match must outlive its terminal, which the handler would undo.
    let is_under_nohup = ignore_hangups();
    ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))?;
    if is_under_nohup {
        ignore_hangups();
    }
    Ok(&STOP)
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
