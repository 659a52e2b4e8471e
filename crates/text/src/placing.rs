//! Placing a source's tags in its translation, given which words belong together. Offsets count code points.

use std::ops::Range;

use crate::placeholders::has_words;
use crate::tagged::{Edge, Tag, TagKind, TaggedText};
use crate::unicode::{code_points, excerpt};
use crate::words::words;

/// The id of a tag, and the offset at which the model itself put it.
pub type Pin = (u32, usize);

/// A function that scores how much each word of the translation belongs to a span of the source: above zero if it
/// does.
type AlignmentScores<'a> = &'a dyn Fn(Range<usize>) -> Vec<f32>;

/// The score that a word loses for lying at the other end of the sentence.
const DISTANCE_PENALTY: f32 = 0.1;

enum TagNode<'a> {
    Pair(&'a Tag, Vec<TagNode<'a>>, &'a Tag),
    Lone(&'a Tag),
}

struct Placer<'a> {
    source: &'a TaggedText,
    source_length: usize,
    letters: Vec<char>,
    words: Vec<Range<usize>>,
    pins: &'a [Pin],
    alignment: AlignmentScores<'a>,
}

impl TaggedText {
    /// Whether the tag takes the place of a word, as a page number or a variable does.
    pub fn stands_as_word(&self, tag: &Tag) -> bool {
        let before = tag.at.checked_sub(1).and_then(|at| self.text.chars().nth(at));
        let after = self.text.chars().nth(tag.at);
        tag.kind == TagKind::Standalone
            && before.is_none_or(char::is_whitespace)
            && after.is_none_or(|letter| !letter.is_alphanumeric())
    }

    /// The spans that [`Self::place_tags`] asks about: what a pair encloses, and the word before a lone tag.
    pub fn anchors(&self) -> Vec<Range<usize>> {
        let length = self.text.chars().count();
        let anchor = |tag: &Tag| match tag.kind {
            TagKind::Open => {
                Some(tag.at..self.tags.iter().find(|other| other.id == tag.id + Tag::CLOSING)?.at)
            }
            TagKind::Standalone if tag.at < length && !self.stands_as_word(tag) => self.word_before(tag),
            _ => None,
        };
        self.tags.iter().filter_map(anchor).filter(|span| !span.is_empty() && span.len() < length).collect()
    }

    /// Gives `translation` each of this text's tags once. Pairs nest as they do here, but may change places.
    pub fn place_tags(&self, translation: String, pins: &[Pin], alignment: AlignmentScores) -> Self {
        if translation == self.text {
            return self.clone();
        }
        let placer = Placer {
            source: self,
            source_length: self.text.chars().count(),
            letters: translation.chars().collect(),
            words: words(&translation).map(|span| code_points(&translation, span)).collect(),
            pins,
            alignment,
        };
        let tags = placer.place(&tree(&self.tags), 0..placer.source_length, 0..placer.letters.len());
        Self { text: translation, tags }
    }

    fn word_before(&self, tag: &Tag) -> Option<Range<usize>> {
        let spans = words(&self.text).map(|span| code_points(&self.text, span));
        spans.take_while(|span| span.start < tag.at).last()
    }
}

fn tree(mut tags: &[Tag]) -> Vec<TagNode<'_>> {
    let mut nodes = Vec::new();
    while let [first, rest @ ..] = tags {
        let close =
            rest.iter().position(|tag| first.kind == TagKind::Open && tag.id == first.id + Tag::CLOSING);
        nodes.push(
            close.map_or(TagNode::Lone(first), |at| TagNode::Pair(first, tree(&rest[..at]), &rest[at])),
        );
        tags = &rest[close.map_or(0, |at| at + 1)..];
    }
    nodes
}

