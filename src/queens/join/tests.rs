//! Each part of the join against a naive twin.

use std::io::{self, Write};

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::diagonals::Mask;
use super::lines::{Lines, Ranking};
use super::quarters::{Columns, Quarter, Side};
use super::units::{Middle, Unit};
use super::{Join, Kernel, Matcher};
use crate::queens::attacks::{Attacks, members};

const AMPLE_MEMORY: u64 = 2 << 30;

/// Masks in which each of the low `bits` is set with the given chance.
fn random_masks(random: &mut impl Rng, len: usize, bits: u32, chance: f64) -> Vec<Mask> {
    (0..len).map(|_| (0..bits).map(|bit| Mask::from(random.random_bool(chance)) << bit).sum()).collect()
}

fn disjoint_pairs<'a>(a: &'a [Mask], b: &'a [Mask]) -> impl Iterator<Item = Mask> + 'a {
    a.iter().flat_map(move |a| b.iter().filter(move |&b| a & b == 0).map(move |b| a | b))
}

fn sorted(masks: impl IntoIterator<Item = Mask>) -> Vec<Mask> {
    let mut masks: Vec<_> = masks.into_iter().collect();
    masks.sort_unstable();
    masks
}

#[test]
fn kernels_combine_lists_of_every_short_length() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for kernel in Kernel::available() {
        for len in 0..70 {
            let lens = [len % 5, len, 1];
            let [short, long, fixed] = lens.map(|len| random_masks(&mut random, len, 64, 0.1));
            let pairs: Vec<_> = disjoint_pairs(&short, &long).collect();
            let mut combined = vec![7];
            kernel.combine(&short, &long, fixed[0], &mut combined);
            assert_eq!(sorted(combined), sorted(disjoint_pairs(&pairs, &fixed).chain([7])));
        }
    }
}

#[test]
fn kernels_partition_lists_of_many_lengths() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    for (len, chance) in
        (0..700).step_by(9).flat_map(|len| [0.0, 0.03, 0.3, 0.9, 1.0].map(|chance| (len, chance)))
    {
        let masks = random_masks(&mut random, len, 64, chance);
        for kernel in Kernel::available() {
            let mut moved = masks.clone();
            let free = kernel.partition(&mut moved, 1 << 63 | 4);
            assert!(
                moved.iter().enumerate().all(|(index, mask)| (mask & (1 << 63 | 4) == 0) == (index < free))
            );
            assert_eq!(sorted(moved), sorted(masks.clone()));
        }
    }
}

#[test]
fn matching_divides_lists_too_long_to_sort() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for bits in [0, 3, 44] {
        let [mut a, mut b] = [100, 300_000].map(|len| random_masks(&mut random, len, bits, 0.25));
        let expected = disjoint_pairs(&a, &b).count() as u64;
        for kernel in Kernel::available() {
            assert_eq!(Matcher::new(kernel, 1 << 20).count(&mut a, &mut b, (1 << bits) - 1), expected);
        }
    }
}

#[test]
fn matching_takes_long_lists_in_many_groups_and_ignores_closed_bits() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    for (bits, chance) in [(5, 0.3), (34, 0.01), (38, 0.35), (54, 0.3), (64, 0.25)] {
        let [mut a, mut b] = [2500, 20_000].map(|len| random_masks(&mut random, len, bits, chance));
        let open = !random_masks(&mut random, 1, 64, 0.1)[0];
        let open_parts: Vec<Mask> = a.iter().map(|mask| mask & open).collect();
        let expected = disjoint_pairs(&open_parts, &b).count() as u64;
        for kernel in Kernel::available() {
            assert_eq!(
                Matcher::new(kernel, AMPLE_MEMORY).count(&mut a, &mut b, open),
                expected,
                "{kernel:?} {bits}"
            );
        }
    }
}

#[test]
fn matching_counts_the_disjoint_pairs() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for round in 0..150 {
        let bits = random.random_range(0..=62);
        let chance = [0.0, 0.05, 0.2, 0.4, 0.9][round % 5];
        let lens = [[0, 1, 511, 512, 513, 1024][round % 6], random.random_range(0..3000)];
        let lens = if round % 4 == 0 { [random.random_range(0..3000), 4000] } else { lens };
        let [mut a, mut b] = lens.map(|len| random_masks(&mut random, len, bits, chance));
        let expected = disjoint_pairs(&a, &b).count() as u64;
        for kernel in Kernel::available() {
            let counted = Matcher::new(kernel, AMPLE_MEMORY).count(&mut a, &mut b, (1 << bits) - 1);
            assert_eq!(counted, expected, "{kernel:?} {lens:?}");
        }
    }
}

