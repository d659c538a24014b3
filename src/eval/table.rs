//! The linear model: a few numbers for each combo, summed over the empty cells.

use bytemuck::Zeroable;

use crate::game::{Colour, Rule};
use crate::grid::{Point, Size};
use crate::threats::{Combo, Pattern};

/// Values are stored in fractions of a point, since hundreds of them are summed.
pub const VALUE_UNITS_PER_POINT: i32 = 8;
/// Policy weights are base-2 logarithms of odds, in these units.
pub const LOGIT_UNITS_PER_BIT: i32 = 64;

/// The distances along one axis that [`nearness`] tells apart.
const DISTANCES: usize = 7;
pub const NEARNESS_CLASSES: usize = DISTANCES * DISTANCES;

/// A side under a rule. The same patterns are worth more in some roles than in others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Freestyle,
    Standard,
    RenjuBlack,
    RenjuWhite,
    Caro,
}

impl Role {
    pub const COUNT: usize = 5;

    pub fn of(rule: Rule, colour: Colour) -> Self {
        match (rule, colour) {
            (Rule::Freestyle, _) => Self::Freestyle,
            (Rule::Standard, _) => Self::Standard,
            (Rule::Renju, Colour::Black) => Self::RenjuBlack,
            (Rule::Renju, Colour::White) => Self::RenjuWhite,
            (Rule::Caro | Rule::CaroOverline, _) => Self::Caro,
        }
    }
}

/// What it means for a side to have one combo on a cell, indexed by the four constants below.
pub type Entry<T> = [T; 4];
/// The combo's worth to its owner, when the owner is to move.
pub const MOVING: usize = 0;
/// Its worth when the opponent is to move.
pub const WAITING: usize = 1;
/// The logit of the owner's move there.
pub const ATTACK: usize = 2;
/// The logit of the opponent's move there.
pub const DEFENCE: usize = 3;

/// The engine plays with `i16` numbers, and training works with `f32`.
#[derive(Zeroable)]
pub struct Table<T> {
    pub entries: [[Entry<T>; Combo::INDEX_LIMIT]; Role::COUNT],
    /// The worth of being the side to move.
    pub tempo: [T; Role::COUNT],
    /// The logit of a move near the last move, and near the one before it.
    pub nearness: [[T; NEARNESS_CLASSES]; 2],
}

impl<T> Table<T> {
    /// Every number, in the order of the weights file.
    pub fn parts(&self) -> [&[T]; 3] {
        [self.entries.as_flattened().as_flattened(), &self.tempo, self.nearness.as_flattened()]
    }

    pub fn parts_mut(&mut self) -> [&mut [T]; 3] {
        [
            self.entries.as_flattened_mut().as_flattened_mut(),
            &mut self.tempo,
            self.nearness.as_flattened_mut(),
        ]
    }
}

/// The class of the offset between two points, which is the same under every symmetry of the board.
pub fn nearness(a: Point, b: Point) -> usize {
    let [dx, dy] =
        [a.x.abs_diff(b.x), a.y.abs_diff(b.y)].map(|distance| usize::from(distance).min(DISTANCES - 1));
    dx.max(dy) * DISTANCES + dx.min(dy)
}

/// A combo's values when moving and when waiting, in the two halves of a word, so that one addition sums both.
#[derive(Clone, Copy, Default)]
pub struct Worth(i64);

impl Worth {
    pub fn of(entry: Entry<i16>) -> Self {
        Self(i64::from(entry[MOVING]) + (i64::from(entry[WAITING]) << 32))
    }

    /// This sum, with `old` replaced by `new`.
    pub fn replace(self, old: Self, new: Self) -> Self {
        Self(self.0 - old.0 + new.0)
    }

    pub fn moving(self) -> i32 {
        self.0 as i32
    }

    pub fn waiting(self) -> i32 {
        ((self.0 - i64::from(self.moving())) >> 32) as i32
    }
}

/// One row of [`Table::nearness`], spread over every offset so that a look-up needs no classifying.
pub struct NearnessMap(Box<[i16; Self::SIDE * Self::SIDE]>);

impl NearnessMap {
    /// Offsets wrap around at this, which is more than twice the longest side.
    const SIDE: usize = 64;

    pub fn new(logits: &[i16; NEARNESS_CLASSES]) -> Self {
        let mut map = Self(Box::new([0; Self::SIDE * Self::SIDE]));
        let middle = Point::new(Size::MAX_SIDE, Size::MAX_SIDE);
        for point in (0..2 * middle.y).flat_map(|y| (0..2 * middle.x).map(move |x| Point::new(x, y))) {
            map.0[Self::index(point, middle)] = logits[nearness(point, middle)];
        }
        map
    }

    /// The logit of each point for its nearness to `other`. It is zero if there was no such move.
    #[inline(always)]
    pub fn around(&self, other: Option<Point>) -> impl Fn(Point) -> i16 {
        static NOWHERE: [i16; NearnessMap::SIDE * NearnessMap::SIDE] = [0; _];
        let (logits, other) = other.map_or((&NOWHERE, Point::new(0, 0)), |other| (&*self.0, other));
        move |point| logits[Self::index(point, other)]
    }

    fn index(a: Point, b: Point) -> usize {
        let flat = |point: Point| usize::from(point.y) * Self::SIDE + usize::from(point.x);
        flat(a).wrapping_sub(flat(b)) % (Self::SIDE * Self::SIDE)
    }
}

impl Table<i16> {
    /// Rough weights set by reasoning alone, good enough to play the first games that training needs.
    pub fn untrained() -> Box<Self> {
        let mut table: Box<Self> = bytemuck::zeroed_box();
        for (index, patterns) in Combo::all().enumerate() {
            // Lines that cross are worth more than the same lines apart.
            let [_, third, second, best] = patterns.map(promise);
            let worth = best + second + third + (best * second + second * third) / 8.0;
            let value = |factor: f32| (worth.min(150.0) * factor * VALUE_UNITS_PER_POINT as f32) as i16;
            let logit = |factor: f32| (worth.sqrt() * factor * LOGIT_UNITS_PER_BIT as f32) as i16;
            for entries in &mut table.entries {
                entries[index] = [value(0.7), value(0.5), logit(0.9), logit(0.65)];
            }
        }
        for (class, far) in (0..NEARNESS_CLASSES).map(|class| (class, (class / DISTANCES) as i16)) {
            table.nearness[0][class] = -12 * far;
            table.nearness[1][class] = -12 * far;
        }
        table
    }
}

/// Roughly, the points that the chance to make `pattern` is worth.
fn promise(pattern: Pattern) -> f32 {
    match pattern {
        Pattern::Dead | Pattern::One | Pattern::OpenOne | Pattern::Foul => 0.0,
        Pattern::Two => 1.0,
        Pattern::OpenTwo => 3.0,
        Pattern::WideTwo => 4.0,
        Pattern::WidestTwo | Pattern::Three => 5.0,
        Pattern::OpenThree | Pattern::Four => 14.0,
        Pattern::WideThree => 18.0,
        Pattern::OpenFour | Pattern::Five => 30.0,
    }
}