impl Placer<'_> {
    /// Places the tags of `nodes`, which lie in the span `from` of the source, in the span `into` of the translation.
    fn place(&self, nodes: &[TagNode], from: Range<usize>, into: Range<usize>) -> Vec<Tag> {
        let mut taken: Vec<Range<usize>> = Vec::new();
        let mut spans = vec![0..0; nodes.len()];
        for (node, span) in nodes.iter().zip(&mut spans) {
            if let TagNode::Pair(open, _, close) = node {
                *span = self.span_of(open.at..close.at, (&from, &into), &taken);
                taken.push(span.clone());
            }
        }
        for (node, span) in nodes.iter().zip(&mut spans) {
            if let TagNode::Lone(tag) = node {
                let at = outside(self.spot_of(tag, (&from, &into)), &taken);
                *span = at..at;
            }
        }
        let mut placed: Vec<_> = nodes.iter().zip(spans).collect();
        placed.sort_by_key(|(_, span)| (span.start, span.end));
        let moved = |tag: &Tag, at| vec![Tag { at, ..tag.clone() }];
        let tags = placed.into_iter().flat_map(|(node, span)| match node {
            TagNode::Lone(tag) => moved(tag, span.start),
            TagNode::Pair(open, inner, close) => {
                let inner = self.place(inner, open.at..close.at, span.clone());
                [moved(open, span.start), inner, moved(close, span.end)].concat()
            }
        });
        tags.collect()
    }

    /// The run of free words that aligns best with `anchor`.
    fn span_of(&self, anchor: Range<usize>, (from, into): SpanPair, taken: &[Range<usize>]) -> Range<usize> {
        let is_clear = |span: &Range<usize>| {
            taken.iter().all(|other| span.end <= other.start || other.end <= span.start)
        };
        if anchor == *from && is_clear(into) {
            return into.clone();
        }
        if let Some(copy) = self
            .copy_of(&anchor)
            .filter(|copy| into.start <= copy.start && copy.end <= into.end && is_clear(copy))
        {
            return copy;
        }
        let ideal = in_proportion(anchor.start, (from, into))..in_proportion(anchor.end, (from, into));
        let alignment = if anchor.is_empty() { Vec::new() } else { (self.alignment)(anchor.clone()) };
        let mut best: Option<ScoredRun> = None;
        let mut run: Option<ScoredRun> = None;
        for (word, score) in self.words.iter().zip(alignment) {
            if word.start < into.start || word.end > into.end {
                continue;
            }
            let middle = word.start.midpoint(word.end);
            let distance = ideal.start.saturating_sub(middle).max(middle.saturating_sub(ideal.end));
            let gain = score - DISTANCE_PENALTY * distance as f32 / self.letters.len() as f32;
            let longer = run
                .take()
                .filter(|(sum, _)| *sum > 0.0)
                .map(|(sum, span)| (sum + gain, span.start..word.end));
            run = longer.into_iter().chain([(gain, word.clone())]).find(|(_, span)| is_clear(span));
            if run.as_ref().is_some_and(|(sum, _)| best.as_ref().is_none_or(|(best_sum, _)| sum > best_sum)) {
                best.clone_from(&run);
            }
        }
        let at = outside(self.word_end_near(ideal.start, into), taken);
        let Some((_, span)) = best else { return at..at };
        let wider = self.with_quotes(&anchor, span.clone());
        if into.start <= wider.start && wider.end <= into.end && is_clear(&wider) { wider } else { span }
    }

    /// Widens `span` over the quotation marks beside it, where `anchor` has its own within. Alignment misses them, as
    /// each language has other marks.
    fn with_quotes(&self, anchor: &Range<usize>, mut span: Range<usize>) -> Range<usize> {
        let is_quote = |letter: char| "\"“”„«»".contains(letter);
        let is_bound = |letter: &&char| matches!(letter, '\u{A0}' | '\u{202F}');
        let inside = excerpt(&self.source.text, anchor.clone());
        let start = span.start - self.letters[..span.start].iter().rev().take_while(is_bound).count();
        if inside.starts_with(is_quote) && start > 0 && is_quote(self.letters[start - 1]) {
            span.start = start - 1;
        }
        let end = span.end + self.letters[span.end..].iter().take_while(is_bound).count();
        if inside.ends_with(is_quote) && self.letters.get(end).is_some_and(|&next| is_quote(next)) {
            span.end = end + 1;
        }
        span
    }

    /// Where the translation repeats an address, a placeholder or a number letter for letter. Alignment cannot tell
    /// two such apart.
    fn copy_of(&self, anchor: &Range<usize>) -> Option<Range<usize>> {
        // The translation may have its own digits and spaces.
        let plain = |letter: char| match letter {
            '٠'..='٩' | '۰'..='۹' => crate::ascii_digit(letter),
            '\u{A0}' | '\u{202F}' => ' ',
            _ => letter,
        };
        let source = &self.source.text.chars().map(plain).collect::<String>();
        let translation: String = self.letters.iter().copied().map(plain).collect();
        let wanted = excerpt(source, anchor.clone());
        if wanted.trim().is_empty() || has_words(&wanted) {
            return None;
        }
        let places = |text: &str| -> Vec<Range<usize>> {
            text.match_indices(&wanted).map(|(at, _)| code_points(text, at..at + wanted.len())).collect()
        };
        let ours = places(source);
        let theirs = places(&translation);
        theirs
            .get(ours.iter().position(|place| place == anchor)?)
            .filter(|_| ours.len() == theirs.len())
            .cloned()
    }

    fn spot_of(&self, tag: &Tag, spans @ (from, into): SpanPair) -> usize {
        let pinned = self.pins.iter().find(|(id, _)| *id == tag.id).map(|(_, at)| *at);
        let follows_word = tag.kind == TagKind::Standalone && !self.source.stands_as_word(tag);
        match (pinned, self.source.word_before(tag)) {
            (Some(at), _) => at.clamp(into.start, into.end),
            _ if tag.at == from.end => into.end,
            _ if tag.at == from.start => into.start,
            (_, Some(word)) if follows_word => self.span_of(word, spans, &[]).end,
            _ => self.word_end_near(in_proportion(tag.at, spans), into),
        }
    }

    fn word_end_near(&self, at: usize, into: &Range<usize>) -> usize {
        Edge::WordEnd.nearest(&self.letters, at).clamp(into.start, into.end)
    }
}

