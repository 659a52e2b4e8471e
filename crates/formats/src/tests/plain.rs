use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(bytes: impl AsRef<[u8]>, format: Format) -> Result<Document, Error> {
    Document::read(bytes.as_ref(), format, &"en".parse().unwrap())
}

fn texts(content: &str, format: Format) -> Vec<String> {
    read(content, format).unwrap().segments.into_iter().map(|segment| segment.text).collect()
}

#[test]
fn short_lines_are_separate_segments() {
    assert_eq!(
        texts("HOME\nNEWS\r\nSPORT\rIt rained. We left.", Format::Text),
        ["HOME", "NEWS", "SPORT", "It rained.", "We left."]
    );
}

#[test]
fn a_wrapped_sentence_is_one_segment_and_its_translation_is_wrapped_too() {
    let content = "Notice\r\nThe committee met on Monday and agreed that the new\r\n  bridge will open in May. It is late.\r\n";
    let mut document = read(content, Format::Text).unwrap();
    assert_eq!(
        texts(content, Format::Text),
        [
            "Notice",
            "The committee met on Monday and agreed that the new bridge will open in May.",
            "It is late."
        ]
    );
    document.segments[1] = document.segments[1].carry_tags_to("Die Brücke öffnet im Mai.".into());
    let written = String::from_utf8(fill(&document, &document.segments)).unwrap();
    assert_eq!(written, "Notice\r\nDie Brücke öffnet\r\n  im Mai. It is late.\r\n");
}

#[test]
fn a_sentence_is_whole_however_it_was_wrapped() {
    for sentence in [
        "The door of the house\nis open and the\nlight is on.",
        "The committee met on Monday and agreed to invite\nAnna Smith to its next meeting.",
        "The committee met on Monday and agreed to invite Dr.\nSmith to its next meeting.",
        "We sent the letter to\nAnna Smith.",
        "The committee met on Monday and agreed to spend (at most)\n500 euros on the bridge.",
        "کمیته روز دوشنبه تشکیل جلسه داد و پذیرفت که پل\nتازه در ماه مه باز شود.",
    ] {
        assert_eq!(texts(sentence, Format::Text), [sentence.replace('\n', " ")]);
    }
    assert_eq!(
        texts("The bridge was built by a well-\nknown firm.", Format::Text),
        ["The bridge was built by a well-known firm."]
    );
    let mail = read(
        "> The committee agreed that the\n> bridge will open in May.\nthat is good news.\n",
        Format::Text,
    )
    .unwrap();
    let targets =
        [mail.segments[0].carry_tags_to("Die Brücke öffnet im Mai.".into()), TaggedText::plain("Gut.")];
    assert_eq!(String::from_utf8(fill(&mail, &targets)).unwrap(), "> Die Brücke\n> öffnet im Mai.\nGut.\n");
}

#[test]
fn headings_lists_and_addresses_keep_their_lines() {
    for lines in [
        "Council approves a new bridge over the river\nThe council met on Monday.",
        "Anna Smith\n12 High Street\nLondon, England.",
        "red apples and pears\ngreen beans and peas\nmilk",
        "You will need these things for the journey:\n- a coat that keeps out the rain\n- a map.",
        "Subject: Notes from the meeting about the bridge\nDate: Monday\nThank you.",
    ] {
        assert_eq!(texts(lines, Format::Text), lines.lines().collect::<Vec<_>>());
    }
}

#[test]
fn in_lines_format_every_line_is_one_segment_and_stays_one_line() {
    assert_eq!(texts(" One. Two.\r\n\r\nThree", Format::Lines), ["One. Two.", "", "Three"]);
    let document = read("One\n", Format::Lines).unwrap();
    assert_eq!(fill(&document, &[TaggedText::plain("a\nb")]), b"a b\n");
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    assert!(matches!(read("", Format::Text), Err(Error::Empty)));
    assert!(matches!(read("\u{FEFF} \r\n", Format::Lines), Err(Error::Empty)));
    assert!(matches!(read(b"PK\x03\x04\0\0", Format::Text), Err(Error::Binary)));
    assert!(matches!(read(b"Fine.\ncaf\xE9", Format::Text), Err(Error::WrongEncoding { line: 2, .. })));
    assert!(matches!(read("a\n".repeat(MAX_SEGMENTS + 1), Format::Lines), Err(Error::TooManySegments)));
    assert!(matches!(Format::of(Path::new("Report.DOC")), Err(Error::Unsupported(_))));
    let endless = Document::read(std::io::repeat(b'a'), Format::Text, &"en".parse().unwrap());
    assert!(matches!(endless, Err(Error::TooLarge)));
}

const CONTENT: &str = "Go(\r\n|\n|\r|[ \t.?]|ọ̀|خانه\u{200C}ها|🙂|Dr|- |-|> |a line that is long enough to have been wrapped){0,30}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_encoding_gives_the_same_segments_and_its_own_bytes_back(content in CONTENT, by_line: bool) {
        let format = if by_line { Format::Lines } else { Format::Text };
        let clean = read(&content, format).unwrap();
        for encoding in [Encoding::Utf8, Encoding::Utf8Marked, Encoding::Utf16Le, Encoding::Utf16Be] {
            let bytes = encoding.encode(&content);
            let document = read(&bytes, format).unwrap();
            prop_assert_eq!(&document.segments, &clean.segments);
            prop_assert_eq!(fill(&document, &document.segments), bytes);
        }
    }

    #[test]
    fn any_bytes_are_either_refused_or_written_back(bytes: Vec<u8>) {
        if let Ok(document) = read(&bytes, Format::Text) {
            prop_assert_eq!(fill(&document, &document.segments), bytes);
        }
    }
}
