//! The tables that classify a line, derived from the rule when it is first used.
//!
//! Nothing beyond the first blocker matters to a side, so each half of a line shrinks to one of 96 codes.
//! A side's whole table then takes 9 KiB, and stays in the fastest cache.

use std::sync::OnceLock;

use super::lines::{REACH, Span};
use super::{Combo, Pattern};
use crate::game::Colour::{self, Black, White};
use crate::game::{ByColour, Rule};

const HALVES: usize = 96;
/// Rounded up from `HALVES * HALVES`, so that a mask can stand in for the bounds check.
const WINDOWS: usize = 1 << 14;
const RAW_HALVES: usize = 1 << (2 * REACH);
const MIDDLE: u16 = 1 << REACH;

/// Cells of a line, as offsets from -5 to 5.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offsets(u16);

impl Iterator for Offsets {
    type Item = i32;

    fn next(&mut self) -> Option<i32> {
        let offset = (self.0 != 0).then(|| self.0.trailing_zeros() as i32 - REACH)?;
        self.0 &= self.0 - 1;
        Some(offset)
    }
}

/// The cells on a line where the opponent's stone would spoil a pattern of an open three or better.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spoilers {
    /// These leave no five, no four at all, or no open three, whichever there was.
    pub destroy: Offsets,
    /// These leave an open four as a plain four at most.
    pub weaken: Offsets,
}

/// The combo for each value of a side's [`Patterns`](super::Patterns).
pub type Combos = ByColour<&'static [Combo; 1 << 16]>;

pub struct Tables {
    /// For the slots before and after a cell, their shares of Black's window index and (16 bits up) White's.
    before: [u32; RAW_HALVES],
    after: [u32; RAW_HALVES],
    patterns: ByColour<&'static [Pattern; WINDOWS]>,
    spoilers: ByColour<&'static [Spoilers]>,
    pub combos: Combos,
}

impl Tables {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Tables>; Rule::ALL.len()] = [const { OnceLock::new() }; Rule::ALL.len()];
        TABLES[rule as usize].get_or_init(|| Self::build(rule))
    }

    /// Both sides' patterns for the empty cell at `offset` in `span`.
    pub fn patterns(&self, span: Span, offset: i32) -> ByColour<Pattern> {
        let windows = self.windows(span, offset);
        ByColour([self.patterns[Black][windows[Black]], self.patterns[White][windows[White]]])
    }

    /// What spoils the pattern of `colour` in the middle of `span`.
    pub fn spoilers(&self, span: Span, colour: Colour) -> Spoilers {
        self.spoilers[colour][self.windows(span, 0)[colour]]
    }

    fn windows(&self, span: Span, offset: i32) -> ByColour<usize> {
        let (before, after) = (span.slots::<REACH>(offset - REACH), span.slots::<REACH>(offset + 1));
        let both = self.before[before].wrapping_add(self.after[after]);
        ByColour([both as usize % WINDOWS, (both >> 16) as usize % WINDOWS])
    }

    fn build(rule: Rule) -> Self {
        let black = Classifier::new(rule, Black).tabulate();
        let white = if rule == Rule::Renju { Classifier::new(rule, White).tabulate() } else { black };
        let shares = |raw: usize, first_bit: i32| {
            let index = |colour| Window::from_slots(raw, first_bit, colour).index(rule) as u32;
            index(Black) | index(White) << 16
        };
        // Each half is read with the other half empty, so that half's share is taken out once.
        let both_empty = shares(0, 0);
        Self {
            before: std::array::from_fn(|raw| shares(raw, 0)),
            after: std::array::from_fn(|raw| shares(raw, REACH + 1).wrapping_sub(both_empty)),
            patterns: ByColour([black.0, white.0]),
            spoilers: ByColour([black.1, white.1]),
            combos: ByColour::from_fn(|colour| Combo::table(rule.has_fouls(colour))),
        }
    }
}

/// Eleven cells as one side sees them, with its new stone in the middle. Each field has a bit for each cell.
#[derive(Clone, Copy)]
struct Window {
    own: u16,
    opposing: u16,
    walls: u16,
}

impl Window {
    fn from_slots(raw: usize, first_bit: i32, colour: Colour) -> Self {
        let holding = |slot: u64| {
            (0..REACH)
                .filter(|n| (raw >> (2 * n) & 3) as u64 == slot)
                .map(|n| 1 << (first_bit + n))
                .sum::<u16>()
        };
        Self {
            own: MIDDLE | holding(Span::slot_of(colour)),
            opposing: holding(Span::slot_of(!colour)),
            walls: holding(3),
        }
    }

    /// The inverse of [`index`](Self::index). Everything behind a blocker becomes wall.
    fn from_index(index: usize) -> Option<Self> {
        let half = |code: usize| {
            let (is_opposing, code) = (code >= 64, code as u16 % 64);
            let blocker = 1 << code.checked_ilog2()?;
            let opposing = if is_opposing { blocker } else { 0 };
            Some([code ^ blocker, opposing, !(blocker - 1) ^ opposing].map(|bits| bits % MIDDLE))
        };
        let (before, after) = (half(index / HALVES)?, half(index % HALVES)?);
        let [own, opposing, walls] =
            [0, 1, 2].map(|field| mirror(before[field]) | after[field] << (REACH + 1));
        Some(Self { own: own | MIDDLE, opposing, walls })
    }