/// A span of the source, and that of the translation which stands for it.
type SpanPair<'a> = (&'a Range<usize>, &'a Range<usize>);
/// Words in a row, with the sum of their alignment scores.
type ScoredRun = (f32, Range<usize>);

fn in_proportion(at: usize, (from, into): SpanPair) -> usize {
    into.start + at.saturating_sub(from.start).min(from.len()) * into.len() / from.len().max(1)
}

fn outside(at: usize, taken: &[Range<usize>]) -> usize {
    taken.iter().find(|span| span.start < at && at < span.end).map_or(at, |span| span.end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::unicode::excerpt;

    /// Words belong together where they begin with the same letter.
    fn place(source: &str, translation: &str, pins: &[Pin]) -> TaggedText {
        let source = TaggedText::sketch(source);
        let alignment = |span| {
            let inside = excerpt(&source.text, span);
            let belongs =
                |word: &str| inside.split(' ').any(|ours| ours.chars().next() == word.chars().next());
            words(translation).map(|word| if belongs(&translation[word]) { 1.0 } else { -0.6 }).collect()
        };
        source.place_tags(translation.into(), pins, &alignment)
    }

    #[test]
    fn tags_follow_their_words_to_another_order() {
        assert_eq!(
            place("<1>aa <2>bb</2></1> cc<3/> <4>dd</4>.", "d1 c1 b1 of a1.", &[]).to_markup(),
            "<4>d1</4> c1<3/> <1><2>b1</2> of a1</1>."
        );
        assert_eq!(place("<1>Page <2/> here</1>", " . sayfa", &[(2, 1)]).to_markup(), "<1> <2/>. sayfa</1>");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_tag_comes_once_and_pairs_nest(
            source in "[ab ]{0,4}<1>[ab ]{0,4}<2>[ab ]{0,4}</2><3/>[ab ]{0,3}</1>[ab ]{0,3}<4>[ab ]{0,4}</4><5/>",
            translation in "[abc .]{0,14}",
            pin in 0..20usize,
        ) {
            let placed = place(&source, &translation, &[(3, pin)]);
            prop_assert!(placed.check_tags().is_ok() && placed.tags.len() == 8);
            let order: String = placed.tags.iter().map(Tag::label).collect();
            prop_assert!(order.contains("<4></4>") && (order.contains("<1><2></2><3/></1>") || order.contains("<1><3/><2></2></1>")), "{}", order);
        }
    }
}
