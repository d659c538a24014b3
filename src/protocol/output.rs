//! Writes lines that no client can misread: whole, flushed, and in printable ASCII.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Yixin-Board reads a line into a fixed buffer.
const LONGEST_LINE: usize = 4000;

/// The stream to the client, which threads can share. A failure to write is kept until [`status`](Self::status).
pub struct Output(Mutex<Stream>);

struct Stream {
    writer: Box<dyn Write + Send>,
    failure: Option<io::Error>,
}

impl Output {
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(Stream { writer: Box::new(writer), failure: None }))
    }

    pub fn line(&self, line: impl Display) {
        let printable = |c: char| if c == ' ' || c.is_ascii_graphic() { c } else { '?' };
        let text: String = line.to_string().chars().take(LONGEST_LINE).map(printable).chain(['\n']).collect();
        let mut stream = self.lock();
        if let Err(error) = stream.writer.write_all(text.as_bytes()).and_then(|()| stream.writer.flush()) {
            stream.failure.get_or_insert(error);
        }
    }

    pub fn status(&self) -> io::Result<()> {
        self.lock().failure.take().map_or(Ok(()), Err)
    }

    fn lock(&self) -> MutexGuard<'_, Stream> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
