//! A hashed table of numbers that are summed, and learned by gradient descent, in integers.

/// A term is kept in fractions of its unit, so that small steps add up.
const FRACTION_BITS: u32 = 4;
/// Rates and shares are in parts of this.
const ONE: i32 = 1024;

#[derive(Clone)]
pub struct Terms<const SLOTS: usize>(Box<[i16; SLOTS]>);

impl<const SLOTS: usize> Terms<SLOTS> {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub fn sum(&self, slots: impl IntoIterator<Item = usize>) -> i32 {
        slots.into_iter().map(|slot| i32::from(self.0[slot])).sum::<i32>() >> FRACTION_BITS
    }

    /// For each offset in `sums`, adds the term that lies so far beyond `first`.
    #[inline(always)]
    pub fn add_row(&self, first: usize, sums: &mut [i16]) {
        let row = &self.0[first..][..sums.len()];
        sums.iter_mut().zip(row).for_each(|(sum, term)| *sum = sum.saturating_add(*term));
    }

    /// A sum of [rows](Self::add_row), with one more term.
    #[inline(always)]
    pub fn finish(&self, rows: i16, slot: usize) -> i32 {
        (i32::from(rows) + i32::from(self.0[slot])) >> FRACTION_BITS
    }

    /// Moves a term by a `rate` of the `error`, less a `decay` of its own value.
    #[inline(always)]
    pub fn step(&mut self, slot: usize, error: i32, rate: i32, decay: i32) {
        let term = i32::from(self.0[slot]);
        let pull = (error << FRACTION_BITS) - term * decay / ONE;
        self.0[slot] = (term + pull * rate.min(ONE) / ONE).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    }

    /// Keeps a share of each term.
    pub fn fade(&mut self, kept: i32) {
        // In this form it compiles to 16-bit vector arithmetic. It rounds towards zero, so that no term is left with a bias.
        let kept = (kept.min(ONE - 1) << (u16::BITS - ONE.ilog2())) as u16;
        for term in self.0.iter_mut() {
            let size = ((u32::from(term.unsigned_abs()) * u32::from(kept)) >> u16::BITS) as i16;
            *term = if *term < 0 { -size } else { size };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_settles_where_its_decay_balances_the_error() {
        for (decay, expected) in [(0, 300), (ONE, 150)] {
            let mut terms = Terms::<2>::new();
            (0..200).for_each(|_| terms.step(1, 300 - terms.sum([1]), ONE / 8, decay));
            assert!((terms.sum([0, 1]) - expected).abs() <= 1, "{}", terms.sum([1]));
        }
    }

    #[test]
    fn terms_saturate_and_fade_alike_on_both_sides_of_zero() {
        let mut terms = Terms::<3>::new();
        for (slot, error) in [(0, 1000), (1, -1000)] {
            (0..100).for_each(|_| terms.step(slot, error, 4 * ONE, 0));
        }
        assert_eq!(*terms.0, [i16::MAX, i16::MIN, 0]);
        (0..200).for_each(|_| terms.fade(ONE * 9 / 10));
        assert_eq!(*terms.0, [0; 3]);
    }

    #[test]
    fn rows_add_up_as_single_terms_do() {
        let (mut terms, mut sums) = (Terms::<64>::new(), [0; 8]);
        (0..64).for_each(|slot| terms.step(slot, slot as i32 * 37 % 101 - 50, ONE / 3, 0));
        [3, 40].into_iter().for_each(|first| terms.add_row(first, &mut sums));
        for (offset, sum) in sums.into_iter().enumerate() {
            assert_eq!(terms.finish(sum, 20), terms.sum([3 + offset, 40 + offset, 20]));
        }
    }
}
