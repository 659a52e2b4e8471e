//! The pieces of a paragraph, before they become text and tags.

use super::runs::Runs;
use crate::inline::Inline;
use crate::inline::scripts::Level;

/// A piece of a paragraph: a run's text, or markup.
pub(super) enum Atom {
    Text {
        text: String,
        formatting: String,
        level: Option<Level>,
    },
    Markup(Inline),
    /// A piece of a field. `step` is `begin`, `separate` or `end`, or else a space and a piece of the instruction.
    Field {
        step: String,
        markup: String,
    },
    /// The start or the end of a bookmark or the like. The two have the same key.
    Range {
        key: String,
        is_start: bool,
        markup: String,
    },
}

impl Atom {
    /// Text that is neither raised nor lowered.
    pub fn text(text: &str, formatting: &str) -> Self {
        Self::Text { text: text.into(), formatting: formatting.into(), level: None }
    }

    pub fn markup(&self) -> String {
        match self {
            Self::Text { text, formatting, .. } => Runs::plain(formatting, text),
            Self::Markup(inline) => inline.content().into(),
            Self::Field { markup, .. } | Self::Range { markup, .. } => markup.clone(),
        }
    }
}
