//! Making a memory from a document and its old translation, and suggesting a job's terms.

use serde_json::{Value, json};

use crate::support::{Sandbox, column, json_lines, tmx};

const PAIR: &[&str] = &["--from", "en", "--to", "de"];
const ENGLISH: &str = "The pump must be cleaned every week. Switch off the power first. Then pull out the plug.\n\n\
    Our company was founded by two sisters in a small village.\n\n\
    The warranty lasts for 24 months. Children must not play with the device.\n";
const GERMAN: &str = "<p>Die Pumpe muss <b>jede Woche</b> gereinigt werden. Schalten Sie zuerst den Strom aus und \
    ziehen Sie dann den Stecker.</p><p>Die Garantie gilt 36 Monate. Kinder dürfen nicht mit dem Gerät spielen.</p>";

fn with_documents(sandbox: Sandbox) -> Sandbox {
    sandbox.write("en.txt", ENGLISH).write("de.html", GERMAN);
    sandbox
}

fn import(sandbox: &Sandbox, file: &str) -> Value {
    sandbox.json(args!["memory", "import", file, "--project", "p", PAIR, "--json"]).remove(0)
}

#[test]
fn two_formats_are_aligned_and_a_doubtful_pair_stays_out_of_the_memory() {
    let sandbox = with_documents(Sandbox::quick());
    let (rows, messages) =
        sandbox.succeeds(args!["memory", "align", "en.txt", "de.html", PAIR, "-o", "m.tmx", "--json"]);
    let outline = |row: &Value| {
        json!([
            row["sources"].as_array().unwrap().len(),
            row["targets"].as_array().unwrap().len(),
            row["doubt"]
        ])
    };
    let rows: Vec<Value> = json_lines(&rows).iter().map(outline).collect();
    assert_eq!(
        json!(rows),
        json!([[1, 1, null], [2, 1, null], [1, 0, null], [1, 1, "numbers"], [1, 1, null]])
    );
    assert!(
        messages.contains("3 sound pairs and 1 doubtful one") && messages.contains("left out"),
        "{messages}"
    );
    assert_eq!(import(&sandbox, "m.tmx")["added"], 3);
    let joined = "Switch off the power first. Then pull out the plug.";
    let found = sandbox.json(args!["memory", "search", joined, "--project", "p", "--json"]).remove(0);
    assert_eq!(found[0]["target"], "Schalten Sie zuerst den Strom aus und ziehen Sie dann den Stecker.");
    let all = sandbox.output(args!["memory", "align", "en.txt", "de.html", PAIR, "--keep-doubtful"]);
    assert_eq!(all.matches("</tu>").count(), 4);
}

#[test]
fn a_doubtful_row_of_a_table_is_imported_only_once_it_is_accepted() {
    let sandbox = with_documents(Sandbox::quick());
    sandbox.output(args!["memory", "align", "en.txt", "de.html", PAIR, "-o", "m.tsv"]);
    let imported = import(&sandbox, "m.tsv");
    assert_eq!((&imported["added"], &imported["skipped"]), (&json!(3), &json!(2)));
    let table = String::from_utf8(sandbox.read("m.tsv")).unwrap();
    sandbox.write("m.tsv", table.replace("36 Monate", "24 Monate").replace("\tyes", "\t"));
    assert_eq!(import(&sandbox, "m.tsv")["added"], 1);
}

#[test]
fn a_translation_may_have_an_encoding_of_its_own() {
    let sandbox = Sandbox::quick();
    sandbox
        .write("en.txt", "The café is closed. Thank you.\n")
        .write("de.txt", b"Das Caf\xE9 ist zu. Danke.\n");
    let align = || args!["memory", "align", "en.txt", "de.txt", PAIR, "--lines", "--json"];
    sandbox.fails(align(), &["de.txt", "--target-encoding"]);
    let rows = sandbox.json(args![align(), "--target-encoding", "windows-1252"]);
    assert_eq!(rows[0]["sources"], json!(["The café is closed. Thank you."]));
    assert_eq!(rows[0]["targets"], json!(["Das Café ist zu. Danke."]));
}

#[test]
fn unrelated_documents_give_no_memory() {
    let sandbox = with_documents(Sandbox::quick());
    sandbox
        .write("other.txt", "Der Zug nach Rom hat Verspätung. Im Herbst fallen die Blätter. Ich mag Käse.");
    let align = args!["memory", "align", "en.txt", "other.txt", PAIR, "-o", "m.tmx"];
    sandbox.fails(align, &["may not be translations of each other", "no pair is sound"]);
    assert!(!sandbox.path("m.tmx").exists());
}

#[test]
fn bad_inputs_and_outputs_are_refused_before_a_model_is_needed() {
    let sandbox = with_documents(Sandbox::offline());
    sandbox.write("empty.txt", " \n");
    for (target, output, cause) in [
        ("de.html", "en.txt", "an input"),
        ("de.html", "m.docx", ".tmx"),
        ("empty.txt", "m.tmx", "empty.txt is empty"),
        ("missing.txt", "m.tmx", "missing.txt"),
        ("en.txt", "m.tmx", "both the document and its translation"),
    ] {
        sandbox.fails(args!["memory", "align", "en.txt", target, PAIR, "-o", output], &[cause]);
    }
    assert_eq!(sandbox.read("en.txt"), ENGLISH.as_bytes());
}

#[test]
fn terms_are_suggested_from_all_documents_until_the_glossary_has_them() {
    let sandbox = Sandbox::offline();
    sandbox.write("a.txt", "Open the safety valve. Safety valves protect the boiler. The boiler is hot.");
    sandbox.write("b.md", "Is the **safety valve** on the boiler?");
    sandbox.output(args!["project", "add", "p", "a.txt", "b.md", PAIR]);
    let units = [
        ["Test the safety valve.", "Testen Sie das Sicherheitsventil."],
        ["A safety valve leaks.", "Ein Sicherheitsventil leckt."],
        ["The safety valves are red.", "Die Sicherheitsventile sind rot."],
    ];
    sandbox.write("m.tmx", tmx("en", "de", &units));
    import(&sandbox, "m.tmx");
    let suggest = || sandbox.json(["glossary", "suggest", "--project", "p", "--json"]).remove(0);
    let found = suggest();
    assert_eq!(column(found.as_array().unwrap(), "source"), ["safety valve", "boiler"]);
    assert_eq!(found[0]["count"], 3);
    assert_eq!(
        found[0]["translation"],
        json!({"target": "Sicherheitsventil", "agreeing_units": 3, "units": 3})
    );
    assert_eq!(found[1]["translation"], Value::Null);
    sandbox.output(["glossary", "add", "safety valve", "Sicherheitsventil", "--project", "p"]);
    assert_eq!(column(suggest().as_array().unwrap(), "source"), ["boiler"]);
    sandbox.fails(["glossary", "suggest", "--project", "p", "--from", "en", "--to", "fr"], &["no document"]);
}
