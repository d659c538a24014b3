//! What a player does in an opening, and the word for it.

use crate::grid::{Point, PointError, Size};

/// One choice in an [`Opening`](super::Opening).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// `h8`: places the next stone.
    Place(Point),
    /// `swap`: the players exchange colours, and the stones stay.
    Swap,
    /// `stay`: they do not.
    Stay,
    /// `add`: takes swap2's third way. The two stones follow.
    AddStones,
    /// `offers`: takes Taraguchi-10's third way. The ten offers follow.
    OfferMoves,
    /// `n=3`: names the number of fifth moves.
    Count(u8),
    /// `?h8`: offers a fifth move.
    Offer(Point),
    /// `!h8`: keeps an offer, which becomes the fifth stone.
    Keep(Point),
}

impl Action {
    /// The word for it.
    pub fn name(self, size: Size) -> String {
        match self {
            Self::Place(point) => size.name(point),
            Self::Swap => "swap".into(),
            Self::Stay => "stay".into(),
            Self::AddStones => "add".into(),
            Self::OfferMoves => "offers".into(),
            Self::Count(count) => format!("n={count}"),
            Self::Offer(point) => format!("?{}", size.name(point)),
            Self::Keep(point) => format!("!{}", size.name(point)),
        }
    }

    /// The words for them, with spaces between.
    pub fn names(actions: &[Self], size: Size) -> String {
        actions.iter().map(|action| action.name(size)).collect::<Vec<_>>().join(" ")
    }

    /// Reads such words. Stones need no space between them.
    pub fn parse_all(text: &str, size: Size) -> Result<Vec<Self>, PointError> {
        let mut actions = Vec::new();
        for word in text.to_ascii_lowercase().split_whitespace() {
            let count = word.strip_prefix("n=").and_then(|count| count.parse().ok());
            match (word, word.split_at_checked(1), count) {
                ("swap", ..) => actions.push(Self::Swap),
                ("stay", ..) => actions.push(Self::Stay),
                ("add", ..) => actions.push(Self::AddStones),
                ("offers", ..) => actions.push(Self::OfferMoves),
                (.., Some(count)) => actions.push(Self::Count(count)),
                (_, Some(("?", point)), _) => actions.push(Self::Offer(size.parse_point(point)?)),
                (_, Some(("!", point)), _) => actions.push(Self::Keep(size.parse_point(point)?)),
                _ => actions.extend(size.parse_points(word)?.into_iter().map(Self::Place)),
            }
        }
        Ok(actions)
    }

    /// The point that it names, if any.
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Place(point) | Self::Offer(point) | Self::Keep(point) => Some(point),
            _ => None,
        }
    }
}
