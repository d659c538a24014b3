//! Each reader gets back any game that is written as its program would write it, and so does the proof decoder.

use fivefold::game::{Colour, Outcome, Rule};
use fivefold::grid::{Point, Size};
use fivefold::proof::Proof;
use fivefold::record::{Format, GameFile, Record};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

use crate::support::*;

/// A game, before it is written in some format.
#[derive(Clone, Debug)]
struct Sample {
    size: Size,
    moves: Vec<Point>,
    players: [String; 2],
    /// An index into [`RESULTS`], and into each format's words for them.
    result: usize,
}

const RESULTS: [Outcome; 3] = [Outcome::Win(Colour::Black), Outcome::Win(Colour::White), Outcome::Draw];

fn any_size() -> impl Strategy<Value = Size> {
    (5..=22_usize, 5..=22_usize).prop_map(|(width, height)| Size::new(width, height).unwrap())
}

fn square(side: usize) -> impl Strategy<Value = Size> {
    Just(Size::square(side).unwrap())
}

fn distinct_points(size: Size) -> impl Strategy<Value = Vec<Point>> {
    subsequence(size.points().collect::<Vec<_>>(), 1..=size.area().min(60)).prop_shuffle()
}

fn sample(size: impl Strategy<Value = Size>) -> impl Strategy<Value = Sample> {
    let name = || "[a-zé棋][a-z0-9é棋&<.-]{0,8}";
    size.prop_flat_map(move |size| (Just(size), distinct_points(size), [name(), name()], 0..RESULTS.len()))
        .prop_map(|(size, moves, players, result)| Sample { size, moves, players, result })
}

impl Sample {
    /// The moves, each written from its index and its point.
    fn each(&self, write: impl Fn(usize, Point) -> String) -> String {
        self.moves.iter().enumerate().map(|(index, &point)| write(index, point)).collect()
    }

    /// Numbered pairs, with a line end in place of each space that `wraps` picks.
    fn numbered(&self, wraps: u128) -> String {
        let number =
            |index: usize| if index.is_multiple_of(2) { format!("{}. ", index / 2 + 1) } else { "".into() };
        let list = self.each(|index, point| format!("{}{} ", number(index), self.size.name(point)));
        let gap = |index: usize| if wraps >> index & 1 == 1 { '\n' } else { ' ' };
        list.split(' ').enumerate().map(|(index, word)| format!("{word}{}", gap(index))).collect()
    }

    #[track_caller]
    fn assert_moves(&self, record: &Record) {
        let stones: Vec<_> = record.moves().map(|(stone, _)| (stone.point, stone.colour)).collect();
        let expected: Vec<_> = self.moves.iter().copied().zip(Colour::ALL.into_iter().cycle()).collect();
        assert_eq!((record.size(), stones), (self.size, expected));
    }

    #[track_caller]
    fn assert_moves_and_players(&self, record: &Record) {
        self.assert_moves(record);
        assert_eq!(players(record), self.players);
    }

    /// `text` holds the game twice.
    #[track_caller]
    fn assert_whole_twice(&self, text: String) {
        let games = games(text);
        assert_eq!(games.len(), 2);
        for game in games {
            self.assert_moves_and_players(&game.record);
            assert_eq!((game.record.result, game.warnings), (Some(RESULTS[self.result]), vec![]));
        }
    }
}

fn times(record: &Record) -> Vec<u128> {
    record.moves().map(|(_, notes)| notes.time.unwrap().as_millis()).collect()
}

/// A proof is written in the earliest version that holds it, whichever its file named.
fn as_version_1(proof: &Proof) -> String {
    proof.to_string().replacen("fivefold proof 2", "fivefold proof 1", 1)
}

