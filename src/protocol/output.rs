//! Writes lines that no client can misread: whole, and in printable ASCII unless they hold a user's own text.

use std::fmt::Display;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Yixin-Board reads a line into a fixed buffer of 8 KiB.
const LONGEST_LINE: usize = 8000;

/// The stream to the client, which threads can share. A failure to write is kept until [`status`](Self::status).
#[derive(Clone)]
pub struct Output(Arc<Mutex<Stream>>);

type WriteLine = dyn FnMut(&str) -> io::Result<()> + Send;

struct Stream {
    write_line: Box<WriteLine>,
    failure: Option<io::Error>,
}

impl Output {
    pub fn new(write_line: impl FnMut(&str) -> io::Result<()> + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Stream { write_line: Box::new(write_line), failure: None })))
    }

    pub fn line(&self, line: impl Display) {
        let printable = |c: char| if c == ' ' || c.is_ascii_graphic() { c } else { '?' };
        let text: String = line.to_string().chars().take(LONGEST_LINE).map(printable).collect();
        self.write(&text);
    }

    /// Writes a line that a Gomocup manager does not take for an answer.
    pub fn message(&self, text: impl Display) {
        self.line(format_args!("MESSAGE {text}"));
    }

    /// Writes text in UTF-8, with its line breaks. The client must have asked for it.
    #[cfg(feature = "study")]
    pub fn text(&self, text: &str) {
        text.split('\n')
            .for_each(|line| self.write(&line.replace(|c: char| c.is_control() && c != '\t', " ")));
    }

    fn write(&self, line: &str) {
        let mut stream = self.lock();
        if let Err(error) = (stream.write_line)(line) {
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
