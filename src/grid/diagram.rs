//! Boards as aligned text.

use super::Point;
use super::point::column_letter;

/// Draws a board of up to 26 columns, with row numbers at the left and column letters below.
///
/// Each `label` must fill `label_width` columns on the screen. It is not measured, so it may hold colour codes.
pub fn diagram(width: u8, height: u8, label_width: usize, label: impl Fn(Point) -> String) -> String {
    let mut text = String::new();
    let mut add_row = |margin: String, cells: String| {
        text += format!("{margin:>2} {cells}").trim_end();
        text.push('\n');
    };
    for y in 0..height {
        add_row((height - y).to_string(), (0..width).map(|x| label(Point::new(x, y))).collect());
    }
    add_row(String::new(), (0..width).map(|x| format!("{:^label_width$}", column_letter(x))).collect());
    text
}
