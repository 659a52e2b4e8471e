//! What users have stored opens whole. Each fixture was written by a program of its format, and is never made again.

use std::fs;

use crate::support::{Sandbox, column, fixture_path};

const PAIR: &[&str] = &["--from", "en", "--to", "yo"];

#[test]
fn a_project_of_format_one_opens_whole() {
    let sandbox = Sandbox::offline();
    fs::copy(fixture_path("format-1.tarjuman"), sandbox.path("p")).unwrap();
    assert_eq!(
        sandbox.output(["project", "export", "p"]),
        "Das Haus ist klein. Danke schön.\r\n\r\nBus 14 kam zu spät.\r\n"
    );
    let rows = sandbox.json(["project", "segments", "p", "--json"]);
    assert_eq!(column(&rows, "status"), ["machine", "confirmed", "edited"]);
    assert_eq!(rows[0]["trace"]["choice"]["policy"], "linucb");
    assert_eq!(column(&sandbox.json(["project", "rewards", "p"]), "origin"), ["qe", "qe", "qe", "post_edit"]);
    assert_eq!(sandbox.json(["project", "policy", "p", "--json"]).len(), 2);
    assert_eq!(
        sandbox.json(["memory", "search", "Thank you.", "--project", "p", "--json"])[0][0]["target"],
        "Danke schön."
    );
    assert_eq!(sandbox.json(["project", "undo", "p", "--json"])[0]["status"], "machine");
}

#[test]
fn a_project_of_format_2_keeps_its_scores_beside_those_of_a_new_scorer() {
    let sandbox = Sandbox::new();
    fs::copy(fixture_path("format-2.tarjuman"), sandbox.path("p")).unwrap();
    let old = sandbox.json(["project", "segments", "p", "--json"]);
    assert_eq!(column(&old, "status"), ["machine", "confirmed"]);
    assert!(old[0]["qe"].as_f64() > Some(0.9));
    assert!(sandbox.output(["project", "show", "p", "1"]).contains("MiniLM similarity + rule checks (v1)"));
    assert!(sandbox.output(["project", "compare", "p", "1", "--arm", "copy"]).contains("left untranslated"));
    assert_eq!(sandbox.json(["project", "policy", "p", "--json"])[0]["arm"], "t5-small");
}

#[test]
fn a_project_of_format_6_opens_with_its_resources_labels_and_training() {
    let sandbox = Sandbox::offline();
    fs::copy(fixture_path("format-6.tarjuman"), sandbox.path("p")).unwrap();
    assert_eq!(sandbox.output(["project", "export", "p"]), "# Odò\n\nIlé náà *kéré* gan-an. Ẹ ṣeun.\n");
    assert_eq!(
        column(&sandbox.json(["project", "segments", "p", "--json"]), "status"),
        ["machine", "confirmed", "machine"]
    );
    assert!(sandbox.output(["project", "comment", "p", "2"]).contains("Ask the client."));
    assert_eq!(
        sandbox.json(["memory", "search", "Good morning.", "--project", "p", "--json"])[0][0]["target"],
        "Ẹ káàárọ̀."
    );
    assert_eq!(
        sandbox.json(["glossary", "search", "The river", "--project", "p", "--json"])[0][0]["target"],
        "odò"
    );
    assert!(sandbox.output(["culture", "list", "--project", "p"]).contains("a piece of cake"));
    assert_eq!(column(&sandbox.json(["labels", "export", "--project", "p"]), "annotator"), ["test", "test"]);
    assert!(sandbox.output(["project", "charts", "p"]).contains("training a,Loss"));
    let file = rusqlite::Connection::open(sandbox.path("p")).unwrap();
    let manual = include_str!("../../docs/reference/schema.md");
    for example in manual.split("```sql").skip(1) {
        file.prepare(example.split(';').next().unwrap()).unwrap();
    }
}

#[test]
fn a_project_of_format_12_opens_with_its_review_campaign_and_hidden_texts() {
    let sandbox = Sandbox::offline();
    fs::copy(fixture_path("format-12.tarjuman"), sandbox.path("p")).unwrap();
    assert_eq!(sandbox.output(["project", "export", "p"]).lines().nth(1), Some("Ẹ ṣé gan-an."));
    assert_eq!(sandbox.json(["project", "info", "p", "--json"])[0]["client"], "Acme");
    assert!(sandbox.output(["project", "comment", "p", "2"]).contains("Ask the client."));
    assert_eq!(column(&sandbox.json(["project", "review", "p", "--json"]), "suggested"), ["Odò ti kún."]);
    assert!(sandbox.output(["campaign", "list", "p"]).contains("spring"));
    assert!(sandbox.output(["privacy", "list", "p"]).contains("Okafor"));
}

#[test]
fn a_half_answered_batch_goes_on_and_merges_into_its_project() {
    for (project, batch) in [
        ("format-6-with-batch.tarjuman", "format-6.tarjuman-batch"),
        ("format-12.tarjuman", "format-12.tarjuman-batch"),
    ] {
        let sandbox = Sandbox::offline();
        fs::copy(fixture_path(project), sandbox.path("p")).unwrap();
        fs::copy(fixture_path(batch), sandbox.path("b.tarjuman-batch")).unwrap();
        let sheet = ["b.tarjuman-batch", "--annotator", "first"];
        let question = sandbox.json(args!["labels", "next", sheet, "--json"]).remove(0);
        sandbox.output(args!["labels", "give", sheet, question["key"].as_str().unwrap(), "60", "10"]);
        sandbox.output(["labels", "merge", "p", "b.tarjuman-batch"]);
        let labels = sandbox.json(["labels", "export", "--project", "p"]);
        let mut scores: Vec<f64> = labels.iter().map(|label| label["score"].as_f64().unwrap()).collect();
        scores.sort_by(f64::total_cmp);
        assert_eq!(scores, [10.0, 35.0, 60.0, 80.0], "{batch}");
    }
}

/// The base has random weights, so the words mean nothing. They are those that the adapter's own release wrote.
#[test]
fn an_adapter_writes_what_it_wrote_when_it_was_trained() {
    let sandbox = Sandbox::offline();
    sandbox.copy_model("nllb", "base").write("en", "The house is small.\nThank you.\nThe river rose.\n");
    fs::copy(fixture_path("format-6.tarjuman-adapter"), sandbox.path("a.tarjuman-adapter")).unwrap();
    let flags = ["--arm", "a.tarjuman-adapter@base", "--beam", "1", "--precision", "f32"];
    assert_eq!(sandbox.output(args!["translate", "en", "--lines", PAIR, flags]), "ízí\nle.f\nízí\n");
}

#[test]
fn a_client_keeps_its_settings_and_all_that_its_library_holds() {
    let sandbox = Sandbox::offline();
    let stored = fs::read_dir(fixture_path("format-12-clients")).unwrap().next().unwrap().unwrap();
    let folder = sandbox.path("home/clients").join(stored.file_name());
    fs::create_dir_all(&folder).unwrap();
    for name in ["client.json", "library.tarjuman"] {
        fs::copy(stored.path().join(name), folder.join(name)).unwrap();
    }
    assert_eq!(sandbox.json(["client", "list", "--json"])[0]["settings"]["en yo"]["policy"], "all");
    let found = |resource, text| sandbox.json([resource, "search", text, "--client", "acme", "--json"]);
    assert_eq!(found("memory", "Good morning.")[0][0]["target"], "Ẹ káàárọ̀.");
    assert_eq!(found("memory", "Thank you.")[0][0]["target"], "Ẹ ṣé gan-an.");
    assert_eq!(found("glossary", "The river")[0][0]["target"], "odò");
}
