//! The protocols on the caller's thread.

use std::sync::mpsc::{self, Receiver};
use std::thread;

use fivefold::engine::Stopwatch;
use fivefold::protocol::{Conversation, Interrupter};

/// An engine in this process, which must never speak from another thread.
pub struct InProcess {
    engine: Conversation,
    replies: Receiver<String>,
}

impl InProcess {
    pub fn new(stopwatch: Stopwatch) -> Self {
        let ((sender, replies), caller) = (mpsc::channel(), thread::current().id());
        let engine = Conversation::new(move |line| {
            assert_eq!(thread::current().id(), caller);
            sender.send(line.to_owned()).unwrap();
        });
        Self { engine: engine.timed_by(stopwatch), replies }
    }

    /// The replies to `text`, without the reports of a search.
    pub fn ask(&mut self, text: &str) -> Vec<String> {
        self.engine.send(text);
        let is_report = |line: &String| line.starts_with("MESSAGE depth") || line.starts_with("info depth");
        self.replies.try_iter().filter(|line| !is_report(line)).collect()
    }
}

#[test]
fn a_block_a_comment_and_a_path_may_span_several_calls() {
    let mut engine = InProcess::new(Stopwatch::start());
    assert_eq!(engine.ask("\nSTART 15\nINFO max_node 500\nINFO pondering 1"), ["OK"]);
    assert_eq!(["yxedittextdatabase \"one", "end"].map(|text| engine.ask(text).len()), [0; 2]);
    assert_eq!(engine.ask("\"done"), ["MESSAGE warning: the edit is not kept: the database is off"]);
    for text in ["BOARD", "0,0,1\n1,0,1\n", "2,0,1\r\n3,0,1"] {
        assert_eq!(engine.ask(text), [""; 0]);
    }
    assert_eq!(engine.ask("DONE\nyxhashload\n"), ["4,0"]);
    assert_eq!(engine.ask("end"), ["MESSAGE yxhashload is not supported"]);
    assert!(!engine.engine.has_ended());
    assert_eq!(engine.ask("END\nABOUT"), [""; 0]);
    assert!(engine.engine.has_ended() && engine.ask("ABOUT").is_empty());
}

#[test]
fn a_search_without_a_limit_answers_at_once() {
    let mut engine = InProcess::new(Stopwatch::start());
    engine.ask("uci\nposition startpos moves b2 d3 c5 e2");
    for request in ["go infinite", "go", "go ponder movetime 3600000", "go movetime 3600000\nstop"] {
        let replies = engine.ask(request);
        assert!(matches!(&replies[..], [reply] if reply.starts_with("bestmove ")), "{replies:?}");
    }
}

#[test]
fn an_interrupter_ends_one_search_and_not_the_next() {
    let (interrupter, (sender, replies)) = (Interrupter::new(), mpsc::channel());
    let handle = interrupter.clone();
    let mut engine = Conversation::new(move |line| {
        if line.starts_with("info depth 3 ") {
            sender.send(()).unwrap();
            handle.interrupt();
        }
    })
    .interrupted_by(interrupter);
    engine.send("uci\nposition startpos moves b2 d3 c5 e2");
    for _ in 0..2 {
        engine.send("go depth 60");
        assert!(replies.try_iter().count() > 0, "the search was stopped before it reached depth 3");
    }
}
