//! The shared cases of HTML, encodings, unknown formats and imports, each with its right result.

use std::fs;

use crate::support::{Sandbox, column, is_accepted_by, public_data};

const PAIR: &[&str] = &["--from", "en", "--to", "de"];
/// Exits with 1 unless Python's parser finds the same tags in two pages, apart from a `<meta>`.
const SAME_TAGS: &str = "
import sys, html.parser
def tags(path):
    found, parser = [], html.parser.HTMLParser()
    parser.handle_starttag = lambda name, attributes: found.append([name] + [key for key, _ in attributes])
    parser.handle_endtag = lambda name: found.append(['/' + name])
    parser.feed(open(path, encoding='utf-8').read())
    return sorted(tag for tag in found if tag[0].strip('/') not in ('meta', 'head'))
sys.exit(tags(sys.argv[1]) != tags(sys.argv[2]))";

/// A sandbox that has these cases.
fn sandbox_with(cases: &[&str]) -> Option<Sandbox> {
    let sandbox = Sandbox::offline();
    for name in cases {
        sandbox.write(name, fs::read(public_data(&format!("../cases/{name}"))?).unwrap());
    }
    Some(sandbox)
}

/// Checks a page's segments, and returns the page with their translations.
fn translate_page(name: &str, segments: &[[&str; 2]]) -> Option<String> {
    let sandbox = sandbox_with(&[name])?;
    let sources: Vec<&str> = segments.iter().map(|[source, _]| *source).collect();
    assert_eq!(column(&sandbox.json(args!["segments", name, "--from", "en"]), "text"), sources);
    sandbox.write("de.txt", segments.iter().map(|[_, target]| format!("{target}\n")).collect::<String>());
    sandbox.output(args!["translate", name, PAIR, "--arm", "file:de.txt", "-o", "out.html"]);
    assert!(is_accepted_by(
        "python3",
        &["-c", SAME_TAGS, sandbox.path(name).to_str().unwrap()],
        &sandbox.path("out.html")
    ));
    Some(String::from_utf8(sandbox.read("out.html")).unwrap())
}

