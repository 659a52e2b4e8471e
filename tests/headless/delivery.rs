//! A paid job without models: the quote, matches, the memory's entries, the review and the job's own memory.

use std::io::{Cursor, Read, Write};

use serde_json::json;

use crate::support::{Sandbox, column, tmx};

const PAIR: [&str; 4] = ["--from", "en", "--to", "de"];

fn add(sandbox: &Sandbox, project: &str, name: &str, text: &str) {
    sandbox.write(name, text).output(args!["project", "add", project, name, PAIR, "--client", "Acme"]);
}

fn confirm(sandbox: &Sandbox, project: &str, translations: &[&str]) {
    for (number, text) in (1usize..).zip(translations) {
        sandbox.output(args!["project", "edit", project, number, text, "--confirm"]);
    }
}

fn segments(sandbox: &Sandbox, project: &str) -> Vec<serde_json::Value> {
    sandbox.json(["project", "segments", project, "--json"])
}

/// Edits the text of a Word document.
fn edit_docx(sandbox: &Sandbox, name: &str, edit: impl Fn(String) -> String) {
    let mut old = zip::ZipArchive::new(Cursor::new(sandbox.read(name))).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let mut file = old.by_index(index).unwrap();
        let part = String::from_utf8_lossy(file.name_raw()).into_owned();
        let mut content = String::new();
        file.read_to_string(&mut content).unwrap();
        new.start_file(part.as_str(), zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(if part == "word/document.xml" { edit(content) } else { content }.as_bytes()).unwrap();
    }
    sandbox.write(name, new.finish().unwrap().into_inner());
}

fn tracked(old: &str, new: &str) -> String {
    format!(
        "</w:t></w:r><w:del w:author=\"Proofreader\"><w:r><w:delText>{old}</w:delText></w:r></w:del>\
         <w:ins w:author=\"Proofreader\"><w:r><w:t>{new}</w:t></w:r></w:ins><w:r><w:t>"
    )
}

#[test]
fn a_reviewer_s_changes_are_accepted_or_rejected_and_teach_the_memory() {
    let sandbox = Sandbox::offline();
    add(
        &sandbox,
        "p",
        "a.html",
        "<p>Close the door.</p><p>Press <b>Stop</b> now.</p><p>Thank you.</p><p>Good night.</p>",
    );
    confirm(&sandbox, "p", &["Schließ das Tor.", "Drück jetzt <1>Halt</1>.", "Danke.", "Gute Nacht."]);
    sandbox.output(["project", "comment", "p", "1", "Formal?"]);
    sandbox.output(["project", "export", "p", "--as", "review-docx", "-o", "review.docx"]);
    edit_docx(&sandbox, "review.docx", |content| {
        let content = content
            .replace("das Tor", &tracked("das Tor", "die Tür"))
            .replace("Danke", &tracked("Danke", "Merci"));
        content.replace("Drück jetzt", "Drücken Sie")
    });
    // The translator's own later work is no change of the reviewer's, and is not overwritten unasked.
    sandbox.output(["project", "edit", "p", "4", "Schlaf gut.", "--confirm"]);
    sandbox.output(["project", "edit", "p", "3", "Vielen Dank.", "--confirm"]);

    let changes = sandbox.json(["project", "review", "p", "review.docx", "--json"]);
    assert_eq!(column(&changes, "suggested"), ["Schließ die Tür.", "Drücken Sie <1>Halt</1>.", "Merci."]);
    assert_eq!(changes[2]["caution"], "the translation has changed since the reviewer got it");
    assert!(sandbox.output(["project", "review", "p"]).contains("Schließ [-das-]{+die+} [-Tor.-]{+Tür.+}"));
    assert!(sandbox.succeeds(["project", "export", "p"]).1.contains("neither accepted nor rejected"));

    assert_eq!(sandbox.json(["project", "review", "p", "--accept", "all", "--json"]).len(), 1);
    sandbox.output(["project", "review", "p", "--reject", "all"]);
    let expected =
        "<p>Schließ die Tür.</p><p>Drücken Sie <b>Halt</b>.</p><p>Vielen Dank.</p><p>Schlaf gut.</p>";
    assert_eq!(sandbox.output(["project", "export", "p"]), expected);
    assert!(
        sandbox.succeeds(["project", "review", "p", "review.docx"]).1.contains("0 changes and 0 comments")
    );
    let entry = &sandbox.json(["memory", "list", "--client", "Acme", "--find", "door", "--json"])[0];
    assert_eq!([&entry["target"], &entry["author"]], ["Schließ die Tür.", "Proofreader"]);
    sandbox.assert_intact("p");
}

