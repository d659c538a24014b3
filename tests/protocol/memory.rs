//! Limits on memory, from the manager and from the system.

use crate::client::{AN_HOUR, Client, QUIET};
use crate::common::{FIVEFOLD, Finished, Folder, assert_holds};

#[test]
fn the_whole_process_stays_under_max_memory() {
    let mut client = Client::started("INFO max_memory 30000000\nINFO hash_size 4000000\nINFO thread_num 4");
    for rule in [0, 4, 9] {
        client.send(&format!("INFO rule {rule}\nINFO max_node 300000")).board("BOARD", QUIET).expect_move();
        client.send("SOLVE").expect("SOLUTION *");
    }
    client
        .send(&format!("INFO max_node 0\n{AN_HOUR}"))
        .board("BOARD", QUIET)
        .expect_searching()
        .send("STOP")
        .expect_move();
    assert!(client.peak_bytes() < 30_000_000, "{}", client.peak_bytes());
}

/// The standard output of `fivefold`, which must succeed within so many megabytes of address space.
fn within_address_space(megabytes: u64, arguments: &str, input: &str) -> String {
    let script = format!("ulimit -v {}; exec \"$0\" {arguments}", megabytes * 1000);
    let folder = Folder::new();
    let mut shell = folder.program("sh");
    shell.args(["-c", &script, FIVEFOLD]);
    Finished::after_input(shell, input).with_status(0).stdout
}

#[test]
fn threads_and_table_yield_to_a_limit_on_address_space() {
    for (megabytes, threads) in [(1000, 64), (300, 256)] {
        let search = format!("position startpos moves {QUIET}\ngo depth 4\n");
        let options = format!("setoption name Threads value {threads}\nsetoption name Hash value 4096");
        let said = within_address_space(megabytes, "", &format!("uci\n{options}\n{search}{search}"));
        assert_eq!(said.matches("bestmove").count(), 2);
        assert!(said.contains("info depth 4 ") && !said.contains("failed"), "{said}");
    }
}

#[test]
fn commands_use_fewer_threads_under_a_limit_on_address_space() {
    for (arguments, result) in [
        ("analyse b2d3c5e2 --depth 3 --json", "\"best\""),
        ("review h8i9j7j9h9 --depth 2 --json", "\"moves\""),
        ("openings --count 1 --size 7 --nodes 300 --margin 900 --json", "\"openings\""),
        ("queens count 10", "724"),
    ] {
        let said = within_address_space(300, &format!("{arguments} --threads 256"), "");
        assert_holds(&said, result);
    }
}
