//! The protocols on one thread.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::dialect::{Dialect, Parser, obey_requests, picks_uci};
use super::interrupter::Interrupter;
use super::lines::{InputLine, LineSplitter, is_blank};
use super::link::Link;
use super::output::Output;
use super::{gomocup, uci};
use crate::stopwatch::Stopwatch;

/// An engine that is fed lines of a protocol, and does all its work before [`send`](Self::send) returns.
///
/// It starts no thread and opens no file unless a setting asks for one, so it runs on `wasm32-unknown-unknown`.
/// As nothing can arrive during a search, one that has no limit is stopped at once, and the engine never ponders.
///
/// ```
/// use std::sync::mpsc;
///
/// use fivefold::protocol::Conversation;
///
/// let (sender, replies) = mpsc::channel();
/// let mut engine = Conversation::new(move |line| sender.send(line.to_owned()).unwrap());
/// engine.send("uci");
/// engine.send("position startpos moves h8 g8 i8 a1 j8 a3 k8 a5\ngo nodes 1000");
/// assert_eq!(replies.try_iter().last().unwrap(), "bestmove l8");
/// ```
pub struct Conversation {
    splitter: LineSplitter,
    stopwatch: Stopwatch,
    interrupter: Interrupter,
    /// Kept until the first line picks a dialect.
    output: Option<Output>,
    /// `None` before the first line, and after a request to quit.
    listener: Option<Listener>,
}

/// Obeys lines that arrived together.
type Listener = Box<dyn FnMut(Vec<InputLine>, &Stopwatch) -> ControlFlow<()> + Send>;

impl Conversation {
    /// An engine that hands each line of its own to `on_line` as soon as it has it, with no line end.
    pub fn new(mut on_line: impl FnMut(&str) + Send + 'static) -> Self {
        let output = Output::new(move |line| {
            on_line(line);
            Ok(())
        });
        Self {
            splitter: LineSplitter::default(),
            stopwatch: Stopwatch::start(),
            interrupter: Interrupter::new(),
            output: Some(output),
            listener: None,
        }
    }

    /// Measures all time by the clock of `stopwatch`, and not by the system's.
    #[must_use]
    pub fn timed_by(self, stopwatch: Stopwatch) -> Self {
        Self { stopwatch, ..self }
    }

    /// Lets `interrupter` stop the searches. It must be given before the first line is sent.
    #[must_use]
    pub fn interrupted_by(self, interrupter: Interrupter) -> Self {
        Self { interrupter, ..self }
    }

    /// Obeys the lines of `text`, of which the last needs no line end. The first ever sent picks the dialect.
    pub fn send(&mut self, text: &str) {
        let last_line_end = (!text.ends_with(['\n', '\r'])).then_some(b'\n');
        let lines: Vec<InputLine> =
            text.bytes().chain(last_line_end).filter_map(|byte| self.splitter.push(byte)).collect();
        if let Some(first) = lines.iter().find(|line| !is_blank(line))
            && let Some(output) = self.output.take()
        {
            let listen = if picks_uci(first) { listen::<uci::Session> } else { listen::<gomocup::Session> };
            self.listener = Some(listen(output, self.interrupter.clone()));
        }
        self.listener.take_if(|listener| listener(lines, &self.stopwatch.restarted()).is_break());
    }

    /// Has the engine been told to quit? It then ignores all input.
    pub fn has_ended(&self) -> bool {
        self.output.is_none() && self.listener.is_none()
    }
}

fn listen<D: Dialect>(output: Output, interrupter: Interrupter) -> Listener {
    let link = Arc::new(Link::on_one_thread(output, interrupter));
    let (mut parser, mut session) = (D::Parser::default(), D::new(Arc::clone(&link)));
    Box::new(move |lines, arrived| {
        link.deliver(lines.into_iter().flat_map(|line| parser.push(line, arrived.clone())));
        obey_requests(&mut session, &link).expect("writing to a callback cannot fail")
    })
}
