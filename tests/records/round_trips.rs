//! Random games come back from every format as they went in.

use std::time::Duration;

use fivefold::game::{Colour, Outcome, Position, Rule};
use fivefold::grid::{Point, Size};
use fivefold::record::{Format, GameFile, Loss, Record};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::support::*;

fn shuffled(points: impl Iterator<Item = Point>, most: usize, random: &mut Random) -> Vec<Point> {
    let mut points: Vec<Point> = points.collect();
    points.shuffle(random);
    points.truncate(random.random_range(1..=most));
    points
}

/// Text made of whatever means something to a parser.
fn awkward_text(random: &mut Random) -> String {
    let pieces =
        ["]", "\\", "[", "(;", ")", "1,2", "-1", "'", "\"", "#", "?", "棋", "Piskvorky 9x9", "a b", "é"];
    (0..random.random_range(1..4)).map(|_| *pieces.choose(random).unwrap()).collect()
}

pub fn random_game(size: Size, random: &mut Random) -> Record {
    let moves = shuffled(size.points(), 20, random);
    let mut record = Record::from_moves(size, &moves).unwrap();
    record.rule = Rule::ALL.choose(random).copied();
    record.players.0 = [Some(awkward_text(random)), random.random::<bool>().then(|| awkward_text(random))];
    record.result =
        [Outcome::Draw, Outcome::Win(Colour::Black), Outcome::Win(Colour::White)].choose(random).copied();
    record.reason = Some(awkward_text(random));
    for number in 1..=moves.len() {
        let notes = record.notes_mut(number).unwrap();
        notes.time = random.random::<bool>().then(|| Duration::from_millis(random.random_range(1..1 << 40)));
        notes.comment = (0..random.random_range(0..3)).map(|_| awkward_text(random) + "\n").collect();
    }
    for _ in 0..random.random_range(0..4) {
        let fork = random.random_range(0..moves.len());
        let position = record.position(fork);
        let line = shuffled(position.empty_points().filter(|&point| point != moves[fork]), 4, random);
        record.add_line(fork, &line).unwrap();
    }
    record
}

#[test]
fn each_format_keeps_what_it_does_not_report() {
    let mut random = random(1);
    for _ in 0..300 {
        let size = Size::new(random.random_range(5..=22), random.random_range(5..=22)).unwrap();
        let record = random_game(size, &mut random);
        for format in [Format::Sgf, Format::Psq, Format::Plain, Format::Moves] {
            let written = format.write(&record);
            let file = GameFile::from_bytes(written.text.clone().into()).unwrap();
            let default = if format == Format::Moves { size } else { Size::default() };
            let [game] = &file.games(default).map(Result::unwrap).collect::<Vec<_>>()[..] else { panic!() };
            let copy = &game.record;
            assert_eq!(game.warnings, [], "{}", written.text);
            assert_eq!((copy.size(), main_line(copy)), (size, main_line(&record)));
            assert_eq!(format.write(copy).text, written.text);
            let notes = || record.moves().zip(copy.moves()).map(|((_, old), (_, new))| (old, new));
            let is_lost = [
                (Loss::Players, copy.players != record.players),
                (Loss::Rule, copy.rule != record.rule),
                (Loss::Result, (copy.result, &copy.reason) != (record.result, &record.reason)),
                (Loss::Variations, copy.has_variations() != record.has_variations()),
                (Loss::Times, notes().any(|(old, new)| old.time != new.time)),
                (Loss::Comments, notes().any(|(old, new)| old.comment != new.comment)),
            ];
            for (loss, is_lost) in is_lost {
                assert_eq!(written.losses.contains(&loss), is_lost, "{loss}: {}", written.text);
            }
        }
    }
}

#[test]
fn set_ups_become_moves_as_far_as_the_colours_alternate() {
    let record = clean("(;AB[aa][bb][cc]AW[dd]PL[B])");
    assert_eq!(clean(Format::Sgf.write(&record).text).final_position(), record.final_position());
    let written = Format::Moves.write(&record);
    assert_eq!(written.text, "a15d12b14\n");
    assert_eq!(written.losses, [Loss::MovesOutOfTurn, Loss::Setup, Loss::Turn]);
    assert_eq!(
        clean(Format::Plain.write(&record).text).final_position().stones(),
        record.final_position().stones()
    );
}

/// Writes random children of `position`, as RenLib and as SGF.
fn write_tree(position: &mut Position, random: &mut Random, lib: &mut Vec<u8>, sgf: &mut String) {
    let children = shuffled(position.empty_points(), 3, random);
    for (index, &point) in children.iter().enumerate() {
        let is_leaf = position.stones().len() > 5 || random.random_bool(0.4);
        let (has_sibling, comment) = (index + 1 < children.len(), "x".repeat(random.random_range(1..4)));
        lib.extend([16 * point.y + point.x + 1, u8::from(has_sibling) << 7 | u8::from(is_leaf) << 6 | 8]);
        lib.extend(comment.bytes().chain([0, 0]).take((comment.len() + 2) & !1));
        let [x, y] = [point.x, point.y].map(|n| char::from(b'a' + n));
        *sgf += &format!("(;{:.1}[{x}{y}]C[{comment}]", position.turn());
        if !is_leaf {
            position.play(point).unwrap();
            write_tree(position, random, lib, sgf);
            position.undo();
        }
        sgf.push(')');
    }
}

#[test]
fn a_library_reads_like_the_same_tree_in_sgf() {
    for seed in 0..100 {
        let (mut lib, mut sgf) = (fixture("game.lib")[..20].to_vec(), "(;".to_owned());
        write_tree(
            &mut Position::new(Size::default(), Rule::Freestyle),
            &mut random(seed),
            &mut lib,
            &mut sgf,
        );
        assert_eq!(Format::Sgf.write(&clean(lib)), Format::Sgf.write(&clean(sgf + ")")));
    }
}
