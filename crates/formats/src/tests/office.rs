//! Slides, OpenDocument, InDesign and Trados packages.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use text::Role;

use super::docx::part;
use super::markdown::scrambled;
use super::workbooks::links;
use super::*;

fn shape(placeholder: &str, paragraph: &str) -> String {
    format!(
        "<p:sp><p:nvSpPr><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr><p:txBody><a:p>{paragraph}</a:p></p:txBody></p:sp>"
    )
}

fn run(properties: &str, text: &str) -> String {
    format!("<a:r><a:rPr{properties}/><a:t>{text}</a:t></a:r>")
}

fn deck() -> Vec<u8> {
    let types = "<Types><Override PartName=\"/p/main.xml\" ContentType=\"presentationml.presentation.main+xml\"/>\
                 <Override PartName=\"/p/master.xml\" ContentType=\"presentationml.slideMaster+xml\"/></Types>";
    let body = [
        run("", "Emit less CO"),
        run(" baseline=\"-25000\"", "2"),
        run(" dirty=\"0\"", " and "),
        run(" b=\"1\"", "act"),
    ]
    .concat();
    let title = shape("<p:ph type=\"title\"/>", &format!("<a:pPr algn=\"l\"/>{}", run("", "Our goal")));
    let table =
        format!("<a:tbl><a:tblPr/><a:tr><a:tc><a:p>{}</a:p></a:tc></a:tr></a:tbl>", run("", "A cell"));
    let master = shape("<p:ph/>", &run("", "Click to edit")) + &shape("", &run("", "Confidential"));
    archive::of_files(&[
        ("[Content_Types].xml", types),
        ("p/main.xml", "<p:presentation><p:sldIdLst><p:sldId id=\"1\" r:id=\"b.xml\"/><p:sldId id=\"2\" r:id=\"a.xml\"/></p:sldIdLst></p:presentation>"),
        ("p/_rels/main.xml.rels", &links(&[("slide", "a.xml"), ("slide", "b.xml")])),
        ("p/a.xml", &format!("<p:sld>{table}</p:sld>")),
        ("p/b.xml", &format!("<p:sld>{title}{}</p:sld>", shape("", &body))),
        ("p/_rels/b.xml.rels", &links(&[("notesSlide", "notes.xml")])),
        ("p/notes.xml", &format!("<p:notes>{}</p:notes>", shape("<p:ph/>", &run("", "Speak slowly")))),
        ("p/master.xml", &format!("<p:sldMaster>{master}</p:sldMaster>")),
    ])
    .unwrap()
}

fn open_document(body: &str) -> Vec<u8> {
    let styles = "<office:document-styles><office:styles><style:default-style style:family=\"paragraph\">\
                  <style:text-properties fo:font-size=\"9pt\"/></style:default-style></office:styles></office:document-styles>";
    archive::of_files(&[
        ("content.xml", &format!("<office:document-content>{body}</office:document-content>")),
        ("styles.xml", styles),
    ])
    .unwrap()
}

const WRITER_BODY: &str = "<text:h>Rules</text:h><text:p>Read <text:bookmark-start text:name=\"a\"/>the <text:span text:style-name=\"T1\">wh\
    </text:span><text:span text:style-name=\"T1\">ole</text:span><text:bookmark-end text:name=\"a\"/> page<text:note><text:note-body>\
    <text:p>Twice.</text:p></text:note-body></text:note> first.</text:p>";

fn story() -> Vec<u8> {
    let range = |attributes: &str, content: &str| {
        format!("<CharacterStyleRange{attributes}>{content}</CharacterStyleRange>")
    };
    let first = range("", "<Content>See page <?ACE 18?> for </Content>")
        + &range(" FontStyle=\"Bold\"", "<Content>more</Content><Br/>");
    let second = range(
        "",
        "<Content>Visit our </Content><HyperlinkTextSource Self=\"u1\"><Content>shop</Content></HyperlinkTextSource>",
    );
    let story = format!(
        "<Story><StoryPreference/><ParagraphStyleRange Justification=\"LeftAlign\">{first}{second}</ParagraphStyleRange></Story>"
    );
    archive::of_files(&[("designmap.xml", "<Document StoryList=\"a\"/>"), ("Stories/Story_a.xml", &story)])
        .unwrap()
}

