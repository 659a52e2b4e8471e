//! SRT and WebVTT. A cue is a segment, or one for each speaker.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use text::{Brief, Direction};

use crate::cutting::Cutter;
use crate::inline::{self, Inline, Paragraph};
use crate::skeleton::Writer;
use crate::{Builder, Error, Format, Template, html, plain};

static TIMING: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:([0-9]{1,3}):)?([0-9]{1,2}):([0-9]{1,2})(?:[,.:]([0-9]{1,3}))?";
    Regex::new(&format!(r"\A{time}\s*-->\s*{time}")).expect("the pattern is valid")
});
/// A tag, a time within a cue, or a code of position or style.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<(/?)([A-Za-z]+)[^<>]*>|<[0-9:.]+>|\{\\[^{}]*\}").expect("the pattern is valid")
});

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cue {
    is_vtt: bool,
    is_rtl: bool,
    line_ending: String,
}

pub(crate) fn scan(builder: &mut Builder, template: &mut Template) -> Result<(), Error> {
    let content = template.content;
    let cue = Cue {
        is_vtt: builder.reading.format == Format::Vtt,
        is_rtl: builder.direction() == Some(Direction::Rtl),
        line_ending: plain::line_ending(content).into(),
    };
    let lines: Vec<Range<usize>> = plain::line_spans(content).collect();
    if cue.is_vtt {
        declare_language(builder, template, &lines);
    }
    let line = |index: usize| lines.get(index).map_or("", |span| &content[span.clone()]);
    let is_number = |index| !line(index).is_empty() && line(index).bytes().all(|byte| byte.is_ascii_digit());
    let is_heading =
        |index| TIMING.is_match(line(index)) || is_number(index) && TIMING.is_match(line(index + 1));
    let (mut index, mut brief) = (0, None);
    while index < lines.len() {
        let follows_number = index > 0 && is_number(index - 1) && (index == 1 || line(index - 2).is_empty());
        if let Some(timing) = TIMING.captures(line(index)) {
            brief = Some(Brief { milliseconds: Some(duration(&timing)), ..Brief::default() });
        } else if line(index).contains("->") && line(index).starts_with(|first: char| first.is_ascii_digit())
            || follows_number && line(index).contains(':') && !cue.is_vtt
        {
            return Err(Error::damaged(content, lines[index].start, "a cue's times cannot be read"));
        } else if line(index).is_empty() && cue.is_vtt {
            brief = None;
        } else if let Some(brief) = brief.as_ref().filter(|_| {
            !(line(index).is_empty() || is_heading(index) || is_number(index) && line(index - 1).is_empty())
        }) {
            let count =
                (index..lines.len()).take_while(|&next| !line(next).is_empty() && !is_heading(next)).count();
            let cut = Cutter { language: None, may_repeat: |_| true }
                .cut(&cue.read(content, &lines[index..index + count]));
            builder.brief(builder.next_slots(cut.sentences.len()), brief);
            builder.paragraph(
                template,
                lines[index].start..lines[index + count - 1].end,
                cut,
                Writer::Cue(cue.clone()),
            )?;
            index += count - 1;
        }
        index += 1;
    }
    let is_subtitles = if cue.is_vtt { content.trim_start().starts_with("WEBVTT") } else { brief.is_some() };
    if is_subtitles {
        Ok(())
    } else {
        Err(Error::foreign(
            "a subtitle file",
            if cue.is_vtt { "it does not begin with WEBVTT" } else { "it has no cue with its times" },
        ))
    }
}

/// Sets the `Language:` line of a WebVTT header, if it has one.
fn declare_language(builder: &Builder, template: &mut Template, lines: &[Range<usize>]) {
    let (Some(to), content) = (builder.to(), template.content) else { return };
    for span in lines.iter().take_while(|&span| !span.is_empty() && !TIMING.is_match(&content[span.clone()]))
    {
        if let Some((name, value)) = content[span.clone()].split_once(':')
            && name.eq_ignore_ascii_case("language")
            && !value.parse().is_ok_and(|declared| to.matches(&declared))
        {
            template.replace(span.clone(), format!("{name}: {to}"));
        }
    }
}

fn duration(timing: &Captures) -> u32 {
    let time = |first: usize| -> u32 {
        let part = |index: usize| {
            timing.get(first + index).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0_u32)
        };
        ((part(0) * 60 + part(1)) * 60 + part(2)) * 1000 + part(3)
    };
    time(5).saturating_sub(time(1))
}

impl Cue {
    fn read(&self, content: &str, lines: &[Range<usize>]) -> Vec<Inline> {
        let mut paragraph = Paragraph::default();
        let decode = |text: &str| Inline::Text(if self.is_vtt { html::decode(text) } else { text.into() });
        for (index, span) in lines.iter().enumerate() {
            let (line, mut done) = (&content[span.clone()], 0);
            if index > 0 {
                let is_new_speaker =
                    line.starts_with("<v ") || MARKUP.replace_all(line, "").starts_with(['-', '–', '—']);
                paragraph.push(if is_new_speaker { Inline::Stop } else { Inline::LineBreak }(
                    self.line_ending.clone(),
                ));
            }
            for found in MARKUP.captures_iter(line) {
                let (whole, name) =
                    (found.get_match(), found.get(2).map(|name| name.as_str().to_lowercase()));
                paragraph.push(decode(&line[done..whole.start()]));
                match name {
                    Some(name) if found[1].is_empty() => paragraph.open(&name, whole.as_str().into()),
                    Some(name) => paragraph.close(&name, whole.as_str().into()),
                    None => paragraph.push(Inline::Lone(whole.as_str().into())),
                }
                done = whole.end();
            }
            paragraph.push(decode(&line[done..]));
        }
        paragraph.finish()
    }

    /// A blank line would end the cue, and an arrow begin another.
    pub(crate) fn write(&self, inlines: &[Inline]) -> String {
        let written = inline::write(inlines, |text| {
            if self.is_vtt { crate::xml::escape(text) } else { text.replace("-->", "→") }
        });
        let lines = written.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        lines.map(|line| self.directed(line)).collect::<Vec<_>>().join(&self.line_ending)
    }

    /// A player takes a line's direction from its first letter.
    fn directed(&self, line: &str) -> String {
        let text = MARKUP.replace_all(line, "");
        let mut are_latin =
            text.chars().filter(|letter| letter.is_alphabetic()).map(|letter| letter < '\u{590}');
        let misleads = self.is_rtl && are_latin.next() == Some(true) && are_latin.any(|is_latin| !is_latin);
        if misleads { format!("\u{200F}{line}") } else { line.into() }
    }
}
