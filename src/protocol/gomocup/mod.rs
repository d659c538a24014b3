//! The Gomocup protocol, with the extensions that Yixin-Board uses.
//!
//! Managers take any unexpected line for a move, so whatever is not an answer begins with `MESSAGE`.

mod board;
mod clock;
mod command;
mod commentary;
mod info;
mod parser;
mod session;

use std::io;

use super::lines::Line;
use super::link::Link;
use super::output::Output;
use command::Command;
use parser::Parser;
use session::Session;

pub fn serve(lines: impl Iterator<Item = Line> + Send + 'static, output: Output) -> io::Result<()> {
    let link = Link::open(Parser::new(lines), output)?;
    let mut session = Session::new(&link);
    while let Some(request) = link.next_request()? {
        if matches!(request.command, Ok(Command::End)) {
            break;
        }
        if let Err(refusal) = request.command.and_then(|command| session.obey(command, request.arrived)) {
            link.output.line(refusal);
        }
        session.ponder();
    }
    Ok(())
}
