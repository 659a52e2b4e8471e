//! Regular expressions, undo for split and merge, direction marks, regional variants and the drafts' typography.

use serde_json::Value;

use crate::support::{Sandbox, chat_server, column, tmx};

fn project(name: &str, content: &str, to: &str) -> Sandbox {
    let sandbox = Sandbox::offline();
    sandbox.write(name, content).output(args!["project", "add", "p", name, "--from", "en", "--to", to]);
    sandbox
}

fn segments(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.json(["project", "segments", "p", "--json"])
}

fn targets(sandbox: &Sandbox, flags: &[&str]) -> String {
    column(&sandbox.json(args!["project", "segments", "p", "--json", flags]), "target").join("|")
}

/// The messages of the check's findings, but for those on segments that are not confirmed.
fn findings(sandbox: &Sandbox) -> String {
    let mut found = sandbox.json(["project", "check", "p", "--json"]);
    found.retain(|finding| finding["check"] != "unconfirmed" && finding["check"] != "spelling");
    column(&found, "message").join("|")
}

/// Translates a file with a model that always gives `answer`, after importing these `units` into the memory.
fn drafted(name: &str, content: &str, to: &str, units: &[[&str; 2]], answer: fn(&str) -> String) -> Sandbox {
    let sandbox = Sandbox::quick();
    let job = args!["--project", "p", "--from", "en", "--to", to];
    if !units.is_empty() {
        sandbox.write("m.tmx", tmx("en", to, units)).output(args!["memory", "import", "m.tmx", job]);
    }
    let _prompts = chat_server(&sandbox, "chat", answer);
    sandbox.write(name, content).output(args!["translate", name, job, "--arm", "chat"]);
    sandbox
}

#[test]
fn a_regular_expression_finds_and_replaces_with_its_groups() {
    let sandbox = project("a.html", "<p>Due <b>12/31</b>, 5 kg.<p>No date.<p>Later.", "de");
    sandbox.output(["project", "edit", "p", "1", "Fällig <1>12/31</1>, 5kg."]);
    sandbox.output(["project", "edit", "p", "2", "Kein Datum."]);
    assert_eq!(targets(&sandbox, &["--find", r"^kein\b", "--regex"]), "Kein Datum.");
    assert_eq!(targets(&sandbox, &["--find", r"^kein\b", "--regex", "--match-case"]), "");
    assert_eq!(targets(&sandbox, &["--find", r"^kein\b"]), "");
    sandbox.output(["project", "replace", "p", r"(\d+)/(\d+)", "$2.$1.", "--regex"]);
    sandbox.output(["project", "replace", "p", r"(\d)(kg)", "$1 $2", "--regex"]);
    assert!(sandbox.output(["project", "export", "p"]).starts_with("<p>Fällig <b>31.12.</b>, 5 kg."));
    sandbox.output(["project", "replace", "p", "^", "> ", "--regex"]);
    assert_eq!(targets(&sandbox, &[]), "> Fällig 31.12., 5 kg.|> Kein Datum.|");
    sandbox.fails(["project", "segments", "p", "--find", "(a", "--regex"], &["not valid: unclosed group"]);
    sandbox.fails(["project", "replace", "p", "(a)", "$2", "--regex"], &["no group 2"]);
}

#[test]
fn undo_brings_back_what_a_split_and_a_merge_replaced() {
    let sandbox = project("a.txt", "One and two. Three.", "de");
    sandbox.output(["project", "edit", "p", "1", "Eins und zwei.", "--confirm"]);
    sandbox.output(["project", "edit", "p", "2", "Drei.", "--confirm"]);
    sandbox.output(["project", "comment", "p", "2", "Ask the client"]);
    let before = segments(&sandbox);
    sandbox.output(["project", "split", "p", "1", "and"]);
    sandbox.output(["project", "edit", "p", "2", "und zwei.", "--confirm"]);
    sandbox.output(["project", "merge", "p", "2"]);
    let after = targets(&sandbox, &[]);
    assert_eq!(after, "Eins und zwei.|und zwei. Drei.");
    for expected in ["Eins und zwei.|und zwei.|Drei.", "Eins und zwei.||Drei.", "Eins und zwei.|Drei."] {
        sandbox.output(["project", "undo", "p"]);
        assert_eq!(targets(&sandbox, &[]), expected);
    }
    assert_eq!(segments(&sandbox), before);
    assert_eq!(sandbox.output(["project", "export", "p"]), "Eins und zwei. Drei.");
    for _ in 0..3 {
        sandbox.output(["project", "redo", "p"]);
    }
    assert_eq!(targets(&sandbox, &[]), after);
    sandbox.fails(["project", "redo", "p"], &["nothing to redo"]);
    sandbox.assert_intact("p");
}

