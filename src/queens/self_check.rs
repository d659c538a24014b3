//! Before a count, the join must agree with backtracking on a few small units, so that a faulty machine stops early.

use thiserror::Error;

use super::audit::Numbering;
use super::counter::{Counter, Job, Method, Resources};
use super::size::Size;

/// The boards that are checked are this much smaller than the count's, which keeps their cost out of sight.
const SMALLER_BY: [u32; 2] = [3, 4];
/// From here on a count takes hours, and its checks need be no larger to reach every part of the join.
const LARGEST_SCALED: u32 = 23;
/// Where the units lie in their board's numbering, in hundredths.
const PLACES: [u64; 3] = [20, 55, 90];

/// A unit on which the two algorithms differ.
#[derive(Debug, Error, PartialEq, Eq)]
#[error(
    "this machine failed its self-check: kernel {kernel} gives {joined} for unit {unit} of N={size}, and backtracking \
     gives {recounted}. Nothing was counted"
)]
pub struct SelfCheckError {
    kernel: &'static str,
    size: Size,
    unit: u64,
    joined: u128,
    recounted: u128,
}

/// Checks the kernel that `job` will use.
pub fn self_check(job: Job, resources: Resources) -> Result<(), SelfCheckError> {
    if job.method != Method::Join {
        return Ok(());
    }
    let sizes = SMALLER_BY.map(|less| Size::new(job.size.get().min(LARGEST_SCALED).saturating_sub(less)));
    sizes.into_iter().flatten().try_for_each(|size| {
        let numbering = Numbering::new(size);
        compare(&Counter::new(Job { size, ..job }, resources), |unit| numbering.unit(unit).recount())
    })
}

fn compare(counter: &Counter, recount: impl Fn(u64) -> u128 + Sync) -> Result<(), SelfCheckError> {
    let (kernel, size) = (counter.kernel().unwrap_or_default().name(), counter.job().size);
    let units = PLACES.into_iter().map(|place| counter.unit_count() * place / 100);
    let checked = counter.run(units, |unit, joined| match recount(unit) {
        recounted if recounted == joined => Ok(()),
        recounted => Err(SelfCheckError { kernel, size, unit, joined, recounted }),
    });
    checked.map(|_| ())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_unit_fails_the_check() {
        let size = Size::new(14).unwrap();
        let counter = Counter::new(Job { size, method: Method::Join }, Resources::default());
        let (numbering, wrong) = (Numbering::new(size), counter.unit_count() * PLACES[1] / 100);
        let error = compare(&counter, |unit| numbering.unit(unit).recount() + 8 * u128::from(unit == wrong));
        let error = error.unwrap_err();
        assert_eq!((error.unit, error.recounted), (wrong, error.joined + 8));
    }

    #[test]
    fn the_units_for_long_counts_have_solutions_to_lose() {
        for less in SMALLER_BY {
            let size = Size::new(LARGEST_SCALED - less).unwrap();
            let counter = Counter::new(Job { size, method: Method::Join }, Resources::default());
            assert!(compare(&counter, |_| 0).is_err());
        }
    }
}
