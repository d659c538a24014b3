//! The checker must turn down every proof with a hole in it.

use fivefold::game::Colour::{Black, White};
use fivefold::game::{Position, Rule};
use fivefold::proof::Proof;
use fivefold::prover::Method;

use crate::boards::{diagram, proof};

const VERSION_1: &str = include_str!("../fixtures/solver/version-1.proof");
/// A proof with more ways to be spoilt than this gets an even sample of them.
const MOST_MUTANTS: usize = 40;

fn verdict(text: &str) -> Result<(), String> {
    let proof = text.parse::<Proof>().map_err(|error| error.to_string())?;
    proof.verify().map(|_| ()).map_err(|flaw| flaw.to_string())
}

/// A proof with these `steps` for `position`.
fn written(position: &Position, steps: &str) -> String {
    let size = position.size();
    let stones = |colour| {
        let stones = position.stones().iter().filter(|stone| stone.colour == colour);
        stones.map(|stone| size.name(stone.point) + " ").collect::<String>()
    };
    let (rule, turn) = (position.rule(), position.turn());
    format!(
        "fivefold proof 1\nrule {rule}\nsize {size}\nblack {}\nwhite {}\nturn {turn}\n{steps}",
        stones(Black),
        stones(White)
    )
}

/// Wins by threats under every rule, against a defender that has a four to play.
fn sample_proofs() -> impl Iterator<Item = String> {
    let text = "
        O X X X . . . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . O . . .
        . . . . . . O . . .
        . . . . O O . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . . . . #";
    let found = Rule::ALL.map(|rule| proof(&diagram(rule, White, text), Method::Vct).to_string());
    found.into_iter().chain([VERSION_1.to_owned()])
}

/// Every text that comes of changing one word after a step's number, where `change` is given the word's place.
fn mutants(text: &str, change: impl Fn(usize, &str) -> Option<String>) -> Vec<String> {
    let steps = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    let mut mutants = Vec::new();
    for line in steps {
        for (place, word) in line.split(' ').enumerate().skip(1) {
            let Some(new) = change(place, word) else { continue };
            let mut words: Vec<&str> = line.split(' ').collect();
            words[place] = &new;
            mutants.push(text.replacen(&format!("\n{line}"), &format!("\n{}", words.join(" ")), 1));
        }
    }
    assert!(mutants.len() > 3, "{text}");
    mutants
}

fn assert_all_fail(change: impl Fn(usize, &str, &str) -> Option<String>) {
    for text in sample_proofs() {
        // One more step, which no branch uses, and which plays in an idle corner.
        let idle = (text.parse::<Proof>().unwrap().step_count() + 1).to_string();
        let text = format!("{}\n{idle} a1\n", text.trim_end());
        assert_eq!(verdict(&text), Ok(()));
        let mutants = mutants(&text, |place, word| change(place, word, &idle));
        for mutant in mutants.iter().step_by(mutants.len().div_ceil(MOST_MUTANTS)) {
            let proof: Proof = mutant.parse().unwrap();
            assert!(*mutant == text || proof.verify().is_err(), "{mutant}");
        }
    }
}

#[test]
fn no_branch_can_be_removed() {
    assert_all_fail(|place, _, _| (place > 1).then(String::new));
}

#[test]
fn no_branch_can_be_given_to_another_reply() {
    assert_all_fail(|_, word, _| word.split_once(':').map(|(_, next)| format!("a1:{next}")));
}

#[test]
fn no_branch_can_lead_to_an_idle_move() {
    assert_all_fail(|_, word, idle| word.split_once(':').map(|(reply, _)| format!("{reply}:{idle}")));
}

#[test]
fn no_attack_can_be_moved_away() {
    assert_all_fail(|place, _, _| (place == 1).then(|| "a1".to_owned()));
}

#[test]
fn no_truncated_proof_holds() {
    let text = VERSION_1.trim_end();
    for length in 0..text.len() {
        assert!(verdict(&text[..length]).is_err(), "{}", &text[..length]);
    }
}

