//! The engine as a WebAssembly module. `web/src/engine/worker.ts` is its host.

use std::cell::RefCell;
use std::time::Duration;

use fivefold::engine::Stopwatch;
use fivefold::protocol::{Conversation, Interrupter};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since some fixed moment.
    safe fn now() -> f64;
    safe fn is_stop_wanted() -> bool;
    /// Copies the request to `start`, where there must be room for all of it.
    unsafe fn read_request(start: *mut u8);
    safe fn write_line(start: *const u8, length: usize);
}

thread_local! {
    static ENGINE: RefCell<Conversation> = RefCell::new(conversation());
}

fn conversation() -> Conversation {
    let interrupter = Interrupter::new();
    let engine = Conversation::new(|line| write_line(line.as_ptr(), line.len()));
    // The clock is the one thing that a running search asks its host for.
    engine.interrupted_by(interrupter.clone()).timed_by(Stopwatch::with_clock(move || {
        if is_stop_wanted() {
            interrupter.interrupt();
        }
        Duration::from_secs_f64(now() / 1000.0)
    }))
}

/// Obeys the host's request, which is protocol lines.
///
/// # Safety
///
/// The request must be `length` bytes long.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn obey(length: usize) {
    let mut request = vec![0; length];
    // SAFETY: the caller answers for the length.
    unsafe { read_request(request.as_mut_ptr()) };
    ENGINE.with_borrow_mut(|engine| engine.send(&String::from_utf8_lossy(&request)));
}
