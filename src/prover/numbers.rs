//! Proof and disproof numbers.

/// Estimates of the work left to prove the attacker's win, and to disprove it. Zero means that it is done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProofNumbers {
    pub proof: f32,
    pub disproof: f32,
}

impl ProofNumbers {
    pub const PROVEN: Self = Self { proof: 0.0, disproof: f32::INFINITY };
    pub const DISPROVEN: Self = Self { proof: f32::INFINITY, disproof: 0.0 };
    /// The threshold that only a result reaches.
    pub const UNLIMITED: Self = Self { proof: f32::INFINITY, disproof: f32::INFINITY };
    /// Transpositions are counted many times over, so sums are capped to keep them finite.
    const LARGEST: f32 = 1e30;

    /// The numbers of a position that is not solved.
    pub fn open(proof: f32, disproof: f32) -> Self {
        Self { proof: proof.min(Self::LARGEST), disproof: disproof.min(Self::LARGEST) }
    }

    pub fn is_proven(self) -> bool {
        self.proof == 0.0
    }

    pub fn is_disproven(self) -> bool {
        self.disproof == 0.0
    }

    pub fn is_solved(self) -> bool {
        self.is_proven() || self.is_disproven()
    }

    pub fn reaches(self, threshold: Self) -> bool {
        self.proof >= threshold.proof || self.disproof >= threshold.disproof
    }
}