/// Counts a unit by placing queens row by row, and weighing each whole solution by the rules of the plan.
struct Backtracker<'a> {
    size: u32,
    unit: Unit,
    ranking: &'a Ranking,
    /// The column of each row so far.
    queens: Vec<u32>,
}

impl Backtracker<'_> {
    fn count(&mut self, board: Attacks) -> u128 {
        let row = self.queens.len() as u32;
        if row == self.size {
            return self.weight();
        }
        if row == self.size.div_ceil(2) && self.top_has_no_weight() {
            return 0;
        }
        let mut count = 0;
        for column in members(board.safe_columns(row) & self.columns_of(row)) {
            self.queens.push(column);
            count += self.count(board.with(row, column));
            self.queens.pop();
        }
        count
    }

    /// The columns that the unit allows in a row.
    fn columns_of(&self, row: u32) -> u32 {
        let (half, Unit { middle, left, right }) = (self.size / 2, self.unit);
        let named =
            members(left).map(|line| 1 << (half - 1 - line)).sum::<u32>() | right << (self.size - half);
        match (middle, row < half, row >= self.size - half) {
            (Middle::Cross, true, _) => !named,
            (Middle::Cross, _, true) | (_, true, _) => named,
            (Middle::Cross, ..) => !named & !(1 << half),
            (Middle::Centre, _, false) => 1 << half,
            _ => !named,
        }
    }

    /// A quarter's queens as (row, column), counted outwards from the centre.
    fn quarter(&self, top: bool, left: bool) -> Vec<(u32, u32)> {
        let half = self.size / 2;
        let outwards = |line: u32, low| {
            if low { half.checked_sub(line + 1) } else { line.checked_sub(self.size - half) }
        };
        let queens = (0..).zip(&self.queens);
        queens.filter_map(|(row, &column)| Some((outwards(row, top)?, outwards(column, left)?))).collect()
    }

    fn rows(quarter: &[(u32, u32)]) -> Lines {
        quarter.iter().map(|(row, _)| 1 << row).sum()
    }

    fn is_upright(&self, mut quarter: Vec<(u32, u32)>) -> bool {
        let mut reflected: Vec<_> = quarter.iter().map(|&(row, column)| (column, row)).collect();
        quarter.sort_unstable();
        reflected.sort_unstable();
        (self.ranking.rank(Self::rows(&quarter)), quarter)
            < (self.ranking.rank(Self::rows(&reflected)), reflected)
    }

    fn cross_weight(&self) -> u128 {
        let half = self.size / 2;
        let quarter = self.quarter(true, self.queens[half as usize] < half);
        let weight = if quarter.len() < 2 { 4 } else { 8 * u128::from(self.is_upright(quarter)) };
        if self.unit.left == self.unit.right { weight / 2 } else { weight }
    }

    /// A short cut, without which the large units would take minutes.
    fn top_has_no_weight(&self) -> bool {
        let top_left = self.quarter(true, true);
        match self.unit.middle {
            Middle::Cross => self.cross_weight() == 0,
            _ => {
                top_left.len() >= 2
                    && self.ranking.split(Self::rows(&top_left)) > self.ranking.split(self.unit.left)
            }
        }
    }

    fn weight(&self) -> u128 {
        if self.unit.middle == Middle::Cross {
            return self.cross_weight();
        }
        let (upper, lower) = (self.quarter(true, true), self.quarter(false, true));
        let arms = [self.unit.left, self.unit.right, Self::rows(&upper), Self::rows(&lower)];
        let [left, right, top, bottom] = arms.map(|lines| self.ranking.split(lines));
        match (right == left, top == left && bottom == left) {
            (true, _) if upper.len() < 2 => 2,
            (false, _) if upper.len() < 2 => 4,
            _ if top > left || bottom > left => 0,
            (true, true) => 2,
            (true, false) => 4,
            (false, true) => 0,
            (false, false) => 8 * u128::from(self.is_upright(upper) && self.is_upright(lower)),
        }
    }
}

/// Checks a unit's subtotal against backtracking, and returns it.
fn checked_subtotal(size: u32, join: &Join, number: u64) -> u128 {
    let unit = join.units.get(number, &join.ranking);
    let mut backtracker = Backtracker { size, unit, ranking: &join.ranking, queens: Vec::new() };
    let subtotal = join.worker(AMPLE_MEMORY).subtotal(number);
    assert_eq!(subtotal, backtracker.count(Attacks::empty(size)), "N={size}, unit {number}: {unit:?}");
    subtotal
}

