//! The arguments of `go`.

use std::time::Duration;

use crate::engine::{Clock, Limits};
use crate::game::{ByColour, Colour, Position};
use crate::protocol::refusal::{Refusal, number};

/// `go mate N` searches this many plies for each of the N moves, since most lines are cut short.
const PLIES_PER_MATING_MOVE: usize = 4;

#[derive(Debug, Default)]
pub struct Go {
    pub is_infinite: bool,
    pub is_ponder: bool,
    seeks_mate: bool,
    times: ByColour<Option<Duration>>,
    increments: ByColour<Duration>,
    moves_to_go: Option<u32>,
    move_time: Option<Duration>,
    depth: Option<usize>,
    nodes: Option<u64>,
    only_moves: Vec<String>,
}

impl Go {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let mut go = Self::default();
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let mut value = || words.next().unwrap_or_default();
            match word {
                "infinite" => go.is_infinite = true,
                "ponder" => go.is_ponder = true,
                "btime" => go.times[Colour::Black] = Some(milliseconds(value())?),
                "wtime" => go.times[Colour::White] = Some(milliseconds(value())?),
                "binc" => go.increments[Colour::Black] = milliseconds(value())?,
                "winc" => go.increments[Colour::White] = milliseconds(value())?,
                "movestogo" => go.moves_to_go = Some(number(value())?).filter(|&moves| moves > 0),
                "movetime" => go.move_time = Some(milliseconds(value())?),
                "depth" => go.depth = Some(number(value())?),
                "mate" => {
                    go.seeks_mate = true;
                    go.depth = Some(number::<usize>(value())?.saturating_mul(PLIES_PER_MATING_MOVE));
                }
                "nodes" => go.nodes = Some(number(value())?),
                "searchmoves" => {
                    while let Some(point) = words.next_if(|word| word.ends_with(|c: char| c.is_ascii_digit()))
                    {
                        go.only_moves.push(point.to_owned());
                    }
                }
                _ => return Err(Refusal::expected("a limit such as movetime, depth or nodes", word)),
            }
        }
        Ok(go)
    }

    /// Not with a limit on depth or nodes, which is set to try the search itself.
    pub fn may_use_book(&self) -> bool {
        self.is_timed() && self.depth.is_none() && self.nodes.is_none()
    }

    /// Is this a request that no game would make? Games are played to a depth or a number of nodes too.
    pub fn is_analysis(&self) -> bool {
        let has_limit = self.is_timed() || self.depth.is_some() || self.nodes.is_some();
        self.is_infinite || self.seeks_mate || !has_limit && !self.is_ponder
    }

    fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.times.0.iter().any(Option::is_some)
    }

    /// The limits for the player who has the colour `us`.
    pub fn limits(&self, position: &Position, us: Colour) -> Result<Limits, Refusal> {
        let size = position.size();
        let only_moves = size.parse_points(&self.only_moves.join(" "))?;
        only_moves.iter().try_for_each(|&point| position.check(point))?;
        let excluded =
            size.points().filter(|point| !only_moves.is_empty() && !only_moves.contains(point)).collect();
        if self.is_infinite {
            return Ok(Limits { excluded, ..Limits::default() });
        }
        let clock = |left| Clock { left, increment: self.increments[us], moves_to_go: self.moves_to_go };
        let (move_time, depth, nodes) = (self.move_time, self.depth, self.nodes);
        Ok(Limits {
            move_time,
            clock: self.times[us].map(clock),
            depth,
            nodes,
            excluded,
            ..Limits::default()
        })
    }
}

/// A clock that has run out may be sent as negative.
fn milliseconds(text: &str) -> Result<Duration, Refusal> {
    Ok(Duration::from_millis(number::<i64>(text)?.try_into().unwrap_or(0)))
}
