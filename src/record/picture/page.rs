//! One self-contained web page that replays games.
//!
//! The games travel as JSON, which the scripts in `assets/page` show through `textContent` alone. The types
//! here are mirrored at the top of `replay.js`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Plot, escape, players, result, rule, state};
use crate::record::json::GameJson;
use crate::record::{Record, ReportedScore, Visit};

const FRAME: &str = include_str!("../../../assets/page/frame.html");
const STYLES: [&str; 2] =
    [include_str!("../../../assets/page/viewer.css"), include_str!("../../../assets/page/replay.css")];
/// Each comes after those that it imports from. They share one scope in the page, and so need no build step.
const MODULES: [&str; 6] = [
    include_str!("../../../assets/page/dom.js"),
    include_str!("../../../assets/page/tree.js"),
    include_str!("../../../assets/page/board.js"),
    include_str!("../../../assets/page/graph.js"),
    include_str!("../../../assets/page/walker.js"),
    include_str!("../../../assets/page/replay.js"),
];

/// A heading, any text and tables, and then games to choose from.
#[derive(Clone, Debug)]
pub struct Page {
    heading: String,
    introduction: String,
    /// Each game as JSON.
    games: Vec<String>,
}

/// A review's verdict on a position, and on the move that led to it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Assessment {
    /// Black's winning chances, from 0 to 1.
    pub chances: f64,
    /// What was wrong with the move, such as "losing move".
    pub mark: Option<&'static str>,
}

#[derive(Serialize)]
struct GameData<'a> {
    game: GameJson,
    players: Option<String>,
    rule: String,
    result: String,
    rows: BTreeMap<usize, Vec<String>>,
    /// Each mover's own score, along the main line.
    scores: Vec<Option<i32>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    review: &'a [Assessment],
}

impl Page {
    /// A page with nothing under its heading.
    pub fn new(heading: &str) -> Self {
        Self { heading: escape(heading), introduction: String::new(), games: Vec::new() }
    }

    /// Adds a paragraph above the games.
    pub fn add_text(&mut self, text: &str) {
        self.introduction += &format!("<p>{}</p>\n", escape(text));
    }

    /// Adds a table above the games.
    pub fn add_table(&mut self, header: &[impl AsRef<str>], rows: &[Vec<String>]) {
        fn row(tag: &str, cells: &[impl AsRef<str>]) -> String {
            let cells = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell.as_ref())));
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        }
        let body: String = rows.iter().map(|cells| row("td", cells)).collect();
        self.introduction += &format!("<table>\n{}{body}</table>\n", row("th", header));
    }

    /// Adds a plot above the games.
    pub fn add_plot(&mut self, plot: &Plot) {
        self.introduction += &plot.html();
    }

    /// Adds a game. If its comments hold engines' scores, it gets a graph of them.
    pub fn add_game(&mut self, record: &Record) {
        self.add_reviewed_game(record, &[]);
    }

    /// Adds a game with a graph. `review` covers the starting position and then each move.
    pub fn add_reviewed_game(&mut self, record: &Record, review: &[Assessment]) {
        let position = record.final_position();
        let data = GameData {
            game: GameJson::new(record),
            players: players(record),
            rule: rule(record),
            result: result(record)
                .or_else(|| position.outcome().map(|_| state(&position)))
                .unwrap_or("No result".into()),
            rows: winning_rows(record),
            scores: record
                .moves()
                .map(|(_, notes)| notes.search().score.map(ReportedScore::points))
                .collect(),
            review,
        };
        let json = serde_json::to_string(&data).expect("numbers can be keys, and nothing else can fail");
        // Only `<` can end a script element, and in JSON it occurs only inside strings.
        self.games.push(json.replace('<', "\\u003c"));
    }

    /// The whole page.
    pub fn html(&self) -> String {
        let Self { heading, introduction, .. } = self;
        let code = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
        let script: String = code.filter(|line| !line.starts_with("import ")).collect();
        let (games, style) = (self.games.join(",\n"), STYLES.concat());
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{heading}</title>
<style>
{style}</style>
<header>
<h1>{heading}</h1>
{introduction}</header>
{FRAME}<script id="data" type="application/json">[
{games}]</script>
<script type="module">
{script}</script>
</html>
"#
        )
    }
}

/// The row that each winning move makes, by the move's place among the nodes of the JSON.
fn winning_rows(record: &Record) -> BTreeMap<usize, Vec<String>> {
    let (mut rows, mut place) = (BTreeMap::new(), 0);
    record.walk(|visit| {
        rows.extend(row_made(&visit).map(|row| (place, row)));
        place += 1;
        true
    });
    rows
}

fn row_made(visit: &Visit) -> Option<Vec<String>> {
    let is_win = visit.node.stone().is_some_and(|stone| visit.position.would_win(stone.point, stone.colour));
    let may_be_won = is_win || !visit.node.setup().is_empty();
    let (_, row) = may_be_won.then(|| visit.position_after())?.winning_row()?;
    Some(visit.position.size().names(&row))
}
