//! The names of renju's 26 openings.

use crate::game::{Colour, Position};
use crate::grid::Symmetry;

/// A stone's steps to the right of the centre, and up.
type Offset = (i32, i32);

/// With the second stone above the first, by their third.
const DIRECT: [(Offset, &str); 13] = [
    ((0, 2), "D1 Kansei"),
    ((1, 2), "D2 Keigetsu"),
    ((2, 2), "D3 Sosei"),
    ((1, 1), "D4 Kagetsu"),
    ((2, 1), "D5 Zangetsu"),
    ((1, 0), "D6 Ugetsu"),
    ((2, 0), "D7 Kinsei"),
    ((0, -1), "D8 Shogetsu"),
    ((1, -1), "D9 Kyugetsu"),
    ((2, -1), "D10 Shingetsu"),
    ((0, -2), "D11 Zuisei"),
    ((1, -2), "D12 Sangetsu"),
    ((2, -2), "D13 Yusei"),
];

/// With the second stone above and to the right.
const INDIRECT: [(Offset, &str); 13] = [
    ((2, 2), "I1 Chosei"),
    ((2, 1), "I2 Kyogetsu"),
    ((2, 0), "I3 Kosei"),
    ((2, -1), "I4 Suigetsu"),
    ((2, -2), "I5 Ryusei"),
    ((1, 0), "I6 Ungetsu"),
    ((1, -1), "I7 Hogetsu"),
    ((1, -2), "I8 Rangetsu"),
    ((0, -1), "I9 Gingetsu"),
    ((0, -2), "I10 Myojo"),
    ((-1, -1), "I11 Shagetsu"),
    ((-1, -2), "I12 Meigetsu"),
    ((-2, -2), "I13 Suisei"),
];

/// The number and name of the opening that the first three stones make, in any orientation, such as `D4 Kagetsu`.
pub fn opening_name(position: &Position) -> Option<&'static str> {
    let (stones, size) = (position.stones().first_chunk::<3>()?, position.size());
    if stones.map(|stone| stone.colour) != [0, 1, 2].map(Colour::after) || stones[0].point != size.centre() {
        return None;
    }
    Symmetry::eight().find_map(|symmetry| {
        let [_, second, third] = stones.map(|stone| symmetry.offset(stone.point, size.centre()));
        let (_, family) =
            [((0, 1), DIRECT), ((1, 1), INDIRECT)].into_iter().find(|family| family.0 == second)?;
        family.into_iter().find(|opening| opening.0 == third).map(|(_, name)| name)
    })
}
