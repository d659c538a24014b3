//! `fivefold solve` and `fivefold verify`, through the real binary.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

const WIN: &str = "h8a1i8a4j9a7j10a10";

/// The exit status, stdout and stderr of a command that is run in `folder`.
fn run(folder: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fivefold"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn json(folder: &Path, arguments: &str, status: i32) -> Value {
    let (found, stdout, stderr) = run(folder, &format!("{arguments} --json"));
    assert_eq!(found, status, "{stderr}");
    serde_json::from_str(&stdout).unwrap()
}

#[test]
fn a_written_proof_verifies_until_it_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let solved = json(folder.path(), &format!("solve {WIN} --threads 1 --proof win.proof"), 0);
    assert_eq!([&solved["result"], &solved["attacker"]], ["win", "black"]);
    let verified = json(folder.path(), "verify win.proof", 0);
    assert_eq!((&verified["valid"], &verified["line"]), (&Value::Bool(true), &solved["line"]));

    let path = folder.path().join("win.proof");
    let text = fs::read_to_string(&path).unwrap();
    for damaged in [&text[..text.len() / 2], &text.replace("turn black", "turn white")] {
        fs::write(&path, damaged).unwrap();
        assert_eq!(json(folder.path(), "verify win.proof", 1)["valid"], false);
    }
}

#[test]
fn the_main_line_is_drawn_as_numbered_stones() {
    let folder = tempfile::tempdir().unwrap();
    let (status, stdout, _) = run(folder.path(), "solve --size 7 --black b4,c4,d4 --white a1 --turn black");
    assert_eq!(status, 0);
    assert!(stdout.starts_with("win: Black wins by continuous threats\n"), "{stdout}");
    assert!(
        stdout.contains(" 4 O2  X  X  X X1 X3  .\n") && stdout.contains("Main line: e4 a4 f4\n"),
        "{stdout}"
    );
}

#[test]
fn without_a_win_an_old_proof_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.proof");
    fs::write(&path, "kept").unwrap();
    for (options, result) in [("--method vcf", "no-win"), ("--nodes 3", "unknown"), ("--memory 0", "unknown")]
    {
        let solved = json(folder.path(), &format!("solve {WIN} {options} --proof old.proof"), 0);
        assert_eq!((solved["result"].as_str(), solved["line"].as_array()), (Some(result), Some(&Vec::new())));
        assert_eq!(fs::read_to_string(&path).unwrap(), "kept");
    }
}

#[test]
fn bad_input_gets_one_clear_message() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, status, message) in [
        ("solve h8a1i8a2j8a3k8a4l8", 1, "the game is over. Black wins with h8 i8 j8 k8 l8"),
        ("solve h8 --proof missing/win.proof", 1, "cannot write missing/win.proof"),
        ("solve h8 --method quick", 2, "'quick' is not a method"),
        ("verify missing.proof", 1, "missing.proof"),
    ] {
        let (found, stdout, stderr) = run(folder.path(), arguments);
        assert_eq!((found, stdout.as_str()), (status, ""), "{arguments}");
        assert!(stderr.contains(message), "{stderr}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_main_stack_is_enough() {
    let limited = r#"ulimit -s 64; exec "$0" solve h8a1i8a4j9a7j10a10 --size 22 --json"#;
    let output = Command::new("sh").args(["-c", limited, env!("CARGO_BIN_EXE_fivefold")]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(r#""result":"win""#), "{output:?}");
}
