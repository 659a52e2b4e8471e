//! Reading one sheet: its cells, its header and footer, and its hints.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use text::{Direction, Role, SegmentMetadata};

use super::cells::{self, Cell, Row};
use super::choice;
use super::strings::{self, SharedStrings, TranslatedCell};
use crate::builder::BilingualUnit;
use crate::documents::office::formulas::{Formulas, PROTECTED};
use crate::documents::office::values::Values;
use crate::documents::office::{Builder, OfficeWriter};
use crate::error::Error;
use crate::inline::{self, Inline};
use crate::template::Template;
use crate::xml::{self, Element, with_attribute};

/// A code in a header or a footer: a font, a size, a colour, a section or a field. `&&` is an ampersand.
static MARGIN_CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"&(?:"[^"]*"|[0-9]+\x20?|K[0-9A-Fa-f+-]{6}|P[+-][0-9]+|[A-Z&])|\n"#)
        .expect("the pattern is valid")
});

pub(super) struct SheetReader<'a, 'options, 'file, 'strings> {
    /// The sheet's index in the workbook.
    pub index: usize,
    /// The column and the row of each cell that must stay as it is.
    pub fixed: HashSet<(usize, usize)>,
    pub builder: &'a mut Builder<'options>,
    pub template: &'a mut Template<'file>,
    pub strings: &'a mut SharedStrings<'strings, 'strings>,
    pub values: &'a mut Values,
    pub formulas: &'a Formulas,
}

impl SheetReader<'_, '_, '_, '_> {
    /// Returns whether the whole sheet is translated, and not only some columns.
    pub fn read(mut self, sheet: &Element) -> Result<bool, Error> {
        let rows = cells::rows(sheet);
        let selection = choice::columns(self.builder, &rows, self.strings)?;
        for row in rows.iter().skip(selection.first_row) {
            let outer = self.builder.enter_row();
            for cell in &row.cells {
                let is_chosen =
                    selection.sources.as_ref().is_none_or(|sources| sources.contains(&cell.column));
                if is_chosen && !cell.has_formula() {
                    self.read_cell(row, cell, selection.target)?;
                }
            }
            self.builder.place = outer;
        }
        if selection.target.is_some() {
            // The sheet's extent is a hint that may be left out, and new cells may lie beyond it.
            for extent in sheet.all("dimension").filter(|_| self.builder.to().is_some()) {
                self.template.replace(extent.outer.clone(), String::new());
            }
        }
        if selection.sources.is_some() {
            return Ok(false);
        }
        self.set_direction(sheet);
        self.read_labels(sheet)?;
        Ok(true)
    }

    fn read_cell(&mut self, row: &Row, cell: &Cell, target: Option<usize>) -> Result<(), Error> {
        let is_text = matches!(cell.element.attribute("t"), Some("s" | "inlineStr" | "str"));
        let text = self.strings.shown_text(cell);
        if !is_text || !text::has_words(&text) {
            return Ok(());
        }
        if self.fixed.contains(&(target.unwrap_or(cell.column), row.number)) {
            self.builder.leave_out("the headers of table columns that formulas refer to");
            return Ok(());
        }
        self.builder.place.cell = Some(cells::address(cell.column, row.number));
        let first = self.builder.next_slots(0).start;
        match (self.strings.item(cell), target, cell.element.child("v")) {
            (Some(item), Some(column), _) => return self.add_unit(row, cell, item, column),
            (Some(item), None, value) => {
                let reference = strings::read(self.builder, item)?;
                match cell.shared_index().zip(value) {
                    Some((index, value)) => self.strings.add(TranslatedCell {
                        sheet: self.index,
                        place: value.inner.clone(),
                        index,
                        reference,
                    }),
                    None => self.template.replace(item.outer.clone(), reference),
                }
            }
            // Some programs store text as if it were a formula's result.
            (None, _, Some(value)) => {
                let markup = format!("<is><t>{}</t></is>", &self.template.content[value.inner.clone()]);
                match target {
                    Some(column) => return self.add_unit(row, cell, &xml::parse(&markup)?, column),
                    None => Values::default().read_content(self.builder, self.template, value)?,
                }
            }
            (None, _, None) => {}
        }
        let mut metadata = SegmentMetadata::default();
        self.formulas.protect(&text, &mut metadata);
        if metadata.is_locked {
            self.builder.leave_out(PROTECTED);
        }
        self.builder.metadata(first..self.builder.next_slots(0).start, &metadata);
        Ok(())
    }

