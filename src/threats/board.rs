//! Move and undo.

use super::lines::REACH;
use super::table::Tables;
use super::{Combo, Lines, Pattern, Patterns, Threat};
use crate::game::zobrist::Key;
use crate::game::{ByColour, Colour, Position, Rule};
use crate::grid::{Bitboard, Cell, CellMap, Direction};

/// The most cells that one move can change: its own, and those within reach on four lines.
const MOST_CHANGES: usize = 1 + 8 * REACH as usize;

/// What a stone of either colour would make on one cell. An occupied cell has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
pub struct Shape {
    /// Black's [`Patterns`], and White's 16 bits up.
    patterns: u32,
    pub combos: ByColour<Combo>,
}

impl Shape {
    fn new(patterns: u32, tables: &Tables) -> Self {
        let combos = ByColour::from_fn(|colour| tables.combo(Self::unpack(patterns, colour), colour));
        Self { patterns, combos }
    }

    pub fn patterns(self, colour: Colour) -> Patterns {
        Self::unpack(self.patterns, colour)
    }

    fn unpack(patterns: u32, colour: Colour) -> Patterns {
        Patterns((patterns >> (16 * colour as u32)) as u16)
    }

    /// `packed`, with both sides' patterns along one direction replaced.
    fn replace(packed: u32, direction: Direction, patterns: ByColour<Pattern>) -> u32 {
        let shift = 4 * direction as u32;
        let both = patterns[Colour::Black] as u32 | (patterns[Colour::White] as u32) << 16;
        packed & !(0x000f_000f << shift) | both << shift
    }
}

/// One cell's change of shape. Undo reads these, and so does an evaluator that catches up lazily.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub before: Shape,
    pub after: ByColour<Combo>,
    pub cell: Cell,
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
    /// The length of the change log on reaching this state.
    logged: usize,
}

/// A position with its threats, for searching. Moves and undos do not allocate.
pub struct Board<const WORDS: usize> {
    rule: Rule,
    turn: Colour,
    pub(super) tables: &'static Tables,
    pub(crate) lines: Lines,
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
            log: Vec::with_capacity(size.area() * MOST_CHANGES),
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
            board.state.neighbourhood |= board.neighbours[Bitboard::<WORDS>::cell(stone.point)];
        }
        for cell in board.state.empty {
            board.reshape(cell, board.patterns_from_lines(cell));
        }
        board.log.clear();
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
        self.shapes[cell].combos[colour].threat()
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

    /// The move that was made from the position at `ply`, and the cells that it changed.
    pub fn step(&self, ply: usize) -> (Option<Cell>, &[Change]) {
        let next = self.history.get(ply + 1).unwrap_or(&self.state);
        (next.recent[0], &self.log[self.history[ply].logged..next.logged])
    }

    /// Plays on an empty cell. Whether renju allows it is the caller's concern.
    pub fn play(&mut self, cell: Cell) {
        debug_assert!(self.state.empty.contains(cell));
        let colour = self.turn;
        self.advance(Some(cell), self.key_after(cell));
        self.state.empty.remove(cell);
        self.state.neighbourhood |= self.neighbours[cell];
        self.lines.toggle(Bitboard::<WORDS>::point(cell), colour);
        // Freestyle does not care what lies beyond the ends of a five.
        if self.rule == Rule::Freestyle {
            self.reshape_around::<4>(cell)
        } else {
            self.reshape_around::<REACH>(cell)
        }
        self.state.logged = self.log.len();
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
        }
        self.state = self.history.pop().expect("there is a move to take back");
        for change in &self.log[self.state.logged..] {
            self.shapes[change.cell] = change.before;
        }
        self.log.truncate(self.state.logged);
    }

    fn advance(&mut self, cell: Option<Cell>, key: Key) {
        self.history.push(self.state);
        self.state.key = key;
        self.state.recent = [cell, self.state.recent[0]];
        self.turn = !self.turn;
    }

    /// Finds the cells whose patterns the stone on `centre` has changed, then updates them.
    ///
    /// Whether a cell changes is too random to branch on, so each is written to the list and only some are kept.
    fn reshape_around<const DISTANCE: i32>(&mut self, centre: Cell) {
        let mut changed = [(centre, 0); MOST_CHANGES.next_power_of_two()];
        let mut count = 1;
        for direction in Direction::ALL {
            let span = self.lines.span(Bitboard::<WORDS>::point(centre), direction);
            for distance in 1..=DISTANCE {
                for offset in [-distance, distance] {
                    let cell = Bitboard::<WORDS>::step(centre, direction, offset);
                    let old = self.shapes[cell].patterns;
                    let new = Shape::replace(old, direction, self.tables.patterns(span, offset));
                    changed[count % changed.len()] = (cell, new);
                    count += usize::from(span.is_empty(offset) & (new != old));
                }
            }
        }
        for &(cell, patterns) in &changed[..count] {
            self.reshape(cell, patterns);
        }
    }

    #[inline(always)]
    fn reshape(&mut self, cell: Cell, patterns: u32) {
        let after = Shape::new(patterns, self.tables);
        let before = std::mem::replace(&mut self.shapes[cell], after);
        self.log.push(Change { before, after: after.combos, cell });
        for colour in Colour::ALL {
            self.state.threats[colour][before.combos[colour].threat() as usize].toggle(cell);
            self.state.threats[colour][after.combos[colour].threat() as usize].toggle(cell);
        }
    }

    fn patterns_from_lines(&self, cell: Cell) -> u32 {
        Direction::ALL.into_iter().fold(0, |packed, direction| {
            let span = self.lines.span(Bitboard::<WORDS>::point(cell), direction);
            Shape::replace(packed, direction, self.tables.patterns(span, 0))
        })
    }
}

/// A stone's neighbours: the 5x5 square around it, and its lines as far as a five reaches.
fn neighbour_offsets() -> impl Iterator<Item = (i32, i32)> {
    let square = (-2..=2).flat_map(|dy| (-2..=2).map(move |dx| (dx, dy)));
    let rays = Direction::ALL.into_iter().map(Direction::delta);
    square.chain(rays.flat_map(|(dx, dy)| [-4, -3, 3, 4].map(|distance| (dx * distance, dy * distance))))
}
