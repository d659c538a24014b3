//! Sets of the rows, or of the columns, of one quarter, and the order that breaks the board's symmetry.
//!
//! A set and its complement describe the same *split* of the lines between two neighbouring quarters. Sets are ranked
//! by their split first, so complements are next to each other. Units are numbered by this order: changing it
//! changes what journals mean.

/// Some of a quarter's rows or columns. Bit 0 is the line nearest to the centre of the board.
pub type Lines = u32;

/// Every set of lines of a quarter, in order.
#[derive(Debug)]
pub struct Ranking {
    /// The side of a quarter.
    side: u32,
    /// The sets with each number of members, lowest rank first.
    by_count: Vec<Vec<Lines>>,
    /// Where each set stands among those with as many members.
    places: Vec<u16>,
}

impl Ranking {
    pub fn new(side: u32) -> Self {
        let mut ranking =
            Self { side, by_count: vec![Vec::new(); side as usize + 1], places: vec![0; 1 << side] };
        let mut sets: Vec<Lines> = ranking.sets().collect();
        sets.sort_by_key(|&set| ranking.rank(set));
        for set in sets {
            let peers = &mut ranking.by_count[set.count_ones() as usize];
            ranking.places[set as usize] = peers.len() as u16;
            peers.push(set);
        }
        ranking
    }

    pub fn side(&self) -> u32 {
        self.side
    }

    pub fn sets(&self) -> std::ops::Range<Lines> {
        0..1 << self.side
    }

    pub fn complement(&self, set: Lines) -> Lines {
        set ^ ((1 << self.side) - 1)
    }

    /// The rank of the split that `set` and its complement make.
    pub fn split(&self, set: Lines) -> u32 {
        set.min(self.complement(set))
    }

    pub fn rank(&self, set: Lines) -> (u32, Lines) {
        (self.split(set), set)
    }

    /// The sets with `count` members, lowest rank first.
    pub fn with_count(&self, count: u32) -> &[Lines] {
        &self.by_count[count as usize]
    }

    /// The index of `set` in [`with_count`](Self::with_count).
    pub fn place(&self, set: Lines) -> usize {
        usize::from(self.places[set as usize])
    }

    /// The sets with `count` members that do not outrank `limit`.
    pub fn up_to(&self, count: u32, limit: Lines) -> &[Lines] {
        let (sets, limit) = (self.with_count(count), self.rank(limit));
        &sets[..sets.partition_point(|&set| self.rank(set) <= limit)]
    }

    /// The sets with `count` members whose split does not outrank that of `limit`.
    pub fn up_to_split(&self, count: u32, limit: Lines) -> &[Lines] {
        self.up_to(count, limit.max(self.complement(limit)))
    }
}
