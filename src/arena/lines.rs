//! Cuts whatever an engine writes into short lines of text.

use std::io::{ErrorKind, Read};

/// The rest of a longer line is dropped.
const LONGEST_LINE: usize = 4096;
const CHUNK_BYTES: usize = 16 * 1024;
const EXCERPT_CHARS: usize = 200;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Hands each line that is not blank to `accept`, until the stream ends or `accept` returns false.
///
/// Gomocup lets a line end in CR, LF or both.
pub fn read(mut stream: impl Read, mut accept: impl FnMut(&str) -> bool) {
    let mut deliver = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        let line = text.trim_matches(|c: char| c.is_whitespace() || c == BYTE_ORDER_MARK);
        line.is_empty() || accept(line)
    };
    let (mut chunk, mut line) = ([0; CHUNK_BYTES], Vec::new());
    loop {
        let length = match stream.read(&mut chunk) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => break,
            Ok(length) => length,
        };
        for piece in chunk[..length].split_inclusive(is_line_end) {
            line.extend_from_slice(&piece[..piece.len().min(LONGEST_LINE - line.len())]);
            if piece.last().is_some_and(is_line_end) {
                if !deliver(&line) {
                    return;
                }
                line.clear();
            }
        }
    }
    deliver(&line);
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// The start of an engine's text, without the control characters that would act on a terminal.
pub fn excerpt(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(EXCERPT_CHARS).collect()
}

/// Is it a point in some notation, like `(6, 8)`, `h8` or `move 6 8`?
pub fn looks_like_move(line: &str) -> bool {
    let runs = |is_part: fn(char) -> bool| line.split(move |c| !is_part(c)).filter(|run| !run.is_empty());
    let letters = runs(char::is_alphabetic).filter(|run| run.len() == 1).count();
    let words = runs(char::is_alphabetic).count() - letters;
    words <= 1 && matches!((runs(|c| c.is_ascii_digit()).count(), letters), (1, 1) | (2..=3, _))
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    fn lines(stream: impl Read) -> Vec<String> {
        let mut lines = Vec::new();
        read(stream, |line| {
            lines.push(line.to_owned());
            true
        });
        lines
    }

    #[test]
    fn every_line_end_is_understood() {
        let stream = b"\xef\xbb\xbfOK\r\n\n7,".chain(&b"7 \r\xff\n8,8"[..]);
        assert_eq!(lines(stream), ["OK", "7,7", "\u{fffd}", "8,8"]);
    }

    #[test]
    fn a_move_in_another_notation_is_told_from_chatter() {
        for line in ["(6, 8)", "6 8", "h8", "move h8", "x=6 y=8", "6,8,1", "[6; 8]"] {
            assert!(looks_like_move(line), "{line}");
        }
        for line in ["", "thinking", "depth 5", "depth 5 eval 30", "1,000,000 positions loaded"] {
            assert!(!looks_like_move(line), "{line}");
        }
    }

    #[test]
    fn a_long_line_is_cut_and_the_next_is_whole() {
        let stream = io::repeat(b'x').take(1 << 20).chain(&b"1,1\n7,7\n"[..]);
        assert_eq!(lines(stream), ["x".repeat(LONGEST_LINE), "7,7".into()]);
    }
}