#[test]
fn the_links_of_a_menu_and_the_labels_of_a_form_are_separate_segments() {
    let segments = [
        ["Start page", "Startseite"],
        ["Our prices", "Unsere Preise"],
        ["Write to us", "Kontakt"],
        ["Get help", "Hilfe"],
        ["News", "Neues"],
        ["Prices", "Preise"],
        ["Garden", "Garten"],
        ["First name", "Vorname"],
        ["Last name", "Nachname"],
    ];
    let Some(page) = translate_page("html-adjacent-links.html", &segments) else { return };
    assert!(
        page.contains(r#"<a href="/">Neues</a><a href="/p">Preise</a><a href="/c">Garten</a>"#),
        "{page}"
    );
    assert!(
        page.contains(r#"<label for="a">Vorname</label> <input id="a"> <label for="b">Nachname</label>"#)
    );
}

#[test]
fn a_template_s_code_comes_back_as_it_was() {
    let segments = [["Shipping is free.", "Der Versand ist frei."]];
    let Some(page) = translate_page("html-jinja-comparison.html", &segments) else { return };
    assert_eq!(page.trim(), "<p>{% if total > 100 %}Der Versand ist frei.{% endif %}</p>");
}

#[test]
fn markup_in_noscript_stays_markup() {
    let segments = [
        ["Please turn on scripts.", "Bitte erlauben Sie Skripte."],
        ["You need scripts to run this page.", "Diese Seite braucht Skripte."],
    ];
    let Some(page) = translate_page("html-noscript.html", &segments) else { return };
    assert!(
        page.contains(r#"href="/a.css">Diese Seite braucht Skripte.</noscript>"#) && !page.contains("&lt;")
    );
}

#[test]
fn a_page_declares_the_encoding_that_it_is_written_in() {
    let segments = [["The door is open.", "Die Tür ist offen."]];
    let Some(page) = translate_page("html-no-charset.html", &segments) else { return };
    assert!(page.starts_with(r#"<html><head><meta charset="utf-8"/></head><body><p>Die Tür"#), "{page}");
    let Some(page) = translate_page("html-two-charsets.html", &segments) else { return };
    assert!(page.contains(r#"<meta charset="UTF-8" content="text/html; charset=UTF-8""#), "{page}");
    assert_eq!(page.matches("<meta").count(), 1);
}

#[test]
fn all_that_a_reader_sees_is_offered() {
    let segments = [
        ["Fresh fruit", "Frisches Obst"],
        ["Red apple", "Roter Apfel"],
        ["Write your message", "Ihre Nachricht"],
        ["The door is open.", "Die Tür ist offen."],
        ["Press Save to keep the file.", "Mit Speichern bleibt die Datei erhalten."],
    ];
    let Some(page) = translate_page("html-untranslated-parts.html", &segments) else { return };
    for part in [
        r#"<optgroup label="Frisches Obst"><option>Roter Apfel</option>"#,
        r#"<textarea placeholder="Ihre Nachricht"></textarea>"#,
        r#"Blue Garden <span translate="yes">Die Tür ist offen.</span>"#,
    ] {
        assert!(page.contains(part), "{page}");
    }
}

#[test]
fn an_unknown_format_is_refused_unless_its_format_is_named() {
    let names = ["unknown-extension.ass", "unknown-extension.mdx"];
    let Some(sandbox) = sandbox_with(&names) else { return };
    for name in names {
        sandbox
            .fails(args!["translate", name, PAIR, "--arm", "copy"], &[name, "can be translated", "--format"]);
        let copy = sandbox.output(args!["translate", name, PAIR, "--arm", "copy", "--format", "text"]);
        assert_eq!(copy.as_bytes(), sandbox.read(name));
    }
}

#[test]
fn a_legacy_encoding_is_refused_until_it_is_named() {
    let name = "srt-windows-1252.srt";
    let Some(sandbox) = sandbox_with(&[name]) else { return };
    sandbox.fails(args!["translate", name, PAIR, "--arm", "copy"], &["line 3", "--encoding NAME"]);
    let segments = sandbox.json(args!["segments", name, "--from", "en", "--encoding", "windows-1252"]);
    assert_eq!(column(&segments, "text"), ["The café is open."]);
    sandbox.write("de.txt", "Das Café ist geöffnet.\n");
    let output =
        sandbox.output(args!["translate", name, PAIR, "--arm", "file:de.txt", "--encoding", "cp1252"]);
    assert!(output.contains("\nDas Café ist geöffnet.\n"), "{output}");
    sandbox.output(args!["project", "add", "p.tarjuman", name, PAIR, "--encoding", "latin1"]);
    assert!(sandbox.output(["project", "export", "p.tarjuman"]).contains("café"));
}

#[test]
fn every_import_takes_an_encoding() {
    let sandbox = Sandbox::offline();
    sandbox
        .write("list.csv", b"source;target\r\ndoor;T\xFCr\r\n")
        .write("notes.csv", b"concept;knowledge\r\ndoor;T\xFCr\r\n")
        .write("labels.csv", b"source;translation;score\r\ndoor;T\xFCr;90\r\n");
    let imports = [("memory", "list"), ("glossary", "list"), ("culture", "notes"), ("labels", "labels")];
    for (command, file) in imports {
        let import = args![command, "import", format!("{file}.csv"), "--project", "p.tarjuman", PAIR];
        sandbox.fails(&import, &["--encoding NAME"]);
        sandbox.output(args![import, "--encoding", "windows-1252"]);
        assert!(sandbox.output(args![command, "export", "--project", "p.tarjuman", PAIR]).contains("Tür"));
    }
}

#[test]
fn rejected_terms_are_forbidden() {
    let Some(sandbox) = sandbox_with(&["glossary-negative-status.csv"]) else { return };
    sandbox
        .output(args!["glossary", "import", "glossary-negative-status.csv", "--project", "p.tarjuman", PAIR]);
    sandbox.write("more.csv", "source,target,status\nkey,Taste,maybe\n");
    let (_, messages) =
        sandbox.succeeds(args!["glossary", "import", "more.csv", "--project", "p.tarjuman", PAIR]);
    assert!(messages.contains("the status \"maybe\""), "{messages}");
    sandbox.output(["glossary", "export", "--project", "p.tarjuman", "-o", "out.tsv"]);
    let table = String::from_utf8(sandbox.read("out.tsv")).unwrap();
    let forbidden: Vec<bool> = table.lines().skip(1).map(|row| row.ends_with("\tyes")).collect();
    assert_eq!(forbidden, [true; 5], "{table}");
}

#[test]
fn the_memory_entry_that_was_changed_last_wins() {
    let Some(sandbox) = sandbox_with(&["memory-older-entry-wins.tmx", "memory-older-entry-wins.txt"]) else {
        return;
    };
    sandbox.output(args!["memory", "import", "memory-older-entry-wins.tmx", "--project", "p.tarjuman", PAIR]);
    let output = sandbox.output(args![
        "translate", "memory-older-entry-wins.txt", PAIR, "--arm", "copy", "--project", "p.tarjuman"
    ]);
    assert_eq!(output.trim(), "Die Tür steht offen (neu).");
}

#[test]
fn a_quoted_cell_with_a_tab_is_one_cell() {
    let Some(sandbox) = sandbox_with(&["memory-quoted-tab.tsv"]) else { return };
    sandbox.output(args!["memory", "import", "memory-quoted-tab.tsv", "--project", "p.tarjuman", PAIR]);
    sandbox.output(["memory", "export", "--project", "p.tarjuman", "-o", "out.tsv"]);
    assert_eq!(sandbox.read("out.tsv"), b"source\ttarget\n\"Name\tCity\"\t\"Name\tStadt\"\n");
    assert!(
        sandbox.output(["memory", "export", "--project", "p.tarjuman"]).contains("<seg>Name\tStadt</seg>")
    );
}

#[test]
fn python_reads_a_translated_table_cell_for_cell() {
    const CELLS: &str = "
import sys, csv
rows = list(csv.reader(open(sys.argv[2], encoding='utf-8', newline=''), delimiter=sys.argv[1]))
sys.exit([row[1:] for row in rows[1:]] != [['\"Los\", sagte er; \"jetzt\"', 'a'], ['Halt, \"hier', 'b']])";
    let sandbox = Sandbox::offline();
    sandbox.write("de.txt", "\"Los\", sagte er; \"jetzt\"\nHalt, \"hier\n");
    for (name, delimiter) in [("csv", ","), ("csv", ";"), ("tsv", "\t")] {
        sandbox.write(
            &format!("in.{name}"),
            "id|source|note\r\n1|Go|a\r\n2|\"Stop\"|b\r\n".replace('|', delimiter),
        );
        sandbox.output(args![
            "translate",
            format!("in.{name}"),
            PAIR,
            "--arm",
            "file:de.txt",
            "-o",
            format!("out.{name}")
        ]);
        assert!(is_accepted_by("python3", &["-c", CELLS, delimiter], &sandbox.path(&format!("out.{name}"))));
    }
}
