//! Backs up the proof and disproof numbers of a node's children, and selects the child to search next.

use super::numbers::ProofNumbers;
use super::tt::Edge;

/// The 1 + epsilon trick: a child is searched until it is this many times worse than the second best, so that the
/// search switches between them less often.
const THRESHOLD_GROWTH: f32 = 1.25;
/// A node's attacks are refuted in much the same ways, so a plain sum of their disproof numbers would overcount. All
/// but the largest count for only this share, as in weak proof-number search.
const OTHER_ATTACKS: f32 = 0.2;
/// The same for the defender's delaying fours, whose orders transpose.
const OTHER_DELAYS: f32 = 0.2;
/// A new position's disproof number is its difficulty to this power.
const DISPROOF_POWER: f32 = -0.7;

#[derive(Clone, Copy)]
pub struct Child {
    pub edge: Edge,
    pub numbers: ProofNumbers,
}

impl Child {
    pub fn new(edge: Edge, known: Option<ProofNumbers>) -> Self {
        let guess = || ProofNumbers::open(edge.difficulty, edge.difficulty.powf(DISPROOF_POWER));
        Self { edge, numbers: known.unwrap_or_else(guess) }
    }
}

pub struct Selection {
    pub numbers: ProofNumbers,
    /// The index of the child to search, and its threshold. A solved position has none.
    pub next: Option<(usize, ProofNumbers)>,
}

/// The attacker needs one move that wins, so it takes the one that looks easiest.
pub fn select_at_or_node(children: &[Child], threshold: ProofNumbers) -> Selection {
    if children.iter().any(|child| child.numbers.is_proven()) {
        return Selection { numbers: ProofNumbers::PROVEN, next: None };
    }
    let Some((index, best, second)) = two_least(children, |child| child.numbers.proof) else {
        return Selection { numbers: ProofNumbers::DISPROVEN, next: None };
    };
    let disproof = blend(children.iter().map(|child| child.numbers.disproof), OTHER_ATTACKS);
    let child_threshold = ProofNumbers {
        proof: threshold.proof.min(second * THRESHOLD_GROWTH),
        disproof: threshold.disproof - disproof + children[index].numbers.disproof,
    };
    Selection { numbers: ProofNumbers::open(best, disproof), next: Some((index, child_threshold)) }
}

/// Every defence must be beaten, so the one most likely to hold comes first. Delaying fours wait until the rest are beaten.
pub fn select_at_and_node(children: &[Child], threshold: ProofNumbers) -> Selection {
    if children.iter().any(|child| child.numbers.is_disproven()) {
        return Selection { numbers: ProofNumbers::DISPROVEN, next: None };
    }
    let only_delays = children.iter().all(|child| child.edge.is_delay || child.numbers.is_proven());
    let is_due = |child: &Child| only_delays || !child.edge.is_delay;
    let disproof = |child: &Child| if is_due(child) { child.numbers.disproof } else { f32::INFINITY };
    let Some((index, best, second)) = two_least(children, disproof) else {
        return Selection { numbers: ProofNumbers::PROVEN, next: None };
    };
    let proofs = children.iter().filter(|child| is_due(child)).map(|child| child.numbers.proof);
    let proof = blend(proofs, if only_delays { OTHER_DELAYS } else { 1.0 });
    let child_threshold = ProofNumbers {
        proof: threshold.proof - proof + children[index].numbers.proof,
        disproof: threshold.disproof.min(second * THRESHOLD_GROWTH),
    };
    Selection { numbers: ProofNumbers::open(proof, best), next: Some((index, child_threshold)) }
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
