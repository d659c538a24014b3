//! Words and lists of numbers, as a shell and Slurm read them.

/// A line that a POSIX shell splits into exactly these words.
pub fn quote_all<Word: AsRef<str>>(words: impl IntoIterator<Item = Word>) -> String {
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// Unlike `shlex`, this leaves `--key=value` bare and uses one kind of quote, which keeps a script readable.
fn quote(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_=+.,/:%@".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Rising numbers as `--array` takes them, like `1-3,7`.
pub fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|&a, &b| a + 1 == b).map(range).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_split_into_themselves() {
        let words = [
            "--time=1:00",
            "",
            "a b",
            "it's",
            "\"$HOME\"",
            "`id`;",
            "one\ntwo",
            "back\\slash",
            "~",
            "*",
            "#",
        ];
        assert_eq!(shlex::split(&quote_all(words)).unwrap(), words);
        assert_eq!(quote_all(&words[..3]), "--time=1:00 '' 'a b'");
    }

    #[test]
    fn neighbours_make_a_range() {
        assert_eq!(ranges(&[1, 2, 3, 5, 7, 8]), "1-3,5,7-8");
        assert_eq!(ranges(&[]), "");
    }
}
