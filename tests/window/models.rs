use std::fs;
use std::net::TcpListener;
use std::path::Path;

use tempfile::TempDir;

use crate::driver::{ENTER, Window};
use crate::row;

/// Puts a catalog model into the folder of downloads `cache`.
fn bring(model: &str, cache: &Path) {
    let repository = arms::Catalog::built_in().find(model).unwrap().repository();
    let snapshot = arms::Hub::from_environment().fetch(&repository, &|_| (), &|| true).unwrap();
    let root = snapshot.ancestors().nth(2).unwrap();
    fs::create_dir_all(cache).unwrap();
    std::os::unix::fs::symlink(root, cache.join(root.file_name().unwrap())).unwrap();
}

#[test]
fn the_first_start_offers_a_pool_for_the_pair_and_the_kind_of_work() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("preferences.json"), r#"{"memory_mb": 6000}"#).unwrap();
    let window = Window::open(home.path(), &[]);
    window.click(".first select[name=Into] option[value=yo]");
    window.wait_for(".first .option", "AfriSLM 2B Recommended");
    window.wait_for(".first .options:not(:has(.caution))", "MADLAD");
    window.wait_for(".first .primary", "GB and start");
    window.screenshot("first-start");
    window.click("[name=commercial]");
    window.wait_for(".first .option:has(.caution)", "NLLB-200 1.3B Recommended");
}

#[test]
fn first_drafts_do_not_wait_for_the_encoder_and_a_failed_download_is_told_once() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("letter.txt");
    fs::write(&source, "The house is small.").unwrap();
    let cache = home.path().join("hub");
    bring("t5-small", &cache);
    let offline =
        [("HF_HUB_OFFLINE", "1"), ("HF_HUB_CACHE", cache.to_str().unwrap()), ("TARJUMAN_ENCODER", "minilm")];
    let window = Window::open_with(home.path(), &[], &offline);
    window.click(".first select[name=Into] option[value=de]");
    window.click(".first .primary");
    window.wait_for(".problem", "Retry");
    window.press_button("Dismiss");
    window.wait_for("main:not(:has(.problem))", "");

    window.press_button("Open a file");
    window.answer_file_dialog("Open a file to translate", &source);
    window.open_more_settings();
    window.click("dialog input[value=t5-small]");
    window.click("dialog .primary");
    window.wait_for(".problem", "inilm");
    window.wait_for(&row(1, ""), "Das Haus ist klein.");
    bring("minilm", &cache);
    window.press_button("Retry");
    window.wait_for(".problem", "The drafts were made without firefox-en-de");
    window.screenshot("failed-download");
    window.press_button("Dismiss");
    window.wait_for("body:not(:has(.problem))", "Das Haus ist klein.");
    window.wait_until("return !document.body.textContent.includes('HF_HUB_OFFLINE')");
}

#[test]
fn the_sample_drafts_and_learns_while_only_its_smallest_model_has_arrived() {
    let home = TempDir::new().unwrap();
    let cache = home.path().join("hub");
    bring("t5-small", &cache);
    // This hub never answers, so the other downloads are still under way.
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", hub.local_addr().unwrap());
    let environment = [("HF_ENDPOINT", address.as_str()), ("HF_HUB_CACHE", cache.to_str().unwrap())];
    let window = Window::open_with(home.path(), &["--sample"], &environment);
    window.wait_for(&row(4, " .target"), "Stall");
    window.press_button("Do it for me");
    window.wait_for(&row(4, " .target"), "Stand");
    window.press_button("Compare the models");
    window.wait_for(".tour", "follow once they are downloaded");
    window.wait_for(".side-by-side", "t5-small");
    window.screenshot("sample-while-downloading");
}

#[test]
fn models_and_servers_are_added_checked_and_removed() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("letter.txt");
    fs::write(&source, "Hello.").unwrap();
    workbench::Workbench::new().download(vec!["t5-small".into()]).wait().unwrap();
    let window = Window::open(home.path(), &[]);
    window.press_button("Models");
    window.click("[data-model=t5-small] button:enabled");
    window.wait_for("[data-model=t5-small] .passed", "Its token ids match");

    window.click("[aria-label='Model to add']");
    window.write(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/models/nllb"));
    window.keys(&[ENTER]);
    window.click("[data-model$='/nllb'] button:enabled");
    window.wait_for("[data-model$='/nllb'] .warning", "poorly");

    // The server is only listed: no text is sent to it.
    window.click("dialog summary");
    for (field, text) in [("name", "office"), ("url", "https://office.invalid/v1")] {
        window.click(&format!("input[name={field}]"));
        window.write(text);
    }
    window.press_button("Add server");
    window.wait_for("[data-model=office]", "Sends text to office.invalid");
    window.screenshot("models");
    window.click("[data-model$='/nllb'] button:enabled:last-child");
    window.press_button("Yes, remove");
    window.wait_for("dialog:not(:has([data-model$='/nllb']))", "");

    window.click("[aria-label=Close]");
    window.press_button("Open a file");
    window.answer_file_dialog("Open a file to translate", &source);
    window.click("dialog select[name=Into] option[value=yo]");
    window.tick_only("office");
    window.wait_for("dialog .leaves", "Text leaves this computer, for office.invalid");
    window.wait_for("dialog [name=hides-from-servers]:checked", "");
    window.screenshot("leaves-the-machine");
}
