//! Deleting notes. Games are never deleted.

use ahash::AHashSet;

use crate::game::Position;
use crate::protocol::gomocup::database::{Pruning, Victims};
use crate::study::view::{View, after};
use crate::study::{Appraisal, KnownMove, Study, StudyError};

/// Removes the notes on some of the positions that follow from `start`, and returns how many there were.
pub fn prune(study: &Study, start: &Position, pruning: Pruning) -> Result<u64, StudyError> {
    let (mut pending, mut seen, mut doomed) = (vec![(start.clone(), false)], AHashSet::new(), Vec::new());
    while let Some((position, is_doomed)) = pending.pop() {
        let view = View::of(&position)?;
        for known in study.moves(&position)? {
            let goes = is_doomed || is_victim(&known, pruning.victims);
            if (goes || pruning.is_recursive) && seen.insert((view.key_after(known.point), goes)) {
                let next = after(&position, known.point);
                // Without this, the walk would follow every game to its end.
                pending.extend(study.note(&next)?.map(|_| (next, goes)));
            }
        }
        doomed.extend(is_doomed.then_some(position));
    }
    remove(study, &doomed)
}

pub fn remove<'a>(
    study: &Study,
    positions: impl IntoIterator<Item = &'a Position>,
) -> Result<u64, StudyError> {
    let mut edit = study.edit()?;
    positions.into_iter().try_for_each(|position| edit.remove(position))?;
    Ok(edit.commit()?.updates)
}

fn is_victim(known: &KnownMove, victims: Victims) -> bool {
    let decided = known.appraisal().filter(|known| known.score.is_decisive());
    match victims {
        Victims::All => true,
        Victims::Wins => decided.is_some_and(|known| known.score.is_win()),
        Victims::Losses => decided.is_some_and(|known| known.score.is_loss()),
        Victims::Decided => decided.is_some(),
        Victims::Undecided => decided.is_none(),
        Victims::DecidedWithoutDistance => decided.is_some_and(|known| known.distance().is_none()),
        Victims::DecidedWithin(most) => {
            decided.and_then(Appraisal::distance).is_some_and(|plies| plies <= most)
        }
    }
}
