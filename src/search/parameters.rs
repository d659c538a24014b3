//! Every number that shapes the search. Margins are in points of score, and depths in hundredths of a ply.
//!
//! A move's surprise is the negative base-2 logarithm of its probability under the policy, in 64ths of a bit.

use super::depth::Depth;

/// The longest line, forced moves included.
pub const MAX_PLY: usize = 160;
/// The last iteration.
pub const MAX_DEPTH: usize = 63;

/// Half the width of the first window around the last iteration's score.
pub const ASPIRATION_MARGIN: i32 = 30;
/// The first iteration that starts with a narrow window.
pub const ASPIRATION_DEPTH: Depth = Depth(400);

/// What a move costs when it answers an open three.
pub const DEFENCE_COST: Depth = Depth(70);
/// What a move costs when it answers the threat of a four-three.
pub const GUARD_COST: Depth = Depth(85);
/// What the block of a four gives back, so that the exchange costs less than a ply.
pub const BLOCK_REFUND: Depth = Depth(40);

/// How far above beta the estimate must be to end the node: a base, and more for each ply.
pub const FUTILITY_BASE: i32 = 25;
pub const FUTILITY_PER_PLY: i32 = 80;
/// The further margin while a threat is unanswered, when an estimate is least reliable.
pub const FUTILITY_UNDER_THREAT: i32 = 75;
/// How much of the estimate's excess over beta such a node claims, in 128ths.
pub const FUTILITY_TRUST: i32 = 78;
/// How far below alpha the estimate must be for only fours to be tried.
pub const RAZOR_BASE: i32 = 140;
pub const RAZOR_PER_PLY: i32 = 100;
pub const RAZOR_DEPTH: Depth = Depth(400);

/// How many moves are tried, in hundredths: a base, and more for each ply.
pub const MOVE_COUNT_BASE: i32 = 450;
pub const MOVE_COUNT_PER_PLY: i32 = 250;
/// The most surprise in a move that is tried: a base, and more for each ply.
pub const SURPRISE_LIMIT_BASE: i32 = 225;
pub const SURPRISE_LIMIT_PER_PLY: i32 = 50;
/// The root skips moves as a node this much deeper would. That matters only in the first iterations.
pub const ROOT_SLACK: Depth = Depth(200);

/// The reduction for each doubling of depth and of the move's number.
pub const LATE_MOVE_REDUCTION: Depth = Depth(25);
/// The reduction for each bit of surprise beyond what is ordinary.
pub const SURPRISE_REDUCTION: Depth = Depth(68);
pub const ORDINARY_SURPRISE: i32 = 150;
/// The reduction when the estimate is far below alpha, and the relief when it is far above.
pub const SHORTFALL_REDUCTION: Depth = Depth(130);
pub const LARGEST_SHORTFALL: i32 = 256;
/// Moves are reduced less on the principal variation, and more where a cut-off is expected.
pub const PRINCIPAL_RELIEF: Depth = Depth(45);
pub const CUT_NODE_REDUCTION: Depth = Depth(60);
/// The depth given up at a node that the table has no move for, and the depth above which that applies.
pub const UNKNOWN_NODE_REDUCTION: Depth = Depth(60);
pub const UNKNOWN_NODE_DEPTH: Depth = Depth(300);
/// The same for the later moves of a node, each time that one raises alpha.
pub const RAISED_ALPHA_REDUCTION: Depth = Depth(50);
pub const RAISED_ALPHA_DEPTH: Depth = Depth(200);
/// A table entry is kept, and not replaced by one for the same position, if it is this much deeper.
pub const KEPT_ENTRY_LEAD: Depth = Depth(150);

/// The least depth at which the table's move is tested for being the only good one.
pub const SINGULAR_DEPTH: Depth = Depth(700);
/// How much shallower the table's entry may be for that test.
pub const SINGULAR_SLACK: Depth = Depth(300);
pub const SINGULAR_MARGIN_PER_PLY: i32 = 8;
pub const SINGULAR_EXTENSION: Depth = Depth(100);

/// The least depth at which threads share out a node's moves. Below it, a claim would cost more than it saves.
pub const CLAIMED_DEPTH: Depth = Depth(300);

/// The most fours in a row that are tried at the horizon.
pub const QUIESCENCE_FOURS: i32 = 12;

/// What the policy's logit gains at most from a move's history, and from being this ply's last cut-off.
pub const HISTORY_LOGIT: i32 = 190;
pub const KILLER_LOGIT: i32 = 40;
/// How much of the history's range one cut-off earns for each ply of depth, in thousandths.
pub const HISTORY_STEP: i32 = 20;

/// How much of what is learned about the last move, and the one before, corrects an estimate, in 128ths.
pub const CORRECTION_SHARES: [i32; 2] = [48, 40];
/// The largest error of an estimate that is learned from, in points.
pub const LARGEST_ERROR: i32 = 200;
