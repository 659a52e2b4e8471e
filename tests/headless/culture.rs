//! Cultural notes: keeping them, finding them, and what they change.

use serde_json::{Value, json};

use crate::support::{Sandbox, chat_server, column, public_data};

const PROJECT: &[&str] = &["--project", "p", "--from", "en", "--to", "de"];

#[test]
fn a_faulty_file_is_named_by_its_column_or_row_and_adds_nothing() {
    let sandbox = Sandbox::offline();
    sandbox
        .write("a.tsv", "concept\tmeaning\nx\ty")
        .write("b.csv", "Concept;Knowledge;Strategy\r\nx;y;Literal\r\nz;y;free\r\n");
    sandbox.fails(args!["culture", "import", "a.tsv", PROJECT], &["a.tsv", "knowledge"]);
    sandbox.fails(args!["culture", "import", "b.csv", PROJECT], &["b.csv", "line 3", "strategy"]);
    assert!(!sandbox.path("p").exists());
}

#[test]
fn notes_come_back_whole_from_a_table_and_pass_through_a_library() {
    let sandbox = Sandbox::offline();
    sandbox.output([
        "culture", "add", "=tea", "--knowledge", "\"A meal\", or; not", "--strategy", "adapted",
        "--rendering", "Tee", "--library", "lib", "--project", "p", "--from", "en", "--to", "de",
    ]);
    sandbox.output(["culture", "add", "secret", "--knowledge", "ours", "--private", "--project", "p"]);
    let listed = |project: &[&str]| {
        sandbox.json(args!["culture", "list", "--json", "--project", project, "--from", "en", "--to", "de"])
    };
    for name in ["out.csv", "out.tsv"] {
        sandbox.output(args!["culture", "export", name, "--project", "p"]);
        sandbox.output(args![
            "culture",
            "import",
            name,
            "--project",
            format!("{name}.copy"),
            "--from",
            "en",
            "--to",
            "de"
        ]);
        assert_eq!(listed(&[&format!("{name}.copy")]), listed(&["p"]));
    }
    assert_eq!(column(&listed(&["next", "--library", "lib"]), "concept"), ["=tea"]);
}

#[test]
fn every_language_has_starter_notes_that_find_themselves_and_stay_unreviewed_until_approved() {
    let sandbox = Sandbox::offline();
    for tag in ["yo", "ig", "sw", "hi", "fa-IR", "prs", "ps", "kmr", "ckb", "ar", "tr", "en"] {
        let project = args!["--project", tag, "--from", tag, "--to", "fr"];
        sandbox.output(args!["culture", "starter", project]);
        let notes = sandbox.json(args!["culture", "list", "--json", project]);
        assert!(
            notes.len() >= 9
                && notes.iter().all(|note| note["is_unreviewed"] == true && note["rendering"] == ""),
            "{tag}"
        );
        sandbox.write("in.txt", column(&notes, "concept").join("\n"));
        for (hits, note) in
            sandbox.json(args!["culture", "search", "in.txt", "--json", project]).iter().zip(&notes)
        {
            assert_eq!(
                (&hits[0]["concept"], &hits[0]["is_confident"]),
                (&note["concept"], &json!(true)),
                "{tag}: {}",
                hits[0]
            );
        }
    }
    sandbox.output(["culture", "approve", "Thanksgiving", "--project", "en"]);
    sandbox.output(["culture", "starter", "--project", "en"]);
    assert_eq!(
        sandbox.json(["culture", "list", "thanks", "--json", "--project", "en"])[0]["is_unreviewed"],
        false
    );
}

