//! The protocol log of one game: both engines' lines in the order that they passed.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

/// How much of one engine's output a game's log keeps, so that a flood fills neither the memory nor the disk.
const BYTES_PER_ENGINE: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdin,
    Stdout,
    Stderr,
}

/// The default keeps nothing.
#[derive(Clone, Debug, Default)]
pub struct ProtocolLog(Option<Arc<Mutex<GameLog>>>);

#[derive(Debug)]
struct GameLog {
    start: Instant,
    text: String,
    bytes_by_engine: Vec<usize>,
}

impl GameLog {
    fn new(engines: usize) -> Self {
        Self { start: Instant::now(), text: String::new(), bytes_by_engine: vec![0; engines] }
    }
}

impl ProtocolLog {
    pub fn new(engines: usize) -> Self {
        Self(Some(Arc::new(Mutex::new(GameLog::new(engines)))))
    }

    pub fn writer(&self, engine: usize, name: &str) -> LogWriter {
        LogWriter { log: self.clone(), engine, name: name.to_owned() }
    }

    /// Returns the log so far, and begins the next.
    pub fn take(&self) -> Option<String> {
        let mut game = self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        let next = GameLog::new(game.bytes_by_engine.len());
        Some(std::mem::replace(&mut *game, next).text)
    }
}

/// One engine's way into a log.
#[derive(Clone, Debug)]
pub struct LogWriter {
    log: ProtocolLog,
    engine: usize,
    name: String,
}

impl LogWriter {
    pub fn record(&self, stream: Stream, line: &str) {
        let Some(game) = &self.log.0 else { return };
        let game = &mut *game.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = &mut game.bytes_by_engine[self.engine];
        if *bytes >= BYTES_PER_ENGINE {
            return;
        }
        let arrow = match stream {
            Stream::Stdin => "<-",
            Stream::Stdout => "->",
            Stream::Stderr => "!>",
        };
        let entry =
            format!("{:9.3} {} {arrow} {}\n", game.start.elapsed().as_secs_f64(), self.name, line.trim_end());
        game.text += &entry;
        *bytes += entry.len();
        if *bytes >= BYTES_PER_ENGINE {
            game.text += &format!("(the rest of {}'s lines are left out)\n", self.name);
        }
    }
}
