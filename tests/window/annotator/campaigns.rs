//! Campaigns in the window. The systems' texts are model-written, and the annotators are scripted.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use workbench::campaign::{Design, System, SystemSource};
use workbench::{
    Category, DocumentId, Label, Project, Protocol, ReadOptions, Source, Task, Workbench, importing,
    label_files,
};

use super::press;
use crate::driver::{CONTROL, ENTER, RIGHT, Window};

const END: &str = "\u{E010}";
const SOURCE: &str = "Last night the old river rose by # centimetres and took the bridge.";
/// Each system's name and text, and the score that it is given.
const PERSIAN: [(&str, &str, u32); 4] = [
    ("brook", "دیشب رودخانه قدیمی # سانتی‌متر بالا آمد و پل را برد.", 95),
    ("down", "دیشب رودخانه قدیمی # سانتی‌متر پایین آمد و پل را برد.", 60),
    ("road", "دیشب خیابان قدیمی # سانتی‌متر بالا آمد و خورشید را برد.", 40),
    ("wild", "کودکان # کیک خوردند و به خانه رفتند.", 15),
];

fn write_lines(path: PathBuf, pattern: &str, count: u32) -> PathBuf {
    let lines: String =
        (100..100 + count).map(|number| pattern.replace('#', &number.to_string()) + "\n").collect();
    fs::write(&path, lines).unwrap();
    path
}

fn project_into(home: &Path, to: &str, count: u32) -> PathBuf {
    let path = home.join(format!("{to}.tarjuman"));
    let file = write_lines(home.join("river.txt"), SOURCE, count);
    let source = Source::read(&file, "en".parse().unwrap(), ReadOptions::default()).unwrap();
    importing::import(&Project::open_or_create(&path).unwrap(), &source, &to.parse().unwrap(), None).unwrap();
    path
}

fn labels(project: &Path, to: &str) -> Vec<Label> {
    label_files::standing(&Project::open(project).unwrap(), &"en".parse().unwrap(), &to.parse().unwrap())
        .unwrap()
}

fn open_campaigns(window: &Window) {
    window.wait_for(".row", "");
    window.press_function_key(4);
    window.wait_for("[name=annotator]:focus", "");
    window.keys(&[CONTROL, "5"]);
}

fn pass_tutorial(window: &Window) {
    window.wait_for(".tutorial", "step 1 of 3");
    window.click_with_text(".word", "centimetres");
    press(window, &format!("2{ENTER}50{ENTER}"));
    window.wait_for(".tutorial", "step 2 of 3");
    window.wait_for(".marker .text:focus", "");
    press(window, &format!("{END}2{ENTER}30{ENTER}{ENTER}90{ENTER}"));
    window.wait_for(".tutorial", "step 3 of 3");
    window.wait_for(".marker .text:focus", "");
    press(window, &format!("{ENTER}90{ENTER}2{ENTER}10{ENTER}"));
}

/// Judges `count` items. Every translation but the best gets an error, and a damaged copy gets no points.
fn judge(window: &Window, count: u32, harshness: u32) {
    let script = "arguments[0]([...document.querySelectorAll('.marker .text')].map(one => one.textContent))";
    for done in 0..count {
        window.wait_until("return document.querySelector('.tutorial') === null");
        window.wait_for(".tally", &format!("{done} done"));
        window.wait_for(".marker .text:focus", "");
        for text in serde_json::from_value::<Vec<String>>(window.evaluate(script)).unwrap() {
            let pattern = text.replace(&text.chars().filter(char::is_ascii_digit).collect::<String>(), "#");
            let known = PERSIAN.iter().find(|system| pattern.starts_with(system.1));
            let score = known.map_or(0, |system| system.2 - harshness - done);
            let marks = if score < 70 { "2" } else { "" };
            press(window, &format!("{marks}{ENTER}{score}{ENTER}"));
        }
    }
    window.wait_for(".empty", "all of your items");
    let shown = window.evaluate("arguments[0](document.querySelector('.desk').textContent)").to_string();
    assert!(PERSIAN.iter().all(|system| !shown.contains(system.0)) && !shown.contains("Results"), "{shown}");
}

