//! The jobs of a folder that Slurm still holds.
//!
//! They are known by the folder's tag at the end of their names, so those of a printed script are found too.

use std::collections::{BTreeMap, BTreeSet};

use super::{ClusterError, Folder, tool};

/// A line for each task: its array's job number or else its own, its place in the array, its state and its name.
const QUERY: [&str; 5] = ["--me", "--all", "--array", "--noheader", "--format=%F %K %T %j"];

/// States are Slurm's own words in lower case, such as `pending` and `running`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Queue {
    /// The state of each shard's task.
    pub shards: BTreeMap<u32, String>,
    /// The state of a merge job.
    pub merge: Option<String>,
    /// The numbers of the arrays and merge jobs.
    pub jobs: BTreeSet<u64>,
    /// Those of the arrays with a task that has yet to start.
    pending_arrays: BTreeSet<u64>,
}

impl Queue {
    pub fn ask(folder: &Folder) -> Result<Self, ClusterError> {
        Self::parse(&tool::run("squeue", &QUERY.map(str::to_owned), |_| {})?, &folder.tag())
    }

    /// For the steps that submit nothing, and so must also work where Slurm is not.
    pub fn ask_if_possible(folder: &Folder, remark: impl Fn(String)) -> Self {
        match folder.plan().slurm.as_ref().map(|_| Self::ask(folder)) {
            Some(Ok(queue)) => return queue,
            None | Some(Err(ClusterError::NoSlurm(_))) => {}
            Some(Err(error)) => {
                remark(format!(
                    "warning: shards that are queued or running count as unfinished, since {error}"
                ));
            }
        }
        Self::default()
    }

    /// For work that is over. The merge would wait until each of these tasks had been given a node.
    pub fn cancel_pending_shards(&self, remark: impl FnMut(&str)) -> Result<(), ClusterError> {
        if !self.pending_arrays.is_empty() {
            let arrays = self.pending_arrays.iter().map(u64::to_string);
            tool::run(
                "scancel",
                &["--state=PENDING".into()].into_iter().chain(arrays).collect::<Vec<_>>(),
                remark,
            )?;
        }
        Ok(())
    }

    fn parse(listing: &str, tag: &str) -> Result<Self, ClusterError> {
        let mut queue = Self::default();
        for line in listing.lines().filter(|line| line.trim_end().ends_with(tag)) {
            // Passing over such a line could submit its shard twice.
            let detail = || format!("it printed '{line}', which is not a job");
            queue.add(line).ok_or_else(|| ClusterError::Slurm { tool: "squeue", detail: detail() })?;
        }
        Ok(queue)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        let mut fields = line.split_whitespace();
        let job = fields.next()?.parse().ok()?;
        self.jobs.insert(job);
        match (fields.next()?, fields.next()?.to_lowercase()) {
            ("N/A", state) => self.merge = Some(state),
            (task, state) => {
                self.pending_arrays.extend((state == "pending").then_some(job));
                self.shards.insert(task.parse().ok()?, state);
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_jobs_with_the_tag_count() {
        let listing = "CLUSTER: big\n7 2 RUNNING my run-00c0ffee\n7 3 PENDING my run-00c0ffee\n\
                       8 N/A PENDING my run-00c0ffee\n9 1 RUNNING my run-12345678\n";
        let queue = Queue::parse(listing, "-00c0ffee").unwrap();
        assert_eq!(queue.shards, [(2, "running".into()), (3, "pending".into())].into());
        assert_eq!((queue.merge, queue.jobs), (Some("pending".into()), [7, 8].into()));
        assert!(Queue::parse("7 1-8 PENDING run-00c0ffee", "-00c0ffee").is_err());
    }
}
