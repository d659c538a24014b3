//! Turns any bytes into lines of text, in bounded memory.

use std::mem;

use super::refusal::Refusal;

/// Several times the longest real line, which is a file's path or a full board's moves.
const LONGEST_LINE: usize = 16 << 10;
/// Yixin-Board follows this command with whatever its user has typed: in quotes, with `\"` and `\\` for escapes,
/// with raw line breaks, and with no line end after the closing quote.
const COMMENT_COMMAND: &[u8] = b"yxedittextdatabase";
/// The most that Yixin-Board sends.
const LONGEST_COMMENT: usize = 64 << 10;

/// A line without its padding, or the refusal of one that is too long.
pub type InputLine = Result<String, Refusal>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Place {
    #[default]
    InLine,
    /// Here an LF belongs to the line that has just ended.
    AfterReturn,
    /// The line was refused as soon as it grew too long, since it may never end.
    InLongLine,
    InComment,
    AfterBackslash,
}

/// Splits a stream at LF, CRLF or CR. A comment stays in its command's line, so none of it is taken for a command.
#[derive(Debug, Default)]
pub struct LineSplitter {
    line: Vec<u8>,
    place: Place,
}

impl LineSplitter {
    /// The line that `byte` completes, if any.
    pub fn push(&mut self, byte: u8) -> Option<InputLine> {
        let line;
        (self.place, line) = match (self.place, byte) {
            (Place::InComment, b'"') => (Place::InLine, Some(Ok(self.take_comment_line()))),
            (Place::InComment, b'\\') => (Place::AfterBackslash, None),
            (Place::InComment | Place::AfterBackslash, _) => {
                self.line.extend((self.line.len() <= LONGEST_COMMENT).then_some(byte));
                (Place::InComment, None)
            }
            (Place::AfterReturn | Place::InLongLine, b'\n') => (Place::InLine, None),
            (Place::InLongLine, b'\r') => (Place::AfterReturn, None),
            (Place::InLongLine, _) => (Place::InLongLine, None),
            (_, b'\n') => (Place::InLine, Some(Ok(self.take_line()))),
            (_, b'\r') => (Place::AfterReturn, Some(Ok(self.take_line()))),
            (_, b'"') if self.line.trim_ascii().eq_ignore_ascii_case(COMMENT_COMMAND) => {
                self.line = [COMMENT_COMMAND, b" \""].concat();
                (Place::InComment, None)
            }
            _ if self.line.len() == LONGEST_LINE => {
                self.line.clear();
                let refusal = Refusal::error(format!("a line may hold at most {LONGEST_LINE} bytes"));
                (Place::InLongLine, Some(Err(refusal)))
            }
            _ => {
                self.line.push(byte);
                (Place::InLine, None)
            }
        };
        line
    }

    /// The command and its comment, in quotes and without escapes. One that is too long is left out.
    fn take_comment_line(&mut self) -> String {
        self.line.push(b'"');
        if self.line.len() > LONGEST_COMMENT + 1 {
            self.line.truncate(COMMENT_COMMAND.len());
        }
        self.take_line()
    }

    fn take_line(&mut self) -> String {
        let is_padding = |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}';
        let bytes = mem::take(&mut self.line);
        let text = String::from_utf8_lossy(&bytes);
        match text.trim_matches(|c| is_padding(c) || c == char::REPLACEMENT_CHARACTER) {
            // A line of nothing but stray bytes is a bad command, and not a blank line.
            "" => text.trim_matches(is_padding).to_owned(),
            words => words.to_owned(),
        }
    }
}

pub fn is_blank(line: &InputLine) -> bool {
    line.as_ref().is_ok_and(String::is_empty)
}

/// The first word of `text` in lower case, and the rest as it is.
pub fn split_word(text: &str) -> (String, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;

    fn split(bytes: &[u8]) -> Vec<String> {
        let mut splitter = LineSplitter::default();
        let lines = bytes.iter().filter_map(|&byte| splitter.push(byte));
        lines.map(|line| line.unwrap_or("refused".into())).collect()
    }

    #[test]
    fn any_line_end_and_padding_will_do() {
        let long = vec![b'x'; LONGEST_LINE + 1];
        let bytes =
            [b"\xef\xbb\xbf a\r\n\nb\xff\rc\n", &long[..], b"\r\n\xfe\n", &long, &long, b"\n\"d\n"].concat();
        assert_eq!(split(&bytes), ["a", "", "b", "c", "refused", "\u{fffd}", "refused", "\"d"]);
    }

    proptest! {
        #[test]
        fn a_comment_stays_in_one_line(comment in r#"(["\\\r\n 五]|end|done)*"#) {
            let escaped = comment.replace('\\', r"\\").replace('"', r#"\""#);
            let lines = split(format!("yxedittextdatabase \"{escaped}\"7,7\ndone\n").as_bytes());
            prop_assert_eq!(lines, [&format!("yxedittextdatabase \"{comment}\""), "7,7", "done"]);
        }
    }
}
