//! What the dialects have in common: lines become requests, and requests are obeyed in order.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::inbox::Request;
use super::lines::InputLine;
use super::link::{Command, Link, Urgency};
use super::refusal::Refusal;
use crate::stopwatch::Stopwatch;

pub trait Parser<C>: Default + Send + 'static {
    /// The requests that `line` completes.
    fn push(&mut self, line: InputLine, arrived: Stopwatch) -> Vec<Request<C>>;
}

/// The engine's side of a conversation.
pub trait Dialect: Send + 'static {
    type Command: Command;
    type Parser: Parser<Self::Command>;

    fn new(link: Arc<Link<Self::Command>>) -> Self;

    fn obey(&mut self, command: Self::Command, arrived: Stopwatch) -> Result<(), Refusal>;

    /// Uses the time until the next request.
    fn ponder(&mut self) {}
}

pub fn picks_uci(first_line: &InputLine) -> bool {
    first_line.as_ref().is_ok_and(|text| text.eq_ignore_ascii_case("uci"))
}

/// Goes on until there are no more requests, or breaks off at one to quit.
pub fn obey_requests<D: Dialect>(session: &mut D, link: &Link<D::Command>) -> io::Result<ControlFlow<()>> {
    while let Some(request) = link.next_request()? {
        if request.urgency() == Urgency::Quits {
            return Ok(ControlFlow::Break(()));
        }
        if let Err(refusal) = request.command.and_then(|command| session.obey(command, request.arrived)) {
            link.output.line(refusal);
        }
        session.ponder();
    }
    Ok(ControlFlow::Continue(()))
}
