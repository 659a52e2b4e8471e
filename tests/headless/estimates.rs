//! The built-in quality estimate.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, public_data};

const SOURCE: &str =
    "The farmers sold their wheat in the city, and their children stayed at home with the goats.";
const SOUND: &str =
    "Die Bauern verkauften ihren Weizen in der Stadt, und ihre Kinder blieben mit den Ziegen zu Hause.";

fn estimates(pair: &[&str], rows: &[(&str, &str)]) -> Vec<Value> {
    let sandbox = Sandbox::new();
    let body: String =
        rows.iter().map(|(source, translation)| format!("{source}\t{translation}\n")).collect();
    sandbox
        .write("pairs.tsv", format!("source\ttranslation\n{body}"))
        .json(args!["qe", "score", "pairs.tsv", pair, "--json"])
}

fn marked(estimate: &Value, field: &str, text: &str) -> String {
    let marks: Vec<workbench::Mark> = serde_json::from_value(estimate[field].clone()).unwrap();
    marks.iter().map(|mark| mark.words(text)).collect::<Vec<_>>().join("|")
}

#[test]
fn each_direction_sees_its_own_fault_and_its_words() {
    let short = "Die Bauern verkauften ihren Weizen in der Stadt.";
    let long = format!("🙂 {SOUND} Der Präsident eröffnete das Stadion.");
    let found =
        estimates(&["--from", "en", "--to", "de"], &[(SOURCE, SOUND), (SOURCE, short), (SOURCE, &long)]);
    let figure = |row: usize, name: &str| found[row].pointer(name).unwrap().as_f64().unwrap();
    let gap = |row| figure(row, "/directions/completeness") - figure(row, "/directions/faithfulness");
    assert!(figure(0, "/score") > figure(1, "/score").max(figure(2, "/score")) + 0.1, "{found:#?}");
    assert!(gap(1) < -0.1 && gap(2) > 0.1, "{found:#?}");
    assert_eq!(marked(&found[0], "dropped", SOURCE), "");
    let dropped = marked(&found[1], "dropped", SOURCE);
    let doubtful = marked(&found[2], "doubtful", &long);
    assert!(dropped.contains("children") && !dropped.contains("farmers"), "{dropped}");
    assert!(doubtful.contains("Präsident") && !doubtful.contains("Bauern"), "{doubtful}");
}

#[test]
fn any_row_gets_a_score_from_0_to_1() {
    let huge = "Wort ".repeat(15_000);
    let decomposed = "Sie o\u{308}ffnet die Tu\u{308}r.";
    let rows = [
        (SOURCE, ""),
        ("", SOUND),
        ("{x}", "{x}"),
        ("[SEP] </s>", "\u{200B}"),
        (SOURCE, &*huge),
        ("She opens the door.", decomposed),
        ("She opens the door.", "Sie öffnet die Tür."),
    ];
    let scores: Vec<f64> = estimates(&["--from", "EN", "--to", "de-CH"], &rows)
        .iter()
        .map(|row| row["score"].as_f64().unwrap())
        .collect();
    assert!(
        scores.len() == rows.len() && scores.iter().all(|score| (0.0..=1.0).contains(score)),
        "{scores:?}"
    );
    assert!(
        scores[0] == 0.0 && scores[1] < 0.3 && scores[2] > 0.9 && scores[4] < 0.1 && scores[5] == scores[6],
        "{scores:?}"
    );
}

#[test]
fn a_pair_that_was_never_measured_is_called_so() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.tsv", "source\ttranslation\nGood morning.\tسهار مو په خیر.\n");
    let (scores, note) = sandbox.succeeds(["qe", "score", "pairs.tsv", "--from", "en", "--to", "ps"]);
    assert!(scores.trim().parse::<f64>().is_ok() && note.contains("never compared"), "{note}");
    assert!(
        sandbox
            .succeeds(["qe", "score", "pairs.tsv", "--from", "en", "--to", "hi", "--scorer", "minilm"])
            .1
            .contains("correlation of")
    );
}

#[test]
fn a_head_trained_on_one_pair_carries_over_to_another() {
    let Some(data) = public_data("") else { return };
    let sandbox = Sandbox::new();
    let status = sandbox
        .command([
            "train", "qe", "--pair", "en-de", "--encoder", "minilm", "--rows", "200", "-o", "head.json",
        ])
        .arg(&data)
        .status();
    assert!(status.unwrap().success());
    let rows = fs::read_to_string(data.join("qe/ro-en/train.tsv")).unwrap();
    sandbox.write("rated.tsv", rows.lines().take(301).collect::<Vec<_>>().join("\n"));
    for head in [args![], args!["--head", "head.json"]] {
        let found = sandbox
            .json(args!["qe", "measure", "rated.tsv", "--from", "ro", "--to", "en", "--json", head])
            .remove(0);
        assert!(found["rows"] == 300 && found["pearson"]["value"].as_f64() > Some(0.45), "{found}");
    }
}

#[test]
fn few_words_of_people_s_own_translations_are_marked_in_any_language() {
    let Some(news) = public_data("parallel/ntrex/test") else { return };
    let lines = |language: &str| -> Vec<String> {
        let text = fs::read_to_string(news.join(format!("{language}.txt"))).unwrap();
        text.lines().filter(|line| !line.is_empty()).take(12).map(|line| line.replace('"', "")).collect()
    };
    let sources = lines("en");
    for language in ["ckb", "yo"] {
        let translations = lines(language);
        let rows: Vec<(&str, &str)> = sources.iter().zip(&translations).map(|(a, b)| (&**a, &**b)).collect();
        let found = estimates(&["--from", "en", "--to", language], &rows);
        let marks =
            found.iter().zip(&translations).map(|(estimate, text)| marked(estimate, "doubtful", text));
        let share = marks.collect::<String>().len() as f64 / translations.concat().len() as f64;
        assert!(share < 0.15, "{language}: {share}");
    }
}

#[test]
fn a_fluent_draft_that_says_something_else_is_a_finding_until_it_is_confirmed() {
    let sandbox = Sandbox::new();
    let unrelated =
        "Der Präsident eröffnete am Abend das neue Stadion, obwohl es seit Stunden heftig regnete.";
    sandbox.write("en", format!("{SOURCE}\n{SOURCE} \n")).write("de", format!("{SOUND}\n{unrelated}\n"));
    let (_, messages) = sandbox.succeeds(args![
        "translate", "en", "--lines", "--from", "en", "--to", "de", "--arm", "file:de", "--project", "p"
    ]);
    assert!(
        messages.contains("segment 2: the draft scores only") && !messages.contains("segment 1:"),
        "{messages}"
    );
    sandbox.output(["project", "confirm", "p", "2"]);
    assert!(!sandbox.output(["project", "check", "p"]).contains("scores only"));
}
