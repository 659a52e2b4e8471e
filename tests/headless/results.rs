//! Reports on labels: rankings, tests, errors, and their export.

use serde_json::{Value, json};

use crate::support::{Sandbox, column, fixture, public_data};

const PROJECT: &[&str] = &["--project", "p", "--from", "en", "--to", "de"];
const MARKUP: &str = "<script>alert(1)</script>";
const FORMULA: &str = "=SUM(A1)";

/// A project with a campaign of 40 segments, in which two annotators agree on one system and differ on another.
/// A third system wrote what the first did, and one label belongs to no campaign.
fn labelled() -> Sandbox {
    let mut rows = vec![json!({"source": "Go", "translation": "Geh", "score": 5, "system": "other"})];
    for segment in 1..=40 {
        for (annotator, parity) in [("Ada", 0), (FORMULA, 1)] {
            let error = json!([{"start": 0, "end": 3, "severity": "major", "category": MARKUP}]);
            let disputed = if segment % 2 == parity { 70 } else { 10 };
            for (system, text, score, errors) in [
                ("good", "Gut", 90, json!([])),
                ("twin", "Gut", 90, json!([])),
                (FORMULA, MARKUP, disputed, error),
            ] {
                rows.push(json!({
                    "label": format!("{annotator} {segment}"), "annotator": annotator, "task": "spans",
                    "campaign": MARKUP, "document": "news", "segment": segment, "source": format!("Line {segment}"),
                    "system": system, "translation": text, "score": score, "errors": errors, "comment": MARKUP,
                }));
            }
        }
    }
    let sandbox = Sandbox::offline();
    sandbox.write("labels.jsonl", rows.iter().map(|row| format!("{row}\n")).collect::<String>());
    sandbox.output(args!["labels", "import", "labels.jsonl", PROJECT]);
    sandbox
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn a_campaign_is_reported_apart_with_every_disagreement() {
    let sandbox = labelled();
    let report =
        || sandbox.json(args!["labels", "report", "--campaign", MARKUP, "--json", PROJECT]).remove(0);
    let found = report();
    let arms = found["rankings"][0]["arms"].as_array().unwrap();
    assert_eq!(column(arms, "arm"), ["good", "twin", FORMULA]);
    assert_eq!(arms.iter().map(|one| one["cluster"].clone()).collect::<Value>(), json!([1, 1, 2]));
    assert_eq!(found["rankings"][0]["is_standardised"], true);
    assert_eq!(found["rankings"][1]["arms"][2]["mean"], 5.0);
    assert_eq!(found["errors"][0]["categories"], json!([{"category": MARKUP, "minor": 0, "major": 80}]));
    assert_eq!(found["disagreements"].as_array().unwrap().len(), 40);
    assert!(sandbox.output(args!["labels", "report", PROJECT]).contains("other"));
    sandbox.output(args!["labels", "settle", "40", "30", "--reviewer", "Chi", "--campaign", MARKUP, PROJECT]);
    assert_eq!(report()["disagreements"].as_array().unwrap().len(), 39);
    sandbox.fails(args!["labels", "report", "--campaign", "May", PROJECT], &["no campaign \"May\"", MARKUP]);
}

#[test]
fn exported_text_is_neither_markup_nor_a_formula() {
    let sandbox = labelled();
    sandbox.output(args!["labels", "report", "--campaign", MARKUP, "-o", "report.html", PROJECT]);
    let page = read(&sandbox, "report.html");
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;") && page.contains("Line 40"));
    for table in ["systems", "tests", "errors", "annotators", "agreement", "disagreements"] {
        sandbox.output(args!["labels", "report", "--table", table, "-o", "table.csv", PROJECT]);
        let text = read(&sandbox, "table.csv");
        assert!(text.contains(FORMULA) && !text.replace("'=", "").contains('='), "{text}");
        assert!(!text.contains("'-"), "a negative number stays a number: {text}");
    }
    sandbox.fails(args!["labels", "report", "-o", "report.csv", PROJECT], &["html"]);
    sandbox.fails(
        args!["labels", "report", "--table", "tests", "-o", "labels.jsonl", PROJECT],
        &["labels.jsonl"],
    );
}

#[test]
fn systems_and_segments_come_back_from_an_export() {
    let sandbox = labelled();
    let exported = sandbox.json(args!["labels", "export", PROJECT]);
    assert_eq!(column(&exported[1..4], "system"), ["good", "twin", FORMULA]);
    assert_eq!((&exported[1]["document"], &exported[1]["segment"]), (&json!("news"), &json!(1)));
    sandbox.output(args!["labels", "export", "-o", "all.csv", PROJECT]);
    sandbox.output(["labels", "import", "all.csv", "--project", "q", "--from", "en", "--to", "de"]);
    assert_eq!(sandbox.json(["labels", "export", "--project", "q"]), exported);
}

#[test]
fn post_edits_give_edit_rates() {
    let sandbox = Sandbox::offline();
    let rows =
        "source,system,translation,post_edit\nGo,a,Geh nun nach Haus,Geh nun nach Hause\nGo,b,Geh,Geh\n";
    sandbox.write("edits.csv", rows).output(args!["labels", "import", "edits.csv", PROJECT]);
    let table = sandbox.output(args!["labels", "report", "--table", "edits", PROJECT]);
    assert!(table.starts_with("system,hter,chrf,post_edits,unchanged\nb,0.0,100.0,1,1\na,25.0,"), "{table}");
}

/// The reference is written by `tests/tools/wmt_ranking.py`.
#[test]
fn the_ranking_of_wmt24_hindi_is_scipys() {
    let Some(scores) = public_data("judged/en-hi/test.tsv") else { return };
    let sandbox = Sandbox::offline();
    let scores = scores.to_str().unwrap();
    sandbox.output(["labels", "import", scores, "--project", "p", "--from", "en", "--to", "hi"]);
    let ranking =
        sandbox.json(["labels", "report", "--project", "p", "--json"]).remove(0)["rankings"][0].take();
    let expected: Value = serde_json::from_str(&fixture("wmt_ranking.json")).unwrap();
    let rows = |field: &str| {
        let [ours, theirs] = [&ranking, &expected].map(|side| side[field].as_array().unwrap());
        assert_eq!(ours.len(), theirs.len());
        ours.iter().zip(theirs)
    };
    let is_close =
        |ours: &Value, theirs: &Value| (ours.as_f64().unwrap() / theirs.as_f64().unwrap() - 1.0).abs() < 1e-9;
    for (ours, theirs) in rows("arms") {
        assert!(
            ["arm", "cluster", "rank_range"].iter().all(|field| ours[field] == theirs[field]),
            "{ours} {theirs}"
        );
        assert!(is_close(&ours["mean"], &theirs["mean"]), "{ours} {theirs}");
    }
    for (ours, theirs) in rows("tests") {
        assert!(
            ours["systems"] == theirs["systems"] && is_close(&ours["p_value"], &theirs["p_value"]),
            "{ours} {theirs}"
        );
    }
}
