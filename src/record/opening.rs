//! An opening's swaps and offers, which the stones alone do not show.
//!
//! They are a line of the game's comment, where any program shows them: `Opening (rif): h8 h9 j10 swap g8 ?g9 ?i9 !i9`.

use super::formats::sgf::point_name;
use super::node::FIFTH_MOVES;
use super::{Property, Record};
use crate::game::opening::{Action, Opening};

const START: &str = "Opening (";
const SEPARATOR: &str = "):";

impl Record {
    /// Notes how the game was opened, in place of any earlier note. The stones are the caller's to add.
    pub fn set_opening(&mut self, opening: &Opening) {
        let line =
            format!("{START}{}{SEPARATOR} {}", opening.rule(), Action::names(opening.actions(), self.size()));
        let notes = self.notes_mut(0).expect("a record has a root");
        let others = notes.comment.lines().filter(|line| !line.starts_with(START));
        notes.comment = [line.trim_end()].into_iter().chain(others).collect::<Vec<_>>().join("\n");
        notes.properties.retain(|property| property.name != FIFTH_MOVES);
        let values: Vec<_> = opening.offers().iter().copied().map(point_name).collect();
        notes.properties.extend((!values.is_empty()).then(|| Property { name: FIFTH_MOVES.into(), values }));
    }

    /// The opening that was [noted](Self::set_opening), if the main line starts with its stones.
    pub fn opening(&self) -> Option<Opening> {
        let (rule, words) =
            self.notes().comment.lines().find_map(|line| line.strip_prefix(START)?.split_once(SEPARATOR))?;
        let start = Opening::new(rule.parse().ok()?, self.size(), self.rule.unwrap_or_default()).ok()?;
        let opening = start.after(&Action::parse_all(words, self.size()).ok()?).ok()?;
        (*opening.position() == self.position(opening.position().stones().len())).then_some(opening)
    }
}
