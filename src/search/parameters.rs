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
/// The search for a quicker win goes on to this depth for each ply of the win, since most moves are reduced.
pub const SHORTENING_DEPTH_PER_PLY: usize = 4;
/// In a game, it ends after one part in this many of the move's limit.
pub const SHORTENING_SHARE: u32 = 4;

tunable! {
    // Aspiration windows and time management
    /// Half the width of the first window around the last iteration's score.
    ASPIRATION_MARGIN: i32 = 22;
    /// The first iteration that uses an aspiration window.
    ASPIRATION_DEPTH: Depth = 400;
    /// A fall in score of this much extends the soft time limit as far as a change of best move does.
    FALLING_SCORE_MARGIN: i32 = 120;

    // Fractional extensions. An ordinary move costs one ply.
    /// The cost of a defence against an open three.
    DEFENCE_COST: Depth = 60;
    /// The cost of a defence against the threat of a four-three.
    FOUR_THREE_DEFENCE_COST: Depth = 85;
    /// The depth that a forced block gives back, so that a four and its block cost less than a ply.
    BLOCK_REFUND: Depth = 36;
    /// How much less an open three costs.
    THREE_REFUND: Depth = 15;
    /// How far past the horizon a side under threat may not stand pat.
    DEFENCE_REACH: Depth = 65;
    /// The initiative bonus that a four, and an open three, add to a line's score.
    FOUR_BONUS: i32 = 12;
    THREE_BONUS: i32 = 6;

    // The eval's uncertainty; see `risk`
    /// What is taken off each swing, in 32nds of a bit. Training labels from more nodes give wider swings.
    SWING_DISCOUNT: i32 = 13;
    /// A swing is then clamped to this far below and above the usual one.
    NARROWEST_SWING: i32 = 96;
    WIDEST_SWING: i32 = 40;
    /// Margins grow as this power of the swing, in 128ths.
    SWING_SHARE: i32 = 80;
    /// What the eval gains from the usual rise, and loses from the usual fall.
    RISE_POINTS: i32 = 28;
    FALL_POINTS: i32 = 16;
    /// What the eval loses while the side to move is under threat.
    THREAT_POINTS: i32 = 35;
    /// The extension of a node for each doubling of its rise, and of its fall.
    RISE_EXTENSION: Depth = 12;
    FALL_EXTENSION: Depth = 11;
    /// The reduction of a node whose eval is `LARGEST_LEAD` or more above beta. A smaller lead gets its share.
    LEAD_REDUCTION: Depth = 75;
    LARGEST_LEAD: i32 = 256;

    // Reverse futility pruning (RFP) and razoring
    /// The RFP margin: a base, and terms in the depth and its square.
    FUTILITY_BASE: i32 = 5;
    FUTILITY_PER_PLY: i32 = 53;
    FUTILITY_PER_PLY_SQUARED: i32 = 4;
    /// The further margin under a threat, where the eval is least reliable.
    FUTILITY_UNDER_THREAT: i32 = 150;
    /// How much of the eval's excess over beta RFP returns, in 128ths.
    FUTILITY_TRUST: i32 = 68;
    /// The depth at which a fail-high score keeps half of its excess over beta. A deeper one keeps more.
    FAIL_HIGH_HALF_DEPTH: Depth = 150;
    /// The razoring margin, and the depth below which it applies.
    RAZOR_BASE: i32 = 165;
    RAZOR_PER_PLY: i32 = 115;
    RAZOR_DEPTH: Depth = 400;

    // Late move pruning (LMP)
    /// How many moves are tried, in hundredths: a base, and more for each ply.
    MOVE_COUNT_BASE: i32 = 200;
    MOVE_COUNT_PER_PLY: i32 = 280;
    /// The most surprise in a move that is tried: a base, and more for each ply.
    SURPRISE_LIMIT_BASE: i32 = 200;
    SURPRISE_LIMIT_PER_PLY: i32 = 40;
    /// How much less surprise is allowed when the eval is far below alpha, and how much more when it is far above.
    SHORTFALL_SURPRISE: i32 = 80;
    /// How much more surprise is allowed in a PV node.
    PV_SURPRISE: i32 = 40;
    /// The root prunes moves as a node this much deeper would. That matters only in the first iterations.
    ROOT_SLACK: Depth = 200;

    // Late move reductions (LMR). A relief is taken off the reduction.
    /// The factor of log2(depth) * log2(move number).
    LATE_MOVE_REDUCTION: Depth = 18;
    /// The reduction for each bit of surprise beyond `ORDINARY_SURPRISE`.
    SURPRISE_REDUCTION: Depth = 78;
    ORDINARY_SURPRISE: i32 = 150;
    /// The reduction when the eval is `LARGEST_SHORTFALL` below alpha, and the relief when it is as far above.
    SHORTFALL_REDUCTION: Depth = 210;
    LARGEST_SHORTFALL: i32 = 256;
    /// The relief in a PV node, and the reduction in a cut node.
    PV_RELIEF: Depth = 45;
    CUT_NODE_REDUCTION: Depth = 78;
    /// The relief for defences, which are few, and where one oversight loses.
    DEFENCE_RELIEF: Depth = 70;
    /// The reduction for a four that makes nothing else, which mostly just pushes trouble past the horizon.
    IDLE_FOUR_REDUCTION: Depth = 90;
    /// The relief when the static eval has improved by `LARGEST_IMPROVEMENT`, and the reduction when it has fallen as far.
    IMPROVING_RELIEF: Depth = 40;
    LARGEST_IMPROVEMENT: i32 = 128;
    /// The relief for each doubling of the opponent's fall after the move.
    FALL_RELIEF: Depth = 25;
    /// A reduced move is re-searched if it scores within this margin of alpha: a base, and more for each ply of reduction.
    RESEARCH_MARGIN_BASE: i32 = 6;
    RESEARCH_MARGIN_PER_PLY: i32 = 6;
    /// The further margin for each ply, for a four or an open three, and in a PV node.
    FORCING_RESEARCH_MARGIN: i32 = 10;
    PV_RESEARCH_MARGIN: i32 = 12;
    /// The largest reduction that counts towards that margin.
    RESEARCH_MARGIN_DEPTH: Depth = 400;
    /// A re-search is deeper if the reduced search beat alpha by more than this margin, and otherwise shallower.
    DO_DEEPER_MARGIN: i32 = 32;
    DO_DEEPER_EXTENSION: Depth = 20;
    /// Internal iterative reduction (IIR) of a node without a TT move, and the depth above which it applies.
    IIR_REDUCTION: Depth = 60;
    IIR_DEPTH: Depth = 300;
    /// The reduction of a node's remaining moves each time that one raises alpha, and the depth above which it applies.
    RAISED_ALPHA_REDUCTION: Depth = 35;
    RAISED_ALPHA_DEPTH: Depth = 200;

    // The transposition table
    /// An entry gives a cutoff even if it is this much too shallow.
    TT_CUTOFF_SLACK: Depth = 45;
    /// An entry is replaced by one for the same position, unless it is deeper by more than this.
    TT_REPLACE_MARGIN: Depth = 150;

    // Singular extension
    /// The least depth at which the TT move is tested for being singular.
    SINGULAR_DEPTH: Depth = 1400;
    /// How much shallower than the node its entry may be.
    SINGULAR_SLACK: Depth = 300;
    /// How far below the TT score all other moves must fail low, for each ply, and the extension if they do.
    SINGULAR_MARGIN_PER_PLY: i32 = 9;
    SINGULAR_EXTENSION: Depth = 85;

    // Threads
    /// The least depth at which threads defer each other's moves. Below it, the marking costs more than it saves.
    ABDADA_DEPTH: Depth = 300;

    // VCF
    /// The most fours in a row that the quiescence search tries.
    QUIESCENCE_FOURS: i32 = 12;
    /// The least depth at which a non-PV node that fails low runs that search too.
    FOURS_DEPTH: Depth = 300;

    // Move ordering
    /// The weights of the policy's logit and of move history's, in 128ths.
    POLICY_SHARE: i32 = 110;
    HISTORY_SHARE: i32 = 128;
    /// How much of the change that history makes to all moves alike is taken out of their surprise, in 128ths.
    HISTORY_NORMALISED: i32 = 64;

    // Move history. Rates, decays and what is kept are in 1024ths.
    /// The rates for a move's cell alone, with its patterns, after the last move's surroundings, and beside each favourite.
    MAIN_HISTORY_RATE: i32 = 110;
    PATTERN_HISTORY_RATE: i32 = 340;
    CONTINUATION_RATE: i32 = 340;
    FAVOURITE_HISTORY_RATE: i32 = 370;
    /// The depth from which a search earns the whole rate, and the share that a node with a TT move earns, in 128ths.
    HISTORY_DEPTH: Depth = 300;
    TT_NODE_SHARE: i32 = 80;
    /// The pull of a term towards zero, and how much of it the next search keeps.
    HISTORY_DECAY: i32 = 37;
    HISTORY_KEPT: i32 = 920;
    /// What 128 points of lead over alpha add to the logit of any move's success, and the most that they add.
    LEAD_LOGIT: i32 = 90;
    LARGEST_LEAD_LOGIT: i32 = 315;

    // Correction history, in the same units
    /// The rate for each kind of context.
    TURN_CORRECTION_RATE: i32 = 14;
    RECENT_CELL_RATE: i32 = 20;
    RECENT_SURROUNDINGS_RATE: i32 = 127;
    FAVOURITE_CORRECTION_RATE: i32 = 92;
    BEST_SURROUNDINGS_RATE: i32 = 176;
    /// As for move history.
    CORRECTION_DEPTH: Depth = 120;
    CORRECTION_DECAY: i32 = 1200;
    CORRECTION_KEPT: i32 = 920;
    /// The largest error of the static eval that an update counts, in points.
    CORRECTION_LIMIT: i32 = 200;
}
