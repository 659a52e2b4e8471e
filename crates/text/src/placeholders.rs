//! Spans of text that a translation must repeat letter for letter.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::icu::MessageSyntax;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?x)
          # An address may hold balanced brackets, and does not end in the sentence's punctuation.
          (?i: \b (?:https?|ftp):// | \b www\. )
              (?: [^\s<>"“”„«»()\p{Bidi_Control}] | \( [^\s<>()]* \) )*
              (?: [^\s<>"“”„«»()'’‘‹›.,;:!?\]،؛؟۔।\p{Bidi_Control}] | \( [^\s<>()]* \) )
          # Two addresses touch where only a tag parts them.
        | [A-Za-z0-9][A-Za-z0-9._+-]* (?: @ [A-Za-z0-9_+-]+ (?: \. [A-Za-z0-9_+-]+ )+ )+
        | \{\{\{ [^{}\n]{1,200} \}\}\} | \{\{ [^{}\n]{1,200} \}\}
        | \{% [^{}\n]{1,200} %\} | \{\# [^{}\n]{1,200} \#\} | <% [^\n]{1,200}? %> | <\? [^\n]{1,200}? \?>
        | [$%\#]? \{ [^{}\s]{0,80} \} | \{ \s* \w+ \s* , \s* (?: number | date | time | duration | ordinal | spellout ) [^{}\n]{0,80} \}
          # printf and strftime. The letter must end the word, or "5%off" and Turkish "%50si" would match.
        | % (?: [0-9]+\$ | \( \w+ \) )? [-+\#']{0,3} (?: [0-9]* | \* ) (?: \. (?: [0-9]+ | \* ) )? (?: hh? | ll? | [zjtL] )?
              (?: [sdiouxXfeEgGcp] \b | @ | <PRI \w+> )
        | %% | \B % (?: [A-Za-z] \b | [sd] )
          # The options of a command.
        | \B (?: -[A-Za-z0-9] , \x20 )? -- [a-z] [a-z0-9]+ (?: - [a-z0-9]+ )* (?: \[= [\w-]+ \] | = [\w<>-]+ )? | \B -[a-z] \b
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

/// A pattern that every placeholder contains. Looking for it first is many times quicker in text beyond ASCII.
static HINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"://|(?i:www)\.|-[a-z-]|[@{%<&`\x{FE0F}\p{Emoji_Presentation}]")
        .expect("the pattern is valid")
});

/// The byte ranges of URLs, e-mail addresses, format placeholders, the syntax of ICU messages, template code, options,
/// typed markup, `code` and emoji.
pub fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> + use<> {
    let mut found = Vec::new();
    let mut done = 0;
    if HINT.is_match(text) {
        let syntax = MessageSyntax::of(text).unwrap_or_default().syntax;
        for span in syntax.into_iter().chain(std::iter::once(text.len()..text.len())) {
            found.extend(
                PLACEHOLDER
                    .find_iter(&text[done..span.start])
                    .map(|one| done + one.start()..done + one.end()),
            );
            done = span.end;
            if !span.is_empty() {
                found.push(span);
            }
        }
    }
    found.into_iter()
}

/// The text with a space for each placeholder.
pub fn without_placeholders(text: &str) -> Cow<'_, str> {
    let mut bare = String::new();
    let mut done = 0;
    for span in placeholders(text) {
        bare += &text[done..span.start];
        bare.push(' ');
        done = span.end;
    }
    if done == 0 { text.into() } else { (bare + &text[done..]).into() }
}

/// Whether there is anything to translate: numbers, symbols and placeholders alone are not.
pub fn has_words(text: &str) -> bool {
    without_placeholders(text).chars().any(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_must_not_be_translated() {
        let cases: &[(&str, &[&str])] = &[
            ("Send {{n}} files to %1$s", &["{{n}}", "%1$s"]),
            ("سلام %(user)s", &["%(user)s"]),
            ("{0} of ${total} at %.2f, %d%%", &["{0}", "${total}", "%.2f", "%d", "%%"]),
            ("%'d of %zu, %-*s, %<PRIu64>, %Y and %dth", &["%'d", "%zu", "%-*s", "%<PRIu64>", "%Y", "%d"]),
            ("On {day, date, long}, <%= a %> or {# b #}", &["{day, date, long}", "<%= a %>", "{# b #}"]),
            ("{n, plural, one {file} other {# {x}}}", &["{n, plural, one {", "} other {", "#", "{x}", "}}"]),
            ("Use -v, --verbose or --size=N, a well-known e-mail", &["-v, --verbose", "--size=N"]),
            ("a@x.orgb@y.org", &["a@x.orgb@y.org"]),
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
