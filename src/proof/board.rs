//! The checker's board: an array of squares inside a wall, on which rows are counted stone by stone.
//!
//! It keeps no patterns. [`Rule::row_wins`] says which rows win, and [`Position`] which moves are fouls. It adds three
//! facts to the rules, for speed: where a stone can have made a new five possible, where a five can be stopped, and how
//! many stones a foul takes.

use arrayvec::ArrayVec;

use crate::game::{Colour, Content, Foul, IllegalMove, Position, Rule};
use crate::grid::{Point, Size, Symmetry};

const STRIDE: usize = Size::MAX_SIDE as usize + 2;
/// The way to the next square in each of the four directions.
const STEPS: [isize; 4] = [1, STRIDE as isize - 1, STRIDE as isize, STRIDE as isize + 1];

const EMPTY: u8 = 0;
const WALL: u8 = 3;

#[derive(Clone)]
pub struct Board {
    squares: [u8; STRIDE * STRIDE],
    size: Size,
    rule: Rule,
    /// The same stones, under a rule that has fouls.
    referee: Option<Position>,
}

/// The stones of one colour that follow a square in one direction.
#[derive(Clone, Copy)]
struct Run {
    length: usize,
    /// The square after the last of them.
    end: usize,
}

impl Board {
    pub fn new(position: &Position) -> Self {
        let (size, rule) = (position.size(), position.rule());
        let mut squares = [WALL; STRIDE * STRIDE];
        for point in size.points() {
            squares[square(point)] = match position.content(point) {
                Content::Empty => EMPTY,
                Content::Stone(colour) => stone(colour),
                Content::Wall => WALL,
            };
        }
        Self { squares, size, rule, referee: rule.has_fouls(Colour::Black).then(|| position.clone()) }
    }

    /// Plays a move, if it is legal.
    #[inline]
    pub fn try_play(&mut self, point: Point, colour: Colour) -> bool {
        if self.squares[square(point)] != EMPTY || self.rule.has_fouls(colour) && self.foul(point).is_some() {
            return false;
        }
        self.squares[square(point)] = stone(colour);
        if let Some(referee) = &mut self.referee {
            referee.place(point, colour).expect("the point is empty");
        }
        true
    }

    /// Why [`try_play`](Self::try_play) has refused a move.
    pub fn objection(&self, point: Point) -> IllegalMove {
        match self.foul(point) {
            Some(foul) => IllegalMove::Forbidden(self.size.name(point), foul),
            None => IllegalMove::Occupied(self.size.name(point)),
        }
    }

    #[inline]
    pub fn take_back(&mut self, point: Point) {
        self.squares[square(point)] = EMPTY;
        if let Some(referee) = &mut self.referee {
            referee.remove(point);
        }
    }

    /// Is `point` empty, and would a stone of `colour` win there?
    #[inline]
    pub fn would_win(&self, point: Point, colour: Colour) -> bool {
        let centre = square(point);
        let wins_along = |step: isize| {
            self.row_wins(self.run(centre, step, colour), self.run(centre, -step, colour), colour)
        };
        self.squares[centre] == EMPTY && STEPS.into_iter().any(wins_along)
    }

    /// Every point on which `colour` would win.
    pub fn fives(&self, colour: Colour) -> Vec<Point> {
        self.size.points().filter(|&point| self.would_win(point, colour)).collect()
    }

    /// The points on which `colour` would win with a row through its stone on `point`.
    ///
    /// A stone gives its owner no other new way to win, and gives the opponent none.
    #[inline(always)]
    pub fn fives_through(&self, point: Point, colour: Colour) -> ArrayVec<Point, 8> {
        let (centre, mut fives) = (square(point), ArrayVec::new());
        for step in STEPS {
            let (ahead, behind) = (self.run(centre, step, colour), self.run(centre, -step, colour));
            let length = behind.length + 1 + ahead.length;
            for (gap, step, end) in [(ahead.end, step, behind.end), (behind.end, -step, ahead.end)] {
                if self.squares[gap] == EMPTY
                    && self.row_wins(self.run(gap, step, colour), Run { length, end }, colour)
                {
                    fives.push(point_of(gap));
                }
            }
        }
        fives
    }

    /// The points on which a stone might stop `colour` from winning on `five`: that point, and in caro the row's ends.
    #[inline]
    pub fn possible_blocks(&self, five: Point, colour: Colour) -> ArrayVec<Point, 9> {
        let mut blocks = ArrayVec::new();
        blocks.push(five);
        if self.rule.is_caro() {
            let ways = STEPS.into_iter().flat_map(|step| [step, -step]);
            let ends = ways.map(|step| self.run(square(five), step, colour).end);
            blocks.extend(ends.filter(|&end| self.squares[end] == EMPTY).map(point_of));
        }
        blocks
    }