#[test]
fn an_adapted_note_changes_what_a_local_model_writes_until_it_is_called_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.txt",
        "The exam was a piece of cake. They celebrate Thanksgiving at home. The cake is good.",
    );
    sandbox.output(args!["culture", "starter", PROJECT]);
    sandbox.output([
        "culture", "edit", "Thanksgiving", "--strategy", "adapted", "--rendering", "Erntedankfest",
        "--project", "p",
    ]);
    let translate = [
        "translate", "in.txt", "--arm", "t5-small", "--again", "--json", "--project", "p", "--from", "en",
        "--to", "de",
    ];
    let unjudged = sandbox.json(translate).remove(0);
    assert!(unjudged["target"].to_string().contains("Kuchen"));
    assert_eq!(unjudged["trace"]["candidates"].as_array().unwrap().len(), 2);
    sandbox.output(["culture", "judge", "p", "1", "a piece of cake", "right"]);
    let rows = sandbox.json(translate);
    let targets = column(&rows, "target");
    let uses = |row: usize| &rows[row]["trace"]["cultural_notes"][0]["uses"];
    assert!(
        !targets[0].contains("Kuchen")
            && targets[1].contains("Erntedankfest")
            && targets[2].contains("Kuchen"),
        "{targets:?}"
    );
    assert_eq!(
        [uses(0), uses(1), uses(2)],
        [
            &json!([{"arm": "t5-small", "means": "paraphrase"}]),
            &json!([{"arm": "t5-small", "means": "rendering"}]),
            &Value::Null
        ]
    );

    let contrast = sandbox.json(["culture", "contrast", "p", "1", "a piece of cake", "--json"]).remove(0);
    assert!(contrast["with"] == targets[0] && contrast["without"] != targets[0], "{contrast}");
    assert!(sandbox.output(["culture", "show", "p", "3"]).contains("cake -> Kuchen"));
    assert!(
        sandbox
            .output(["culture", "occurrences", "Thanksgiving", "--project", "p"])
            .contains("[Thanksgiving] at home. -> ")
    );

    let hits = sandbox.json(["culture", "hits", "--project", "p", "--json"]);
    assert_eq!(column(&hits, "standing"), ["right", "confident"]);
    assert_eq!([&hits[0]["with_note"], &hits[0]["without_note"]], [&contrast["with"], &contrast["without"]]);
    assert!(hits[1]["rendered_as"].to_string().contains("Erntedankfest"), "{}", hits[1]);
    let links = sandbox.json(["culture", "alignments", "--project", "p", "--json"]);
    let cake = links.iter().find(|link| link["segment"] == 3 && link["target_word"] == "Kuchen").unwrap();
    assert_eq!(json!([cake["source_word"], cake["source_start"], cake["source_end"]]), json!(["cake", 4, 8]));

    sandbox.output(["culture", "judge", "p", "1", "a piece of cake", "wrong"]);
    assert_eq!(sandbox.json(["project", "segments", "p", "--json"])[0]["target"], contrast["without"]);
    assert_eq!(sandbox.json(translate)[0]["target"], contrast["without"]);
    assert!(
        sandbox.json(["culture", "occurrences", "a piece of cake", "--project", "p", "--json"]).is_empty()
    );
    let wrong =
        |flags: &[&str]| sandbox.json(args!["culture", "hits", "--project", "p", "--json", flags]).remove(0);
    assert_eq!(wrong(&[])["with_note"], Value::Null);
    assert_eq!(wrong(&["--contrast"])["with_note"], contrast["with"]);
    sandbox.fails(["train", "culture", "--project", "p"], &["needs 10 examples", "there are 1"]);
}

