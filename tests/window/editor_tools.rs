//! The editor's tools in the real window, from a regional variant to the size of the text.

use std::fs;

use tempfile::TempDir;

use crate::driver::{CONTROL, ESCAPE, SHIFT, Window};
use crate::{CURRENT, row};

/// Selects some characters of the first text in an element, as dragging over them would.
fn select(window: &Window, selector: &str, start: usize, end: usize) {
    window.evaluate(&format!(
        "const text = document.createTreeWalker(document.querySelector(\"{selector}\"), NodeFilter.SHOW_TEXT).nextNode();
         getSelection().setBaseAndExtent(text, {start}, text, {end});
         setTimeout(arguments[0], 200, true)"
    ));
}

/// Clicks the editor with the right button, and checks that the web view's own menu is kept back.
fn right_click(window: &Window) {
    window.wait_until(
        "const event = new MouseEvent('contextmenu', { bubbles: true, cancelable: true, clientX: 600, clientY: 200 });
         return !document.querySelector('.cm-line').dispatchEvent(event);",
    );
}

#[test]
fn a_translator_mends_a_number_adds_a_term_undoes_a_merge_searches_and_zooms() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("notice.html");
    fs::write(&source, "<p>Call +44 20 7946 0958. Read <b>the</b> <a href=x>rules</a>.<p>Wait 12 days.")
        .unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=Into] option[value=fa-AF]");
    window.press_button("Open without models");
    window.wait_for(".row.heading", "Persian (Afghanistan)");
    window.wait_for(&row(2, " .tag[title='Start of bold (tag 1)']"), "B1");

    window.wait_for(".cm-focused", "");
    window.write("با +44 20 7946 0958 تماس بگیرید.");
    window.wait_for(&row(1, " .warning"), "reverse order");
    select(&window, ".cm-line", 3, 19);
    window.keys(&[CONTROL, SHIFT, "b"]);
    window.wait_for(&row(1, ":not(:has(.warning)) .direction-mark"), "\u{2066}");

    select(&window, &row(1, " .source"), 0, 4);
    window.click(".cm-content");
    select(&window, ".cm-line", 0, 2);
    window.screenshot("direction-marks");
    window.keys(&[CONTROL, SHIFT, "t"]);
    window.wait_until("return [...document.querySelectorAll('dialog .columns input')].map((one) => one.value).join() === 'Call,با';");
    window.keys(&[ESCAPE]);

    window.wait_for(".cm-focused", "");
    right_click(&window);
    window.screenshot("context-menu");
    window.click_with_text(".context-menu button", "Cut");
    window.wait_until("return !document.querySelector('.cm-line').textContent.includes('با');");
    right_click(&window);
    window.click_with_text(".context-menu button", "Paste");
    window.wait_for(".cm-line", "با");

    window.keys(&[CONTROL, "j"]);
    window.wait_for(".grid[aria-rowcount='2']", "");
    window.keys(&[CONTROL, "z"]);
    window.wait_for(&format!(".grid[aria-rowcount='3'] {CURRENT}"), "تماس");

    window.keys(&[CONTROL, "f"]);
    window.click(".finder [name=regex]");
    window.write_into(".finder [aria-label=Find]", r"(\d+ days");
    window.wait_for(".finder [role=alert]", "unclosed group");
    window.screenshot("bad-pattern");
    window.write_into(".finder [aria-label=Find]", ")");
    window.wait_for(".grid[aria-rowcount='1'] .found", "12 days");
    window.keys(&[ESCAPE]);

    for _ in 0..3 {
        window.keys(&[CONTROL, "="]);
    }
    let is_zoomed = "const [first, second] = [...document.querySelectorAll('.slot')].map((one) => one.getBoundingClientRect());
        return second !== undefined && Math.abs(second.top - first.bottom) < 1
            && getComputedStyle(document.querySelector('.source .text')).fontSize === '22.5px';";
    window.wait_until(is_zoomed);
    window.screenshot("zoom");
    window.quit();
    let window = Window::open(home.path(), &[]);
    window.click(".recent .card");
    window.wait_until(is_zoomed);
}
