//! Results, ratings and times, as several reports write them.

use std::iter;

use crate::arena::EloEstimate;
use crate::grid::Size;

pub const UNKNOWN: &str = "-";
/// The headings of [`result_cells`].
pub const RESULT_HEADINGS: [&str; 8] =
    ["Engine", "Wins", "Draws", "Losses", "Score", "Elo", "95% interval", "LOS"];

const UNITS_OF_TIME: [(&str, f64); 4] =
    [("years", 365.25 * 86_400.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];

/// Rows of cells, of which the first holds the headings.
pub type Rows = Vec<Vec<String>>;

/// The share of the points that these wins, draws and losses make.
fn score([wins, draws, losses]: [u64; 3]) -> Option<f64> {
    let games = wins + draws + losses;
    (games > 0).then(|| (wins as f64 + draws as f64 / 2.0) / games as f64)
}

pub fn result_cells(name: &str, results: [u64; 3], estimate: Option<EloEstimate>) -> Vec<String> {
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let figures = [
        score(results).map(percent),
        estimate.map(|estimate| signed(estimate.elo)),
        estimate.and_then(|estimate| estimate.interval).map(range),
        estimate.and_then(|estimate| estimate.los).map(percent),
    ];
    let figures = figures.map(|cell| cell.unwrap_or(UNKNOWN.into()));
    iter::once(name.into()).chain(results.map(|count| count.to_string())).chain(figures).collect()
}

/// A figure that is unknown or infinite is `null`.
pub fn result_json(results: [u64; 3], estimate: Option<EloEstimate>) -> serde_json::Value {
    serde_json::json!({
        "wins": results[0],
        "draws": results[1],
        "losses": results[2],
        "score": score(results),
        "elo": estimate.map(|estimate| estimate.elo),
        "elo_interval": estimate.and_then(|estimate| estimate.interval),
        "los": estimate.and_then(|estimate| estimate.los),
    })
}

/// `results` gives the wins, draws and losses of a row's engine against a column's, if they have met.
pub fn cross_table(names: &[&str], results: impl Fn(usize, usize) -> Option<[u64; 3]>) -> Rows {
    let cell = |row, column| {
        results(row, column)
            .map_or(UNKNOWN.into(), |[wins, draws, losses]| format!("+{wins} ={draws} -{losses}"))
    };
    let row = |row: usize| {
        iter::once(names[row].into()).chain((0..names.len()).map(|column| cell(row, column))).collect()
    };
    let headings = iter::once(&"Against").chain(names).map(|&name| name.into()).collect();
    iter::once(headings).chain((0..names.len()).map(row)).collect()
}

pub fn signed(elo: f64) -> String {
    // Adding 0 turns -0 into 0.
    format!("{:+.1}", (elo * 10.0).round() / 10.0 + 0.0)
}

pub fn range([low, high]: [f64; 2]) -> String {
    format!("{} to {}", signed(low), signed(high))
}

pub fn count_games(games: u64) -> String {
    format!("{games} {}", if games == 1 { "game" } else { "games" })
}

/// Like `40 of 100 games of renju on 15x15`.
pub fn title(played: u64, planned: u64, rule: &str, size: Size) -> String {
    let games = if played < planned { format!("{played} of {planned} games") } else { count_games(played) };
    format!("{games} of {rule} on {}x{}", size.width(), size.height())
}

/// A time in the largest unit that it has two of, like `3.5 days`.
pub fn rough_time(seconds: f64) -> String {
    let (name, length) = unit_of_time(seconds);
    format!("{:.1} {name}", seconds / length)
}

/// Steps in a unit of time that suits them, like `12.5 units a minute`.
pub fn rough_rate(per_second: f64, unit: &str) -> String {
    let periods = [("a second", 1.0), ("a minute", 60.0), ("an hour", 3600.0)];
    let period = periods.into_iter().find(|(_, seconds)| per_second * seconds >= 1.0);
    let (name, seconds) = period.unwrap_or(("a day", 86_400.0));
    format!("{:.1} {unit} {name}", per_second * seconds)
}

/// The name of the unit that suits a time, and its length in seconds.
pub fn unit_of_time(seconds: f64) -> (&'static str, f64) {
    UNITS_OF_TIME.into_iter().find(|&(_, length)| seconds >= 2.0 * length).unwrap_or(("seconds", 1.0))
}
