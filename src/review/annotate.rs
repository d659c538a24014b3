//! Puts a review into a record, and into the form that the page draws.

use super::{Mark, Review, Verdict, chances_of_black};
use crate::grid::Size;
use crate::record::picture::Assessment;
use crate::record::{Notes, Property, Record};

/// Starts each line that a review adds to a comment, so that the next review can replace it.
const PREFIX: &str = "Review: ";
/// SGF's "bad move", whose value 2 means very bad.
const BAD_MOVE: &str = "BM";

impl Verdict {
    /// For a marked move, what was wrong and what was better.
    pub fn advice(&self, size: Size) -> Option<String> {
        let (mark, line) = self.fault()?;
        Some(format!("{}; better is {} ({})", mark.name(), size.names(&line.moves).join(" "), line.score))
    }

    fn write_into(&self, notes: &mut Notes, size: Size) {
        let summary = format!("{PREFIX}{} for {}", self.score, self.stone.colour);
        let summary = self.advice(size).map_or(summary.clone(), |advice| format!("{summary}, {advice}"));
        let kept = notes.comment.lines().filter(|line| !line.starts_with(PREFIX));
        notes.comment = kept.chain([summary.as_str()]).collect::<Vec<_>>().join("\n");
        if let Some(mark) = self.mark {
            notes.properties.retain(|property| property.name != BAD_MOVE);
            notes.properties.push(Property::new(BAD_MOVE, if mark == Mark::Mistake { "1" } else { "2" }));
        }
    }
}

impl Review {
    /// Adds scores and marks to the record that was reviewed, and the better lines as variations.
    pub fn annotate(&self, record: &mut Record) {
        let size = record.size();
        for (index, verdict) in self.verdicts.iter().enumerate() {
            verdict.write_into(record.notes_mut(index + 1).expect("the move was reviewed"), size);
            if let Some((_, line)) = verdict.fault() {
                record.add_line(index, &line.moves).expect("the engine's lines can be played");
            }
        }
    }

    /// The start and each move, for the page's graph.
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
