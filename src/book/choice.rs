//! Which of a position's moves are worth playing.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::key::View;
use super::{Book, BookMove, Entry, Tally};
use crate::game::{Colour, Position};
use crate::grid::Point;

/// Moves within this many points of the best count as equal. That is about two in a hundred in the chance of winning.
const SCORE_MARGIN: i32 = 15;
/// The same for moves that only have results, as a share of the games.
const RESULT_MARGIN: f64 = 0.05;

impl Book {
    /// A proved move, or else one of the [playable](Entry::playable) moves in any of its mirror images. It is not on an
    /// `excluded` point.
    pub(crate) fn choose(
        &self,
        position: &Position,
        excluded: &[Point],
        random: &mut impl Rng,
    ) -> Option<BookMove> {
        if let Some(point) = self.proved_move(position).filter(|point| !excluded.contains(point)) {
            return Some(BookMove { point, score: None, tally: Tally::default() });
        }
        let entry = self.probe(position)?;
        // An imported game may have overlooked a five.
        if position
            .empty_points()
            .any(|point| Colour::ALL.iter().any(|&colour| position.would_win(point, colour)))
        {
            return None;
        }
        let view = View::of(position)?;
        let allowed =
            |known: &BookMove| view.twins(known.point).into_iter().filter(|point| !excluded.contains(point));
        let mut moves = entry.playable();
        moves.retain(|known| allowed(known).next().is_some());
        let known = *moves.choose(random)?;
        Some(BookMove { point: allowed(&known).choose(random)?, ..known })
    }
}

impl Entry {
    /// The best moves, by score if there has been a search and otherwise by results. A losing move is never one.
    pub fn playable(&self) -> Vec<BookMove> {
        let moves = self.moves.iter().copied();
        match moves.clone().filter_map(|known| known.score).max() {
            Some(best) if best.is_loss() => Vec::new(),
            Some(best) => {
                let least = if best.is_win() { best } else { best - SCORE_MARGIN };
                moves.filter(|known| known.score >= Some(least)).collect()
            }
            None => {
                let sound = moves.filter(|known| known.tally.wins >= known.tally.losses);
                let best = sound.clone().map(|known| known.tally.expectation()).fold(0.0, f64::max);
                sound.filter(|known| known.tally.expectation() >= best - RESULT_MARGIN).collect()
            }
        }
    }
}

impl Tally {
    /// The mean result with two draws added, so that one lucky game does not outrank many good ones.
    fn expectation(self) -> f64 {
        0.5 + (f64::from(self.wins) - f64::from(self.losses)) / (2.0 * (f64::from(self.games) + 2.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Score;

    /// The indices of the playable moves.
    fn playable(moves: &[(Option<Score>, [u32; 3])]) -> Vec<u8> {
        let known = |(&(score, [games, wins, losses]), x): (&(_, [u32; 3]), u8)| BookMove {
            point: Point::new(x, 0),
            score,
            tally: Tally { games, wins, losses },
        };
        let entry = Entry { nodes: None, moves: moves.iter().zip(0..).map(known).collect() };
        entry.playable().iter().map(|known| known.point.x).collect()
    }

    #[test]
    fn scores_decide_where_there_are_any() {
        let scored = |score| (Some(score), [0; 3]);
        let [a, b, c] = [40, 25, 24].map(Score::estimate).map(scored);
        assert_eq!(playable(&[c, b, a, (None, [9, 9, 0])]), [1, 2]);
        assert_eq!(playable(&[scored(Score::win_in(9)), scored(Score::win_in(7)), a]), [1]);
        assert!(playable(&[scored(Score::loss_in(8)), (None, [9, 9, 0])]).is_empty());
    }

    #[test]
    fn results_decide_elsewhere() {
        assert_eq!(playable(&[(None, [1, 1, 0]), (None, [20, 18, 2]), (None, [10, 9, 0])]), [1, 2]);
        assert!(playable(&[(None, [3, 1, 2])]).is_empty());
    }
}
