//! A finding stays in sight until it is mended or dismissed.

use std::fs;

use tempfile::TempDir;

use crate::driver::{CONTROL, ENTER, Window};
use crate::row;

#[test]
fn a_changed_unit_outlasts_confirming_and_comes_back_when_the_dismissed_text_changes() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("leaflet.txt");
    fs::write(&source, "The dose is 5 µg.").unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=Into] option[value=de]");
    window.press_button("Open without models");
    window.wait_for(".cm-focused", "");
    window.write("Die Dosis ist 5 g.");
    window.keys(&[CONTROL, ENTER]);
    window.wait_for(&row(1, "[data-status=confirmed] .warning"), "5 µg → 5 g");
    window.press_button("Export");
    window.wait_for(".finding", "5 µg → 5 g");
    window.screenshot("findings");

    window.click(".dismissable .quiet");
    window.wait_for(".panel", "Nothing was found.");
    window.click(&row(1, ":not(:has(.warning)) .cm-content"));
    window.keys(&[CONTROL, "a"]);
    window.write("Die Dosis beträgt 5 g.");
    window.wait_for(&row(1, " .warning"), "5 µg → 5 g");
    window.wait_for(".finding", "5 µg → 5 g");
}
