use std::fs;

use tempfile::TempDir;

use crate::driver::{CONTROL, ENTER, ESCAPE, Window};
use crate::row;

pub fn open(home: &TempDir, text: &str, from: &str, to: &str) -> Window {
    let source = home.path().join("story.txt");
    fs::write(&source, text).unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click(&format!("dialog select[name=From] option[value={from}]"));
    window.click(&format!("dialog select[name=Into] option[value={to}]"));
    window
}

#[test]
fn a_linguist_imports_persian_idioms_judges_a_hit_and_follows_a_concept() {
    let home = TempDir::new().unwrap();
    let text = "سرانجام دلش را به دریا زد و PDFها را فرستاد. آب دریا سرد بود. ما هم دل به دریا زدیم.";
    let notes = home.path().join("idioms.csv");
    fs::write(&notes, "concept;knowledge\nاب از اب تکان نخوردن;<b>Nothing</b> stirs\n").unwrap();
    let window = open(&home, text, "fa", "en");
    window.press_button("Open without models");
    window.wait_for(".cm-focused", "");
    window.write("At last he took the plunge and sent the PDFs.");
    window.keys(&[CONTROL, "n"]);
    window.press_button("Import notes");
    window.answer_file_dialog("Import notes", &notes);
    window.wait_for(".notes .option", "<b>Nothing</b> stirs");
    window.press_button("Add the starter set");
    window.wait_for(".notes .unreviewed", "");
    window.screenshot("notes");
    window.keys(&[ESCAPE]);
    window.wait_for(".inspector .note", "to take a risk");
    window.press_function_key(3);
    window.wait_for(".linguist .found", "دلش را به دریا زد");
    window.wait_for(".gloss dd", "sent");
    window.wait_for(".tokens [data-kind=marker]", "Latn");
    window.click_with_text(".hit[data-confident=true] button", "Right");
    window.wait_for(".hit [aria-pressed=true]", "Right");
    window.write_into(".hit .verdict-comment input:enabled", &format!("Figurative here{ENTER}"));
    // One click must do on a card that is not picked yet.
    window.click_with_text(".hit[aria-current=false] button", "Wrong");
    window.wait_for(".hit [aria-pressed=true]", "Wrong");
    window.wait_for(".hit", "Held back: below 0.565");
    window.evaluate("document.querySelector('.linguist > div').scrollTop = 0; arguments[0]()");
    window.screenshot("linguist");

    window.press_button("All hits");
    window.wait_for("dialog footer", "3 hits");
    window.click_with_text(".hit-list tbody tr:last-child button", "Right");
    window.wait_for(".hit-list tbody tr:last-child [aria-pressed=true]", "Right");
    window.screenshot("hits");
    let export = |title: &str, name: &str| {
        window.press_button(title);
        window.answer_file_dialog(title, &home.path().join(name));
        window.wait_for(".hit-status", name);
        fs::read_to_string(home.path().join(name)).unwrap()
    };
    let hits = export("Export the hits", "hits.csv");
    assert!(hits.contains(",Figurative here,") && hits.matches(",right,").count() == 2, "{hits}");
    assert!(export("Export the word alignments", "words.tsv").contains("\tsent\t"));
    window.keys(&[ESCAPE]);
    window.press_button("Occurrences");
    window.wait_for(".panel header", "in 2 segments");
    window.screenshot("occurrences");
    window.click(".panel .line:last-child");
    window.wait_for(&row(3, "[aria-current=true]"), "");
}

#[test]
fn personal_data_is_previewed_first_and_a_new_note_changes_the_translation() {
    let home = TempDir::new().unwrap();
    let window = open(
        &home,
        "For Margaret Thornton the exam was a piece of cake. Call Falcon on +234 803 555 0199.",
        "en",
        "de",
    );
    window.tick_only("t5-small");
    window.click("[name=pseudonymize]");
    window.open_more_settings();
    window.write_into("[name=name-model]", "names-english");
    window.keys(&[ENTER]);
    window.wait_for(".privacy .sent", "For {p1} the exam");
    window.write("Falcon");
    // A name that is still in the box is hidden, and nothing is sent yet.
    window.press_button("Translate with these hidden");
    window.wait_for(".privacy .chips", "Always hidden Falcon");
    window.wait_for(".privacy .sent", "Call {p1} on {p2}.");
    window.screenshot("privacy");
    window.press_button("Translate with these hidden");
    window.wait_for(&row(2, " .target"), "+234 803 555 0199");

    window.press_function_key(3);
    window.press_button("New note");
    window.wait_for("[name=concept]:focus", "");
    window.write("a piece of cake");
    window.click("[name=strategy] option[value=adapted]");
    window.click("[name=paraphrase]");
    window.write("very easy");
    window.screenshot("note");
    window.keys(&[ENTER]);
    window.press_button("Translate with and without");
    window.wait_for(".contrast", "t5-small translated the paraphrase");
    window.screenshot("contrast");
    // The text that is not in use has the button: first the one with the note, and then the one without.
    for text in ["einfach", "Kuchen"] {
        window.click_with_text(".contrast button", "Use");
        window.wait_for(".cm-content", text);
        window.wait_for(".contrast .text:has(+ .hint:not(.uses))", text);
    }
    window.press_button("All hits");
    window.wait_for("dialog footer", "1 hit");
    window.wait_until(
        "[...document.querySelectorAll('dialog button')].find(one => one.textContent.includes('both ways')).click();
         return document.querySelector('.both-ways') !== null",
    );
    window.screenshot("hits-both-ways");
    window.keys(&[ESCAPE]);

    window.run_command("bias");
    window.press_button("Run the report");
    window.wait_for("dialog .figures", "nurse");
    window.screenshot("safety");
}
