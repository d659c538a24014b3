//! Text in columns, measured as a terminal shows it: a Chinese character takes two cells, and an accent none.

use unicode_width::UnicodeWidthStr;

const GAP: &str = "  ";

#[derive(Clone, Copy, Debug)]
pub enum Align {
    Left,
    Right,
}

/// Names to the left, and figures to the right.
pub const NAME_THEN_FIGURES: &[Align] = &[Align::Left, Align::Right];

/// A line for each row, with no line end after the last. The last of `alignments` serves for any further columns.
pub fn columns<Cell: AsRef<str>>(rows: &[impl AsRef<[Cell]>], alignments: &[Align]) -> String {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.as_ref().get(column));
        cells.map(|cell| cell.as_ref().width()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let pad = |(column, cell): (usize, &Cell)| {
        let (cell, padding) = (cell.as_ref(), " ".repeat(widths[column] - cell.as_ref().width()));
        match alignments.get(column).or(alignments.last()) {
            Some(Align::Right) => padding + cell,
            _ => cell.to_owned() + &padding,
        }
    };
    let lines = rows.iter().map(|row| row.as_ref().iter().enumerate().map(pad).collect::<Vec<_>>().join(GAP));
    lines.map(|line| line.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_and_combining_characters_keep_the_columns() {
        let rows = [["Engine", "Wins", "连珠"], ["五子棋引擎", "7", "1"], ["Ze\u{301}ro", "12", ""]];
        let lines = ["Engine      Wins  连珠", "五子棋引擎     7     1", "Ze\u{301}ro          12"];
        assert_eq!(columns(&rows, NAME_THEN_FIGURES), lines.join("\n"));
    }
}
