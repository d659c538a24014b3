//! One comment made of many.

use ahash::{AHashMap, RandomState};

/// A comment that takes in others, each in a time that depends only on its own length.
#[derive(Clone, Debug, Default)]
pub(crate) struct MergedComment {
    text: String,
    /// It is made when two comments first meet, which on most moves they never do.
    index: Option<Box<LineIndex>>,
}

/// Where the lines of a text start, by their hashes.
#[derive(Clone, Debug, Default)]
struct LineIndex {
    hasher: RandomState,
    starts: AHashMap<u64, Vec<usize>>,
}

impl MergedComment {
    pub fn new(text: String) -> Self {
        Self { text, index: None }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Adds `other` as a paragraph, unless one of the two has all the other's lines in a row. It returns whether
    /// the comment has changed.
    pub fn merge(&mut self, other: &str) -> bool {
        let (ours, theirs) = (self.text.trim(), other.trim());
        if theirs.is_empty() || theirs == ours {
            return false;
        }
        let is_extended = || theirs.match_indices(ours).any(|(at, _)| has_lines_at(theirs, at, ours));
        if ours.is_empty() || theirs.len() > ours.len() && is_extended() {
            *self = Self::new(other.into());
            return true;
        }
        let index = self.index.get_or_insert_with(|| Box::new(LineIndex::of(ours)));
        if index.finds(theirs, ours) {
            return false;
        }
        index.add(theirs, ours.len() + 2);
        if ours.len() < self.text.len() {
            self.text = ours.into();
        }
        self.text.extend(["\n\n", theirs]);
        true
    }
}

impl LineIndex {
    fn of(text: &str) -> Self {
        let mut index = Self::default();
        index.add(text, 0);
        index
    }

    fn add(&mut self, paragraph: &str, offset: usize) {
        for (start, line) in lines(paragraph) {
            self.starts.entry(self.hasher.hash_one(line)).or_default().push(offset + start);
        }
    }

    /// It looks for `part` only where the indexed `text` has the rarest of its lines.
    fn finds(&self, part: &str, text: &str) -> bool {
        let places = |line| self.starts.get(&self.hasher.hash_one(line)).map_or(&[][..], Vec::as_slice);
        let candidates = lines(part).map(|(start, line)| (start, places(line)));
        candidates.min_by_key(|(_, places)| places.len()).is_some_and(|(start, places)| {
            places.iter().filter_map(|place| place.checked_sub(start)).any(|at| has_lines_at(text, at, part))
        })
    }
}

/// The lines that are not empty, each after its offset.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let located =
        text.split('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)));
    located.filter(|(_, line)| !line.is_empty())
}

/// Does `text` have `part` at the offset `at`, as whole lines?
fn has_lines_at(text: &str, at: usize, part: &str) -> bool {
    let Some((before, rest)) = text.split_at_checked(at) else { return false };
    (before.is_empty() || before.ends_with('\n'))
        && rest.strip_prefix(part).is_some_and(|after| after.is_empty() || after.starts_with('\n'))
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn merge_naively(comment: &str, other: &str) -> String {
        let holds = |whole: &str, part: &str| {
            part.trim().is_empty()
                || format!("\n{}\n", whole.trim()).contains(&format!("\n{}\n", part.trim()))
        };
        match (holds(comment, other), holds(other, comment)) {
            (true, _) => comment.into(),
            (false, true) => other.into(),
            (false, false) => format!("{}\n\n{}", comment.trim(), other.trim()),
        }
    }

    #[test]
    fn it_agrees_with_a_search_of_the_whole_text() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..2000 {
            let (mut merged, mut wanted) = (MergedComment::default(), String::new());
            for _ in 0..8 {
                let length = random.random_range(0..8);
                let other: String = (0..length)
                    .map(|_| *['a', 'a', '好', ' ', '\n', '\n'].choose(&mut random).unwrap())
                    .collect();
                let next = merge_naively(&wanted, &other);
                assert_eq!(
                    (merged.merge(&other), &merged.text),
                    (next != wanted, &next),
                    "{wanted:?} {other:?}"
                );
                wanted = next;
            }
        }
    }
}
