//! `study grow`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Folder, wait_until};
use crate::{column, show};

const START: &str = "h8i9f6";

fn grow(folder: &Folder, position: &str, options: &str) -> Value {
    folder.json(&format!("grow my.study {position} --rule renju --threads 1 {options}"))
}

#[test]
fn it_resumes_extends_and_deepens() {
    let folder = Folder::for_subcommand("study");
    let options = ["4 --nodes 2000", "4 --nodes 2000", "7 --nodes 2000", "2 --nodes 4000", "2 --nodes 1000"];
    let searches =
        options.map(|options| grow(&folder, START, &format!("--positions {options}"))["searches"].clone());
    assert_eq!(json!(searches), json!([4, 0, 3, 2, 0]));
    assert_eq!(column(&show(&folder, "my.study", "h8"), "move"), json!(["i9"]));
}

#[test]
fn each_score_is_that_of_the_best_move() {
    let folder = Folder::for_subcommand("study");
    grow(&folder, START, "--positions 25 --nodes 2000");
    let (mut line, mut plies) = (START.to_owned(), 0);
    loop {
        let page = show(&folder, "my.study", &line);
        let Some(best) = page["moves"].get(0) else { break };
        assert_eq!(page["score"], best["score"], "{line}");
        (line, plies) = (line + best["move"].as_str().unwrap(), plies + 1);
    }
    assert!(plies >= 2);
}

#[test]
fn a_deeper_result_from_elsewhere_stays() {
    let tree = "(;RU[renju];B[hh](;W[ig];B[fj]C[score +777, depth 60])(;W[aa]))";
    let folder = Folder::for_subcommand("study").with("deep.sgf", tree);
    folder.run("import my.study deep.sgf");
    assert_eq!(grow(&folder, START, "--positions 3 --nodes 2000")["score"], -777);
}

#[test]
fn when_the_known_moves_lose_another_is_looked_for() {
    let folder = Folder::for_subcommand("study");
    let options = "--positions 1 --nodes 2000 --lines 1";
    let first = grow(&folder, START, options)["moves"][0]["move"].as_str().unwrap().to_owned();
    let point = fivefold::grid::Size::default().parse_point(&first).unwrap();
    let name: String = [point.x, point.y].map(|index| char::from(b'a' + index)).iter().collect();
    folder.write("news.sgf", format!("(;RU[renju];B[hh](;W[ig];B[fj];W[{name}]C[proved: loss])(;W[aa]))"));
    folder.run("import my.study news.sgf");
    let page = grow(&folder, START, options);
    assert_eq!((column(&page, "result"), &page["result"]), (json!([null, "loss"]), &json!(null)));
}

#[test]
fn a_win_is_backed_up_to_the_moves_before_the_start() {
    let folder = Folder::for_subcommand("study");
    assert_eq!(grow(&folder, "h8a1i8a3j8a5g8", "--nodes 2000")["result"], "loss");
    assert_eq!(show(&folder, "my.study", "h8a1i8a3j8a5")["score"], 30_000 - 3);
}

#[test]
fn a_repertoire_follows_the_best_choices_and_all_their_offers() {
    let folder =
        Folder::for_subcommand("study").with("mine.sgf", "(;RU[renju];B[hh];W[hg](;B[hj]C[Mine.])(;B[aa]))");
    folder.run("import my.study mine.sgf");
    let line = "grow my.study h8h9h6 --opening-rule soosyrv --nodes 2000 --lines 2 --positions 16";
    let grown = folder.json(line);
    assert_eq!((&grown["comment"], grown["moves"].as_array().unwrap().len()), (&json!("Mine."), 2));
    assert_eq!(folder.json(line)["searches"], 0);
    for choice in &grown["choices"].as_array().unwrap()[..] {
        let words: Vec<&str> = choice["choice"].as_str().unwrap().split(' ').collect();
        let ["stay", fourth, count] = words[..] else { continue };
        let page = show(&folder, "my.study", &format!("h8h9h6{fourth}"));
        let comment = page["comment"].as_str().unwrap();
        assert!(
            comment.starts_with("By soosyrv: ") && comment.contains(count) && !comment.contains('\n'),
            "{comment}"
        );
        let is_offer = |known: &&Value| {
            known["comment"].as_str().unwrap().contains(", offer ") && known["score"].is_number()
        };
        assert_eq!(format!("n={}", page["moves"].as_array().unwrap().iter().filter(is_offer).count()), count);
    }
}

#[test]
fn a_killed_run_keeps_its_searches_and_kept_other_writers_out() {
    let folder = Folder::for_subcommand("study").with("game.pos", "h8");
    grow(&folder, START, "--positions 0");
    let line = format!("grow my.study {START} --rule renju --threads 1 --nodes 20000 --positions 100000");
    let mut child = folder.command(&line).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| folder.attempt(&format!("show my.study {START} --rule renju")).stdout.contains("at depth"));
    folder.refuses("import my.study game.pos", "another program has the study open for writing");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(show(&folder, "my.study", START)["score"].is_number());
    assert_eq!(grow(&folder, START, "--nodes 20000 --positions 1")["searches"], 0);
}
