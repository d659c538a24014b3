//! The words in which records name a rule or a result.

use crate::game::{Colour, Outcome, Rule};
use crate::record::Record;
use crate::record::node::FIFTH_MOVES;
use crate::record::text::excerpt;

/// The properties for the name of a game, the remarks on it and its event.
const DESCRIPTIONS: [&str; 3] = ["GN", "GC", "EV"];

/// Chinese records say whether there are forbidden moves. "Without" contains the word for "with", so is tried first.
const FOUL_TERMS: [(Rule, &[&str]); 2] =
    [(Rule::Freestyle, &["无禁", "無禁", "没有禁", "沒有禁"]), (Rule::Renju, &["禁手", "有禁"])];

/// Records often name only the opening rule. The rules' own names come first, so that they win where both appear.
const RULE_NAMES: [(Rule, &[&str]); 5] = [
    (Rule::Freestyle, &["freestyle", "free-style", "free style"]),
    (Rule::Renju, &["renju", "连珠", "連珠", "rif"]),
    (Rule::Renju, &["sakata", "yamaguchi", "tarannikov", "taraguchi", "jonsson", "山口", "塔拉"]),
    (Rule::Renju, &["soosyrv", "soosõrv", "soosorv", "索索夫"]),
    (Rule::Standard, &["swap2", "swap 2", "swap-2", "pro"]),
];

/// Go editors write one of these into every file, so it says nothing about the game.
const GO_RULES: [&str; 4] = ["japanese", "chinese", "korean", "aga"];

const WORDS_FOR_RULE: [&str; 4] = ["rule", "rules", "规则", "規則"];

/// Each result as a score, which is Black's first, and in words.
const RESULTS: [(Outcome, &[&str], &[&str]); 3] = [
    (Outcome::Win(Colour::Black), &["1-0", "1:0"], &["先手胜", "先手勝", "黑胜", "黑勝"]),
    (Outcome::Win(Colour::White), &["0-1", "0:1"], &["后手胜", "後手勝", "白胜", "白勝"]),
    (Outcome::Draw, &["1/2-1/2", "½-½"], &["draw", "d", "jigo", "和棋", "和局", "平局"]),
];
/// Stands for the score of a game that has none yet.
const NO_SCORE: &str = "*";

/// The rule in a field that is meant for one, such as `Soosyrv-8`.
pub(super) fn rule_named(field: &str) -> Option<Rule> {
    field.parse().ok().or_else(|| katagomo_rule(field)).or_else(|| find_rule(field, |_, _| true))
}

/// KataGomo runs all its settings together, as in `basicruleRENJUvcnruleNOVC`.
fn katagomo_rule(field: &str) -> Option<Rule> {
    let field = field.to_lowercase();
    let (_, rest) = field.split_once("basicrule")?;
    [Rule::Freestyle, Rule::Standard, Rule::Renju].into_iter().find(|rule| rest.starts_with(rule.name()))
}

impl Record {
    /// What the record's field for the rule says, if no rule could be told from it or from anything else.
    #[doc(hidden)]
    pub fn unknown_rule(&self) -> Option<String> {
        let field = self.notes().value("RU")?;
        let is_blank = field.trim().is_empty() || GO_RULES.contains(&field.trim().to_lowercase().as_str());
        (self.rule.is_none() && !is_blank).then(|| excerpt(field))
    }
}

/// The rule of a game whose record has no field for it. Only renju has offers of fifth moves.
pub(in crate::record) fn implied_rule(record: &Record) -> Option<Rule> {
    let notes = record.notes();
    let descriptions = notes.properties.iter().filter(|property| DESCRIPTIONS.contains(&&*property.name));
    let mut texts = descriptions.flat_map(|property| &property.values).chain([&notes.comment]);
    let mut properties = record.main_line().flat_map(|(_, node)| &node.details().notes.properties);
    let has_offer =
        properties.any(|property| property.name == FIFTH_MOVES && !property.values.concat().is_empty());
    texts.find_map(|text| rule_mentioned(text)).or(has_offer.then_some(Rule::Renju))
}

/// The rule in free text. Opening rules are named after players, so a name counts only beside the word "rule".
fn rule_mentioned(text: &str) -> Option<Rule> {
    find_rule(text, |before, after| {
        let is_filler = |c: char| !c.is_alphabetic();
        let before = before.trim_end_matches([' ', ':', '：', '=']);
        let after = after.trim_start_matches(is_filler).trim_start_matches("opening ");
        WORDS_FOR_RULE.iter().any(|word| before.ends_with(word) || after.starts_with(word))
    })
}

/// The first rule that `text` names. `counts` accepts or rejects a name by the text before and after it.
fn find_rule(text: &str, counts: impl Fn(&str, &str) -> bool) -> Option<Rule> {
    let text = text.to_lowercase();
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let is_named = |name: &&str| {
        text.match_indices(name).any(|(index, _)| {
            let (before, after) = (&text[..index], &text[index + name.len()..]);
            !before.ends_with(is_letter) && !after.starts_with(is_letter) && counts(before, after)
        })
    };
    let by_fouls = FOUL_TERMS.iter().find(|(_, terms)| terms.iter().any(|term| text.contains(term)));
    by_fouls
        .or_else(|| RULE_NAMES.iter().find(|(_, names)| names.iter().any(is_named)))
        .map(|&(rule, _)| rule)
}

/// Is `word` a score such as `1-0`, which may end a list of moves?
pub(super) fn is_score(word: &str) -> bool {
    word == NO_SCORE || RESULTS.iter().any(|(_, scores, _)| scores.contains(&word))
}

/// The result that `text` gives as a score, in words, or by the winner's colour.
pub(super) fn result(text: &str) -> Option<Outcome> {
    let text = text.trim().to_lowercase();
    let found = RESULTS.iter().find(|(_, scores, words)| scores.contains(&&*text) || words.contains(&&*text));
    found.map(|&(outcome, ..)| outcome).or_else(|| text.parse().ok().map(Outcome::Win))
}
