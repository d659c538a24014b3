//! All that a study knows of one position, and that as JSON. docs/studies.md lists the keys.

use serde_json::{Map, Value, json};

use super::{Appraisal, Bound, GameSummary, KnownMove, Note, Results, Study, StudyError};
use crate::game::{Colour, Outcome, Position};
use crate::grid::Size;

/// A position's note, games and moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overview {
    /// Does the study have the position at all?
    pub is_known: bool,
    /// It is empty if there is none.
    pub note: Note,
    /// How the side to move fared in the games.
    pub results: Results,
    /// As [`Study::moves`] gives them.
    pub moves: Vec<KnownMove>,
}

impl Study {
    /// All that is known of `position`.
    pub fn overview(&self, position: &Position) -> Result<Overview, StudyError> {
        let (note, results, moves) = (self.note(position)?, self.results(position)?, self.moves(position)?);
        let is_known = note.is_some() || results.games > 0 || !moves.is_empty();
        Ok(Overview { is_known, note: note.unwrap_or_default(), results, moves })
    }
}

impl Overview {
    #[doc(hidden)]
    pub fn to_json(&self, size: Size) -> Value {
        let describe_move = |known: &KnownMove| {
            let mut fields = describe(&known.note, known.appraisal(), known.results);
            fields["move"] = size.name(known.point).into();
            fields["mirrors"] = size.names(&known.mirrors).into();
            fields
        };
        let labels = self.note.labels.iter().map(|(&point, label)| (size.name(point), json!(label)));
        let mut fields = describe(&self.note, self.note.appraisal(), self.results);
        fields["labels"] = labels.collect::<Map<_, _>>().into();
        fields["moves"] = self.moves.iter().map(describe_move).collect();
        fields
    }
}

impl GameSummary {
    #[doc(hidden)]
    pub fn to_json(&self, size: Size) -> Value {
        json!({
            "game": self.number,
            "players": { "black": self.players[Colour::Black], "white": self.players[Colour::White] },
            "result": self.result.map(Outcome::name),
            "next": self.next.map(|point| size.name(point)),
            "moves": size.names(&self.moves),
            "date": self.date,
            "event": self.event,
        })
    }
}

fn describe(note: &Note, appraisal: Option<Appraisal>, results: Results) -> Value {
    let bound = appraisal.and_then(|known| match known.bound {
        Bound::Upper => Some("upper"),
        Bound::Lower => Some("lower"),
        Bound::Exact | Bound::Unstated => None,
    });
    json!({
        "score": appraisal.map(|known| known.score.points()),
        "depth": appraisal.map(|known| known.depth),
        "bound": bound,
        "result": appraisal.and_then(Appraisal::result),
        "mark": note.mark(),
        "comment": note.comment,
        "games": results.games,
        "wins": results.wins,
        "draws": results.draws,
        "losses": results.losses,
    })
}
