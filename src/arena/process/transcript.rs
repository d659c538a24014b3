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
pub struct Transcript(Option<Arc<Mutex<Page>>>);

#[derive(Debug)]
struct Page {
    start: Instant,
    text: String,
    bytes_by_engine: Vec<usize>,
}

impl Page {
    fn new(engines: usize) -> Self {
        Self { start: Instant::now(), text: String::new(), bytes_by_engine: vec![0; engines] }
    }
}

impl Transcript {
    pub fn new(engines: usize) -> Self {
        Self(Some(Arc::new(Mutex::new(Page::new(engines)))))
    }

    pub fn channel(&self, engine: usize, name: &str) -> Channel {
        Channel { transcript: self.clone(), engine, name: name.to_owned() }
    }

    /// Returns the log so far, and begins the next.
    pub fn turn_page(&self) -> Option<String> {
        let mut page = self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        let next = Page::new(page.bytes_by_engine.len());
        Some(std::mem::replace(&mut *page, next).text)
    }
}

/// One engine's way into a transcript.
#[derive(Clone, Debug)]
pub struct Channel {
    transcript: Transcript,
    engine: usize,
    name: String,
}

impl Channel {
    pub(super) fn record(&self, stream: Stream, line: &str) {
        let Some(page) = &self.transcript.0 else { return };
        let page = &mut *page.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = &mut page.bytes_by_engine[self.engine];
        if *bytes >= BYTES_PER_ENGINE {
            return;
        }
        let arrow = match stream {
            Stream::Stdin => "<-",
            Stream::Stdout => "->",
            Stream::Stderr => "!>",
        };
        let entry = format!("{:9.3} {} {arrow} {line}\n", page.start.elapsed().as_secs_f64(), self.name);
        page.text += &entry;
        *bytes += entry.len();
        if *bytes >= BYTES_PER_ENGINE {
            page.text += &format!("(the rest of {}'s lines are left out)\n", self.name);
        }
    }
}
