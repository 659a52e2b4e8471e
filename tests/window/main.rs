//! Drives the real window through WebKitWebDriver. It needs a display: `cargo xtask test` gives it one.
//! Screenshots go to `target/tmp/screenshots`.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod alignment;
mod annotator;
mod clients;
mod delivery;
mod driver;
mod editor_tools;
mod encodings;
mod ensemble;
mod faults;
mod findings;
mod job;
mod kills;
mod language;
mod learning;
mod linguist;
mod models;
mod results;
mod scale;
mod scores;
mod scripts;
mod training;

use std::fs;

use driver::{CONTROL, ENTER, ESCAPE, Window};
use tempfile::TempDir;
use workbench::segments;

const CURRENT: &str = ".row[aria-current=true]";

fn row(number: usize, rest: &str) -> String {
    format!(".row[aria-rowindex='{number}']{rest}")
}

#[test]
fn a_translator_opens_edits_confirms_quits_returns_and_exports() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("letter.txt");
    let output = home.path().join("out.txt");
    fs::write(&source, "The house is small. Thank you.\r\n\r\nThe book is new.\r\n").unwrap();
    let window = Window::open(home.path(), &[]);
    window.press_button("Open a file");
    window.answer_file_dialog("Open a file to translate", &source);
    window.click("dialog select[name=Into] option[value=de]");
    window.wait_for("dialog:has(.more:not([open])) .chosen-models", "The drafts come from");
    window.screenshot("setup");
    window.tick_only("t5-small");
    window.click("dialog .primary");
    window.wait_for(&row(3, "[data-status=machine] .target"), "Das Buch ist neu.");
    window.wait_for(".inspector .candidate", "Das Haus ist klein.");
    let filled = "[...document.querySelectorAll('.progress .meter > *')].map((part) => part.offsetWidth)";
    window.wait_until(&format!("return {filled}.every((width) => width === 0);"));

    window.keys(&[CONTROL, ENTER]);
    window.wait_for(&row(1, "[data-status=confirmed]"), "Das Haus ist klein.");
    window.keys(&[CONTROL, "a"]);
    window.write("Danke schön.");
    window.keys(&[CONTROL, ENTER]);
    window.wait_for(&row(2, "[data-status=confirmed]"), "Danke schön.");
    window.keys(&[CONTROL, "z"]);
    window.wait_for(&format!("{CURRENT}:not([data-status=confirmed])"), "Thank you.");
    window.keys(&[CONTROL, "y"]);
    window.wait_for(&row(2, "[data-status=confirmed]"), "Danke schön.");
    window.keys(&[ENTER]);
    window.write(" Wirklich!");
    window.quit();
    assert_eq!(fs::read_dir(home.path().join("projects")).unwrap().count(), 1, "one complete file");

    let window = Window::open(home.path(), &[]);
    window.wait_for(".recent .card", "2 of 3 segments confirmed");
    window.screenshot("recent");
    window.click(".recent .card");
    window.wait_for(CURRENT, "Das Buch ist neu. Wirklich!");
    window.press_button("Export");
    window.wait_for(".finding", "not confirmed");
    window.press_button("Export anyway");
    window.answer_file_dialog("Export the translation", &output);
    window.wait_for(".notice", "Exported");
    let expected = "Das Haus ist klein. Danke schön.\r\n\r\nDas Buch ist neu. Wirklich!\r\n";
    assert_eq!(fs::read_to_string(output).unwrap(), expected);
}

