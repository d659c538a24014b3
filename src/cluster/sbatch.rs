//! What the user asks of Slurm.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::ClusterError;

/// An option that would lose track of the jobs: its long name, its short one, and what to do instead.
type Refused = (&'static str, Option<char>, &'static str);

const ARRAY: Refused =
    ("--array", Some('a'), "--shards sizes the array, and --at-once limits how many tasks run");
const CLUSTERS: Refused = ("--clusters", Some('M'), "set SLURM_CLUSTERS, which squeue reads too");
const REFUSED: [Refused; 5] = [
    ARRAY,
    CLUSTERS,
    ("--quiet", Some('Q'), "the merge job needs the array's number"),
    ("--test-only", None, "`fivefold cluster script` submits nothing"),
    ("--wrap", None, "the command goes after --"),
];
/// The short options that take no value, and so may have another joined on, as in `-vM`.
const SHORT_FLAGS: [char; 8] = ['h', 'H', 'O', 'Q', 's', 'v', 'V', 'W'];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlurmRequest {
    /// For the array and the merge job.
    pub sbatch: Vec<String>,
    /// For the merge job, after the others.
    pub merge_sbatch: Vec<String>,
    /// How many of an array's tasks may run at once.
    pub at_once: Option<u32>,
}

impl SlurmRequest {
    /// Fails if the jobs could not be found again. `variable` looks in the environment, where `sbatch` also finds options.
    pub fn check(&self, variable: impl Fn(&str) -> Option<String>) -> Result<(), ClusterError> {
        let value = |name| variable(name).filter(|value| !value.is_empty());
        let is_seen = |clusters: &String| value("SLURM_CLUSTERS").as_ref() == Some(clusters);
        let by_variable = |name, (.., advice): (_, _, &str)| format!("{name} must be unset: {advice}");
        let stored = self.sbatch.iter().chain(&self.merge_sbatch).find_map(|word| refusal(word));
        let found = stored
            .or_else(|| value("SBATCH_ARRAY_INX").map(|_| by_variable("SBATCH_ARRAY_INX", ARRAY)))
            .or_else(|| {
                let hidden = value("SBATCH_CLUSTERS").filter(|clusters| !is_seen(clusters));
                hidden.map(|_| by_variable("SBATCH_CLUSTERS", CLUSTERS))
            });
        found.map_or(Ok(()), |reason| Err(ClusterError::Untrackable(reason)))
    }

    /// The name that the user gave the jobs.
    pub(super) fn job_name(&self) -> Option<&str> {
        let words = &self.sbatch;
        (0..words.len()).rev().find_map(|at| match value_of(&words[at], "--job-name", Some('J'))? {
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
            refusal(word).map_or(Ok(()), Err)?;
            may_be_value = is_option && !word.contains('=');
        }
        Ok(Self(words))
    }
}

fn refusal(word: &str) -> Option<String> {
    let (long, _, advice) = REFUSED.iter().find(|(long, short, _)| value_of(word, long, *short).is_some())?;
    Some(format!("{long} cannot be passed on: {advice}"))
}

/// If `word` is this option, the value that is joined to it, which may be empty. Any start of a long name stands for it.
fn value_of<'a>(word: &'a str, long: &str, short: Option<char>) -> Option<&'a str> {
    if word.starts_with("--") {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        return (name != "--" && long.starts_with(name)).then_some(value);
    }
    let (flags, value) = word.strip_prefix('-')?.split_once(short?)?;
    flags.chars().all(|flag| SHORT_FLAGS.contains(&flag)).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_job_name_counts_in_any_spelling() {
        for text in
            ["-J 'n 20'", "'-Jn 20'", "-J x --job-name 'n 20' -c4", "--job-name='n 20'", "--job 'n 20'"]
        {
            let request =
                SlurmRequest { sbatch: text.parse::<SbatchOptions>().unwrap().0, ..SlurmRequest::default() };
            assert_eq!(request.job_name(), Some("n 20"));
        }
    }

    #[test]
    fn only_options_are_passed_on() {
        for text in ["-a1-4", "--array 1", "--wrap=ls", "job.sh", "--comment=my run", "-c 4 8", "--", "'-c"] {
            assert!(text.parse::<SbatchOptions>().is_err(), "{text}");
        }
        for text in [
            "--cluster=far",
            "--clusters far",
            "--clus=far",
            "-Mfar",
            "-vM far",
            "--arr=1-4",
            "-HQ",
            "--test",
        ] {
            assert!(text.parse::<SbatchOptions>().unwrap_err().contains("cannot be passed on"), "{text}");
        }
        let options = "-pMain --mem=4G -A lab --account=lab --cluster-constraint=x --exclusive"
            .parse::<SbatchOptions>();
        assert_eq!(options.unwrap().0.len(), 7);
    }
}
