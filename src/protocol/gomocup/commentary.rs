//! What the engine says about a search, in the forms that GUIs parse.

use std::fmt::Display;
use std::time::{Duration, Instant};

use super::board::{Axes, Board};
use crate::engine::{Line, Progress, Report, Score};
use crate::grid::{Point, Size};
use crate::protocol::output::Output;
use crate::protocol::player::{Choice, Grounds};

/// Until a search has run this long, its moves change faster than a GUI can draw them.
const FIRST_MARKS: Duration = Duration::from_millis(200);
/// From this `show_detail` on, there are `MESSAGE REALTIME` lines.
const MARKS_DETAIL: u8 = 1;
/// From this one on, there are `INFO` lines, which the original Yixin-Board would take for moves.
const INFO_DETAIL: u8 = 2;

pub struct Commentary<'a> {
    output: &'a Output,
    size: Size,
    axes: Axes,
    detail: u8,
    tells_iterations: bool,
    started: Instant,
}

impl<'a> Commentary<'a> {
    pub fn new(output: &'a Output, board: &Board, detail: u8, is_analysis: bool) -> Self {
        let tells_iterations = is_analysis || detail >= MARKS_DETAIL;
        Self {
            output,
            size: board.position.size(),
            axes: board.axes,
            detail,
            tells_iterations,
            started: Instant::now(),
        }
    }

    pub fn progress(&self, progress: Progress<'_>) {
        let shows_marks = self.detail >= MARKS_DETAIL && self.started.elapsed() >= FIRST_MARKS;
        match progress {
            Progress::Iteration(report) if self.tells_iterations => self.report(report),
            Progress::Trying(point) if shows_marks => self.mark("POS", point),
            Progress::Tried(point) if shows_marks => self.mark("DONE", point),
            Progress::Refuted(point) if self.detail >= MARKS_DETAIL => self.mark("LOSE", point),
            _ => {}
        }
    }

    pub fn conclude(&self, choice: &Choice) {
        match &choice.grounds {
            Grounds::Search(report) => self.report(report),
            Grounds::Book(None) => self.message("book"),
            Grounds::Book(Some(score)) => self.message(format_args!("book ev {}", value(*score))),
            Grounds::Failure(reason) => self.message(format_args!("the search failed: {reason}")),
        }
    }

    fn report(&self, report: &Report) {
        for (index, line) in report.lines.iter().enumerate() {
            if self.detail >= INFO_DETAIL {
                self.info_block(report, index, line);
            }
            self.summary(report, index, line);
        }
        if self.detail >= MARKS_DETAIL {
            self.message("REALTIME REFRESH");
            self.mark("BEST", report.best());
            self.message(format_args!("REALTIME VAL {}", report.score().points()));
        }
    }

    fn summary(&self, report: &Report, index: usize, line: &Line) {
        let rank = if report.lines.len() > 1 { format!(" multipv {}", index + 1) } else { String::new() };
        self.message(format_args!(
            "depth {}-{}{rank} ev {} n {} n/ms {} tm {} pv {}",
            report.depth,
            report.selective_depth,
            value(line.score),
            report.nodes,
            report.nodes_per_second() / 1000,
            report.elapsed.as_millis(),
            self.size.names(&line.moves).join(" ")
        ));
    }

    fn info_block(&self, report: &Report, index: usize, line: &Line) {
        let info = |key: &str, value: &dyn Display| self.output.line(format_args!("INFO {key} {value}"));
        info("PV", &index);
        info("NUMPV", &report.lines.len());
        info("DEPTH", &report.depth);
        info("EVAL", &value(line.score));
        info("WINRATE", &format_args!("{:.4}", line.score.winning_chance()));
        info("BESTLINE", &self.axes.write(&line.moves));
        info("PV", &"DONE");
    }

    fn mark(&self, kind: &str, point: Point) {
        self.message(format_args!("REALTIME {kind} {}", self.axes.write(&[point])));
    }

    fn message(&self, text: impl Display) {
        self.output.line(format_args!("MESSAGE {text}"));
    }
}

/// As `35`, `-20` or `+M7`.
fn value(score: Score) -> String {
    if score.is_decisive() { score.to_string() } else { score.points().to_string() }
}
