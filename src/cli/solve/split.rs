//! `solve --method full` on a cluster. Each shard beats its share of the defences, and the merge does the rest.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Args, run};
use crate::cli::claims::{Claims, Force, Output};
use crate::cli::sharding::ClusterArgs;
use crate::cluster::{Allocation, ClusterError, Folder, PartProgress, Splittable};
use crate::game::zobrist::Key;
use crate::proof::Proof;
use crate::report::Report;
use crate::solver::{Method, is_shard_done};
use crate::store::Shard;

/// Where the proof goes in the cluster's folder, unless the command names a place.
const PROOF_FILE: &str = "win.proof";

impl ClusterArgs for Args {
    fn work(&self) -> Result<Box<dyn Splittable>> {
        ensure!(self.method == Method::Full, "only `solve --method full` can be split");
        let has_own_shard = self.shard.is_some() || self.journal.is_some();
        ensure!(!has_own_shard, "leave out --shard and --journal: each shard is given its own");
        ensure!(
            self.position.file() != Some(Path::new("-")),
            "shards cannot read their position from standard input"
        );
        self.problem()?;
        Ok(Box::new(self.clone()))
    }

    fn claim_for_merge(&self, claims: Claims) -> Result<Option<Output>> {
        self.for_merge(self.proof.clone()).claim(claims).map(|_| None)
    }

    fn run_shard(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        // Slurm's limit also covers the threads' boards and the program's own pages.
        let memory = self.memory.or(allocation.memory.map(|bytes| bytes / 4 * 3));
        let threads = self.threads.or(allocation.cores);
        run(Self { shard: Some(shard), journal: Some(part), proof: None, memory, threads, ..*self })
    }

    fn wants_json(&self) -> bool {
        self.json
    }
}

impl Splittable for Args {
    /// How many defences a shard must beat is known only once it has beaten them.
    fn unit(&self) -> &'static str {
        "shards"
    }

    fn size(&self, _: Shard) -> Option<u64> {
        Some(1)
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<PartProgress, ClusterError> {
        Ok(PartProgress { units: is_shard_done(part, shard)?.into(), needs_repair: false })
    }

    fn can_merge_early(&self, _: bool) -> bool {
        false
    }

    fn merge(&self, parts: &[PathBuf], folder: &Folder, _: &dyn Fn(String)) -> Result<Report, ClusterError> {
        let proof = self.proof.clone().unwrap_or_else(|| folder.path().join(PROOF_FILE));
        let merge = Self { merge: [&self.merge, parts].concat(), ..self.for_merge(Some(proof)) };
        match merge.solve() {
            Ok(Report { failure: Some(failure), .. }) => Err(ClusterError::Solve(failure)),
            solved => solved.map_err(|error| ClusterError::Solve(format!("{error:#}"))),
        }
    }
}

impl Args {
    /// A merge may be repeated, so it may replace a proof of the same position.
    fn for_merge(&self, proof: Option<PathBuf>) -> Self {
        let earlier =
            proof.as_ref().filter(|path| path.is_file()).and_then(|path| fs::read_to_string(path).ok());
        let earlier = earlier.and_then(|text| text.parse::<Proof>().ok());
        let is_same = earlier
            .zip(self.position.position().ok())
            .is_some_and(|(proof, position)| Key::of(proof.position()) == Key::of(&position));
        Self { proof, force: Force { force: self.force.force || is_same }, ..self.clone() }
    }
}
