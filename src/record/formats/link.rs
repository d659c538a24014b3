//! Links that hold their moves: `gomocalc.com/#/h8i9` and `playok.com/p/?g=gm+h8i9#2`.

/// Each site, and the texts that may stand just before the moves in its links.
const SITES: [(&str, &[&str]); 2] =
    [("gomocalc.com/", &["#/"]), ("playok.com/", &["g=gm+", "g=gm%2b", "g=gm%20"])];

pub(in crate::record) fn is_link(text: &str) -> bool {
    text.contains("://") || SITES.iter().any(|(site, _)| after(text, site).is_some())
}

/// The move string in a link, if it has one.
pub(super) fn moves(link: &str) -> Option<&str> {
    let rest = SITES.iter().find_map(|(site, leads)| {
        let path = after(link, site)?;
        leads.iter().find_map(|lead| after(path, lead))
    })?;
    let ends = |c: char| c.is_whitespace() || "#&?/\"'<>),;".contains(c);
    rest.split(ends).next().map(|moves| moves.trim_end_matches('.')).filter(|moves| !moves.is_empty())
}

/// What follows `wanted`, which is ASCII, in either case.
fn after<'a>(text: &'a str, wanted: &str) -> Option<&'a str> {
    let is_wanted = |window: &[u8]| window.eq_ignore_ascii_case(wanted.as_bytes());
    Some(&text[text.as_bytes().windows(wanted.len()).position(is_wanted)? + wanted.len()..])
}
