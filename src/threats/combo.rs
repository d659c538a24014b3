//! What a cell's four patterns amount to.

use std::sync::OnceLock;

use strum::VariantArray;

use super::{Pattern, Patterns};

/// The tactical meaning of a stone on a cell, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Threat {
    /// At most one open three.
    Quiet,
    /// An overline or a double four, for Black in renju.
    Foul,
    /// Two open threes. For Black in renju, this is a foul unless one of them is false.
    DoubleThree,
    /// A four that builds little on the other lines.
    Four,
    /// A four, with a three or an open two to follow it up.
    FourPlus,
    /// A four and an open three.
    FourThree,
    /// An open four or a double four, which no reply stops.
    WinningFour,
    /// A win.
    Five,
}

impl Threat {
    pub const ALL: [Self; 8] = *Self::VARIANTS.as_array().unwrap();

    /// `patterns` is sorted, strongest last.
    fn of(patterns: [Pattern; 4], has_fouls: bool) -> Self {
        let [_, _, second, best] = patterns;
        if patterns.contains(&Pattern::Five) {
            Self::Five
        } else if best == Pattern::Foul || (has_fouls && second >= Pattern::Four) {
            Self::Foul
        } else if best.four_strength() + second.four_strength() >= 2 {
            Self::WinningFour
        } else {
            match (best == Pattern::Four, second.is_open_three()) {
                (true, true) => Self::FourThree,
                (true, false) if second >= Pattern::OpenTwo => Self::FourPlus,
                (true, false) => Self::Four,
                (false, true) => Self::DoubleThree,
                (false, false) => Self::Quiet,
            }
        }
    }
}

/// One side's four patterns at a cell, without their directions.
///
/// It packs a dense index (12 bits), the [`Threat`] (3 bits), and whether the cell may be forbidden (1 bit).
/// The default is four dead lines, which is also what an occupied cell has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Combo(pub(super) u16);

impl Combo {
    /// The number of ways to choose four of the patterns, with repeats.
    pub const COUNT: usize = 2380;
    /// A power of two above every index, for tables that need no bounds check.
    pub const INDEX_LIMIT: usize = 1 << Self::THREAT_SHIFT;
    const THREAT_SHIFT: u16 = 12;
    pub(super) const THREAT_BITS: u16 = 0b111 << Self::THREAT_SHIFT;
    const SUSPECT: u16 = 1 << 15;

    /// The place of this combo in [`all`](Self::all).
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::INDEX_LIMIT
    }

    pub fn threat(self) -> Threat {
        Threat::ALL[usize::from(self.0 >> Self::THREAT_SHIFT) % Threat::ALL.len()]
    }

    /// Might renju forbid this cell? If not, it is certainly legal.
    pub fn is_suspect(self) -> bool {
        self.0 & Self::SUSPECT != 0
    }

    /// The patterns of every combo in the order of their indices, each sorted with the strongest last.
    pub fn all() -> impl Iterator<Item = [Pattern; 4]> {
        let up_to = |limit: Pattern| Pattern::ALL.into_iter().take(limit as usize + 1);
        Pattern::ALL.into_iter().flat_map(move |d| {
            up_to(d).flat_map(move |c| up_to(c).flat_map(move |b| up_to(b).map(move |a| [a, b, c, d])))
        })
    }

    /// The combo for each value of [`Patterns`].
    pub(super) fn table(has_fouls: bool) -> &'static [Self; 1 << 16] {
        static TABLES: [OnceLock<Box<[Combo; 1 << 16]>>; 2] = [const { OnceLock::new() }; 2];
        TABLES[usize::from(has_fouls)].get_or_init(|| {
            let mut table = Box::new([Self::default(); 1 << 16]);
            for (index, patterns) in Self::all().enumerate() {
                let combo = Self::new(index, patterns, has_fouls);
                for order in orders() {
                    table[usize::from(Patterns::new(order.map(|place| patterns[place])).0)] = combo;
                }
            }
            table
        })
    }

    fn new(index: usize, patterns: [Pattern; 4], has_fouls: bool) -> Self {
        let threat = Threat::of(patterns, has_fouls);
        let threes = patterns.iter().filter(|pattern| pattern.is_open_three()).count();
        let is_suspect = has_fouls && threat != Threat::Five && (threat == Threat::Foul || threes >= 2);
        Self(
            index as u16 | (threat as u16) << Self::THREAT_SHIFT | if is_suspect { Self::SUSPECT } else { 0 },
        )
    }
}

/// The 24 orders of four things.
fn orders() -> impl Iterator<Item = [usize; 4]> {
    (0..24).map(|n| {
        let mut order = [0, 1, 2, 3];
        order.swap(3, n % 4);
        order.swap(2, n / 4 % 3);
        order.swap(1, n / 12);
        order
    })
}
