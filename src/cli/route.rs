//! `fivefold route`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;

use super::input::read_text;
use super::output;
use crate::puzzle::{Maze, Piece, shortest_route};

/// Find the shortest route through a maze
///
/// The maze is a text file in which S is the start, G the goal, # a wall and . an open square.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  fivefold route maze.txt\n  fivefold route maze.txt --piece horse --json"
)]
pub struct Args {
    /// The maze's file (- for standard input)
    maze: PathBuf,
    /// How the piece moves
    #[arg(long, ignore_case = true, default_value = "step")]
    piece: Piece,
    /// Print the route as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Route {
    steps: Option<usize>,
    path: Option<Vec<[usize; 2]>>,
}

pub fn run(args: Args) -> Result<()> {
    let text = read_text(&args.maze, |start| Ok(Maze::check_start(start)?))?;
    let maze = Maze::parse(&text).with_context(|| args.maze.display().to_string())?;
    let route = shortest_route(&maze, args.piece);
    let steps = route.as_ref().map(|route| route.len() - 1);
    if args.json {
        let path = route.map(|route| route.iter().map(|square| [square.x, square.y]).collect());
        output::print(serde_json::to_string(&Route { steps, path })?)?;
    } else if let Some((route, steps)) = route.zip(steps) {
        output::print(format_args!(
            "{}{steps} step{}",
            maze.draw(&route),
            if steps == 1 { "" } else { "s" }
        ))?;
    } else {
        output::print("There is no route from S to G.")?;
    }
    Ok(())
}
