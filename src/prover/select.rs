//! Combines the numbers of a position's children, and picks the one to search next.

use super::numbers::Numbers;
use super::table::Edge;

/// A move is searched until it looks this many times worse than the next best, which saves switching to and fro.
const PERSISTENCE: f32 = 1.25;
/// The attacks of a position are refuted in much the same ways, so all but the hardest count for only this share.
const OTHER_ATTACKS: f32 = 0.2;
/// The same for the defender's delaying fours, whose orders transpose.
const OTHER_DELAYS: f32 = 0.2;
/// A new position's disproof number is its difficulty to this power.
const DISPROOF_POWER: f32 = -0.7;

#[derive(Clone, Copy)]
pub struct Child {
    pub edge: Edge,
    pub numbers: Numbers,
}

impl Child {
    pub fn new(edge: Edge, known: Option<Numbers>) -> Self {
        let guess = || Numbers::open(edge.difficulty, edge.difficulty.powf(DISPROOF_POWER));
        Self { edge, numbers: known.unwrap_or_else(guess) }
    }
}

pub struct Choice {
    pub numbers: Numbers,
    /// The index of the child to search, and its threshold. A solved position has none.
    pub next: Option<(usize, Numbers)>,
}

/// The attacker needs one move that wins, so it takes the one that looks easiest.
pub fn choose_attack(children: &[Child], threshold: Numbers) -> Choice {
    if children.iter().any(|child| child.numbers.is_won()) {
        return Choice { numbers: Numbers::WON, next: None };
    }
    let Some((index, best, second)) = two_least(children, |child| child.numbers.proof) else {
        return Choice { numbers: Numbers::FAILED, next: None };
    };
    let disproof = blend(children.iter().map(|child| child.numbers.disproof), OTHER_ATTACKS);
    let child_threshold = Numbers {
        proof: threshold.proof.min(second * PERSISTENCE),
        disproof: threshold.disproof - disproof + children[index].numbers.disproof,
    };
    Choice { numbers: Numbers::open(best, disproof), next: Some((index, child_threshold)) }
}

/// Every defence must be beaten, so the one most likely to hold comes first. Delays wait until the rest are beaten.
pub fn choose_defence(children: &[Child], threshold: Numbers) -> Choice {
    if children.iter().any(|child| child.numbers.is_failed()) {
        return Choice { numbers: Numbers::FAILED, next: None };
    }
    let only_delays = children.iter().all(|child| child.edge.is_delay || child.numbers.is_won());
    let is_due = |child: &Child| only_delays || !child.edge.is_delay;
    let disproof = |child: &Child| if is_due(child) { child.numbers.disproof } else { f32::INFINITY };
    let Some((index, best, second)) = two_least(children, disproof) else {
        return Choice { numbers: Numbers::WON, next: None };
    };
    let proofs = children.iter().filter(|child| is_due(child)).map(|child| child.numbers.proof);
    let proof = blend(proofs, if only_delays { OTHER_DELAYS } else { 1.0 });
    let child_threshold = Numbers {
        proof: threshold.proof - proof + children[index].numbers.proof,
        disproof: threshold.disproof.min(second * PERSISTENCE),
    };
    Choice { numbers: Numbers::open(proof, best), next: Some((index, child_threshold)) }
}

/// The largest of `numbers`, and a `share` of the others.
fn blend(numbers: impl Iterator<Item = f32>, share: f32) -> f32 {
    let (largest, sum) =
        numbers.fold((0.0, 0.0), |(largest, sum), number| (number.max(largest), sum + number));
    largest + share * (sum - largest)
}

/// The child with the least finite `measure`: its index, its measure, and the next least.
fn two_least(children: &[Child], measure: impl Fn(&Child) -> f32) -> Option<(usize, f32, f32)> {
    let (mut index, mut least, mut second) = (None, f32::INFINITY, f32::INFINITY);
    for (place, value) in children.iter().map(measure).enumerate() {
        if value < least {
            (index, least, second) = (Some(place), value, least);
        } else {
            second = second.min(value);
        }
    }
    Some((index?, least, second))
}
