//! Move and undo.

use super::effects::Effects;
use super::lines::REACH;
use super::spokes::{SLOTS_PER_LINE, SPOKE_SLOTS, set_bits, spoke_cell, spoke_slot};
use super::table::Tables;
use super::{Lines, Shape, Threat};
use crate::game::zobrist::Key;
use crate::game::{ByColour, Colour, Position, Rule};
use crate::grid::{Bitboard, Cell, CellMap, Direction, Point};

/// One cell's change of shape. Undo reads these, and so does an evaluator that catches up lazily.
#[derive(Clone, Copy, Debug, Default)]
pub struct Change {
    pub cell: Cell,
    pub before: Shape,
    pub after: Shape,
}

/// A move that has been made, for an evaluator that catches up with it.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// A pass is `None`.
    pub cell: Option<Cell>,
    pub mover: Colour,
    pub changes: &'a [Change],
}

/// The part of the board that is quicker to copy than to undo.
#[derive(Clone, Copy, Debug)]
struct State<const WORDS: usize> {
    /// The cells with each threat. The set for [`Threat::Quiet`] is scratch, which saves a branch.
    threats: ByColour<[Bitboard<WORDS>; Threat::ALL.len()]>,
    empty: Bitboard<WORDS>,
    /// The cells near any stone, empty or not.
    neighbourhood: Bitboard<WORDS>,
    key: Key,
    /// The last move and the one before it.
    recent: [Option<Cell>; 2],
    /// How much of the change log is in use on reaching this state.
    logged: usize,
}

impl<const WORDS: usize> State<WORDS> {
    fn move_threats(&mut self, change: Change) {
        for colour in Colour::ALL {
            self.threats[colour][change.before.combo(colour).threat() as usize].toggle(change.cell);
            self.threats[colour][change.after.combo(colour).threat() as usize].toggle(change.cell);
        }
    }
}

/// A position with its threats, for searching. Moves and undos do not allocate.
pub struct Board<const WORDS: usize> {
    rule: Rule,
    turn: Colour,
    pub(super) tables: &'static Tables,
    pub(crate) lines: Lines,
    stones: ByColour<Bitboard<WORDS>>,
    effects: Effects,
    shapes: CellMap<Shape>,
    state: State<WORDS>,
    history: Vec<State<WORDS>>,
    log: Vec<Change>,
    /// What a move on each cell adds to the key, with the change of turn.
    move_keys: ByColour<CellMap<Key>>,
    neighbours: Box<CellMap<Bitboard<WORDS>>>,
}

