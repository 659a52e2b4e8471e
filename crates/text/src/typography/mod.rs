//! Setting a model's translation in the quotation marks, apostrophes, spaces and digits of its language and client.

mod conventions;
mod digits;
mod habits;
mod quotes;
mod spaces;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex::Regex;

use crate::bidi::with_numbers_in_order;
use crate::language::{Direction, Language};
use crate::placeholders::placeholders;
use crate::tagged::{TagKind, TaggedText};

/// Signs of program code, in which a quotation mark or a space is syntax.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"= ?["']|\\["']|[A-Za-z0-9_]\(["']|[{\[]["']|\(\);"#).expect("the pattern is valid")
});

/// How a translation is set. `None` in a field leaves that matter as the model wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typography {
    language: Language,
    /// The marks that open and close a quotation.
    quotes: Option<[char; 2]>,
    /// The marks of a quotation within another.
    inner_quotes: [char; 2],
    /// Whether a quotation in single marks gets the usual ones.
    sets_single_quotes: bool,
    apostrophe: Option<char>,
    /// What stands before a colon, before `;`, `!` and `?`, and within guillemets.
    colon_space: Option<&'static str>,
    mark_space: Option<&'static str>,
    quote_space: &'static str,
    /// The zero of the digits to write.
    zero: Option<char>,
}

/// A text with what is to stand in place of each of its characters.
struct Setting {
    letters: Vec<char>,
    /// Whether each character belongs to a placeholder or stands for a line break, and so must stay.
    is_fixed: Vec<bool>,
    replacements: Vec<Option<String>>,
}

impl Typography {
    /// The marks that open and close a quotation, if they are prescribed.
    pub fn quotes(&self) -> Option<[char; 2]> {
        self.quotes
    }

    /// Whether no space is set on the inner side of `mark`, though the language may have a rule for one.
    pub fn omits_space_at(&self, mark: char) -> bool {
        match mark {
            ':' => self.colon_space == Some(""),
            '«' | '»' => self.quote_space.is_empty(),
            _ => self.mark_space == Some(""),
        }
    }

    /// Sets a `translation` of `source`. Placeholders, code and inch marks stay, and tags stay with their words.
    pub fn apply(&self, source: &str, translation: &TaggedText) -> TaggedText {
        let mut setting = Setting::new(translation);
        if !setting.has_code() {
            quotes::set(self, source, &mut setting);
            spaces::set(self, &mut setting);
            digits::set(self, &mut setting);
            self.set_letters(&mut setting);
        }
        let set = setting.finish(translation);
        if self.language.direction() == Direction::Rtl { with_numbers_in_order(source, &set) } else { set }
    }

    /// Writes Swiss German without ß, and gives the Arabic script its own comma, semicolon and question mark.
    fn set_letters(&self, setting: &mut Setting) {
        let is_swiss = self.language.code() == "de" && matches!(self.language.region(), Some("CH" | "LI"));
        let is_arabic = self.language.script_code().as_deref() == Some("Arab");
        for at in setting.free_places() {
            let follows_arabic = || is_arabic && setting.ends_arabic_clause(at);
            let new = match setting.letters[at] {
                'ß' if is_swiss => "ss",
                ',' if follows_arabic() => "،",
                ';' if follows_arabic() => "؛",
                '?' if follows_arabic() => "؟",
                _ => continue,
            };
            setting.replace(at, new);
        }
    }
}

impl Setting {
    fn new(text: &TaggedText) -> Self {
        let mut spans = placeholders(&text.text).peekable();
        let mut is_fixed = Vec::new();
        for (byte, _) in text.text.char_indices() {
            while spans.next_if(|span| span.end <= byte).is_some() {}
            is_fixed.push(spans.peek().is_some_and(|span| span.contains(&byte)));
        }
        for tag in text.tags.iter().filter(|tag| tag.kind == TagKind::LineBreak) {
            if let Some(space) = is_fixed.get_mut(tag.at) {
                *space = true;
            }
        }
        Self { letters: text.text.chars().collect(), replacements: vec![None; is_fixed.len()], is_fixed }
    }

    fn has_code(&self) -> bool {
        let shown = |(&letter, &is_fixed): (&char, &bool)| if is_fixed { '\u{FFFC}' } else { letter };
        CODE.is_match(&self.letters.iter().zip(&self.is_fixed).map(shown).collect::<String>())
    }

    /// The offsets of the characters that may change.
    fn free_places(&self) -> Vec<usize> {
        (0..self.letters.len()).filter(|&at| !self.is_fixed[at]).collect()
    }

    fn before(&self, at: usize) -> Option<char> {
        self.letters[..at].last().copied()
    }

    fn after(&self, at: usize) -> Option<char> {
        self.letters.get(at + 1).copied()
    }

    /// Whether the mark at `at` follows words in the Arabic script, and is no part of a number such as "1,250".
    fn ends_arabic_clause(&self, at: usize) -> bool {
        let is_in_number =
            [self.before(at), self.after(at)].iter().all(|side| side.is_some_and(char::is_numeric));
        let last_letter = self.letters[..at].iter().rfind(|letter| letter.is_alphabetic());
        !is_in_number && last_letter.is_some_and(|letter| ('\u{621}'..='\u{6D5}').contains(letter))
    }

    fn is_space(&self, at: usize) -> bool {
        !self.is_fixed[at] && matches!(self.letters[at], ' ' | '\u{A0}' | '\u{202F}' | '\u{2009}')
    }

    /// The offsets of the spaces that end at `at`.
    fn spaces_before(&self, at: usize) -> std::ops::Range<usize> {
        at - (0..at).rev().take_while(|&other| self.is_space(other)).count()..at
    }

    fn spaces_after(&self, at: usize) -> std::ops::Range<usize> {
        at + 1..at + 1 + (at + 1..self.letters.len()).take_while(|&other| self.is_space(other)).count()
    }

    fn replace(&mut self, at: usize, new: impl Into<String>) {
        self.replacements[at] = Some(new.into());
    }

    /// Puts `new` in place of the character at `at` and of the `spaces` beside it.
    fn replace_with_spaces(&mut self, at: usize, spaces: std::ops::Range<usize>, new: String) {
        self.replacements[spaces].fill(Some(String::new()));
        self.replace(at, new);
    }

    fn finish(self, original: &TaggedText) -> TaggedText {
        let mut text = String::with_capacity(original.text.len());
        // The new offset of each character, and of the end.
        let mut offsets = vec![0];
        for (letter, replacement) in self.letters.into_iter().zip(self.replacements) {
            let new = replacement.unwrap_or_else(|| letter.into());
            offsets.push(offsets[offsets.len() - 1] + new.chars().count());
            text += &new;
        }
        let mut tags = original.tags.clone();
        for tag in &mut tags {
            tag.at = offsets[tag.at.min(offsets.len() - 1)];
        }
        TaggedText { text, tags }
    }
}