#[test]
fn the_first_format_still_opens() {
    assert_eq!(verdict(VERSION_1), Ok(()));
    assert_eq!(verdict(&format!("\u{feff}# A remark.\r\n\r\n{}", VERSION_1.replace('\n', " \r\n"))), Ok(()));
}

/// White threatens a four whose block, e5, is a double three. A stone on e9 makes it a four and a three.
#[test]
fn a_distant_defence_that_lifts_a_foul_needs_its_branch() {
    let text = "
        . . . . . . . . .
        . . . . . . . . .
        . . . . X . . . .
        . . . . X . . . .
        . . X X . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . O .
        . . . . . . . . O";
    let position = diagram(Rule::Renju, White, text);
    let flaw = verdict(&written(&position, "1 g3 *:2\n2 f4")).unwrap_err();
    assert_eq!(flaw, "after g3 e9 f4 e5: the proof has no answer to this defence");
}

#[test]
fn each_kind_of_flaw_is_explained() {
    let text = "
        . . . . . . . . .
        X O O O . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . X . . .
        . . . . . X . . .
        . . . X X . . . .
        . . . . . . . . .
        . . . . . . . . .";
    for (rule, steps, flaw) in [
        (Rule::Freestyle, "1 f4", "f4 is occupied"),
        (Rule::Renju, "1 f3", "f3 is forbidden to Black: double three"),
        (Rule::Freestyle, "1 f3", "after f3: this move is no four, and the proof has no fallback for it"),
        (
            Rule::Freestyle,
            "1 f3 *:2\n2 a1",
            "after f3 pass a1: this move is no four, and the proof has no fallback for it",
        ),
        (Rule::Freestyle, "1 f3 *:2\n2 g3", "after f3 e8 g3: the defender wins on f8"),
    ] {
        assert_eq!(verdict(&written(&diagram(rule, Black, text), steps)), Err(flaw.to_owned()));
    }
    let over = diagram(Rule::Freestyle, Black, &text.replacen("O . .", "O O O", 1));
    assert_eq!(verdict(&written(&over, "1 f3")), Err("the game is already over".to_owned()));
}

#[test]
fn an_open_four_can_be_enclosed_only_in_caro() {
    let text = "
        . . . . . . . . .
        . . . . . . . . .
        O . X X X . . O .
        . . . . . . . . .
        . . . . . . . . .";
    let verdict = |rule| verdict(&written(&diagram(rule, Black, text), "1 f3"));
    assert_eq!(verdict(Rule::Standard), Ok(()));
    assert_eq!(verdict(Rule::Caro), Err("after f3 g3: the proof has no answer to this defence".to_owned()));
}

#[test]
fn unreadable_files_name_the_line() {
    let head = "fivefold proof 1\nrule renju\nsize 15\nturn black\n";
    for (text, message) in [
        (String::new(), "line 1: this is not a proof file"),
        (head.replace('1', "3"), "line 1: this proof has format version '3'"),
        (head.replace("renju", "chess"), "line 2: 'chess' is not a rule"),
        (head.replace("turn", "black h8 h8\nturn"), "line 4: h8 is occupied"),
        (head.replace("black", "red"), "line 4: 'red' is not a side"),
        (head.to_owned(), "line 4: the file ends before step 1"),
        (format!("{head}2 h8"), "line 5: expected a line that starts with '1'"),
        (format!("{head}1 z8"), "line 5: z8 is off the 15x15 board"),
        (format!("{head}1 h8 *:1"), "line 5: '*:1' is not a branch"),
        (format!("{head}1 h8 *=h9"), "line 5: '*=h9' is not a branch"),
        (format!("{head}0 h8:1"), "line 5: the file ends before step 1"),
        (format!("{head}1 h8 h9:2 h9:2\n2 h7"), "line 5: 'h9' has two branches"),
        (format!("{head}1 h8 *:999999999"), "line 5: the file ends before step 2"),
    ] {
        let error = verdict(&text).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}
