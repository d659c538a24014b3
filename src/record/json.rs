//! A record as JSON, for a client that keeps a game's tree but knows no file format. `protocol.md` lists the keys.
//!
//! The nodes are one flat list, depth first, so that neither side recurses.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::builder::Builder;
use super::node::{Details, FIFTH_MOVES, Move, NodeData, NodeId};
use super::problem::Place;
use super::{Notes, Property, Record, text};
use crate::game::{ByColour, Colour, Outcome, Position};

/// The SGF properties that a node's other keys stand for.
const OWN_PROPERTIES: [&str; 7] = ["B", "W", "AB", "AW", "AE", "PL", "C"];
const PASS: &str = "pass";

/// A client holds the JSON whole, at some hundred bytes a node.
const MOST_NODES: usize = 250_000;

type Reading<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GameJson {
    size: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    black: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    white: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    nodes: Vec<NodeJson>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct NodeJson {
    depth: usize,
    /// A colour, and a point or a pass.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    played: Option<(String, String)>,
    /// Points, each with its colour or none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    setup: Vec<(String, Option<String>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<(String, Vec<String>)>,
}

impl Record {
    pub(crate) fn to_json(&self) -> Result<String, String> {
        if self.nodes().len() > MOST_NODES {
            return Err(format!("the game is over the limit of {MOST_NODES} moves"));
        }
        serde_json::to_string(&GameJson::new(self)).map_err(|error| error.to_string())
    }

    /// Unlike a file's reader, this takes a game whole or not at all.
    pub(crate) fn from_json(json: &[u8]) -> Result<Self, String> {
        let read = || serde_json::from_slice::<GameJson>(json)?.into_record();
        read().map_err(|error| error.to_string())
    }
}

impl GameJson {
    pub(super) fn new(record: &Record) -> Self {
        let mut nodes = Vec::new();
        let mut pending =
            vec![(NodeId::ROOT, 0, Position::new(record.size(), record.rule.unwrap_or_default()))];
        while let Some((id, depth, mut position)) = pending.pop() {
            let node = record.node(id);
            pending.extend(node.next_sibling.map(|sibling| (sibling, depth, position.clone())));
            node.apply(&mut position);
            nodes.push(NodeJson::new(node, depth, &position));
            pending.extend(node.first_child.map(|child| (child, depth + 1, position)));
        }
        let ByColour([black, white]) = record.players.clone();
        Self {
            size: record.size().to_string(),
            rule: record.rule.map(|rule| rule.name().to_owned()),
            black,
            white,
            result: record.result.map(|result| result.name().to_owned()),
            reason: record.reason.clone(),
            nodes,
        }
    }

    fn into_record(self) -> Reading<Record> {
        let mut builder = Builder::new(self.size.parse()?);
        let mut ancestors = Vec::new();
        for (index, node) in self.nodes.into_iter().enumerate() {
            if node.depth > ancestors.len() || (node.depth == 0) != (index == 0) {
                return Err(format!("node {index} cannot have depth {}", node.depth).into());
            }
            ancestors.truncate(node.depth);
            ancestors.last().into_iter().for_each(|&parent| builder.rewind(parent));
            node.add_to(&mut builder).map_err(|error| format!("node {index}: {error}"))?;
            ancestors.push(builder.cursor());
        }
        let mut record = builder.finish().record;
        record.rule = self.rule.map(|rule| rule.parse()).transpose()?;
        record.players = ByColour([self.black, self.white]);
        record.result = match self.result.as_deref() {
            None => None,
            Some("draw") => Some(Outcome::Draw),
            Some(winner) => Some(Outcome::Win(winner.parse()?)),
        };
        record.reason = self.reason;
        Ok(record)
    }
}

impl NodeJson {
    /// A set-up always states the side to move `after` it, so that the client need not work that out.
    fn new(node: &NodeData, depth: usize, after: &Position) -> Self {
        let (size, Details { notes, setup, turn }) = (after.size(), node.details());
        let properties = notes.properties.iter().cloned();
        let name = |colour: Colour| colour.name().to_owned();
        Self {
            depth,
            played: node.played.map(|played| match played {
                Move::Stone(stone) => (name(stone.colour), size.name(stone.point)),
                Move::Pass(colour) => (name(colour), PASS.to_owned()),
            }),
            setup: setup.iter().map(|&(point, colour)| (size.name(point), colour.map(name))).collect(),
            turn: (turn.is_some() || !setup.is_empty()).then(|| name(after.turn())),
            comment: notes.comment.clone(),
            ms: notes.time.and_then(|time| time.as_millis().try_into().ok()),
            properties: properties.map(|Property { name, values }| (name, values)).collect(),
        }
    }

    fn add_to(self, builder: &mut Builder) -> Reading<()> {
        let size = builder.record.size();
        match self.played {
            Some(_) if self.depth == 0 || !self.setup.is_empty() || self.turn.is_some() => {
                return Err("a move needs a node of its own, below the root".into());
            }
            Some((colour, name)) if name == PASS => builder.pass(colour.parse()?),
            Some((colour, name)) => {
                // The builder's own warning, with its place, is never shown.
                builder.play(Place::Line(1), Ok::<_, String>(size.parse_point(&name)?), colour.parse()?);
                builder.details().ok_or_else(|| format!("{name} is occupied"))?;
            }
            None if self.depth > 0 => builder.add_empty(),
            None => {}
        }
        for (name, colour) in self.setup {
            builder.set_up(size.parse_point(&name)?, colour.map(|colour| colour.parse()).transpose()?);
        }
        let details = builder.details().expect("the line was not cut");
        details.turn = self.turn.map(|colour| colour.parse()).transpose()?;
        details.notes = Notes {
            comment: self.comment,
            time: self.ms.map(Duration::from_millis),
            properties: self.properties.into_iter().map(read_property).collect::<Reading<_>>()?,
        };
        Ok(())
    }
}

/// SGF has no escape for a name, so one with a bracket in it would change the tree.
fn read_property((name, values): (String, Vec<String>)) -> Reading<Property> {
    let is_word =
        name == FIFTH_MOVES || !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase());
    if !is_word || OWN_PROPERTIES.contains(&name.as_str()) {
        return Err(format!("'{}' cannot name a property", text::excerpt(&name)).into());
    }
    Ok(Property { name, values })
}
