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

    client.send("yxsetdatabase\nnew.db").expect("MESSAGE DATABASE LOAD START new.db");
    assert_eq!(marks(&mut client, "7,7\n6,8\ndone"), [""; 0]);
    client.send("yxsetdatabase\nold.db").expect("MESSAGE DATABASE LOAD START old.db.study");
    assert_eq!(marks(&mut client, "7,7\n6,8\ndone"), known);
    tag(&mut client, b'w', MOVES);
    client.send("yxsavedatabase").expect("MESSAGE DATABASE SAVE DONE");
    assert_eq!((folder.read_bytes("old.db"), folder.read("notes.txt")), (database, "mine".into()));
}

#[test]
fn a_second_engine_says_so_once_and_plays_on() {
    let folder = Folder::new();
    let (mut first, mut second) = (gui(&folder), gui(&folder));
    tag(&mut first, b'!', MOVES);
    second.send(BOARD).expect_move();
    second.send(BOARD).expect_move();
    second.commentary.retain(|line| line.contains("warning"));
    assert_eq!(second.commentary.len(), 1);
    assert_holds(&second.commentary[0], "another program has the study open");
    second
        .send(&format!("info database_readonly 1\nyxquerydatabaseone\n{MOVES}"))
        .expect("MESSAGE DATABASE ONE 33 *");
}