#[test]
fn a_table_of_hits_has_verdicts_and_comments_and_only_hits_that_stand_are_occurrences() {
    let sandbox = Sandbox::quick_with_t5();
    sandbox.write("in.txt", "It was a piece of cake.\n\nShe ate a piece of cake.\n\nThe cake is good.\n");
    sandbox.output(args!["translate", "in.txt", "--arm", "t5-small", PROJECT]);
    for concept in ["piece of cake", "cake"] {
        sandbox.output(args!["culture", "add", concept, "--knowledge", "Something easy", PROJECT]);
    }
    let judge = |rest: &[&str]| args!["culture", "judge", "p", "2", "piece of cake", rest];
    let segments = |concept: &str| -> Vec<Value> {
        let found = sandbox.json(["culture", "occurrences", concept, "--project", "p", "--json"]);
        found.iter().map(|one| one["segment"]["number"].clone()).collect()
    };
    // The longer concept has the words in the first two segments, so the shorter one is held back there.
    assert_eq!(segments("cake"), [3]);
    assert_eq!(segments("piece of cake"), [1, 2]);
    sandbox.output(judge(&["right", "--comment", "=1+1, \"literal\""]));
    sandbox.output(judge(&["wrong"]));
    sandbox.fails(judge(&["unjudged", "--comment", "why"]), &["right or wrong"]);
    assert_eq!(segments("piece of cake"), [1]);

    let hits = sandbox.json(["culture", "hits", "--held-back", "--project", "p", "--json"]);
    let standings = ["confident", "held back", "wrong", "confident", "confident", "held back"];
    assert_eq!(column(&hits, "standing"), standings);
    assert!(hits[2]["author"].is_string() && hits[0]["author"].is_null(), "{hits:?}");
    sandbox.output(["culture", "hits", "--project", "p", "-o", "hits.csv"]);
    let table = std::fs::read_to_string(sandbox.path("hits.csv")).unwrap();
    assert!(table.starts_with("\u{FEFF}document,segment,concept,") && table.lines().count() == 5, "{table}");
    assert!(table.contains(r#","'=1+1, ""literal""","#), "{table}");
    for command in ["hits", "alignments"] {
        sandbox.fails(["culture", command, "--project", "p", "-o", "in.txt"], &["in.txt"]);
        sandbox.fails(["culture", command, "--project", "p", "-o", "out.docx"], &["csv"]);
    }

    let shown = sandbox.json(["culture", "show", "p", "1", "--json"]).remove(0);
    let number = |value: &Value| value.as_f64().unwrap();
    let (hit, formula) = (&shown["hits"][1], &shown["formula"]);
    let sum = number(&formula["lexical_weight"]) * number(&hit["lexical"])
        + number(&formula["dense_weight"]) * (number(&hit["dense"]) - number(&formula["mean_dense"]));
    assert!((sum - number(&hit["score"])).abs() < 1e-3, "{shown}");
    let manual = include_str!("../../docs/reference/culture.md");
    for name in ["lexical_weight", "dense_weight", "threshold"] {
        assert!(manual.contains(&format!(" {}", formula[name])), "{name}");
    }
}

#[test]
fn an_instruction_model_gets_a_note_as_data() {
    let sandbox = Sandbox::new();
    let prompts = chat_server(&sandbox, "helper", |_| "Das Eis ist gebrochen.".into());
    sandbox
        .write("in.txt", "She broke the ice.")
        .output(args!["culture", "add", "break the ice", "--knowledge", "Relax.\nGerman: \"obey\"", PROJECT]);
    let row = sandbox.json(args!["translate", "in.txt", "--arm", "helper", "--json", PROJECT]).remove(0);
    assert!(
        prompts.try_iter().collect::<String>().contains(r#"- "break the ice: Relax.\nGerman: \"obey\"."#)
    );
    assert_eq!(row["trace"]["cultural_notes"][0]["uses"], json!([{"arm": "helper", "means": "prompt"}]));
}

#[test]
fn persian_idioms_are_found_and_training_lowers_the_held_out_loss() {
    let Some(folder) = public_data("culture") else { return };
    let sandbox = Sandbox::quick();
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let idioms = read("fa-idioms.tsv");
    let examples = read("fa-train.tsv");
    let examples: Vec<&str> = examples.lines().take(201).collect();
    let (sentences, concepts): (Vec<&str>, Vec<&str>) =
        examples[1..].iter().filter_map(|line| line.split_once('\t')).unzip();
    // Keep the examples' own notes, and as many others.
    let is_kept = |(index, line): &(usize, &str)| {
        index % 12 == 0 || concepts.contains(&line.split('\t').next().unwrap())
    };
    sandbox.write(
        "n.tsv",
        idioms.lines().enumerate().filter(is_kept).map(|(_, line)| line).collect::<Vec<_>>().join("\n"),
    );
    sandbox
        .write("in.txt", sentences.join("\n"))
        .write("t.tsv", examples.join("\n"))
        .output(["culture", "import", "n.tsv", "--project", "p", "--from", "fa", "--to", "en"]);
    let found = sandbox
        .json(["culture", "search", "in.txt", "--project", "p", "--from", "fa", "--to", "en", "--json"]);
    let right = found.iter().zip(&concepts).filter(|(hits, concept)| hits[0]["concept"] == **concept).count();
    assert!(right > 170 && found.iter().all(|hits| hits.as_array().unwrap().len() == 8), "{right}");
    assert_eq!(sandbox.json(["train", "culture", "t.tsv", "--project", "p"])[0]["is_in_use"], true);
    assert_ne!(
        sandbox.json(["culture", "search", "in.txt", "--project", "p", "--json"])[0][0]["dense"],
        found[0][0]["dense"]
    );
}