impl<const WORDS: usize> Board<WORDS> {
    /// The position's size must [fit](Bitboard::fits) this width of bitboard.
    pub fn new(position: &Position) -> Self {
        let size = position.size();
        assert!(Bitboard::<WORDS>::fits(size), "a {size} board needs a wider bitboard");
        let mut latest = position.stones().iter().rev().map(|stone| Bitboard::<WORDS>::cell(stone.point));
        let mut board = Self {
            rule: position.rule(),
            turn: position.turn(),
            tables: Tables::of(position.rule()),
            lines: Lines::new(position),
            stones: ByColour([Bitboard::EMPTY; 2]),
            effects: Effects::new(position.rule()),
            shapes: CellMap::filled(Shape::default()),
            state: State {
                threats: ByColour([[Bitboard::EMPTY; Threat::ALL.len()]; 2]),
                empty: position.empty_points().map(Bitboard::<WORDS>::cell).collect(),
                neighbourhood: Bitboard::EMPTY,
                key: Key::of(position),
                recent: [latest.next(), latest.next()],
                logged: 0,
            },
            history: Vec::with_capacity(2 * size.area()),
            log: Vec::with_capacity(size.area() * (1 + 8 * REACH as usize) + SPOKE_SLOTS),
            move_keys: ByColour::from_fn(|_| CellMap::filled(Key::default())),
            neighbours: Box::new(CellMap::filled(Bitboard::EMPTY)),
        };
        for point in size.points() {
            let cell = Bitboard::<WORDS>::cell(point);
            for colour in Colour::ALL {
                board.move_keys[colour][cell] = Key::stone(colour, point) ^ Key::turn();
            }
            let near = |(dx, dy)| size.point(i32::from(point.x) + dx, i32::from(point.y) + dy);
            board.neighbours[cell] =
                neighbour_offsets().filter_map(near).map(Bitboard::<WORDS>::cell).collect();
        }
        for stone in position.stones() {
            let cell = Bitboard::<WORDS>::cell(stone.point);
            board.state.neighbourhood |= board.neighbours[cell];
            board.stones[stone.colour].insert(cell);
        }
        for cell in board.state.empty {
            board.shapes[cell] = board.shape_from_lines(cell);
            board.state.move_threats(Change { cell, before: Shape::default(), after: board.shapes[cell] });
        }
        board
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn turn(&self) -> Colour {
        self.turn
    }

    pub fn key(&self) -> Key {
        self.state.key
    }

    /// The key after the side to move plays on `cell`.
    pub fn key_after(&self, cell: Cell) -> Key {
        self.state.key ^ self.move_keys[self.turn][cell]
    }

    /// The key of an earlier position, or of this one.
    pub fn key_at(&self, ply: usize) -> Key {
        self.history.get(ply).unwrap_or(&self.state).key
    }

    /// The number of moves and passes made since the board was set up.
    pub fn ply(&self) -> usize {
        self.history.len()
    }

    /// The last move and the one before it. A pass is `None`.
    pub fn recent_moves(&self) -> [Option<Cell>; 2] {
        self.state.recent
    }

    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    pub fn shape(&self, cell: Cell) -> Shape {
        self.shapes[cell]
    }

    pub fn threat(&self, cell: Cell, colour: Colour) -> Threat {
        self.shapes[cell].combo(colour).threat()
    }

    /// The cells where `colour` would make exactly this `threat`, which must not be [`Threat::Quiet`].
    pub fn cells(&self, colour: Colour, threat: Threat) -> Bitboard<WORDS> {
        debug_assert_ne!(threat, Threat::Quiet);
        self.state.threats[colour][threat as usize]
    }

    /// The cells where `colour` would make a four of any kind. In renju some may be forbidden.
    pub fn fours(&self, colour: Colour) -> Bitboard<WORDS> {
        let cells = |threat| self.cells(colour, threat);
        cells(Threat::Four) | cells(Threat::FourPlus) | cells(Threat::FourThree) | cells(Threat::WinningFour)
    }

    pub fn stones(&self, colour: Colour) -> Bitboard<WORDS> {
        self.stones[colour]
    }

    pub fn empty_cells(&self) -> Bitboard<WORDS> {
        self.state.empty
    }

    /// The cells that a stone on `cell` brings into play, empty or not.
    pub fn neighbours(&self, cell: Cell) -> Bitboard<WORDS> {
        self.neighbours[cell]
    }

    /// The empty cells near a stone, or all of them if there is no such cell.
    pub fn candidates(&self) -> Bitboard<WORDS> {
        let near = self.state.neighbourhood & self.state.empty;
        if near.is_empty() { self.state.empty } else { near }
    }

    /// The move or pass that was made from the position at `ply`.
    pub fn step(&self, ply: usize) -> Step<'_> {
        let next = self.history.get(ply + 1).unwrap_or(&self.state);
        let mover = if (self.ply() - ply).is_multiple_of(2) { self.turn } else { !self.turn };
        let changes = &self.log[self.history[ply].logged..next.logged];
        Step { cell: next.recent[0], mover, changes }
    }

    /// The moves made since the board was set up, without any passes.
    pub fn line(&self) -> Vec<Point> {
        (0..self.ply()).filter_map(|ply| self.step(ply).cell).map(Bitboard::<WORDS>::point).collect()
    }

    /// Plays on an empty cell. Whether renju allows it is the caller's concern.
    pub fn play(&mut self, cell: Cell) {
        play(self, cell);
    }

    #[inline(always)]
    fn play_inlined(&mut self, cell: Cell) {
        debug_assert!(self.state.empty.contains(cell));
        let colour = self.turn;
        self.advance(Some(cell), self.key_after(cell));
        self.state.empty.remove(cell);
        self.state.neighbourhood |= self.neighbours[cell];
        self.reshape_around(cell, colour);
        self.lines.toggle(Bitboard::<WORDS>::point(cell), colour);
        self.stones[colour].insert(cell);
    }

