//! What the decoder keeps of any book, whole or damaged.

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::{
    Just, ProptestConfig, Strategy, any, prop_assert, prop_assert_eq, prop_oneof, proptest,
};
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

fn any_move() -> impl Strategy<Value = (Option<Score>, Tally)> {
    let score = prop_oneof![
        (-6000..=6000).prop_map(Score::estimate),
        (1..400_usize).prop_map(Score::win_in),
        (1..400_usize).prop_map(Score::loss_in),
    ];
    (option::of(score), any::<[u32; 3]>().prop_map(|[games, wins, losses]| Tally { games, wins, losses }))
}

fn any_entry(size: Size) -> impl Strategy<Value = (Key, Entry)> {
    let point = || (0..size.width(), 0..size.height()).prop_map(|(x, y)| Point::new(x, y));
    let colour = || select(&Colour::ALL[..]);
    let key = (select(&Rule::ALL[..]), Just(size), colour(), btree_map(point(), colour(), 0..12));
    let key = key.prop_map(|(rule, size, turn, stones)| {
        let stones = stones.into_iter().map(|(point, colour)| Stone { point, colour }).collect();
        Key { rule, size, turn, stones }
    });
    let entry =
        (option::of(1..=u64::MAX), btree_map(point(), any_move(), 0..5)).prop_map(|(nodes, moves)| {
            let moves = moves.into_iter().map(|(point, (score, tally))| BookMove { point, score, tally });
            Entry { nodes, moves: moves.collect() }
        });
    (key, entry)
}

fn any_book() -> impl Strategy<Value = Book> {
    let size = (5..=22_usize, 5..=22_usize).prop_map(|(width, height)| Size::new(width, height).unwrap());
    vec(size.prop_flat_map(any_entry), 1..6)
        .prop_map(|entries| Book { entries: entries.into_iter().collect(), ..Book::default() })
}

fn body_of(book: &Book) -> Vec<u8> {
    unseal(FORMAT, &book.encode()).unwrap().body.to_vec()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_position_score_and_tally_is_kept(book in any_book()) {
        prop_assert_eq!(Book::decode(&book.encode()), Ok(book));
    }

    #[test]
    fn a_cut_or_changed_file_is_refused(book in any_book(), at: Index, change in 1..=u8::MAX) {
        let mut bytes = book.encode();
        let at = at.index(bytes.len());
        prop_assert!(Book::decode(&bytes[..at]).is_err());
        bytes[at] ^= change;
        prop_assert!(Book::decode(&bytes).is_err());
    }

    /// Only a faulty writer could put a good checksum on such a body.
    #[test]
    fn a_body_that_is_accepted_is_kept_whole(book in any_book(), at: Index, value in prop_oneof![0..23_u8, any::<u8>()]) {
        let mut body = body_of(&book);
        let at = at.index(body.len());
        body[at] = value;
        if let Ok(read) = Book::decode(&seal(FORMAT, &body)) {
            prop_assert_eq!(body_of(&read).len(), body.len());
            prop_assert_eq!(Book::decode(&read.encode()), Ok(read.clone()));
            for position in read.entries.keys().map(Key::position) {
                let moves = read.probe(&position).unwrap_or_default().moves;
                prop_assert!(moves.iter().all(|known| position.check(known.point).is_ok()));
            }
        }
    }

    #[test]
    fn a_position_that_comes_twice_is_refused_and_not_halved(book in any_book()) {
        prop_assert!(Book::decode(&seal(FORMAT, &body_of(&book).repeat(2))).is_err());
    }
}

#[test]
fn stored_books_are_written_back_byte_for_byte() {
    let files: [&[u8]; 2] =
        [include_bytes!("../../../tests/fixtures/book/v1.book"), include_bytes!("../../../assets/book.bin")];
    for bytes in files {
        assert!(Book::decode(bytes).unwrap().encode() == bytes);
    }
}
