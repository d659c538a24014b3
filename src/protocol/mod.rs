//! The engine's text protocols: Gomocup with Yixin's extensions, and a dialect of UCI. `protocol.md` defines them.
//!
//! [`serve`] is the whole of an engine that a GUI or a match runner can start. A [`Conversation`] speaks the same
//! protocols on the caller's thread alone, for a web page or a test.
//!
//! Every request for a move gets exactly one answer, and a request that is refused changes nothing.

mod conversation;
mod dialect;
mod gomocup;
mod inbox;
mod interrupter;
mod lines;
mod link;
mod output;
mod player;
mod refusal;
mod uci;

use std::io::{self, BufRead, Write};
use std::sync::Arc;

pub use conversation::Conversation;
pub use interrupter::Interrupter;

use crate::stopwatch::Stopwatch;
use dialect::{Dialect, Parser, obey_requests, picks_uci};
use lines::{InputLine, LineSplitter, is_blank};
use link::Link;
use output::Output;

/// Holds one conversation, until it is told to quit or `input` ends. The first line picks the dialect.
///
/// One thread reads `input`, the calling thread obeys it in order, and a third searches. So a search can be stopped.
/// A failure to read ends the input, and a failure to write is returned.
///
/// ```
/// use std::io::{self, BufRead, BufReader};
///
/// let (replies, output) = io::pipe()?;
/// fivefold::protocol::serve("START 15\nBEGIN\n".as_bytes(), output)?;
/// let replies = BufReader::new(replies).lines().collect::<io::Result<Vec<_>>>()?;
/// assert_eq!(replies.last().unwrap(), "7,7");
/// # Ok::<(), io::Error>(())
/// ```
pub fn serve(
    input: impl BufRead + Send + 'static,
    mut output: impl Write + Send + 'static,
) -> io::Result<()> {
    let mut splitter = LineSplitter::default();
    let bytes = input.bytes().map_while(Result::ok).chain([b'\n']);
    let mut lines = bytes.filter_map(move |byte| splitter.push(byte)).skip_while(is_blank).peekable();
    let output = Output::new(move |line| {
        output.write_all(format!("{line}\n").as_bytes())?;
        output.flush()
    });
    if lines.peek().is_some_and(picks_uci) {
        serve_dialect::<uci::Session>(lines, output)
    } else {
        serve_dialect::<gomocup::Session>(lines, output)
    }
}

fn serve_dialect<D: Dialect>(
    lines: impl Iterator<Item = InputLine> + Send + 'static,
    output: Output,
) -> io::Result<()> {
    let mut parser = D::Parser::default();
    let requests = lines.flat_map(move |line| parser.push(line, Stopwatch::start()));
    let link = Arc::new(Link::reading(requests, output)?);
    obey_requests(&mut D::new(Arc::clone(&link)), &link).map(drop)
}
