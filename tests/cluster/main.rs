//! `fivefold cluster`. `scripts/test-slurm` tests it on a real Slurm.

#[path = "../common/mod.rs"]
mod common;
mod dealing;
mod input;
mod shards;
#[cfg(unix)]
mod slurm;

use common::Folder;

/// A folder to work in. Its `bin` is all of the `PATH`, so no test can reach a real Slurm.
fn site() -> Folder {
    let folder = Folder::new();
    let bin = folder.path("bin");
    folder.with_env("PATH", bin)
}

fn run_unfinished(site: &Folder, folder: &str) {
    for shard in site.run(&format!("cluster unfinished {folder}")).stdout.lines() {
        site.run(&format!("cluster run {folder} {shard} --cores 1"));
    }
}
