//! A paid job, from the client's files to the delivery.

use std::fs;
use std::path::Path;

use tempfile::TempDir;
use workbench::{Home, Project, Source, TranslateRequest, Workbench, clients, importing};

use crate::driver::{ALT, CONTROL, ENTER, ESCAPE, RIGHT, SHIFT, TAB, Window};
use crate::{CURRENT, row};

const MEMORY: &str = r#"<tmx version="1.4"><header creationtool="a" creationtoolversion="1" segtype="sentence" o-tmf="a" adminlang="en" srclang="en" datatype="plaintext"/><body>
<tu><tuv xml:lang="en-GB"><seg>Welcome to the house</seg></tuv><tuv xml:lang="de-DE"><seg>Herzlich willkommen</seg></tuv></tu>
<tu><tuv xml:lang="en-GB"><seg>The garden is open every morning.</seg></tuv><tuv xml:lang="de-DE"><seg>Der Park ist jeden Morgen &lt;offen&gt;.</seg></tuv></tu>
</body></tmx>"#;

fn go_to(window: &Window, number: usize) {
    window.run_command(&number.to_string());
    window.wait_for(&row(number, " .cm-focused"), "");
}

fn confirm(window: &Window, number: usize, text: &str) {
    window.wait_for(&row(number, " .cm-focused"), text);
    window.keys(&[CONTROL, ENTER]);
    window.wait_for(&row(number, "[data-status=confirmed] .target"), text);
}

#[test]
fn a_word_document_and_a_memory_become_a_checked_delivery() {
    let home = TempDir::new().unwrap();
    let [source, memory, terms, output] =
        ["letter.docx", "client.tmx", "terms.csv", "out.docx"].map(|name| home.path().join(name));
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/letter.docx"), &source).unwrap();
    fs::write(&memory, MEMORY).unwrap();
    fs::write(&terms, "English;German;Note\r\ngarden;Park;The client's word\r\nrule;Hausordnung;\r\n")
        .unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=Into] option[value=de]");
    for (resource, file) in [("memory", &memory), ("glossary", &terms)] {
        window.press_button(&format!("With a {resource}"));
        window.answer_file_dialog(&format!("Import a {resource}"), file);
        window.wait_for("dialog .inline", file.file_name().unwrap().to_str().unwrap());
    }
    window.tick_only("t5-small");
    window.screenshot("job-setup");
    window.click("dialog .primary");
    window.wait_for(&row(9, "[data-status=machine]"), "");
    window.wait_for(&row(1, " .badge"), "100%");
    window.wait_for(&row(4, " .target"), "Hausordnung");
    confirm(&window, 1, "Herzlich willkommen");

    // The model finishes the sentence. Its tags are lost on the way, for the check to find.
    window.wait_for(&row(2, " .editor .tag"), "1");
    window.keys(&[CONTROL, "a"]);
    window.write("Das Tor ist ");
    window.wait_for(".completion", "nicht");
    window.screenshot("job-completion");
    window.keys(&[TAB]);
    confirm(&window, 2, "Das Tor ist nicht");
    window.wait_for(&row(6, " .target"), "Das Tor ist nicht");

    window.wait_for(".match del", "morning");
    window.wait_for(&format!("{CURRENT} .source .term"), "garden");
    window.wait_for(".terms", "The client's word");
    window.screenshot("job-match");
    window.keys(&[ALT, "1"]);
    confirm(&window, 3, "Der Park ist jeden Morgen <offen>.");
    window.keys(&[CONTROL, "h"]);
    window.wait_for(".finder input:focus", "");
    window.write("morgen");
    window.wait_for(".review", "1 of 9");
    window.wait_for(&row(3, " .found"), "Morgen");
    window.keys(&[CONTROL, "h"]);
    window.wait_for("[aria-label='Replace with']:focus", "");
    window.write("Tag");
    window.screenshot("job-find");
    window.press_button("Replace all");
    window.wait_for(&row(3, "[data-status=confirmed]"), "jeden Tag");
    window.click("[aria-label='Close the search']");
    window.wait_for(&row(9, ""), "");

    window.keys(&[CONTROL, "e"]);
    window.wait_for(".finding", "Tags differ");
    window.screenshot("job-check");
    window.click_with_text(".finding", "Tags differ");
    window.wait_for(&row(2, " .cm-focused"), "");
    window.keys(&[CONTROL, "a"]);
    window.write("Das Tor ist ");
    for text in ["nicht", " zu."] {
        window.press_function_key(8);
        window.write(text);
    }
    confirm(&window, 2, "Das Tor ist B1›nicht‹B1 zu.");
    window.press_button("Export anyway");
    window.answer_file_dialog("Export the translation", &output);
    window.wait_for(".notice", "Exported");
    window.quit();

    let delivered = Source::read(&output, "de".parse().unwrap(), workbench::ReadOptions::default()).unwrap();
    let texts: Vec<String> = delivered.segments().iter().map(|segment| segment.labelled(|_| true)).collect();
    assert_eq!(
        texts[..3],
        ["Herzlich willkommen", "Das Tor ist <1>nicht</1> zu.", "Der Park ist jeden Tag <offen>."]
    );
    assert_eq!((texts.len(), &texts[5][..]), (9, "Das Tor ist nicht zu."));
    assert!(
        texts[7].contains("Winter") && delivered.segments()[8].tags[0].markup.contains("PAGE"),
        "{texts:?}"
    );
    assert!(
        clients::all(&Home::at(home.path())).is_empty() && !home.path().join("library.tarjuman").exists()
    );
}

