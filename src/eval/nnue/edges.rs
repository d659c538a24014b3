//! The kinds of edge: what two empty cells in line could make together, for each side.

use std::sync::LazyLock;

use crate::eval::window::{RADIUS, SIDES, Sight, points_of};

/// The number of values of [`bond`].
const BONDS: usize = 8;
/// Along one direction: the distance, the mover's bond and the opponent's.
pub const KINDS_PER_DIRECTION: usize = RADIUS as usize * BONDS * BONDS;
/// Those of rows and columns, and then those of diagonals.
pub const EDGE_KINDS: usize = 2 * KINDS_PER_DIRECTION;

/// The kinds of a cell's edges along one line: to the four cells before it and the four after it, in their order. Where
/// neither side could use both cells, it is zero.
pub type LineKinds = [[u8; RADIUS as usize]; 2];

/// Under [`kinds_index`]. Every `u16` has a place, which saves a bounds check.
pub static KINDS: LazyLock<Box<[LineKinds; 1 << u16::BITS]>> = LazyLock::new(|| {
    let mut kinds: Box<[LineKinds; _]> = bytemuck::zeroed_box();
    let index = |before, after| usize::from(kinds_index([before as u16, after as u16]));
    for (before, after) in (0..SIDES).flat_map(|before| (0..SIDES).map(move |after| (before, after))) {
        let ([a, b, c, _], [d, e, f, g]) = (points_of(before), points_of(after));
        let line = [c, b, a, Sight::Empty, d, e, f, g];
        for gap in 0..RADIUS as usize {
            let [own, opposing] =
                [Sight::Own, Sight::Opposing].map(|owner| bond(&line[gap..], 3 - gap, owner));
            if line[4 + gap] == Sight::Empty && own + opposing > 0 {
                let kind = ((gap * BONDS + own) * BONDS + opposing) as u8;
                kinds[index(before, after)][1][gap] = kind;
                kinds[index(after, before)][0][3 - gap] = kind;
            }
        }
    }
    kinds
});

/// For the sides before and after a cell.
#[inline(always)]
pub fn kinds_index([before, after]: [u16; 2]) -> u16 {
    before * SIDES as u16 + after
}

/// What two cells are to `owner`. `line` holds every five through both, and starts `lead` points before the first.
///
/// It is 0 if no such five is left. Otherwise it is 1, plus 2 for each stone in the fullest, plus 1 if that has room to be open.
fn bond(line: &[Sight], lead: usize, owner: Sight) -> usize {
    let stones = |run: &[Sight]| {
        let is_live = run.iter().all(|&sight| sight == owner || sight == Sight::Empty);
        is_live.then(|| run.iter().filter(|&&sight| sight == owner).count())
    };
    let fives = line.windows(5).filter_map(stones).map(|stones| 1 + 2 * stones);
    let open = line.windows(6).take(lead).filter(|run| [run[0], run[5]] == [Sight::Empty; 2]);
    fives.chain(open.filter_map(stones).map(|stones| 2 + 2 * stones)).max().unwrap_or(0)
}

/// What each kind is made of, so that a trainer can share weights between similar ones: whether it is diagonal, the gap
/// between its cells, and the two bonds.
pub fn edge_kind_traits() -> Vec<[u8; 4]> {
    let traits = |kind| {
        [
            kind / KINDS_PER_DIRECTION,
            kind / (BONDS * BONDS) % RADIUS as usize,
            kind / BONDS % BONDS,
            kind % BONDS,
        ]
    };
    (0..EDGE_KINDS).map(|kind| traits(kind).map(|number| number as u8)).collect()
}
