//! One machine's share of a job.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use crate::quoting::excerpt;

/// Share I of K, written `I/K` with I from 1 to K. Items are dealt round like cards, starting with item 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shard {
    index: u32,
    count: u32,
}

/// Text or numbers that give no [`Shard`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not a shard: write I/K with I from 1 to K, like 2/8")]
pub struct ShardError(String);

impl Shard {
    /// The whole job.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Share `index` of `count`.
    pub fn new(index: u32, count: u32) -> Result<Self, ShardError> {
        if (1..=count).contains(&index) {
            Ok(Self { index, count })
        } else {
            Err(ShardError(format!("{index}/{count}")))
        }
    }

    /// I, counted from 1.
    pub const fn index(self) -> u32 {
        self.index
    }

    /// K, the number of shards.
    pub const fn count(self) -> u32 {
        self.count
    }

    /// Does `item`, counted from 0, belong to this shard?
    pub fn contains(self, item: u64) -> bool {
        item % u64::from(self.count) == u64::from(self.index - 1)
    }

    /// This shard's items among the first `total`, in order.
    pub fn items(self, total: u64) -> impl Iterator<Item = u64> + Clone {
        (u64::from(self.index - 1)..total).step_by(self.count as usize)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let number = |digits: &str| digits.trim().parse().ok();
        let shard = text.split_once('/').and_then(|(i, k)| Self::new(number(i)?, number(k)?).ok());
        shard.ok_or_else(|| ShardError(excerpt(text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_dealt_round() {
        let shard: Shard = "2/3".parse().unwrap();
        assert_eq!(shard.to_string(), "2/3");
        assert!(shard.items(8).eq([1, 4, 7]));
        assert!(shard.items(8).eq((0..8).filter(|&item| shard.contains(item))));
        assert!(Shard::default().items(3).eq(0..3));
    }

    #[test]
    fn bad_shards_are_named() {
        for text in ["0/3", "4/3", "1/0", "3", "-1/3", "a/b", "1/2/3", ""] {
            assert_eq!(text.parse::<Shard>(), Err(ShardError(text.into())));
        }
    }
}
