//! Games as CSV, with a row for each position in which a move was played.

use super::{Record, ReportedScore};
use crate::game::{Colour, Outcome};

const HEADINGS: &str =
    "game,rule,size,black,white,number,position,turn,move,score,plies_to_end,depth,nodes,ms,result\n";
const IN_MEMORY: &str = "memory takes any write";

/// A table of the positions in games' main lines. Scores and results are for the side to move.
///
/// ```
/// use fivefold::grid::Size;
/// use fivefold::record::{PositionTable, Record};
///
/// let size = Size::square(15)?;
/// let mut table = PositionTable::default();
/// table.add(&Record::from_moves(size, &size.parse_points("h8i9")?)?);
/// assert!(table.into_csv().ends_with("\n1,,15,,,2,h8,white,i9,,,,,,\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PositionTable {
    rows: csv::Writer<Vec<u8>>,
    games: u64,
}

impl Default for PositionTable {
    fn default() -> Self {
        Self { rows: csv::Writer::from_writer(HEADINGS.into()), games: 0 }
    }
}

impl PositionTable {
    /// Adds the rows of a game, which gets the next number.
    pub fn add(&mut self, record: &Record) {
        self.games += 1;
        let (size, outcome) = (record.size(), record.result.or_else(|| record.final_position().outcome()));
        let [black, white] = Colour::ALL.map(|colour| record.players[colour].as_deref().map(as_text));
        let game = (self.games, record.rule.map(|rule| rule.name()), size.to_string(), black, white);
        for (index, (stone, notes)) in record.moves().enumerate() {
            let before: String =
                record.position(index).stones().iter().map(|stone| size.name(stone.point)).collect();
            let played = (index + 1, before, stone.colour.name(), size.name(stone.point));
            let search = notes.search();
            let (points, plies_to_end) = match search.score {
                Some(ReportedScore::Points(points)) => (Some(points), None),
                Some(ReportedScore::Win(plies)) => (None, Some(i64::from(plies))),
                Some(ReportedScore::Loss(plies)) => (None, Some(-i64::from(plies))),
                None => (None, None),
            };
            let thought =
                (points, plies_to_end, search.depth, search.nodes, notes.time.map(|time| time.as_millis()));
            let result = outcome.map(|outcome| match outcome {
                Outcome::Win(winner) if winner == stone.colour => "1",
                Outcome::Win(_) => "0",
                Outcome::Draw => "0.5",
            });
            self.rows.serialize((&game, played, thought, result)).expect(IN_MEMORY);
        }
    }

    /// The headings, and then every row.
    pub fn into_csv(self) -> String {
        String::from_utf8(self.rows.into_inner().expect(IN_MEMORY)).expect("every field is text")
    }
}

/// A spreadsheet would take `=1+1` for a formula and `007` for a number, unless an apostrophe comes first.
fn as_text(name: &str) -> String {
    // Where fields end at a semicolon or a tab, one inside a name would start a cell of its own.
    let name = name.replace(';', ",").replace(char::is_control, " ");
    if name.starts_with(char::is_alphabetic) { name } else { format!("'{name}") }
}
