//! `fivefold bench`.

use std::collections::BTreeSet;

use crate::common::Folder;

/// Any change to how the engine plays changes this. So would a CPU or a platform on which it plays differently.
const SIGNATURE_AT_DEPTH_7: u64 = 12_848;

#[test]
fn the_node_count_is_this_builds_signature() {
    let lines = Folder::new().json_lines("bench --depth 7");
    let (total, positions) = lines.split_last().unwrap();
    assert_eq!(total["nodes"], SIGNATURE_AT_DEPTH_7);
    assert!(total["nodes_per_second"].is_u64());
    let rules: BTreeSet<_> = positions.iter().map(|line| line["rule"].as_str().unwrap()).collect();
    assert_eq!(rules, BTreeSet::from(["caro", "caro-overline", "freestyle", "renju", "standard"]));
}

#[test]
fn wrong_weights_are_refused_by_name() {
    let folder = Folder::new().with("notes.txt", "These are not weights.");
    folder.refuses("bench --weights notes.txt", "notes.txt: this is not a Fivefold weights file");
    folder.refuses("bench --weights missing.weights", "missing.weights");
}
