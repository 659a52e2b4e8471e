//! The results of labelling, in the window.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;
use workbench::{LabelFile, Project, label_files};

use crate::driver::Window;
use crate::ensemble::replay_persian;

const DISPUTED: u32 = 43;

/// Imports a campaign in which two annotators agree on two systems, and always differ on a third.
fn import_campaign(project: &Path) {
    let mut rows = String::new();
    for segment in 1..=DISPUTED {
        for (annotator, parity) in [("Bọ́lá", 0), ("مریم", 1)] {
            let disputed = if segment % 2 == parity { 75 } else { 35 };
            for (system, text, score, errors) in [
                ("road", "دیشب رودخانه بالا آمد.", 88 + segment % 5, 0),
                ("brook", "دیشب خیابان بالا آمد.", disputed, 1),
                ("wild", "کودکان کیک خوردند.", 10 + segment % 7, 2),
            ] {
                let error = json!({"start": 0, "end": 4, "severity": "major", "category": "mistranslation"});
                let row = json!({
                    "annotator": annotator, "task": "spans", "campaign": "May", "segment": segment,
                    "source": format!("The river rose on night {segment}."), "system": system,
                    "translation": text, "score": score, "errors": vec![error; errors],
                });
                rows += &format!("{row}\n");
            }
        }
    }
    let labels = LabelFile::from_reader(Path::new("labels.jsonl"), rows.as_bytes(), None, None).unwrap();
    let [from, to] = ["en", "fa"].map(|tag| tag.parse().unwrap());
    label_files::import(&Project::open(project).unwrap(), labels, &from, &to).unwrap();
}

#[test]
fn results_list_every_disagreement_and_export_a_table() {
    let home = TempDir::new().unwrap();
    let project = replay_persian(home.path());
    import_campaign(&project);
    let window = Window::open(home.path(), &[project.to_str().unwrap()]);
    window.wait_for(".row", "");
    window.press_function_key(4);
    window.wait_for(".desk", "");
    window.click_with_text(".toolbar button", "Results");
    window.wait_for(".conclusion", "road is the best.");
    assert_eq!(window.evaluate("arguments[0](document.querySelectorAll('.dispute').length)"), DISPUTED);
    window.click(".ranking summary");
    window.screenshot("campaign-results");

    let table = home.path().join("ranking.csv");
    window.press_button("Export the table");
    window.answer_file_dialog("Export the table", &table);
    window.wait_for(".report [role=status]", "ranking.csv");
    assert!(fs::read_to_string(table).unwrap().contains("\nmqm,wild,3,3,3,10.0,"));
}
