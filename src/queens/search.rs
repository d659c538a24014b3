//! Counting by backtracking. It shares neither its tables nor its use of symmetry with the join, and so checks it.
//!
//! A unit fixes the queens on the board's four edges, up to symmetry. The other rows are filled from the top. A
//! recursive search would spend its time on mispredicted branches, so each row keeps a stack of partial boards, and a
//! batch of them takes a step together with no branch that depends on the board.

use super::attacks::{Attacks, members};

/// How many partial boards take a step together.
const BATCH: usize = 256;
/// A row receives a batch only while it holds less than one.
const STACK: usize = 2 * BATCH;

/// Where the queens stand on the top, right, bottom and left edges, each counted clockwise.
type Edges = [u32; 4];

/// The units of one board.
#[derive(Debug)]
pub struct Search {
    size: u32,
    /// The smallest of each class of edges under symmetry, and the size of that class.
    units: Vec<(Edges, u8)>,
}

impl Search {
    pub fn new(size: u32) -> Self {
        let last = size - 1;
        let edges = (0..size.pow(4)).map(|digits| [3, 2, 1, 0].map(|place| digits / size.pow(place) % size));
        let units = edges.filter(|&edges| board_with(size, edges).is_some()).filter_map(|edges| {
            let [top, right, bottom, left] = edges.map(|place| last - place);
            let images = [edges, [top, left, bottom, right]]
                .map(|edges| [0, 1, 2, 3].map(|turns| [0, 1, 2, 3].map(|edge| edges[(edge + turns) % 4])));
            let images = images.as_flattened();
            let unchanged = images.iter().filter(|&&image| image == edges).count();
            images.iter().all(|&image| edges <= image).then_some((edges, (images.len() / unchanged) as u8))
        });
        Self { size, units: units.collect() }
    }

    pub fn unit_count(&self) -> u64 {
        self.units.len() as u64
    }

    /// A unit's queens as (row, column), on the top, right, bottom and left edges, and the weight of its solutions.
    pub fn definition(&self, unit: u64) -> ([(u32, u32); 4], u8) {
        let (edges, images) = self.units[unit as usize];
        (squares(self.size, edges), images)
    }

    /// The number of solutions that a unit stands for.
    pub fn subtotal(&self, unit: u64) -> u128 {
        let (edges, images) = self.units[unit as usize];
        let board = board_with(self.size, edges).expect("a unit's queens are at peace");
        u128::from(images) * completions(board)
    }
}

fn squares(size: u32, [top, right, bottom, left]: Edges) -> [(u32, u32); 4] {
    let last = size - 1;
    [(0, top), (right, last), (last, last - bottom), (last - left, 0)]
}

fn board_with(size: u32, edges: Edges) -> Option<Attacks> {
    Attacks::empty(size).with_all(&squares(size, edges))
}

/// What the queens above a row attack on it, and which of its squares are still to be tried.
#[derive(Clone, Copy, Default)]
struct Partial {
    columns: u32,
    rising: u32,
    falling: u32,
    untried: u32,
}

/// A row that had no queen at the start.
struct Row {
    number: u32,
    /// The squares that the first queens leave safe.
    safe: u32,
    /// Every board here has an untried square.
    stack: [Partial; STACK],
    len: usize,
}

/// The number of ways to fill the free rows.
pub fn completions(board: Attacks) -> u128 {
    let row =
        |number| Row { number, safe: board.safe_columns(number), stack: [Partial::default(); STACK], len: 0 };
    let mut rows: Vec<Row> = members(board.free_rows()).map(row).collect();
    let Some(first) = rows.first_mut() else { return 1 };
    first.stack[0].untried = first.safe;
    first.len = usize::from(first.safe != 0);

    let (last, mut count) = (rows.len() - 1, 0);
    // Batches stay full: the lowest row that has one goes first, and otherwise the highest row that has anything.
    while let Some(index) =
        rows.iter().rposition(|row| row.len >= BATCH).or_else(|| rows.iter().position(|row| row.len > 0))
    {
        if index == last {
            // Only one column is left, so each board here is one solution.
            count += std::mem::take(&mut rows[last].len) as u128;
        } else {
            let (above, below) = rows.split_at_mut(index + 1);
            step(&mut above[index], &mut below[0]);
        }
    }
    count
}

/// Each board of the top batch tries one square. Both results are always written, and kept only if they can go on.
fn step(row: &mut Row, next: &mut Row) {
    let (distance, safe, start) = (next.number - row.number, next.safe, row.len.saturating_sub(BATCH));
    let (mut kept, mut added) = (start, next.len);
    for index in start..row.len {
        let board = row.stack[index % STACK];
        let untried = board.untried & (board.untried - 1);
        row.stack[kept % STACK] = Partial { untried, ..board };
        kept += usize::from(untried != 0);

        let queen = board.untried ^ untried;
        let columns = board.columns | queen;
        let (rising, falling) = ((board.rising | queen) >> distance, (board.falling | queen) << distance);
        let untried = safe & !(columns | rising | falling);
        next.stack[added % STACK] = Partial { columns, rising, falling, untried };
        added += usize::from(untried != 0);
    }
    (row.len, next.len) = (kept, added);
}
