//! Excel workbooks. Each cell is translated for itself, also where several share a string. No formula or number changes.

mod cells;
mod choice;
mod sheet;
mod strings;
mod tables;
mod workbook;

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use text::{Direction, Place, Role};

use self::sheet::SheetReader;
use self::strings::SharedStrings;
pub(super) use self::strings::escape;
use self::workbook::Workbook;
pub(crate) use self::workbook::sheets_as_tables;
use super::formulas::Formulas;
use super::graphics::{GRAPHIC_TYPES, Graphics};
use super::values::Values;
use super::{Builder, OfficeWriter};
use crate::archive;
use crate::builder::Parsed;
use crate::document_format::{Container, DocumentFormat};
use crate::encoding::Encoding;
use crate::error::Error;
use crate::filling::Filler;
use crate::options::{Columns, ReadOptions};
use crate::template::Template;
use crate::xml::{self, Element};

/// The content of an element that holds a formula. Searching for it spares parsing each sheet twice.
static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<(?:\w+:)?(?:f|\w*[fF]ormula[12]?|definedName)(?:\s[^>]*[^/>])?>([^<]+)<")
        .expect("the pattern is valid")
});

/// Excel's workbooks and templates.
pub(crate) struct Xlsx;

impl DocumentFormat for Xlsx {
    type Writer = OfficeWriter;

    const EXTENSIONS: &[&str] = &["xlsx", "xlsm", "xltx"];
    const CONTAINER: Container = Container::Archive;

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        let mut builder = Builder::new(options);
        let mut book = Workbook::open(bytes)?;
        let contents = book.contents()?;
        let strings_content = book.strings_content()?;
        let strings_root = book.parse_strings(&strings_content)?;
        let mut strings = SharedStrings::new(&strings_root);
        let formulas = formulas(&mut book, &contents)?;
        let chosen = choice::sheets(&mut builder, &book.sheets)?;
        let mut templates: Vec<Template> = contents.iter().map(|content| Template::new(content)).collect();
        let mut attachments = Attachments::default();
        let mut has_partial_sheet = false;
        let mut missing_columns = Vec::new();
        for (index, sheet) in book.sheets.clone().iter().enumerate() {
            let root = xml::parse(&contents[index]).map_err(|cause| cause.in_part(&sheet.part))?;
            strings.count_uses(&root);
            if !chosen[index] {
                continue;
            }
            builder.place = Place { sheet: Some(sheet.name.clone()), ..Place::default() };
            let reader = SheetReader {
                index,
                fixed: tables::fixed_cells(&mut book, &sheet.part, &formulas)?,
                builder: &mut builder,
                template: &mut templates[index],
                strings: &mut strings,
                values: &mut attachments.values,
                formulas: &formulas,
            };
            match reader.read(&root) {
                Ok(true) => attachments.read(&mut book, &mut builder, &sheet.part)?,
                Ok(false) => has_partial_sheet = true,
                Err(missing @ Error::MissingColumn(_)) => missing_columns.push((sheet.name.clone(), missing)),
                Err(other) => return Err(other),
            }
        }
        if missing_columns.len() == chosen.iter().filter(|&&is_chosen| is_chosen).count()
            && let Some((_, missing)) = missing_columns.pop()
        {
            return Err(missing);
        }
        for (name, _) in missing_columns {
            builder.leave_out(format!("the sheet \"{name}\" (it lacks the chosen columns)"));
        }
        if !book.package.of_types(&[".pivottable+xml"]).is_empty() {
            builder.leave_out("pivot tables (refresh them in Excel)");
        }
        let mut parts = attachments.parts;
        parts.extend(book.strings_part.clone().zip(strings.finish(&strings_content, &mut templates)));
        for ((sheet, content), template) in book.sheets.iter().zip(&contents).zip(templates) {
            parts.extend(Some((sheet.part.clone(), template.finish())).filter(|(_, new)| new != content));
        }
        if builder.direction() == Some(Direction::Rtl)
            && options.columns == Columns::default()
            && !has_partial_sheet
        {
            for styles in book.package.of_types(&["spreadsheetml.styles+xml"]) {
                parts.extend(book.package.archive.scan(&styles, read_from_right)?);
            }
        }
        // A formula that shows a cell's text has that text stored, and Excel does not work it out again by itself.
        if builder.to().is_some() && contents.iter().any(|content| content.contains(" t=\"str\"")) {
            parts.extend(book.package.archive.scan(&book.package.main, recalculate_on_load)?);
        }
        Ok(builder.finish(Encoding::Utf8, parts, archive::to_stored(bytes)))
    }

    fn write(filler: &Filler<Self::Writer>) -> Result<Vec<u8>, Error> {
        let (bytes, mut parts) = archive::translated(filler)?;
        let mut book = Workbook::open(&bytes)?;
        tables::rename_columns(&mut book, &mut parts)?;
        book.package.archive.with_parts(&parts)
    }
}

