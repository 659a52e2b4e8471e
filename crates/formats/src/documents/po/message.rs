//! Writing a `msgstr` that gettext accepts for its `msgid`.

use serde::{Deserialize, Serialize};

use super::strings::quote;
use crate::inline::Inline;
use crate::printf::Directives;

/// What is needed to write one `msgstr`. Projects store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Message {
    keyword: String,
    line_ending: String,
    /// Whether the source begins, and whether it ends, with a newline. gettext demands the same of a translation.
    #[serde(default)]
    newlines: Option<(bool, bool)>,
    /// The source's directives, if the entry is flagged as a format string of printf's kind.
    #[serde(default)]
    directives: Option<Directives>,
}

impl Message {
    pub(super) fn new(keyword: String, line_ending: &str) -> Self {
        Self { keyword, line_ending: line_ending.into(), newlines: None, directives: None }
    }

    pub(super) fn translating(self, source: &str, flags: &[String]) -> Self {
        let newlines = Some((source.starts_with('\n'), source.ends_with('\n')));
        Self { newlines, directives: Directives::of(source, flags), ..self }
    }

    pub(crate) fn write(&self, inlines: &[Inline]) -> String {
        let mut text: String = inlines.iter().map(Inline::content).collect();
        if let Some(directives) = &self.directives {
            text = directives.conform(&text);
        }
        if let Some((begins, ends)) = self.newlines.filter(|_| !text.is_empty()) {
            if begins != text.starts_with('\n') {
                text = if begins { format!("\n{text}") } else { text.trim_start_matches('\n').into() };
            }
            if ends != text.ends_with('\n') {
                text = if ends { text + "\n" } else { text.trim_end_matches('\n').into() };
            }
        }
        self.with_text(&text)
    }

    pub(super) fn with_text(&self, text: &str) -> String {
        let mut lines: Vec<String> = text.split_inclusive('\n').map(quote).collect();
        if lines.len() != 1 {
            lines.insert(0, quote(""));
        }
        format!("{} {}", self.keyword, lines.join(&self.line_ending))
    }
}
