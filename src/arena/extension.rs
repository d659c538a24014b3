//! When new settings continue a match that a folder holds, and so keep its games.
//!
//! The number of games, further engines and the test may change, since no game that was played depends on them.

use serde::Serialize;
use serde_json::Value;

use super::schedule::pairings_of;
use super::{MatchSettings, Openings};

/// Names the first place where two sets of settings differ.
pub fn difference<T: Serialize>(found: &T, wanted: &T) -> Option<String> {
    // The settings that were found have passed through text, which may round a fraction.
    let wanted =
        serde_json::to_string(wanted).and_then(|text| serde_json::from_str(&text)).unwrap_or_default();
    first_difference("", &serde_json::to_value(found).unwrap_or_default(), &wanted)
}

/// Names what keeps `wanted` from continuing a match that has played up to game `last_number` under `found`.
pub fn obstacle(found: &MatchSettings, wanted: &MatchSettings, last_number: u64) -> Option<String> {
    let mut comparable = MatchSettings { sprt: found.sprt, ..wanted.clone() };
    comparable.engines.truncate(found.engines.len());
    // Two engines' games are numbered alike however many are planned, so a test's cap can give way to a fixed number.
    if wanted.games >= found.games || (found.engines.len() == 2 && wanted.games >= last_number) {
        comparable.games = found.games;
    }
    let pairings = pairings_of(wanted);
    if pairings_of(found).iter().all(|pairing| pairings.contains(pairing)) {
        comparable.gauntlet = found.gauntlet;
    }
    if start_alike(&found.openings, &wanted.openings, found.games.min(wanted.games).div_ceil(2)) {
        comparable.openings.clone_from(&found.openings);
    }
    difference(found, &comparable)
}

/// Do two lists give the same openings for so many rounds? If they agree for the sum of their lengths, they always will.
fn start_alike(first: &Openings, second: &Openings, rounds: u64) -> bool {
    let (Openings::Listed(first), Openings::Listed(second)) = (first, second) else { return false };
    let rounds = rounds.min((first.len() + second.len()) as u64) as usize;
    first.iter().cycle().take(rounds).eq(second.iter().cycle().take(rounds))
}

fn first_difference(place: &str, found: &Value, wanted: &Value) -> Option<String> {
    let is_short = |value: &Value| value.to_string().len() <= 80;
    match (found, wanted) {
        _ if found == wanted => None,
        (Value::Object(found), Value::Object(wanted)) if found.keys().eq(wanted.keys()) => {
            let mut fields = found.iter().zip(wanted.values());
            fields
                .find_map(|((key, found), wanted)| first_difference(&format!("{place}{key} "), found, wanted))
        }
        (Value::Array(found), Value::Array(wanted)) if place == "engines " && found.len() == wanted.len() => {
            let mut engines = (1..).zip(found.iter().zip(wanted));
            engines.find_map(|(number, (found, wanted))| {
                first_difference(&format!("engine {number}'s "), found, wanted)
            })
        }
        _ if is_short(found) && is_short(wanted) => Some(format!("{place}{found}, not {wanted}")),
        _ => Some(format!("other {}", place.trim_end())),
    }
}
