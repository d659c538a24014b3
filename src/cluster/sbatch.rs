//! What the user asks of Slurm.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Options that would lose track of the jobs: the long name, the short one, and what to do instead.
const REFUSED: [(&str, Option<&str>, &str); 5] = [
    ("--array", Some("-a"), "--shards sizes the array, and --at-once limits how many tasks run"),
    ("--clusters", Some("-M"), "set SLURM_CLUSTERS, which squeue reads too"),
    ("--quiet", Some("-Q"), "the merge job needs the array's number"),
    ("--test-only", None, "`fivefold cluster script` submits nothing"),
    ("--wrap", None, "the command goes after --"),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// For the array and the merge job.
    pub sbatch: Vec<String>,
    /// For the merge job, after the others.
    pub merge_sbatch: Vec<String>,
    /// How many of an array's tasks may run at once.
    pub at_once: Option<u32>,
}

impl Request {
    /// The name that the user gave the jobs.
    pub(super) fn job_name(&self) -> Option<&str> {
        let words = &self.sbatch;
        (0..words.len()).rev().find_map(|at| match value_of(&words[at], "--job-name", Some("-J"))? {
            "" => words.get(at + 1).map(String::as_str),
            name => Some(name),
        })
    }
}

/// Options of `sbatch`, split as a shell would split them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SbatchOptions(pub Vec<String>);

impl FromStr for SbatchOptions {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = shlex::split(text).ok_or("a quote is not closed")?;
        let mut may_be_value = false;
        for word in &words {
            let is_option = word.starts_with('-') && !word.trim_start_matches('-').is_empty();
            // sbatch would take this word for a script, and the rest for its arguments.
            if !is_option && !may_be_value {
                return Err(format!(
                    "'{word}' is not an option: put a value with spaces in quotes of its own"
                ));
            }
            if let Some((long, _, advice)) =
                REFUSED.iter().find(|(long, short, _)| value_of(word, long, *short).is_some())
            {
                return Err(format!("{long} cannot be passed on: {advice}"));
            }
            may_be_value = is_option && !word.contains('=');
        }
        Ok(Self(words))
    }
}

/// If `word` is this option, the value that is joined to it, which may be empty.
fn value_of<'a>(word: &'a str, long: &str, short: Option<&str>) -> Option<&'a str> {
    match word.strip_prefix(long) {
        Some("") => Some(""),
        Some(rest) => rest.strip_prefix('='),
        None => word.strip_prefix(short?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_job_name_counts_in_any_spelling() {
        for text in ["-J 'n 20'", "'-Jn 20'", "-J x --job-name 'n 20' -c4", "--job-name='n 20'"] {
            let request = Request { sbatch: text.parse::<SbatchOptions>().unwrap().0, ..Request::default() };
            assert_eq!(request.job_name(), Some("n 20"));
        }
    }

    #[test]
    fn only_options_are_passed_on() {
        for text in ["-a1-4", "--array 1", "--wrap=ls", "job.sh", "--comment=my run", "-c 4 8", "--", "'-c"] {
            assert!(text.parse::<SbatchOptions>().is_err(), "{text}");
        }
        let options = "-A lab --account=lab --cluster-constraint=x --exclusive".parse::<SbatchOptions>();
        assert_eq!(options.unwrap().0.len(), 5);
    }
}