    /// Hands the turn over without a move.
    pub fn pass(&mut self) {
        self.advance(None, self.state.key ^ Key::turn());
    }

    /// Takes back the last move or pass.
    pub fn undo(&mut self) {
        self.turn = !self.turn;
        if let Some(cell) = self.state.recent[0] {
            self.lines.toggle(Bitboard::<WORDS>::point(cell), self.turn);
            self.stones[self.turn].remove(cell);
        }
        let logged = self.state.logged;
        self.state = self.history.pop().expect("there is a move to take back");
        for change in &self.log[self.state.logged..logged] {
            self.shapes[change.cell] = change.before;
        }
    }

    fn advance(&mut self, cell: Option<Cell>, key: Key) {
        self.history.push(self.state);
        self.state.key = key;
        self.state.recent = [cell, self.state.recent[0]];
        self.turn = !self.turn;
    }

    /// Updates the cells whose patterns a stone on `centre` changes.
    ///
    /// Whether something changes is too random to branch on, so each loop sets a bit for what the next must visit.
    #[inline(always)]
    fn reshape_around(&mut self, centre: Cell, colour: Colour) {
        let Self { tables, lines, effects, shapes, state, log, .. } = self;
        let (mut flips, mut changed) = ([[0; SLOTS_PER_LINE]; 4], 0);
        for direction in Direction::ALL {
            let span = lines.span(Bitboard::<WORDS>::point(centre), direction);
            let effect = effects.of(span, colour);
            for (wide, flips) in flips[direction as usize].iter_mut().zip(effect.flips) {
                *wide = Shape::widen(direction, flips);
            }
            changed |= u64::from(effect.changed) << spoke_slot(direction, -REACH);
        }

        if log.len() < state.logged + SPOKE_SLOTS {
            log.resize(state.logged + SPOKE_SLOTS, Change::default());
        }
        let changes = &mut log[state.logged..][..SPOKE_SLOTS];
        let (combos, mut new_threats) = (tables.combos, 0);
        let mut record = |index: usize, change: Change| {
            changes[index % SPOKE_SLOTS] = change;
            new_threats |= u64::from(change.after.differs_in_threats(change.before)) << (index % SPOKE_SLOTS);
        };
        record(
            0,
            Change { cell: centre, before: std::mem::take(&mut shapes[centre]), after: Shape::default() },
        );
        for (index, slot) in (1..).zip(set_bits(changed)) {
            let cell = spoke_cell::<WORDS>(centre, slot);
            let before = shapes[cell];
            shapes[cell] = before.flipped(flips.as_flattened()[slot]).with_combos(combos);
            record(index, Change { cell, before, after: shapes[cell] });
        }
        state.logged += 1 + changed.count_ones() as usize;
        set_bits(new_threats).for_each(|index| state.move_threats(changes[index]));
    }

    fn shape_from_lines(&self, cell: Cell) -> Shape {
        let add_line = |shape: Shape, direction| {
            let span = self.lines.span(Bitboard::<WORDS>::point(cell), direction);
            shape.with_patterns(direction, self.tables.patterns(span, 0))
        };
        Direction::ALL.into_iter().fold(Shape::default(), add_line).with_combos(self.tables.combos)
    }
}

/// Most of a search's time is spent here, and newer instructions shift and copy in fewer steps.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn play<const WORDS: usize>(board: &mut Board<WORDS>, cell: Cell) {
    board.play_inlined(cell);
}

/// A stone's neighbours: the 5x5 square around it, and three cells along each of its lines.
fn neighbour_offsets() -> impl Iterator<Item = (i32, i32)> {
    let square = (-2..=2).flat_map(|dy| (-2..=2).map(move |dx| (dx, dy)));
    let rays = Direction::ALL.into_iter().map(Direction::delta);
    square.chain(rays.flat_map(|(dx, dy)| [-3, 3].map(|distance| (dx * distance, dy * distance))))
}
