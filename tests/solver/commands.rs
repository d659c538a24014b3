//! `fivefold solve` and `fivefold verify`, through the real binary.

use fivefold::game::Colour;
use fivefold::grid::Size;
use fivefold::record::GameFile;
use serde_json::Value;

use crate::common::Folder;

const WIN: &str = "h8a1i8a4j9a7j10a10";

#[test]
fn a_written_proof_verifies_until_it_is_damaged() {
    let folder = Folder::new();
    let solved = folder.json(&format!("solve {WIN} --threads 1 --proof win.proof"));
    assert_eq!([&solved["result"], &solved["attacker"]], ["win", "black"]);
    let verified = folder.json("verify win.proof");
    assert_eq!((&verified["valid"], &verified["line"]), (&Value::Bool(true), &solved["line"]));

    let text = folder.read("win.proof");
    for damaged in [&text[..text.len() / 2], &text.replace("turn black", "turn white")] {
        folder.write("win.proof", damaged);
        assert_eq!(folder.attempt("verify win.proof --json").with_status(1).json()["valid"], false);
    }
}

#[test]
fn a_proof_converts_to_a_game_whose_every_variation_wins() {
    let folder = Folder::new();
    let solved = folder.json(&format!("solve {WIN} --threads 1 --proof win.proof"));
    folder.run("convert win.proof win.sgf");
    let moves = |list: &serde_json::Value| -> String {
        list.as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
    };
    assert_eq!(moves(&folder.json("show win.sgf")["moves"]), format!("{WIN}{}", moves(&solved["line"])));
    let file = GameFile::open(folder.path("win.sgf")).unwrap();
    let (mut wins, mut passes) = (0, 0);
    file.games(Size::default()).next().unwrap().unwrap().record.walk(|visit| {
        passes += usize::from(visit.node.pass().is_some());
        if visit.node.children().next().is_none() {
            assert!(visit.position.would_win(visit.node.stone().unwrap().point, Colour::Black));
            wins += 1;
        }
        true
    });
    assert!(passes > 0 && wins > passes, "{wins} wins and {passes} passes");
}

#[test]
fn a_proof_that_is_no_game_is_refused_and_none_is_written_over() {
    let folder = Folder::new();
    folder.run(&format!("solve {WIN} --threads 1 --proof win.proof"));
    let text = folder.read("win.proof");
    for (damaged, message) in [
        (text.replace("turn black", "turn white"), "the proof does not hold"),
        (text.replace("turn black", "walls o15\nturn black"), "has walls"),
        (text.replace("size 15", "size 99"), "bad.proof: line 3"),
    ] {
        folder.write("bad.proof", damaged);
        folder.refuses("convert bad.proof bad.sgf", message);
    }
    folder.refuses("convert win.proof win.proof --to sgf", "not all of it would be kept");
    folder.refuses("review win.proof --sgf win.proof", "cannot write win.proof");
    assert_eq!(folder.read("win.proof"), text);
}

#[test]
fn the_main_line_is_drawn_as_numbered_stones() {
    let folder = Folder::new();
    let stdout = folder.run("solve --size 7 --black b4,c4,d4 --white a1 --turn black").stdout;
    assert!(stdout.starts_with("win: Black wins by continuous threats\n"), "{stdout}");
    assert!(
        stdout.contains(" 4 O2  X  X  X X1 X3  .\n") && stdout.contains("Main line: e4 a4 f4\n"),
        "{stdout}"
    );
}

#[test]
fn without_a_win_an_old_proof_is_left_alone() {
    let folder = Folder::new();
    folder.write("old.proof", "kept");
    for (options, result) in [("--method vcf", "no-win"), ("--nodes 3", "unknown"), ("--memory 0", "unknown")]
    {
        let solved = folder.json(&format!("solve {WIN} {options} --proof old.proof --force"));
        assert_eq!((solved["result"].as_str(), solved["line"].as_array()), (Some(result), Some(&Vec::new())));
        assert_eq!(folder.read("old.proof"), "kept");
    }
}

