//! Writing a translated message in its file's syntax.

use serde::{Deserialize, Serialize};

use crate::filling::ParagraphWriter;
use crate::inline::{self, Inline};
use crate::printf::Directives;
use crate::xml;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Syntax {
    /// A string in double quotes as JSON has it, which YAML reads too.
    Json,
    Android,
    /// A string of a `.strings` file.
    Apple,
    /// The content of a `<string>` in a property list.
    PropertyList,
}

/// What is needed to write one message. Projects store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MessageWriter {
    syntax: Syntax,
    /// The source's directives, where the platform formats strings as printf does.
    directives: Option<Directives>,
}

impl MessageWriter {
    pub fn new(syntax: Syntax, source: &str) -> Self {
        let has_directive = text::placeholders(source).any(|span| source[span].starts_with('%'));
        let is_format = syntax != Syntax::Json && has_directive;
        Self { syntax, directives: Directives::of(source, &["objc-format".into()]).filter(|_| is_format) }
    }
}

impl ParagraphWriter for MessageWriter {
    fn write(&self, inlines: &[Inline]) -> String {
        let mut text = match self.syntax {
            Syntax::Android => android(inlines),
            _ => inline::write(inlines, str::to_owned),
        };
        if let Some(directives) = &self.directives {
            text = directives.conform(&text);
        }
        match self.syntax {
            Syntax::Json => quoted(&text, 'u'),
            Syntax::Apple => quoted(&text, 'U'),
            Syntax::PropertyList => xml::escape(&text),
            Syntax::Android => text,
        }
    }
}

/// Text in double quotes. `unicode` is the letter that begins the escape of a character by its code.
fn quoted(text: &str, unicode: char) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted += "\\n",
            '\r' => quoted += "\\r",
            '\t' => quoted += "\\t",
            _ if letter.is_control()
                || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}') =>
            {
                quoted += &format!("\\{unicode}{:04x}", u32::from(letter));
            }
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

/// The content of an element. Android drops bare quotes and surplus spaces, and takes a first @ or ? for a reference.
fn android(inlines: &[Inline]) -> String {
    let escape = |text: &str| {
        let quoted = quoted(&text.replace('\r', ""), 'u');
        xml::escape(&quoted[1..quoted.len() - 1].replace('\'', "\\'").replace("  ", " \\u0020"))
    };
    let written = inlines.iter().map(|inline| match inline {
        Inline::Text(text) | Inline::LineBreak(text) => escape(text),
        tag => tag.content().into(),
    });
    let mut written: String = written.collect();
    if written.ends_with(' ') {
        written.replace_range(written.len() - 1.., "\\u0020");
    }
    match written.strip_prefix(' ') {
        Some(rest) => format!("\\u0020{rest}"),
        None if written.starts_with(['@', '?']) => format!("\\{written}"),
        None => written,
    }
}

/// The character that an escape of Android or Apple stands for. `letters` is what follows the backslash.
pub(super) fn unescaped(letters: &mut std::str::Chars) -> String {
    match letters.next() {
        Some('n') => "\n".into(),
        Some('r') => "\r".into(),
        Some('t') => "\t".into(),
        Some('u' | 'U') => {
            let unit = |digits: Option<&str>| u16::from_str_radix(digits?, 16).ok();
            let rest = letters.as_str();
            let Some(first) = unit(rest.get(..4)) else { return "u".into() };
            let second = unit(rest.get(6..10)).filter(|_| (0xD800..0xDC00).contains(&first));
            *letters = rest[if second.is_some() { 10 } else { 4 }..].chars();
            String::from_utf16_lossy(&Vec::from_iter([first].into_iter().chain(second))).replace('\0', "")
        }
        other => other.map(String::from).unwrap_or_default(),
    }
}
