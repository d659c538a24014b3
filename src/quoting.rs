//! A user's text, made safe to repeat in a message.

const EXCERPT_CHARS: usize = 40;

/// `text` with line ends and other control characters made spaces, so that it is safe on a terminal.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of `text`, on one line.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((end, _)) => one_line(&text[..end]) + "...",
        None => one_line(text),
    }
}
