//! Yixin-Board's database.

use std::fs;

use crate::client::Client;
use crate::common::{Folder, PBRAIN, assert_holds};

/// b14 d13 c11 e14, which is outside any book.
const MOVES: &str = "1,1\n2,3\n4,2\n1,4\ndone";
const BOARD: &str = "board\n1,1,1\n2,3,2\n4,2,1\n1,4,2\ndone";

fn gui(folder: &Folder) -> Client {
    let mut client = Client::of(folder.program(PBRAIN));
    client.send("yxshowinfo\nSTART 15 15\nINFO rule 2\nINFO max_node 3000\ninfo usedatabase 1").expect("OK");
    client
}

/// The lines between `REFRESH` and `DONE`, without their prefix.
fn marks(client: &mut Client, moves: &str) -> Vec<String> {
    client.send(&format!("yxquerydatabaseall\n{moves}")).expect("MESSAGE DATABASE REFRESH");
    client.commentary.clear();
    client.expect("MESSAGE DATABASE DONE");
    client.commentary.drain(..).map(|line| line.replace("MESSAGE DATABASE ", "")).collect()
}

fn tag(client: &mut Client, character: u8, moves: &str) {
    client.send(&format!("yxedittvddatabase 1 {character} 0 0\n{moves}")).expect("MESSAGE DATABASE ONE *");
}

fn set_comment(client: &mut Client, text: &str, moves: &str) {
    client.send(&format!("yxedittextdatabase \"{text}\"{}\ndone", moves.replace(' ', "\n")));
}

fn comment(client: &mut Client, moves: &str) -> String {
    client.send(&format!("yxquerydatabasetext\n{}\ndone", moves.replace(' ', "\n")));
    client.expect("MESSAGE DATABASE TEXT *").replace("MESSAGE DATABASE TEXT ", "").replace('"', "")
}

#[test]
fn edits_outlast_a_kill() {
    let folder = Folder::new();
    let mut client = gui(&folder);
    client.send("yxedittextdatabase \" 好 \\\"a\\\\\nend\"7,7\n6,7\ndone\nyxeditlabeldatabase 6,8 花月局\n7,7\n6,7\ndone");
    client
        .send("yxedittvddatabase 7 119 -29994 12\n7,7\n6,7\n5,7\ndone")
        .expect("MESSAGE DATABASE ONE 119 -29994 12 0 w7");
    drop(client);

    let mut client = gui(&folder);
    let wanted = ["6 8 -1 0 0 0 0 花月", "8 8 -1 0 0 0 0 花月", "7 9 30519 -29994 12 0 0"];
    assert_eq!(marks(&mut client, "7,7\n7,8\ndone"), wanted);
    assert_eq!(marks(&mut client, "done"), ["7 7 -1 0 0 0 0"]);
    client.send("yxquerydatabasetext\n7,7\n7,6\ndone").expect("MESSAGE DATABASE TEXT \" 好 \\\"a\\\\");
    client.expect("end\"");
    client.send("yxeditlabeldatabase 6,6\n7,7\n6,7\ndone");
    assert_eq!(marks(&mut client, "7,7\n7,8\ndone"), wanted[2..]);
    assert_eq!(folder.json("study show fivefold.study h8h9 --rule renju")["comment"], " 好 \"a\\\nend");
}

#[test]
fn no_file_is_written_unless_there_is_something_to_keep() {
    let folder = Folder::new();
    let mut client = gui(&folder);
    assert_eq!(marks(&mut client, MOVES), [""; 0]);
    for setting in ["database_readonly 1", "database_readonly 0\ninfo usedatabase 0"] {
        client
            .send(&format!("info {setting}\nyxedittextdatabase \"a\"{MOVES}\nyxsavedatabase\n{BOARD}"))
            .expect_move();
    }
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 0);
}

#[test]
fn analysis_is_kept_and_used_again() {
    let folder = Folder::new();
    let mut client = gui(&folder);
    let deep = client.send("INFO max_node 100000").send(BOARD).expect_move();
    client.send("end").expect_exit();

    let mut client = gui(&folder);
    client.send("INFO pondering 1\nINFO max_node 100").send(BOARD).expect("MESSAGE study depth * ev *");
    assert_eq!(client.expect_move(), deep);
    let known = marks(&mut client, MOVES);
    assert!(known.iter().any(|line| line.starts_with(&format!("{} {} ", deep.x, deep.y))), "{known:?}");

    tag(&mut client, b'l', &MOVES.replace("done", &format!("{deep}\ndone")));
    assert_ne!(client.send("INFO max_node 100000").send(BOARD).expect_move(), deep);
    tag(&mut client, b'w', &MOVES.replace("done", "14,14\ndone"));
    client.send(BOARD).expect("14,14");
}

