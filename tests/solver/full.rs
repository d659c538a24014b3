//! The full solver, through the library.

use std::collections::HashMap;
use std::fs;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use fivefold::book::Book;
use fivefold::engine::{Engine, Limits};
use fivefold::game::Colour::{Black, White};
use fivefold::game::zobrist::Key;
use fivefold::game::{Colour, Outcome, Position, Rule};
use fivefold::grid::{Point, Size};
use fivefold::proof::Proof;
use fivefold::prover::{Answer, Method, Shortage};
use fivefold::solver::{Options, Shard, Solution, solve};
use fivefold::stop::Stop;
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::boards::{answer, can_win_at_once, full_answer, game, nodes, scatter};
use crate::common::{Folder, fixture};

/// It needs a few of the engine's moves, and no win by threats exists.
const QUIET: &str = "h8i9i7g7";
/// White is to move, and the position is symmetric.
const MIRRORED: &str = "g8h1i8h15h9";

static MIRRORED_PROOF: LazyLock<Proof> =
    LazyLock::new(|| verified(solved(&game(Rule::Freestyle, MIRRORED), |_| {})));

fn solved(position: &Position, adjust: impl FnOnce(&mut Options)) -> Solution {
    let mut options = Options::default();
    options.winner = Some(Black);
    adjust(&mut options);
    solve(position, &options, &Stop::new(), |_| {}).unwrap()
}

fn verified(solution: Solution) -> Proof {
    let Answer::Win(proof) = solution.answer else { panic!("{solution:?}") };
    proof.verify().unwrap();
    proof
}

#[test]
fn quiet_wins_are_proved_under_every_rule_and_on_wide_boards() {
    for (rule, size) in Rule::ALL.into_iter().zip(["15", "15", "15", "20", "22x16"]) {
        let size: Size = size.parse().unwrap();
        let position = Position::from_moves(size, rule, &size.parse_points("h8e5i7d7").unwrap()).unwrap();
        assert_eq!(full_answer(&position, Black, 20_000_000).name(), "win", "{rule}");
    }
}

/// Does `attacker` win, even if the defender may pass? Every move is tried.
fn wins(position: &mut Position, attacker: Colour, known: &mut HashMap<Key, bool>) -> bool {
    let (mover, key) = (position.turn(), Key::of(position));
    if let Some(&wins) = known.get(&key) {
        return wins;
    }
    if can_win_at_once(position, mover) {
        return mover == attacker;
    }
    let moves: Vec<Point> = position.legal_moves().collect();
    let mut after = |point: Option<Point>| {
        let mut next = position.clone();
        match point {
            Some(point) => next.play(point).unwrap(),
            None => next.set_turn(attacker),
        }
        wins(&mut next, attacker, known)
    };
    let mut moves = moves.into_iter().map(Some);
    let result = if mover == attacker { moves.any(after) } else { after(None) && moves.all(after) };
    known.insert(key, result);
    result
}

#[test]
fn crowded_boards_get_the_answer_of_exhaustive_search() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for rule in Rule::ALL {
        let mut counts = [0; 2];
        while counts.iter().any(|&count| count < 4) {
            let (mut position, attacker) =
                (Position::new(Size::new(6, 6).unwrap(), rule), Colour::ALL[random.random_range(0..2)]);
            scatter(&mut position, attacker, 16, &mut random);
            scatter(&mut position, !attacker, 9, &mut random);
            // Only a position that a pass would lose is worth the search.
            if position.empty_points().count() > 12
                || answer(&position, Method::Vct, &nodes(1000)).name() != "win"
            {
                continue;
            }
            position.set_turn(!attacker);
            let is_won = wins(&mut position, attacker, &mut HashMap::new());
            if counts[usize::from(is_won)] < 4 {
                counts[usize::from(is_won)] += 1;
                let found = full_answer(&position, attacker, 100_000).name();
                assert_eq!(found, if is_won { "win" } else { "unknown" }, "{rule}, {attacker}\n{position}");
            }
        }
    }
}

#[test]
fn published_draws_are_never_won() {
    for side in 5..=8 {
        let position = Position::new(Size::square(side).unwrap(), Rule::Freestyle);
        for winner in Colour::ALL {
            assert_eq!(full_answer(&position, winner, 30_000).name(), "unknown");
        }
    }
}

