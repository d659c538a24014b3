//! What a stone does to the patterns of the cells in line with it.
//!
//! That depends only on what the line holds, and a search meets the same lines over and over. So it is remembered.

use bytemuck::Zeroable;

use super::lines::{REACH, Span};
use super::spokes::SLOTS_PER_LINE;
use super::table::Tables;
use super::{Pattern, Shape};
use crate::game::{ByColour, Colour, Rule};

/// More places would be missed less often, but would crowd the network out of the CPU's cache.
const PLACES: usize = 1 << 12;

/// The effect of a stone along one line. Slots count from [`REACH`] cells before the stone.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(32))]
pub struct Effect {
    /// What the line holds with the stone, and so zero only in a vacant place.
    contents: u64,
    /// A bit for each slot whose cell is empty and gets another pattern.
    pub changed: u16,
    /// The [flips](Shape::flips) of each slot's patterns.
    pub flips: [u8; SLOTS_PER_LINE],
}

pub struct Effects {
    tables: &'static Tables,
    /// How far from a stone the patterns can change.
    reach: i32,
    known: Box<[Effect; PLACES]>,
}

impl Effects {
    pub fn new(rule: Rule) -> Self {
        // Freestyle does not care what lies beyond the ends of a five.
        let reach = if rule == Rule::Freestyle { REACH - 1 } else { REACH };
        Self { tables: Tables::of(rule), reach, known: bytemuck::zeroed_box() }
    }

    /// The effect of a stone of `colour` on the empty middle of `span`.
    #[inline(always)]
    pub fn of(&mut self, span: Span, colour: Colour) -> &Effect {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let contents = span.with_stone(colour).within(2 * self.reach);
        let place = (contents.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - PLACES.ilog2())) as usize;
        if self.known[place].contents != contents {
            self.known[place] = Effect { contents, ..self.work_out(span, colour) };
        }
        &self.known[place]
    }

    #[inline(never)]
    fn work_out(&self, span: Span, colour: Colour) -> Effect {
        let mut effect = Effect::zeroed();
        for offset in (-self.reach..0).chain(1..self.reach + 1) {
            let [before, after]: [ByColour<Pattern>; 2] =
                [span, span.with_stone(colour)].map(|span| self.tables.patterns(span, offset));
            let (slot, flips) = ((offset + REACH) as usize, Shape::flips(before, after));
            effect.flips[slot] = flips;
            effect.changed |= u16::from(span.is_empty(offset) & (flips != 0)) << slot;
        }
        effect
    }
}
