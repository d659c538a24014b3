//! Solutions as text and as SVG. The first row is at the top.

use super::placement::Placement;

/// In pixels. Squares shrink on large boards, down to the smallest.
const SQUARE: std::ops::RangeInclusive<usize> = 4..=40;
const PREFERRED_WIDTH: usize = 1000;

/// A chequered fill and a crown, for squares of side 1.
const SHAPES: &str = r##"<defs>
<pattern id="board" width="2" height="2" patternUnits="userSpaceOnUse">
<rect width="2" height="2" fill="#f0dfc0"/><path d="M1 0h1v1H0v1h1z" fill="#c49a6c"/>
</pattern>
<path id="queen" fill="#20242c" d="M.25 .7L.12 .26L.34 .48L.5 .14L.66 .48L.88 .26L.75 .7zM.24 .75h.52v.1h-.52z"/>
</defs>
"##;

/// The board as lines of `Q` and `.`.
pub fn diagram(placement: &Placement) -> String {
    let size = placement.columns().len();
    let line =
        |&column: &u32| ". ".repeat(column as usize) + "Q" + &" .".repeat(size - 1 - column as usize) + "\n";
    placement.columns().iter().map(line).collect()
}

/// A sheet with a board for each of `placements`, which all have the same size.
pub fn svg(placements: &[Placement]) -> String {
    let size = placements.first().map_or(0, |first| first.columns().len());
    // One square of margin goes round each board.
    let pitch = size + 1;
    let across = placements.len().saturating_sub(1).isqrt() + 1;
    let (width, height) = (across * pitch + 1, placements.len().div_ceil(across) * pitch + 1);
    let square = (PREFERRED_WIDTH / width).clamp(*SQUARE.start(), *SQUARE.end());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\">\n\
         {SHAPES}<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
        width * square,
        height * square,
    );
    for (index, placement) in placements.iter().enumerate() {
        let (x, y) = (index % across * pitch + 1, index / across * pitch + 1);
        svg += &format!("<g transform=\"translate({x} {y})\"><title>{placement}</title>\n");
        svg += &format!("<rect width=\"{size}\" height=\"{size}\" fill=\"url(#board)\"/>\n");
        for (row, column) in placement.columns().iter().enumerate() {
            svg += &format!("<use href=\"#queen\" x=\"{column}\" y=\"{row}\"/>\n");
        }
        svg += "</g>\n";
    }
    svg + "</svg>\n"
}
