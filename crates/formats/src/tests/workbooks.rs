//! Excel workbooks, as documents and as lists.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::docx::part;
use super::markdown::scrambled;
use super::*;

const SHEET: &str = "xl/worksheets/sheet1.xml";

pub(super) fn links(links: &[(&str, &str)]) -> String {
    let link = |(kind, target): &(&str, &str)| {
        format!("<Relationship Id=\"{target}\" Type=\"a/{kind}\" Target=\"{target}\"/>")
    };
    format!("<Relationships>{}</Relationships>", links.iter().map(link).collect::<String>())
}

/// A workbook with these shared strings, a sheet of these rows and of what follows them, and a hidden sheet.
fn workbook(strings: &[&str], rows: &str, rest: &str, table: &str) -> Vec<u8> {
    let types = "<Types><Override PartName=\"/xl/workbook.xml\" ContentType=\"spreadsheetml.sheet.main+xml\"/>\
                 <Override PartName=\"/xl/table.xml\" ContentType=\"spreadsheetml.table+xml\"/></Types>";
    let book = "<workbook><sheets><sheet name=\"Sheet1\" r:id=\"worksheets/sheet1.xml\"/>\
                <sheet name=\"Lists\" state=\"hidden\" r:id=\"lists.xml\"/></sheets></workbook>";
    let related = [
        ("worksheet", "worksheets/sheet1.xml"),
        ("worksheet", "lists.xml"),
        ("sharedStrings", "strings.xml"),
    ];
    let items: String = strings.iter().map(|item| format!("<si>{item}</si>")).collect();
    archive::of_files(&[
        ("[Content_Types].xml", types),
        ("xl/workbook.xml", book),
        ("xl/_rels/workbook.xml.rels", &links(&related)),
        ("xl/strings.xml", &format!("<sst>{items}</sst>")),
        (SHEET, &format!("<worksheet><sheetData>{rows}</sheetData>{rest}</worksheet>")),
        ("xl/worksheets/_rels/sheet1.xml.rels", &links(&[("table", "../table.xml")])),
        ("xl/table.xml", &format!("<table ref=\"A1:B2\"><tableColumns>{table}</tableColumns></table>")),
        ("xl/lists.xml", &format!("<worksheet><sheetData>{}</sheetData></worksheet>", row(1, &["0"]))),
    ])
    .unwrap()
}

