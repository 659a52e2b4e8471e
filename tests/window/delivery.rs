//! A folder with a workbook and slides, from the quote to the delivery.

use std::fs;
use std::path::Path;

use tempfile::TempDir;
use workbench::{ReadOptions, Source};

use crate::driver::{CONTROL, ENTER, ESCAPE, SHIFT, Window};
use crate::row;

fn texts(path: &Path) -> Vec<String> {
    let source = Source::read(path, "de".parse().unwrap(), ReadOptions::default()).unwrap();
    source.segments().iter().map(|segment| segment.text.clone()).collect()
}

fn open_job(window: &Window) {
    window.keys(&[CONTROL, SHIFT, "e"]);
    window.wait_for(".job-files", "prices.xlsx");
}

#[test]
fn a_folder_is_quoted_translated_reviewed_and_delivered() {
    let home = TempDir::new().unwrap();
    let [folder, quote, review, memory, sent] =
        ["shop", "quote.csv", "review.xlf", "old.tsv", "sent"].map(|name| home.path().join(name));
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures");
    for new in [&folder.join("slides"), &folder.join("pictures"), &sent] {
        fs::create_dir_all(new).unwrap();
    }
    fs::copy(fixtures.join("prices.xlsx"), folder.join("prices.xlsx")).unwrap();
    fs::copy(fixtures.join("welcome.pptx"), folder.join("slides/welcome.pptx")).unwrap();
    fs::write(folder.join("pictures/logo.png"), "pixels").unwrap();
    fs::write(&memory, "Product\tWare\nPrice\tPreiss\n").unwrap();

    let window = Window::open(home.path(), &[]);
    window.press_button("Open a folder");
    window.answer_folder_dialog("Open a folder to translate", &folder);
    window.click("dialog select[name=Into] option[value=de]");
    window.press_button("With a memory");
    window.answer_file_dialog("Import a memory", &memory);
    window.wait_for("dialog .inline", "old.tsv");
    window.press_button("Open without models");
    window.wait_for(&row(1, " [aria-label='Exact match']"), "");
    window.wait_for(&row(2, " .place"), "Cell B1");
    window.wait_for(".inspector header", "Exact match");

    // A wrong entry is mended where it came from.
    window.keys(&[CONTROL, SHIFT, "m"]);
    window.wait_for(".resource-entry", "old.tsv");
    window.write("preiss");
    window.wait_until("return document.querySelectorAll('.resource-entry').length === 1");
    window.click(".resource-entry [aria-label=Edit]");
    window.wait_for(".resource-entry textarea:focus", "");
    window.keys(&[CONTROL, "a"]);
    window.write("Preis");
    window.screenshot("delivery-memory");
    window.press_button("Save");
    window.wait_for(".resource-entries", "There is no such entry");
    window.keys(&[ESCAPE]);

    open_job(&window);
    window.press_button("Make a quote");
    window.write_into("[aria-label=Rate]", "0,5");
    window.wait_for(".quote .total", "12.80");
    window.screenshot("delivery-quote");
    window.press_button("Export the quote");
    window.answer_file_dialog("Export the quote", &quote);
    window.wait_for(".quote [role=status]", "Exported");
    assert!(fs::read_to_string(&quote).unwrap().ends_with("12.80\n"));
    window.keys(&[ESCAPE]);

    open_job(&window);
    window.press_button("Draft all files");
    window.tick_only("t5-small");
    window.click("dialog .primary");
    window.wait_for(&row(2, " .target"), "Preis");
    window.wait_for(&row(3, "[data-status=machine] .target"), "Das Haus ist klein.");
    open_job(&window);
    window.wait_for(".job-files li:last-child", "3 segments, 3 translated");
    window.press_button("Export XLIFF");
    window.answer_file_dialog("Export for review", &review);
    window.wait_for(".job-steps [role=status]", "Exported 2 files");
    window.screenshot("delivery-job");

    let changed =
        fs::read_to_string(&review).unwrap().replace("Das Haus ist klein.", "Das Häuschen ist klein.");
    fs::write(
        &review,
        changed
            .replace(">Ware<", ">Artikel<")
            .replace("Das Buch ist neu.</target>", "Das Heft ist neu.</target><note>It is thin.</note>"),
    )
    .unwrap();
    window.press_button("Take the review back");
    window.answer_file_dialog("Open the reviewer.*", &review);
    window.wait_for(".change ins", "Häuschen");
    window.wait_for(".change", "It is thin.");
    window.screenshot("delivery-review");
    window.click_with_text(".change button", "Reject");
    window.wait_for(".panel header", "2 open changes");
    window.press_button("Accept all");
    window.wait_for(&row(3, "[data-status=confirmed] .target"), "Häuschen");

    window.click("select[aria-label=Show] option[value=match]");
    window.press_button("Confirm these");
    window.wait_for(&row(2, "[data-status=confirmed]"), "");
    window.click("select[aria-label=Document] option:last-child");
    window.wait_for(&row(1, " .place"), "Slide 1 · Heading");
    window.wait_for(".cm-focused", "");
    window.press_function_key(5);
    window.wait_for(".preview", "Das Heft ist neu.");
    let number = window
        .evaluate("arguments[0](Number(document.querySelector('.row[aria-current=true]').ariaRowIndex))");
    window.keys(&[CONTROL, ENTER]);
    window.wait_for(&row(number.as_u64().unwrap() as usize, "[data-status=confirmed]"), "");
    window.screenshot("delivery-preview");

    open_job(&window);
    window.press_button("Check and deliver");
    window.wait_for("dialog", "finding");
    window.press_button("Deliver anyway");
    window.answer_folder_dialog("Choose where the folder .* goes", &sent);
    window.wait_for(".job-steps [role=status]", "Delivered 2 translated files and 1 other file");
    assert_eq!(texts(&sent.join("shop.de/prices.xlsx"))[..3], ["Ware", "Preis", "Das Häuschen ist klein."]);
    assert_eq!(texts(&sent.join("shop.de/slides/welcome.pptx"))[1], "Das Heft ist neu.");
    assert!(sent.join("shop.de/pictures/logo.png").exists());

    // The card counts both files, and the project opens where the work stopped.
    window.keys(&[ESCAPE]);
    window.click("[aria-label='All projects']");
    window.click_with_text(".card", "5 of 7 segments confirmed");
    window.wait_for(&row(3, "[aria-current=true] .place"), "Slide 1");
    window.quit();
}
