//! Completing boards that have some queens, and finding varied solutions.

use std::collections::HashSet;

use fivefold::queens::{self, Placed, Placement};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::solutions::is_solution;
use crate::{folder, published, solutions};

fn includes(solution: &Placement, queens: &[Option<u32>]) -> bool {
    queens.iter().zip(solution.columns()).all(|(queen, &column)| queen.is_none_or(|queen| queen == column))
}

#[test]
fn completions_are_the_solutions_that_include_the_queens() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for n in 1..=9 {
        let all: Vec<_> = queens::solutions(n).unwrap().collect();
        for seed in 0..150 {
            let queens: Vec<_> =
                (0..n).map(|_| random.random_bool(0.25).then(|| random.random_range(0..n))).collect();
            let wanted: Vec<_> = all.iter().filter(|solution| includes(solution, &queens)).cloned().collect();
            let Ok(placed) = Placed::new(queens.clone()) else {
                assert_eq!(wanted, [], "{queens:?}");
                continue;
            };
            assert_eq!(placed.solutions().unwrap().collect::<Vec<_>>(), wanted, "{queens:?}");
            assert_eq!(placed.count(), Ok(wanted.len() as u128), "{queens:?}");
            assert!(placed.find(seed).unwrap().map_or(wanted.is_empty(), |found| wanted.contains(&found)));
        }
    }
}

#[test]
fn large_boards_are_completed_however_crowded() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for (n, share) in [(32, 0.3), (32, 0.6), (32, 1.0), (200, 0.5), (200, 0.9), (1000, 0.97), (20_000, 0.5)] {
        let whole = Placed::empty(n).unwrap().find(1).unwrap().unwrap();
        let queens: Vec<_> =
            whole.columns().iter().map(|&column| random.random_bool(share).then_some(column)).collect();
        let found = Placed::new(queens.clone()).unwrap().find(2).unwrap().unwrap();
        assert!(is_solution(found.columns(), n) && includes(&found, &queens), "N={n}, {share}");
    }
}

#[test]
fn seeds_give_varied_solutions_that_repeat() {
    let find = |n, seed| Placed::empty(n).unwrap().find(seed).unwrap();
    for n in (1..100).chain([100_000]) {
        assert_eq!(
            find(n, 3).map(|found| is_solution(found.columns(), n)),
            (n != 2 && n != 3).then_some(true)
        );
    }
    assert_eq!((0..2000).map(|seed| find(8, seed)).collect::<HashSet<_>>().len() as u128, published(8));
    let folder = folder();
    let [first, again, other] = [1, 1, 2].map(|seed| folder.run(&format!("find 50 --seed {seed}")).stdout);
    assert!(first == again && first != other);
}

#[test]
fn the_commands_take_placed_queens() {
    let folder = folder();
    assert_eq!(solutions(&folder, "count 8 --placed '0 . 7 . . . . .'"), 2);
    assert_eq!(solutions(&folder, "count 6 --placed .,.,.,.,.,."), published(6));
    assert_eq!(folder.run("list 8 --placed '0 . 7 . . . . .'").stdout, "0 4 7 5 2 6 1 3\n0 5 7 2 6 3 1 4\n");
    assert_eq!(folder.run("find 4 --placed '. 0 . .'").stdout, "2 0 3 1\n");
    assert_eq!(
        folder.run("find 4 --placed '0 . . .'").stdout,
        "there is none: N=4 has no solution with these queens\n"
    );
    assert_eq!(folder.run("list 4 --placed '0 . . .'").saying("there is none").stdout, "");
}

#[test]
fn queens_that_make_no_board_are_named() {
    let folder = folder();
    let none = "there is none: N=4 has no solution with these queens\n";
    for (command, answer) in [("count", "0 solutions\n"), ("list", ""), ("find", none)] {
        for (queens, message) in [
            ("1 . 3 .", "the queens at row 0, column 1 and at row 2, column 3 attack each other"),
            (". 2 . 0", "row 1, column 2 and at row 3, column 0"),
            ("0 . . 0", "row 0, column 0 and at row 3, column 0"),
        ] {
            assert_eq!(
                folder.run(&format!("{command} 4 --placed '{queens}'")).saying(message).stdout,
                answer
            );
        }
        for (queens, message) in [
            (". 4 . .", "row 1 has '4', which is neither '.' nor a column from 0 to 3"),
            ("-1 . . .", "row 0 has '-1'"),
            ("1 3 0", "each of its 4 rows, but the placed queens have 3"),
        ] {
            folder.refuses(&format!("{command} 4 --placed '{queens}'"), message);
        }
    }
    for words in ["count 1 --unique", "count 1 --journal j", "count 1 --shard 1/2", "list 1 --unique"] {
        folder.refuses_usage(&format!("{words} --placed ."), "cannot be used with");
    }
}
