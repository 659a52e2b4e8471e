//! Spans of text that a translation must repeat letter for letter.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?x)
          # An address may hold balanced brackets, and does not end in the sentence's punctuation.
          (?i: \b (?:https?|ftp):// | \b www\. )
              (?: [^\s<>"“”«»()] | \( [^\s<>()]* \) )*
              (?: [^\s<>"“”«»()'’.,;:!?\]،؛؟۔।] | \( [^\s<>()]* \) )
        | [A-Za-z0-9][A-Za-z0-9._+-]* @ [A-Za-z0-9-]+ (?: \. [A-Za-z0-9-]+ )+
        | \{\{ [^{}\n]{1,80} \}\} | \{% [^{}\n]{1,80} %\} | [$%]? \{ [^{}\s]{0,80} \}
          # printf. The letter must end the word, or "5%off" and Turkish "%50si" would match.
        | % (?: [0-9]+\$ | \( \w+ \) )? [-+\#]? [0-9]* (?: \.[0-9]+ )? l{0,2} (?: [sdifuxX] \b | @ )
        | </? (?: [A-Za-z][A-Za-z0-9:_-]* | [0-9]+ )
              (?: \s+ [\w:-]+ = (?: "[^"<>]*" | '[^'<>]*' | [^\s"'<>]+ ) )* \s* /? >
        | \B (?: `` [^\n]{1,400}? `` | ` [^`\n]{1,400} ` ) \B
        | & (?: [a-z]{2,8} | \#[0-9]+ | \#x[0-9A-Fa-f]+ ) ;
          # Vocabularies lack emoji, and a model would drop them.
        | (?: \p{Emoji_Presentation} | \p{Extended_Pictographic} \x{FE0F} )
              (?: \p{Emoji_Presentation} | \x{FE0F} | \x{200D} \p{Extended_Pictographic} )*
        "#,
    )
    .expect("the pattern is valid")
});

/// Every placeholder has one of these. Looking for them first is many times quicker in text beyond ASCII.
static HINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"://|(?i:www)\.|[@{%<&`\x{FE0F}\p{Emoji_Presentation}]").expect("the pattern is valid")
});

/// The byte ranges of URLs, e-mail addresses, format placeholders, typed markup, `code` and emoji.
pub fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> {
    PLACEHOLDER.find_iter(if HINT.is_match(text) { text } else { "" }).map(|found| found.range())
}

/// The text with a space for each placeholder.
pub fn without_placeholders(text: &str) -> Cow<'_, str> {
    if HINT.is_match(text) { PLACEHOLDER.replace_all(text, " ") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_must_not_be_translated() {
        let cases: &[(&str, &[&str])] = &[
            ("Send {{n}} files to %1$s", &["{{n}}", "%1$s"]),
            ("سلام %(user)s", &["%(user)s"]),
            ("{0} of ${total} at %.2f, %d%%", &["{0}", "${total}", "%.2f", "%d"]),
            ("See https://example.org/a_(b)?c=1.", &["https://example.org/a_(b)?c=1"]),
            ("(at www.example.org/x), or a.b@example.org.", &["www.example.org/x", "a.b@example.org"]),
            ("Press <a href=\"x y\">Stop</a>&nbsp;<br/>", &["<a href=\"x y\">", "</a>", "&nbsp;", "<br/>"]),
            ("Nice 👍🏽 ❤️", &["👍🏽", "❤️"]),
            ("Run `ls -l`, o`g`il.", &["`ls -l`"]),
            ("50% off, 5%discount, %50si, 100% sure", &[]),
            ("a < b and c > d, R&D; {not this one}", &[]),
        ];
        for (text, expected) in cases {
            assert_eq!(placeholders(text).map(|span| &text[span]).collect::<Vec<_>>(), *expected);
        }
    }
}