fn formulas(book: &mut Workbook, sheets: &[String]) -> Result<Formulas, Error> {
    let mut others = vec![book.package.archive.text(&book.package.main)?];
    for table in book.package.of_types(&[tables::TABLE_TYPE]) {
        others.push(book.package.archive.text(&table)?);
    }
    let mut formulas = Formulas::default();
    for found in sheets.iter().chain(&others).flat_map(|content| FORMULA.captures_iter(content)) {
        formulas.add(&quick_xml::escape::unescape(&found[1]).unwrap_or_default());
    }
    Ok(formulas)
}

/// Gives every cell a right-to-left reading order. Without it, a sentence's full stop may show at its beginning.
fn read_from_right(template: &mut Template, styles: &Element) -> Result<(), Error> {
    for format in styles.all("cellXfs").flat_map(|formats| formats.all("xf")) {
        if let Some(alignment) = format.child("alignment") {
            template.set_attribute(alignment, "readingOrder", Some("2"));
            template.set_attribute(format, "applyAlignment", Some("1"));
        } else {
            let start = xml::with_attribute(&format.start_tag(), "applyAlignment", Some("1"));
            let rest = template.get(format.inner.clone()) + &format.end_tag();
            template.replace(
                format.outer.clone(),
                format!("{start}<{}alignment readingOrder=\"2\"/>{rest}", format.prefix),
            );
        }
    }
    Ok(())
}

fn recalculate_on_load(template: &mut Template, workbook: &Element) -> Result<(), Error> {
    let before = |child: &&Element| {
        matches!(child.name, "sheets" | "functionGroups" | "externalReferences" | "definedNames")
    };
    if let Some(settings) = workbook.child("calcPr") {
        template.set_attribute(settings, "fullCalcOnLoad", Some("1"));
    } else if let Some(last) = workbook.elements().filter(before).last() {
        template.replace(
            last.outer.end..last.outer.end,
            format!("<{}calcPr fullCalcOnLoad=\"1\"/>", last.prefix),
        );
    }
    Ok(())
}

/// The comments, shapes and charts of the sheets.
#[derive(Default)]
struct Attachments {
    values: Values,
    read: HashSet<String>,
    parts: Vec<(String, String)>,
}

impl Attachments {
    fn read(&mut self, book: &mut Workbook, builder: &mut Builder, sheet: &str) -> Result<(), Error> {
        let mut waiting = book.package.related(sheet)?;
        while let Some(link) = waiting.pop() {
            let is_chart = book
                .package
                .types
                .get(&link.part)
                .is_some_and(|own| GRAPHIC_TYPES.iter().any(|end| own.ends_with(end)));
            let role = match link.kind.as_str() {
                "comments" | "threadedComment" => Role::Comment,
                "drawing" => Role::TextBox,
                _ if is_chart => Role::Chart,
                _ => continue,
            };
            if !self.read.insert(link.part.clone()) {
                continue;
            }
            builder.place = Place { role, sheet: builder.place.sheet.take(), ..Place::default() };
            let values = &mut self.values;
            self.parts.extend(book.package.archive.scan(&link.part, |template, root| match role {
                Role::Comment => read_comments(builder, template, values, root),
                _ => Graphics { builder, template, values }.visit(root),
            })?);
            waiting.extend(book.package.related(&link.part)?);
        }
        Ok(())
    }
}

fn read_comments(
    builder: &mut Builder,
    template: &mut Template,
    values: &mut Values,
    root: &Element,
) -> Result<(), Error> {
    let authors: Vec<String> = root.all("authors").flat_map(Element::elements).map(Element::text).collect();
    for comment in root.find(&|element| matches!(element.name, "comment" | "threadedComment")) {
        let Some(text) = comment.child("text") else { continue };
        let author = comment.attribute("authorId").and_then(|id| authors.get(id.parse::<usize>().ok()?));
        builder.place.cell = comment.attribute("ref").map(Into::into);
        if comment.child("mentions").is_some() {
            builder.leave_out("comments that mention a person");
        } else if comment.name == "threadedComment" {
            values.read_content(builder, template, text)?;
        // Excel keeps a copy of each thread for its older versions, under an author of this form.
        } else if !author.is_some_and(|author| author.starts_with("tc=")) {
            let reference = strings::read(builder, text)?;
            template.replace(text.outer.clone(), reference);
        }
    }
    Ok(())
}