    /// Adds a cell whose translation goes into another `column` of its row, as an inline string.
    fn add_unit(&mut self, row: &Row, source: &Cell, item: &Element, column: usize) -> Result<(), Error> {
        let prefix = source.element.prefix;
        let existing = row.cells.iter().find(|cell| cell.column == column);
        if existing.is_some_and(Cell::has_formula) {
            self.builder.leave_out("rows whose target cell has a formula");
            return Ok(());
        }
        let language = &self.builder.options.from;
        let (runs, inlines, [start, end]) = strings::content(item, prefix, language);
        let translation = existing.map(|cell| self.strings.shown_text(cell)).unwrap_or_default();
        let address = cells::address(column, row.number);
        let tag = with_attribute(
            &format!("<{prefix}c r=\"{address}\" t=\"inlineStr\">"),
            "s",
            existing.unwrap_or(source).element.attribute("s"),
        );
        let next = row.cells.iter().find(|cell| cell.column > column).map(|cell| cell.element.outer.start);
        let at =
            next.unwrap_or(row.cells.last().map_or(row.element.inner.end, |last| last.element.outer.end));
        let place = existing.map_or(at..at, |cell| cell.element.outer.clone());
        let unit = BilingualUnit {
            source: inlines,
            target: with_line_breaks(&translation, &runs.in_usual_run("&#10;")),
            is_confirmed: false,
            metadata: SegmentMetadata::default(),
        };
        let frame = vec![format!("{tag}<{prefix}is>{start}"), format!("{end}</{prefix}is></{prefix}c>")];
        let reference = self.builder.units(
            vec![unit],
            frame,
            self.template.get(place.clone()),
            OfficeWriter::Cell(runs),
        )?;
        self.template.replace(place, reference);
        if self.builder.to().is_some() {
            self.template.set_attribute(row.element, "spans", None);
        }
        Ok(())
    }

    fn set_direction(&mut self, sheet: &Element) {
        let Some(direction) = self.builder.direction().filter(|_| sheet.name == "worksheet") else { return };
        let flag = if direction == Direction::Rtl { "1" } else { "0" };
        let views: Vec<&Element> = sheet.all("sheetViews").flat_map(|views| views.all("sheetView")).collect();
        for view in &views {
            self.template.set_attribute(view, "rightToLeft", Some(flag));
        }
        let next = sheet.elements().find(|child| !matches!(child.name, "sheetPr" | "dimension"));
        if let Some(next) = next.filter(|next| views.is_empty() && next.name != "sheetViews") {
            let prefix = next.prefix;
            let view = format!("<{prefix}sheetView rightToLeft=\"{flag}\" workbookViewId=\"0\"/>");
            let at = next.outer.start;
            self.template.replace(at..at, format!("<{prefix}sheetViews>{view}</{prefix}sheetViews>"));
        }
    }

    fn read_labels(&mut self, sheet: &Element) -> Result<(), Error> {
        let others = sheet.elements().filter(|child| child.name != "sheetData");
        for element in
            others.flat_map(|child| child.find(&|own| matches!(own.name, "dataValidation" | "hyperlink")))
        {
            for name in ["promptTitle", "prompt", "errorTitle", "error", "tooltip"] {
                let first = self.builder.next_slots(0).start;
                self.values.read_attribute(self.builder, self.template, element, name)?;
                // Excel calls a workbook damaged if one of these is longer.
                let max_letters = Some(if name.ends_with("Title") { 32 } else { 255 });
                let slots = first..self.builder.next_slots(0).start;
                self.builder.metadata(slots, &SegmentMetadata { max_letters, ..SegmentMetadata::default() });
            }
        }
        self.builder.enter(Role::Margin);
        for margin in sheet.all("headerFooter").flat_map(Element::elements) {
            let cut = self.builder.sentences(&margin_content(&strings::unescape(&margin.text())), |_| true);
            self.builder.paragraph(self.template, margin.inner.clone(), cut, OfficeWriter::SheetMargin)?;
        }
        Ok(())
    }
}

fn with_line_breaks(text: &str, markup: &str) -> Vec<Inline> {
    let mut inlines = Vec::new();
    for (index, line) in text.lines().enumerate() {
        if index > 0 {
            inlines.push(Inline::LineBreak(markup.into()));
        }
        inline::push(&mut inlines, Inline::Text(line.into()));
    }
    inlines
}

fn margin_content(text: &str) -> Vec<Inline> {
    let mut inlines = Vec::new();
    let mut done = 0;
    for code in MARGIN_CODE.find_iter(text) {
        inline::push(&mut inlines, Inline::Text(text[done..code.start()].into()));
        let markup = xml::escape(code.as_str());
        let inline = match code.as_str().get(..2).unwrap_or("\n") {
            "&&" => Inline::Text("&".into()),
            "&L" | "&C" | "&R" | "\n" => Inline::Stop(markup),
            "&P" | "&N" | "&D" | "&T" | "&A" | "&F" | "&Z" | "&G" => Inline::Word(markup),
            // A space keeps a translation that begins with a digit from becoming a part of the size.
            _ if code.as_str().ends_with(|mark: char| mark.is_ascii_digit()) && !markup.contains('K') => {
                Inline::Lone(markup + " ")
            }
            _ => Inline::Lone(markup),
        };
        inline::push(&mut inlines, inline);
        done = code.end();
    }
    inline::push(&mut inlines, Inline::Text(text[done..].into()));
    inlines
}
