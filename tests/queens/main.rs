//! The N-queens library and commands.

mod audits;
#[path = "../common/mod.rs"]
mod common;
mod counts;
mod journals;
mod placed;
mod solutions;
mod specification;

use common::Folder;

/// All solutions and those up to symmetry, from N=1: OEIS A000170 and A002562.
const PUBLISHED: [(u128, u128); 18] = [
    (1, 1),
    (0, 0),
    (0, 0),
    (2, 1),
    (10, 2),
    (4, 1),
    (40, 6),
    (92, 12),
    (352, 46),
    (724, 92),
    (2_680, 341),
    (14_200, 1_787),
    (73_712, 9_233),
    (365_596, 45_752),
    (2_279_184, 285_053),
    (14_772_512, 1_846_955),
    (95_815_104, 11_977_939),
    (666_090_624, 83_263_591),
];

fn published(n: u32) -> u128 {
    PUBLISHED[n as usize - 1].0
}

fn folder() -> Folder {
    Folder::for_subcommand("queens")
}

fn solutions(folder: &Folder, line: &str) -> u128 {
    folder.json(line)["solutions"].as_str().unwrap().parse().unwrap()
}
