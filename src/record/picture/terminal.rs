//! Boards as text. Colour only adds to the plain form, whose characters are all ASCII and so stay aligned.

use anstyle::Ansi256Color;

use super::{Figure, players};
use crate::game::{Colour, Content, Position};
use crate::grid::{Point, diagram};

// From the standard palette of 256 colours.
const WOOD: Ansi256Color = Ansi256Color(179);
const NEWEST: Ansi256Color = Ansi256Color(173);
const WINNING: Ansi256Color = Ansi256Color(71);
const GRID: Ansi256Color = Ansi256Color(94);
const FORBIDDEN: Ansi256Color = Ansi256Color(160);
const BLACK: Ansi256Color = Ansi256Color(16);
const WHITE: Ansi256Color = Ansi256Color(231);

/// Whether text may hold ANSI colour codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextStyle {
    /// It may not.
    Plain,
    /// It may.
    Coloured,
}

/// What makes a stone stand out.
#[derive(Clone, Copy)]
enum Emphasis {
    None,
    Newest,
    Winning,
}

/// The board of a game in play: `[X]` is the newest stone, `(X)` a winning one, and `!` is forbidden to Black.
pub fn board(position: &Position, style: TextStyle) -> String {
    board_with_offers(position, &[], style)
}

/// The same, with `<?>` on the fifth moves that are on offer.
pub fn board_with_offers(position: &Position, offers: &[Point], style: TextStyle) -> String {
    draw(position, 3, style, |point, symbol, emphasis| match emphasis {
        _ if offers.contains(&point) => "<?>".to_owned(),
        Emphasis::None => format!(" {symbol} "),
        Emphasis::Newest => format!("[{symbol}]"),
        Emphasis::Winning => format!("({symbol})"),
    })
}

impl Figure<'_> {
    /// The players, the board with stones like `X1` and `O2`, and how the game stands.
    pub fn text(&self, style: TextStyle) -> String {
        let width = self.moves.to_string().len() + 2;
        let board = draw(self.position, width, style, |point, symbol, _| {
            let is_stone = matches!(self.position.content(point), Content::Stone(_));
            let number = self.number(point).filter(|_| is_stone).map(|number| number.to_string());
            format!("{:^width$}", format!("{symbol}{}", number.unwrap_or_default()))
        });
        let heading = players(self.record).map(|players| players + "\n").unwrap_or_default();
        let remarks: String = self.remarks().iter().map(|remark| format!("\n{remark}")).collect();
        format!("{heading}{board}{}{remarks}", self.status())
    }
}

fn draw(
    position: &Position,
    width: usize,
    style: TextStyle,
    label: impl Fn(Point, char, Emphasis) -> String,
) -> String {
    let newest = position.stones().last().map(|stone| stone.point);
    let row = position.winning_row().map(|(_, row)| row).unwrap_or_default();
    diagram(position.size().width(), position.size().height(), width, |point| {
        let (symbol, foreground) = match position.content(point) {
            Content::Stone(Colour::Black) => ('X', BLACK),
            Content::Stone(Colour::White) => ('O', WHITE),
            Content::Wall => ('#', GRID),
            Content::Empty if row.is_empty() && position.foul(point).is_some() => ('!', FORBIDDEN),
            Content::Empty => ('.', GRID),
        };
        let (emphasis, background) = match (newest == Some(point), row.contains(&point)) {
            (true, true) => (Emphasis::Newest, WINNING),
            (true, false) => (Emphasis::Newest, NEWEST),
            (false, true) => (Emphasis::Winning, WINNING),
            (false, false) => (Emphasis::None, WOOD),
        };
        let label = label(point, symbol, emphasis);
        match style {
            TextStyle::Plain => label,
            TextStyle::Coloured => {
                let style = foreground.on(background).bold();
                format!("{style}{label}{style:#}")
            }
        }
    })
}
