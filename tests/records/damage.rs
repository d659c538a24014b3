//! Damaged files give an error, or a game that is sound.

use fivefold::game::Rule;
use fivefold::grid::Size;
use fivefold::puzzle::{Maze, Piece, shortest_route};
use fivefold::record::picture::{Figure, Ink, Page};
use fivefold::record::{Format, GameFile, openings, text};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::round_trips::random_game;
use crate::support::*;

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
    let mut read = 0;
    for sample in samples.iter().cycle().take(4000) {
        let Ok(file) = GameFile::from_bytes(damage(sample.clone(), &mut random)) else { continue };
        for record in file.games(Size::default()).flatten().map(|game| game.record) {
            let position = record.final_position();
            let sgf = Format::Sgf.write(&record).text;
            assert_eq!(clean(sgf.clone()).final_position(), position, "{sgf}");
            assert_eq!(clean(Format::Plain.write(&record).text).final_position().stones(), position.stones());
            let drawing = Figure::new(&record, record.moves().count(), &position).text(Ink::Plain);
            assert!(!drawing.replace('\n', "").contains(char::is_control), "{drawing:?}");
            Page::new("").add_game(&record);
            read += 1;
        }
    }
    assert!(read > 2000, "the damage is too heavy to test anything: {read}");
}

#[test]
fn openings_and_mazes_are_refused_or_sound() {
    let (mut random, size) = (random(3), Size::default());
    for _ in 0..2000 {
        let list = text::decode(damage("0,0, 1,-1, -7,7\nh8i9a1\n".into(), &mut random));
        for opening in openings::parse(&list, size, Rule::Renju).unwrap_or_default() {
            assert!(
                !opening.is_empty() && fivefold::record::Record::from_moves(size, &opening).is_ok(),
                "{list}"
            );
        }
        if let Ok(maze) = Maze::parse(&text::decode(damage("S.#.\n....\n.#.G\n".into(), &mut random))) {
            let route = shortest_route(&maze, Piece::Step).unwrap_or_default();
            assert_eq!(maze.draw(&route).matches('*').count(), route.len().saturating_sub(2));
        }
    }
}
