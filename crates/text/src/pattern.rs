//! A person's regular expression, for finding and replacing.

use std::ops::Range;

use regex::{Captures, Regex, RegexBuilder};

use crate::unicode::code_points;

/// A regular expression. It reads a text as that is stored, in time that is linear in its length.
pub struct Pattern(Regex);

/// What takes the place of each match: text in which `$1` or `${name}` stands for a group, and `$$` for `$`.
pub struct Replacement(Vec<Part>);

enum Part {
    Text(String),
    Group(usize),
}

/// Why a pattern or its replacement cannot be used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidPattern {
    /// The pattern's syntax is wrong, or it is too large.
    #[error("the regular expression is not valid: {0}")]
    Syntax(String),
    /// The replacement names a group that the pattern lacks.
    #[error("the regular expression has no group {0}; write $$ for a dollar sign")]
    NoSuchGroup(String),
}

impl Pattern {
    /// Compiles a pattern.
    pub fn new(pattern: &str, minds_case: bool) -> Result<Self, InvalidPattern> {
        RegexBuilder::new(pattern).case_insensitive(!minds_case).build().map(Self).map_err(|error| {
            // The lines before the last only draw the pattern.
            let cause = match &error {
                regex::Error::Syntax(message) => message.lines().last().unwrap_or_default(),
                _ => "it is too large",
            };
            InvalidPattern::Syntax(cause.trim_start_matches("error: ").into())
        })
    }

    /// The matches in `text`, in code points. A match may be empty, as that of `^` is.
    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        self.0.find_iter(text).map(|found| code_points(text, found.range())).collect()
    }

    /// Reads a replacement. A group that the pattern lacks is refused, as it would silently delete text.
    pub fn replacement(&self, template: &str) -> Result<Replacement, InvalidPattern> {
        let mut parts = Vec::new();
        let mut rest = template;
        while let Some((text, after)) = rest.split_once('$') {
            parts.push(Part::Text(text.into()));
            let digits = after.len() - after.trim_start_matches(|digit: char| digit.is_ascii_digit()).len();
            let (name, tail) = match after.strip_prefix('{').and_then(|braced| braced.split_once('}')) {
                Some(named) => named,
                None if digits > 0 => after.split_at(digits),
                None => {
                    parts.push(Part::Text("$".into()));
                    rest = after.strip_prefix('$').unwrap_or(after);
                    continue;
                }
            };
            let group = match name.parse::<usize>() {
                Ok(number) => Some(number).filter(|&number| number < self.0.captures_len()),
                Err(_) => self.0.capture_names().position(|known| known == Some(name)),
            };
            parts.push(Part::Group(group.ok_or_else(|| InvalidPattern::NoSuchGroup(name.into()))?));
            rest = tail;
        }
        parts.push(Part::Text(rest.into()));
        Ok(Replacement(parts))
    }

    /// The changes that replace the matches whose span `is_wanted`, as [`crate::TaggedText::replaced`] takes them.
    /// Groups that stay in order are no part of a change, so that the tags in and around them keep their places.
    pub fn changes(
        &self,
        text: &str,
        replacement: &Replacement,
        is_wanted: impl Fn(&Range<usize>) -> bool,
    ) -> Vec<(Range<usize>, String)> {
        let matches = self.0.captures_iter(text);
        let wanted = matches.filter(|found| is_wanted(&code_points(text, found.get_match().range())));
        let changes = wanted.flat_map(|found| replacement.changes(&found));
        changes.map(|(bytes, new)| (code_points(text, bytes), new)).collect()
    }
}

impl Replacement {
    /// The changes to one match, in bytes.
    fn changes(&self, found: &Captures) -> Vec<(Range<usize>, String)> {
        let groups = self.0.iter().filter_map(|part| match part {
            Part::Group(number) => found.get(*number),
            Part::Text(_) => None,
        });
        let is_in_order = groups.is_sorted_by(|last, next| last.end() <= next.start());
        let mut changes = Vec::new();
        let mut done = found.get_match().start();
        let mut new = String::new();
        for part in &self.0 {
            match part {
                Part::Text(text) => new += text,
                Part::Group(number) => match found.get(*number) {
                    Some(group) if is_in_order => {
                        changes.push((done..group.start(), std::mem::take(&mut new)));
                        done = group.end();
                    }
                    Some(group) => new += group.as_str(),
                    None => {}
                },
            }
        }
        changes.push((done..found.get_match().end(), new));
        changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TaggedText;

    fn replaced(text: &str, pattern: &str, template: &str) -> Result<String, InvalidPattern> {
        let text = TaggedText::sketch(text);
        let pattern = Pattern::new(pattern, false)?;
        let changes = pattern.changes(&text.text, &pattern.replacement(template)?, |_| true);
        Ok(text.replaced(&changes).to_markup())
    }

    #[test]
    fn groups_are_filled_in_and_tags_stay_on_them() {
        for [text, pattern, template, expected] in [
            ["🙂 <1>5</1> <2>KG</2>", r"(\d) (kg)", "$1\u{A0}$2", "🙂 <1>5</1>\u{A0}<2>KG</2>"],
            ["on 12/31", r"(\d+)/(?<day>\d+)", "${day}.$1.", "on 31.12."],
            ["5 USD", r"(\d) USD", "$$$1x, $ or $", "$5x, $ or $"],
            ["<1>12/31</1>", r"(\d+)/(\d+)", "$2.$1.", "<1>31.12.</1>"],
            ["Stop", "$", "!", "Stop!"],
            ["ab", "(x)?b", "$1$0$0", "abb"],
        ] {
            assert_eq!(replaced(text, pattern, template).unwrap(), expected);
        }
    }

    #[test]
    fn a_bad_pattern_and_a_missing_group_are_named() {
        assert_eq!(replaced("a", "(a", ""), Err(InvalidPattern::Syntax("unclosed group".into())));
        assert_eq!(replaced("a", r"\w{999}{999}", ""), Err(InvalidPattern::Syntax("it is too large".into())));
        assert_eq!(replaced("a", "(a)", "$2"), Err(InvalidPattern::NoSuchGroup("2".into())));
    }
}