#[test]
fn a_telephone_number_that_would_show_reversed_is_found_and_mended() {
    for (to, typed) in
        [("fa", "با +44 20 7946 0958 تماس بگیرید."), ("ar", "اتصل بالرقم +٤٤ ٢٠ ٧٩٤٦ ٠٩٥٨ الآن.")]
    {
        let sandbox = project("a.txt", "Call +44 20 7946 0958.", to);
        sandbox.output(["project", "edit", "p", "1", typed]);
        assert!(findings(&sandbox).contains("reverse order"), "{to}");
        assert_eq!(targets(&sandbox, &[]), typed);
        sandbox.output(["project", "tidy", "p"]);
        assert_eq!(findings(&sandbox), "");
    }
}

#[test]
fn a_persian_draft_has_its_own_digits_unless_the_client_writes_latin_ones() {
    let source = "<p>Call <b>+44 20 7946 0958</b> within 12 days.";
    let answer = |_: &str| "ظرف 12 روز با +44 20 7946 0958 تماس بگیرید.".into();
    let sandbox = drafted("a.html", source, "fa-AF", &[], answer);
    assert!(
        sandbox
            .output(["project", "export", "p"])
            .contains("ظرف ۱۲ روز با \u{200E}<b>+۴۴ ۲۰ ۷۹۴۶ ۰۹۵۸</b> تماس")
    );
    assert_eq!(findings(&sandbox), "");

    let units = [["Room 4", "اتاق 4"], ["Page 15", "صفحه 15"], ["Bus 7", "اتوبوس 7"]];
    let sandbox = drafted("a.html", source, "fa", &units, answer);
    assert_eq!(targets(&sandbox, &[]), "ظرف 12 روز با \u{200E}+44 20 7946 0958 تماس بگیرید.");
}

#[test]
fn a_french_draft_follows_its_region_or_its_client_and_has_no_finding() {
    let source = "Is the \"water\" cold?";
    let answer = |_: &str| "Est-ce que l'\"eau\" est froide?".into();
    let units = [
        ["Say \"a\"!", "J'ai dit \"a\"!"],
        ["Say \"b\"!", "J'ai dit \"b\"!"],
        ["Say \"c\"!", "J'ai dit \"c\"!"],
    ];
    for (to, units, expected) in [
        ("fr", &[][..], "Est-ce que l’«\u{A0}eau\u{A0}» est froide\u{A0}?"),
        ("fr-CA", &[], "Est-ce que l’«\u{A0}eau\u{A0}» est froide?"),
        ("fr", &units, "Est-ce que l'\"eau\" est froide?"),
    ] {
        let sandbox = drafted("a.txt", source, to, units, answer);
        assert_eq!(targets(&sandbox, &[]), expected);
        assert!(segments(&sandbox)[0]["qe"].is_number(), "the stored draft is the one that was scored");
        assert_eq!(findings(&sandbox), "");
    }
}

#[test]
fn a_recorded_output_is_not_typeset() {
    let sandbox = Sandbox::offline();
    sandbox.write("a.txt", "Is it cold?\n").write("recorded.txt", "C'est froid?\n");
    let output =
        sandbox.output(["translate", "a.txt", "--from", "en", "--to", "fr", "--arm", "file:recorded.txt"]);
    assert_eq!(output, "C'est froid?\n");
}
