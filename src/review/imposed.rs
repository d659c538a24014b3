//! Which of a game's first stones were not its players' free choice.

use std::time::Duration;

use crate::game::opening::{Opening, OpeningRule, Step};
use crate::record::Record;

/// c-gomoku-cli's comment on the moves that it takes from a list.
const LISTED_MOVE: &str = "opening move";
/// Piskvork times the moves that it takes from a list, and they take less than this.
const INSTANT: Duration = Duration::from_millis(10);
/// An instant move stands out only where both sides often take this long.
const THOUGHTFUL: Duration = Duration::from_millis(100);

/// How many moves came from an opening list or an opening rule, as far as the record shows.
pub(super) fn imposed_moves(record: &Record) -> usize {
    let by_rule = record.opening().map(|opening| opening.position().stones().len());
    let by_comment = record.moves().take_while(|(_, notes)| notes.comment.starts_with(LISTED_MOVE)).count();
    by_rule.or_else(|| by_named_rule(record)).unwrap_or(0).max(by_comment).max(by_times(record))
}

/// The stones of the opening rule that SGF's `RU` names, such as `Soosyrv-8`.
fn by_named_rule(record: &Record) -> Option<usize> {
    let field = record.notes().properties.iter().find(|property| property.name == "RU")?.values.first()?;
    let rule: OpeningRule = field.split(|c: char| !c.is_alphanumeric()).find_map(|word| word.parse().ok())?;
    let steps = Opening::new(rule, record.size(), rule.usual_rule()).ok()?.steps();
    Some(steps.iter().filter(|(_, step)| matches!(step, Step::Stone(_) | Step::Keep)).count())
}

/// The first moves of a timed game, if they have no time or next to none.
fn by_times(record: &Record) -> usize {
    let times: Vec<Option<Duration>> = record.moves().map(|(_, notes)| notes.time).collect();
    let often_thinks = |first_move: usize| {
        let own = times.iter().skip(first_move).step_by(2);
        4 * own.clone().filter(|&&time| time >= Some(THOUGHTFUL)).count() > own.count()
    };
    if often_thinks(0) && often_thinks(1) {
        return times.iter().take_while(|&&time| time < Some(INSTANT)).count();
    }
    let untimed = times.iter().take_while(|time| time.is_none()).count();
    if untimed < times.len() && !times[untimed..].contains(&None) { untimed } else { 0 }
}
