//! Puts a review into a record, and takes an earlier one out.
//!
//! A review adds a line to each move's comment, and to a marked move a `BM` or `DO` and a variation. That line names the
//! variation, so it is all that the next review needs in order to remove the three. Whatever the user had there first
//! is listed in a property of our own, and stays.

use super::{Mark, Review, Verdict, chances_of_black};
use crate::game::Colour;
use crate::grid::Size;
use crate::record::picture::Assessment;
use crate::record::{Notes, Property, Record};

/// Starts the line that a review adds to a comment.
const PREFIX: &str = "Review: ";
const BEFORE_BETTER_LINE: &str = "; better is ";
/// SGF's "bad move", whose value 2 means very bad.
const BAD_MOVE: &str = "BM";
/// SGF's "doubtful move".
const DOUBTFUL: &str = "DO";
/// What a review would have added, but found: `BM`, `DO`, or a number of moves at the start of the better line.
const FOUND: &str = "RF";

impl Verdict {
    /// For a marked move, what was wrong and what was better, in words.
    pub fn advice(&self, size: Size) -> Option<String> {
        let (mark, line) = self.fault()?;
        let moves = size.names(&line.moves).join(" ");
        Some(format!("{}{BEFORE_BETTER_LINE}{moves} ({})", mark.name(), line.score))
    }

    /// Annotates the move that follows `moves` moves.
    fn write_into(&self, record: &mut Record, moves: usize) {
        let mut found = Vec::new();
        if let Some((_, line)) = self.fault() {
            let known = record.known_moves(moves, &line.moves);
            found.extend((known > 0).then(|| known.to_string()));
            record.add_line(moves, &line.moves).expect("the engine's lines can be played");
        }
        let advice = self.advice(record.size()).map(|advice| format!(", {advice}")).unwrap_or_default();
        let notes = record.notes_mut(moves + 1).expect("the move was reviewed");
        let separator = if notes.comment.is_empty() { "" } else { "\n" };
        notes.comment += &format!("{separator}{PREFIX}{} for {}{advice}", self.score, self.stone.colour);
        match self.mark.map(property_for) {
            Some(own) if notes.properties.iter().any(|property| property.name == own.name) => {
                found.push(own.name)
            }
            own => notes.properties.extend(own),
        }
        notes.properties.extend((!found.is_empty()).then(|| Property { name: FOUND.into(), values: found }));
    }
}

impl Review {
    /// Adds scores and marks to the record that was reviewed, and the better lines as variations.
    ///
    /// They replace those of an earlier review. The user's own comments, marks and variations stay.
    ///
    /// # Panics
    ///
    /// If the record's main line is not the one that was reviewed.
    pub fn annotate(&self, record: &mut Record) {
        (0..record.moves().count()).for_each(|moves| remove_verdict(record, moves));
        self.verdicts.iter().enumerate().for_each(|(moves, verdict)| verdict.write_into(record, moves));
    }

    /// The start and each move, for the page's graph.
    #[doc(hidden)]
    pub fn assessments(&self) -> Vec<Assessment> {
        let start = self.verdicts.first().map(|first| Assessment {
            chances: chances_of_black(first.best_score(), first.stone.colour),
            mark: None,
        });
        let assess =
            |verdict: &Verdict| Assessment { chances: verdict.chances(), mark: verdict.mark.map(Mark::name) };
        start.into_iter().chain(self.verdicts.iter().map(assess)).collect()
    }
}

fn property_for(mark: Mark) -> Property {
    match mark {
        Mark::Inaccuracy => Property::new(DOUBTFUL, ""),
        Mark::Mistake => Property::new(BAD_MOVE, "1"),
        Mark::MissedWin | Mark::LosingMove => Property::new(BAD_MOVE, "2"),
    }
}

/// Undoes [`Verdict::write_into`].
fn remove_verdict(record: &mut Record, moves: usize) {
    let size = record.size();
    let Some(notes) = record.notes_mut(moves + 1) else { return };
    let Some(summary) = take_summary(notes) else { return };
    let Some((fault, better)) = summary.split_once(BEFORE_BETTER_LINE) else { return };
    let found = notes.properties.extract_if(.., |property| property.name == FOUND);
    let found: Vec<String> = found.flat_map(|property| property.values).collect();
    let own = if fault.ends_with(Mark::Inaccuracy.name()) { DOUBTFUL } else { BAD_MOVE };
    if !found.iter().any(|value| value == own) {
        notes.properties.retain(|property| property.name != own);
    }
    let line = size.parse_points(better.split('(').next().unwrap_or(better)).unwrap_or_default();
    record.prune_line(moves, &line, found.iter().find_map(|value| value.parse().ok()).unwrap_or(0));
}

/// Takes a review's line out of a comment.
fn take_summary(notes: &mut Notes) -> Option<String> {
    let (summaries, others): (Vec<&str>, Vec<&str>) =
        notes.comment.split('\n').partition(|line| is_summary(line));
    let summary = summaries.last()?.to_string();
    notes.comment = others.join("\n");
    Some(summary)
}

/// A user's own line may start with the prefix too, but does not go on with a score and a side.
fn is_summary(line: &str) -> bool {
    let Some((score, rest)) = line.strip_prefix(PREFIX).and_then(|rest| rest.split_once(" for ")) else {
        return false;
    };
    let side = rest.split(',').next().unwrap_or(rest);
    score.starts_with(['+', '-']) && !score.contains(' ') && side.parse::<Colour>().is_ok()
}
