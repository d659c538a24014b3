//! Ending a game whose result is no longer in doubt.

use serde::{Deserialize, Serialize};

use super::Ending;
use super::played_game::GameEnd;
use crate::game::Position;
use crate::prover::{self, Answer, Method};
use crate::record::SearchNote;
use crate::stop::Stop;

/// The prover takes only as much of this as its nodes need.
const PROVER_BYTES: usize = 64 << 20;

/// When the referee ends a game early. At first it never does.
///
/// ```
/// use fivefold::arena::{EngineConfig, MatchSettings, ScoreRule};
///
/// let mut settings = MatchSettings::new([EngineConfig::new(["./new"]), EngineConfig::new(["./old"])]);
/// settings.adjudication.resign = Some(ScoreRule { moves: 3, points: 600, from_stones: 0 });
/// settings.adjudication.proof_nodes = Some(1000);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Adjudication {
    /// A side loses when both engines have put it at least the rule's points behind.
    pub resign: Option<ScoreRule>,
    /// The game is drawn when both engines have put it within the rule's points of level.
    pub draw: Option<ScoreRule>,
    /// The side to move wins if the prover finds it a win within this many nodes, and the checker accepts the proof.
    pub proof_nodes: Option<u64>,
}

/// What both engines' scores must show. A move without a score starts the count again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScoreRule {
    /// For how many moves in a row of each engine. Zero counts as one.
    pub moves: usize,
    /// The score, on each engine's own scale.
    pub points: i32,
    /// The fewest stones on the board.
    pub from_stones: usize,
}

impl ScoreRule {
    /// The scores that the rule looks at, if all are there. They are for the side that moved last.
    fn scores(self, position: &Position, searches: &[SearchNote]) -> Option<Vec<i32>> {
        let first = searches.len().checked_sub(self.moves.max(1).checked_mul(2)?)?;
        let signed = searches[first..].iter().rev().zip([1, -1].into_iter().cycle());
        let scores: Option<_> = signed.map(|(search, sign)| Some(sign * search.score?.points())).collect();
        scores.filter(|_| position.stones().len() >= self.from_stones)
    }
}

impl Adjudication {
    /// `searches` are those of the moves that led to `position`. A win must come by the time there are `most_stones`.
    pub(super) fn judge(
        self,
        position: &Position,
        searches: &[SearchNote],
        most_stones: usize,
        stop: &Stop,
    ) -> Option<GameEnd> {
        self.proved_win(position, most_stones, stop)
            .or_else(|| self.resignation(position, searches))
            .or_else(|| self.agreed_draw(position, searches))
    }

    fn proved_win(self, position: &Position, most_stones: usize, stop: &Stop) -> Option<GameEnd> {
        let limits =
            prover::Limits { nodes: Some(self.proof_nodes?), memory: PROVER_BYTES, ..Default::default() };
        let Answer::Win(proof) = prover::solve_with(position, Method::Vct, &limits, stop).answer else {
            return None;
        };
        (position.stones().len() + proof.most_plies() <= most_stones && proof.verify().is_ok()).then(|| {
            GameEnd {
                winner: Some(position.turn()),
                ending: Ending::ProvedWin,
                reason: format!("proved win by {}", position.size().names(&proof.main_line()).join(" ")),
            }
        })
    }

    fn resignation(self, position: &Position, searches: &[SearchNote]) -> Option<GameEnd> {
        let (rule, next) = (self.resign?, position.turn());
        let scores = rule.scores(position, searches)?;
        let all_favour = |sign: i32| scores.iter().all(|score| sign * score >= rule.points.max(1));
        let winner = [(!next, 1), (next, -1)].into_iter().find(|&(_, sign)| all_favour(sign))?.0;
        Some(GameEnd { winner: Some(winner), ending: Ending::Resignation, reason: "resignation".into() })
    }

    fn agreed_draw(self, position: &Position, searches: &[SearchNote]) -> Option<GameEnd> {
        let rule = self.draw?;
        let is_level = rule.scores(position, searches)?.iter().all(|score| score.abs() <= rule.points);
        is_level.then(|| GameEnd {
            winner: None,
            ending: Ending::AgreedDraw,
            reason: "drawn by both engines' scores".into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Colour, Rule};
    use crate::grid::Size;

    /// The verdict after six stones, the last of which was White's. `?` is a move without a score.
    fn verdict(
        adjudication: Adjudication,
        moves: &str,
        scores: &str,
        most_stones: usize,
    ) -> Option<(Ending, Option<Colour>)> {
        let position = Position::from_moves(
            Size::default(),
            Rule::Freestyle,
            &Size::default().parse_points(moves).unwrap(),
        );
        let searches: Vec<_> = scores
            .split(' ')
            .map(|score| SearchNote { score: score.parse().ok(), ..Default::default() })
            .collect();
        adjudication
            .judge(&position.unwrap(), &searches, most_stones, &Stop::new())
            .map(|end| (end.ending, end.winner))
    }

    #[test]
    fn both_engines_must_agree_for_long_enough() {
        let rule = |points, from_stones| Some(ScoreRule { moves: 2, points, from_stones });
        let judge = |from_stones, scores| {
            let adjudication =
                Adjudication { resign: rule(500, 0), draw: rule(10, from_stones), proof_nodes: None };
            verdict(adjudication, "a1c1e1g1i1k1", scores, 225)
        };
        assert_eq!(judge(6, "0 500 -600 +M9 -M8"), Some((Ending::Resignation, Some(Colour::Black))));
        assert_eq!(judge(6, "-500 500 -500 500"), Some((Ending::Resignation, Some(Colour::White))));
        assert_eq!(judge(6, "900 10 -10 0 3"), Some((Ending::AgreedDraw, None)));
        assert_eq!(judge(7, "900 10 -10 0 3"), None);
        for scores in
            ["500 -499 500 -500", "500 500 500 500", "500 ? 500 -500", "-500 500 -500", "0 0 11 0", "0 0 ? 0"]
        {
            assert_eq!(judge(6, scores), None, "{scores}");
        }
    }

    #[test]
    fn a_proof_counts_only_if_its_five_comes_before_the_draw() {
        let adjudication = Adjudication { proof_nodes: Some(100), ..Adjudication::default() };
        let judge = |moves, most_stones| verdict(adjudication, moves, "?", most_stones);
        assert_eq!(judge("h8a1i8a4j8a7", 9), Some((Ending::ProvedWin, Some(Colour::Black))));
        assert_eq!([judge("h8a1i8a4j8a7", 8), judge("a1c1e1g1i1k1", 225)], [None; 2]);
    }
}