    /// Does a rotation or reflection take `point` to `image`, and leave the position as it is?
    pub fn is_mirror(&self, point: Point, image: Point) -> bool {
        let keeps = |symmetry: Symmetry, point| {
            self.squares[square(point)] == self.squares[square(symmetry.apply(point, self.size))]
        };
        Symmetry::all(self.size)
            .filter(|symmetry| symmetry.apply(point, self.size) == image)
            .any(|symmetry| self.size.points().all(|point| keeps(symmetry, point)))
    }

    /// Every stone's square and colour, as one number each.
    pub fn stones(&self) -> Box<[u16]> {
        let squares = &self.squares[..STRIDE * (usize::from(self.size.height()) + 1)];
        let stones = (0..).zip(squares).filter(|&(_, &content)| content != EMPTY && content != WALL);
        stones.map(|(square, &content): (u16, _)| square << 2 | u16::from(content)).collect()
    }

    fn foul(&self, point: Point) -> Option<Foul> {
        self.referee.as_ref().filter(|_| self.has_stones_for_foul(point))?.foul(point)
    }

    /// A foul takes five stones along one line, or two lines with four in a five, or two with three.
    fn has_stones_for_foul(&self, point: Point) -> bool {
        let mut lines_by_fullest = [0; 6];
        for step in STEPS {
            // How many black stones lie within each distance. The list ends at a white stone or a wall.
            let [ahead, behind] = [step, -step].map(|step| {
                let (mut counts, mut at) = (ArrayVec::<usize, 5>::from_iter([0]), square(point));
                while let Some(&count) = counts.last().filter(|_| !counts.is_full()) {
                    at = at.wrapping_add_signed(step);
                    match self.squares[at] {
                        EMPTY => counts.push(count),
                        content if content == stone(Colour::Black) => counts.push(count + 1),
                        _ => break,
                    }
                }
                counts
            });
            if 1 + ahead[ahead.len() - 1] + behind[behind.len() - 1] >= 5 {
                return true;
            }
            let fives = (0..ahead.len()).filter_map(|reach| Some(1 + ahead[reach] + behind.get(4 - reach)?));
            lines_by_fullest[fives.max().unwrap_or(0)] += 1;
        }
        lines_by_fullest[3] >= 2 || lines_by_fullest[4] >= 2
    }

    #[inline(always)]
    fn run(&self, from: usize, step: isize, colour: Colour) -> Run {
        let mut run = Run { length: 0, end: from.wrapping_add_signed(step) };
        while self.squares[run.end] == stone(colour) {
            run = Run { length: run.length + 1, end: run.end.wrapping_add_signed(step) };
        }
        run
    }

    /// Would a stone between these two runs win?
    #[inline(always)]
    fn row_wins(&self, one: Run, other: Run, colour: Colour) -> bool {
        let length = one.length + 1 + other.length;
        let is_blocked = |run: Run| self.squares[run.end] == stone(!colour);
        length >= 5 && self.rule.row_wins(colour, length, is_blocked(one) && is_blocked(other))
    }
}

fn square(point: Point) -> usize {
    (usize::from(point.y) + 1) * STRIDE + usize::from(point.x) + 1
}

fn point_of(square: usize) -> Point {
    Point::new((square % STRIDE - 1) as u8, (square / STRIDE - 1) as u8)
}

fn stone(colour: Colour) -> u8 {
    colour as u8 + 1
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::SplitMix64;

    use super::*;

    #[test]
    fn no_foul_is_overlooked_for_want_of_stones() {
        let (size, mut rng) = (Size::square(11).unwrap(), SplitMix64::seed_from_u64(1));
        let (mut fouls, mut spared) = (0, 0);
        for _ in 0..3000 {
            let mut position = Position::new(size, Rule::Renju);
            let (black, white) = (rng.random_range(0.15..0.5), rng.random_range(0.0..0.3));
            for point in size.points() {
                if rng.random_bool(black) {
                    position.place(point, Colour::Black).unwrap();
                } else if rng.random_bool(white) {
                    position.place(point, Colour::White).unwrap();
                }
            }
            let board = Board::new(&position);
            for point in position.empty_points() {
                assert_eq!(board.foul(point), position.foul(point), "{point:?} in\n{position}");
                fouls += usize::from(position.foul(point).is_some());
                spared += usize::from(!board.has_stones_for_foul(point));
            }
        }
        assert!(fouls > 10_000 && spared > 50_000, "{fouls} fouls, {spared} spared");
    }

    /// After passes, the same points can hold other colours.
    #[test]
    fn the_list_of_stones_tells_colours_apart() {
        let stones = |moves| {
            let size = Size::default();
            Board::new(
                &Position::from_moves(size, Rule::Freestyle, &size.parse_points(moves).unwrap()).unwrap(),
            )
            .stones()
        };
        assert_eq!(stones("a1o15h8"), stones("h8o15a1"));
        assert_ne!(stones("a1o15h8"), stones("a1h8o15"));
        assert_ne!(stones("h8i9"), stones("h8i9o1"));
    }
}