#[test]
fn bad_input_gets_one_clear_message() {
    let folder = Folder::new();
    folder.refuses("solve h8a1i8a2j8a3k8a4l8", "the game is over. Black wins with h8 i8 j8 k8 l8");
    folder.refuses("solve h8 --proof missing/win.proof", "cannot write missing/win.proof");
    folder.refuses_usage("solve h8 --method quick", "'quick' is not a method");
    folder.refuses("solve h8 --winner black", "White is to move, so a win for Black needs --method full");
    folder.refuses("solve h8 --journal a.journal", "journals need --method full");
    folder.refuses("verify missing.proof", "missing.proof");
}

#[test]
fn the_empty_board_is_attacked_from_its_centre() {
    let cut = Folder::new().json("solve --method full --nodes 6000000 --threads 1");
    assert_eq!(cut["first_move"], "h8");
    assert_eq!(cut["open_defences"].as_array().unwrap().len(), 35);
}

#[test]
fn a_full_search_names_its_open_defences_and_resumes() {
    let folder = Folder::new();
    let solve = "solve h8e5i7d7i9 --method full --winner black --journal a.journal --proof win.proof";
    let cut = folder.json(&format!("{solve} --nodes 100 --threads 1"));
    assert_eq!([&cut["result"], &cut["attacker"]], ["unknown", "black"]);
    assert_eq!(cut["open_defences"].as_array().unwrap().len(), 220);
    let told = folder.run(&format!("{solve} --nodes 100 --threads 1")).stdout;
    assert!(told.contains("220 of 220 defences are open") && told.contains("Open: a15 b15"), "{told}");
    let solved = folder.json(&format!("{solve} --threads 2"));
    let verified = folder.json("verify win.proof --threads 2");
    assert_eq!([&solved["result"], &verified["attacker"]], ["win", "black"]);
    assert_eq!(verified["line"], solved["line"]);

    folder.run("convert win.proof win.sgf");
    let game = folder.json("show win.sgf");
    assert_eq!(game["moves"].as_array().unwrap()[5..], solved["line"].as_array().unwrap()[..]);
    folder.run("show win.proof --html win.html");
    folder.run("study import a.study win.proof");

    let journal = folder.read_bytes("a.journal");
    folder.refuses("solve h8 --method full --journal a.journal", "this journal is for another job");
    folder.refuses("solve h8 --method full --merge a.journal", "this journal is for another job");
    folder.refuses("solve h8 --method full --journal win.sgf", "this is not a journal");
    assert_eq!(folder.read_bytes("a.journal"), journal);
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_main_stack_is_enough() {
    let limited = r#"ulimit -s 64; exec "$0" solve h8a1i8a4j9a7j10a10 --size 22 --json"#;
    let folder = Folder::new();
    let mut shell = folder.program("sh");
    shell.args(["-c", limited, crate::common::FIVEFOLD]);
    assert_eq!(crate::common::Finished::of(shell).json()["result"], "win");
}

#[test]
fn the_engine_plays_from_a_proof_or_its_outline() {
    let folder = Folder::new();
    let line = folder.json("solve h8i9i7g7 --method full --threads 1 --proof win.proof")["line"].clone();
    let [first, reply, second] = [0, 1, 2].map(|ply| line[ply].as_str().unwrap());
    folder.run("book outline win.proof top.outline --bytes 2KB");
    assert!((500..=2000).contains(&folder.read("top.outline").len()));
    folder.attempt("verify top.outline").with_status(1);
    for book in ["win.proof", "top.outline"] {
        let script = format!(
            "uci\nsetoption name BookFile value {book}\nposition startpos moves h8 i9 i7 g7 {first} {reply}\ngo movetime 1000\n"
        );
        let said = folder.run_with_input("", script).stdout;
        assert!(said.ends_with(&format!("info string book\nbestmove {second}\n")), "{said}");
        assert_eq!(folder.json(&format!("book list h8i9i7g7 --book {book}"))["proved"], first);
    }
    let text = folder.read("win.proof");
    folder.refuses("book build win.proof top.outline", "win.proof: this is not a Fivefold opening book");
    assert_eq!(folder.read("win.proof"), text);
    folder.write("win.proof", &text[..text.len() / 2]);
    folder.refuses("book list --book win.proof", "win.proof: line");
    let said = folder
        .run_with_input("", "uci\nposition startpos moves h8 e5 i7 d7\nsolve full nodes 9000000\n")
        .stdout;
    assert!(said.contains("solution win "), "{said}");
}