#[test]
fn a_change_to_a_segment_that_was_since_split_or_merged_stays_open_with_a_caution() {
    let sandbox = Sandbox::offline();
    add(&sandbox, "p", "a.txt", "Close the door. Lock it. Sit down and wait. Thank you.");
    confirm(&sandbox, "p", &["Schließ das Tor.", "Sperr ab.", "Setz dich und warte.", "Danke."]);
    let sent = sandbox.output(["project", "export", "p", "--as", "xliff"]);
    sandbox.write("back.xlf", sent.replace("Sperr ab", "Sperr zu").replace("Setz dich", "Nimm Platz"));
    sandbox.output(["project", "split", "p", "3", "and wait"]);
    sandbox.output(["project", "merge", "p", "1"]);
    let open = sandbox.json(["project", "review", "p", "back.xlf", "--accept", "all", "--json"]);
    assert_eq!(column(&open, "suggested"), ["Schließ das Tor. Sperr zu.", "Nimm Platz und warte."]);
    let [merged, split] = [0, 1].map(|index| open[index]["id"].to_string());
    sandbox.fails(["project", "review", "p", "--accept", &split], &["was split"]);
    sandbox.output(["project", "review", "p", "--accept", &merged]);
    assert!(sandbox.output(["project", "export", "p"]).starts_with("Schließ das Tor. Sperr zu. Setz dich"));
    sandbox.fails(["project", "merge", "p", "2"], &["accept or reject"]);
}

#[test]
fn a_change_that_breaks_a_placeholder_or_a_number_is_not_accepted_with_the_rest() {
    let sandbox = Sandbox::offline();
    add(&sandbox, "p", "a.txt", "Hello, {name}! Wait 30 days. Thank you.");
    confirm(&sandbox, "p", &["Hallo, {name}!", "Warte 30 Tage.", "Danke."]);
    let sent = sandbox.output(["project", "export", "p", "--as", "xliff"]);
    let back = sent.replace("Hallo, {name}", "Hallo, {Name}").replace("30 Tage", "13 Tage");
    sandbox.write("back.xlf", back.replace("Danke", "Vielen Dank"));
    let open = sandbox.json(["project", "review", "p", "back.xlf", "--accept", "all", "--json"]);
    assert_eq!(
        column(&open, "caution"),
        ["the reviewer has deleted or changed a placeholder", "the reviewer has changed a number"]
    );
}

#[test]
fn one_source_with_two_translations_is_found_across_files() {
    let sandbox = Sandbox::offline();
    for (name, translation) in [("a.txt", "Danke."), ("b.txt", "Vielen Dank.")] {
        add(&sandbox, "p", name, "Thank you.");
        sandbox.output(["project", "edit", "p", "1", translation, "--confirm", "--document", name]);
    }
    let checked = sandbox.run_with(["project", "check", "p", "--document", "b.txt"], "");
    let findings = String::from_utf8_lossy(&checked.stdout);
    assert!(findings.contains("segment 1 of a.txt has the same source"), "{findings}");
}