#[test]
fn a_lost_position_ends_the_search_without_any_limit() {
    let solution = solved(&game(Rule::Freestyle, "h8a1i8a4j8a7k8"), |options| options.winner = Some(White));
    assert_eq!(solution.answer, Answer::Unknown(Shortage::Candidates));
}

#[test]
fn one_thread_is_repeatable_and_keeps_to_its_nodes() {
    let position = game(Rule::Freestyle, QUIET);
    let whole = solved(&position, |_| {});
    let limit = whole.progress.nodes * 2 / 3;
    let [first, second] = [(); 2].map(|()| solved(&position, |options| options.limits.nodes = Some(limit)));
    assert_eq!((&first.answer, first.progress.nodes), (&Answer::Unknown(Shortage::Nodes), limit));
    assert_eq!(first.progress, second.progress);
    assert!((1..=first.progress.defences).contains(&first.progress.open_defences.len()), "{first:?}");
    assert_eq!(solved(&position, |_| {}).answer, whole.answer);
}

#[test]
fn each_limit_is_named() {
    let position = game(Rule::Freestyle, QUIET);
    let shortage = |adjust: fn(&mut Options)| solved(&position, adjust).answer;
    assert_eq!(
        shortage(|options| options.limits.time = Some(Duration::ZERO)),
        Answer::Unknown(Shortage::Time)
    );
    assert_eq!(shortage(|options| options.limits.memory = 20_000), Answer::Unknown(Shortage::Memory));
    let stop = Stop::new();
    let stopped = solve(&position, &Options::default(), &stop, |_| stop.request()).unwrap();
    assert_eq!(stopped.answer, Answer::Unknown(Shortage::Stopped));
}

#[test]
fn several_threads_prove_and_check_a_win() {
    verified(solved(&game(Rule::Freestyle, QUIET), |options| options.threads = 3));
    let proof = &*MIRRORED_PROOF;
    let shares = Mutex::new(Vec::new());
    proof.verify_with(|done| shares.lock().unwrap().push(done)).unwrap();
    let shares = shares.into_inner().unwrap();
    assert!(shares.is_sorted() && shares.len() > 100 && shares[shares.len() - 1] > 0.99, "{shares:?}");
    // Without its first branch, that reply meets the fallback.
    let text = proof.to_string();
    let branch = text.lines().find_map(|line| line.strip_prefix("0 ")?.split(' ').next()).unwrap();
    let flaw =
        text.replacen(&format!("\n0 {branch}"), "\n0", 1).parse::<Proof>().unwrap().verify().unwrap_err();
    assert!(flaw.to_string().starts_with(&format!("after {}", branch.split_once(':').unwrap().0)), "{flaw}");
}

#[test]
fn a_journal_resumes_wherever_it_was_cut_or_damaged() {
    let (folder, position) = (Folder::new(), game(Rule::Freestyle, QUIET));
    let with_journal = || solved(&position, |options| options.journal = Some(folder.path("a.journal")));
    let whole = with_journal();
    let bytes = folder.read_bytes("a.journal");
    let again = with_journal();
    assert_eq!((again.progress.nodes, again.met_damage), (0, false));
    assert_eq!(verified(again).step_count(), verified(whole.clone()).step_count());
    for fifth in [1, 4] {
        let (at, mut flipped) = (bytes.len() * fifth / 5, bytes.clone());
        flipped[at] ^= 1;
        for (damaged, is_cut) in [(&bytes[..at], true), (&flipped, false)] {
            folder.write("a.journal", damaged);
            let resumed = with_journal();
            assert!(resumed.met_damage);
            assert!(!is_cut || fifth < 4 || resumed.progress.nodes < whole.progress.nodes);
            verified(resumed);
            assert_eq!(with_journal().progress.nodes, 0);
        }
    }
}

#[test]
fn the_first_journal_format_still_opens() {
    let position = game(Rule::Freestyle, "h8e5i7d7");
    let solution = solved(&position, |options| options.merged = vec![fixture("solver/version-1.journal")]);
    assert_eq!(solution.progress.nodes, 0);
    verified(solution);
    assert!(
        fs::read_to_string(fixture("solver/version-2.proof"))
            .unwrap()
            .parse::<Proof>()
            .unwrap()
            .verify()
            .is_ok()
    );
}