/// A proof file in the form that Fivefold writes. Whether the proof holds does not matter to the decoder.
fn proof_text() -> impl Strategy<Value = String> {
    let step = (any::<Index>(), prop::collection::vec(any::<Index>(), 0..4), any::<Option<Index>>());
    let steps = prop::collection::vec(step, 1..8);
    (sample(any_size()), select(&Rule::ALL), select(&Colour::ALL), steps).prop_map(
        |(game, rule, turn, steps)| {
            let (size, points) = (game.size, game.size.points().collect::<Vec<_>>());
            let mut text = format!("fivefold proof 1\nrule {rule}\nsize {size}\n");
            for (kind, label) in ["black", "white", "walls"].into_iter().enumerate() {
                let mut list: Vec<_> = game.moves.iter().copied().skip(kind).step_by(3).collect();
                if label == "walls" {
                    list.sort_by_key(|point| (point.y, point.x));
                }
                if !list.is_empty() {
                    text += &format!("{label} {}\n", size.names(&list).join(" "));
                }
            }
            text += &format!("turn {}\n", turn.name());
            for (number, (attack, branches, fallback)) in (1..).zip(&steps) {
                text += &format!("{number} {}", size.name(*attack.get(&points)));
                let replies = size
                    .names(&points)
                    .into_iter()
                    .zip(branches)
                    .chain(fallback.iter().map(|i| ("*".into(), i)));
                for (reply, next) in replies.filter(|_| number < steps.len()) {
                    text += &format!(" {reply}:{}", number + 1 + next.index(steps.len() - number));
                }
                text.push('\n');
            }
            text
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn sgf(game in sample(any_size()), semicolon in select(&[";", "", "\n;"])) {
        let ([black, white], result) = (&game.players, ["B+R", "W+1", "W+Draw"][game.result]);
        let letter = |n: u8| char::from(b'a' + n);
        let moves = game.each(|index, Point { x, y }| {
            format!("{semicolon}{}[{}{}]", ["B", "W"][index % 2], letter(x), letter(y))
        });
        let size = format!("{}:{}", game.size.width(), game.size.height());
        game.assert_whole_twice(format!("(;SZ[{size}]PB[{black}]PW[{white}]RE[{result}]{moves})").repeat(2));
    }

    #[test]
    fn psq(game in sample(any_size()), status in -2..=16) {
        let moves = game.each(|index, Point { x, y }| format!("{},{},{}\r\n", x + 1, y + 1, index + 1));
        let (size, names) = (game.size, game.players.join("\r\n"));
        let header = format!("Piskvorky {}x{}, 11:11, 0", size.width(), size.height());
        let record = clean(format!("{header}\r\n{moves}{names}\r\n{status}\r\n"));
        game.assert_moves_and_players(&record);
        prop_assert!(times(&record).into_iter().eq(1..=game.moves.len() as u128));
    }

    #[test]
    fn rec(game in sample(square(20)), status in -2..=16) {
        let moves = game.each(|index, Point { x, y }| format!("{x},{y},{}\r\n", index + 1));
        let record = clean(format!("{}\r\n{moves}{status}\r\n", game.players.join("\r\n")));
        game.assert_moves_and_players(&record);
        prop_assert!(times(&record).into_iter().eq(1..=game.moves.len() as u128));
    }

    #[test]
    fn sav(game in sample(any_size())) {
        let moves = game.each(|_, Point { x, y }| format!("{y} {x}\n"));
        let (width, height, count) = (game.size.width(), game.size.height(), game.moves.len());
        game.assert_moves(&clean(format!("{height}\n{width}\n{count}\n{moves}")));
    }

    #[test]
    fn plain(game in sample(any_size()), gap in select(&[" ", ",", "\t", "; "])) {
        let moves = game.each(|index, Point { x, y }| format!("{} {y} {x} {}\n", index + 1, ["b", "White"][index % 2]));
        game.assert_moves(&clean(format!("{}\n{}", game.size, moves.replace(' ', gap))));
    }

    #[test]
    fn move_strings_numbered_lists_and_links(game in sample(square(15)), wraps: u128) {
        let moves = game.size.names(&game.moves).concat();
        let links = [format!("https://gomocalc.com/#/{moves}"), format!("www.playok.com/p/?g=gm+{moves}#1")];
        for text in [game.size.names(&game.moves).join("\n"), moves, game.numbered(wraps)].into_iter().chain(links) {
            game.assert_moves(&clean(text));
        }
    }

    #[test]
    fn each_line_of_a_pos_file_is_a_game(games in prop::collection::vec(sample(square(15)), 1..5), most in 1..3_usize) {
        let record = |game: &Sample| Record::from_moves(game.size, &game.moves).unwrap().up_to(most);
        let text: String = games.iter().map(|game| Format::Moves.write(&record(game)).text).collect();
        let file = GameFile::decode(text.into(), "a.pos", None).unwrap();
        let read: Vec<_> = file.games(Size::default()).map(|game| main_line(&game.unwrap().record)).collect();
        prop_assert_eq!(read, games.iter().map(|game| main_line(&record(game))).collect::<Vec<_>>());
    }

    #[test]
    fn playok(game in sample(square(15)), wraps: u128) {
        let ([black, white], score) = (&game.players, ["1-0", "0-1", "1/2-1/2"][game.result]);
        let tags = format!("[Black \"{black}\"]\n[White \"{white}\"]\n[Result \"{score}\"]\n[GameType \"61,15\"]");
        game.assert_whole_twice(format!("{tags}\n\n{}{score}\n\n", game.numbered(wraps)).repeat(2));
    }

    #[test]
    fn competition(game in sample(square(15)), gap in select(&["", "\r\n", " "])) {
        let ([first, second], result) = (&game.players, ["先手胜", "后手胜", "和棋"][game.result]);
        let moves = game.each(|index, Point { x, y }| {
            format!(";{gap}{}({},{})", ["B", "W"][index % 2], char::from(b'A' + x), 15 - y)
        });
        game.assert_whole_twice(format!("{{[C5][{first}][{second}][{result}]{gap}[][]{moves}}}{gap}").repeat(2));
    }

    #[test]
    fn renjunet(game in sample(square(15))) {
        let [black, white] = game.players.each_ref().map(|name| name.replace('&', "&amp;").replace('<', "&#60;"));
        let players = format!("<players><player id='7' name='{white}'/><player id='9' surname='{black}'/></players>");
        let (moves, score) = (game.size.names(&game.moves).join(" "), ["1", "0", "0.5"][game.result]);
        let games = format!("<game id='1' black='9' white='7' bresult='{score}'><move>{moves}</move></game>").repeat(2);
        game.assert_whole_twice(format!("<?xml version='1.0'?><database>{players}<games>{games}</games></database>"));
    }

    #[test]
    fn renlib_pos(game in sample(square(15))) {
        let moves = game.moves.iter().map(|point| 15 * point.y + point.x);
        game.assert_moves(&clean([game.moves.len() as u8].into_iter().chain(moves).collect::<Vec<_>>()));
    }

    #[test]
    fn renlib(game in sample(square(15)), comment in "[a-z]{1,6}", is_old: bool, has_sibling: bool) {
        let mut text = comment.clone().into_bytes();
        if is_old { *text.last_mut().unwrap() |= 0x80 } else { text.push(0) }
        text.resize(text.len().next_multiple_of(2), 0);
        let flags = if is_old { 0x20 } else { 0x08 } | u8::from(has_sibling) << 7;
        let entries = game.moves.iter().flat_map(|point| [&[16 * point.y + point.x + 1, flags], &text[..]].concat());
        let record = clean(fixture("game.lib").into_iter().take(20).chain(entries).collect::<Vec<_>>());
        game.assert_moves(&record);
        prop_assert!(record.moves().all(|(_, notes)| notes.comment == comment));
    }

    #[test]
    fn random_bytes_are_never_an_empty_game(bytes in prop::collection::vec(any::<u8>(), 8..300)) {
        if let Ok(file) = GameFile::from_bytes(bytes) {
            prop_assert!(file.games(Size::default()).flatten().all(|game| game.record.moves().count() > 0));
        }
    }

    #[test]
    fn a_proof_keeps_its_position_and_every_branch(text in proof_text()) {
        let proof: Proof = text.parse().unwrap();
        prop_assert_eq!(as_version_1(&proof), text.as_str());
        let resaved = format!("\u{feff}# mine\n{}", text.replace('\n', " \r\n\r\n"));
        prop_assert_eq!(resaved.parse(), Ok(proof));
    }

    #[test]
    fn a_proof_that_lacks_a_line_is_refused_or_keeps_just_the_others(text in proof_text(), lost: Index) {
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        let lost = lines.remove(lost.index(lines.len()));
        let (rest, label) = (lines.concat(), lost.split(' ').next().unwrap());
        let is_unused_last_step = text.ends_with(lost) && label != "1" && !rest.contains(&format!(":{label}"));
        let is_optional = is_unused_last_step || ["black", "white", "walls"].contains(&label);
        prop_assert_eq!(rest.parse::<Proof>().ok().as_ref().map(as_version_1), is_optional.then_some(rest));
    }
}
