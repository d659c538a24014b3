//! Gathers lines into requests. A block is one request, so a bad one gets one refusal.

use std::time::Instant;

use super::command::{Body, Command, Head, parse_field, parse_head, parse_pair};
use crate::grid::Size;
use crate::protocol::inbox::Request;
use crate::protocol::lines::{Line, split_word};
use crate::protocol::refusal::Refusal;

/// A line for each point of the largest board.
const LONGEST_BLOCK: usize = Size::MAX_SIDE as usize * Size::MAX_SIDE as usize;

struct Block {
    body: Body,
    lines: Result<Vec<String>, Refusal>,
    arrived: Instant,
}

impl Block {
    fn add(&mut self, line: Result<String, Refusal>) {
        match (&mut self.lines, line) {
            (Ok(lines), Ok(line)) if lines.len() < LONGEST_BLOCK => lines.push(line),
            (Ok(_), Ok(_)) => {
                self.lines = Err(Refusal::error("there are more lines than a board has points"))
            }
            (Ok(_), Err(refusal)) => self.lines = Err(refusal),
            (Err(_), _) => {}
        }
    }

    fn finish(self) -> Option<Request<Command>> {
        let command = match self.body {
            Body::Layout(command) => parse_all(self.lines, parse_field).map(command),
            Body::Points(command) => parse_all(self.lines, parse_pair).map(command),
            Body::Skipped(command) => Ok(command?),
        };
        Some(Request { command, arrived: self.arrived })
    }
}

fn parse_all<T>(
    lines: Result<Vec<String>, Refusal>,
    parse: fn(&str) -> Result<T, Refusal>,
) -> Result<Vec<T>, Refusal> {
    lines?.iter().map(|line| parse(line)).collect()
}

pub struct Parser<L> {
    lines: L,
    /// A line that ended a block by beginning another command.
    put_back: Option<Line>,
    block: Option<Block>,
    is_yixin_board: bool,
}

impl<L: Iterator<Item = Line>> Parser<L> {
    pub fn new(lines: L) -> Self {
        Self { lines, put_back: None, block: None, is_yixin_board: false }
    }

    fn begin(&mut self, Line { text, arrived }: Line) -> Option<Request<Command>> {
        let head =
            text.and_then(|text| parse_head(&text).unwrap_or(Err(Refusal::unknown(&split_word(&text).0))));
        let command = match head {
            Ok(Head::Command(Command::Start(size))) if self.is_yixin_board => Ok(Command::YixinStart(size)),
            Ok(Head::Command(command)) => {
                self.is_yixin_board |= matches!(command, Command::ShowInfo);
                Ok(command)
            }
            Ok(Head::Path(command)) => {
                self.lines.next();
                Ok(command)
            }
            Ok(Head::Block(body)) => {
                self.block = Some(Block { body, lines: Ok(Vec::new()), arrived });
                return None;
            }
            Ok(Head::Ignored) => return None,
            Err(refusal) => Err(refusal),
        };
        Some(Request { command, arrived })
    }

    fn continue_block(&mut self, mut block: Block, line: Line) -> Option<Request<Command>> {
        let text = line.text.as_deref().unwrap_or_default();
        if text.eq_ignore_ascii_case("done") {
            return block.finish();
        }
        let request = match parse_head(text) {
            None => {
                block.add(line.text);
                None
            }
            // A GUI can send these at any moment, as they come straight from its user.
            Some(Ok(Head::Command(Command::Info(..) | Command::Stop) | Head::Ignored)) => self.begin(line),
            Some(_) => {
                self.put_back = Some(line);
                block.add(Err(Refusal::error("DONE is missing")));
                return block.finish();
            }
        };
        self.block = Some(block);
        request
    }
}

impl<L: Iterator<Item = Line>> Iterator for Parser<L> {
    type Item = Request<Command>;

    fn next(&mut self) -> Option<Request<Command>> {
        loop {
            let line = self.put_back.take().or_else(|| self.lines.next())?;
            if line.text.as_ref().is_ok_and(String::is_empty) {
                continue;
            }
            let request = match self.block.take() {
                Some(block) => self.continue_block(block, line),
                None => self.begin(line),
            };
            if request.is_some() {
                return request;
            }
        }
    }
}
