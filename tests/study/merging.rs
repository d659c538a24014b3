//! What an import keeps of copies, comments and proofs.

use serde_json::json;

use crate::common::{Folder, assert_holds};
use crate::{column, show};

const WIN: &str = "h8h9i8a1i9a15";

fn game(first_comment: &str, rest: &str) -> String {
    format!("(;RU[renju]PB[Ann]PW[Bo]RE[B+R]C[{first_comment}];B[hh]{rest})")
}

#[test]
fn an_annotated_copy_adds_to_its_game() {
    let annotated = game("What I learned.", "C[score +12, depth 3]TR[aa](;W[hg];B[ig])(;W[ig]C[Or this.])");
    let folder = Folder::for_subcommand("study")
        .with("plain.sgf", game("Round one.", "TR[bb];W[hg];B[ig]"))
        .with("annotated.sgf", annotated);
    folder.run("import apart.study plain.sgf");
    folder.run("import apart.study annotated.sgf");
    folder.run("import together.study plain.sgf annotated.sgf");
    folder.run("import other.study annotated.sgf");
    folder.run("import merged.study plain.sgf other.study");
    for study in ["apart.study", "together.study", "merged.study"] {
        assert_eq!(show(&folder, study, "h8")["games"], 1);
        assert_eq!(folder.json(&format!("import {study} annotated.sgf plain.sgf"))["updates"], 0);
        folder.run(&format!("games {study} --rule renju --sgf {study}.sgf"));
        let written = folder.read(&format!("{study}.sgf"));
        for part in ["C[Round one.\n\nWhat I learned.]", "score +12, depth 3", "TR[bb][aa]", "C[Or this.]"] {
            assert_holds(&written, part);
        }
    }
}

#[test]
fn a_copy_that_sets_its_stones_up_adds_its_comment() {
    let folder = Folder::for_subcommand("study")
        .with("a.sgf", "(;PB[Ann];B[hh];W[hg];B[ig])(;PB[Ann]AB[hh]AW[hg]C[A problem.];B[ig])");
    assert_eq!(folder.json("import my.study a.sgf")["known_games"], 1);
    folder.run("games my.study --sgf out.sgf");
    assert_holds(&folder.read("out.sgf"), "C[A problem.]");
}

#[test]
fn a_record_that_is_only_a_comment_is_a_note_on_the_empty_board() {
    let folder = Folder::for_subcommand("study").with("a.sgf", "(;RU[renju]C[My plan.])");
    folder.run("import my.study a.sgf");
    assert_eq!(show(&folder, "my.study", "")["comment"], "My plan.");
}

#[test]
fn many_comments_on_one_position_are_each_kept_once() {
    let comments: Vec<String> = (0..500).map(|index| format!("Remark {index}")).collect();
    let games: String = comments.iter().map(|comment| game("", &format!("C[{comment}];W[hg]"))).collect();
    let folder = Folder::for_subcommand("study").with("a.sgf", games);
    folder.run("import my.study a.sgf a.sgf");
    assert_eq!(folder.json("import my.study a.sgf")["updates"], 0);
    assert_eq!(show(&folder, "my.study", "h8")["comment"], comments.join("\n\n"));
}

#[test]
fn a_proof_becomes_results_in_one_tree() {
    let folder = Folder::new();
    let line = folder.json(&format!("solve {WIN} --threads 1 --proof win.proof"))["line"].clone();
    let attack = line[0].as_str().unwrap();
    folder.run("convert win.proof win.sgf");
    let imported = folder.json("study import proof.study win.proof");
    folder.run("study import converted.study win.sgf");
    let tree = folder.run("study export proof.study - --to sgf").stdout;
    assert_eq!(tree.matches("GM[4]").count(), 1);
    assert_holds(&tree, "W[]");
    folder.write("tree.sgf", tree);
    assert_eq!(folder.json("study import tree.study tree.sgf")["sections"], imported["sections"]);
    for study in ["proof.study", "converted.study", "tree.study"] {
        let show = |position: &str| folder.json(&format!("study show {study} {position}"));
        assert_eq!(column(&show("h8h9i8"), "move"), json!(["a1"]));
        assert_eq!(show("h8h9i8a1i9")["result"], json!(null));
        let (page, defences) = (show(WIN), show(&format!("{WIN}{attack}")));
        assert_eq!((&page["result"], &page["games"]), (&json!("win"), &json!(0)));
        assert_eq!((&page["moves"][0]["move"], &defences["result"]), (&json!(attack), &json!("loss")));
        assert_eq!(defences["moves"][0]["result"], "loss");
    }
}

#[test]
fn a_proof_from_a_set_up_is_one_tree_too() {
    let folder = Folder::new();
    folder.run("solve --black h8,i8,j9,j10 --white a1 --turn black --threads 1 --proof win.proof");
    folder.run("study import my.study win.proof");
    let tree = folder.run("study export my.study - --to sgf").stdout;
    assert_eq!((tree.matches("GM[4]").count(), tree.contains("proved: win")), (1, true));
}
