//! Lists of openings.

use fivefold::game::Rule;
use fivefold::grid::{Point, Size};
use fivefold::record::openings::{self, Notation};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::support::*;

#[test]
fn notations_are_told_apart() {
    let list = "# A title\n0,0, 1,-1\r\n\n 0, 0,1, −1, # why\n(0,0) (+1,-1)\n0;0;1;-1;;\nh8i9\n\"H8, I9\"\n\
                1. h8 i9#why\nhttps://gomocalc.com/#/h8i9 # why\n";
    let openings = openings::parse(list, Size::default(), Rule::Renju).unwrap();
    assert_eq!(openings, vec![vec![Point::new(7, 7), Point::new(8, 6)]; 8]);
    let on_twenty = openings::parse("-10,9", Size::square(20).unwrap(), Rule::Freestyle).unwrap();
    assert_eq!(on_twenty, [[Point::new(0, 19)]]);
}

#[test]
fn both_notations_come_back() {
    let mut random = random(4);
    for _ in 0..200 {
        let size = Size::new(random.random_range(5..=22), random.random_range(5..=22)).unwrap();
        let mut opening: Vec<Point> = size.points().collect();
        opening.shuffle(&mut random);
        opening.truncate(random.random_range(1..=8));
        for notation in [Notation::Offsets, Notation::Moves] {
            let read = openings::parse(&notation.write(&opening, size), size, Rule::Freestyle).unwrap();
            assert_eq!(read, [opening.clone()]);
        }
    }
}

#[test]
fn a_bad_opening_names_its_line() {
    let cases = [
        ("0,0, 8,0", "the offset '8,0' is off the 15x15 board"),
        ("0,0, 1", "offsets come in pairs, but there are 3 numbers"),
        ("0,0, 1.5,1", "'1.5' is not an offset"),
        ("h8h8", "h8 is occupied"),
        ("h8a1i8a3j8a5k8a7l8", "l8 ends the game"),
        ("g8a1i8a3h7a5h9a7h8", "h8 is forbidden to Black: double three"),
    ];
    for (line, message) in cases {
        let error = openings::parse(&format!("h8\n\n{line}"), Size::default(), Rule::Renju).unwrap_err();
        assert_eq!(error.to_string(), format!("line 3: {message}"));
    }
    assert!(openings::parse("# nothing\n", Size::default(), Rule::Renju).is_err());
}
