//! Turns any bytes into lines of text, in bounded memory.

use std::io::{BufRead, ErrorKind};
use std::mem;
use std::time::Instant;

use super::refusal::Refusal;

/// Several times the longest real line, which is a file's path or a full board's moves.
const LONGEST_LINE: usize = 16 << 10;

pub struct Line {
    pub text: Result<String, Refusal>,
    pub arrived: Instant,
}

/// The lines of a stream, which may end in LF, CRLF or CR. A failure to read ends the stream.
pub struct Lines<R> {
    input: R,
    follows_return: bool,
    /// The current line was refused as soon as it grew too long, since it may never end.
    is_skipping: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, follows_return: false, is_skipping: false }
    }

    fn read(&mut self) -> Option<Result<String, Refusal>> {
        let mut line = Vec::new();
        loop {
            let bytes = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) | Err(_) => return (!line.is_empty()).then(|| Ok(decode(&line))),
                Ok(bytes) => bytes,
            };
            if mem::take(&mut self.follows_return) && bytes[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            self.follows_return = end.is_some_and(|end| bytes[end] == b'\r');
            let length = end.unwrap_or(bytes.len());
            let was_skipping = self.is_skipping;
            let is_too_long = was_skipping || line.len() + length > LONGEST_LINE;
            if !is_too_long {
                line.extend(&bytes[..length]);
            }
            self.is_skipping = is_too_long && end.is_none();
            self.input.consume(length + usize::from(end.is_some()));
            if is_too_long && !was_skipping {
                return Some(Err(Refusal::error(format!("a line may hold at most {LONGEST_LINE} bytes"))));
            } else if !is_too_long && end.is_some() {
                return Some(Ok(decode(&line)));
            }
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        self.read().map(|text| Line { text, arrived: Instant::now() })
    }
}

fn decode(bytes: &[u8]) -> String {
    let is_padding = |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}';
    let text = String::from_utf8_lossy(bytes);
    match text.trim_matches(|c| is_padding(c) || c == char::REPLACEMENT_CHARACTER) {
        // A line of nothing but stray bytes is a bad command, and not a blank line.
        "" => text.trim_matches(is_padding).to_owned(),
        words => words.to_owned(),
    }
}

/// The first word of `text` in lower case, and the rest as it is.
pub fn split_word(text: &str) -> (String, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}

#[cfg(test)]
mod tests {
    use std::io::{self, BufReader};

    use super::*;

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let long = vec![b'x'; LONGEST_LINE + 1];
        let bytes =
            [b"\xef\xbb\xbf a\r\n\nb\xff\rc\n", &long[..], b"\r\n\xfe\n", &long, &long, b"\nd"].concat();
        for capacity in [1, 2, 7, 4096, bytes.len()] {
            let lines = Lines::new(BufReader::with_capacity(capacity, &bytes[..]));
            let texts: Vec<_> = lines.map(|line| line.text.unwrap_or("refused".into())).collect();
            assert_eq!(texts, ["a", "", "b", "c", "refused", "\u{fffd}", "refused", "d"]);
        }
    }

    #[test]
    fn a_line_that_never_ends_is_refused() {
        assert!(Lines::new(BufReader::new(io::repeat(b'x'))).next().unwrap().text.is_err());
    }
}
