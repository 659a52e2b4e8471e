//! The files that go to a reviewer and come back.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::markdown::scrambled;
use super::*;

fn sent(target: TaggedText, comment: &str, to: &str) -> [Vec<u8>; 2] {
    let row = ReviewRow {
        number: 7,
        key: "7-ab-cd".into(),
        source: TaggedText::sketch("Press <1>Stop</1><2/>"),
        target,
        state: ReviewState::Edited,
        comments: vec![ReviewComment { author: "A \"&\" B".into(), text: comment.into() }],
    };
    let documents = [ReviewDocument {
        name: "a<b.docx".into(),
        from: "en".parse().unwrap(),
        to: to.parse().unwrap(),
        rows: vec![row],
    }];
    [write_review_docx(&documents).unwrap(), write_review_xliff(&documents).into_bytes()]
}

#[test]
fn tracked_changes_are_read_as_accepted_with_their_author() {
    let [word, xliff] = sent(TaggedText::plain("Drücke OLD"), "Why?", "de");
    let mut archive = archive::Archive::open(&word, "").unwrap();
    let changed = "Drücke </w:t></w:r><w:del w:author=\"R\"><w:r><w:delText>OLD</w:delText></w:r></w:del><w:moveFrom><w:r><w:t>gone</w:t></w:r>\
                   </w:moveFrom><w:ins w:author=\"Second reader\"><w:r><w:t>Halt</w:t></w:r></w:ins><w:r><w:t>";
    let content = archive.text("word/document.xml").unwrap().replace("Drücke OLD", changed);
    let row = read_review(&archive.with_parts(&[("word/document.xml".into(), content)].into()).unwrap()[..])
        .unwrap()
        .remove(0);
    assert_eq!((&row.target[..], &row.reviewer[..]), ("Drücke Halt", "Second reader"));

    let marked = "<mrk mtype=\"x-sdl-deleted\">OLD</mrk><mrk mtype=\"x-sdl-added\">Halt</mrk>";
    let xliff = String::from_utf8(xliff).unwrap().replace("OLD", marked);
    assert_eq!(read_review(xliff.as_bytes()).unwrap()[0].target, "Drücke Halt");
}

#[test]
fn another_file_is_refused() {
    for (file, cause) in [("Thanks, all fine", "neither"), ("<xliff version=\"2.0\"/>", "no units")] {
        assert!(read_review(file.as_bytes()).unwrap_err().to_string().contains(cause));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(48) })]

    #[test]
    fn an_untouched_row_comes_back_as_it_went(text in "[ a-c&\"<\t\né\u{200C}ی]{0,12}x", to in "de|fa", seed: u64) {
        let target = scrambled(&TaggedText::sketch("<1>a</1><2/>"), &text, seed);
        let comment = format!("x{text}");
        for file in sent(target.clone(), &comment, &to) {
            let expected = ReturnedRow {
                key: Some("7-ab-cd".into()),
                source: "Press <1>Stop</1><2/>".into(),
                target: target.labelled(|_| true),
                reviewer: String::new(),
                comments: vec![ReviewComment { author: "A \"&\" B".into(), text: comment.clone() }],
            };
            prop_assert_eq!(read_review(&file[..]).unwrap(), [expected]);
        }
    }
}
