use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

fn after(rule: &str, words: &str) -> Result<Opening, OpeningError> {
    let size = Size::default();
    Opening::new(rule.parse().unwrap(), size, Rule::Renju)?.after(&Action::parse_all(words, size).unwrap())
}

#[test]
fn each_choice_falls_to_the_right_player() {
    // Who takes each action, and then who has Black.
    for (rule, words, seats, black) in [
        ("pro", "h8 a1 k8", "121", Seat::First),
        ("long-pro", "h8 h9 l8", "121", Seat::First),
        ("swap", "a1 b2 o15 swap", "1112", Seat::Second),
        ("swap2", "a1 b2 o15 stay", "1112", Seat::First),
        ("swap2", "a1 b2 o15 add h8 h9 swap", "1112221", Seat::Second),
        ("rif", "h8 i9 f6 swap a1 ?a2 ?a3 !a3", "11121221", Seat::Second),
        ("yamaguchi", "h8 i9 f6 n=1 stay a1 ?a2 !a2", "11112212", Seat::First),
        ("soosyrv", "h8 i9 f6 swap a1 n=2 swap ?a2 ?a3 !a2", "1112112112", Seat::First),
        ("taraguchi", "h8 swap h9 swap j10 stay k11 swap l12 stay", "1212122121", Seat::Second),
        (
            "taraguchi",
            "h8 stay h9 stay j10 stay k11 offers ?a1 ?a2 ?a3 ?a4 ?a5 ?a6 ?a7 ?a8 ?a9 ?b1 !a5",
            "1221122111111111112",
            Seat::First,
        ),
    ] {
        let (mut opening, mut turns) = (after(rule, "").unwrap(), String::new());
        for action in Action::parse_all(words, Size::default()).unwrap() {
            assert!(opening.step().is_some(), "{rule}");
            turns.push(if opening.turn() == Seat::First { '1' } else { '2' });
            opening.play(action).unwrap();
        }
        assert_eq!(
            (&turns[..], opening.seats()[Colour::Black], opening.step()),
            (seats, black, None),
            "{words}"
        );
        assert_eq!(Action::names(opening.actions(), Size::default()), words);
    }
}

#[test]
fn a_wrong_action_is_told_what_is_due() {
    for (rule, words, reason) in [
        ("pro", "h9", "a black stone at the centre"),
        ("pro", "h8 h9 j10", "outside the central 5x5"),
        ("long-pro", "h8 h9 k8", "outside the central 7x7"),
        ("swap", "a1 a2 a3 add", "must stay White or swap to Black"),
        ("swap2", "a1 a2 a3 add a4 a5 add", "must stay Black or swap to White"),
        ("rif", "h8 h10", "a white stone within the central 3x3"),
        ("rif", "h8 h9 h9", "h9 is occupied"),
        ("rif", "h8 h9 h7 stay h10 ?g8 ?i8", "i8 gives the same position as the offer g8"),
        ("rif", "h8 h9 h7 stay a1 ?g8 ?i8 !h6", "keep one of g8 i8"),
        ("soosyrv", "h8 h9 h7 stay a1 n=9", "from 1 to 8"),
        ("yamaguchi", "h8 h9 h7 n=0", "from 1 to 12"),
        ("taraguchi", "h8 stay h9 stay h7 stay l8", "within the central 7x7"),
        ("pro", "h8 h9 a1 swap", "play a white stone"),
    ] {
        let error = after(rule, words).unwrap_err().to_string();
        assert!(error.contains(reason), "{words}: {error}");
    }
}

#[test]
fn random_choices_end_every_opening_on_the_smallest_board() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for rule in OpeningRule::ALL {
        let side = usize::from(rule.least_side());
        let start = Opening::new(rule, Size::square(side).unwrap(), Rule::Renju).unwrap();
        for _ in 0..30 {
            let mut opening = start.clone();
            while opening.step().is_some() {
                opening.play(*opening.legal_actions().choose(&mut random).unwrap()).unwrap();
            }
            assert_eq!((opening.position().turn(), opening.position().outcome()), (Colour::White, None));
            assert_eq!(start.after(opening.actions()), Ok(opening));
        }
    }
    assert!(Opening::new(OpeningRule::Rif, Size::new(15, 8).unwrap(), Rule::Renju).is_err());
}

#[test]
fn every_start_of_renju_has_one_of_26_names() {
    let mut counts = BTreeMap::new();
    let centre = after("rif", "h8").unwrap();
    for second in centre.legal_actions().into_iter().map(|second| centre.after(&[second]).unwrap()) {
        for third in second.legal_actions() {
            *counts.entry(opening_name(second.after(&[third]).unwrap().position()).unwrap()).or_insert(0) +=
                1;
        }
    }
    assert!(counts.len() == 26 && counts.values().all(|&count| count == 4 || count == 8), "{counts:?}");
    let name = |words| opening_name(after("swap", words).unwrap().position());
    assert_eq!(
        ["h8h9i9", "h8g8g7", "h8i9i7"].map(name),
        ["D4 Kagetsu", "D4 Kagetsu", "I7 Hogetsu"].map(Some)
    );
    assert_eq!(["h8h9", "h8h9h11", "g8g9h9"].map(name), [None; 3]);
}
