//! One self-contained web page that replays games.
//!
//! The games travel as JSON, which the script in `assets/page` shows through `textContent` alone. The types
//! here are mirrored at the top of that script.

use std::collections::BTreeMap;
use std::iter;

use serde::Serialize;

use super::{Plot, escape, players, result, rule, state, svg};
use crate::game::{Colour, Stone};
use crate::grid::Point;
use crate::record::node::{NodeData, NodeId};
use crate::record::{Record, ReportedScore};

const FRAME: &str = include_str!("../../../assets/page/frame.html");
const STYLE: &str = include_str!("../../../assets/page/page.css");
const SCRIPT: &str = include_str!("../../../assets/page/page.js");

/// A heading, any text and tables, and then games to choose from.
#[derive(Clone, Debug)]
pub struct Page {
    heading: String,
    introduction: String,
    /// An empty board for each size in use.
    boards: BTreeMap<String, String>,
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
    size: String,
    height: u8,
    players: Option<String>,
    rule: String,
    result: String,
    row: Vec<[u8; 2]>,
    /// The start, and then each move.
    steps: Vec<Step<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    review: &'a [Assessment],
}

/// A point and what it holds from now on: `black`, `white` or nothing.
type Change = (u8, u8, Option<&'static str>);

#[derive(Default, Serialize)]
struct Step<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    stone: Option<Change>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    setup: Vec<Change>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms: Option<u128>,
    /// The mover's own score.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<i32>,
    /// Lines that could have been played instead.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lines: Vec<Vec<Change>>,
}

impl Page {
    /// A page with nothing under its heading.
    pub fn new(heading: &str) -> Self {
        Self {
            heading: escape(heading),
            introduction: String::new(),
            boards: BTreeMap::new(),
            games: Vec::new(),
        }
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
        let (size, position) = (record.size(), record.final_position());
        self.boards.entry(size.to_string()).or_insert_with(|| svg::document(size, "", &[]));
        let row = position.winning_row().map(|(_, row)| row).unwrap_or_default();
        let data = GameData {
            size: size.to_string(),
            height: size.height(),
            players: players(record),
            rule: rule(record),
            result: result(record)
                .or_else(|| position.outcome().map(|_| state(&position)))
                .unwrap_or("No result".into()),
            row: row.iter().map(|point| [point.x, point.y]).collect(),
            steps: steps(record),
            review,
        };
        let json =
            serde_json::to_string(&data).expect("the data has no maps, and so cannot fail to serialise");
        // Only `<` can end a script element, and in JSON it occurs only inside strings.
        self.games.push(json.replace('<', "\\u003c"));
    }

    /// The whole page.
    pub fn html(&self) -> String {
        let Self { heading, introduction, .. } = self;
        let boards =
            self.boards.iter().map(|(size, svg)| format!("<template id=\"board-{size}\">{svg}</template>\n"));
        let (boards, games, step) = (boards.collect::<String>(), self.games.join(",\n"), svg::STEP);
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{heading}</title>
<style>
{STYLE}</style>
<header>
<h1>{heading}</h1>
{introduction}</header>
{FRAME}{boards}<script id="data" type="application/json">{{"step": {step}, "games": [
{games}]}}</script>
<script type="module">
{SCRIPT}</script>
</html>
"#
        )
    }
}

fn change(point: Point, colour: Option<Colour>) -> Change {
    (point.x, point.y, colour.map(Colour::name))
}

fn placement(stone: Stone) -> Change {
    change(stone.point, Some(stone.colour))
}

/// Nodes without a stone join the step before them.
fn steps(record: &Record) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    let mut step = Step::default();
    for (_, node) in record.main_line() {
        let details = node.details();
        if let Some(stone) = node.stone() {
            let ms = details.notes.time.map(|time| time.as_millis());
            steps.push(step);
            step = Step {
                stone: Some(placement(stone)),
                ms,
                points: details.notes.search().score.map(ReportedScore::points),
                lines: alternatives(record, node),
                ..Step::default()
            };
        }
        step.setup.extend(details.setup.iter().map(|&(point, colour)| change(point, colour)));
        step.comments.extend(Some(details.notes.comment.as_str()).filter(|comment| !comment.is_empty()));
    }
    steps.push(step);
    steps
}

/// The first line of each of a node's later siblings, as far as it needs no set-up.
fn alternatives(record: &Record, node: &NodeData) -> Vec<Vec<Change>> {
    let node_of = |id: Option<NodeId>| id.map(|id| record.node(id));
    let line = |first| -> Vec<Change> {
        let nodes = iter::successors(Some(first), |node: &&NodeData| node_of(node.first_child));
        nodes
            .take_while(|node| node.details().setup.is_empty())
            .filter_map(NodeData::stone)
            .map(placement)
            .collect()
    };
    let siblings = iter::successors(node_of(node.next_sibling), |node| node_of(node.next_sibling));
    siblings.map(line).filter(|line| !line.is_empty()).collect()
}
