//! How far a split command has come.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Folder, Queue};
use crate::report::Report;
use crate::store::Shard;

/// What one shard's part holds.
#[derive(Clone, Copy, Debug)]
pub struct PartProgress {
    pub units: u64,
    /// The part is damaged, and no use until its shard has run again.
    pub needs_repair: bool,
}

/// Where work that is dealt out stands as a whole.
#[derive(Clone, Debug)]
pub struct JoinedProgress {
    pub done: u64,
    /// A test has none.
    pub total: Option<u64>,
    pub is_over: bool,
    /// What the units so far show.
    pub standing: Report,
}

/// How far one shard has come.
#[derive(Clone, Debug)]
pub struct ShardProgress {
    pub shard: Shard,
    pub done: u64,
    /// `None` if it has no fixed share.
    pub total: Option<u64>,
    /// `None` until it starts.
    pub part: Option<PathBuf>,
}

/// What all the parts hold.
#[derive(Debug, Default)]
pub struct Progress {
    /// In the work's units, as is `total`.
    pub done: u64,
    pub total: Option<u64>,
    pub standing: Option<Report>,
    pub finished: Vec<u32>,
    pub unfinished: Vec<u32>,
    /// Those of the shards that have started.
    pub parts: Vec<PathBuf>,
    pub shards: Vec<ShardProgress>,
}

impl Progress {
    /// Counts a shard of `size` units. It has no `part` until it starts.
    pub fn add(&mut self, shard: Shard, size: Option<u64>, part: Option<(PathBuf, PartProgress)>) {
        let is_finished =
            part.as_ref().zip(size).is_some_and(|((_, held), size)| held.units >= size && !held.needs_repair);
        if is_finished { &mut self.finished } else { &mut self.unfinished }.push(shard.index());
        self.total = size.map(|size| self.total.unwrap_or(0) + size);
        let (part, done) = part.map_or((None, 0), |(path, held)| (Some(path), held.units));
        self.done += done;
        self.parts.extend(part.clone());
        self.shards.push(ShardProgress { shard, done, total: size, part });
    }

    /// Shards with no fixed shares all finish together.
    pub fn join(&mut self, JoinedProgress { done, total, is_over, standing }: JoinedProgress) {
        (self.done, self.total, self.standing) = (done, total, Some(standing));
        if is_over {
            self.finished.append(&mut self.unfinished);
        }
    }

    /// The unfinished shards that Slurm holds, and those that it does not.
    pub fn queued_and_idle(&self, queue: &Queue) -> (Vec<u32>, Vec<u32>) {
        self.unfinished.iter().partition(|shard| queue.shards.contains_key(shard))
    }

    /// The shards in each state: `finished`, `unfinished`, or one of Slurm's.
    pub fn by_state<'a>(&self, queue: &'a Queue) -> BTreeMap<&'a str, Vec<u32>> {
        let finished = self.finished.iter().map(|&shard| ("finished", shard));
        let state = |shard| queue.shards.get(&shard).map_or("unfinished", String::as_str);
        let mut states = BTreeMap::<_, Vec<_>>::new();
        for (state, shard) in finished.chain(self.unfinished.iter().map(|&shard| (state(shard), shard))) {
            states.entry(state).or_default().push(shard);
        }
        states
    }

    /// The folder's result, unless a shard has since turned out to be unfinished.
    pub fn result(&self, folder: &Folder) -> Option<Report> {
        folder.report().filter(|_| self.unfinished.is_empty())
    }
}