#[test]
fn shards_leave_little_for_their_merge() {
    let (folder, position) = (Folder::new(), game(Rule::Freestyle, "h8h9i9g7j8g8"));
    let journals = [1, 2].map(|index| folder.path(&format!("{index}.journal")));
    let mut spent = 0;
    for (journal, index) in journals.iter().zip(1..) {
        let shard = Shard::new(index, 2).unwrap();
        let solution =
            solved(&position, |options| (options.journal, options.shard) = (Some(journal.clone()), shard));
        assert_eq!(solution.answer, Answer::Unknown(Shortage::OtherShards));
        spent += solution.progress.nodes;
    }
    let merged = solved(&position, |options| options.merged = journals.to_vec());
    assert!(merged.progress.nodes < spent / 2, "{} of {spent}", merged.progress.nodes);
    verified(merged);
}

#[test]
fn a_mirror_must_be_a_true_image_with_an_answer() {
    let text = MIRRORED_PROOF.to_string();
    assert!(text.starts_with("fivefold proof 2\n") && text.contains(" a1=o1"), "{text}");
    for (old, new, flaw) in [
        (" a1=o1", " a1=o2", "after a1: this defence is no mirror image of o2"),
        (" a1=o1", " a1=a1", "after a1: this defence is no mirror image of a1"),
        ("white h1", "white a2", "no mirror image"),
    ] {
        let error = text.replacen(old, new, 1).parse::<Proof>().unwrap().verify().unwrap_err().to_string();
        assert!(error.contains(flaw), "{error}");
    }
}

/// Every reply to the first move has an answer, and a few go on with the defences that the engine likes best.
#[test]
fn the_embedded_book_keeps_to_its_proofs_until_a_search_sees_the_win() {
    let (book, mut engine) = (Book::embedded(), Engine::new());
    for rule in [Rule::Freestyle, Rule::Standard] {
        let start = game(rule, "h8");
        assert_eq!(book.proved_move(&game(rule, "")), Some(start.size().centre()));
        for (index, reply) in start.legal_moves().enumerate() {
            let mut position = start.clone();
            position.play(reply).unwrap();
            assert!(book.proved_move(&position).is_some(), "{position}");
            if index % 48 == 0 || ["h7", "g9"].contains(&&*start.size().name(reply)) {
                while let Some(attack) = book.proved_move(&position) {
                    position.play(attack).unwrap();
                    position.play(engine.search(&position, &Limits::nodes(1000)).unwrap().best()).unwrap();
                }
                assert!(
                    engine.search(&position, &Limits::nodes(1_000_000)).unwrap().score().is_win(),
                    "{position}"
                );
            }
        }
    }
}

#[test]
fn a_proof_beats_random_defences_in_any_orientation() {
    let proof = &*MIRRORED_PROOF;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    for round in 0..200 {
        let mut position =
            game(Rule::Freestyle, [MIRRORED, "g8h1i8h15h7", "h7a8h9o8i8", "g8a8h9o8h7"][round % 4]);
        while position.outcome().is_none() {
            let focus = position.stones().last().unwrap().point;
            let reach = random.random_range(1..=5);
            let is_near = |point: &Point| point.x.abs_diff(focus.x).max(point.y.abs_diff(focus.y)) <= reach;
            let block = position.empty_points().find(|&point| position.would_win(point, Black));
            let near = position.legal_moves().filter(is_near).choose(&mut random);
            let any = position.legal_moves().next();
            position.play(block.or(near).or(any).unwrap()).unwrap();
            let attack = proof.attack_in(&position);
            position.play(attack.unwrap_or_else(|| panic!("no move in\n{position}"))).unwrap();
        }
        assert_eq!(position.outcome(), Some(Outcome::Win(Black)));
    }
    assert_eq!(proof.attack_in(&game(Rule::Freestyle, "g8h2i8h15h9c3")), None);
    assert_eq!(proof.attack_in(&game(Rule::Freestyle, "g8h1i8h15h9c3o14o12")), None);
    assert_eq!(proof.attack_in(&game(Rule::Standard, "g8h1i8h15h9c3")), None);
}
