//! The numbers that decide what is searched, and how deep. Margins are in points of score, and depths in hundredths of a ply.
//!
//! A move's surprise is the negative base-2 logarithm of its probability under the policy, in 64ths of a bit.
//! The policy favours moves that are costly to overlook, so a surprising move may be good, but is seldom much better.

use super::depth::Depth;
use super::tunable::tunable;

/// The longest line, forced moves included.
pub const MAX_PLY: usize = 160;
/// The last iteration.
pub const MAX_DEPTH: usize = 63;
/// Once a result is forced, at least this many more iterations look for a quicker win or a longer defence.
pub const ITERATIONS_AFTER_DECISION: usize = 3;
/// The look for a quicker win goes on to this depth for each ply of the win, since most moves are reduced.
pub const SHORTENING_DEPTH_PER_PLY: usize = 4;
/// In a game, it ends after one part in this many of the move's limit.
pub const SHORTENING_SHARE: u32 = 4;
/// How many of a node's failed moves go into the history.
pub const REMEMBERED_FAILURES: usize = 16;

tunable! {
    /// Half the width of the first window around the last iteration's score.
    ASPIRATION_MARGIN: i32 = 22;
    /// The first iteration that starts with a narrow window.
    ASPIRATION_DEPTH: Depth = 400;
    /// A fall in score of this much makes the clock as generous as a change of move does.
    ALARMING_FALL: i32 = 120;

    /// What a move costs when it answers an open three.
    DEFENCE_COST: Depth = 60;
    /// What a move costs when it answers the threat of a four-three.
    GUARD_COST: Depth = 85;
    /// What the block of a four gives back, so that the exchange costs less than a ply.
    BLOCK_REFUND: Depth = 36;
    /// What an open three gives back.
    THREE_REFUND: Depth = 15;
    /// How far past the horizon a threat must still be answered.
    DEFENCE_REACH: Depth = 65;
    /// What a four, and an open three, add to a line's score.
    FOUR_BONUS: i32 = 12;
    THREE_BONUS: i32 = 6;

    /// What is taken off each swing, in 32nds of a bit. Swings grow with the nodes of the labels that taught them.
    SWING_DISCOUNT: i32 = 13;
    /// How far below and above the usual swing the search then trusts the value's uncertainty.
    NARROWEST_SWING: i32 = 96;
    WIDEST_SWING: i32 = 40;
    /// Margins grow as this power of the swing, in 128ths.
    SWING_SHARE: i32 = 80;
    /// What a value gains from the usual rise, and loses from the usual fall.
    RISE_POINTS: i32 = 28;
    FALL_POINTS: i32 = 16;
    /// What it loses while a threat is unanswered.
    THREAT_POINTS: i32 = 35;
    /// What a node gains for each doubling of its rise, and of its fall.
    RISE_EXTENSION: Depth = 12;
    FALL_EXTENSION: Depth = 11;
    /// What it loses if its estimate is far above beta, though not far enough to end it.
    LEAD_REDUCTION: Depth = 75;
    LARGEST_LEAD: i32 = 256;

    /// How far above beta the estimate must be to end the node: a base, and more for each ply and for their square.
    FUTILITY_BASE: i32 = 5;
    FUTILITY_PER_PLY: i32 = 53;
    FUTILITY_PER_PLY_SQUARED: i32 = 4;
    /// The further margin while a threat is unanswered, when an estimate is least reliable.
    FUTILITY_UNDER_THREAT: i32 = 150;
    /// How much of the estimate's excess over beta such a node claims, in 128ths.
    FUTILITY_TRUST: i32 = 68;
    /// A node that beats beta keeps half of its excess at this depth, and more above it.
    HALF_TRUSTED_DEPTH: Depth = 150;
    /// How far below alpha the estimate must be for only fours to be tried.
    RAZOR_BASE: i32 = 165;
    RAZOR_PER_PLY: i32 = 115;
    RAZOR_DEPTH: Depth = 400;

    /// How many moves are tried, in hundredths: a base, and more for each ply.
    MOVE_COUNT_BASE: i32 = 200;
    MOVE_COUNT_PER_PLY: i32 = 280;
    /// The most surprise in a move that is tried: a base, and more for each ply.
    SURPRISE_LIMIT_BASE: i32 = 200;
    SURPRISE_LIMIT_PER_PLY: i32 = 40;
    /// How much less surprise is allowed when the estimate is far below alpha, and how much more when it is far above.
    SHORTFALL_SURPRISE: i32 = 80;
    /// How much more is allowed on the principal variation.
    PRINCIPAL_SURPRISE: i32 = 40;
    /// The root skips moves as a node this much deeper would. That matters only in the first iterations.
    ROOT_SLACK: Depth = 200;

    /// The reduction for each doubling of depth and of the move's number.
    LATE_MOVE_REDUCTION: Depth = 18;
    /// The reduction for each bit of surprise beyond what is ordinary.
    SURPRISE_REDUCTION: Depth = 78;
    ORDINARY_SURPRISE: i32 = 150;
    /// The reduction when the estimate is far below alpha, and the relief when it is far above.
    SHORTFALL_REDUCTION: Depth = 210;
    LARGEST_SHORTFALL: i32 = 256;
    /// Moves are reduced less on the principal variation, and more where a cut-off is expected.
    PRINCIPAL_RELIEF: Depth = 45;
    CUT_NODE_REDUCTION: Depth = 78;
    /// They are also reduced less when they answer a threat, where there are few and one oversight loses.
    DEFENCE_RELIEF: Depth = 70;
    /// The reduction for a four that builds nothing, and so mostly puts off what is to come.
    IDLE_FOUR_REDUCTION: Depth = 90;
    /// The relief when the mover's value has risen far since its last turn, and the reduction when it has fallen.
    TREND_RELIEF: Depth = 40;
    LARGEST_TREND: i32 = 128;
    /// The relief for each doubling of the opponent's fall after the move.
    FALL_RELIEF: Depth = 25;
    /// How far below alpha a reduced move may score and still be searched in full: a base, and more for each ply lost.
    LENIENCY_BASE: i32 = 6;
    LENIENCY_PER_PLY: i32 = 6;
    /// What a ply adds besides for a four or an open three, and on the principal variation.
    FORCING_LENIENCY: i32 = 10;
    PRINCIPAL_LENIENCY: i32 = 12;
    /// The most lost depth that counts.
    LENIENCY_DEPTH: Depth = 400;
    /// The depth given up at a node that the table has no move for, and the depth above which that applies.
    UNKNOWN_NODE_REDUCTION: Depth = 60;
    UNKNOWN_NODE_DEPTH: Depth = 300;
    /// The same for the later moves of a node, each time that one raises alpha.
    RAISED_ALPHA_REDUCTION: Depth = 35;
    RAISED_ALPHA_DEPTH: Depth = 200;
    /// A reduced move that beats alpha by more than the usual lead is searched again deeper, and otherwise less deep.
    USUAL_LEAD: i32 = 32;
    LEAD_EXTENSION: Depth = 20;
    /// A table entry answers for a search that is this much deeper than its own was.
    ENTRY_SLACK: Depth = 45;
    /// A table entry is kept, and not replaced by one for the same position, if it is this much deeper.
    KEPT_ENTRY_LEAD: Depth = 150;

    /// The least depth at which the table's move is tested for being the only good one.
    SINGULAR_DEPTH: Depth = 1400;
    /// How much shallower the table's entry may be for that test.
    SINGULAR_SLACK: Depth = 300;
    SINGULAR_MARGIN_PER_PLY: i32 = 9;
    SINGULAR_EXTENSION: Depth = 85;

    /// The least depth at which threads share out a node's moves. Below it, a claim would cost more than it saves.
    CLAIMED_DEPTH: Depth = 300;

    /// The most fours in a row that are tried at the horizon.
    QUIESCENCE_FOURS: i32 = 12;
    /// The least depth at which a node that falls short looks for such a win too.
    FOURS_DEPTH: Depth = 300;

    /// How much of the policy's logit counts, in 128ths.
    POLICY_SHARE: i32 = 110;
    /// What a move's logit gains at most from its history: on its cell, as a reply, and with its shape.
    CELL_LOGIT: i32 = 220;
    REPLY_LOGIT: i32 = 80;
    SHAPE_LOGIT: i32 = 90;
    /// The same from the opponent's history on the cell, since a point that is good for one side is good to take away.
    OPPOSING_CELL_LOGIT: i32 = 38;
    /// What it gains from being the last cut-off at this ply, and the last in answer to the same move.
    KILLER_LOGIT: i32 = 42;
    COUNTER_LOGIT: i32 = 22;
    /// What a cut-off adds to a merit for each ply of depth, in 1024ths of its range. One by the first move is less news.
    FIRST_CUTOFF_REWARD: i32 = 12;
    LATE_CUTOFF_REWARD: i32 = 40;
    /// The same for the move of a table entry that settles a node.
    RECALLED_CUTOFF_REWARD: i32 = 12;
    /// What a move loses likewise when a later one causes the cut-off, and when none raises alpha.
    PASSED_OVER_PENALTY: i32 = 29;
    FAIL_LOW_PENALTY: i32 = 6;
    /// How much of the change in value that a move brings goes to its cell's merit, in 128ths.
    GAIN_REWARD: i32 = 16;
    /// Most moves that are tried lower the value, so a loss of this much earns nothing and costs nothing.
    USUAL_LOSS: i32 = 60;
    LARGEST_GAIN: i32 = 200;
    /// A context is met less often than a cell, so it learns this much faster, in hundredths.
    CONTEXT_PACE: i32 = 240;
    /// How much of a cell's merit the next search inherits, in 128ths. It inherits a context's merit whole.
    INHERITED_CELL_SHARE: i32 = 32;

    /// How much of what is learned about the last move, and the one before, corrects an estimate, in 128ths.
    LAST_CORRECTION_SHARE: i32 = 74;
    EARLIER_CORRECTION_SHARE: i32 = 62;
    /// The largest error of an estimate that is learned from, in points.
    LARGEST_ERROR: i32 = 200;
}
