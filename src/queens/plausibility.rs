//! The checks on a total that cost next to nothing beside the count. They catch gross faults, and prove nothing.

use thiserror::Error;

use super::probes::probed_solutions;
use super::sample::Approximation;
use super::size::Size;
use super::symmetric::eightfold_classes;

/// In standard errors. It is generous, since the probes' results are far from normal.
const TOLERANCE: f64 = 6.0;

/// A total that has passed the checks.
#[derive(Clone, Copy, Debug)]
pub struct Plausible {
    /// The solutions up to symmetry.
    pub unique: u128,
    pub estimate: Approximation,
}

/// Why a sum cannot be the number of solutions.
#[derive(Debug, Error)]
pub enum Implausible {
    #[error("the units add up to {total}, but random probes of the board give {:.4e}, give or take {:.1e}", estimate.value, estimate.standard_error)]
    FarFromEstimate { total: u128, estimate: Approximation },
    #[error("the units add up to {0}, which does not divide into whole symmetry classes")]
    BrokenClasses(u128),
}

pub fn check_total(size: Size, total: u128) -> Result<Plausible, Implausible> {
    let estimate = probed_solutions(size);
    if !is_near(total, estimate) {
        return Err(Implausible::FarFromEstimate { total, estimate });
    }
    match eightfold_classes(size, total) {
        eightfold if eightfold % 8 == 0 => Ok(Plausible { unique: eightfold / 8, estimate }),
        _ => Err(Implausible::BrokenClasses(total)),
    }
}

fn is_near(total: u128, estimate: Approximation) -> bool {
    (total as f64 - estimate.value).abs() <= TOLERANCE * estimate.standard_error
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn published_totals_are_near_the_estimate_and_a_fifth_more_or_less_is_not() {
        let published = [
            (8, 92),
            (9, 352),
            (20, 39_029_188_884),
            (23, 24_233_937_684_440),
            (26, 22_317_699_616_364_044),
            (27, 234_907_967_154_122_528),
        ];
        for (n, total) in published {
            let estimate = probed_solutions(Size::new(n).unwrap());
            let verdicts = [8, 10, 12].map(|tenths| is_near(total * tenths / 10, estimate));
            assert_eq!(verdicts, [false, true, false], "N={n}: {estimate:?}");
        }
    }
}
