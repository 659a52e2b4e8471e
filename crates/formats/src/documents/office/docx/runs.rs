//! Writing a translated paragraph's runs, in the target's language and direction.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use text::{Direction, Language};

use super::properties::{OF_RUN, Properties};
use super::{Builder, ranges};
use crate::documents::scripts::is_complex;
use crate::inline::scripts::SCRIPT_RUN;
use crate::inline::{Inline, WITH_FORMATTING};
use crate::template::Template;
use crate::xml::{self, Element};

/// What is needed to write a paragraph's runs. Projects store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Runs {
    /// The `rPr` element of text in no pair.
    pub usual: String,
    pub language: Option<Language>,
    /// The target's direction, if the source or the target runs from right to left.
    pub direction: Option<Direction>,
    /// The paragraph's exponents and indices, by their spelling in its segments.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub scripts: BTreeMap<String, ScriptText>,
}

/// Raised or lowered text as the file has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ScriptText {
    pub text: String,
    /// The text's formatting, by that of the text around it.
    pub formats: BTreeMap<String, String>,
}

/// Whether a pair's opening markup is formatting, and not an element around runs.
pub(super) fn is_formatting(markup: &str) -> bool {
    markup.split_once('>').is_some_and(|(tag, _)| tag.ends_with("rPr") && !tag.contains(WITH_FORMATTING))
}

/// Gives the target's script the weight, the slant and the size that the source's has.
fn carry_look(properties: &mut Properties, is_complex: bool, direction: Option<Direction>) {
    for (simple, complex) in [("b", "bCs"), ("i", "iCs"), ("sz", "szCs")] {
        match (is_complex, direction) {
            (true, _) => properties.mirror(simple, complex),
            (false, Some(_)) => properties.mirror(complex, simple),
            (false, None) => {}
        }
    }
}

/// Makes the styles as large and as bold in the target's script as in the source's, whose own look stays.
pub(super) fn adapt_styles(builder: &Builder, template: &mut Template, styles: &Element) {
    let gains_script = builder.to().is_some_and(is_complex) && !is_complex(&builder.options.from);
    if !gains_script {
        return;
    }
    for own in styles.find(&|element| element.name == "rPr") {
        let mut properties = Properties::new(own.prefix, Some(own), OF_RUN);
        carry_look(&mut properties, true, None);
        template.replace(own.outer.clone(), properties.markup("rPr"));
    }
}

/// Moves the visible space before hidden words that end in a space, so that the text also reads well when they are
/// shown.
fn with_spaces_before_hidden(inlines: Vec<Inline>) -> Vec<Inline> {
    let ends_in_space = |markup: &str| markup.rsplitn(3, "</").nth(2).is_some_and(|text| text.ends_with(' '));
    let mut moved = Vec::new();
    for mut inline in inlines {
        if let (Some(Inline::Lone(markup)), Inline::Text(text)) = (moved.last(), &mut inline)
            && text.starts_with(' ')
            && ends_in_space(markup)
        {
            moved.insert(moved.len() - 1, Inline::Text(text.remove(0).into()));
        }
        moved.push(inline);
    }
    moved
}

impl Runs {
    pub(crate) fn write(&self, inlines: &[Inline]) -> String {
        static LATIN: LazyLock<Regex> = LazyLock::new(|| {
            // A number with an exponent runs from left to right as well.
            let script = SCRIPT_RUN.as_str();
            let end = r"\p{Latin}\p{M}0-9";
            let word = format!(r"\p{{Latin}}(?:[{end} .,:/@&_'?=#%+-]*[{end}])?");
            Regex::new(&format!("(?:{word}|[0-9]+(?:{script}))(?:{word}|{script}|[0-9])*"))
                .expect("the pattern is valid")
        });
        let is_rtl = self.direction == Some(Direction::Rtl);
        let has_own_script = |inline: &Inline| matches!(inline, Inline::Text(text) if text.contains(|letter: char| letter >= '\u{590}' && letter.is_alphabetic() && !('⁰'..='ₜ').contains(&letter)));
        // In a right-to-left run, Word would show Latin words in reverse order.
        let parts_scripts = is_rtl && inlines.iter().any(has_own_script);
        let mut written = String::new();
        let mut formats = vec![self.usual.as_str()];
        let inlines = with_spaces_before_hidden(ranges::once_each(inlines));
        for inline in &inlines {
            let formatting = formats.last().copied().unwrap_or(&self.usual);
            match inline {
                Inline::Text(text) => {
                    let localised = self.localised(formatting, is_rtl);
                    let mut done = 0;
                    for latin in LATIN.find_iter(text).filter(|_| parts_scripts) {
                        written += &self.with_scripts(formatting, &localised, &text[done..latin.start()]);
                        written += &self.with_scripts(formatting, formatting, latin.as_str());
                        done = latin.end();
                    }
                    written += &self.with_scripts(formatting, &localised, &text[done..]);
                }
                Inline::Open(markup) if is_formatting(markup) => formats.push(markup),
                Inline::Open(markup) => {
                    let (markup, own) = markup.split_once(WITH_FORMATTING).unwrap_or((markup, formatting));
                    formats.push(own);
                    written += markup;
                }
                Inline::Close(markup) => {
                    formats.pop();
                    written += markup;
                }
                tag => written += tag.content(),
            }
        }
        ranges::in_order(&written)
    }

    /// Runs that are formatted as `localised`, but for the source's exponents and indices.
    fn with_scripts(&self, formatting: &str, localised: &str, text: &str) -> String {
        let mut written = String::new();
        let mut done = 0;
        for signs in SCRIPT_RUN.find_iter(text) {
            let Some(ScriptText { text: own, formats }) = self.scripts.get(signs.as_str()) else { continue };
            let Some(raised) = formats.get(formatting).or(formats.values().next()) else { continue };
            written += &Self::plain(localised, &text[done..signs.start()]);
            written += &Self::plain(raised, own);
            done = signs.end();
        }
        written + &Self::plain(localised, &text[done..])
    }

    /// One run, with `formatting` as it is.
    pub(super) fn plain(formatting: &str, text: &str) -> String {
        let prefix = formatting.split_once("rPr").map_or("", |(start, _)| start.trim_start_matches('<'));
        let open = format!("<{prefix}t xml:space=\"preserve\">");
        let close = format!("</{prefix}t>");
        let element = |name: &str| format!("{close}<{prefix}{name}/>{open}");
        let content =
            xml::escape(&text.replace('\r', "")).replace('\n', &element("br")).replace('\t', &element("tab"));
        let content = content.replace('\u{2011}', &element("noBreakHyphen"));
        if text.is_empty() {
            String::new()
        } else {
            format!("<{prefix}r>{formatting}{open}{content}{close}</{prefix}r>")
        }
    }

    fn localised(&self, formatting: &str, is_rtl: bool) -> String {
        let (Some(language), Ok(element)) = (&self.language, xml::parse(formatting)) else {
            return formatting.into();
        };
        let mut properties = Properties::new(element.prefix, Some(&element), OF_RUN);
        let is_complex = is_complex(language);
        carry_look(&mut properties, is_complex, self.direction);
        if is_rtl {
            properties.set("rtl", &[]);
        }
        let tag = language.tag();
        let languages = [("val", tag), ("bidi", tag)];
        properties.set("lang", &languages[usize::from(is_rtl)..=usize::from(is_complex)]);
        properties.markup("rPr")
    }
}
