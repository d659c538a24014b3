//! Cuts a term whose lists would outgrow the memory into parts that fit.
//!
//! Joining each batch of one list with each batch of the other would test many pairs that a split rules out. So the
//! first splits of the [`matcher`](super::matcher) are made on a sample, before the lists exist. Each part then builds
//! only its own halves.

use super::census::best_split;
use super::diagonals::Mask;
use super::halves::{Family, HalfBuilder, Selection};

/// A survey builds the halves of about this many of each family's sets of rows.
const SURVEYED_ROW_SETS: usize = 48;
/// A mask of a sample stands for this many at first, and for twice as many whenever the sample is full.
const FIRST_WEIGHT: usize = 512;
const MOST_SAMPLED: usize = 8192;
/// Fewer masks say too little about which bit is busy.
const FEWEST_SAMPLED: usize = 16;

/// Some pairs of a term: those of the selected tops and the selected bottoms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Part {
    pub tops: Selection,
    pub bottoms: Selection,
    /// About how many halves it has, if the term was surveyed.
    pub halves: Option<usize>,
}

impl Part {
    /// The bits that one side or the other is free of, so that no pair clashes there.
    pub fn settled(self) -> Mask {
        self.tops.free_of | self.bottoms.free_of
    }
}

/// An even sample of a list of halves.
#[derive(Debug)]
pub struct Survey {
    pub masks: Vec<Mask>,
    /// How many halves each mask stands for.
    weight: usize,
}

impl Survey {
    pub fn new(builder: &mut HalfBuilder, families: &[Family]) -> Self {
        let (mut survey, mut unseen) = (Self { masks: Vec::new(), weight: FIRST_WEIGHT }, 0);
        for family in families {
            // Complementary sets are neighbours, so the stride is odd.
            let stride = (family.row_sets.len() / SURVEYED_ROW_SETS) | 1;
            for row_sets in family.row_sets.chunks(1).skip(stride / 2).step_by(stride) {
                builder.for_each_batch(
                    &[Family { row_sets, ..*family }],
                    Selection::default(),
                    &mut |halves| {
                        for &mut half in halves {
                            unseen += stride;
                            if unseen >= survey.weight {
                                unseen -= survey.weight;
                                survey.add(half);
                            }
                        }
                    },
                );
            }
        }
        survey
    }

    fn add(&mut self, half: Mask) {
        self.masks.push(half);
        if self.masks.len() == MOST_SAMPLED {
            self.masks = self.masks.iter().copied().step_by(2).collect();
            self.weight *= 2;
        }
    }

    fn halves(&self) -> usize {
        self.masks.len() * self.weight
    }

    fn select(&self, Selection { having, free_of }: Selection) -> Self {
        let masks = self.masks.iter().copied().filter(|mask| mask & (having | free_of) == having).collect();
        Self { masks, ..*self }
    }
}

/// Splits `part` on bits of `open` until its lists are likely to be no longer than `limit`, and adds it to `parts`.
pub fn cut(part: Part, [tops, bottoms]: [&Survey; 2], open: Mask, limit: usize, parts: &mut Vec<Part>) {
    let (tops, bottoms) = (tops.select(part.tops), bottoms.select(part.bottoms));
    let tops_are_longer = tops.halves() > bottoms.halves();
    let (short, long) = if tops_are_longer { (&bottoms, &tops) } else { (&tops, &bottoms) };
    // The margin is for the survey's error.
    if long.halves() <= limit / 8 * 7 || long.masks.len() < FEWEST_SAMPLED || open == 0 {
        return parts.push(Part { halves: Some(short.halves() + long.halves()), ..part });
    }
    let bit = 1 << best_split(&short.masks, &long.masks, open);
    for is_taken in [true, false] {
        let mut part = part;
        let (short, long) = if tops_are_longer {
            (&mut part.bottoms, &mut part.tops)
        } else {
            (&mut part.tops, &mut part.bottoms)
        };
        if is_taken {
            long.having |= bit;
            short.free_of |= bit;
        } else {
            long.free_of |= bit;
        }
        cut(part, [&tops, &bottoms], open ^ bit, limit, parts);
    }
}
