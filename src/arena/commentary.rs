//! The score, depth and nodes in what engines print while they think.
//!
//! UCI has words for them. Gomocup has none, but engines agree on a keyword and then a value, among their own punctuation.

use crate::record::{ReportedScore, SearchNote};

/// Updates `note` with what a `line` says of the best move.
pub fn hear(note: &mut SearchNote, line: &str) {
    let line = line.to_ascii_lowercase();
    let words = line.split(|c: char| c.is_whitespace() || "|:=,".contains(c)).filter(|word| !word.is_empty());
    // What follows these is moves or free text.
    let words: Vec<&str> = words.take_while(|word| !["pv", "string"].contains(word)).collect();
    let is_lesser_line = words.windows(2).any(|pair| pair[0] == "multipv" && pair[1] != "1");
    if is_lesser_line || !matches!(words.first(), Some(&("message" | "info"))) {
        return;
    }
    for (index, &keyword) in words.iter().enumerate() {
        match (keyword, &words[index + 1..]) {
            ("score", ["mate", moves, ..]) => note.score = mate(moves).or(note.score),
            ("score", ["cp", points, ..]) | ("score" | "ev" | "eval" | "evaluation", [points, ..]) => {
                // PentaZen writes `+v7` for `+M7`.
                note.score = points.replace('v', "m").parse().ok().or(note.score);
            }
            // A second number, as in `12-20`, is the longest line.
            ("dep" | "depth", [depth, ..]) => {
                note.depth =
                    depth.split(['-', '/']).next().and_then(|depth| depth.parse().ok()).or(note.depth);
            }
            ("n" | "nd" | "node" | "nodes", [nodes, ..]) => note.nodes = count(nodes).or(note.nodes),
            _ => {}
        }
    }
}

/// UCI counts the winner's moves.
fn mate(moves: &str) -> Option<ReportedScore> {
    let moves = moves.parse::<i16>().ok()?;
    let plies = 2 * u32::from(moves.unsigned_abs());
    Some(if moves > 0 { ReportedScore::Win(plies - 1) } else { ReportedScore::Loss(plies) })
}

/// As `1500`, `52k` or `1.5m`.
fn count(text: &str) -> Option<u64> {
    let scaled = |(suffix, unit): (char, f64)| {
        Some((text.strip_suffix(suffix)?.parse::<f64>().ok()? * unit).round() as u64)
    };
    text.parse().ok().or_else(|| [('k', 1e3), ('m', 1e6), ('g', 1e9)].into_iter().find_map(scaled))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(lines: &str) -> String {
        let mut note = SearchNote::default();
        lines.lines().for_each(|line| hear(&mut note, line));
        note.to_string()
    }

    #[test]
    fn each_style_is_read() {
        for (lines, note) in [
            ("MESSAGE depth 9-14 ev -35 n 20000 n/ms 500 tm 40 pv 7,7", "score -35, depth 9, nodes 20000"),
            (
                "MESSAGE Speed 500K | Depth 12-20 | Eval +M7 | Node 52K | Time 100ms",
                "score +M7, depth 12, nodes 52000",
            ),
            ("MESSAGE DEPTH: 6 EVALUATION: -M4 NODE: 1.5M", "score -M4, depth 6, nodes 1500000"),
            ("info depth 5 seldepth 9 multipv 1 score cp 12 nodes 99 pv h8", "score +12, depth 5, nodes 99"),
            ("info depth 3 score mate 2", "score +M3, depth 3"),
            ("info score mate -2", "score -M4"),
            ("MESSAGE dep - ev -v6 nd 60k tm 141", "score -M6, nodes 60000"),
            ("MESSAGE book ev 20", "score +20"),
        ] {
            assert_eq!(heard(lines), note, "{lines}");
        }
    }

    #[test]
    fn the_last_word_on_the_best_move_stands() {
        let lines = "info depth 1 score cp 5 nodes 10\ninfo depth 2 score cp 7\ninfo depth 2 multipv 2 score cp -90\n\
                     info string depth 9\nDEBUG depth 8\nMESSAGE eval unknown, depth too great";
        assert_eq!(heard(lines), "score +7, depth 2, nodes 10");
    }
}
