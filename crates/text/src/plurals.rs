//! The plural forms that a language needs, by CLDR's rules.

use icu_locale::Locale;
use icu_plurals::{PluralCategory, PluralRules};

use crate::icu::{PLURAL_CATEGORIES, choices};
use crate::language::Language;

const CATEGORIES: [PluralCategory; 6] = [
    PluralCategory::Zero,
    PluralCategory::One,
    PluralCategory::Two,
    PluralCategory::Few,
    PluralCategory::Many,
    PluralCategory::Other,
];
/// Languages that ICU4X's data leaves out, each with one that has the same rule in CLDR.
const SAME_RULE: [(&str, &str); 2] = [("ckb", "tr"), ("ku", "tr")];
const MAX_EXAMPLES: usize = 4;

/// One of a language's plural forms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PluralForm {
    /// The form's CLDR category, such as `few`.
    pub category: &'static str,
    /// The first whole numbers that take the form. There are none if only fractions do.
    pub examples: Vec<u32>,
}

impl PluralForm {
    /// Whether the form translates the source's `singular`, and not its `plural`. "One file" will not do for a form
    /// that serves 0 or 21 as well.
    pub fn translates_singular(&self, singular: &str, plural: &str) -> bool {
        let numbers = |text: &str| crate::placeholders(text).count() + text.matches('#').count();
        self.category == "one" && (self.examples == [1] || numbers(singular) >= numbers(plural))
    }
}

/// The forms of a language, in the order of [`PLURAL_CATEGORIES`].
pub fn plural_forms(language: &Language) -> Vec<PluralForm> {
    let likely = language.with_likely_script();
    let locale = match SAME_RULE.iter().find(|(code, _)| *code == likely.language.as_str()) {
        Some((_, other)) => other.parse().unwrap_or(Locale::UNKNOWN),
        None => Locale::from(likely),
    };
    let Ok(rules) = PluralRules::try_new_cardinal(locale.into()) else { return Vec::new() };
    let form = |(category, name): (PluralCategory, &'static str)| {
        let numbers = (0..=200).chain([1_000_000]).filter(|&number| rules.category_for(number) == category);
        PluralForm { category: name, examples: numbers.take(MAX_EXAMPLES).collect() }
    };
    let all = CATEGORIES.into_iter().zip(PLURAL_CATEGORIES);
    all.filter(|(category, _)| rules.categories().any(|own| own == *category)).map(form).collect()
}

/// An ICU message whose plurals have a branch for each of `forms`, ready to be translated. Branches for exact
/// numbers, such as `=0`, stay.
pub fn with_plural_branches(message: &str, forms: &[PluralForm]) -> String {
    let mut result = String::new();
    let mut done = 0;
    for choice in choices(message).unwrap_or_default() {
        // Each branch with its selector, which is the last word before its brace.
        let mut branches = Vec::new();
        let mut head_end = None;
        for branch in &choice.branches {
            let before = message[..branch.start - 1].trim_end();
            let start =
                before.trim_end_matches(|mark: char| mark.is_alphanumeric() || "=_.-".contains(mark)).len();
            head_end.get_or_insert(start);
            branches.push((&before[start..], with_plural_branches(&message[branch.clone()], forms)));
        }
        let text_of =
            |name: &str| branches.iter().find(|(own, _)| *own == name).map(|(_, text)| text.clone());
        if choice.label.ends_with(" plural}") {
            let plural = text_of("other").unwrap_or_default();
            let text_for = |form: &PluralForm| match text_of(form.category) {
                Some(own) if form.category != "one" || form.translates_singular(&own, &plural) => own,
                _ => plural.clone(),
            };
            let new: Vec<_> = forms.iter().map(|form| (form.category, text_for(form))).collect();
            branches.retain(|(name, _)| name.starts_with('='));
            branches.extend(new);
        }
        let written: Vec<String> = branches.iter().map(|(name, text)| format!("{name} {{{text}}}")).collect();
        result += &message[done..head_end.unwrap_or(choice.span.end)];
        result += &(written.join(" ") + "}");
        done = choice.span.end;
    }
    result + &message[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forms(tag: &str) -> Vec<PluralForm> {
        plural_forms(&tag.parse().unwrap())
    }

    #[test]
    fn each_of_our_languages_has_its_categories() {
        for (tags, expected) in [
            ("yo ig", "other"),
            ("sw hi fa fa-AF prs ps ckb kmr ku tr de", "one other"),
            ("ar ar-EG", "zero one two few many other"),
            ("fr-CA pt-BR", "one many other"),
        ] {
            for tag in tags.split(' ') {
                let categories: Vec<_> = forms(tag).iter().map(|form| form.category).collect();
                assert_eq!(categories.join(" "), expected, "{tag}");
            }
        }
    }

    #[test]
    fn a_message_gets_the_branches_of_its_target() {
        let message = "You have {n, plural, =0 {none} one {a file} other {# files}}.";
        assert_eq!(
            with_plural_branches(message, &forms("ru")),
            "You have {n, plural, =0 {none} one {# files} few {# files} many {# files} other {# files}}."
        );
        assert_eq!(
            with_plural_branches(message, &forms("yo")),
            "You have {n, plural, =0 {none} other {# files}}."
        );
        assert_eq!(with_plural_branches(message, &forms("de")), message);
    }
}
