//! The proof file.
//!
//! ```text
//! fivefold proof 1
//! rule freestyle
//! size 15
//! black h8 i8 j9 j10
//! white a1 a3 a5 a7
//! turn black
//! 1 j8 g8:2 k8:2 f8:2 *:3
//! 2 j7
//! 3 g8
//! ```
//!
//! Each side's stones are in the order of play. Step 1 plays j8. After g8, k8 or f8 the attacker goes on with step 2, and after anything else with step 3.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use super::{Proof, Step, StepId};
use crate::game::{Colour, ColourError, Content, IllegalMove, Position, RuleError};
use crate::grid::{Point, PointError, Size, SizeError};

const SIGNATURE: &str = "fivefold proof";
const VERSION: &str = "1";
const FALLBACK: &str = "*";

/// Why text is not a proof.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("line {line}: {problem}")]
pub struct ReadError {
    line: usize,
    problem: Problem,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
enum Problem {
    #[error("this is not a proof file, which starts with '{SIGNATURE} {VERSION}'")]
    NotAProof,
    #[error("this proof has format version '{0}', and needs a newer Fivefold")]
    Version(String),
    #[error("expected a line that starts with '{0}'")]
    Expected(String),
    #[error("the file ends before step {0}")]
    Truncated(usize),
    #[error("'{0}' is not a branch: write a reply and a later step, like h8:12")]
    Branch(String),
    #[error("'{0}' has two branches")]
    Repeated(String),
    #[error(transparent)]
    Turn(#[from] ColourError),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(transparent)]
    Point(#[from] PointError),
    #[error(transparent)]
    Stone(#[from] IllegalMove),
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.position.size();
        writeln!(f, "{SIGNATURE} {VERSION}\nrule {}\nsize {size}", self.position.rule())?;
        let [black, white] = Colour::ALL.map(|colour| {
            let stones = self.position.stones().iter().filter(|stone| stone.colour == colour);
            stones.map(|stone| stone.point).collect::<Vec<_>>()
        });
        let walls = size.points().filter(|&point| self.position.content(point) == Content::Wall).collect();
        for (label, points) in [("black", black), ("white", white), ("walls", walls)] {
            if !points.is_empty() {
                writeln!(f, "{label} {}", size.names(&points).join(" "))?;
            }
        }
        writeln!(f, "turn {}", self.position.turn().name())?;
        for (id, step) in self.steps.iter().enumerate() {
            write!(f, "{} {}", id + 1, size.name(step.attack))?;
            for &(reply, next) in &step.branches {
                write!(f, " {}:{}", size.name(reply), next + 1)?;
            }
            if let Some(next) = step.fallback {
                write!(f, " {FALLBACK}:{}", next + 1)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl FromStr for Proof {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut reader = Reader::new(text);
        reader.proof().map_err(|problem| ReadError { line: reader.number, problem })
    }
}

impl Proof {
    /// Fails if no proof starts with this text.
    #[doc(hidden)]
    pub fn check_start(text: &str) -> Result<(), ReadError> {
        text.parse::<Self>().err().filter(|error| error.problem == Problem::NotAProof).map_or(Ok(()), Err)
    }
}

/// Steps through the lines that are neither blank nor comments.
struct Reader<'a> {
    lines: std::iter::Peekable<std::vec::IntoIter<(usize, &'a str)>>,
    /// The number of the line that was looked at last.
    number: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let lines = (1..).zip(lines.map(str::trim));
        let lines: Vec<_> = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).collect();
        Self { lines: lines.into_iter().peekable(), number: 1 }
    }

    fn proof(&mut self) -> Result<Proof, Problem> {
        let version = self.optional(SIGNATURE).ok_or(Problem::NotAProof)?;
        if version != VERSION {
            return Err(Problem::Version(excerpt(version)));
        }
        let position = self.position()?;
        let mut steps = Vec::new();
        while self.lines.peek().is_some() {
            let id = steps.len();
            steps.push(read_step(self.required(&(id + 1).to_string())?, id, position.size())?);
        }
        if steps.is_empty() || steps.iter().flat_map(Step::successors).any(|next| next >= steps.len()) {
            return Err(Problem::Truncated(steps.len() + 1));
        }
        Ok(Proof { position, steps })
    }

    fn position(&mut self) -> Result<Position, Problem> {
        let rule = self.required("rule")?.parse()?;
        let size: Size = self.required("size")?.parse()?;
        let mut position = Position::new(size, rule);
        // Each list is tried as it is read, so that a fault is told with its line.
        let (mut trial, mut stones) = (position.clone(), Vec::new());
        for colour in Colour::ALL {
            for (turn, point) in self.points(colour.name(), size)?.into_iter().enumerate() {
                trial.place(point, colour)?;
                stones.push((turn, point, colour));
            }
        }
        stones.sort_by_key(|&(turn, ..)| turn);
        stones.into_iter().try_for_each(|(_, point, colour)| position.place(point, colour))?;
        self.points("walls", size)?.into_iter().try_for_each(|point| position.place_wall(point))?;
        position.set_turn(self.required("turn")?.parse()?);
        Ok(position)
    }

    /// An empty list is left out of the file.
    fn points(&mut self, label: &str, size: Size) -> Result<Vec<Point>, PointError> {
        size.parse_points(self.optional(label).unwrap_or_default())
    }

    fn required(&mut self, label: &str) -> Result<&'a str, Problem> {
        self.optional(label).ok_or_else(|| Problem::Expected(label.to_owned()))
    }

    /// If the next line starts with `label`, takes it and returns the rest.
    fn optional(&mut self, label: &str) -> Option<&'a str> {
        let &(number, line) = self.lines.peek()?;
        self.number = number;
        let rest =
            line.strip_prefix(label).filter(|rest| rest.chars().next().is_none_or(char::is_whitespace))?;
        self.lines.next();
        Some(rest.trim_start())
    }
}

fn read_step(text: &str, id: StepId, size: Size) -> Result<Step, Problem> {
    let mut words = text.split_whitespace();
    let attack = size.parse_point(words.next().unwrap_or_default())?;
    let mut step = Step { attack, branches: Vec::new(), fallback: None };
    for word in words {
        let (reply, next) = read_branch(word, id, size)?;
        match reply {
            Some(reply) if step.branch(reply).is_none() => step.branches.push((reply, next)),
            None if step.fallback.is_none() => step.fallback = Some(next),
            _ => return Err(Problem::Repeated(reply.map_or(FALLBACK.to_owned(), |reply| size.name(reply)))),
        }
    }
    Ok(step)
}

/// The reply is `None` for the fallback.
fn read_branch(word: &str, id: StepId, size: Size) -> Result<(Option<Point>, StepId), Problem> {
    let unreadable = || Problem::Branch(excerpt(word));
    let (reply, number) = word.split_once(':').ok_or_else(unreadable)?;
    let number = number.parse::<usize>().ok().filter(|&number| number > id + 1).ok_or_else(unreadable)?;
    Ok(((reply != FALLBACK).then(|| size.parse_point(reply)).transpose()?, number - 1))
}

fn excerpt(text: &str) -> String {
    text.chars().take(40).collect()
}
