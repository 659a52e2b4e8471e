//! The window in another language, and mirrored.

use std::collections::BTreeMap;
use std::fs;

use tempfile::TempDir;

use crate::CURRENT;
use crate::driver::{CONTROL, ESCAPE, Window};
use crate::ensemble::replay_persian;

const GLOBE: &str = "button:has(.lucide-globe)";

/// Writes a message's words in Arabic letters, and leaves its ICU syntax as it is.
fn pseudo_translation(message: &str) -> String {
    let letters: Vec<char> = "ابچدهفگحیجکلمنوپقرستعثشخزذ".chars().collect();
    let mut depth = 0;
    let translate = |letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        // Inside an odd number of braces stand a value's name and the keywords of a plural.
        if depth % 2 == 0 && letter.is_ascii_alphabetic() {
            letters[letter.to_ascii_lowercase() as usize - 'a' as usize]
        } else {
            letter
        }
    };
    message.chars().map(translate).collect()
}

fn assert_fits(window: &Window) {
    window.wait_until(
        "return [...document.querySelectorAll('.bars button, .bars select, .status > *')]
            .map((part) => part.getBoundingClientRect()).every((box) => box.left >= 0 && box.right <= innerWidth);",
    );
}

#[test]
fn the_window_takes_a_right_to_left_translation_and_finds_its_way_back() {
    let home = TempDir::new().unwrap();
    let project = replay_persian(home.path());
    let english = home.path().join("messages.json");
    let translated = home.path().join("messages.fa.json");
    let window = Window::open(home.path(), &[project.to_str().unwrap()]);
    window.click("[aria-label=Document] option:last-child");
    window.wait_for(CURRENT, "200");
    window.screenshot("language-english");
    window.click(GLOBE);
    window.press_button("Save the English text");
    window.answer_file_dialog("Save the English text", &english);
    window.wait_for("dialog", "Translate it now");
    window.click("dialog select[name=interface] option[value=fa]");
    window.press_button("Choose the translated file");
    window.answer_file_dialog("Choose the translated text", &english);
    window.wait_for("dialog .problem", "translates none of the window's messages");

    let mut messages: BTreeMap<String, String> = serde_json::from_slice(&fs::read(english).unwrap()).unwrap();
    for message in messages.values_mut() {
        *message = pseudo_translation(message);
    }
    *messages.get_mut("Segment {number}").unwrap() = "بخش {شماره}".into();
    fs::write(&translated, serde_json::to_vec(&messages).unwrap()).unwrap();
    window.press_button("Choose the translated file");
    window.answer_file_dialog("Choose the translated text", &translated);
    window.wait_for("html[dir=rtl][lang=fa] .toolbar .primary", &pseudo_translation("Export"));
    window.wait_for(".rivals", &pseudo_translation("What they wrote"));
    window.wait_for(CURRENT, "200");
    assert_fits(&window);
    window.screenshot("language-side-by-side");

    window.press_function_key(2);
    window.wait_for(".inspector h2", "Segment");
    window.wait_until("return document.querySelector('.inspector').getBoundingClientRect().left === 0;");
    window.keys(&[CONTROL, "f"]);
    window.wait_for(".finder [name=find]:focus", "");
    window.screenshot("language-editor");
    window.keys(&[ESCAPE]);
    window.click(GLOBE);
    window.wait_for("dialog .unusable", "Segment {number}");
    window.screenshot("language-dialog");
    window.keys(&[ESCAPE]);
    window.wait_for("body:not(:has(dialog))", "");
    window.quit();

    let window = Window::open(home.path(), &[]);
    window.wait_for("html[dir=rtl] .recent", &pseudo_translation("Recent projects"));
    window.screenshot("language-start");
    window.click(GLOBE);
    window.click_with_text("dialog footer button", "English");
    window.wait_for("html[lang=en]:not([dir=rtl]) .welcome", "Open a file to translate");
}

#[test]
fn a_damaged_translation_leaves_the_window_in_english() {
    let home = TempDir::new().unwrap();
    let stored = home.path().join("interface.json");
    fs::write(&stored, "{\"language\": \"fa\", \"messages\": {").unwrap();
    let window = Window::open(home.path(), &[]);
    window.wait_for(".notice", "its translation cannot be read");
    window.click(GLOBE);
    window.click_with_text("dialog footer button", "English");
    window.wait_for("body:not(:has(dialog)) .welcome", "");
    assert!(!stored.exists());
}
