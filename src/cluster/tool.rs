//! Running Slurm's own programs.

use std::env;
use std::io::ErrorKind;
use std::process::Command;

use super::ClusterError;

/// Returns what the tool printed. If it succeeds, each line of its stderr goes to `remark`.
pub fn run(tool: &'static str, words: &[String], remark: impl FnMut(&str)) -> Result<String, ClusterError> {
    let mut command = Command::new(tool);
    if tool == "squeue" {
        // A user's standing filters, such as SQUEUE_PARTITION, would hide jobs.
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
            command.env_remove(name);
        }
    }
    let output = command.args(words).output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => ClusterError::NoSlurm(tool),
        _ => ClusterError::Slurm { tool, detail: error.to_string() },
    })?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if !output.status.success() {
        let detail = if stderr.trim().is_empty() { output.status.to_string() } else { stderr.trim().into() };
        return Err(ClusterError::Slurm { tool, detail });
    }
    stderr.lines().for_each(remark);
    Ok(stdout.into_owned())
}
