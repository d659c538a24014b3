//! The scripts that complete commands in shells.

mod common;

use std::io;

use common::{Finished, Folder, assert_holds};

#[test]
fn every_shell_learns_the_options_of_nested_commands() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert_holds(&Folder::for_subcommand("completions").run(shell).stdout, "main-games");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_an_option() {
    let script = r#"eval "$("$0" completions bash)"
        COMP_WORDS=(fivefold queens count --uni) COMP_CWORD=3
        _fivefold fivefold --uni count
        echo "${COMPREPLY[@]}""#;
    let folder = Folder::new();
    let mut bash = folder.program("bash");
    bash.args(["-c", script, common::FIVEFOLD]);
    assert_eq!(Finished::of(bash).with_status(0).stdout, "--unique\n");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (_, writer) = io::pipe().unwrap();
    let folder = Folder::new();
    let mut command = folder.command("completions bash");
    command.stdout(writer);
    assert_eq!(Finished::of(command).with_status(0).stderr, "");
}