#[test]
fn four_systems_and_three_annotators_come_to_a_report() {
    let home = TempDir::new().unwrap();
    let home = home.path();
    let project = project_into(home, "fa", 7);
    let window = Window::open(home, &[project.to_str().unwrap()]);
    open_campaigns(&window);
    window.press_button("New campaign");
    window.write_into("[name=name]", "river");
    for (name, pattern, _) in PERSIAN {
        window.press_button("Add files");
        window.answer_file_dialog(
            "Add files of translations",
            &write_lines(home.join(format!("{name}.txt")), pattern, 7),
        );
        window.wait_for(".system", name);
    }
    window.write_into("[name=segments]", "1-6");
    window.write_into("[name=annotators]", "scripted-1, scripted-2, scripted-3");
    window.write_into("[name=per_item]", "2");
    window.write_into("[name=guidelines]", "Judge the meaning first.");
    window.screenshot("campaign-form");
    window.press_button("Create the campaign");
    window.wait_for(".campaign", "0 of 6 items");
    let batch = home.join("third.tarjuman-batch");
    window.click("[data-annotator=scripted-3] button:last-child");
    window.answer_file_dialog("Export a batch", &batch);
    window.wait_for(".campaign", "Wrote 4 questions");

    window.click("[data-annotator=scripted-1] button");
    window.wait_for(".marker .text:focus", "");
    press(&window, &format!("{ENTER}100{ENTER}"));
    window.wait_for(".problem", "not right yet");
    window.screenshot("campaign-tutorial");
    pass_tutorial(&window);
    window.wait_for(".passage", "Segment 1");
    window.screenshot("campaign-persian");
    judge(&window, 4, 0);
    window.press_function_key(4);
    open_campaigns(&window);
    window.click("[data-annotator=scripted-2] button");
    pass_tutorial(&window);
    judge(&window, 4, 5);
    window.quit();

    let elsewhere = TempDir::new().unwrap();
    let window = Window::open(elsewhere.path(), &[batch.to_str().unwrap()]);
    pass_tutorial(&window);
    judge(&window, 4, 10);
    window.quit();

    let window = Window::open(home, &[project.to_str().unwrap()]);
    open_campaigns(&window);
    window.press_button("Merge batches");
    window.answer_file_dialog("Merge batches", &batch);
    window.wait_for(".campaign .badge", "Complete");
    window.screenshot("campaigns");
    let labels = labels(&project, "fa");
    assert_eq!(labels.len(), 12);
    assert!(labels.iter().all(|label| label.judgements.iter().flat_map(|one| &one.systems).count() == 4));
    window.keys(&[CONTROL, "2"]);
    window.wait_for(".results tbody tr:first-child", "brook");
    window.screenshot("campaign-results");
    let report = home.join("report.html");
    window.press_button("Export the report");
    window.answer_file_dialog("Export the report", &report);
    window.wait_for(".results", "Exported to");
    let report = fs::read_to_string(report).unwrap();
    let places = PERSIAN.map(|system| report.find(&format!(">{}<", system.0)).unwrap());
    assert!(
        places.is_sorted() && report.contains("scripted-3") && report.contains("mistranslation"),
        "{report}"
    );
}

/// Opens the second question of a campaign that has no tutorial.
fn open_second_question(
    home: &Path,
    to: &str,
    task: Task,
    patterns: [&str; 2],
    first_answer: &str,
) -> (Window, PathBuf) {
    let project = project_into(home, to, 2);
    let system = |(name, pattern): (&str, &str)| System {
        name: name.into(),
        source: SystemSource::File(write_lines(home.join(name), pattern, 2)),
    };
    let protocol = Protocol {
        task,
        categories: vec![Category::Mistranslation, Category::named("tone mark")],
        annotators: vec!["scripted".into()],
        annotators_per_item: 1,
        ..Protocol::default()
    };
    let systems = ["a", "b"].into_iter().zip(patterns).map(system).collect();
    let design = Design { name: "river".into(), systems, segments: String::new(), protocol };
    Workbench::new()
        .create_campaign(&Project::open(&project).unwrap(), DocumentId(1), design)
        .wait()
        .unwrap();
    let window = Window::open(home, &[project.to_str().unwrap()]);
    open_campaigns(&window);
    window.press_button("Label here");
    window.wait_for(".offer :focus", "");
    press(&window, &first_answer.repeat(2));
    window.wait_for(".tally", "1 done");
    window.wait_for(".offer :focus", "");
    (window, project)
}

#[test]
fn a_tone_mark_is_marked_on_its_own() {
    let home = TempDir::new().unwrap();
    let patterns = [
        "Ní alẹ́ àná, odò àtijọ́ náà kún sí i ní sẹ̀ǹtímítà #, ó sì gbé afárá náà lọ.",
        "Ní alẹ̀ àná, odò àtijọ́ náà ga sókè ní sẹ̀ǹtímítà #, ó sì gba afárá.",
    ];
    let scored = format!("{ENTER}60{ENTER}");
    let (window, project) = open_second_question(home.path(), "yo", Task::Spans, patterns, &scored);
    press(&window, &format!("{RIGHT} {END}t"));
    window.wait_for(".mistake", "◌");
    window.screenshot("campaign-yoruba");
    press(&window, &scored.repeat(2));
    window.wait_for(".tally", "2 done");
    let error = labels(&project, "yo").remove(1).judgements.remove(0).errors.remove(0);
    assert_eq!((error.start, error.end, error.category), (6, 7, Category::named("tone mark")));
}

#[test]
fn hindi_is_post_edited() {
    let home = TempDir::new().unwrap();
    let patterns = [
        "कल रात पुरानी नदी # सेंटीमीटर चढ़ गई और पुल को बहा ले गई।",
        "पिछली रात पुरानी नदी # सेंटीमीटर बढ़ी और उसने पुल ले लिया।",
    ];
    let (window, project) = open_second_question(home.path(), "hi", Task::PostEdit, patterns, ENTER);
    window.screenshot("campaign-hindi");
    window.keys(&[CONTROL, "a"]);
    window.write("नदी चढ़ गई।");
    press(&window, &ENTER.repeat(2));
    window.wait_for(".tally", "2 done");
    let judgements = labels(&project, "hi").remove(1).judgements;
    assert!(judgements[0].post_edit.as_ref().unwrap().ends_with("नदी चढ़ गई।"));
    assert_eq!(judgements[1].post_edit.as_ref(), Some(&judgements[1].text));
}