#[test]
fn deleting_picks_moves_by_their_result() {
    let folder = Folder::new();
    let mut client = gui(&folder);
    for (character, moves) in [(b'w', "0,1"), (b'l', "0,2"), (b'!', "0,2\n9,9"), (b'l', "0,3\n9,9")] {
        tag(&mut client, character, &format!("2,5\n{moves}\ndone"));
    }
    client.send("yxdeletedatabaseall l\n2,5\ndone").expect("MESSAGE deleted 2 positions");
    client.send("yxdeletedatabaseall lrecursive\n2,5\ndone").expect("MESSAGE deleted 1 positions");
    client.send("yxdeletedatabaseall everything\n2,5\ndone").expect("ERROR expected w, l, *");
    client.send("yxdeletedatabaseone\n2,5\n0,3\ndone");
    assert_eq!(marks(&mut client, "2,5\ndone"), ["0 1 30506 0 0 0 0"]);
}

#[test]
fn files_are_opened_imported_and_exported() {
    let folder = Folder::new().with_fixture("records/game.lib").with("notes.txt", "mine");
    let mut client = gui(&folder);
    client.send("yxlibtodb\ngame.lib").expect("MESSAGE imported 5 new positions *");
    client.send("yxdbsplit\nnotes.txt").expect("MESSAGE warning: notes.txt: the file exists*");
    client.send("yxsetdatabase\nnotes.txt").expect("MESSAGE warning: notes.txt: it is not a Fivefold study*");
    client.send("yxdbsplit\nold.db\nyxdbtolib\nout.lib").expect("MESSAGE wrote out.lib");
    let (database, known) = (folder.read_bytes("old.db"), marks(&mut client, "7,7\n6,8\ndone"));
    assert_eq!(known.len(), 2);

    client.send("yxsetdatabase\nnew.db").expect("MESSAGE DATABASE LOAD START new.db.study");
    assert_eq!(marks(&mut client, "7,7\n6,8\ndone"), [""; 0]);
    assert!(!folder.path("new.db").exists());
    client.send("yxsetdatabase\nold.db").expect("MESSAGE DATABASE LOAD START old.db.study");
    assert_eq!(marks(&mut client, "7,7\n6,8\ndone"), known);
    tag(&mut client, b'w', MOVES);
    client.send("yxsavedatabase").expect("MESSAGE DATABASE SAVE DONE");
    assert_eq!((folder.read_bytes("old.db"), folder.read("notes.txt")), (database, "mine".into()));
}

#[test]
fn deleting_spares_what_another_line_or_a_game_leads_to() {
    let folder = Folder::new().with("game.sgf", "(;RU[renju]PB[Ann];B[hh];W[aa];B[gj];W[ig])");
    folder.run("study import fivefold.study game.sgf");
    let mut client = gui(&folder);
    let (start, kept) = ("7,7 6,8 9,6", "7,7 6,8 8,8 5,5 9,6");
    let lines = [
        kept,
        "7,7 6,8 9,6 5,5 8,8 1,2",
        "7,7 6,8 9,6 0,0",
        "7,7 6,8 9,6 5,5 3,3",
        "7,7 6,8 9,6 2,2 3,3 5,5",
    ];
    lines.iter().for_each(|line| set_comment(&mut client, "mine", line));
    for (kind, count) in [("nonwlrecursive", 5), ("", 0)] {
        client.send(&format!("yxdeletedatabaseall {kind}\n{}\ndone", start.replace(' ', "\n")));
        client.expect(&format!("MESSAGE deleted {count} positions"));
        assert_eq!(lines.map(|line| comment(&mut client, line)), ["mine", "mine", "mine", "", ""]);
    }
}

#[test]
fn a_proof_is_imported_whatever_its_line_ends() {
    let proof = "fivefold proof 1\rrule renju\rsize 15\rblack h8 i8 j8\rwhite a1 a3 a5\rturn black\r1 k8\r";
    let folder = Folder::new().with("win.proof", proof);
    let mut client = gui(&folder);
    client.send("yxdbmerge\nwin.proof").expect("MESSAGE imported * new positions and 0 new games");
    assert_eq!(marks(&mut client, "7,7\n14,0\n7,8\n12,0\n7,9\n10,0\ndone"), ["7 10 30506 0 0 0 0"]);
}

