//! Aligning a document with its old translation, and adding a suggested term.

use std::fs;

use tempfile::TempDir;

use crate::driver::{CONTROL, ESCAPE, Window};
use crate::row;

const ENGLISH: &str = "The pump must be cleaned every week. Switch off the pump first. Then pull out the plug.\n\n\
    Our company was founded by two sisters in a small village.\n\n\
    The warranty lasts for 24 months. Children must not play with the pump.\n";
const PERSIAN: &str = "پمپ باید هر هفته تمیز شود. ابتدا پمپ را خاموش کنید و سپس دوشاخه را بیرون بکشید.\n\n\
    مدت ضمانت ۳۶ ماه است. کودکان نباید با پمپ بازی کنند.\n";

#[test]
fn an_old_translation_is_aligned_corrected_and_gives_a_term() {
    let home = TempDir::new().unwrap();
    let [source, target, memory] = ["pump.txt", "pump.fa.txt", "pump.tmx"].map(|name| home.path().join(name));
    fs::write(&source, ENGLISH).unwrap();
    fs::write(&target, PERSIAN).unwrap();
    let window = Window::open(home.path(), &[]);
    window.wait_for("button", "Open a file");
    window.run_command("Align a document");
    window.press_button("Choose the document");
    window.answer_file_dialog("Choose the document", &source);
    window.press_button("Choose its translation");
    window.answer_file_dialog("Choose its translation", &target);
    window.click("dialog select[name=From] option[value=en]");
    window.click("dialog select[name=Into] option[value=fa]");
    window.screenshot("alignment-files");
    window.click("dialog .primary");
    window.wait_for("dialog footer", "3 sound pairs");
    window.press_button("Next doubtful");
    window.wait_for(".aligned[aria-current=true]", "The numbers differ");
    window.screenshot("alignment");
    window.click(".aligned[aria-current=true] textarea[dir=rtl]");
    window.keys(&[CONTROL, "a"]);
    window.write("مدت ضمانت ۲۴ ماه است.");
    window.press_button("Accept");
    window.wait_for("dialog footer", "4 sound pairs");

    // The corrections outlast the window, until they are saved.
    let kept = home.path().join("alignment.json");
    window.keys(&[ESCAPE]);
    window.quit();
    let window = Window::open(home.path(), &[]);
    window.press_button("Align an old translation");
    window.wait_for("dialog footer", "4 sound pairs");
    window.press_button("Save as TMX");
    window.answer_file_dialog("Save the memory", &memory);
    window.wait_for("dialog [role=status]", "Saved 4 pairs");
    assert!(fs::read_to_string(&memory).unwrap().contains("مدت ضمانت ۲۴ ماه است."));

    window.keys(&[ESCAPE]);
    window.press_button("Open a file");
    window.answer_file_dialog("Open a file to translate", &source);
    window.click("dialog select[name=Into] option[value=fa]");
    window.press_button("Open without models");
    window.wait_for(&row(1, ""), "The pump must be cleaned");
    window.run_command("Align a document");
    window.press_button("Add to the memory");
    window.wait_for("dialog [role=status]", "Added 4 pairs");
    window.keys(&[ESCAPE]);
    window.run_command("Suggest terms");
    window.wait_until("return document.querySelector('.suggested-term input[dir=rtl]')?.value === 'پمپ'");
    window.screenshot("term-suggestions");
    window.click_with_text(".suggested-term button", "Add");
    window.wait_for(".suggested-term", "Added");
    window.keys(&[ESCAPE]);
    window.wait_for(".inspector .terms", "پمپ");
    assert!(!kept.exists());
}
