//! The engine's text protocols: Gomocup with Yixin's extensions, and a dialect of UCI. See protocol.md.
//!
//! One thread reads [`lines`], parses them and fills the [`inbox`]. The calling thread obeys the requests in order.
//! While a search runs on a third thread, it watches the inbox for a reason to stop (see [`link`]).
//!
//! Every request for a move gets exactly one answer, and a request that is refused changes nothing.

mod gomocup;
mod inbox;
mod lines;
mod link;
mod output;
mod player;
mod refusal;
mod setting;
mod uci;

use std::io::{self, BufRead, Write};

use lines::Lines;
use output::Output;

/// Holds one conversation, until it is told to quit or `input` ends. The first line picks the dialect.
pub fn serve(input: impl BufRead + Send + 'static, output: impl Write + Send + 'static) -> io::Result<()> {
    let mut lines =
        Lines::new(input).skip_while(|line| line.text.as_ref().is_ok_and(String::is_empty)).peekable();
    let is_uci = lines
        .peek()
        .is_some_and(|line| line.text.as_ref().is_ok_and(|text| text.eq_ignore_ascii_case("uci")));
    let output = Output::new(output);
    if is_uci { uci::serve(lines, output) } else { gomocup::serve(lines, output) }
}
