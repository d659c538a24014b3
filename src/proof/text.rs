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
//!
//! Version 2 adds fallbacks that need more than fours, mirrors such as `g9=i9`, and a step 0 for a defender that is to
//! move. A proof is written in the earliest version that can hold it.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use super::{Answers, Proof, Step, StepId};
use crate::game::{Colour, ColourError, Content, IllegalMove, Position, RuleError};
use crate::grid::{Point, PointError, Size, SizeError};

const SIGNATURE: &str = "fivefold proof";
const VERSIONS: [&str; 2] = ["1", "2"];
/// The number of the step that has no move of the attacker's.
const OPENING: &str = "0";
const FALLBACK: &str = "*";

/// Why text is not a proof.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("line {line}: {problem}")]
pub struct ReadError {
    line: usize,
    problem: Problem,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub(crate) enum Problem {
    #[error("this is not a proof file, which starts with '{SIGNATURE}'")]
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
        writeln!(f, "{SIGNATURE} {}\nrule {}\nsize {size}", self.version(), self.position.rule())?;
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
        if let Some(answers) = &self.opening {
            writeln!(f, "{OPENING}{}", answers.text(size))?;
        }
        (1..).zip(&self.steps).try_for_each(|(number, step)| writeln!(f, "{number} {}", step.text(size)))
    }
}

impl Step {
    /// What follows the number on this step's line.
    pub fn text(&self, size: Size) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "{}{}", size.name(self.attack), self.answers.text(size)))
    }

    /// Reads what [`text`](Self::text) writes. No branch may lead to a step before `earliest`.
    pub fn read(text: &str, size: Size, earliest: StepId) -> Result<Self, Problem> {
        let (attack, answers) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        Ok(Self { attack: size.parse_point(attack)?, answers: Answers::read(answers, size, earliest)? })
    }
}

impl Answers {
    fn text(&self, size: Size) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            for &(reply, next) in &self.branches {
                write!(f, " {}:{}", size.name(reply), next + 1)?;
            }
            for &(reply, image) in &self.mirrors {
                write!(f, " {}={}", size.name(reply), size.name(image))?;
            }
            self.fallback.map_or(Ok(()), |next| write!(f, " {FALLBACK}:{}", next + 1))
        })
    }

    fn read(text: &str, size: Size, earliest: StepId) -> Result<Self, Problem> {
        let (mut branches, mut mirrors, mut fallback) = (Vec::new(), Vec::new(), None);
        // The fallback's reply is `None`.
        let mut replies = Vec::new();
        for word in text.split_whitespace() {
            let unreadable = || Problem::Branch(excerpt(word));
            let (name, answer) = word.split_once([':', '=']).ok_or_else(unreadable)?;
            let reply = (name != FALLBACK).then(|| size.parse_point(name)).transpose()?;
            if replies.contains(&reply) {
                return Err(Problem::Repeated(excerpt(name)));
            }
            replies.push(reply);
            let number = answer.parse::<StepId>().ok().filter(|&number| number > earliest);
            match (reply, number) {
                (Some(reply), _) if word.contains('=') => mirrors.push((reply, size.parse_point(answer)?)),
                (Some(reply), Some(number)) => branches.push((reply, number - 1)),
                (None, Some(number)) if !word.contains('=') => fallback = Some(number - 1),
                _ => return Err(unreadable()),
            }
        }
        Ok(Self { branches: branches.into(), mirrors: mirrors.into(), fallback })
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

    fn version(&self) -> &'static str {
        let needs_threats = self.measure(|answers, needs: &[bool]| {
            answers.fallback.is_some() || answers.successors().any(|next| needs[next as usize])
        });
        let is_new = |Step { answers, .. }: &Step| {
            !answers.mirrors.is_empty() || answers.fallback.is_some_and(|next| needs_threats[next as usize])
        };
        VERSIONS[usize::from(self.opening.is_some() || self.steps.iter().any(is_new))]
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
        if !VERSIONS.contains(&version) {
            return Err(Problem::Version(excerpt(version)));
        }
        let position = self.position()?;
        let size = position.size();
        let opening = self.optional(OPENING).map(|text| Answers::read(text, size, 0)).transpose()?;
        let mut steps = Vec::new();
        while self.lines.peek().is_some() {
            let number = steps.len() as StepId + 1;
            steps.push(Step::read(self.required(&number.to_string())?, size, number)?);
        }
        let answers = opening.iter().chain(steps.iter().map(|step| &step.answers));
        let mut needed = answers.flat_map(Answers::successors).chain(opening.is_none().then_some(0));
        if needed.any(|next| next as usize >= steps.len()) {
            return Err(Problem::Truncated(steps.len() + 1));
        }
        drop(needed);
        Ok(Proof { position, opening, steps })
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

fn excerpt(text: &str) -> String {
    text.chars().take(40).collect()
}
