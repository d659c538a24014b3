//! The result of a tuning run.

use std::iter;

use serde_json::{Value, json};

use super::Report;
use super::figures::{self, Rows};
use super::table::{NAME_THEN_FIGURES, columns};
use crate::arena::tuning::{Parameter, Tuning};
use crate::record::picture::{Curve, Page, Plot};

/// How many stages of the run the table shows, and how many the JSON, the page and a log do.
const TABLE_STAGES: usize = 5;
pub const FINE_STAGES: usize = 100;

/// The run must have a pair.
pub fn report(tuning: &Tuning) -> Report {
    let keys = assignments(&tuning.settings().parameters, tuning.values(), "option.");
    let text = [title(tuning), columns(&table(tuning), NAME_THEN_FIGURES), keys];
    Report { page: Some(page(tuning)), ..Report::new(text.join("\n\n"), as_json(tuning)) }
}

pub fn warning(tuning: &Tuning) -> Option<&'static str> {
    (tuning.identical_pairs() == tuning.pairs())
        .then_some("both games of every pair had the same moves, so the engine may be ignoring these options")
}

/// Each parameter as `NAME=VALUE`, after `prefix`.
pub fn assignments(parameters: &[Parameter], values: &[f64], prefix: &str) -> String {
    let assign = |(parameter, &value): (&Parameter, _)| {
        format!("{prefix}{}={}", parameter.name, parameter.text(value))
    };
    parameters.iter().zip(values).map(assign).collect::<Vec<_>>().join(" ")
}

/// The games played and the values, at the start and at up to `count` even steps to the end.
fn stages(tuning: &Tuning, count: usize) -> impl Iterator<Item = (usize, &[f64])> {
    let pairs = tuning.pairs() as usize;
    let count = count.min(pairs);
    (0..=count).map(move |stage| stage * pairs / count).map(|pairs| (2 * pairs, &tuning.course()[pairs][..]))
}

fn title(tuning: &Tuning) -> String {
    let (planned, games) = (2 * tuning.settings().pairs(), &tuning.settings().games);
    let title = figures::title(2 * tuning.pairs(), planned, games.rule.name(), games.size);
    match tuning.forfeits() {
        0 => title,
        forfeits => format!("{title}, {forfeits} of them forfeited"),
    }
}

fn table(tuning: &Tuning) -> Rows {
    let headings = iter::once("After games".into())
        .chain(stages(tuning, TABLE_STAGES).map(|(games, _)| games.to_string()));
    let rows = tuning.settings().parameters.iter().enumerate().map(|(index, parameter)| {
        let values = stages(tuning, TABLE_STAGES).map(|(_, values)| parameter.text(values[index]));
        iter::once(parameter.name.clone()).chain(values).collect()
    });
    iter::once(headings.collect()).chain(rows).collect()
}

fn course(tuning: &Tuning, index: usize) -> Vec<[f64; 2]> {
    stages(tuning, FINE_STAGES).map(|(games, values)| [games as f64, values[index]]).collect()
}

fn page(tuning: &Tuning) -> String {
    let (mut page, rows) = (Page::new(&title(tuning)), table(tuning));
    page.add_table(&rows[0], &rows[1..]);
    for (index, parameter) in tuning.settings().parameters.iter().enumerate() {
        page.add_plot(&Plot {
            caption: format!("{}, by games played", parameter.name),
            curves: vec![Curve { points: course(tuning, index), ..Curve::default() }],
            levels: vec![parameter.start],
        });
    }
    page.html()
}

fn as_json(tuning: &Tuning) -> Value {
    let parameters = tuning.settings().parameters.iter().enumerate().map(|(index, parameter)| {
        let (mut json, value) = (json!(parameter), tuning.values()[index]);
        json["value"] = if parameter.is_whole { json!(value.round() as i64) } else { json!(value) };
        json["course"] = json!(course(tuning, index));
        json
    });
    json!({
        "games": 2 * tuning.pairs(),
        "forfeits": tuning.forfeits(),
        "identical_pairs": tuning.identical_pairs(),
        "parameters": parameters.collect::<Value>(),
    })
}
