//! Damaged files give an error, or a game that is sound.

use fivefold::game::Rule;
use fivefold::grid::Size;
use fivefold::puzzle::{Maze, Piece, shortest_route};
use fivefold::record::picture::{Figure, Page, TextStyle};
use fivefold::record::{Format, GameFile, Record, openings, text};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::round_trips::random_game;
use crate::support::*;

const TRIALS: usize = 300;

fn damage(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    let pieces =
        ["(", ")", ";", "[", "]", "\\", "\n", ",", "-", "99999999999999999999", "AB[aa:oo]", "AE[hh]", "é"];
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..=bytes.len());
        let end = bytes.len().min(start + random.random_range(0..8));
        let insert = match random.random_range(0..4) {
            0 => Vec::new(),
            1 => vec![random.random()],
            2 => bytes[start..end].repeat(2),
            _ => pieces.choose(random).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, insert);
    }
    bytes
}

#[test]
fn whatever_is_read_can_be_drawn_and_saved() {
    let mut random = random(2);
    let mut samples = FIXTURES.map(fixture).to_vec();
    for format in [Format::Sgf, Format::Psq, Format::Plain, Format::Moves] {
        samples.push(format.write(&random_game(Size::default(), &mut random)).text.into());
    }
    for sample in samples {
        let whole = main_line(&clean(sample.clone()));
        let (mut read, mut intact) = (0, 0);
        for _ in 0..TRIALS {
            let Ok(file) = GameFile::from_bytes(damage(sample.clone(), &mut random)) else { continue };
            let records: Vec<_> = file.games(Size::default()).flatten().map(|game| game.record).collect();
            records.iter().for_each(assert_is_sound);
            read += usize::from(!records.is_empty());
            intact += usize::from(records.iter().any(|record| main_line(record) == whole));
        }
        // Any change of length spoils a binary .pos, which has only its count to be known by.
        let least = if sample == fixture("binary.pos") { 1 } else { TRIALS / 20 };
        let name = String::from_utf8_lossy(&sample);
        assert!(read >= least && intact > 0, "{read} were read, and {intact} whole, of {name}");
    }
}

fn assert_is_sound(record: &Record) {
    let position = record.final_position();
    let sgf = Format::Sgf.write(record).text;
    assert_eq!(clean(sgf.clone()).final_position(), position, "{sgf}");
    assert_eq!(clean(Format::Plain.write(record).text).final_position().stones(), position.stones());
    let drawing = Figure::new(record, record.moves().count(), &position).text(TextStyle::Plain);
    assert!(!drawing.replace('\n', "").contains(char::is_control), "{drawing:?}");
    Page::new("").add_game(record);
}

/// For each length at which `whole` can be cut and still be read: the main line, and whether there was a warning.
fn stumps(whole: &[u8]) -> Vec<(String, bool)> {
    let read = |length| {
        let game =
            GameFile::from_bytes(whole[..length].to_vec()).ok()?.games(Size::default()).next()?.ok()?;
        Some((main_line(&game.record), !game.warnings.is_empty()))
    };
    (0..whole.trim_ascii_end().len()).filter_map(read).collect()
}

#[test]
fn a_game_that_is_cut_short_is_kept_up_to_there_with_a_warning() {
    for name in ["game.sgf", "game.sav", "c5.txt"] {
        let mut stumps = stumps(&fixture(name));
        // The first line of a .sav is an empty plain record.
        stumps.retain(|stump| name != "game.sav" || !stump.0.is_empty());
        stumps.sort();
        stumps.dedup();
        let lines = if name == "game.sav" { &["h8", "h8i9"][..] } else { &["h8", "h8i9", "h8i9j7"] };
        assert_eq!(stumps, lines.iter().map(|line| (line.to_string(), true)).collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn a_library_may_end_after_any_entry_but_not_inside_one() {
    let whole = [&fixture("game.lib")[..20], b"\x78\x00\x69\x08note\0\0\x8a\x40"].concat();
    let mut stumps = stumps(&whole);
    stumps.dedup();
    let expected = [("", false), ("h8", false), ("h8", true), ("h8i9", false), ("h8i9", true)];
    assert_eq!(stumps, expected.map(|(line, is_warned)| (line.to_owned(), is_warned)));
}

#[test]
fn openings_and_mazes_are_refused_or_sound() {
    let (mut random, size) = (random(3), Size::default());
    let (mut lists, mut mazes) = (0, 0);
    for _ in 0..2000 {
        let list = text::decode(damage("0,0, 1,-1, -7,7\nh8i9a1\n".into(), &mut random));
        if let Ok(openings) = openings::parse(&list, size, Rule::Renju) {
            let is_sound =
                |opening: &Vec<_>| !opening.is_empty() && Record::from_moves(size, opening).is_ok();
            assert!(openings.iter().all(is_sound), "{list}");
            lists += 1;
        }
        if let Ok(maze) = Maze::parse(&text::decode(damage("S.#.\n....\n.#.G\n".into(), &mut random))) {
            let route = shortest_route(&maze, Piece::Step).unwrap_or_default();
            assert_eq!(maze.draw(&route).matches('*').count(), route.len().saturating_sub(2));
            mazes += 1;
        }
    }
    assert!(lists > 20 && mazes > 20, "only {lists} lists and {mazes} mazes were read");
}
