//! The plurals and choices of ICU messages, such as `{n, plural, one {# file} other {# files}}`.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// The deepest nesting of choices. Real messages nest two or three deep, and a bound keeps the work linear.
const MAX_DEPTH: usize = 8;

static HEAD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\s*(\w+)\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset:\s*[0-9]+)?")
        .expect("the pattern is valid")
});
static SELECTOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\A\s*(=?[\w.-]+)\s*\{").expect("the pattern is valid"));
/// CLDR's plural categories, in their order.
pub const PLURAL_CATEGORIES: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

/// An argument with branches. Its ranges are in bytes.
pub(crate) struct Choice {
    pub span: Range<usize>,
    /// The text of each branch, without its braces. All else in the span is syntax.
    pub branches: Vec<Range<usize>>,
    /// The choice's name in messages, such as `{n, plural}`.
    pub label: String,
    /// Whether `#` stands for the argument's number.
    pub is_plural: bool,
}

/// The outermost choices of a text, or why it is not a valid message.
pub(crate) fn choices(text: &str) -> Result<Vec<Choice>, String> {
    let mut found = Vec::new();
    let mut cursor = 0;
    if !(text.contains("plural") || text.contains("select")) {
        return Ok(found);
    }
    while let Some(head) = HEAD.captures_at(text, cursor) {
        let whole = head.get_match();
        let label = format!("{{{}, {}}}", &head[1], &head[2]);
        let is_plural = &head[2] != "select";
        let mut branches = Vec::new();
        let mut has_other = false;
        cursor = whole.end();
        while let Some(selector) = SELECTOR.captures(&text[cursor..]) {
            let name = &selector[1];
            if is_plural && !name.starts_with('=') && !PLURAL_CATEGORIES.contains(&name) {
                return Err(format!("{name} is no plural category, in {label}"));
            }
            let start = cursor + selector[0].len();
            let length = branch_length(&text[start..])
                .ok_or_else(|| format!("the branch {name} of {label} is not closed"))?;
            has_other |= name == "other";
            branches.push(start..start + length);
            cursor = start + length + 1;
        }
        let rest = text[cursor..]
            .trim_start()
            .strip_prefix('}')
            .ok_or_else(|| format!("{label} is not closed after its branches"))?;
        if !has_other {
            return Err(format!("{label} has no branch named other"));
        }
        cursor = text.len() - rest.len();
        found.push(Choice { span: whole.start()..cursor, branches, label, is_plural });
    }
    Ok(found)
}

/// The bytes before the brace that closes a branch. An apostrophe before a brace begins a quotation.
fn branch_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut depth = 0;
    let mut at = 0;
    loop {
        match (bytes.get(at)?, bytes.get(at + 1)) {
            (b'\'', Some(b'\'')) => at += 1,
            (b'\'', Some(b'{' | b'}')) => at += 1 + text[at + 1..].find('\'')?,
            (b'{', _) if depth == 2 * MAX_DEPTH => return None,
            (b'{', _) => depth += 1,
            (b'}', _) if depth == 0 => return Some(at),
            (b'}', _) => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// A message's wording without the syntax of its choices. Branches that are the same are given once.
pub fn message_wording(text: &str) -> String {
    let mut wording = String::new();
    let mut done = 0;
    for choice in choices(text).unwrap_or_default() {
        wording += &text[done..choice.span.start];
        let mut seen = HashSet::new();
        let distinct =
            choice.branches.into_iter().map(|branch| &text[branch]).filter(|branch| seen.insert(*branch));
        wording += &distinct.map(message_wording).collect::<Vec<_>>().join(" ");
        done = choice.span.end;
    }
    wording + &text[done..]
}

/// What a valid message holds besides its words.
#[derive(Default)]
pub(crate) struct MessageSyntax {
    /// The byte ranges, in order, of the heads, selectors and braces of all choices, and of each `#` that stands for
    /// a number.
    pub syntax: Vec<Range<usize>>,
    pub labels: Vec<String>,
}

impl MessageSyntax {
    pub fn of(text: &str) -> Result<Self, String> {
        let mut message = Self::default();
        message.add(text, 0, false)?;
        message.syntax.sort_by_key(|span| span.start);
        Ok(message)
    }

    fn add(&mut self, text: &str, offset: usize, is_in_plural: bool) -> Result<(), String> {
        let mut done = 0;
        for choice in choices(text)? {
            self.add_numbers(&text[done..choice.span.start], offset + done, is_in_plural);
            done = choice.span.start;
            for branch in choice.branches {
                self.syntax.push(offset + done..offset + branch.start);
                self.add(&text[branch.clone()], offset + branch.start, is_in_plural || choice.is_plural)?;
                done = branch.end;
            }
            self.syntax.push(offset + done..offset + choice.span.end);
            self.labels.push(choice.label);
            done = choice.span.end;
        }
        self.add_numbers(&text[done..], offset + done, is_in_plural);
        Ok(())
    }

    fn add_numbers(&mut self, text: &str, offset: usize, is_in_plural: bool) {
        if is_in_plural {
            self.syntax.extend(text.match_indices('#').map(|(at, _)| offset + at..offset + at + 1));
        }
    }
}
