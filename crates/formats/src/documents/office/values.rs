//! Text that can have no formatting: the value of an attribute, or a label of a chart.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use text::Role;

use super::{Builder, OfficeWriter};
use crate::error::Error;
use crate::inline::{self, Inline};
use crate::template::Template;
use crate::xml::Element;

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\A(?:[a-z]:\\.*|\S+://\S+|.*\.(?:png|jpe?g|gif|bmp|tiff?|svg|[ew]mf))\z")
        .expect("the pattern is valid")
});
/// A line end, or the number in a list's label.
static CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\r\n]+|%[1-9](?:[.-]%[1-9])*").expect("the pattern is valid"));

/// The block of each value that was read, by its markup. A chart repeats its labels for each series.
#[derive(Default)]
pub(super) struct Values(HashMap<String, String>);

impl Values {
    pub fn read_attribute(
        &mut self,
        builder: &mut Builder,
        template: &mut Template,
        element: &Element,
        name: &str,
    ) -> Result<(), Error> {
        let Some((text, place)) = element.attribute(name).zip(element.value_place(name)) else {
            return Ok(());
        };
        let outer = builder.enter(Role::Label);
        self.read(builder, template, text, place)?;
        builder.place = outer;
        Ok(())
    }

    pub fn read_content(
        &mut self,
        builder: &mut Builder,
        template: &mut Template,
        element: &Element,
    ) -> Result<(), Error> {
        self.read(builder, template, &element.text(), element.inner.clone())
    }

    fn read(
        &mut self,
        builder: &mut Builder,
        template: &mut Template,
        text: &str,
        place: Range<usize>,
    ) -> Result<(), Error> {
        let markup = &template.content[place.clone()];
        if text.chars().filter(|letter| letter.is_alphabetic()).count() < 2 || FILE_NAME.is_match(text) {
            return Ok(());
        }
        if let Some(block) = self.0.get(markup) {
            template.replace(place, block.clone());
            return Ok(());
        }
        let mut inlines = Vec::new();
        let mut done = 0;
        for code in CODE.find_iter(text) {
            inline::push(&mut inlines, Inline::Text(text[done..code.start()].into()));
            inlines.push(match code.as_str() {
                number if number.starts_with('%') => Inline::Word(number.into()),
                ends => Inline::Stop(ends.replace('\r', "&#13;").replace('\n', "&#10;")),
            });
            done = code.end();
        }
        inline::push(&mut inlines, Inline::Text(text[done..].into()));
        let cut = builder.sentences(&inlines, |_| true);
        builder.paragraph(template, place.clone(), cut, OfficeWriter::XmlValue)?;
        // Only markup that is right in any attribute and in any element can be shared.
        if !markup.contains(['"', '\'', '<', '>']) {
            self.0.insert(markup.into(), template.get(place));
        }
        Ok(())
    }
}
