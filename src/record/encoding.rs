//! Turns bytes into text.

use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use thiserror::Error;

use super::Problem;
use super::problem::Place;
use crate::quoting::excerpt;

/// How much the detector sees, from the first byte that is not ASCII. It is far slower than any reader.
const SAMPLE_BYTES: usize = 1 << 20;

/// The detector takes its hint as the top-level domain where an encoding is at home.
static DOMAINS: [(&encoding_rs::Encoding, &str); 8] = [
    (encoding_rs::GBK, "cn"),
    (encoding_rs::GB18030, "cn"),
    (encoding_rs::BIG5, "tw"),
    (encoding_rs::SHIFT_JIS, "jp"),
    (encoding_rs::EUC_JP, "jp"),
    (encoding_rs::EUC_KR, "kr"),
    (encoding_rs::WINDOWS_1250, "cz"),
    (encoding_rs::WINDOWS_1251, "ru"),
];

/// A text encoding. It parses from any label that browsers know, such as `gbk`, `shift_jis` or `latin1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// Text that names no [`Encoding`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not an encoding: write a name like utf-8, gbk, big5, shift_jis or windows-1251")]
pub struct EncodingError(String);

/// Decoded bytes.
pub(crate) struct Decoded {
    pub text: String,
    /// A byte order mark overrides the encoding that was asked for.
    pub encoding: Encoding,
    pub is_damaged: bool,
}

impl Encoding {
    /// The encoding of all that Fivefold writes, unless it is told otherwise.
    pub const UTF_8: Self = Self(&encoding_rs::UTF_8_INIT);

    /// What a file has `declared` is often untrue, so it is only a hint to the detector.
    pub(crate) fn detect(bytes: &[u8], declared: Option<Self>) -> Self {
        let end = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        // The sample, like a file that is cut short, may end inside a character.
        detector.feed(&bytes[..end], false);
        let domain = DOMAINS.iter().find(|&&(encoding, _)| Some(Self(encoding)) == declared);
        Self(detector.guess(domain.map(|(_, domain)| domain.as_bytes()), Utf8Detection::Allow))
    }

    pub(crate) fn decode(self, bytes: &[u8]) -> Decoded {
        let (text, encoding, is_damaged) = self.0.decode(bytes);
        Decoded { text: text.into_owned(), encoding: Self(encoding), is_damaged }
    }

    /// The bytes, and whether the encoding has every character. UTF-16 gives UTF-8.
    pub(super) fn encode(self, text: &str) -> (Vec<u8>, bool) {
        let (bytes, _, lacks_some) = self.0.encode(text);
        (bytes.into_owned(), !lacks_some)
    }

    pub(crate) fn is_utf8(self) -> bool {
        self.0 == encoding_rs::UTF_8
    }
}

impl Decoded {
    /// Why the text may be wrong, if it may. `place_of` finds the first character of a kind.
    pub(super) fn doubt(
        &self,
        is_guess: bool,
        place_of: impl Fn(fn(char) -> bool) -> Place,
    ) -> Option<Problem> {
        let encoding = self.encoding;
        let is_unicode = encoding.0.output_encoding() == encoding_rs::UTF_8;
        let problem = if self.is_damaged {
            let place = place_of(|c| c == char::REPLACEMENT_CHARACTER);
            Problem::new(place, format_args!("some text is not valid {encoding}"))
        } else if is_guess && !is_unicode {
            let message = format!("the text is not UTF-8, and is read as {encoding}");
            Problem::new(place_of(|c| !c.is_ascii()), message)
        } else {
            return None;
        };
        Some(problem.about_encoding())
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

impl FromStr for Encoding {
    type Err = EncodingError;

    fn from_str(label: &str) -> Result<Self, EncodingError> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| EncodingError(excerpt(label)))
    }
}
