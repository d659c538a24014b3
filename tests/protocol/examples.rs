//! The examples in protocol.md.

use crate::client::Client;

#[test]
fn every_example_is_true() {
    let examples: Vec<&str> = include_str!("../../protocol.md").split("```dialogue").skip(1).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let mut client = Client::new();
        let mut lines = example.lines().skip(1).take_while(|&line| line != "```");
        while let Some(line) = lines.next() {
            if let Some(command) = line.strip_prefix("> ") {
                client.send(command);
            } else if line == "..." {
                let next = lines.next().unwrap();
                while client.expect("*") != next {}
            } else {
                client.expect(line);
            }
        }
        client.close().expect_exit();
    }
}
