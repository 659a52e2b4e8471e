//! Finding the segments of plain text.

use std::iter;
use std::ops::{Range, RangeInclusive};

use text::{Language, Tag, TagKind, TaggedText};

use crate::{Document, Error, Format, MOST_SEGMENTS, Reading, Skeleton, encoding};

const LINE_ENDS: [char; 2] = ['\r', '\n'];
/// The lengths of a full line in text that an editor or a mail program wrapped.
const WRAPPED_LENGTHS: RangeInclusive<usize> = 45..=100;

pub(crate) fn read(bytes: &[u8], Reading { format, from, .. }: &Reading) -> Result<Document, Error> {
    let (content, encoding) = encoding::decode(bytes)?;
    if content.trim().is_empty() {
        return Err(Error::Empty);
    }
    let spans: Vec<_> = match format {
        Format::Lines => line_spans(&content).take(MOST_SEGMENTS + 1).collect(),
        _ => sentence_spans(&content, from).take(MOST_SEGMENTS + 1).collect(),
    };
    if spans.len() > MOST_SEGMENTS {
        return Err(Error::TooManySegments);
    }
    let starts = spans.iter().map(|span| span.start).chain([content.len()]);
    let ends = [0].into_iter().chain(spans.iter().map(|span| span.end));
    let gaps = ends.zip(starts).map(|(end, start)| content[end..start].to_owned()).collect();
    Ok(Document {
        segments: spans.into_iter().map(|span| unwrap_lines(&content[span])).collect(),
        briefs: Default::default(),
        skeleton: Skeleton { gaps, ..Skeleton::empty(*format, encoding) },
        warnings: Vec::new(),
    })
}

/// The line ending that a file uses.
pub(crate) fn line_ending(content: &str) -> &'static str {
    if content.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Each line, without the white space around it.
pub(crate) fn line_spans(content: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    iter::from_fn(move || {
        let rest = Some(&content[start..]).filter(|rest| !rest.is_empty())?;
        let (line, ending) = rest.split_at(rest.find(LINE_ENDS).unwrap_or(rest.len()));
        let end = start + line.trim_end().len();
        start += line.len() + if ending.starts_with("\r\n") { 2 } else { ending.len().min(1) };
        Some(end - line.trim().len()..end)
    })
}

fn sentence_spans(content: &str, language: &Language) -> impl Iterator<Item = Range<usize>> {
    let mut lines = line_spans(content).peekable();
    let blocks = iter::from_fn(move || {
        let first = lines.find(|line| !line.is_empty())?;
        Some(
            [first]
                .into_iter()
                .chain(iter::from_fn(|| lines.next_if(|line| !line.is_empty())))
                .collect::<Vec<_>>(),
        )
    });
    blocks.flat_map(|block| paragraphs(content, &block)).flat_map(move |paragraph| {
        let sentences = text::sentences(&content[paragraph.clone()], language).into_iter();
        sentences.map(move |span| paragraph.start + span.start..paragraph.start + span.end)
    })
}

/// A line is a paragraph, unless its block shows wrapping: a full line that stops in mid-sentence.
fn paragraphs(content: &str, block: &[Range<usize>]) -> Vec<Range<usize>> {
    let line = |span: &Range<usize>| &content[span.clone()];
    let is_full = |span: &Range<usize>| WRAPPED_LENGTHS.contains(&line(span).chars().count());
    let is_wrapped = block.windows(2).any(|pair| {
        is_full(&pair[0])
            && line(&pair[0]).ends_with(|last: char| last.is_alphanumeric() || last == ',')
            && line(&pair[1]).starts_with(char::is_lowercase)
    });
    let runs = block.chunk_by(|above, below| is_wrapped && is_full(above) && !is_list_item(line(below)));
    runs.map(|run| run[0].start..run[run.len() - 1].end).collect()
}

fn is_list_item(line: &str) -> bool {
    let marker = line.split_whitespace().next().unwrap_or_default();
    ["-", "*", "•", ">"].contains(&marker) || marker.len() <= 3 && marker.ends_with(['.', ')'])
}

/// One line of text, with a tag wherever the sentence was wrapped.
fn unwrap_lines(sentence: &str) -> TaggedText {
    let mut unwrapped = TaggedText::default();
    let mut rest = sentence;
    let mut at = 0;
    while let Some(line_end) = rest.find(LINE_ENDS) {
        let (line, next) = (rest[..line_end].trim_end(), rest[line_end..].trim_start());
        at += line.chars().count();
        let markup = rest[line.len()..rest.len() - next.len()].to_owned();
        unwrapped.tags.push(Tag {
            id: unwrapped.tags.len() as u32 + 1,
            kind: TagKind::LineBreak,
            at,
            markup,
        });
        unwrapped.text.extend([line, " "]);
        at += 1;
        rest = next;
    }
    unwrapped.text.push_str(rest);
    unwrapped
}
