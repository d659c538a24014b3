//! The examples in protocol.md.

use crate::client::Client;

#[test]
fn every_example_is_true() {
    let examples: Vec<&str> = include_str!("../../protocol.md").split("```dialogue").skip(1).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let mut client = Client::new();
        for line in example.lines().skip(1).take_while(|&line| line != "```") {
            if let Some(command) = line.strip_prefix("> ") {
                client.send(command);
            } else {
                client.expect(line);
            }
        }
        client.close().expect_exit();
    }
}