#[test]
fn a_move_that_is_marked_for_it_is_played_at_once() {
    let folder = Folder::new();
    let mut client = gui(&folder);
    tag(&mut client, b'w', &MOVES.replace("done", "13,13\ndone"));
    tag(&mut client, b'!', &MOVES.replace("done", "14,14\ndone"));
    client.send(BOARD).expect("14,14");
    assert!(!client.commentary.iter().any(|line| line.starts_with("MESSAGE depth")));
    client.send("yxblock\n14,14\ndone").send(BOARD).expect("13,13");
}

#[test]
fn the_changes_of_a_database_are_merged_and_own_edits_stay() {
    let folder = Folder::new();
    let save = |name: &str, first: &str, result: &str| {
        let tree =
            format!("(;RU[renju];B[hh]C[{first}](;W[hg]C[theirs])(;W[ig]C[proved: {result}])(;W[aa]))");
        folder.write("tree.sgf", tree);
        folder.run(&format!("study import {name}.study tree.sgf"));
        folder.run(&format!("study export {name}.study {name}.db"));
        fs::rename(folder.path(&format!("{name}.db")), folder.path("mine.db")).unwrap();
    };
    save("a", "first", "win");
    let mut client = gui(&folder);
    client.send("yxsetdatabase\nmine.db").expect("MESSAGE imported 5 new positions *");
    set_comment(&mut client, "reworded", "7,7 6,7");
    client.send("yxdeletedatabaseone\n7,7\n0,0\ndone\nend").expect_exit();

    save("b", "second", "loss");
    let mut client = gui(&folder);
    client.send("info usedatabase 0\nyxsetdatabase\nmine.db\ninfo usedatabase 1");
    assert_eq!(["7,7", "7,7 6,7"].map(|moves| comment(&mut client, moves)), ["second", "reworded"]);
    client.send("yxquerydatabaseone\n7,7\n6,8\ndone").expect("MESSAGE DATABASE ONE 108 *");
    client.send("yxquerydatabaseone\n7,7\n0,0\ndone").expect("MESSAGE DATABASE ONE 0 0 0 0");
}

#[test]
fn a_second_engine_reads_and_tells_each_edit_that_it_cannot_keep() {
    let folder = Folder::new();
    let (mut first, mut second) = (gui(&folder), gui(&folder));
    for text in ["one", "two"] {
        set_comment(&mut first, text, "7,7");
        assert_eq!([&mut first, &mut second].map(|client| comment(client, "7,7")), [text; 2]);
        set_comment(&mut second, "lost", "7,7");
        let warning = second.expect("MESSAGE warning: the comment is not kept: *");
        assert_holds(&warning, "another program has the study open");
    }
    second.send("yxdeletedatabaseone\n7,7\ndone").expect("MESSAGE warning: the deletion is not kept: *");
    second.send("INFO max_node 100000").send(BOARD).expect("MESSAGE warning: the analysis is not kept: *");
    second.expect_move();

    first.send("end").expect_exit();
    set_comment(&mut second, "three", "7,7");
    assert_eq!(comment(&mut second, "7,7"), "three");
    for (setting, reason) in [("database_readonly 1", "*for reading only"), ("usedatabase 0", "*is off")] {
        set_comment(second.send(&format!("info {setting}")), "lost", "7,7");
        second.expect(&format!("MESSAGE warning: * is not kept: {reason}"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_each_lost_edit_is_told_and_the_rest_is_read() {
    let folder = Folder::new().with("tree.sgf", "(;RU[renju];B[hh]C[old](;W[hg])(;W[ig]))");
    folder.run("study import fivefold.study tree.sgf");
    let mut shell = folder.program("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 8 && exec \"$0\" \"$@\"", PBRAIN]);
    let mut client = Client::of(shell);
    client.send("START 15\nINFO rule 4\ninfo usedatabase 1").expect("OK");
    for _ in 0..2 {
        set_comment(&mut client, "new", "7,7");
        client.expect("MESSAGE warning: the comment is not kept: fivefold.study: File too large*");
        assert_eq!(comment(&mut client, "7,7"), "old");
    }
}
