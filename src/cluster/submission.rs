//! A job array and the merge job after it, as calls of `sbatch`. The same calls are made, or printed as a script.

use std::path::Path;

use super::folder::{LOGS_FOLDER, as_text};
use super::{ClusterError, Folder, Queue, SlurmRequest, SplitWork, quote_all, ranges, tool};

/// The merge runs however the shards end. It then names those that are unfinished, where `afterok` would leave it
/// pending for ever.
const DEPENDENCY: &str = "--dependency=afterany";

pub struct Submission {
    /// The shards in the array.
    pub shards: Vec<u32>,
    /// The arguments of `sbatch` for the shards, if there are any to run.
    array: Option<Vec<String>>,
    /// Those for the merge job, but for its dependency.
    merge: Vec<String>,
    /// The jobs of earlier submissions that Slurm still holds.
    earlier: Vec<u64>,
}

impl Submission {
    /// The jobs that are still needed, if any. `program` is the `fivefold` that they run.
    ///
    /// `queue` is read before the journals, so a shard that ends in between is seen in one or the other.
    pub fn needed(
        split: &SplitWork,
        program: &Path,
        queue: &Queue,
        remark: impl Fn(String),
    ) -> Result<Option<Self>, ClusterError> {
        let progress = split.progress()?;
        let ((queued, idle), is_merged) =
            (progress.queued_and_idle(queue), progress.result(&split.folder).is_some());
        if !queued.is_empty() {
            remark(format!("Slurm already has shards {}", ranges(&queued)));
        }
        if idle.is_empty() && (is_merged || queue.merge.is_some()) {
            let reason = if is_merged { "the shards are finished and merged" } else { "the merge is queued" };
            remark(format!("nothing to submit: {reason}"));
            return Ok(None);
        }
        Self::new(&split.folder, program, idle, queue).map(Some)
    }

    fn new(folder: &Folder, program: &Path, shards: Vec<u32>, queue: &Queue) -> Result<Self, ClusterError> {
        let request = folder.plan().slurm.clone().unwrap_or_default();
        let (program, path) = (as_text(program)?, as_text(folder.path())?);
        let name = request.job_name().map_or_else(|| folder.name(), str::to_owned) + &folder.tag();
        // The last of a repeated option counts: so first come defaults, then the user's, then what must hold.
        let arguments = |log: &str, options: &[String], command: String| {
            let defaults = [output_option(path, log), "--open-mode=append".into()];
            let fixed = ["--parsable".into(), format!("--job-name={name}"), format!("--wrap=exec {command}")];
            [&defaults[..], &request.sbatch, options, &fixed].concat()
        };
        let step = |name| quote_all([program, "cluster", name, path]);
        let task = format!("{} \"$SLURM_ARRAY_TASK_ID\"", step("run"));
        let merge_options = [&["--cpus-per-task=1".into()][..], &request.merge_sbatch].concat();
        Ok(Self {
            array: (!shards.is_empty())
                .then(|| arguments("shard-%a", &[array_option(&shards, &request)], task)),
            merge: arguments("merge", &merge_options, step("merge")),
            earlier: queue.jobs.iter().copied().collect(),
            shards,
        })
    }

    /// Returns the array's job number, if there are shards to run. What `sbatch` remarks on goes to `remark`.
    pub fn submit_array(&self, remark: impl FnMut(&str)) -> Result<Option<u64>, ClusterError> {
        self.array.as_deref().map(|arguments| sbatch(arguments, remark)).transpose()
    }

    /// Returns the job number of a merge that waits for `array` and for every earlier job.
    pub fn submit_merge(&self, array: Option<u64>, remark: impl FnMut(&str)) -> Result<u64, ClusterError> {
        let dependency = self.dependency(array.map(|job| job.to_string()));
        sbatch(&[&self.merge, dependency.as_slice()].concat(), remark)
    }

    /// A POSIX shell script that submits both jobs, and prints their numbers.
    pub fn script(&self) -> String {
        const NEXT_LINE: &str = " \\\n    ";
        let call = |arguments: &[String]| {
            let separator = |word: &str| if word.starts_with('-') { NEXT_LINE } else { " " };
            let words = arguments.iter().map(|word| separator(word).to_owned() + &quote_all([word]));
            format!("sbatch{}", words.collect::<String>())
        };
        let mut script = String::from("#!/bin/sh\nset -eu\n\n");
        if let Some(array) = &self.array {
            script += &format!("array=$({})\necho \"$array\"\n\n", call(array));
        }
        script += &call(&self.merge);
        if let Some(dependency) = self.dependency(self.array.as_ref().map(|_| "${array%%;*}".into())) {
            script += &format!("{NEXT_LINE}\"{dependency}\"");
        }
        script
    }

    fn dependency(&self, array: Option<String>) -> Option<String> {
        let jobs: Vec<_> = self.earlier.iter().map(u64::to_string).chain(array).collect();
        (!jobs.is_empty()).then(|| format!("{DEPENDENCY}:{}", jobs.join(":")))
    }
}

/// Slurm reads the whole path as a pattern, in which `%a` is the task. One backslash turns all of that off, and then
/// the tasks have to share a log.
fn output_option(folder: &str, log: &str) -> String {
    if folder.contains('\\') {
        format!("--output={}/{LOGS_FOLDER}/{}.log", folder.replace('\\', r"\\"), log.replace("%a", "all"))
    } else {
        format!("--output={}/{LOGS_FOLDER}/{log}.log", folder.replace('%', "%%"))
    }
}

fn array_option(shards: &[u32], request: &SlurmRequest) -> String {
    let limit = request.at_once.map(|tasks| format!("%{tasks}"));
    format!("--array={}{}", ranges(shards), limit.unwrap_or_default())
}

/// `sbatch --parsable` prints `JOB` or `JOB;CLUSTER`, and a site's wrapper may print more around it.
fn sbatch(arguments: &[String], remark: impl FnMut(&str)) -> Result<u64, ClusterError> {
    let printed = tool::run("sbatch", arguments, remark)?;
    let job = printed.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
    let detail = || format!("it printed '{}', and no job number", printed.trim());
    job.ok_or_else(|| ClusterError::Slurm { tool: "sbatch", detail: detail() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folders_path_is_no_pattern() {
        assert_eq!(output_option("/50%a", "shard-%a"), "--output=/50%%a/logs/shard-%a.log");
        assert_eq!(output_option(r"/50%a\b", "shard-%a"), r"--output=/50%a\\b/logs/shard-all.log");
    }
}
