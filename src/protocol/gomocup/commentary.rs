//! What the engine says about a search, in the forms that GUIs parse.

use std::fmt::Display;
use std::time::Duration;

use ahash::AHashSet;

use super::board::{Axes, Board};
use crate::engine::{Limits, Line, Progress, Report, Score};
use crate::grid::Point;
use crate::protocol::output::Output;
use crate::protocol::player::{Decision, Grounds};
use crate::stopwatch::Stopwatch;

/// Until a search has run this long, its moves change faster than a GUI can draw them.
const FIRST_MARKS: Duration = Duration::from_millis(200);
/// With more lines than this, an iteration that comes too soon after the last is left out.
const FEW_LINES: usize = 16;
/// What a GUI is given for each of those lines.
const TIME_TO_DRAW_LINE: Duration = Duration::from_millis(10);
/// From this `show_detail` on, there are `MESSAGE REALTIME` lines.
const MARKS_DETAIL: u8 = 1;
/// From this one on, there are `INFO` lines, which the original Yixin-Board would take for moves.
const INFO_DETAIL: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
enum Mark {
    #[strum(to_string = "POS")]
    Trying,
    #[strum(to_string = "DONE")]
    Tried,
    #[strum(to_string = "LOSE")]
    Losing,
}

pub struct Commentary<'a> {
    output: &'a Output,
    board: &'a Board,
    detail: u8,
    tells_iterations: bool,
    stopwatch: Stopwatch,
    /// The marks that the GUI has. A search for many lines tries each move many times, and repeats would freeze it.
    marks: AHashSet<(Mark, Point)>,
    /// When the GUI will have drawn the last iteration.
    busy_until: Duration,
}

impl<'a> Commentary<'a> {
    pub fn new(output: &'a Output, board: &'a Board, detail: u8, limits: &Limits) -> Self {
        Self {
            output,
            board,
            detail,
            tells_iterations: limits.analysing || detail >= MARKS_DETAIL,
            stopwatch: limits.running_stopwatch(),
            marks: AHashSet::new(),
            busy_until: Duration::ZERO,
        }
    }

    pub fn progress(&mut self, progress: Progress<'_>) {
        let shows_marks = self.detail >= MARKS_DETAIL && self.stopwatch.elapsed() >= FIRST_MARKS;
        match progress {
            Progress::Iteration(report) if self.tells_iterations => self.iteration(report),
            Progress::Trying(point) if shows_marks => self.mark(Mark::Trying, point),
            Progress::Tried(point) if shows_marks => self.mark(Mark::Tried, point),
            Progress::Refuted(point) if self.detail >= MARKS_DETAIL => self.mark(Mark::Losing, point),
            _ => {}
        }
    }

    /// pygomo takes the last message for the result, so that one is about the move to be played. There are no
    /// marks, as after an undo they would land on another position.
    pub fn conclude(&self, decision: &Decision) {
        match &decision.grounds {
            Grounds::Search(report) => {
                self.report(report);
                if let [best, _, ..] = &report.lines[..] {
                    self.summary(report, None, best);
                }
            }
            Grounds::Book(None) => self.output.message("book"),
            Grounds::Book(Some(score)) => self.output.message(format_args!("book ev {}", value(*score))),
            Grounds::Failure(reason) => self.output.message(format_args!("the search failed: {reason}")),
        }
    }

    fn iteration(&mut self, report: &Report) {
        if self.stopwatch.elapsed() < self.busy_until {
            return;
        }
        if self.detail >= MARKS_DETAIL {
            self.realtime("REFRESH");
            self.marks.retain(|&(mark, _)| mark == Mark::Losing);
            self.realtime(format_args!("BEST {}", self.board.axes.write(&[report.best()])));
            self.realtime(format_args!("VAL {}", report.score().points()));
            self.realtime(format_args!("PV {}", self.variation(&report.lines[0])));
        }
        self.report(report);
        if report.lines.len() > FEW_LINES {
            self.busy_until = self.stopwatch.elapsed() + TIME_TO_DRAW_LINE * report.lines.len() as u32;
        }
    }

    fn report(&self, report: &Report) {
        let (mut labels, count) = (0.., report.lines.iter().map(|line| 1 + line.mirrors.len()).sum());
        for (index, line) in report.lines.iter().enumerate() {
            if self.detail >= INFO_DETAIL {
                for (moves, label) in line.images(&self.board.position).iter().zip(&mut labels) {
                    self.label(label, count, report.depth, line.score, moves);
                }
            }
            self.summary(report, (report.lines.len() > 1).then_some(index + 1), line);
        }
    }

    fn summary(&self, report: &Report, rank: Option<usize>, line: &Line) {
        self.output.message(format_args!(
            "depth {}-{}{} ev {} n {} n/ms {} tm {} pv {}",
            report.depth,
            report.selective_depth,
            rank.map_or_else(String::new, |rank| format!(" multipv {rank}")),
            value(line.score),
            report.nodes,
            report.nodes_per_second() / 1000,
            report.elapsed.as_millis(),
            self.variation(line)
        ));
    }

    /// The moves as the client labels its board. Only Yixin-Board counts the rows of `h8` from the bottom.
    fn variation(&self, line: &Line) -> String {
        match self.board.axes {
            Axes::RowFirst => self.board.position.size().names(&line.moves).join(" "),
            Axes::ColumnFirst => self.board.axes.write(&line.moves),
        }
    }

    /// Puts a score on the first of `moves`.
    fn label(&self, index: usize, count: usize, depth: usize, score: Score, moves: &[Point]) {
        let info = |key: &str, value: &dyn Display| self.output.line(format_args!("INFO {key} {value}"));
        info("PV", &index);
        info("NUMPV", &count);
        info("DEPTH", &depth);
        info("EVAL", &value(score));
        info("WINRATE", &format_args!("{:.4}", score.winning_chance()));
        info("BESTLINE", &self.board.axes.write(moves));
        info("PV", &"DONE");
    }

    fn mark(&mut self, mark: Mark, point: Point) {
        if self.marks.insert((mark, point)) {
            self.realtime(format_args!("{mark} {}", self.board.axes.write(&[point])));
        }
    }

    fn realtime(&self, text: impl Display) {
        self.output.message(format_args!("REALTIME {text}"));
    }
}

/// As `35`, `-20` or `+M7`.
pub fn value(score: Score) -> String {
    if score.is_decisive() { score.to_string() } else { score.points().to_string() }
}
