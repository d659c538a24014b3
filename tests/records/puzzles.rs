//! Routes and the knight's tour.

use std::collections::BTreeSet;

use fivefold::puzzle::{Maze, Piece, knights_tour, shortest_route};
use rand::Rng;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_board_has_a_tour_but_three() {
    for side in 1..=26 {
        let tour = knights_tour(side);
        assert_eq!(tour.is_none(), (2..=4).contains(&side));
        let Some(tour) = tour else { continue };
        assert!(tour.array_windows().all(|[a, b]| a.x.abs_diff(b.x) * a.y.abs_diff(b.y) == 2));
        let visited: BTreeSet<_> = tour.iter().map(|square| (square.x, square.y)).collect();
        assert!(
            tour.len() == side * side
                && visited.into_iter().eq((0..side * side).map(|n| (n / side, n % side)))
        );
    }
}

fn can_move(piece: Piece, rows: &[Vec<u8>], (x, y): (usize, usize), (to_x, to_y): (usize, usize)) -> bool {
    let leg = match (x.abs_diff(to_x), y.abs_diff(to_y)) {
        (0, 1) | (1, 0) => return piece == Piece::Step && rows[to_y][to_x] != b'#',
        (2, 1) => rows[y][x.midpoint(to_x)],
        (1, 2) => rows[y.midpoint(to_y)][x],
        _ => return false,
    };
    rows[to_y][to_x] != b'#' && (piece == Piece::Knight || piece == Piece::Horse && leg != b'#')
}

#[test]
fn routes_are_legal_and_as_short_as_a_naive_search_finds() {
    let mut random = random(5);
    for _ in 0..200 {
        let (width, height) = (random.random_range(2..8), random.random_range(1..8));
        let mut square = || if random.random_bool(0.25) { b'#' } else { b'.' };
        let mut rows: Vec<Vec<u8>> = (0..height).map(|_| (0..width).map(|_| square()).collect()).collect();
        let goal = (width - 1, height - 1);
        (rows[0][0], rows[goal.1][goal.0]) = (b'S', b'G');
        let maze = Maze::parse(std::str::from_utf8(&rows.join(&b'\n')).unwrap()).unwrap();
        for piece in [Piece::Step, Piece::Knight, Piece::Horse] {
            let all = || (0..width * height).map(|n| (n % width, n / width));
            let spread = |reached: &Vec<_>| {
                Some(
                    all()
                        .filter(|&to| reached.iter().any(|&from| can_move(piece, &rows, from, to)))
                        .collect(),
                )
            };
            let mut waves = std::iter::successors(Some(vec![(0, 0)]), spread).take(width * height);
            let route = shortest_route(&maze, piece);
            assert_eq!(
                route.as_ref().map(|route| route.len() - 1),
                waves.position(|wave| wave.contains(&goal))
            );
            assert!(route.unwrap_or_default().array_windows().all(|[a, b]| can_move(
                piece,
                &rows,
                (a.x, a.y),
                (b.x, b.y)
            )));
        }
    }
}

#[test]
fn mazes_as_people_type_them() {
    for maze in ["S#G\n.#.\n...\n", "\u{feff}\r\n  s # g \r\n\r\n  . # .\r\n  . . ."] {
        assert_eq!(Folder::new().with("maze", maze).run("route maze").stdout, "S#G\n*#*\n***\n6 steps\n");
    }
    assert_eq!(
        Folder::new().with("maze", "S# G\n # #\n  \n##").run("route maze").stdout,
        "S#*G\n*#*#\n*** \n##  \n7 steps\n"
    );
    let faults =
        [("S.\n.", "line 2 has 1"), ("SG\n.x", "line 2: 'x'"), ("SG\n.G", "line 2: there is a second G")];
    for (maze, message) in faults.into_iter().chain([("", "the maze has no S")]) {
        Folder::new().with("maze", maze).refuses("route maze", &format!("maze: {message}"));
    }
}

#[test]
fn none_is_an_answer() {
    let folder = Folder::new().with("maze", "S#.\n#.G");
    assert_eq!(folder.json("route maze --piece knight"), json!({"steps": 1, "path": [[0, 0], [2, 1]]}));
    assert_eq!(folder.json("route maze --piece horse"), json!({"steps": null, "path": null}));
    assert_eq!(folder.json("tour 4")["path"], Value::Null);
    assert_holds(&folder.run("tour 3").stdout, "There is no knight's tour");
    assert_eq!(folder.json("tour 26")["path"].as_array().unwrap().len(), 676);
}
