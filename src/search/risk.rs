//! Scales margins and depths by the uncertainty of the eval.
//!
//! With each eval the network predicts two *swings*: how far a search is likely to raise it (the *rise*), and to
//! lower it (the *fall*). A lead of 100 points decides a calm position but means little in a fight, so margins are
//! scaled by the swings, and a node with wide swings gets more depth.

use super::depth::Depth;
use super::node::Node;
use super::parameters::{
    FALL_EXTENSION, FALL_POINTS, LARGEST_LEAD, LEAD_REDUCTION, NARROWEST_SWING, RISE_EXTENSION, RISE_POINTS,
    SWING_DISCOUNT, SWING_SHARE, WIDEST_SWING,
};
use crate::eval::{Score, Swing, Uncertainty};

/// The swings for the side to move, in logarithmic units from the usual swing, clamped to the range that is reliable.
#[derive(Clone, Copy)]
pub struct Risk {
    rise: i32,
    fall: i32,
}

impl Risk {
    pub const USUAL: Self = Self { rise: 0, fall: 0 };

    pub fn new(Uncertainty { rise, fall }: Uncertainty) -> Self {
        let trusted = |swing: Swing| {
            (swing.units() - SWING_DISCOUNT.get()).clamp(-NARROWEST_SWING.get(), WIDEST_SWING.get())
        };
        Self { rise: trusted(rise), fall: trusted(fall) }
    }

    /// The expected change of the eval under a search, in points.
    pub fn drift(self) -> i32 {
        widened(RISE_POINTS.get(), self.rise) - widened(FALL_POINTS.get(), self.fall)
    }

    /// The same, with a rise and a fall weighed alike.
    pub fn unbiased_drift(self) -> i32 {
        let points = RISE_POINTS.get().midpoint(FALL_POINTS.get());
        widened(points, self.rise) - widened(points, self.fall)
    }

    /// `points`, doubled for each doubling of the fall.
    pub fn widened_by_fall(self, points: i32) -> i32 {
        widened(points, self.fall)
    }

    /// `amount`, once for each doubling of the fall.
    pub fn per_bit_of_fall(self, amount: i32) -> i32 {
        amount * self.fall / Swing::UNITS_PER_BIT
    }

    /// The eval that would be as likely to cross `bound` in a position with the usual swings.
    pub fn scaled_eval(self, eval: Score, bound: Score) -> Score {
        if bound.is_decisive() {
            return eval;
        }
        let swing = if eval > bound { self.fall } else { self.rise };
        let lead = widened(eval.points() - bound.points(), -swing * SWING_SHARE.get() / 128);
        Score::estimate(bound.points() + lead)
    }

    /// The depth for a non-PV node: more if its swings are wide, and less if `scaled_eval` is far above beta.
    pub fn adjusted_depth(self, node: Node, scaled_eval: Score) -> Depth {
        if node.depth <= Depth::ZERO {
            return node.depth;
        }
        let extension = RISE_EXTENSION.get().0 * self.rise + FALL_EXTENSION.get().0 * self.fall;
        let lead = (scaled_eval.points() - node.beta.points()).clamp(0, LARGEST_LEAD.get());
        node.depth + Depth(extension / Swing::UNITS_PER_BIT)
            - Depth(LEAD_REDUCTION.get().0 * lead / LARGEST_LEAD.get())
    }
}

/// `points` times two to the power of `units`, in fixed point. It interpolates in integers, so all CPUs agree.
fn widened(points: i32, units: i32) -> i32 {
    const UNIT: i32 = Swing::UNITS_PER_BIT;
    const MOST_HALVINGS: i32 = 16;
    let factor = i64::from(UNIT + units.rem_euclid(UNIT)) << (MOST_HALVINGS + units.div_euclid(UNIT));
    (i64::from(points) * factor / (i64::from(UNIT) << MOST_HALVINGS)) as i32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::node::NodeType;

    const BIT: i32 = Swing::UNITS_PER_BIT;

    #[test]
    fn widening_tracks_floating_point() {
        for units in -10 * BIT..=10 * BIT {
            let exact = -12_000.0 * (f64::from(units) / f64::from(BIT)).exp2();
            assert!((f64::from(widened(-12_000, units)) - exact).abs() < 1.0 - 0.062 * exact, "{units}");
        }
    }

    #[test]
    fn an_unbiased_drift_favours_neither_side() {
        let drift = |rise, fall| Risk { rise, fall }.unbiased_drift();
        assert_eq!([drift(0, 0), drift(BIT, BIT)], [0, 0]);
        assert!(drift(BIT, 0) > 0 && drift(0, BIT) == -drift(BIT, 0));
    }

    #[test]
    fn only_the_swing_towards_the_bound_counts() {
        let scaled_evals = |risk: Risk| {
            [150, -50].map(|points| risk.scaled_eval(Score::estimate(points), Score::estimate(50)).points())
        };
        assert_eq!(scaled_evals(Risk::USUAL), [150, -50]);
        assert!(matches!(scaled_evals(Risk { rise: BIT, fall: 0 }), [150, -49..50]));
        assert!(matches!(scaled_evals(Risk { rise: 0, fall: -BIT }), [151..250, -50]));
        assert_eq!(Risk { rise: BIT, fall: BIT }.scaled_eval(Score::EVEN, Score::win_in(9)), Score::EVEN);
    }

    #[test]
    fn depth_goes_to_fights_but_not_beyond_the_horizon() {
        let gain = |risk: Risk, depth, scaled_eval| {
            let node = Node { alpha: Score::EVEN - 1, beta: Score::EVEN, depth, node_type: NodeType::Cut };
            (risk.adjusted_depth(node, Score::estimate(scaled_eval)) - depth).0.signum()
        };
        let (fight, calm) = (Risk { rise: BIT, fall: BIT }, Risk { rise: -BIT, fall: -BIT });
        assert_eq!([fight, Risk::USUAL, calm].map(|risk| gain(risk, Depth::PLY, -100)), [1, 0, -1]);
        assert_eq!([gain(Risk::USUAL, Depth::PLY, 100), gain(fight, Depth::ZERO, 0)], [-1, 0]);
    }
}