#[test]
fn segments_are_reshaped_annotated_and_proofread_by_keyboard() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("note.md");
    fs::write(&source, "The children came, and we ate. My friend left. It rained.\n").unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=Into] option[value=yo]");
    window.press_button("Open without models");
    window.wait_for(".cm-focused", "");
    go_to(&window, 2);
    window.keys(&[CONTROL, "j"]);
    window.wait_for(&row(2, " .source"), "My friend left. It rained.");
    go_to(&window, 1);
    window.keys(&[CONTROL, SHIFT, "j"]);
    window.wait_for(".words button:focus", "children");
    window.screenshot("split");
    [RIGHT, RIGHT, ENTER].iter().for_each(|key| window.keys(&[key]));
    window.wait_for(&row(2, " .source"), "and we ate.");

    window.wait_for(&row(1, " .cm-focused"), "");
    window.write("Awon");
    window.wait_for(".editor .misspelling", "Awon");
    window.keys(&[CONTROL, "."]);
    window.wait_for(".word-menu button:focus", "Àwọn");
    window.screenshot("tones");
    window.keys(&[ENTER]);
    confirm(&window, 1, "Àwọn");
    window.keys(&[CONTROL, "m"]);
    window.wait_for("dialog input:focus", "");
    window.write("<b>Ask</b> the client");
    window.keys(&[ENTER]);
    window.wait_for(".inspector .comments", "<b>Ask</b> the client");
    window.keys(&[CONTROL, "l"]);
    window.wait_for(&row(2, " [aria-label=Locked]"), "");

    go_to(&window, 3);
    window.keys(&[CONTROL, SHIFT, "t"]);
    for (field, text, key) in [("source", "friend", TAB), ("target", "ọ̀rẹ́", ENTER)] {
        window.wait_for(&format!("[name={field}]:focus"), "");
        window.write(text);
        window.keys(&[key]);
    }
    window.wait_for(&row(3, ":has(.term) .cm-focused"), "");
    window.keys(&[CONTROL, "t"]);
    window.wait_for(&row(3, " .editor"), "ọ̀rẹ́");
    window.keys(&[CONTROL, "k"]);
    window.wait_for(".panel input:focus", "");
    window.write("CHILDREN");
    window.keys(&[ENTER]);
    window.wait_for(".concordance .found", "children");
    window.screenshot("concordance");
    window.keys(&[ESCAPE]);
    for (command, selector, text) in [
        ("statistics", "dialog .figures", "Total311"),
        ("glossary", "dialog .resource-row", "1 term"),
        ("keys", "dialog kbd", "F8"),
    ] {
        window.run_command(command);
        window.wait_for(selector, text);
        window.screenshot(command);
        window.keys(&[ESCAPE]);
        window.wait_for(".cm-focused", "");
    }
}

#[test]
fn persian_is_cleaned_up_by_one_key_and_a_click_offers_another_arm_s_words() {
    let home = TempDir::new().unwrap();
    let [source, first, second] = ["a.txt", "first", "second"].map(|name| home.path().join(name));
    for (file, text) in [
        (&source, "The hospital has 12 books."),
        (&first, "بيمارستان 12 كتاب دارد."),
        (&second, "مستشفى 12 كتاب دارد."),
    ] {
        fs::write(file, text).unwrap();
    }
    let path = home.path().join("p.tarjuman");
    let project = Project::open_or_create(&path).unwrap();
    let document = importing::import(
        &project,
        &Source::read(&source, "en".parse().unwrap(), workbench::ReadOptions::default()).unwrap(),
        &"fa".parse().unwrap(),
        None,
    )
    .unwrap();
    let workbench = Workbench::with_home(Home::at(home.path()));
    let mut request = TranslateRequest::default();
    request.settings.arms = vec![format!("file:{}", first.display())];
    workbench.translate(&project, document.id, request, None).wait().unwrap();
    workbench
        .compare(&project, workbench::SegmentId(1), format!("file:{}", second.display()))
        .wait()
        .unwrap();

    let window = Window::open(home.path(), &[path.to_str().unwrap()]);
    window.wait_for(".cm-focused", "12");
    window.evaluate(
        "const line = document.querySelector('.cm-line'), range = new Range();
         const text = document.createTreeWalker(line, NodeFilter.SHOW_TEXT).nextNode();
         range.setStart(text, 2); range.setEnd(text, 3);
         const { x, y, height } = range.getBoundingClientRect();
         for (const kind of ['mousedown', 'mouseup', 'click'])
             line.dispatchEvent(new MouseEvent(kind, { bubbles: true, detail: 1, clientX: x, clientY: y + height / 2 }));
         arguments[0](true);",
    );
    window.wait_for(".word-menu", "مستشفى");
    window.screenshot("alternatives");
    window.click(".word-menu button");
    window.wait_for(".cm-focused", "مستشفى 12");
    window.press_function_key(9);
    window.wait_for(".cm-focused", "مستشفی ۱۲ کتاب دارد.");
    window.keys(&[CONTROL, "f"]);
    window.wait_for(".finder input:focus", "");
    window.write("تشف");
    window.wait_for(".editor .found", "مستشفی");
}
