//! The scripts that complete commands in shells.

use std::io;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;

fn completions(shell: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fivefold"));
    command.args(["completions", shell]);
    command
}

fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().stderr("").get_output().stdout.clone()).unwrap()
}

#[test]
fn every_shell_learns_the_options_of_nested_commands() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(stdout(&mut completions(shell)).contains("main-games"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_an_option() {
    let script = r#"eval "$("$0" completions bash)"
        COMP_WORDS=(fivefold queens count --uni) COMP_CWORD=3
        _fivefold fivefold --uni count
        echo "${COMPREPLY[@]}""#;
    let mut bash = Command::new("bash");
    assert_eq!(stdout(bash.args(["-c", script, env!("CARGO_BIN_EXE_fivefold")])), "--unique\n");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (_, writer) = io::pipe().unwrap();
    completions("bash").stdout(writer).assert().success().stderr("");
}
