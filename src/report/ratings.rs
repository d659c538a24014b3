//! A rating list.

use std::iter;

use serde_json::{Value, json};

use super::figures::{self, RESULT_HEADINGS, cross_table, range, result_cells, result_json, signed};
use super::table::{NAME_THEN_FIGURES, columns};
use crate::arena::{Rating, RatingList};
use crate::record::text::one_line;

/// A wider cross table fits no screen.
const MOST_CROSS_TABLE_ENGINES: usize = 20;

pub fn title(list: &RatingList) -> String {
    figures::title(list.games, 0, list.rule.map_or("an unstated rule", |rule| rule.name()), list.size)
}

fn totals(rating: &Rating) -> [u64; 3] {
    [0, 1, 2].map(|result| rating.results.values().map(|counts| counts[result]).sum())
}

pub fn text(list: &RatingList) -> String {
    let names: Vec<_> = list.ratings.iter().map(|rating| one_line(&rating.name)).collect();
    let rows = names
        .iter()
        .zip(&list.ratings)
        .map(|(name, rating)| result_cells(name, totals(rating), Some(rating.estimate)));
    let rows: Vec<_> = iter::once(RESULT_HEADINGS.map(String::from).to_vec()).chain(rows).collect();
    let mut parts = vec![title(list), columns(&rows, NAME_THEN_FIGURES)];
    if (3..=MOST_CROSS_TABLE_ENGINES).contains(&names.len()) {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let rows = cross_table(&names, |row, column| list.ratings[row].results.get(&column).copied());
        parts.push(columns(&rows, NAME_THEN_FIGURES));
    }
    let base = match &list.anchors[..] {
        [] => "Ratings average 0".into(),
        names => format!("Intervals are of the distance from {}", one_line(&names.join(" and "))),
    };
    let advantage = list.black_advantage;
    let interval = advantage.interval.map(range).unwrap_or_default();
    let mut notes = format!(
        "{base}. LOS is the likelihood of superiority over the next engine.\nBlack's advantage: {} Elo ({interval})",
        signed(advantage.elo)
    );
    if !list.unconnected.is_empty() {
        notes += &format!(
            "\nNot rated, as no game connects them to the list: {}",
            one_line(&list.unconnected.join(", "))
        );
    }
    parts.push(notes);
    parts.join("\n\n")
}

pub fn json(list: &RatingList) -> Value {
    let engine = |rating: &Rating| {
        let mut value = result_json(totals(rating), Some(rating.estimate));
        value["name"] = json!(rating.name);
        let against = rating
            .results
            .iter()
            .map(|(&opponent, counts)| (list.ratings[opponent].name.clone(), json!(counts)));
        value["against"] = Value::Object(against.collect());
        value
    };
    json!({
        "rule": list.rule.map(|rule| rule.name()),
        "size": list.size.to_string(),
        "games": list.games,
        "anchor": list.anchors.first(),
        "anchors": list.anchors,
        "engines": list.ratings.iter().map(engine).collect::<Value>(),
        "black_advantage": { "elo": list.black_advantage.elo, "elo_interval": list.black_advantage.interval },
        "unconnected": list.unconnected,
    })
}
