//! gettext's PO files. An entry is a segment, and a plural one has a segment for each form of the target language.

mod charset;
mod entries;
mod foreign;
mod header;
mod message;
mod plurals;
mod strings;

use serde::{Deserialize, Serialize};
use text::SegmentMetadata;

use self::entries::CatalogEntry;
pub(crate) use self::message::Message;
use self::plurals::PluralRule;
use crate::builder::{self, BilingualUnit, Parsed};
use crate::document_format::{Container, DocumentFormat};
use crate::encoding::Declaration;
use crate::error::Error;
use crate::filling::ParagraphWriter;
use crate::inline::Inline;
use crate::options::ReadOptions;
use crate::template::Template;
use crate::{declared, lines};

type Builder<'a> = builder::Builder<'a, PoWriter>;

const DECLARATION: Declaration = Declaration::Custom(|content| charset::label(content).into_iter().collect());

/// gettext's catalogs and templates.
pub(crate) struct Po;

impl DocumentFormat for Po {
    type Writer = PoWriter;

    const EXTENSIONS: &[&str] = &["po", "pot"];
    const CONTAINER: Container = Container::Text(DECLARATION);

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        builder::read_text(bytes, options, DECLARATION, scan)
    }
}

/// How a translation in a PO file is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PoWriter {
    Message(Message),
}

impl ParagraphWriter for PoWriter {
    fn write(&self, inlines: &[Inline]) -> String {
        match self {
            Self::Message(message) => message.write(inlines),
        }
    }
}

struct CatalogReader<'a, 'options, 'file> {
    builder: &'a mut Builder<'options>,
    template: &'a mut Template<'file>,
    line_ending: &'static str,
    plurals: &'static PluralRule,
    forms: usize,
}

fn scan(builder: &mut Builder, template: &mut Template) -> Result<(), Error> {
    let content = template.content;
    let entries = entries::parse(content)?;
    let header = entries.iter().find(|entry| entry.is_header());
    let Some(language) = header.and_then(|header| header.field("Language")).and_then(declared::parse) else {
        return read(builder, template, &entries);
    };
    if entries.iter().any(CatalogEntry::is_translated) {
        builder.warn_of_translations(&language);
    }
    if !builder.is_foreign(&language) {
        return read(builder, template, &entries);
    }
    let cleared = foreign::without_translations(content, &entries);
    let mut inner = Template::new(&cleared);
    read(builder, &mut inner, &entries::parse(&cleared)?)?;
    template.replace(0..content.len(), inner.finish());
    Ok(())
}

fn read(builder: &mut Builder, template: &mut Template, entries: &[CatalogEntry]) -> Result<(), Error> {
    let plurals = PluralRule::of(builder.to());
    let line_ending = lines::line_ending(template.content);
    let mut reader = CatalogReader { builder, template, line_ending, plurals, forms: plurals.examples.len() };
    reader.read_header(entries);
    for entry in entries {
        if entry.id.as_ref().is_some_and(|id| !id.trim().is_empty()) {
            reader.read_entry(entry)?;
        }
    }
    Ok(())
}

impl CatalogReader<'_, '_, '_> {
    fn read_entry(&mut self, entry: &CatalogEntry) -> Result<(), Error> {
        let forms = if entry.plural.is_some() { self.forms } else { 1 };
        let slots = self.builder.next_slots(forms);
        let flags_place = entry.flags_place.clone().unwrap_or_default();
        let draft = entry.flags_line(true, self.line_ending);
        let confirmed = entry.flags_line(false, self.line_ending);
        let flags =
            self.builder.by_status(slots, &self.template.content[flags_place.clone()], draft, confirmed);
        self.template.replace(flags_place, flags);
        let mut references = Vec::new();
        for form in 0..forms {
            let keyword = if entry.plural.is_some() { format!("msgstr[{form}]") } else { "msgstr".into() };
            let message =
                Message::new(keyword, self.line_ending).translating(self.source(entry, form), &entry.flags);
            let original = entry.translations.get(form).map_or_else(
                || message.with_text(""),
                |(place, _)| self.template.content[place.clone()].into(),
            );
            references.push(self.builder.units(
                vec![self.unit(entry, form)],
                vec![String::new(); 2],
                original,
                PoWriter::Message(message),
            )?);
        }
        let first = &entry.translations[0].0;
        let last = &entry.translations[entry.translations.len() - 1].0;
        self.template.replace(first.start..last.end, references.join(self.line_ending));
        Ok(())
    }

    fn unit(&self, entry: &CatalogEntry, form: usize) -> BilingualUnit {
        let mut metadata = SegmentMetadata {
            notes: entry.comments.clone(),
            context: entry.context.clone().unwrap_or_default(),
            ..SegmentMetadata::default()
        };
        metadata.notes.extend(entry.context.iter().map(|context| format!("Context: {context}")));
        let is_known_rule = self.forms == self.plurals.examples.len();
        if entry.plural.is_some() {
            let numbers = self
                .plurals
                .examples
                .get(form)
                .filter(|_| is_known_rule)
                .map(|numbers| format!(", for {numbers}"));
            metadata.notes.push(format!(
                "Plural form {} of {}{}",
                form + 1,
                self.forms,
                numbers.unwrap_or_default()
            ));
            metadata.context += &format!("[{form}]");
        }
        let target = entry.translations.get(form).map(|(_, text)| strings::inlines(text));
        BilingualUnit {
            source: strings::inlines(self.source(entry, form)),
            target: target.unwrap_or_default(),
            is_confirmed: !entry.is_fuzzy(),
            metadata,
        }
    }

    /// The text that a form translates: the entry's singular or its plural.
    fn source<'entry>(&self, entry: &'entry CatalogEntry, form: usize) -> &'entry str {
        let singular = entry.id.as_deref().unwrap_or_default();
        let Some(plural) = &entry.plural else { return singular };
        let is_singular = if self.forms == self.plurals.examples.len() {
            // "One file" will not do for a form that serves 21 as well.
            let lacks_number = text::placeholders(singular).count() < text::placeholders(plural).count();
            self.plurals.is_singular(form) && !(lacks_number && self.plurals.examples[form].contains("21"))
        } else {
            form == 0 && self.forms > 1
        };
        if is_singular { singular } else { plural }
    }
}
