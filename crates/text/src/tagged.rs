//! Text with inline tags: the content of a segment, on either side.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How a tag relates to the text around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TagKind {
    /// The start of a pair.
    Open,
    /// The end of a pair.
    Close,
    /// A tag without a partner, such as a picture or a footnote's mark.
    Standalone,
    /// The end of a wrapped line. It stands in for the space that follows it in the text.
    LineBreak,
}

/// Formatting that belongs to the file and takes up no room in the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Tag {
    /// The tag's id: unique in its segment, and the same in the source and the target. A closing tag has that of its
    /// opening tag, plus 32,768.
    pub id: u32,
    /// Whether the tag opens or closes a pair, or stands alone.
    pub kind: TagKind,
    /// The number of code points of text before the tag.
    pub at: usize,
    /// What the file holds in the tag's place.
    pub markup: String,
}

/// The content of a segment: its text, and the tags that stand in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TaggedText {
    /// The text, without any markup.
    pub text: String,
    /// The tags, in reading order.
    pub tags: Vec<Tag>,
}

/// Why a text's tags cannot be written.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidTags {
    /// The tag with this id comes before an earlier one, or after the end of the text.
    #[error("tag {0} is out of order or beyond the end of the text")]
    Misplaced(u32),
    /// Two tags have this id.
    #[error("tag {0} appears twice")]
    Repeated(u32),
}

impl Tag {
    /// The difference between the ids of a closing tag and its opening tag. No segment has as many tags.
    pub const CLOSING: u32 = 0x8000;

    /// The number that people know the tag by. The two tags of a pair share it.
    pub fn number(&self) -> u32 {
        self.id % Self::CLOSING
    }
}

impl TaggedText {
    /// Text with no tags.
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), tags: Vec::new() }
    }

    /// Whether the text is only white space, whatever its tags.
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Checks that the tags are in order, within the text, and each there once.
    pub fn check_tags(&self) -> Result<(), InvalidTags> {
        let length = self.text.chars().count();
        let mut seen = HashSet::new();
        let mut previous = 0;
        for tag in &self.tags {
            if !(previous..=length).contains(&tag.at) {
                return Err(InvalidTags::Misplaced(tag.id));
            }
            if !seen.insert(tag.id) {
                return Err(InvalidTags::Repeated(tag.id));
            }
            previous = tag.at;
        }
        Ok(())
    }

    /// Gives `translation` each of this text's tags once, in order, at the word edge nearest to the
    /// same share of its length.
    pub fn carry_tags_to(&self, translation: String) -> Self {
        if translation == self.text {
            return self.clone();
        }
        let source_length = self.text.chars().count();
        let letters: Vec<char> = translation.chars().collect();
        let mut previous = 0;
        let tags = self.tags.iter().map(|tag| {
            let ideal = tag.at * letters.len() / source_length.max(1);
            let edge = if tag.kind == TagKind::Open { Edge::WordStart } else { Edge::WordEnd };
            let at_either_end = tag.at == 0 || tag.at == source_length;
            previous = previous.max(if at_either_end { ideal } else { edge.nearest(&letters, ideal) });
            Tag { at: previous, ..tag.clone() }
        });
        Self { tags: tags.collect(), text: translation }
    }

    /// Gives this text's tags to the translation of a similar text: in the places of its own tags if those
    /// correspond, and else in proportion.
    pub fn adopt(&self, translation: Self) -> Self {
        let own =
            |theirs: &Tag| self.tags.iter().find(|ours| (ours.id, ours.kind) == (theirs.id, theirs.kind));
        let kept: Vec<Tag> = translation
            .tags
            .iter()
            .filter_map(|theirs| Some(Tag { at: theirs.at, ..own(theirs)?.clone() }))
            .collect();
        if kept.len() == self.tags.len() {
            Self { tags: kept, text: translation.text }
        } else {
            self.carry_tags_to(translation.text)
        }
    }

    /// The text with each tag's markup in its place.
    pub fn to_markup(&self) -> String {
        let mut written = String::with_capacity(self.text.len());
        let mut tags = self.tags.iter().peekable();
        for (at, letter) in self.text.chars().enumerate() {
            let mut replaces_space = false;
            while let Some(tag) = tags.next_if(|tag| tag.at <= at) {
                written.push_str(&tag.markup);
                replaces_space |= tag.kind == TagKind::LineBreak;
            }
            if !(replaces_space && letter == ' ') {
                written.push(letter);
            }
        }
        written.extend(tags.map(|tag| tag.markup.as_str()));
        written
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Edge {
    WordStart,
    WordEnd,
}

impl Edge {
    /// The offset of the edge nearest to `ideal`, or the end of a text that has none.
    pub(crate) fn nearest(self, letters: &[char], ideal: usize) -> usize {
        // A wrapped line must not end at a no-break space.
        let parts_words = |letter: &char| letter.is_whitespace() && !matches!(letter, '\u{A0}' | '\u{202F}');
        let is_edge = |at: usize| match self {
            Self::WordStart => at < letters.len() && (at == 0 || parts_words(&letters[at - 1])),
            Self::WordEnd => letters.get(at).map_or(at == letters.len(), parts_words),
        };
        (0..=letters.len())
            .flat_map(|distance| [ideal.saturating_sub(distance), ideal + distance])
            .find(|&at| is_edge(at))
            .unwrap_or(letters.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tagged(text: &str, tags: &[(TagKind, usize, &str)]) -> TaggedText {
        let tags =
            tags.iter().zip(1..).map(|(&(kind, at, markup), id)| Tag { id, kind, at, markup: markup.into() });
        TaggedText { text: text.into(), tags: tags.collect() }
    }

    #[test]
    fn offsets_count_code_points() {
        let text = tagged("🙂 bad", &[(TagKind::Open, 2, "<b>"), (TagKind::Close, 5, "</b>")]);
        assert_eq!(text.to_markup(), "🙂 <b>bad</b>");
    }

    #[test]
    fn a_line_break_takes_the_place_of_its_space() {
        assert_eq!(tagged("one two", &[(TagKind::LineBreak, 3, "\r\n  ")]).to_markup(), "one\r\n  two");
    }

    #[test]
    fn tags_move_to_word_edges_of_a_translation() {
        let source = tagged("Press Stop now", &[(TagKind::Open, 6, "<b>"), (TagKind::Close, 10, "</b>")]);
        assert_eq!(
            source.carry_tags_to("Drücke Stopp jetzt".into()).to_markup(),
            "Drücke <b>Stopp</b> jetzt"
        );
        assert_eq!(source.carry_tags_to(String::new()).to_markup(), "<b></b>");
    }

    #[test]
    fn misplaced_and_repeated_tags_are_named() {
        let beyond = tagged("ab", &[(TagKind::Standalone, 3, "<x/>")]);
        assert_eq!(beyond.check_tags(), Err(InvalidTags::Misplaced(1)));
        let mut twice = tagged("ab", &[(TagKind::Standalone, 1, "<x/>")]);
        twice.tags.push(twice.tags[0].clone());
        assert_eq!(twice.check_tags(), Err(InvalidTags::Repeated(1)));
    }
}
