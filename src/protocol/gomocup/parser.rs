//! Gathers lines into requests. A block is one request, so a bad one gets one refusal.

use super::command::{Command, Head, parse_head};
use crate::grid::Size;
use crate::protocol::dialect;
use crate::protocol::inbox::Request;
use crate::protocol::lines::{InputLine, is_blank, split_word};
use crate::protocol::refusal::Refusal;
use crate::stopwatch::Stopwatch;

/// A line for each point of the largest board.
const LONGEST_BLOCK: usize = Size::MAX_SIDE as usize * Size::MAX_SIDE as usize;

struct Block {
    head: Request<Command>,
    lines: Result<Vec<String>, Refusal>,
}

impl Block {
    fn add(&mut self, line: InputLine) {
        match (&mut self.lines, line) {
            (Ok(lines), Ok(line)) if lines.len() < LONGEST_BLOCK => lines.push(line),
            (Ok(_), Ok(_)) => {
                self.lines = Err(Refusal::error("there are more lines than a board has points"))
            }
            (Ok(_), Err(refusal)) => self.lines = Err(refusal),
            (Err(_), _) => {}
        }
    }

    fn finish(self) -> Request<Command> {
        Request { command: self.head.command.and_then(|command| command.with_block(self.lines)), ..self.head }
    }
}

#[derive(Default)]
pub struct Parser {
    block: Option<Block>,
    /// The next line is this request's path, whatever it may look like.
    awaiting_path: Option<Request<Command>>,
    is_yixin_board: bool,
}

impl dialect::Parser<Command> for Parser {
    fn push(&mut self, line: InputLine, arrived: Stopwatch) -> Vec<Request<Command>> {
        if let Some(mut request) = self.awaiting_path.take() {
            if let Ok(Command::DatabaseFile(action, _)) = request.command {
                request.command = line.map(|path| Command::DatabaseFile(action, path));
            }
            vec![request]
        } else if is_blank(&line) {
            Vec::new()
        } else if let Some(block) = self.block.take() {
            self.continue_block(block, line, arrived)
        } else {
            Vec::from_iter(self.begin(line, arrived))
        }
    }
}

impl Parser {
    fn begin(&mut self, line: InputLine, arrived: Stopwatch) -> Option<Request<Command>> {
        let head = match line {
            Ok(text) => {
                parse_head(&text).unwrap_or_else(|| Head::Line(Err(Refusal::unknown(&split_word(&text).0))))
            }
            Err(refusal) => Head::Line(Err(refusal)),
        };
        let request = |command| Request { command, arrived };
        match head {
            Head::Line(Ok(Command::Start(size))) if self.is_yixin_board => {
                return Some(request(Ok(Command::YixinStart(size))));
            }
            Head::Line(command) => {
                self.is_yixin_board |= matches!(command, Ok(Command::ShowInfo));
                return Some(request(command));
            }
            Head::Path(command) => self.awaiting_path = Some(request(Ok(command))),
            Head::Block(command) => {
                self.block = Some(Block { head: request(command), lines: Ok(Vec::new()) })
            }
            Head::Ignored => {}
        }
        None
    }

    fn continue_block(
        &mut self,
        mut block: Block,
        line: InputLine,
        arrived: Stopwatch,
    ) -> Vec<Request<Command>> {
        let text = line.as_deref().unwrap_or_default();
        if text.eq_ignore_ascii_case("done") {
            return vec![block.finish()];
        }
        let request = match parse_head(text) {
            None => {
                block.add(line);
                None
            }
            // A GUI can send these at any moment, as they come straight from its user.
            Some(Head::Line(Ok(Command::Info { .. } | Command::Stop)) | Head::Ignored) => {
                self.begin(line, arrived)
            }
            Some(_) => {
                block.add(Err(Refusal::error("DONE is missing")));
                return [block.finish()].into_iter().chain(self.begin(line, arrived)).collect();
            }
        };
        self.block = Some(block);
        Vec::from_iter(request)
    }
}
