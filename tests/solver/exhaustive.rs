//! The prover against a search that tries every move on the plain rules.

use std::collections::HashMap;

use fivefold::game::zobrist::Key;
use fivefold::game::{Colour, Position, Rule};
use fivefold::grid::{Point, Size};
use fivefold::prover::{Answer, Limits, Method, solve};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::boards::{answer, can_win_at_once, nodes, scatter};

const METHODS: [Method; 2] = [Method::Vcf, Method::Vct];
/// A no-win that takes no more nodes than this has hardly a threat to refute.
const DULL_NODES: u64 = 150;

/// The definitions of the two methods, word for word.
struct Exhaustive {
    position: Position,
    known: HashMap<(Key, bool), bool>,
}

impl Exhaustive {
    fn wins(&mut self, method: Method) -> bool {
        let (attacker, key) = (self.position.turn(), (Key::of(&self.position), method == Method::Vcf));
        if let Some(&wins) = self.known.get(&key) {
            return wins;
        }
        let wins = can_win_at_once(&self.position, attacker)
            || (method == Method::Vct && self.wins(Method::Vcf))
            || self.moves().into_iter().any(|point| self.after(point, |search| search.loses(method)));
        self.known.insert(key, wins);
        wins
    }

    /// The defender is to move.
    fn loses(&mut self, method: Method) -> bool {
        self.is_threatened(method)
            && !can_win_at_once(&self.position, self.position.turn())
            && self.moves().into_iter().all(|point| self.after(point, |search| search.wins(method)))
    }

    fn is_threatened(&mut self, method: Method) -> bool {
        let defender = self.position.turn();
        if method == Method::Vcf {
            return can_win_at_once(&self.position, !defender);
        }
        self.position.set_turn(!defender);
        let wins = self.wins(Method::Vcf);
        self.position.set_turn(defender);
        wins
    }

    fn moves(&self) -> Vec<Point> {
        self.position.legal_moves().collect()
    }

    fn after(&mut self, point: Point, look: impl FnOnce(&mut Self) -> bool) -> bool {
        self.position.play(point).unwrap();
        let seen = look(self);
        self.position.undo();
        seen
    }
}

/// A small board that is crowded enough to search to the end, with perhaps a wall, and perhaps a four to block.
fn crowded(rule: Rule, random: &mut Xoshiro256PlusPlus) -> Position {
    let size = Size::new(random.random_range(6..=7), random.random_range(5..=7)).unwrap();
    let mut position = Position::new(size, rule);
    if random.random_bool(0.2) {
        position.place_wall(size.points().choose(random).unwrap()).unwrap();
    }
    let attacker = Colour::ALL[random.random_range(0..2)];
    let stones = size.area() - random.random_range(14..=19);
    scatter(&mut position, attacker, stones * 5 / 9, random);
    scatter(&mut position, !attacker, stones - stones * 5 / 9, random);
    position.place(position.empty_points().choose(random).unwrap(), !attacker).unwrap();
    position
}

/// Most random positions are dull, so the prover's own answers pick a mix: wins by fours, wins that need threats,
/// and no-wins that took some refuting.
fn agrees_with_exhaustive_search(rule: Rule) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(rule as u64);
    let mut wanted = HashMap::from([([true, true], 20), ([false, true], 10), ([false, false], 30)]);
    for _ in 0..100_000 {
        let position = crowded(rule, &mut random);
        let solutions = METHODS.map(|method| solve(&position, method, &Limits::default(), || false));
        let claims = solutions.each_ref().map(|solution| solution.answer != Answer::NoWin);
        let left = wanted.get_mut(&claims).expect("a win by fours is a win by threats");
        if *left > 0 && (claims[1] || solutions[1].nodes > DULL_NODES) {
            *left -= 1;
            compare(&position);
        }
        if wanted.values().all(|&left| left == 0) {
            return;
        }
    }
    panic!("too few positions of some kinds: {wanted:?}");
}

fn compare(position: &Position) {
    let mut search = Exhaustive { position: position.clone(), known: HashMap::new() };
    for method in METHODS {
        let expected = if search.wins(method) { "win" } else { "no-win" };
        let found = answer(position, method, &Limits::default()).name();
        assert_eq!(found, expected, "{method}, {}, {} to move\n{position}", position.rule(), position.turn());
    }
}

#[test]
fn freestyle() {
    agrees_with_exhaustive_search(Rule::Freestyle);
}

#[test]
fn standard() {
    agrees_with_exhaustive_search(Rule::Standard);
}

#[test]
fn renju() {
    agrees_with_exhaustive_search(Rule::Renju);
}

#[test]
fn caro() {
    agrees_with_exhaustive_search(Rule::Caro);
}

#[test]
fn caro_overline() {
    agrees_with_exhaustive_search(Rule::CaroOverline);
}

/// These boards are too open to search exhaustively, but the checker tries every defence that the prover skips.
#[test]
fn every_proof_on_larger_boards_holds() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    for rule in Rule::ALL {
        let mut wins = 0;
        for round in 0..if rule == Rule::Renju { 600 } else { 150 } {
            let size: Size = ["9", "10", "11x8", "17x7"][round % 4].parse().unwrap();
            let mut position = Position::new(size, rule);
            for colour in Colour::ALL {
                scatter(&mut position, colour, size.area() * random.random_range(8..20) / 100, &mut random);
            }
            position.set_turn(Colour::ALL[random.random_range(0..2)]);
            let found = answer(&position, Method::Vct, &nodes(3_000));
            wins += usize::from(matches!(found, Answer::Win(proof) if proof.to_string().contains('*')));
        }
        assert!(wins >= 5, "{rule}: only {wins} wins needed a threat");
    }
}
