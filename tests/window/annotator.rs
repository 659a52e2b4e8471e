mod campaigns;

use std::path::Path;

use tempfile::TempDir;
use workbench::{Assignment, Project, batch, label_files};

use crate::driver::{CONTROL, ENTER, ESCAPE, LEFT, RIGHT, SHIFT, TAB, Window};
use crate::ensemble::replay_persian;

fn leader(project: &Path) -> String {
    workbench::standings(&Project::open(project).unwrap(), workbench::DocumentId(1)).unwrap().remove(0).arm
}

fn offers(window: &Window) -> Vec<String> {
    let script = "arguments[0]([...document.querySelectorAll('.offer')].map(one => one.textContent))";
    serde_json::from_value(window.evaluate(script)).unwrap()
}

fn press(window: &Window, keys: &str) {
    keys.chars().for_each(|key| window.keys(&[&key.to_string()]));
}

fn score(window: &Window, done: u32, preferred: &str) {
    window.wait_for(".tally", &format!("{done} done"));
    window.wait_for(".offer input:focus", "");
    for offer in offers(window) {
        press(window, &format!("{}{ENTER}", if offer.contains(preferred) { 95 } else { 10 }));
    }
}

#[test]
fn a_batch_is_labelled_by_keyboard_alone_and_changes_the_policy_s_choice() {
    let home = TempDir::new().unwrap();
    let project = replay_persian(home.path());
    let batch = home.path().join("river.tarjuman-batch");
    batch::export(
        &Project::open(&project).unwrap(),
        workbench::DocumentId(1),
        &Assignment::default(),
        12,
        &batch,
    )
    .unwrap();
    // Each arm has a word of its own. Which of them leads depends on the encoder.
    let mut other_arms = [("road", "خورشید"), ("brook", "خیابان")].into_iter();
    let (underdog, word) = other_arms.find(|(arm, _)| !leader(&project).ends_with(arm)).unwrap();

    for answers in [0..2, 2..12] {
        let window = Window::open(home.path(), &[batch.to_str().unwrap()]);
        window.wait_for("[name=annotator]:focus", "");
        press(&window, if answers.start == 0 { "ada" } else { "" });
        press(&window, ENTER);
        answers.clone().for_each(|done| score(&window, done, word));
        window.wait_for(".tally", &format!("{} done", answers.end));
        window.screenshot(&format!("batch-{}", answers.end));
        window.quit();
    }

    let window = Window::open(home.path(), &[project.to_str().unwrap()]);
    window.wait_for(".row", "");
    window.press_function_key(4);
    window.wait_for(".desk", "");
    window.keys(&[CONTROL, "4"]);
    window.press_button("Merge batches");
    window.answer_file_dialog("Merge batches", &batch);
    window.wait_for(".desk", "Added 12 labels");
    window.screenshot("label-files");
    assert!(leader(&project).ends_with(underdog));
    window.keys(&[CONTROL, "2"]);
    window.wait_for(".results tbody tr:first-child", &format!("{underdog}95.0"));
    window.screenshot("label-results");
    window.keys(&[CONTROL, "3"]);
    window.click(".log .entry");
    window.screenshot("label-log");
}

#[test]
fn spans_are_marked_in_right_to_left_text_and_a_ranking_is_undone() {
    let home = TempDir::new().unwrap();
    let project = replay_persian(home.path());
    let window = Window::open(home.path(), &[project.to_str().unwrap()]);
    window.wait_for(".row", "");
    window.press_function_key(4);
    window.wait_for("[name=annotator]:focus", "");
    press(&window, &format!("ada{TAB}{RIGHT}{RIGHT}"));
    window.screenshot("assignment");
    press(&window, ENTER);
    window.wait_for(".marker .text:focus", "");
    press(&window, LEFT);
    window.keys(&[SHIFT, LEFT]);
    press(&window, "2g");
    window.wait_for(".mistake[data-severity=major]", "");
    window.screenshot("spans");
    offers(&window).iter().for_each(|_| press(&window, &format!("{ENTER}60{ENTER}")));
    window.wait_for(".revealed", "brook");
    let labels = || {
        label_files::standing(
            &Project::open(&project).unwrap(),
            &"en".parse().unwrap(),
            &"fa".parse().unwrap(),
        )
    };
    let marked = labels().unwrap().remove(0).judgements.remove(0);
    let error = &marked.errors[0];
    let span: String = marked.text.chars().take(error.end).skip(error.start).collect();
    assert_eq!(span, marked.text.split(' ').collect::<Vec<_>>()[1..3].join(" "));

    press(&window, ESCAPE);
    window.wait_for("[name=annotator]:focus", "");
    press(&window, &format!("{TAB}{LEFT}{ENTER}"));
    window.wait_for(".offer input[placeholder=Rank]:focus", "");
    press(&window, &format!("1{ENTER}"));
    window.wait_for(".revealed", "No. 1");
    window.screenshot("ranking");
    window.keys(&[CONTROL, "z"]);
    window.wait_for(".tally", "0 done");
    assert_eq!(labels().unwrap().len(), 1);
}