#[test]
fn every_unit_of_a_small_board_agrees_with_backtracking() {
    for size in 2..=13 {
        let join = Join::new(size, Kernel::default(), AMPLE_MEMORY);
        for unit in 0..join.unit_count() {
            checked_subtotal(size, &join, unit);
        }
    }
}

/// Checks the unit of each kind that lies `share` of the way through those of its kind.
fn check_large_units(share: f64) {
    for (size, middle) in [(21, Middle::Cross), (21, Middle::Centre), (22, Middle::Absent)] {
        let join = Join::new(size, Kernel::default(), AMPLE_MEMORY);
        let is_of_kind = |&unit: &u64| join.units.get(unit, &join.ranking).middle == middle;
        let units: Vec<_> = (0..join.unit_count()).filter(is_of_kind).collect();
        let unit = units[(units.len() as f64 * share) as usize];
        assert!(checked_subtotal(size, &join, unit) > 0, "N={size}, unit {unit} shows nothing");
    }
}

#[test]
fn light_units_of_21_and_22_agree_with_backtracking() {
    check_large_units(0.02);
}

#[test]
#[ignore = "takes a minute"]
fn heavy_units_of_21_and_22_agree_with_backtracking() {
    [0.3, 0.6, 0.9].into_iter().for_each(check_large_units);
}

/// The subtotals of four units of each of several boards.
fn sample_subtotals(kernel: Kernel, memory: u64) -> [[u128; 4]; 4] {
    [15, 16, 19, 20].map(|size| {
        let join = Join::new(size, kernel, memory);
        let mut worker = join.worker(memory);
        [1, 2, 3, 4].map(|fifths| worker.subtotal(join.unit_count() * fifths / 5))
    })
}

/// The first has the smallest shelves, and parts that still need batches. The second has a few parts that fit.
const SCANT_MEMORIES: [u64; 2] = [40_000, 500_000];

#[test]
fn subtotals_do_not_depend_on_memory() {
    let expected = sample_subtotals(Kernel::PORTABLE, AMPLE_MEMORY);
    for memory in SCANT_MEMORIES {
        assert_eq!(sample_subtotals(Kernel::PORTABLE, memory), expected, "{memory}");
    }
}

#[test]
fn vector_kernels_give_the_subtotals_of_the_portable_one() {
    if Kernel::default() == Kernel::PORTABLE {
        // Unlike `eprintln!`, this gets past the test runner's capture.
        return writeln!(io::stderr(), "skipped: this CPU has no vector kernel for queens").unwrap();
    }
    let expected = sample_subtotals(Kernel::PORTABLE, AMPLE_MEMORY);
    for kernel in Kernel::available().filter(|&kernel| kernel != Kernel::PORTABLE) {
        for memory in SCANT_MEMORIES {
            assert_eq!(sample_subtotals(kernel, memory), expected, "{kernel:?}, {memory}");
        }
    }
}

#[test]
fn shelves_give_what_the_search_finds_on_every_board() {
    for (size, memory) in (10..=32).flat_map(|size| [(size, 0), (size, 1 << 20), (size, 64 << 20)]) {
        let (join, outermost) = (Join::new(size, Kernel::default(), memory), 0b11011 << (size / 2 - 5));
        let columns =
            if size % 2 == 1 { Columns::with_middle(outermost) } else { Columns::new(outermost | 1) };
        for side in [Side::Left, Side::Right] {
            for &rows in join.ranking.with_count(columns.0.count_ones()).iter().step_by(7) {
                let quarter = Quarter { side, columns, rows, leaning: false };
                let (mut searched, mut shelved) = (Vec::new(), Vec::new());
                join.quarters.for_each(quarter, |mask| searched.push(mask));
                join.for_each_batch(quarter, &mut Vec::new(), |masks| shelved.extend(&*masks));
                assert_eq!(sorted(shelved), sorted(searched), "N={size}, {quarter:?}");
            }
        }
    }
}

#[test]
fn long_lists_are_built_in_parts_that_add_up() {
    for size in [21, 22] {
        let join = Join::new(size, Kernel::default(), 16 << 20);
        for unit in [2, 19].map(|twentieths| join.unit_count() * twentieths / 20 + 5) {
            let (mut parts, mut sum) = (0, 0);
            join.worker(400_000).for_each_part(unit, |_, count| (parts, sum) = (parts + 1, sum + count()));
            assert_eq!(sum as u128, join.worker(AMPLE_MEMORY).subtotal(unit), "N={size}, unit {unit}");
            assert!(parts > 2 || size == 21, "N={size}, unit {unit} has {parts} parts");
        }
    }
}
