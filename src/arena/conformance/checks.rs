//! What an engine is asked to do.

use std::time::Duration;

use super::manager::{Manager, TURN};
use super::positions;
use crate::arena::played_game::Failure;
use crate::arena::player::gomocup::Reply;
use crate::game::Position;
use crate::grid::{Point, Size};

/// The limit in the checks of time and memory.
const LONG_TURN: Duration = Duration::from_secs(2);
/// The protocol gives an engine this long to exit.
const EXIT_TIME: Duration = Duration::from_secs(1);

type Outcome = Result<(), Failure>;

pub struct Check {
    pub name: &'static str,
    pub demand: &'static str,
    pub is_required: bool,
    pub measures_memory: bool,
    pub make: fn(&mut Manager) -> Outcome,
}

const fn required(name: &'static str, demand: &'static str, make: fn(&mut Manager) -> Outcome) -> Check {
    Check { name, demand, is_required: true, measures_memory: false, make }
}

const fn optional(name: &'static str, demand: &'static str, make: fn(&mut Manager) -> Outcome) -> Check {
    Check { is_required: false, ..required(name, demand, make) }
}

/// All the others need the first.
pub const CHECKS: [Check; 24] = [
    required("start", "START gets OK", |manager| manager.start().map(drop)),
    required("about", "ABOUT gets name=\"...\"", about),
    required("begin", "BEGIN gets a legal move", begin),
    required("turn", "each TURN gets a legal move", turns),
    required("empty-board", "BOARD with no stones gets a legal move", empty_board),
    required("board", "BOARD gets a move that the rule allows, and TURN goes on from it", board),
    required("full-board", "a nearly full board gets a legal move", full_board),
    required("block", "a four is blocked", |manager| {
        only_move(manager, positions::four_to_block(manager.trial))
    }),
    required("win", "a five is made", |manager| only_move(manager, positions::five_to_make(manager.trial))),
    required("quiet", "INFO gets no answer, and all other text follows MESSAGE or DEBUG", quiet),
    required("turn-time", "a move keeps to timeout_turn", |manager| {
        in_time(manager, "timeout_turn", LONG_TURN)
    }),
    required("game-time", "a move keeps to time_left", game_time),
    Check { measures_memory: true, ..required("memory", "it keeps to max_memory", memory) },
    required("end", "END makes it exit", end),
    optional("at-once", "timeout_turn 0 gets a move at once", |manager| {
        in_time(manager, "timeout_turn", Duration::ZERO)
    }),
    optional("unknown", "a strange command gets UNKNOWN, and does no harm", unknown),
    optional("stderr", "nothing goes to stderr, which Piskvork reads as an answer", stderr),
    optional("crlf", "lines may end in CR LF", crlf),
    optional("restart", "RESTART begins another game", |manager| second_game(manager, true)),
    optional("second-start", "START begins another game, as c-gomoku-cli needs", |manager| {
        second_game(manager, false)
    }),
    optional("takeback", "TAKEBACK removes a stone", takeback),
    optional("size-20", "it plays on 20x20", |manager| other_size(manager, 20, 20)),
    optional("rectstart", "it plays on an oblong board", |manager| other_size(manager, 16, 11)),
    optional("swap2", "SWAP2BOARD gets three stones", swap2),
];

fn about(manager: &mut Manager) -> Outcome {
    manager.start()?;
    manager.send("ABOUT");
    manager
        .expect("name=\"...\"", manager.reply_timeout, |reply| matches!(reply, Reply::About(_)).then_some(()))
}

fn begin(manager: &mut Manager) -> Outcome {
    let mut position = manager.start()?;
    manager.begin(&mut position).map(drop)
}

fn turns(manager: &mut Manager) -> Outcome {
    let mut position = manager.start()?;
    (0..3).try_for_each(|_| manager.turn(&mut position).map(drop))
}

fn empty_board(manager: &mut Manager) -> Outcome {
    let mut position = manager.start()?;
    manager.board(&mut position).map(drop)
}

fn board(manager: &mut Manager) -> Outcome {
    manager.start()?;
    let mut position = positions::double_three(manager.trial);
    manager.board(&mut position)?;
    manager.turn(&mut position).map(drop)
}

