//! Folders, and the formats whose translation is another kind of file.

use std::fs;
use std::process::Command;

use crate::support::{Sandbox, chat_server, column, fixture_path, public_data, skipped};

#[test]
fn a_folder_comes_back_as_the_same_tree() {
    let sandbox = Sandbox::offline();
    let _prompts = chat_server(&sandbox, "house", |_| "Das Haus ist klein.".into());
    for folder in ["in/app/.git", "in/pictures"] {
        fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    for (name, content) in [
        ("in/readme.txt", "The house is small."),
        ("in/app/readme.txt", "The home is little."),
        ("in/app/en.json", "{\"house\": \"The house is tiny.\"}"),
        ("in/app/.git/config.txt", "Never sent."),
        ("in/pictures/logo.png", "pixels"),
        ("in/old.doc", "Too old"),
    ] {
        sandbox.write(name, content);
    }
    let translate = ["translate", "in", "--from", "en", "--to", "de", "--arm", "house"];
    sandbox.fails(translate, &["a folder needs -o"]);
    sandbox.fails(args![translate, "-o", "in/app/de"], &["choose a folder outside it"]);
    let (_, messages) = sandbox.succeeds(args![translate, "-o", "out"]);
    assert!(
        messages.contains("save it as DOCX") && messages.contains("old.doc could not be read"),
        "{messages}"
    );
    assert_eq!(sandbox.read("out/app/en.json"), b"{\"house\": \"Das Haus ist klein.\"}");
    assert_eq!(sandbox.read("out/readme.txt"), sandbox.read("out/app/readme.txt"));
    assert_eq!(sandbox.read("out/pictures/logo.png"), b"pixels");
    assert!(!sandbox.path("out/app/.git").exists());

    // What the translator puts into the client's folder later is not sent.
    sandbox.output(["project", "add", "p", "in", "--from", "en", "--to", "de"]);
    sandbox.write("in/my notes.odd", "Private").output(["project", "export", "p", "--all", "-o", "again"]);
    assert!(sandbox.path("again/pictures/logo.png").exists() && !sandbox.path("again/my notes.odd").exists());
    sandbox.fails(["project", "export", "p", "--all", "-o", "in"], &["choose a folder outside it"]);
}

#[test]
fn a_trados_package_is_returned_under_its_own_extension() {
    let Some(package) = public_data("formats/okapi/sdlppx/ts2017-test01.sdlppx") else { return };
    let sandbox = Sandbox::offline();
    let package = package.to_str().unwrap();
    sandbox.fails(["project", "add", "p", package, "--from", "en", "--to", "de"], &["fr-CA, pl-PL"]);
    sandbox.output(["project", "add", "p", package, "--from", "en", "--to", "pl"]);
    sandbox.output(["project", "edit", "p", "1", "Pierwszy akapit.", "--confirm"]);
    sandbox.fails(["project", "export", "p", "-o", "out.sdlppx"], &["end the name in .sdlrpx"]);
    sandbox.output(["project", "export", "p", "-o", "out.sdlrpx"]);
    sandbox.output(["project", "add", "q", "out.sdlrpx", "--from", "en", "--to", "pl"]);
    let first = &sandbox.json(["project", "segments", "q", "--json"])[0];
    assert_eq!([&first["target"], &first["status"]], ["Pierwszy akapit.", "confirmed"]);
}

/// Has LibreOffice convert a file of the sandbox. Returns whether it is installed.
fn convert(sandbox: &Sandbox, name: &str, format: &str) -> bool {
    let profile = format!("-env:UserInstallation=file://{}", sandbox.path("profile").display());
    let mut office = Command::new("soffice");
    office
        .args([&profile, "--headless", "--convert-to", format, "--outdir"])
        .arg(sandbox.path("converted"))
        .arg(sandbox.path(name));
    let is_installed = office.output().is_ok();
    if !is_installed {
        skipped("soffice is not installed");
    }
    is_installed
}

#[test]
fn a_word_processor_s_pdf_has_the_words_of_its_document() {
    let sandbox = Sandbox::offline();
    let arabic = "ارتفع السعر إلى 25 دينارا (في عام 2024) عند شركة Nokia الكبيرة.";
    sandbox.write("letter.docx", fs::read(fixture_path("letter.docx")).unwrap());
    // LibreOffice leaves a page's first paragraph out of the PDF, so that one is blank.
    let page = format!("<html><meta charset=utf-8><p>&nbsp;</p><h1>عنوان</h1><p dir=rtl>{arabic}</p></html>");
    sandbox.write("arabic.html", page);
    if !convert(&sandbox, "letter.docx", "pdf") || !convert(&sandbox, "arabic.html", "pdf") {
        return;
    }
    let sources = |project: &str, file: &str, from: &str| {
        sandbox.output(["project", "add", project, file, "--from", from, "--to", "de"]);
        column(&sandbox.json(["project", "segments", project, "--json"]), "source").join(" ")
    };
    assert_eq!(sources("arabic", "converted/arabic.pdf", "ar"), format!("عنوان {arabic}"));
    let read = sources("pdf", "converted/letter.pdf", "en");
    assert!(read.contains("The garden is open every day."), "{read}");
    sandbox.fails(["project", "export", "pdf", "-o", "out.pdf"], &["end the name in .docx"]);
    sandbox.output(["project", "export", "pdf", "-o", "out.docx"]);
    assert_eq!(sources("word", "out.docx", "en"), read);
}

#[test]
fn a_review_that_another_program_has_only_saved_again_has_no_changes() {
    let sandbox = Sandbox::offline();
    sandbox.write("a.html", "<p>Press <b>Stop</b> now.</p><p>Thank you.</p>");
    sandbox.output(["project", "add", "p", "a.html", "--from", "en", "--to", "fa"]);
    sandbox.output(["project", "edit", "p", "1", "اکنون <1>Stop</1> را می\u{200C}زنیم."]);
    sandbox.output(["project", "comment", "p", "1", "Is this a button?"]);
    sandbox.output(["project", "export", "p", "--as", "review-docx", "-o", "review.docx"]);
    if convert(&sandbox, "review.docx", "docx") {
        let (_, messages) = sandbox.succeeds(["project", "review", "p", "converted/review.docx"]);
        assert!(messages.contains("0 changes and 0 comments"), "{messages}");
    }
}