fn places(document: &Document) -> Vec<(Role, Option<u32>)> {
    let place = |slot| {
        document.segment_metadata.get(&slot).and_then(|metadata| metadata.place.clone()).unwrap_or_default()
    };
    (0..document.segments.len()).map(place).map(|place| (place.role, place.slide)).collect()
}

#[test]
fn slides_are_read_as_they_are_shown_and_turned_for_arabic() {
    let document = parse(deck(), Format::Pptx, "ar").unwrap();
    assert_eq!(
        labelled(&document),
        ["Our goal", "Emit less CO₂ and <1>act</1>", "Speak slowly", "A cell", "Confidential"]
    );
    assert_eq!(
        places(&document),
        [
            (Role::Heading, Some(1)),
            (Role::Body, Some(1)),
            (Role::Notes, Some(1)),
            (Role::Cell, Some(2)),
            (Role::Master, None)
        ]
    );
    let output = translate(&document, &["هدفنا", "<1>قلل</1> CO₂", "", "خلية", ""], false);
    let slide = part(&output, "p/b.xml");
    assert!(slide.contains("<a:pPr algn=\"r\" rtl=\"1\"/><a:r><a:rPr lang=\"ar\"/><a:t>هدفنا"), "{slide}");
    assert!(
        slide.contains("<a:rPr b=\"1\" lang=\"ar\"/><a:t>قلل")
            && slide.contains("baseline=\"-25000\" lang=\"ar\"/><a:t>2"),
        "{slide}"
    );
    assert!(part(&output, "p/a.xml").contains("<a:tblPr rtl=\"1\"/>"));
    assert!(slide.contains("<a:pPr rtl=\"1\" algn=\"r\"/>"), "{slide}");
}

#[test]
fn open_document_keeps_its_notes_and_bookmarks_and_is_turned() {
    let document = parse(open_document(WRITER_BODY), Format::Odt, "fa").unwrap();
    assert_eq!(labelled(&document), ["Rules", "Twice.", "Read <1/>the <2>whole</2><3/> page<4/> first."]);
    assert_eq!(places(&document), [(Role::Heading, None), (Role::Footnote, None), (Role::Body, None)]);
    let output = translate(&document, &["", "دوبار", "<3/>همه  را<1/> <2>بخوان</2>"], false);
    let content = part(&output, "content.xml");
    assert!(
        content.contains("<text:bookmark-start text:name=\"a\"/>همه <text:s/>را<text:bookmark-end"),
        "{content}"
    );
    assert!(content.contains("<text:note-body><text:p>دوبار</text:p>"), "{content}");
    let styles = part(&output, "styles.xml");
    assert!(styles.contains("fo:text-align=\"end\""), "{styles}");
    assert!(
        styles.contains("style:writing-mode=\"rl-tb\"") && styles.contains("style:font-size-complex=\"9pt\""),
        "{styles}"
    );
}

#[test]
fn a_spreadsheet_s_numbers_and_formulas_are_left_alone() {
    let cell = |attributes: &str, text: &str| {
        format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
    };
    let cells = [
        cell("office:value-type=\"string\" office:string-value=\"Rent\"", "Rent"),
        cell("office:value-type=\"date\"", "May 5"),
        cell("table:formula=\"of:=[.A1]\" office:value-type=\"string\"", "Rent"),
    ];
    let body = format!(
        "<office:spreadsheet><table:table table:name=\"Sheet1\"><table:table-row>{}</table:table-row></table:table></office:spreadsheet>",
        cells.concat()
    );
    let document = parse(open_document(&body), Format::Ods, "de").unwrap();
    let content = part(&translate(&document, &["Miete"], false), "content.xml");
    assert!(
        content.contains("<table:table-cell office:value-type=\"string\"><text:p>Miete")
            && content.contains(&cells[2]),
        "{content}"
    );
}