fn full_board(manager: &mut Manager) -> Outcome {
    manager.start()?;
    manager.board(&mut positions::nearly_full(manager.trial)).map(drop)
}

fn only_move(manager: &mut Manager, (mut position, wanted): (Position, Point)) -> Outcome {
    manager.start()?;
    let played = manager.board(&mut position)?;
    if played == wanted { Ok(()) } else { manager.fail(format!("it played {played}, and not {wanted}")) }
}

fn quiet(manager: &mut Manager) -> Outcome {
    let mut position = manager.start()?;
    manager.send("INFO no_such_key 1");
    manager.begin(&mut position)?;
    manager.turn(&mut position)?;
    match manager.stray.take() {
        Some(line) => manager.fail(format!("Piskvork would take \"{line}\" for an answer")),
        None => Ok(()),
    }
}

/// The first move is left out, since an engine may put off part of its start until then.
fn in_time(manager: &mut Manager, key: &str, limit: Duration) -> Outcome {
    manager.start()?;
    let mut position = positions::quiet(manager.trial);
    manager.board(&mut position)?;
    manager.send(&format!("INFO timeout_turn {}", (15 * LONG_TURN).as_millis()));
    manager.send(&format!("INFO {key} {}", limit.as_millis()));
    manager.move_timeout = limit + manager.trial.tolerance;
    manager.turn(&mut position).map(drop)
}

fn game_time(manager: &mut Manager) -> Outcome {
    in_time(manager, "time_left", TURN)
}

fn memory(manager: &mut Manager) -> Outcome {
    manager.start()?;
    manager.send(&format!("INFO timeout_turn {}", LONG_TURN.as_millis()));
    manager.move_timeout += LONG_TURN;
    manager.board(&mut positions::quiet(manager.trial)).map(drop)
}

fn end(manager: &mut Manager) -> Outcome {
    begin(manager)?;
    let timeout = EXIT_TIME.max(manager.trial.tolerance);
    let has_left = manager.process.quit(timeout);
    if has_left { Ok(()) } else { manager.fail(format!("it still runs after {} ms", timeout.as_millis())) }
}

fn unknown(manager: &mut Manager) -> Outcome {
    let mut position = manager.start()?;
    manager.send("NOSUCHCOMMAND");
    manager
        .expect("UNKNOWN", manager.reply_timeout, |reply| matches!(reply, Reply::Unknown(_)).then_some(()))?;
    manager.begin(&mut position).map(drop)
}

fn stderr(manager: &mut Manager) -> Outcome {
    turns(manager)?;
    manager.process.stderr_line().map_or(Ok(()), |line| manager.fail(format!("it wrote \"{line}\"")))
}

fn crlf(manager: &mut Manager) -> Outcome {
    manager.line_end = "\r";
    manager.start()?;
    let mut position = positions::quiet(manager.trial);
    manager.board(&mut position)?;
    manager.turn(&mut position).map(drop)
}

/// Both games start on the same point, so an engine that has kept the old board finds it occupied.
fn second_game(manager: &mut Manager, restarts: bool) -> Outcome {
    let mut first = manager.start()?;
    manager.turn(&mut first)?;
    if restarts {
        manager.expect_ok("RESTART", manager.reply_timeout)?;
        manager.send_settings();
    } else {
        manager.start()?;
    }
    manager.turn(&mut Position::new(first.size(), first.rule())).map(drop)
}

fn takeback(manager: &mut Manager) -> Outcome {
    let mut position = manager.start()?;
    manager.turn(&mut position)?;
    while let Some(stone) = position.undo() {
        manager.expect_ok(&format!("TAKEBACK {}", stone.point), manager.reply_timeout)?;
    }
    manager.turn(&mut position).map(drop)
}

fn other_size(manager: &mut Manager, width: usize, height: usize) -> Outcome {
    let mut position = manager.start_on(Size::new(width, height).expect("the size is in range"))?;
    manager.turn(&mut position).map(drop)
}

fn swap2(manager: &mut Manager) -> Outcome {
    let mut position = manager.start()?;
    manager.stones_after("SWAP2BOARD\nDONE", &mut position, 3).map(drop)
}
