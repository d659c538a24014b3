//! Links that hold their game: `gomocalc.com/#/h8i9`, `playok.com/p/?g=gm+h8i9#2`, and `playok.com/p/?g=gm.` with
//! a whole record in Base64.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::record::text;

const PLAYOK: &str = "playok.com/";
/// Each site, and the texts that may stand just before the moves in its links.
const SITES: [(&str, &[&str]); 2] = [("gomocalc.com/", &["#/"]), (PLAYOK, &["g=gm+", "g=gm%2b", "g=gm%20"])];
const RECORD_LEAD: &str = "g=gm.";
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(in crate::record) fn is_link(text: &str) -> bool {
    text.contains("://") || SITES.iter().any(|(site, _)| after(text, site).is_some())
}

/// The move string in a link, if it has one.
pub(super) fn moves(link: &str) -> Option<&str> {
    let rest = SITES.iter().find_map(|(site, leads)| {
        let path = after(link, site)?;
        leads.iter().find_map(|lead| after(path, lead))
    })?;
    value(rest)?.split('/').next().filter(|moves| !moves.is_empty())
}

/// The text of the record in a PlayOK link, if it has one. Either of Base64's alphabets may be used.
pub(super) fn record(link: &str) -> Option<String> {
    let encoded = percent_decode_str(value(after(after(link, PLAYOK)?, RECORD_LEAD)?)?).decode_utf8().ok()?;
    Some(text::decode(BASE64.decode(encoded.replace('-', "+").replace('_', "/")).ok()?))
}

/// The start of `text`, up to where a link's value ends or the sentence around the link goes on.
fn value(text: &str) -> Option<&str> {
    let ends = |c: char| c.is_whitespace() || "#&?\"'<>),;".contains(c);
    text.split(ends).next().map(|value| value.trim_end_matches('.')).filter(|value| !value.is_empty())
}

/// What follows `wanted`, which is ASCII, in either case.
fn after<'a>(text: &'a str, wanted: &str) -> Option<&'a str> {
    let is_wanted = |window: &[u8]| window.eq_ignore_ascii_case(wanted.as_bytes());
    Some(&text[text.as_bytes().windows(wanted.len()).position(is_wanted)? + wanted.len()..])
}
