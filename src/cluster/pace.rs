//! How fast a split command goes, judged from the dates of its files, so that no shard has to be asked.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use super::{Folder, Progress, ShardProgress};

/// A rate, and what it means for the work that is left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    pub units_per_second: f64,
    /// `None` if the work has no fixed end.
    pub seconds_left: Option<f64>,
}

/// The pace of each shard's latest run, and of all together. There is none until a run has saved some work.
#[derive(Debug)]
pub struct Paces {
    pub shards: Vec<Option<Pace>>,
    pub whole: Option<Pace>,
}

/// A shard's latest run, up to the last time that it saved anything.
#[derive(Clone, Copy, Debug)]
struct Run {
    start: SystemTime,
    end: SystemTime,
    units: u64,
}

impl Paces {
    pub fn measure(folder: &Folder, progress: &Progress) -> Self {
        let run = |shard: &ShardProgress| {
            let (start, done_before) = folder.start(shard.shard)?;
            Some(Run {
                start,
                end: last_written(shard.part.as_deref()?)?,
                units: shard.done.checked_sub(done_before)?,
            })
        };
        let left = |total: Option<u64>, done| total.map(|total| total.saturating_sub(done));
        let shards = progress.shards.iter().map(|shard| (run(shard), left(shard.total, shard.done)));
        Self::of(&shards.collect::<Vec<_>>(), left(progress.total, progress.done))
    }

    /// From each shard's run and the units that it has left, and the units that are left in all.
    fn of(shards: &[(Option<Run>, Option<u64>)], left: Option<u64>) -> Self {
        let each: Vec<_> = shards.iter().map(|&(run, left)| pace(Vec::from_iter(run), left)).collect();
        let runs = shards.iter().filter_map(|&(run, _)| run).collect();
        // Shards that have finished cannot help the slowest.
        let slowest = each.iter().flatten().filter_map(|pace| pace.seconds_left).fold(0.0, f64::max);
        let whole = pace(runs, left);
        Self {
            whole: whole
                .map(|pace| Pace { seconds_left: pace.seconds_left.map(|left| left.max(slowest)), ..pace }),
            shards: each,
        }
    }
}

/// Only the time in which some run was going counts, so a wait in the queue does not lower the rate.
fn pace(mut runs: Vec<Run>, units_left: Option<u64>) -> Option<Pace> {
    runs.sort_by_key(|run| run.start);
    let (mut seconds, mut counted_until) = (0.0, SystemTime::UNIX_EPOCH);
    for run in &runs {
        seconds += run.end.duration_since(run.start.max(counted_until)).unwrap_or_default().as_secs_f64();
        counted_until = counted_until.max(run.end);
    }
    let units_per_second = runs.iter().map(|run| run.units).sum::<u64>() as f64 / seconds;
    units_per_second.is_normal().then(|| Pace {
        units_per_second,
        seconds_left: units_left.map(|left| left as f64 / units_per_second),
    })
}

/// A part is a journal, or a folder with one in it.
fn last_written(part: &Path) -> Option<SystemTime> {
    let entries = fs::read_dir(part).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.chain([part.to_owned()]).filter_map(|path| path.metadata().ok()?.modified().ok()).max()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn run(start: u64, end: u64, units: u64) -> Option<Run> {
        let [start, end] = [start, end].map(|seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
        Some(Run { start, end, units })
    }

    #[test]
    fn runs_at_the_same_time_add_their_rates_and_idle_time_does_not_count() {
        let shards = [(run(0, 10, 20), 0), (run(0, 10, 20), 0), (run(900, 910, 20), 0), (None, 30)];
        let paces = Paces::of(&shards.map(|(run, left)| (run, Some(left))), Some(30));
        assert_eq!(paces.whole, Some(Pace { units_per_second: 3.0, seconds_left: Some(10.0) }));
        assert_eq!(paces.shards[3], None);
    }

    #[test]
    fn the_end_waits_for_the_slowest_shard() {
        let paces = Paces::of(
            &[(run(0, 10, 90), Some(0)), (run(0, 10, 10), Some(80)), (run(5, 5, 0), Some(0))],
            Some(80),
        );
        assert_eq!(paces.whole, Some(Pace { units_per_second: 10.0, seconds_left: Some(80.0) }));
        assert_eq!(paces.shards[2], None);
    }
}
