//! Yixin-Board's commands for a database.

#![cfg_attr(not(feature = "study"), allow(dead_code, reason = "they are consumed, and nothing is done"))]

use super::board::{Pair, parse_pair};
use crate::protocol::lines::split_word;
use crate::protocol::refusal::{Refusal, number};

/// A request about the position whose moves follow.
#[derive(Clone, Debug)]
pub enum Query {
    Moves,
    MovesAndComment,
    Value,
    Comment,
    SetValue(ValueEdit),
    SetComment(String),
    /// An empty label removes the one that is there.
    SetLabel(Pair, String),
    Delete,
    /// These moves go, with all that follows them. If it is recursive, those that stay are pruned in their turn.
    DeleteBelow {
        victims: Victims,
        is_recursive: bool,
    },
}

/// The fields to set.
#[derive(Clone, Copy, Debug)]
pub struct ValueEdit {
    /// A character's code, or -1 for none.
    pub tag: Option<i16>,
    pub points: Option<i16>,
    pub depth: Option<i16>,
}

#[derive(Clone, Copy, Debug)]
pub enum Victims {
    All,
    Wins,
    Losses,
    Decided,
    Undecided,
    DecidedWithoutDistance,
    DecidedWithin(usize),
}

/// A request about the file whose path follows.
#[derive(Clone, Copy, Debug)]
pub enum FileAction {
    Open,
    Import,
    ExportDatabase,
    ExportLibrary,
}

impl Query {
    /// `None` if `command` is not one of them.
    pub fn parse(command: &str, rest: &str) -> Option<Result<Self, Refusal>> {
        Some(match command {
            "yxquerydatabaseall" => Ok(Self::Moves),
            "yxquerydatabaseallt" => Ok(Self::MovesAndComment),
            "yxquerydatabaseone" => Ok(Self::Value),
            "yxquerydatabasetext" => Ok(Self::Comment),
            "yxedittvddatabase" => parse_value_edit(rest).map(Self::SetValue),
            "yxedittextdatabase" => {
                let comment = rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                let refusal = || Refusal::error("a comment stands in quotes, and has at most 64 KiB");
                comment.map(|comment| Self::SetComment(comment.replace("\r\n", "\n"))).ok_or_else(refusal)
            }
            "yxeditlabeldatabase" => {
                let (point, label) = split_word(rest);
                parse_pair(&point).map(|pair| Self::SetLabel(pair, label.into()))
            }
            "yxdeletedatabaseone" => Ok(Self::Delete),
            "yxdeletedatabaseall" => parse_pruning(rest),
            _ => return None,
        })
    }

    pub fn lists_moves(&self) -> bool {
        matches!(self, Self::Moves | Self::MovesAndComment)
    }

    pub fn is_edit(&self) -> bool {
        !self.lists_moves() && !matches!(self, Self::Value | Self::Comment)
    }
}

fn parse_value_edit(text: &str) -> Result<ValueEdit, Refusal> {
    let numbers: Vec<i16> = text.split_whitespace().map(number).collect::<Result<_, _>>()?;
    let [mask, tag, points, depth] = numbers[..] else {
        return Err(Refusal::expected("a mask, a tag, a value and a depth", text));
    };
    let chosen = |bit: i16, field| (mask & bit != 0).then_some(field);
    Ok(ValueEdit { tag: chosen(1, tag), points: chosen(2, points), depth: chosen(4, depth) })
}

fn parse_pruning(text: &str) -> Result<Query, Refusal> {
    let (word, plies) = split_word(text);
    let kind = word.strip_suffix("recursive").unwrap_or(&word);
    let victims = match kind {
        "" => Victims::All,
        "w" => Victims::Wins,
        "l" => Victims::Losses,
        "wl" => Victims::Decided,
        "nonwl" => Victims::Undecided,
        "wlnostep" => Victims::DecidedWithoutDistance,
        "wlinstep" => Victims::DecidedWithin(number(plies)?),
        _ => return Err(Refusal::expected("w, l, wl, nonwl, wlnostep or wlinstep", text)),
    };
    Ok(Query::DeleteBelow { victims, is_recursive: kind != word })
}
