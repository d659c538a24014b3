//! Who is playing which pair.
//!
//! A shard takes a pair by creating a file with its number, which only one shard can do, with or without locks. It keeps
//! the file's date fresh while it plays. A lease only saves work: a pair that two shards play still counts once.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use super::ClusterError;
use super::folder::cannot_write;
use crate::store::Shard;

/// A lease that is not renewed for this long has lost its shard.
pub const TERM: Duration = Duration::from_secs(60);

/// The leases of one run of a shard. It gives up those that it holds when it is dropped.
pub struct Leases {
    folder: PathBuf,
    /// What its files hold.
    holder: String,
    held: BTreeSet<u64>,
}

impl Leases {
    pub fn new(folder: PathBuf, shard: Shard) -> Result<Self, ClusterError> {
        fs::create_dir_all(&folder).map_err(cannot_write(&folder))?;
        Ok(Self { folder, holder: format!("shard {shard}\n"), held: BTreeSet::new() })
    }

    /// Takes a pair that nobody is playing, and returns whether it did.
    pub fn take(&mut self, pair: u64) -> Result<bool, ClusterError> {
        let is_free = match File::create_new(self.file(pair)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                !self.held.contains(&pair) && self.is_left(pair)
            }
            created => created.map(|_| true).map_err(cannot_write(&self.file(pair)))?,
        };
        if is_free {
            self.held.insert(pair);
            self.sign(pair)?;
        }
        Ok(is_free)
    }

    pub fn renew(&self) -> Result<(), ClusterError> {
        self.held.iter().try_for_each(|&pair| self.sign(pair))
    }

    /// Their files stay, for a shard that has yet to read of their results.
    pub fn forget_ended(&mut self, has_ended: impl Fn(u64) -> bool) {
        self.held.retain(|&pair| !has_ended(pair));
    }

    /// Has its lease run out, or was it taken by an earlier run of this shard?
    fn is_left(&self, pair: u64) -> bool {
        // Reading comes first, since that makes a network file system fetch the date anew.
        let file = self.file(pair);
        fs::read_to_string(&file).is_ok_and(|holder| holder == self.holder)
            || file
                .metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|date| date.elapsed().is_ok_and(|age| age > TERM))
    }

    fn sign(&self, pair: u64) -> Result<(), ClusterError> {
        fs::write(self.file(pair), &self.holder).map_err(cannot_write(&self.file(pair)))
    }

    fn file(&self, pair: u64) -> PathBuf {
        self.folder.join(pair.to_string())
    }
}

impl Drop for Leases {
    fn drop(&mut self) {
        // One that cannot be removed runs out by itself.
        self.held.iter().for_each(|&pair| _ = fs::remove_file(self.file(pair)));
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_pair_has_one_holder_until_it_is_given_up_or_runs_out() {
        let folder = tempfile::tempdir().unwrap();
        let leases = |shard: &str| Leases::new(folder.path().into(), shard.parse().unwrap()).unwrap();
        let take = |leases: &mut Leases| [0, 1].map(|pair| leases.take(pair).unwrap());
        let age = |pair: &str| {
            let file = File::options().write(true).open(folder.path().join(pair)).unwrap();
            file.set_modified(SystemTime::now() - 2 * TERM).unwrap();
        };
        let (mut first, mut second) = (leases("1/2"), leases("2/2"));
        assert_eq!(
            [take(&mut first), take(&mut first), take(&mut second)],
            [[true; 2], [false; 2], [false; 2]]
        );

        age("0");
        first.renew().unwrap();
        age("1");
        assert_eq!(take(&mut second), [false, true]);

        // The first shard is killed and runs again, and then ends in good order with only pair 0 finished.
        std::mem::forget(first);
        let mut first = leases("1/2");
        assert_eq!(take(&mut first), [true, false]);
        first.forget_ended(|pair| pair == 0);
        drop((first, second));
        assert_eq!(take(&mut leases("2/2")), [false, true]);
    }
}