#[test]
fn the_sample_shows_the_choice_and_a_second_candidate() {
    let home = TempDir::new().unwrap();
    let window = Window::open(home.path(), &["--sample"]);
    window.wait_for(".status .device", "Models run on");
    window.press_button("Do it for me");
    window.wait_for(&row(9, " .target"), "Stand");
    window.wait_for(".tour", "taken up your word");
    window.screenshot("sample-tour");
    window.press_button("Compare the models");
    window.wait_for(".tour", "which models were asked");
    window.screenshot("sample-side-by-side");
    window.press_button("Finish");
    assert_eq!(workbench::Home::at(home.path()).preferences().unwrap().to, None);
    window.press_function_key(2);
    window.click(&row(6, " .target"));
    window.wait_for(".side-by-side .advisers", "the most trusted model");
    window.wait_for(".side-by-side .choice", "t5-base");
    window.wait_for(".side-by-side", "int8");
    window.press_function_key(2);
    window.wait_for(".inspector h2", "Segment 6");
    window.wait_for(".inspector .candidate", "score");
    let panel = window.evaluate("arguments[0](document.querySelector('.inspector').textContent)");
    for word in ["UCB", "Bonus", "Pulls", "reward", "int8", "LaBSE"] {
        assert!(!panel.as_str().unwrap().contains(word), "{word} in {panel}");
    }
    // Whether a second model was needed here is up to the scores.
    let offer = "[...document.querySelectorAll('button.try')].find((one) => one.title !== 'Stop')";
    window.wait_until(&format!(
        "{offer}?.click(); return document.querySelector('.candidate:nth-of-type(2)') !== null;"
    ));
    window.screenshot("sample");
    window.click(&row(6, " .target"));
    window.keys(&[CONTROL, "2"]);
    window.wait_for(".candidate:nth-of-type(2)", "in use");
    window.click("[aria-label='Theme: system']");
    window.wait_for("html.dark", "");
    window.keys(&[CONTROL, "p"]);
    window.screenshot("palette");
    window.keys(&[ESCAPE]);
    for (button, shown, name) in
        [("Concordance", ".panel", "concordance"), ("Statistics", "dialog .figures", "statistics")]
    {
        window.press_button(button);
        window.wait_for(shown, "");
        window.screenshot(name);
        window.keys(&[ESCAPE]);
    }
    window.press_function_key(1);
    window.wait_for(".guide-text h1", "Start here");
    window.click(".guide-link");
    window.wait_for(".guide-text h1", "Your first job");
    window.screenshot("guide");
    window.click(".guide-pages [name=keys]");
    window.wait_for(".guide-keys", "Ctrl+Enter");
    window.screenshot("keys");
}

#[test]
fn right_to_left_text_and_tone_marks_are_kept_as_typed() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("ọ̀rẹ́.txt");
    let yoruba = "Ọ̀rẹ́ mi ń lọ sí ọjà ní Ọ̀ṣun. Ẹ kú àbọ̀ %(user)s <b>lónìí</b>!\nO\u{323}\u{300}re\u{323}\u{301} n\u{300}ko\u{323}\u{301}?";
    fs::write(&source, yoruba).unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=From] option[value=yo]");
    window.click("dialog select[name=Into] option[value=fa]");
    window.press_button("Open without models");
    window.wait_for(&format!("{CURRENT} .target[dir=rtl] .cm-focused"), "");
    let typed = ["دوستم از خانه\u{200C}ها به بازار می\u{200C}رود.", "سلام %(user)s، خوش آمدید!"];
    for text in typed {
        window.write(text);
        window.keys(&[CONTROL, ENTER]);
    }
    window.wait_for(&row(2, "[data-status=confirmed] .target .placeholder[dir=ltr]"), "%(user)s");
    window.click(&row(2, " .target"));
    window.wait_for(&row(2, " .warning"), "<b>");
    window.screenshot("right-to-left");
    window.quit();

    let project = workbench::Project::open(&home.path().join("projects/ọ̀rẹ́.fa.tarjuman")).unwrap();
    let targets: Vec<_> = segments::all(&project, workbench::DocumentId(1))
        .unwrap()
        .into_iter()
        .map(|segment| segment.target.text)
        .collect();
    assert_eq!(targets, [typed[0], typed[1], ""]);
}

#[test]
fn a_bad_file_and_a_failed_job_are_explained() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("picture.txt");
    fs::write(&source, b"GIF89a\0\0").unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.wait_for(".notice[data-tone=error]", "picture.txt is a binary file");

    fs::write(&source, "Hello.").unwrap();
    window.press_button("Open a file");
    window.answer_file_dialog("Open a file to translate", &source);
    window.click("dialog select[name=Into] option[value=de]");
    window.tick_only("");
    window.click("[aria-label='Another model']");
    window.write("file:missing.txt");
    window.keys(&[ENTER]);
    window.click("dialog .primary");
    window.wait_for("main .problem", "missing.txt cannot be read");
    window.screenshot("failure");
}
