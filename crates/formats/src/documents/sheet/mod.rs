//! CSV and TSV documents: some columns are translated in place, or one into another.

mod keys;
mod selection;

use serde::{Deserialize, Serialize};
use text::SegmentMetadata;

use self::keys::Keys;
pub(crate) use self::selection::{Selection, chosen_sheets};
use crate::builder::{self, BilingualUnit, Parsed};
use crate::delimited::{CellStyle, Field, Grid};
use crate::document_format::DocumentFormat;
use crate::encoding::{Declaration, Encoding};
use crate::error::Error;
use crate::filling::ParagraphWriter;
use crate::inline::{self, Inline};
use crate::options::ReadOptions;
use crate::template::Template;

type Builder<'a> = builder::Builder<'a, SheetWriter>;

/// A table with commas, semicolons or tabs between its cells.
pub(crate) struct Csv;

impl DocumentFormat for Csv {
    type Writer = SheetWriter;

    const EXTENSIONS: &[&str] = &["csv"];

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        read_table(bytes, options, &[',', ';', '\t'])
    }
}

/// A table with tabs between its cells.
pub(crate) struct Tsv;

impl DocumentFormat for Tsv {
    type Writer = SheetWriter;

    const EXTENSIONS: &[&str] = &["tsv", "tab"];

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        read_table(bytes, options, &['\t'])
    }
}

/// How a table's translated text is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SheetWriter {
    Cell(CellStyle),
}

impl ParagraphWriter for SheetWriter {
    fn write(&self, inlines: &[Inline]) -> String {
        match self {
            Self::Cell(style) => style.write(inlines),
        }
    }
}

/// Reads a table whose cells are parted by one of `delimiters`.
fn read_table(
    bytes: &[u8],
    options: &ReadOptions,
    delimiters: &[char],
) -> Result<Parsed<SheetWriter>, Error> {
    let mut parsed = builder::read_text(bytes, options, Declaration::None, |builder, template| {
        scan(builder, template, delimiters)
    })?;
    // Without a byte-order mark, the spreadsheet that saved a table in a legacy encoding would read it so again.
    let was_legacy = options.encoding.is_some_and(|charset| charset.encoding() != encoding_rs::UTF_8);
    if was_legacy && parsed.skeleton.encoding == Encoding::Utf8 {
        parsed.skeleton.encoding = Encoding::Utf8Marked;
    }
    Ok(parsed)
}

fn scan(builder: &mut Builder, template: &mut Template, delimiters: &[char]) -> Result<(), Error> {
    let grid = Grid::read(template.content, delimiters)?;
    let selection = Selection::new(&grid, &builder.options.columns, builder.options)?;
    selection.check_target_language(&grid, builder.options)?;
    let keys = Keys::find(&grid, &selection);
    for row in &grid.rows[selection.first_row..] {
        builder.enter_row();
        let is_chosen = |column| selection.sources.as_ref().is_none_or(|sources| sources.contains(&column));
        for (column, field) in row.iter().enumerate() {
            if !is_chosen(column) || !text::has_words(&field.text) || field.text.starts_with('=') {
                continue;
            }
            let is_quoted = field.place.len() > field.text.len();
            let writer = SheetWriter::Cell(CellStyle {
                delimiter: grid.delimiter,
                is_quoted,
                sign: field.text.chars().next(),
            });
            let id = keys.as_ref().map(|keys| keys.id(row, column)).unwrap_or_default();
            let metadata = SegmentMetadata { id, ..SegmentMetadata::default() };
            match selection.target {
                Some(target) => {
                    add_unit(builder, template, (field, row), (target, grid.delimiter), writer, metadata)?
                }
                None => {
                    let (lead, inlines, trail) = inline::trim(vec![Inline::Text(field.text.clone())]);
                    let cut = builder.sentences(&[vec![lead], inlines, vec![trail]].concat(), |_| true);
                    builder.metadata(builder.next_slots(cut.sentences.len()), &metadata);
                    builder.paragraph(template, field.place.clone(), cut, writer)?;
                }
            }
        }
    }
    Ok(())
}

fn add_unit(
    builder: &mut Builder,
    template: &mut Template,
    (source, row): (&Field, &[Field]),
    (column, delimiter): (usize, char),
    writer: SheetWriter,
    metadata: SegmentMetadata,
) -> Result<(), Error> {
    let target = row.get(column);
    let end = row.last().map_or(0, |last| last.place.end);
    let text = |field: &Field| vec![Inline::Text(field.text.clone())];
    let unit = BilingualUnit {
        source: text(source),
        target: target.map(text).unwrap_or_default(),
        is_confirmed: false,
        metadata,
    };
    let place = target.map_or(end..end, |target| target.place.clone());
    let reference = builder.units(vec![unit], vec![String::new(); 2], template.get(place.clone()), writer)?;
    template
        .replace(place, delimiter.to_string().repeat((column + 1).saturating_sub(row.len())) + &reference);
    Ok(())
}