#[test]
fn a_story_keeps_its_markers_and_links_and_is_turned() {
    let document = parse(story(), Format::Idml, "ar").unwrap();
    assert_eq!(labelled(&document), ["See page <1/> for <2>more</2>", "Visit our <1>shop</1>"]);
    let story = part(&translate(&document, &["<2>للمزيد</2> <1/>", "متجرنا"], false), "Stories/Story_a.xml");
    for expected in [
        "<?ACE 18?>",
        "<Br/>",
        "<HyperlinkTextSource Self=\"u1\">",
        "\"Bold\"><Content>للمزيد",
        "RightAlign",
        "HL Composer Optyca",
    ] {
        assert_eq!(story.matches(expected).count(), 1, "{expected} in {story}");
    }
    assert_eq!(story.matches("RightToLeftDirection").count(), 2);
}

fn package() -> Vec<u8> {
    let language = |code: &str| {
        format!(
            "<LanguageDirection TargetLanguageCode=\"{code}\"/><LanguageFile Guid=\"{code}\" LanguageCode=\"{code}\">\
             <FileVersion PhysicalPath=\"{code}\\a.sdlxliff\"/></LanguageFile><TaskFile LanguageFileGuid=\"{code}\"/>"
        )
    };
    let project = format!(
        "<PackageProject PackageType=\"ProjectPackage\">{}{}</PackageProject>",
        language("fr-CA"),
        language("fr-FR")
    );
    let file = "<xliff version=\"1.2\"><file><body><trans-unit id=\"1\"><source>Open <g id=\"1\">it</g></source></trans-unit></body></file></xliff>";
    archive::of_files(&[
        ("p.sdlproj", &project),
        ("fr-CA/a.sdlxliff", file),
        ("fr-FR/a.sdlxliff", file),
        ("Tm/a.sdltm", ""),
    ])
    .unwrap()
}

#[test]
fn a_return_package_has_one_language_and_none_of_the_others() {
    let output = translate(&parse(package(), Format::Trados, "fr-CA").unwrap(), &["Ouvrez-<1>le</1>"], true);
    assert_eq!(
        archive::Archive::open(&output, "").unwrap().names(|_| true),
        ["fr-CA/a.sdlxliff", "p.sdlproj"]
    );
    let project = part(&output, "p.sdlproj");
    assert!(project.contains("\"ReturnPackage\"") && !project.contains("fr-FR"), "{project}");
    assert_eq!(parse(output, Format::Trados, "fr").unwrap().existing()[&0].target.text, "Ouvrez-le");
    for ambiguous_or_missing in ["fr", "de"] {
        let message = parse(package(), Format::Trados, ambiguous_or_missing).unwrap_err().to_string();
        assert!(message.ends_with("which are fr-CA, fr-FR"), "{message}");
    }
}

#[test]
fn another_kind_of_archive_and_too_deep_a_one_are_refused() {
    for format in [Format::Xlsx, Format::Pptx, Format::Odt, Format::Idml, Format::Trados] {
        assert_refused(format, archive::of_files(&[("a.txt", "text")]).unwrap(), "it has no");
        assert_refused(format, b"\xD0\xCF\x11\xE0", "password");
    }
    assert_refused(Format::Odt, open_document(&"<text:span>".repeat(300)), "levels of nesting");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(32) })]

    #[test]
    fn any_translation_with_its_tags_anywhere_can_be_read_again(text in "[a-z]{2}[a-z<>&\"'é]{0,12}", seed: u64) {
        for (format, file) in [(Format::Pptx, deck()), (Format::Odt, open_document(WRITER_BODY)), (Format::Idml, story()), (Format::Trados, package())] {
            let document = parse(file, format, "fr-CA").unwrap();
            let targets: Vec<_> = document.segments.iter().map(|source| scrambled(source, &text, seed)).collect();
            let again = parse(fill(&document, &targets), format, "fr-CA").unwrap();
            let read: String = match format {
                Format::Trados => again.existing()[&0].target.text.clone(),
                _ => again.segments.iter().map(|segment| segment.text.as_str()).collect(),
            };
            prop_assert_eq!(read, text.repeat(targets.len()), "{}", format);
        }
    }
}
