//! Files in a legacy encoding.

use std::fs;

use tempfile::TempDir;

use crate::driver::Window;
use crate::row;

#[test]
fn a_legacy_encoding_is_chosen_by_its_preview() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("film.srt");
    fs::write(&source, b"1\n00:00:01,000 --> 00:00:02,000\nThe caf\xE9 is open.\n").unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=Into] option[value=de]");
    window.click("dialog select[name=Encoding] option[value=windows-1251]");
    window.wait_for("dialog [aria-label=Preview]", "The cafй is open.");
    window.click("dialog select[name=Encoding] option[value=windows-1252]");
    window.wait_for("dialog [aria-label=Preview]", "The café is open.");
    window.screenshot("encoding");
    window.press_button("Open without models");
    window.wait_for(&row(1, ""), "The café is open.");
}
