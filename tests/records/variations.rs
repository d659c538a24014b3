//! Walking a record's tree.

use fivefold::game::Colour;
use fivefold::grid::Point;

use crate::support::*;

const TREE: &str = "(;AB[aa]PL[B];B[hh](;W[];B[ji]C[end])(;W[hg];B[gg])(;W[ig]))";

#[test]
fn nodes_show_all_that_they_hold() {
    let record = clean(TREE);
    assert_eq!(record.root().setup(), [(Point::new(0, 0), Some(Colour::Black))]);
    let replies: Vec<_> = record.root().children().flat_map(|node| node.children()).collect();
    assert_eq!(replies.iter().map(|node| node.pass()).collect::<Vec<_>>(), [Some(Colour::White), None, None]);
    assert_eq!(replies[0].children().next().unwrap().notes().comment, "end");
}

#[test]
fn a_walk_gives_the_position_before_each_move_and_can_skip_a_branch() {
    let record = clean(TREE);
    let mut seen = Vec::new();
    record.walk(|visit| {
        let Some(name) = visit.node.stone().map(|stone| record.size().name(stone.point)) else { return true };
        seen.push(format!("{name} {} {} {}", visit.ply, visit.position.stones().len(), visit.is_main_line));
        name != "h9"
    });
    assert_eq!(seen, ["h8 0 1 true", "j7 2 2 true", "h9 1 2 false", "i9 1 2 false"]);
}
