use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::driver::{CONTROL, ENTER, SHIFT, Window, program};
use crate::row;

#[test]
fn a_model_is_adapted_to_a_memory_while_the_translator_edits() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("menu.txt");
    let memory = home.path().join("memory.csv");
    fs::write(&source, "Open the folder. Close the drawer.").unwrap();
    let verbs = [
        ("Open", "öffnen"),
        ("Close", "schließen"),
        ("Save", "sichern"),
        ("Print", "drucken"),
        ("Copy", "kopieren"),
        ("Send", "senden"),
    ];
    let nouns = [
        ("file", "Datei"),
        ("page", "Seite"),
        ("list", "Liste"),
        ("picture", "Bild"),
        ("letter", "Brief"),
        ("table", "Tabelle"),
        ("map", "Karte"),
    ];
    let rows = verbs.iter().flat_map(|(verb, german)| {
        nouns.map(|(noun, name)| format!("{verb} the {noun}.,Bitte {name} {german}!\n"))
    });
    fs::write(&memory, format!("en,de\n{}", rows.collect::<String>())).unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=Into] option[value=de]");
    window.tick_only("t5-small");
    window.click("dialog .primary");
    window.wait_for(&row(2, "[data-status=machine]"), "");

    window.click_with_text(".toolbar button", "Models");
    window.screenshot("settings");
    window.press_button("Adapt to this project");
    window.wait_for("[name=base] option:checked", "T5");
    window.click("dialog .primary");
    window.wait_for("dialog .problem", "too few pairs");
    window.press_button("Choose TMX");
    window.answer_file_dialog("Files to learn from", &memory);
    window.wait_for("dialog", "memory.csv");
    window.screenshot("training-form");
    window.click("dialog .primary");
    window.wait_for("dialog", "kept for testing");
    window.screenshot("training");
    window.press_button("Go on editing");
    window.wait_for(".cm-focused", "");
    window.keys(&[CONTROL, ENTER]);
    window.wait_for(&row(1, "[data-status=confirmed]"), "");
    // Neither adding a file nor another training stops the first training.
    let second = home.path().join("more.txt");
    fs::write(&second, "Open the box. Close the lid.").unwrap();
    window.keys(&[CONTROL, SHIFT, "o"]);
    window.answer_file_dialog("Open a file to translate", &second);
    window.press_button("Open without models");
    window.wait_for(&row(1, " .source"), "Open the box.");
    window.evaluate(
        "const events = `__CHANNEL__:${__TAURI_INTERNALS__.transformCallback(() => {})}`;
         __TAURI_INTERNALS__.invoke('train_reward_model', { document: 1, events }).catch(() => {}).then(() => arguments[0](true));",
    );
    window.screenshot("training-bar");
    window.press_button("See the result");
    window.wait_for("dialog .figures", "the adapter");
    window.screenshot("trained");

    let lab = program("tarjuman-lab");
    let project = home.path().join("projects/menu.de.tarjuman");
    let picture = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots/lab-training.png");
    assert!(Command::new(lab).arg(project).arg("--png").arg(picture).status().unwrap().success());
    window.press_button("Translate with it");
    window.wait_for(&row(2, " .target"), "Bitte");
    window.wait_until("return document.querySelector('.inspector').textContent.includes('adapter-1');");
    window.screenshot("adapted");
}