/// A row whose cells are the index of a shared string, a formula, or else inline text.
fn row(number: usize, cells: &[&str]) -> String {
    let cell = |(letter, content): (char, &&str)| match *content {
        "" => String::new(),
        index if index.parse::<usize>().is_ok() => {
            format!("<c r=\"{letter}{number}\" t=\"s\"><v>{index}</v></c>")
        }
        formula if formula.starts_with('=') => {
            format!("<c r=\"{letter}{number}\" t=\"str\"><f>{}</f><v>Old</v></c>", &formula[1..])
        }
        text => format!("<c r=\"{letter}{number}\" t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    format!("<row r=\"{number}\">{}</row>", ('A'..).zip(cells).map(cell).collect::<String>())
}

fn with_columns(
    file: &[u8],
    sources: &[&str],
    target: Option<&str>,
    sheets: &[&str],
) -> Result<Document, Error> {
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let columns = Columns { sources: owned(sources), target: target.map(Into::into), sheets: owned(sheets) };
    let settings = ReadSettings::new(Format::Xlsx, &"en".parse().unwrap());
    Document::parse(file, &ReadSettings { columns, to: "de".parse().ok(), ..settings })
}

fn shown(file: &[u8]) -> String {
    documents::office::xlsx::sheets_as_tables(file).unwrap().remove(0).1.replace('"', "")
}

#[test]
fn each_cell_is_translated_for_itself_and_stays_text() {
    let rich = "<r><t>Press </t></r><r><rPr><b/></rPr><t>Stop</t></r><r><t> now</t></r>";
    let rows =
        row(1, &["0", "0", "1"]) + &row(2, &["First\nSecond", "=A1"]) + "<row><c><v>12.5</v></c></row>";
    let file = workbook(&["<t>Open</t>", rich], &rows, "", "");
    let document = parse(&file, Format::Xlsx, "de").unwrap();
    assert_eq!(labelled(&document), ["Open", "Open", "Press <1>Stop</1> now", "First", "Second"]);
    assert_eq!(document.warnings, ["has text that is not translated: the hidden sheet \"Lists\""]);
    assert_eq!(document.segment_metadata[&1].place.as_ref().unwrap().cell.as_deref(), Some("B1"));

    let output =
        translate(&document, &["=Öffnen()", "Offen _x0041_", "Jetzt <1>Halt</1>", "Eins", "Zwei"], false);
    assert_eq!(shown(&output), "=Öffnen(),Offen _x0041_,Jetzt Halt\nEins\nZwei,Old\n12.5");
    assert_eq!(part(&output, SHEET).matches("<f>").count(), 1);
    assert!(part(&output, "xl/strings.xml").contains("<r><rPr><b/></rPr><t>Halt</t></r>"));
    assert!(part(&output, "xl/workbook.xml").contains("fullCalcOnLoad"));
    // The hidden sheet shares the first string, and keeps it.
    assert_eq!(labelled(&with_columns(&output, &[], None, &["lists"]).unwrap()), ["Open"]);
}

#[test]
fn columns_are_chosen_by_name_or_letter_and_a_target_column_is_filled() {
    let rows = row(1, &["Code", "Text", "", "Remark"])
        + &row(2, &["abc", "Door", "", "Keep"])
        + &row(3, &["def", "Wall", "Wand"]);
    let file = workbook(&[], &rows, "", "");
    assert_eq!(labelled(&with_columns(&file, &["B"], None, &[]).unwrap()), ["Text", "Door", "Wall"]);
    let document = with_columns(&file, &["text"], Some("C"), &[]).unwrap();
    assert_eq!(document.existing()[&1].target.text, "Wand");
    assert_eq!(
        shown(&translate(&document, &["Tür", ""], false)),
        "Code,Text,,Remark\nabc,Door,Tür,Keep\ndef,Wall,Wand"
    );
    let refusal = |sources: &[&str], sheets: &[&str]| {
        with_columns(&file, sources, None, sheets).unwrap_err().to_string()
    };
    assert_eq!(refusal(&["FR"], &[]), "has no column \"FR\" in its header row");
    assert_eq!(refusal(&[], &["Prices"]), "has no sheet \"Prices\"; its sheets are \"Sheet1\", \"Lists\"");
}

#[test]
fn a_column_called_source_does_not_hide_the_others() {
    let file = workbook(&[], &(row(1, &["Finding", "Source"]) + &row(2, &["Rain", "Radio"])), "", "");
    assert_eq!(labelled(&parse(file, Format::Xlsx, "de").unwrap()), ["Finding", "Source", "Rain", "Radio"]);
}

#[test]
fn text_that_a_formula_looks_for_is_locked() {
    let rows = row(1, &["Paid", "Late", "Maybe", "=COUNTIF(A1:A9,&quot;paid&quot;)"]);
    let list = "<dataValidations><dataValidation><formula1>\"Late,Lost\"</formula1></dataValidation></dataValidations>";
    let document = parse(workbook(&[], &rows, list, ""), Format::Xlsx, "de").unwrap();
    assert_eq!([0, 1, 2].map(|slot| document.segment_metadata[&slot].is_locked), [true, true, false]);
}

#[test]
fn a_table_s_columns_follow_their_headers_unless_a_formula_names_them() {
    let table = "<tableColumn name=\"Price\"/><tableColumn name=\"Cost\"/>";
    let document = parse(workbook(&[], &row(1, &["Price", "Cost"]), "", table), Format::Xlsx, "de").unwrap();
    let output = translate(&document, &["Preis", "Preis"], false);
    assert_eq!(shown(&output), "Preis,Preis2");
    assert!(part(&output, "xl/table.xml").contains("name=\"Preis\"/><tableColumn name=\"Preis2\""));

    let rows = row(1, &["Price", "Cost"]) + &row(2, &["=T[@cost]"]);
    assert_eq!(labelled(&parse(workbook(&[], &rows, "", table), Format::Xlsx, "de").unwrap()), ["Price"]);
}

#[test]
fn a_sheet_is_turned_and_its_footer_keeps_its_codes() {
    let footer = "<headerFooter><oddFooter>&amp;L&amp;12Draft&amp;RPage &amp;P</oddFooter></headerFooter>";
    let document = parse(workbook(&[], "", footer, ""), Format::Xlsx, "fa").unwrap();
    let sheet = part(&translate(&document, &["1 & 2", "صفحه <1/>"], false), SHEET);
    assert!(sheet.starts_with("<worksheet><sheetViews><sheetView rightToLeft=\"1\""), "{sheet}");
    assert!(sheet.contains("&amp;L&amp;12 1 &amp;&amp; 2&amp;Rصفحه &amp;P"), "{sheet}");
}

#[test]
fn a_glossary_a_memory_and_notes_are_read_from_a_workbook() {
    let rows = row(1, &["Our terms"])
        + &row(3, &["", "German", "English", "Concept", "Knowledge"])
        + &row(4, &["", "Tür, \"alt\"", "0", "Bread", "Shared"]);
    let file = workbook(&["<t>door</t>"], &rows, "", "");
    let [from, to] = ["en", "de"].map(|tag| tag.parse().unwrap());
    let terms = read_glossary(&file[..], ListFormat::Xml, &from, &to).unwrap().entries;
    assert_eq!((terms.len(), &terms[0].source[..], &terms[0].target[..]), (1, "door", "Tür, \"alt\""));
    assert_eq!(read_memory(&file[..], ListFormat::Xml, &from, &to).unwrap().entries[0].source.text, "door");
    assert_eq!(read_notes(&file[..]).unwrap()[0].knowledge, "Shared");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn any_translation_of_a_cell_comes_back(text in "[a-z][ -!#-~é\u{200C}ی_x0-9]{0,20}[a-z]", seed: u64) {
        let rich = "<r><t>One </t></r><r><rPr><b/></rPr><t>two</t></r><r><t> and </t></r><r><rPr><i/></rPr><t>four</t></r>";
        let document = parse(workbook(&[rich], &row(1, &["0"]), "", ""), Format::Xlsx, "de").unwrap();
        let read = shown(&fill(&document, &[scrambled(&document.segments[0], &text, seed)]));
        prop_assert_eq!(read, text);
    }
}
