//! A PDF's text, from small files that are made here.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A PDF of these pages' drawing commands. The font `/A` is Helvetica, and `/B` does not name its letters.
fn pdf(pages: &[String]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 3 + 2 * index)).collect();
    let fonts = "/A<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>\
                 /B<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[97/g1/g2/g3]>>>>";
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", pages.len()),
    ];
    for page in pages {
        let content = objects.len() + 2;
        objects.push(format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<<{fonts}>>>>/Contents {content} 0 R>>"));
        objects.push(format!("<</Length {}>>\nstream\n{page}\nendstream", page.len()));
    }
    let mut file = String::from("%PDF-1.4\n");
    let mut offsets = String::new();
    for (number, object) in (1..).zip(&objects) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let count = objects.len() + 1;
    let start = file.len();
    format!("{file}xref\n0 {count}\n0000000000 65535 f \n{offsets}trailer\n<</Size {count}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF").into_bytes()
}

fn line(x: u32, y: u32, size: u32, text: &str) -> String {
    format!("BT /A {size} Tf {x} {y} Td ({text}) Tj ET\n")
}

fn columns() -> Vec<String> {
    let mut lines = vec![line(50, 700, 18, "A report on the harvest of this year and the next")];
    let left = ["The rain came late this year, and the farm-", "ers waited until the end of May before they"];
    let right = ["began to sow. Most farmers had a good", "crop all the same."];
    for (x, texts) in [(50, left), (320, right)] {
        lines.extend(texts.iter().zip([660, 648]).map(|(text, y)| line(x, y, 10, text)));
    }
    lines.push(line(320, 620, 10, "Prices fell."));
    lines
}

const COLUMNS: [&str; 4] = [
    "A report on the harvest of this year and the next",
    "The rain came late this year, and the farmers waited until the end of May before they began to sow.",
    "Most farmers had a good crop all the same.",
    "Prices fell.",
];

#[test]
fn columns_are_read_in_turn_and_delivered_as_a_word_document() {
    let document = parse(pdf(&[columns().concat()]), Format::Pdf, "de").unwrap();
    assert_eq!(labelled(&document), COLUMNS);
    let output = translate(&document, &["Bericht", "Regen.", "Ernte.", "Preise."], false);
    assert_eq!(
        labelled(&parse(output, Format::Docx, "").unwrap()),
        ["Bericht", "Regen.", "Ernte.", "Preise."]
    );
}

#[test]
fn a_table_is_read_by_rows_and_a_sentence_goes_on_past_a_footer() {
    let cells = [(50, 600, "Item"), (200, 600, "Price"), (50, 586, "Maize"), (200, 586, "Low")]
        .map(|(x, y, text)| line(x, y, 10, text));
    let footer = |number: &str| line(50, 30, 10, "Annual report") + &line(500, 30, 10, number);
    let first = cells.concat() + &line(50, 100, 10, "We hope that the next year will") + &footer("1");
    let document =
        parse(pdf(&[first, line(50, 700, 10, "be better.") + &footer("2")]), Format::Pdf, "de").unwrap();
    assert_eq!(
        labelled(&document),
        ["Item", "Price", "Maize", "Low", "We hope that the next year will be better.", "Annual report"]
    );
}

#[test]
fn a_scan_and_text_without_letters_are_refused() {
    let picture = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q".to_owned();
    assert_refused(Format::Pdf, pdf(std::slice::from_ref(&picture)), "it is a scan");
    assert_refused(
        Format::Pdf,
        pdf(&[line(50, 700, 10, "abc cab").replace("/A", "/B")]),
        "do not say which letters",
    );
    assert_refused(Format::Pdf, "%PDF-1.4 nothing", "is not a PDF");
    let mixed = parse(pdf(&[line(50, 700, 10, "A first page."), picture]), Format::Pdf, "de").unwrap();
    assert!(
        mixed.warnings.iter().any(|warning| warning.ends_with("are left out: 2")),
        "{:?}",
        mixed.warnings
    );
    let as_hindi =
        ReadSettings { to: "en".parse().ok(), ..ReadSettings::new(Format::Pdf, &"hi".parse().unwrap()) };
    assert!(
        Document::parse(&pdf(&[line(50, 700, 10, "Hkkjr ljdkj")]), &as_hindi)
            .unwrap_err()
            .to_string()
            .contains("an old font")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(24) })]

    #[test]
    fn no_word_is_lost_wherever_it_is_drawn(places in prop::collection::btree_set((0..8u32, 0..40u32), 1..30)) {
        let word = |(column, row): &(u32, u32)| format!("w{column}x{row}y");
        let lines: String = places.iter().map(|place| line(20 + 70 * place.0, 100 + 14 * place.1, 10, &word(place))).collect();
        let read = labelled(&parse(pdf(&[lines]), Format::Pdf, "de").unwrap()).join(" ");
        for place in &places {
            prop_assert_eq!(read.matches(&word(place)).count(), 1, "{}", read);
        }
    }
}