    /// A half's code holds its own stones up to the first blocker, and a marker bit at the blocker.
    /// Caro adds 64 if the blocker is a stone, since walls do not enclose a five.
    fn index(self, rule: Rule) -> usize {
        let half = |outwards: fn(u16) -> u16| {
            let blocker = 1 << (outwards(self.opposing | self.walls) | MIDDLE).trailing_zeros();
            let encloses = rule.is_caro() && outwards(self.opposing) & blocker != 0;
            usize::from(outwards(self.own) & (blocker - 1) | blocker) + 64 * usize::from(encloses)
        };
        half(mirror) * HALVES + half(|bits| bits >> (REACH + 1))
    }

    fn empty_cells(self) -> impl Iterator<Item = u16> {
        let taken = self.own | self.opposing | self.walls;
        (0..=2 * REACH).map(|n| 1 << n).filter(move |bit| taken & bit == 0)
    }

    /// The windows with one more own stone that could share a five with the middle.
    fn extensions(self) -> impl Iterator<Item = Self> {
        let is_near = |bit: &u16| *bit != 1 && *bit != 1 << (2 * REACH);
        self.empty_cells().filter(is_near).map(move |bit| Self { own: self.own | bit, ..self })
    }

    fn blocked_at(self, bit: u16) -> Self {
        Self { opposing: self.opposing | bit, ..self }
    }

    /// The length of the unbroken row through the middle, and whether opposing stones touch both its ends.
    fn row(self) -> (usize, bool) {
        let (before, after) = (mirror(self.own).trailing_ones(), (self.own >> (REACH + 1)).trailing_ones());
        let enclosed = (mirror(self.opposing) >> before) & (self.opposing >> (REACH + 1) >> after) & 1 != 0;
        ((before + 1 + after) as usize, enclosed)
    }
}

/// The five lowest bits, reversed.
fn mirror(bits: u16) -> u16 {
    bits.reverse_bits() >> (16 - REACH)
}

/// Classifies windows by the recursive definitions of [`Pattern`].
struct Classifier {
    rule: Rule,
    colour: Colour,
    known: Vec<Option<Pattern>>,
}

impl Classifier {
    fn new(rule: Rule, colour: Colour) -> Self {
        Self { rule, colour, known: vec![None; WINDOWS] }
    }

    /// The tables live as long as the process, and both sides may share them.
    fn tabulate(mut self) -> (&'static [Pattern; WINDOWS], &'static [Spoilers]) {
        let patterns = Box::leak(Box::new([Pattern::Dead; WINDOWS]));
        let spoilers = vec![Spoilers::default(); HALVES * HALVES].leak();
        for index in 0..HALVES * HALVES {
            if let Some(window) = Window::from_index(index) {
                patterns[index] = self.pattern(window);
                spoilers[index] = self.spoilers(window);
            }
        }
        (patterns, spoilers)
    }

    fn pattern(&mut self, window: Window) -> Pattern {
        let index = window.index(self.rule);
        let pattern = self.known[index].unwrap_or_else(|| self.derive(window));
        self.known[index] = Some(pattern);
        pattern
    }

    fn derive(&mut self, window: Window) -> Pattern {
        let (length, has_fouls) = (window.row().0, self.rule.has_fouls(self.colour));
        if self.wins(window) {
            Pattern::Five
        } else if has_fouls && length > 5 {
            Pattern::Foul
        } else if !self.can_complete(window) {
            self.derive_below_four(window)
        } else if window.empty_cells().any(|bit| !self.can_complete(window.blocked_at(bit))) {
            Pattern::Four
        } else if has_fouls && length != 4 {
            Pattern::Foul
        } else {
            Pattern::OpenFour
        }
    }

    fn derive_below_four(&mut self, window: Window) -> Pattern {
        let index = window.index(self.rule);
        let (mut best, mut open_fours, mut open_threes) = (Pattern::Dead, 0, 0);
        for next in window.extensions() {
            // A stone behind a blocker changes nothing.
            let pattern = if next.index(self.rule) == index { Pattern::Dead } else { self.pattern(next) };
            best = if pattern == Pattern::Foul { best } else { best.max(pattern) };
            open_fours += usize::from(pattern == Pattern::OpenFour);
            open_threes += usize::from(pattern.is_open_three());
        }
        match (best, open_fours, open_threes) {
            (_, 2.., _) => Pattern::WideThree,
            (_, 1, _) => Pattern::OpenThree,
            (Pattern::Four, ..) => Pattern::Three,
            (.., 4..) => Pattern::WidestTwo,
            (.., 3) => Pattern::WideTwo,
            (.., 1..) => Pattern::OpenTwo,
            (Pattern::Three, ..) => Pattern::Two,
            (Pattern::Two, ..) => Pattern::One,
            _ if best.is_open_two() => Pattern::OpenOne,
            _ => Pattern::Dead,
        }
    }

    fn spoilers(&mut self, window: Window) -> Spoilers {
        let weakest_of_its_kind = match self.pattern(window) {
            Pattern::Five => Pattern::Five,
            Pattern::OpenFour | Pattern::Four => Pattern::Four,
            Pattern::WideThree | Pattern::OpenThree => Pattern::OpenThree,
            _ => return Spoilers::default(),
        };
        let mut leaving_below = |limit: Pattern| {
            Offsets(window.empty_cells().filter(|&bit| self.pattern(window.blocked_at(bit)) < limit).sum())
        };
        Spoilers { destroy: leaving_below(weakest_of_its_kind), weaken: leaving_below(Pattern::OpenFour) }
    }

    fn wins(&self, window: Window) -> bool {
        let (length, enclosed) = window.row();
        self.rule.row_wins(self.colour, length, enclosed)
    }

    fn can_complete(&self, window: Window) -> bool {
        window.extensions().any(|next| self.wins(next))
    }
}
