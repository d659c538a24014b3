//! Boards as SVG.

use super::{Figure, escape, players};
use crate::game::Colour;
use crate::grid::{Point, Size};

/// The distance between lines. Point `x,y` is drawn at `x * STEP, y * STEP`.
const STEP: u32 = 40;
/// Room outside the grid for half a stone, and for the coordinates.
const MARGIN: u32 = 48;
const CAPTION_HEIGHT: u32 = 26;
const CAPTION_FONT: u32 = 16;

const SHAPES: &str = r##"<defs>
<circle id="black" r="18.5" fill="#1c1d21"/>
<circle id="white" r="18" fill="#fbfaf7" stroke="#5c4a2a"/>
<path id="forbidden" d="M-7-7L7 7M-7 7L7-7" stroke="#b3261e" stroke-width="3"/>
<circle id="newest" r="18" fill="none" stroke="#d92d20" stroke-width="3"/>
<circle id="winning" r="18" fill="none" stroke="#12924f" stroke-width="4"/>
</defs>
"##;

fn at(point: Point) -> (u32, u32) {
    (u32::from(point.x) * STEP, u32::from(point.y) * STEP)
}

/// Where the bottom right point is drawn.
fn far_corner(size: Size) -> (u32, u32) {
    at(Point::new(size.width() - 1, size.height() - 1))
}

fn shape(name: &str, point: Point) -> String {
    let (x, y) = at(point);
    format!("<use href=\"#{name}\" x=\"{x}\" y=\"{y}\"/>\n")
}

/// The board with `content` on it, and lines of text below.
fn document(size: Size, content: &str, captions: &[String]) -> String {
    let (right, bottom) = far_corner(size);
    let (width, board_height) = (right + 2 * MARGIN, bottom + 2 * MARGIN);
    let height = board_height + CAPTION_HEIGHT * captions.len() as u32;
    let captions = (0..).zip(captions).map(|(line, caption)| {
        let y = bottom + MARGIN + line * CAPTION_HEIGHT + CAPTION_FONT;
        format!(
            "<text x=\"{}\" y=\"{y}\" font-size=\"{}\">{}</text>\n",
            right / 2,
            font_to_fit(caption, width),
            escape(caption)
        )
    });
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="-{MARGIN} -{MARGIN} {width} {height}" role="img" font-family="sans-serif" font-size="15" text-anchor="middle" fill="#3d2f14">
{SHAPES}<rect x="-{MARGIN}" y="-{MARGIN}" width="{width}" height="{height}" rx="8" fill="#e6c381"/>
{}{content}{}</svg>
"##,
        grid(size),
        captions.collect::<String>()
    )
}

/// Latin letters are up to about two thirds as wide as they are high, and Chinese ones are square.
fn font_to_fit(text: &str, width: u32) -> usize {
    let thirds: usize = text.chars().map(|character| if character.is_ascii() { 2 } else { 3 }).sum();
    (3 * width as usize / thirds.max(1)).clamp(1, CAPTION_FONT as usize)
}

fn grid(size: Size) -> String {
    let (right, bottom) = far_corner(size);
    let (mut lines, mut marks) = (String::new(), String::new());
    for point in size.points() {
        let ((x, y), name) = (at(point), size.name(point));
        if point.y == 0 {
            lines += &format!("M{x} 0V{bottom}");
            marks += &format!("<text x=\"{x}\" y=\"{}\">{}</text>\n", bottom + 37, &name[..1]);
        }
        if point.x == 0 {
            lines += &format!("M0 {y}H{right}");
            marks += &format!("<text x=\"-33\" y=\"{y}\" dy=\".35em\">{}</text>\n", &name[1..]);
        }
        if is_star(size, point) {
            marks += &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"3.5\"/>\n");
        }
    }
    format!("<path d=\"{lines}\" stroke=\"#7a5f2e\" stroke-linecap=\"square\"/>\n{marks}")
}

/// The dots that guide the eye: the fourth point in from each corner, and the very centre.
fn is_star(size: Size, point: Point) -> bool {
    let axes = [(point.x, size.width()), (point.y, size.height())];
    axes.iter().all(|&(n, side)| side >= 11 && (n == 3 || n == side - 4))
        || axes.iter().all(|&(n, side)| 2 * n + 1 == side)
}

impl Figure<'_> {
    /// The board with numbered stones, and the players and the result below.
    pub fn svg(&self) -> String {
        let mut content = String::new();
        for stone in self.position.stones() {
            let (name, fill) =
                if stone.colour == Colour::Black { ("black", "#fff") } else { ("white", "#111") };
            content += &shape(name, stone.point);
            if let Some(number) = self.number(stone.point) {
                let (x, y) = at(stone.point);
                content +=
                    &format!("<text x=\"{x}\" y=\"{y}\" dy=\".35em\" fill=\"{fill}\">{number}</text>\n");
                content.extend((number == self.moves).then(|| shape("newest", stone.point)));
            }
        }
        match self.position.winning_row() {
            Some((_, row)) => content.extend(row.into_iter().map(|point| shape("winning", point))),
            None => content.extend(self.position.forbidden_points().map(|point| shape("forbidden", point))),
        }
        let captions: Vec<String> = players(self.record).into_iter().chain([self.status()]).collect();
        document(self.record.size(), &content, &captions)
    }
}
