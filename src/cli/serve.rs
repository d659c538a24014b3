//! The engine on the process's own streams.

use std::io::{self, BufReader, IsTerminal};
use std::panic;

use super::output;
use crate::protocol;

const HINT: &str =
    "This is Fivefold's engine: type START 15 (Gomocup) or uci, or END to leave. To play, run: fivefold play";

pub fn run() -> anyhow::Result<()> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        output::note(HINT);
    } else {
        // Piskvork would take a panic's text on stderr for a move. A failed search is reported in the protocol.
        panic::set_hook(Box::new(|_| {}));
    }
    Ok(protocol::serve(BufReader::new(io::stdin()), io::stdout())?)
}
