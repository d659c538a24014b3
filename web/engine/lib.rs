//! The engine as a WebAssembly module. `web/src/engine/worker.ts` is its host.

use fivefold::engine::Stopwatch;
use fivefold::protocol::{Conversation, Interrupter};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = host, js_name = isStopWanted)]
    fn is_stop_wanted() -> bool;
    #[wasm_bindgen(js_namespace = host, js_name = writeLine)]
    fn write_line(line: &str);
}

#[wasm_bindgen]
pub struct Engine(Conversation);

#[wasm_bindgen]
impl Engine {
    pub fn start() -> Self {
        let (interrupter, clock) = (Interrupter::new(), Stopwatch::start());
        let conversation = Conversation::new(write_line).interrupted_by(interrupter.clone());
        // Reading the clock is the only call that a running search makes to its host, so that checks for a stop too.
        Self(conversation.timed_by(Stopwatch::with_clock(move || {
            if is_stop_wanted() {
                interrupter.interrupt();
            }
            clock.elapsed()
        })))
    }

    /// Obeys lines of a protocol.
    pub fn obey(&mut self, lines: &str) {
        self.0.send(lines);
    }
}
