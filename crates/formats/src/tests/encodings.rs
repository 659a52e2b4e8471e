//! What a file's name and its declarations decide.

use std::path::Path;

use super::*;

/// The first segment, and the file with "Tür" for each.
fn read(bytes: &[u8], format: Format, encoding: Option<&str>) -> (String, String) {
    let encoding = encoding.map(|name| name.parse().unwrap());
    let document = Document::parse(
        bytes,
        &ReadSettings { encoding, ..ReadSettings::new(format, &"en".parse().unwrap()) },
    )
    .unwrap();
    let written = fill(&document, &vec![TaggedText::plain("Tür"); document.segments.len()]);
    (document.segments[0].text.clone(), String::from_utf8(written).unwrap())
}

#[test]
fn only_a_format_s_own_declaration_counts() {
    let meta = "<meta charset=\"iso-8859-1\">";
    let xliff = format!(
        "<xliff version=\"1.2\"><file><body><trans-unit id=\"1\"><source>Café</source><note><![CDATA[{meta}]]></note></trans-unit></body></file></xliff>"
    );
    for (format, file) in [
        (Format::Xliff, xliff),
        (Format::Html, format!("<!-- {meta} --><script>'{meta}'</script><meta name=a content='charset=latin1'>Café")),
        (Format::Po, "msgid \"Café\"\nmsgstr \"\"\n\nmsgid \"Content-Type: text/html; charset=iso-8859-1\"\nmsgstr \"\"\n".into()),
    ] {
        let (source, written) = read(file.as_bytes(), format, None);
        assert!(source == "Café" && written.contains("iso-8859-1") && !written.contains("UTF-8"), "{written}");
    }
}

#[test]
fn a_mark_outranks_the_user_and_the_user_a_declaration() {
    let page = |name: &str, text: &[u8]| [format!("<meta charset='{name}'>").as_bytes(), text].concat();
    let expected = ("é".to_owned(), "<meta charset='UTF-8'>Tür".to_owned());
    assert_eq!(read(&page("latin1", b"\xE9"), Format::Html, None), expected);
    assert_eq!(read(&page("utf-16", "é".as_bytes()), Format::Html, None), expected);
    assert_eq!(read(&page("koi8-r", b"\xE9"), Format::Html, Some("cp1252")), expected);
    let marked = [b"\xEF\xBB\xBF", &page("latin1", "é".as_bytes())[..]].concat();
    assert_eq!(read(&marked, Format::Html, Some("koi8-r")), (expected.0, format!("\u{FEFF}{}", expected.1)));
    assert_refused(Format::Html, page("shift_jis", b"\n\x81 "), "not Shift_JIS text (see line 2)");
}

#[test]
fn a_file_in_a_named_encoding_says_that_it_is_now_utf_8() {
    assert_eq!(read(b"Caf\xE9;1\r\n", Format::Csv, Some("windows-1252")).1, "\u{FEFF}Tür;1\r\n");
    assert_eq!(
        read(b"<head></head>\xE9", Format::Html, Some("latin-1")).1,
        "<head><meta charset=\"utf-8\"/></head>Tür"
    );
    assert!("utf-7".parse::<Charset>().is_err());
}

#[test]
fn previews_are_given_only_where_a_choice_is_needed() {
    let previews = |bytes: &[u8], name| preview_encodings(bytes, Path::new(name)).unwrap();
    let offered = previews(b"Plain\nCaf\xE9 \n", "a.srt");
    assert_eq!(
        (offered[0].name.as_str(), &offered[0].lines[..]),
        ("windows-1252", &["Café ".to_owned()][..])
    );
    assert!(offered.iter().all(|preview| preview.name != "Shift_JIS"));
    assert!(previews("Café".as_bytes(), "a.srt").is_empty());
    assert!(previews(b"<meta charset=latin1>\xE9", "a.html").is_empty());
}

#[test]
fn only_a_name_that_promises_text_is_read_as_text() {
    let format = |name| Format::of_source(Path::new(name), &"en".parse().unwrap()).ok();
    for name in ["README", "a.TXT", "news.en", "test.src", "Notes 1.2", "To Mr. Okoro"] {
        assert_eq!(format(name), Some(Format::Text), "{name}");
    }
    for name in
        ["a.toml", "a.ass", "a.mdx", "a.ts", "a.rst", "a.tex", "a.properties", "a.xcstrings", "a.yml.j2"]
    {
        assert_eq!(format(name), None, "{name}");
    }
    assert_eq!(format("page.html.j2"), Some(Format::Html));
}
