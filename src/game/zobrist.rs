//! Zobrist keys: a position's key is the XOR of a random number for each thing in it.

use std::ops::{BitXor, BitXorAssign};
use std::sync::LazyLock;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{ByColour, Colour, Content, Position, Rule};
use crate::grid::{Point, Size};

const SIDE: usize = Size::MAX_SIDE as usize;
const SEED: u64 = u64::from_be_bytes(*b"fivefold");

/// A 64-bit hash of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub u64);

type PointKeys = [[Key; SIDE]; SIDE];

struct Keys {
    stones: ByColour<PointKeys>,
    walls: PointKeys,
    sizes: PointKeys,
    rules: [Key; Rule::ALL.len()],
    white_to_move: Key,
}

static KEYS: LazyLock<Keys> = LazyLock::new(|| {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(SEED);
    let mut next = || Key(random.next_u64());
    let (rules, white_to_move) = (std::array::from_fn(|_| next()), next());
    let [black, white, walls, sizes] =
        std::array::from_fn(|_| std::array::from_fn(|_| std::array::from_fn(|_| next())));
    Keys { stones: ByColour([black, white]), walls, sizes, rules, white_to_move }
});

impl Key {
    /// The key of the stones, walls, side to move, size and rule.
    pub fn of(position: &Position) -> Self {
        let size = position.size();
        let mut key = KEYS.sizes[usize::from(size.height()) - 1][usize::from(size.width()) - 1];
        key ^= KEYS.rules[position.rule() as usize];
        if position.turn() == Colour::White {
            key ^= Self::turn();
        }
        size.points().fold(key, |key, point| match position.content(point) {
            Content::Empty => key,
            Content::Stone(colour) => key ^ Self::stone(colour, point),
            Content::Wall => key ^ KEYS.walls[usize::from(point.y)][usize::from(point.x)],
        })
    }

    /// What one stone adds to a key.
    pub fn stone(colour: Colour, point: Point) -> Self {
        KEYS.stones[colour][usize::from(point.y)][usize::from(point.x)]
    }

    /// What a change of turn adds to a key.
    pub fn turn() -> Self {
        KEYS.white_to_move
    }
}

impl BitXor for Key {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for Key {
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}
