//! An engine's errors and warnings, and whether one of them refuses a setting.
//!
//! Neither protocol says how a setting is refused, so engines do it in their own words. A *complaint* is a line that reads
//! like an error or a warning. It is a *refusal* if it comes before the process's first move, and names a setting that the
//! runner cannot enforce by itself.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Notice;
use super::lines::excerpt;

/// The most texts that are kept of one engine in one game. The rest are only counted.
const MOST_TEXTS: usize = 10;
/// The most complaints of one engine that are passed on to the user.
const MOST_SHOWN: usize = 20;
/// What the protocols put before text that is meant for the user.
const PREFIXES: [&str; 2] = ["message ", "info string "];
const FIRST_WORDS: [&str; 13] = [
    "error",
    "fatal",
    "warn",
    "warning",
    "unknown",
    "unsupported",
    "unrecognized",
    "invalid",
    "cannot",
    "could not",
    "failed to",
    "unable to",
    "no such",
];
const PHRASES: [&str; 4] = ["error:", "warning:", "not supported", "is reset to"];

/// A setting as it is sent to an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentSetting {
    pub key: String,
    pub value: String,
}

impl SentSetting {
    pub fn new(key: &str, value: impl ToString) -> Self {
        Self { key: key.to_owned(), value: value.to_string() }
    }

    /// A bare number could be anything, such as the code of a system error.
    fn has_value_in(&self, text: &str) -> bool {
        let is_distinctive = self.value.len() > 2 && self.value.parse::<f64>().is_err();
        (is_distinctive && has_word(text, &self.value)) || text.contains(&format!("'{}'", self.value))
    }
}

/// Gathers what one engine complains of, from the threads that read its streams.
#[derive(Clone, Debug, Default)]
pub struct Complaints(Arc<Mutex<Heard>>);

#[derive(Debug, Default)]
struct Heard {
    count: u64,
    texts: Vec<String>,
    watched: Vec<SentSetting>,
    refusal: Option<(SentSetting, String)>,
}

impl Complaints {
    /// From now on, a complaint is a refusal only if it names one of these.
    pub fn watch(&self, settings: Vec<SentSetting>) {
        self.lock().watched = settings;
    }

    /// Takes note of a line if it is a complaint.
    pub fn hear(&self, line: &str) {
        let Some(text) = complaint(line) else { return };
        let heard = &mut *self.lock();
        let by_key = heard.watched.iter().find(|setting| has_word(text, &setting.key));
        let refused = by_key.or_else(|| heard.watched.iter().find(|setting| setting.has_value_in(text)));
        let text = excerpt(text);
        if let Some(setting) = refused {
            heard.refusal.get_or_insert((setting.clone(), text.clone()));
        }
        heard.count += 1;
        if heard.texts.len() < MOST_TEXTS && !heard.texts.contains(&text) {
            heard.texts.push(text);
        }
    }

    /// The first setting that was refused, and the complaint.
    pub fn refusal(&self) -> Option<(SentSetting, String)> {
        self.lock().refusal.clone()
    }

    /// The number of complaints since the last call, and their distinct texts.
    pub fn take(&self) -> (u64, Vec<String>) {
        let heard = &mut *self.lock();
        (std::mem::take(&mut heard.count), std::mem::take(&mut heard.texts))
    }

    fn lock(&self) -> MutexGuard<'_, Heard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The complaints of one engine that the user has been shown.
#[derive(Clone, Debug, Default)]
pub struct Shown(Vec<String>);

impl Shown {
    /// A notice for each of `texts` that is new.
    pub fn notices(&mut self, engine: &str, texts: &[String]) -> Vec<Notice> {
        let mut notices = Vec::new();
        for text in texts {
            if self.0.len() < MOST_SHOWN && !self.0.contains(text) {
                self.0.push(text.clone());
                notices.push(Notice::Complaint { engine: engine.to_owned(), text: text.clone() });
            }
        }
        notices
    }
}

/// The line without the protocol's prefix, if it reads like an error or a warning.
fn complaint(line: &str) -> Option<&str> {
    let text = PREFIXES.iter().find_map(|prefix| strip_word(line, prefix)).unwrap_or(line).trim_start();
    let start = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let opens_with = |word: &&str| strip_word(start, word).is_some_and(|rest| !rest.starts_with(is_in_word));
    let holds_phrase = || {
        let text = text.to_ascii_lowercase();
        strip_word(line, "debug ").is_none() && PHRASES.iter().any(|phrase| text.contains(phrase))
    };
    (FIRST_WORDS.iter().any(opens_with) || holds_phrase()).then_some(text)
}

fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.split_at_checked(word.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(word))
        .map(|(_, rest)| rest)
}

fn has_word(text: &str, word: &str) -> bool {
    let (text, word) = (text.to_ascii_lowercase(), word.to_ascii_lowercase());
    text.match_indices(&word)
        .any(|(at, _)| !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commentary_is_no_complaint() {
        let lines = [
            "MESSAGE depth 5 ev 325 pv 7,7",
            "MESSAGE errors 0",
            "DEBUG warning: slow",
            "info depth 3 score cp 10",
            "name=\"Error\"",
            "五子棋五子棋",
        ];
        assert_eq!(lines.map(complaint), [None; 6]);
    }

    #[test]
    fn a_refusal_names_the_key_or_the_value() {
        let cases = [
            ("MESSAGE warning: INFO weights: cannot read a.bin", Some("weights")),
            ("MESSAGE warning: cannot read a.bin: not found (os error 2)", Some("weights")),
            ("ERROR Unknown rule id: 9. Rule is reset to freestyle...", Some("rule")),
            ("MESSAGE Rule is reset to freestyle", Some("rule")),
            ("MESSAGE Unknown Info Parameter: LEVEL", Some("level")),
            ("info string [Error] expected 0 or 1, not '2'", Some("level")),
            ("No such option: Level", Some("level")),
            ("ERROR no book found (os error 2)", None),
            ("UNKNOWN INFO level_cap 9", None),
        ];
        for (line, key) in cases {
            let complaints = Complaints::default();
            let settings = [("rule", "9"), ("level", "2"), ("weights", "a.bin")];
            complaints.watch(settings.map(|(key, value)| SentSetting::new(key, value)).to_vec());
            complaints.hear(line);
            assert_eq!(complaints.take().0, 1, "{line}");
            assert_eq!(complaints.refusal().map(|(setting, _)| setting.key).as_deref(), key, "{line}");
        }
    }

    #[test]
    fn a_flood_is_counted_but_not_kept() {
        let complaints = Complaints::default();
        (0..1000).for_each(|index| complaints.hear(&format!("ERROR {}", index / 2)));
        let (count, texts) = complaints.take();
        assert_eq!((count, texts.len(), texts[1].as_str()), (1000, MOST_TEXTS, "ERROR 1"));
        assert_eq!(complaints.take(), (0, vec![]));
    }
}
