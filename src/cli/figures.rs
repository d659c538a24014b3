//! Results and ratings as `match` and `rate` both write them.

use std::iter;

use crate::arena::EloEstimate;

pub const UNKNOWN: &str = "-";
/// The headings of [`result_cells`].
pub const RESULT_HEADINGS: [&str; 8] =
    ["Engine", "Wins", "Draws", "Losses", "Score", "Elo", "95% interval", "LOS"];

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