#[test]
fn a_quote_counts_neither_a_plural_s_syntax_nor_the_forms_that_the_target_adds() {
    let sandbox = Sandbox::offline();
    sandbox
        .write("en.json", r#"{"cart": "{count, plural, one {You have # item.} other {You have # items.}}"}"#);
    sandbox.output(["project", "add", "p", "en.json", "--from", "en", "--to", "ar"]);
    assert_eq!(sandbox.json(["project", "quote", "p", "--json"])[0]["volume"]["words"], 6);
}

#[test]
fn an_xliff_goes_out_with_states_and_comments_and_fits_only_its_own_job() {
    let sandbox = Sandbox::offline();
    add(&sandbox, "p", "a.txt", "Close the door. Open the window.");
    confirm(&sandbox, "p", &["Schließ das Tor."]);
    sandbox.output(["project", "comment", "p", "1", "Formal?"]);
    let sent = sandbox.output(["project", "export", "p", "--as", "xliff"]);
    assert!(
        sent.contains("state=\"translated\">Schließ")
            && sent.contains("needs-translation")
            && sent.contains(">Formal?</note>")
    );
    sandbox.write(
        "back.xlf",
        sent.replace("das Tor.</target>", "die Tür.</target><note from=\"R\">A house door</note>"),
    );
    let change = &sandbox.json(["project", "review", "p", "back.xlf", "--json"])[0];
    assert_eq!([&change["suggested"], &change["comments"][1]], ["Schließ die Tür.", "R: A house door"]);

    sandbox.output(["project", "add", "french", "a.txt", "--from", "en", "--to", "fr"]);
    sandbox.fails(["project", "review", "french", "back.xlf"], &["another job or language"]);
    sandbox.fails(["project", "export", "p", "--as", "xliff", "-o", "back.xlf"], &["would be lost"]);
    sandbox
        .fails(["project", "export", "p", "--as", "review-docx", "-o", "r.xlf"], &["end the name in .docx"]);
}

#[test]
fn the_job_s_memory_has_only_its_own_segments_with_their_dates_and_authors() {
    let sandbox = Sandbox::offline();
    sandbox.write("old.tmx", tmx("en", "de", &[["An older job.", "Ein alter Auftrag."]]));
    add(&sandbox, "p", "a.txt", "Close the door. Open the window.");
    sandbox.output(args!["memory", "import", "old.tmx", "--project", "p", PAIR]);
    assert!(
        sandbox
            .command(["project", "edit", "p", "2", "Öffne das Fenster.", "--confirm"])
            .env("USER", "tester")
            .output()
            .unwrap()
            .status
            .success()
    );
    let memory = sandbox.output(["project", "export", "p", "--as", "tmx"]);
    assert_eq!(memory.matches("<tu ").count(), 1, "{memory}");
    sandbox.write("job.tmx", memory).output(args!["memory", "import", "job.tmx", "--project", "q", PAIR]);
    let entry = &sandbox.json(["memory", "list", "--project", "q", "--json"])[0];
    assert_eq!(entry["author"], "tester");
    assert_eq!(entry["changed_at"], sandbox.json(["project", "history", "p", "2", "--json"])[0]["made_at"]);
}

#[test]
fn matches_fill_a_job_without_models_and_the_context_decides_between_them() {
    let sandbox = Sandbox::offline();
    add(&sandbox, "old", "a.txt", "The shop. It is open. The door. It is open. Take 5 pills.");
    confirm(
        &sandbox,
        "old",
        &["Der Laden.", "Er ist geöffnet.", "Die Tür.", "Sie ist offen.", "Nimm 6 Pillen."],
    );
    add(&sandbox, "p", "b.txt", "Welcome. The shop. It is open. Take 5 pills.");
    sandbox.output(["project", "pretranslate", "p"]);
    let filled = segments(&sandbox, "p");
    assert_eq!(column(&filled, "target"), ["", "Der Laden.", "Er ist geöffnet.", "Nimm 6 Pillen."]);
    assert_eq!(column(&filled[1..], "match"), ["exact", "context", "context"]);
    assert!(sandbox.json(["project", "segments", "p", "--only", "machine", "--json"]).is_empty());

    // The memory's wrong number is not confirmed with the rest.
    assert!(
        sandbox
            .succeeds(["project", "confirm-all", "p", "--only", "context"])
            .1
            .contains("left out segment 4")
    );
    assert_eq!(
        column(&segments(&sandbox, "p"), "status"),
        ["untranslated", "machine", "confirmed", "machine"]
    );
    sandbox.output(["project", "lock-all", "p", "--only", "match"]);
    assert_eq!(sandbox.json(["project", "segments", "p", "--only", "locked", "--json"])[0]["number"], 2);
}

#[test]
fn a_wrong_entry_is_mended_or_deleted_for_the_whole_client() {
    let sandbox = Sandbox::offline();
    sandbox.write("old.tmx", tmx("en", "de", &[["The door.", "Das Fenster."], ["The roof.", "Der Keller."]]));
    add(&sandbox, "p", "a.txt", "The door. The roof.");
    sandbox.output(args!["memory", "import", "old.tmx", "--project", "p", PAIR]);
    sandbox.output(["project", "pretranslate", "p"]);
    sandbox.output([
        "memory", "edit", "The door.", "Das Fenster.", "--new-target", "Die Tür.", "--project", "p",
    ]);
    sandbox.output(["memory", "remove", "The roof.", "Der Keller.", "--project", "p"]);
    for scope in [["--project", "p"], ["--client", "Acme"]] {
        let listed = sandbox.json(args!["memory", "list", scope, "--json"]);
        assert_eq!([column(&listed, "target"), column(&listed, "origin")], [["Die Tür."], ["old.tmx"]]);
    }
    // The drafts that were copies of the wrong entries are gone with them.
    sandbox.output(["project", "pretranslate", "p"]);
    assert_eq!(column(&segments(&sandbox, "p"), "target"), ["Die Tür.", ""]);
    sandbox.fails(
        ["memory", "remove", "The roof.", "Der Keller.", "--project", "p"],
        &["entry with that source"],
    );

    sandbox.output(["glossary", "add", "door", "Tor", "--project", "p"]);
    sandbox.output([
        "glossary", "edit", "door", "Tor", "--new-target", "Tür", "--note", "Of a house", "--project", "p",
    ]);
    let terms = sandbox.json(["glossary", "list", "--client", "Acme", "--json"]);
    assert_eq!([column(&terms, "target"), column(&terms, "note")], [["Tür"], ["Of a house"]]);
}

#[test]
fn a_quote_counts_all_files_and_keeps_the_client_s_rates() {
    let sandbox = Sandbox::offline();
    sandbox.write("old.tmx", tmx("en", "de", &[["Close the door.", "Schließ die Tür."]]));
    add(&sandbox, "p", "a.txt", "Close the door. Five words are in this.");
    add(&sandbox, "p", "b.txt", "Five words are in this.");
    sandbox.output(args!["memory", "import", "old.tmx", "--project", "p", PAIR]);
    let rates = ["--rate", "0.15", "--currency", "EUR", "--weight", "repetitions=25", "--weight", "100=50%"];
    let quote = sandbox.json(args!["project", "quote", "p", rates, "--json", "-o", "quote.csv"]).remove(0);
    assert_eq!(quote["volume"], json!({"segments": 3, "words": 13, "characters": 61}));
    // 5 new words cost 0.75, 5 repeated ones 0.19, and 3 in a match 0.23.
    assert_eq!(quote["total"], 1.17);
    assert!(String::from_utf8(sandbox.read("quote.csv")).unwrap().ends_with("Total,3,13,61,,7.8,1.17\n"));

    sandbox.output(["project", "edit", "p", "2", "Fünf Wörter.", "--confirm", "--document", "a.txt"]);
    assert_eq!(sandbox.json(["project", "quote", "p", "--json"])[0], quote);
    add(&sandbox, "next", "c.txt", "Something else.");
    assert_eq!(sandbox.json(["project", "quote", "next", "--json"])[0]["total"], 0.3);
    assert_eq!(
        sandbox.json(["project", "quote", "next", "--minimum", "25", "--json", "-o", "q.docx"])[0]["total"],
        25.0
    );
    sandbox.fails(["project", "quote", "p", "--rate=-1"], &["a number from 0"]);
}

#[test]
fn a_preview_has_the_paragraphs_and_says_what_each_is() {
    let sandbox = Sandbox::offline();
    add(&sandbox, "p", "a.md", "# Rules\n\nBe kind. Be quick.\n\n- An item\n");
    confirm(&sandbox, "p", &["Regeln", "Sei nett."]);
    let paragraphs = sandbox.json(["project", "preview", "p", "2", "--json"]);
    let roles: Vec<_> = paragraphs.iter().map(|paragraph| &paragraph["place"]["role"]).collect();
    assert_eq!(roles, ["heading", "body", "list_item"]);
    assert!(
        sandbox.output(["project", "preview", "p", "2", "--around", "1"]).contains("Sei nett. Be quick.")
    );
}
