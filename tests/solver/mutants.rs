//! The checker against brute force, on proofs that have been changed at random.

use std::collections::HashMap;

use fivefold::game::{Colour, Position, Rule};
use fivefold::grid::{Point, Size};
use fivefold::proof::Proof;
use fivefold::prover::{Answer, Method, solve};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::boards::{can_win_at_once, full_answer, nodes, scatter};

const PROOFS_PER_KIND: usize = 3;
const MUTANTS_PER_PROOF: usize = 40;

/// Plays a proof's text against every legal reply, and looks for fives all over the board each time.
struct BruteForce<'a> {
    position: Position,
    /// The words of each step, by its number.
    steps: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> BruteForce<'a> {
    fn holds(text: &'a str, position: &Position) -> bool {
        let lines =
            text.lines().filter(|line| is_step(line)).map(|line| line.split_whitespace().collect::<Vec<_>>());
        let steps = lines.map(|words| (words[0], words[1..].to_vec())).collect();
        let mut search = Self { position: position.clone(), steps };
        position.outcome().is_none()
            && if search.steps.contains_key("0") { search.defend("0") } else { search.attack("1") }
    }

    fn attack(&mut self, step: &str) -> bool {
        let attack = self.position.size().parse_point(self.steps[step][0]).unwrap();
        self.position.would_win(attack, self.position.turn())
            || self.after(attack, |search| search.defend(step)) == Some(true)
    }

    fn defend(&mut self, step: &str) -> bool {
        let (size, attacker) = (self.position.size(), !self.position.turn());
        let words = self.steps[step].clone();
        let branch = |reply: &str| words.iter().find_map(|word| word.strip_prefix(reply)?.strip_prefix(':'));
        if can_win_at_once(&self.position, !attacker) {
            return false;
        }
        if !can_win_at_once(&self.position, attacker) {
            self.position.set_turn(attacker);
            let beats_pass = branch("*").is_some_and(|next| self.attack(next));
            self.position.set_turn(!attacker);
            if !beats_pass {
                return false;
            }
        }
        size.points().all(|reply| {
            let next = branch(&size.name(reply)).or(branch("*"));
            let wins = |search: &mut Self| {
                can_win_at_once(&search.position, attacker) || next.is_some_and(|next| search.attack(next))
            };
            self.after(reply, wins) != Some(false)
        })
    }

    /// It is `None` for an illegal move.
    fn after(&mut self, point: Point, look: impl FnOnce(&mut Self) -> bool) -> Option<bool> {
        self.position.play(point).ok()?;
        let seen = look(self);
        self.position.undo();
        Some(seen)
    }
}

fn is_step(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit())
}

/// A position in which the side to move has most of the stones, so that fouls and overlines are common.
fn lopsided(rule: Rule, random: &mut Xoshiro256PlusPlus) -> Position {
    let size = Size::new(random.random_range(7..=8), random.random_range(7..=8)).unwrap();
    let (mut position, attacker) = (Position::new(size, rule), Colour::ALL[random.random_range(0..2)]);
    scatter(&mut position, attacker, random.random_range(9..16), random);
    scatter(&mut position, !attacker, random.random_range(5..10), random);
    position.set_turn(attacker);
    position
}

fn threats_win(position: &Position) -> Option<String> {
    let answer = solve(position, Method::Vct, &nodes(500), || false).answer;
    if let Answer::Win(proof) = answer { Some(proof.to_string()) } else { None }
}

/// Wins by threats, and wins with the defender to move whose fallback needs threats.
fn proofs(rule: Rule, random: &mut Xoshiro256PlusPlus) -> Vec<String> {
    let (mut threats, mut quiet) = (Vec::new(), Vec::new());
    while threats.len().min(quiet.len()) < PROOFS_PER_KIND {
        let mut position = lopsided(rule, random);
        let attacker = position.turn();
        let Some(proof) = threats_win(&position).filter(|proof| proof.contains('*')) else { continue };
        threats.push(proof);
        position.set_turn(!attacker);
        let loses = |reply| {
            let mut after = position.clone();
            after.play(reply).is_ok() && threats_win(&after).is_some()
        };
        if position.legal_moves().all(loses)
            && let Answer::Win(proof) = full_answer(&position, attacker, 50_000)
        {
            quiet.push(proof.to_string());
        }
    }
    threats.truncate(PROOFS_PER_KIND);
    [threats, quiet].concat()
}

/// Changes one move, drops one defence, or moves one stone of the position.
fn mutant(text: &str, random: &mut Xoshiro256PlusPlus) -> String {
    let proof: Proof = text.parse().unwrap();
    let elsewhere = proof.position().size().name(proof.position().empty_points().choose(random).unwrap());
    let mut lines: Vec<Vec<String>> =
        text.lines().map(|line| line.split(' ').map(String::from).collect()).collect();
    let moves_stone = random.random_bool(0.5);
    let is_wanted = |words: &&mut Vec<String>| {
        words.len() > 1
            && if moves_stone { ["black", "white"].contains(&&*words[0]) } else { is_step(&words[0]) }
    };
    let word =
        lines.iter_mut().filter(is_wanted).choose(random).unwrap()[1..].iter_mut().choose(random).unwrap();
    *word = match word.split_once(':') {
        Some((_, next)) => [String::new(), format!("{elsewhere}:{next}")].choose(random).unwrap().clone(),
        None => elsewhere,
    };
    lines.iter().map(|words| words.join(" ") + "\n").collect()
}

/// The verdict on which both agree. There is none for a text that is no proof, or where the attacker starts with a
/// five to make, which the checker would not see unless the proof played it.
fn agreed_verdict(text: &str) -> Option<bool> {
    let proof = text.parse::<Proof>().ok()?;
    let verdict = proof.verify();
    if proof.attacker() == proof.position().turn() && can_win_at_once(proof.position(), proof.attacker()) {
        return None;
    }
    assert_eq!(
        verdict.is_ok(),
        BruteForce::holds(text, proof.position()),
        "{verdict:?}\n{}\n{text}",
        proof.position()
    );
    Some(verdict.is_ok())
}

#[test]
fn every_mutant_gets_the_verdict_of_brute_force() {
    for rule in Rule::ALL {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(rule as u64);
        let mut verdicts = [0; 2];
        for text in proofs(rule, &mut random) {
            assert_eq!(agreed_verdict(&text), Some(true));
            let mutants = (0..MUTANTS_PER_PROOF).filter_map(|_| agreed_verdict(&mutant(&text, &mut random)));
            mutants.for_each(|holds| verdicts[usize::from(holds)] += 1);
        }
        assert!(verdicts.iter().all(|&count| count >= 10), "{rule}: {verdicts:?}");
    }
}

/// Only a foul, an overline or an enclosed five can spoil a freestyle proof under another rule.
#[test]
fn fouls_and_overlines_get_the_verdict_of_brute_force() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(9);
    let mut spoilt = HashMap::new();
    for _ in 0..600 {
        let Some(proof) = threats_win(&lopsided(Rule::Freestyle, &mut random)) else { continue };
        for rule in &Rule::ALL[1..] {
            let verdict = agreed_verdict(&proof.replace("freestyle", rule.name()));
            *spoilt.entry(rule).or_insert(0) += usize::from(verdict == Some(false));
        }
    }
    assert!(spoilt.len() == 4 && spoilt.values().all(|&count| count >= 5), "{spoilt:?}");
}
