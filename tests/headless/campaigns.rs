//! Campaigns on the command line, with scripted annotators.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;
use workbench::{Label, Project, label_files};

use crate::support::{Sandbox, numbered, public_data};

const SOURCE: &str = "The river rose by # centimetres last night.";
/// Model-written systems, each with the score that a scripted honest annotator gives it. Anything else gets none.
const SYSTEMS: [(&str, &str, u32); 4] = [
    ("literal", "Der Fluss stieg letzte Nacht um # Zentimeter.", 90),
    ("close", "Der Fluss stieg in der letzten Nacht um # Zentimeter.", 80),
    ("twin", "Der Fluss stieg in der letzten Nacht um # Zentimeter.", 80),
    ("wild", "Kuchen blau haben # gestern Fenster ohne singen.", 0),
];
const FILES: [&str; 8] =
    ["--system", "file:literal", "--system", "file:close", "--system", "file:twin", "--system", "file:wild"];
const CREATE: [&str; 4] = ["campaign", "create", "p", "c"];

fn project(sandbox: Sandbox, count: usize) -> Sandbox {
    sandbox.write("in.txt", numbered(SOURCE, 100..100 + count));
    for (name, pattern, _) in SYSTEMS {
        sandbox.write(name, numbered(pattern, 100..100 + count));
    }
    sandbox.output(["project", "add", "p", "in.txt", "--from", "en", "--to", "de"]);
    sandbox
}

fn honest_score(text: &str) -> u32 {
    let number: String = text.chars().filter(char::is_ascii_digit).collect();
    SYSTEMS.iter().find(|(_, pattern, _)| pattern.replace('#', &number) == text).map_or(0, |system| system.2)
}

fn seat(annotator: &str) -> [&str; 5] {
    ["p", "--campaign", "c", "--annotator", annotator]
}

/// The next question's key and texts, with all of it as JSON.
fn next(sandbox: &Sandbox, sheet: &[&str]) -> Option<(String, Vec<String>, Value)> {
    let question = sandbox.json(args!["labels", "next", sheet, "--json"]).pop()?;
    let texts = serde_json::from_value(question["item"]["texts"].clone()).unwrap();
    Some((question["key"].as_str().unwrap().into(), texts, question))
}

/// Scores every open question, and returns the numbers of those that were no exercises.
fn score_all(sandbox: &Sandbox, sheet: &[&str], score: impl Fn(&Value, &str) -> u32) -> Vec<u64> {
    let mut numbers = Vec::new();
    while let Some((key, texts, question)) = next(sandbox, sheet) {
        assert!(SYSTEMS.iter().all(|(name, ..)| !question.to_string().contains(name)), "{question}");
        let values: Vec<String> = texts.iter().map(|text| score(&question, text).to_string()).collect();
        assert_eq!(
            sandbox.output(args!["labels", "give", sheet, key.as_str(), values]),
            "",
            "nothing is revealed"
        );
        numbers.extend(question["item"]["number"].as_u64());
    }
    numbers
}

fn labels(sandbox: &Sandbox, to: &str) -> Vec<Label> {
    let project = Project::open(&sandbox.path("p")).unwrap();
    label_files::standing(&project, &"en".parse().unwrap(), &to.parse().unwrap()).unwrap()
}

/// The number of attention checks in which the damaged copy got less than its original, and the number of all.
fn checks(labels: &[Label]) -> (usize, usize) {
    let is_passed = |label: &Label| {
        let copy = label.judgements.iter().find(|one| one.damaged_from.is_some())?;
        let original = label.judgements.iter().find(|one| Some(&one.text) == copy.damaged_from.as_ref())?;
        Some(copy.score < original.score)
    };
    let outcomes: Vec<bool> = labels.iter().filter_map(is_passed).collect();
    (outcomes.iter().filter(|passed| **passed).count(), outcomes.len())
}

#[test]
fn every_system_is_judged_blind_and_in_order_here_and_on_another_machine() {
    let sandbox = project(Sandbox::quick(), 14);
    let team = ["--annotator", "scripted-1", "--annotator", "scripted-2", "--annotator", "scripted-3"];
    sandbox.output(args![CREATE, FILES, team, "--per-item", "2", "--segments", "2-13", "--task", "score"]);
    // Neither a changed file nor a new translation reaches the campaign.
    sandbox.write("literal", numbered("Etwas ganz anderes #.", 100..114));
    sandbox.output([
        "translate", "in.txt", "--from", "en", "--to", "de", "--arm", "file:literal", "--project", "p",
    ]);

    let first = seat("scripted-1");
    let (key, _, exercise) = next(&sandbox, &first).unwrap();
    assert_eq!(exercise["campaign"]["tutorial"]["count"], 3);
    sandbox
        .fails(args!["labels", "give", first, key.as_str(), "70", "70"], &["not right yet", "out of order"]);
    let honest = |_: &Value, text: &str| honest_score(text);
    assert_eq!(score_all(&sandbox, &first, honest), [2, 3, 4, 5, 10, 11, 12, 13]);
    sandbox.output(args!["labels", "undo", first]);
    let (key, _, question) = next(&sandbox, &first).unwrap();
    assert_eq!(question["item"]["before"], numbered(SOURCE, 110..112).trim().replace('\n', " "));
    assert!(question["item"]["preceding"].to_string().contains("um 111 Zentimeter"));
    sandbox.fails(args!["labels", "give", first, key.as_str()], &["none can be skipped"]);
    sandbox.fails(args!["labels", "next", seat("stranger")], &["not for stranger"]);
    assert_eq!(score_all(&sandbox, &first, honest), [13]);
    score_all(&sandbox, &seat("scripted-2"), honest);

    sandbox.output(["campaign", "batch", "p", "c", "--annotator", "scripted-3", "-o", "b.tarjuman-batch"]);
    let batch = String::from_utf8(sandbox.read("b.tarjuman-batch")).unwrap();
    assert!(SYSTEMS.iter().all(|(name, ..)| !batch.contains(name)));
    let elsewhere = Sandbox::offline();
    elsewhere.write("b.tarjuman-batch", batch);
    let sheet = ["b.tarjuman-batch", "--annotator", "scripted-3"];
    elsewhere.fails(["labels", "next", "b.tarjuman-batch", "--annotator", "scripted-1"], &["for scripted-3"]);
    assert_eq!(score_all(&elsewhere, &sheet, honest), [6, 7, 8, 9, 10, 11, 12, 13]);
    let answered = String::from_utf8(elsewhere.read("b.tarjuman-batch")).unwrap();
    sandbox
        .write("bad", answered.replace("Kuchen", "Torte"))
        .fails(["labels", "merge", "p", "bad"], &["nothing was merged"]);
    assert!(
        sandbox.write("b", answered).succeeds(["labels", "merge", "p", "b"]).1.contains("Added 8 labels")
    );
    // An answer that is given again replaces the one that was merged.
    elsewhere.output(args!["labels", "undo", sheet]);
    score_all(&elsewhere, &sheet, honest);
    sandbox.write("b", elsewhere.read("b.tarjuman-batch"));
    assert!(sandbox.succeeds(["labels", "merge", "p", "b"]).1.contains("Added 1 label; 7 known"));

    assert_eq!(sandbox.json(["campaign", "list", "p", "--json"])[0]["complete"], 12);
    let labels = labels(&sandbox, "de");
    for number in 2..=13 {
        let own: Vec<&Label> = labels.iter().filter(|label| label.segment_number == Some(number)).collect();
        assert_eq!(own.len(), 2);
        for label in own {
            let systems: BTreeSet<&str> =
                label.judgements.iter().flat_map(|one| &one.systems).map(|name| &**name).collect();
            assert_eq!(systems, SYSTEMS.map(|system| system.0).into());
            assert_eq!(label.document.as_deref(), Some("in.txt"));
        }
    }
    assert_eq!(checks(&labels), (6, 6));
}

#[test]
fn no_exercise_gives_an_attention_check_away() {
    let sandbox = project(Sandbox::quick(), 4);
    let names = ["scripted-1", "scripted-2", "scripted-3"];
    let team: Vec<&str> = names.iter().flat_map(|name| ["--annotator", name]).collect();
    sandbox.output(args![CREATE, FILES, &team[..], "--per-item", "3", "--task", "score"]);
    for name in names {
        // The sources of the exercises, and of the questions that have a damaged copy.
        let spoiled = std::cell::RefCell::new(Vec::new());
        score_all(&sandbox, &seat(name), |question, text| {
            if honest_score(text) == 0 {
                spoiled.borrow_mut().push(question["item"]["source"].to_string());
            }
            honest_score(text)
        });
        let mut sources = spoiled.into_inner();
        sources.sort();
        sources.dedup();
        assert_eq!(sources.len(), 4, "{sources:?}");
    }
}

#[test]
fn spans_have_the_campaign_s_categories_and_the_tutorial_checks_them() {
    let sandbox = project(Sandbox::offline(), 2);
    let sheet = seat("scripted");
    sandbox.write("rules.txt", "Mind the tones.");
    let choices =
        ["--category", "Tone-Mark", "--category", "grammar", "--guidelines", "rules.txt", "--no-checks"];
    sandbox.output(args![CREATE, FILES, "--annotator", "scripted", choices]);
    assert!(sandbox.succeeds(args!["labels", "next", sheet]).1.contains("Mind the tones."));
    let give = |key: &str, values: &[&str], error: &str| {
        let arguments = args!["labels", "give", sheet, key, values, "--error", error];
        sandbox.run_with(arguments, "").status.success()
    };
    let (key, texts, _) = next(&sandbox, &sheet).unwrap();
    let stray = texts[0].find("centimetres").unwrap();
    assert!(!give(&key, &["50"], "1:0-3:major:grammar"));
    assert!(give(&key, &["50"], &format!("1:{stray}-{}:major:grammar", stray + 11)));
    let (key, texts, _) = next(&sandbox, &sheet).unwrap();
    assert!(give(&key, &["30", "90"], &format!("1:{0}-{0}:major:omission", texts[0].len())));
    let (key, ..) = next(&sandbox, &sheet).unwrap();
    assert!(!give(&key, &["90", "10"], "2:0-9:minor:grammar"));
    assert!(give(&key, &["90", "10"], "2:0-9:major:grammar"));
    let (key, ..) = next(&sandbox, &sheet).unwrap();
    assert!(!give(&key, &["1", "2", "3"], "1:1-2:minor:style"));
    assert!(give(&key, &["1", "2", "3"], "1:1-2:minor:tone-mark"));
    let labels = labels(&sandbox, "de");
    assert_eq!(labels.len(), 1, "exercises are no labels");
    assert_eq!(labels[0].judgements[0].errors[0].category.to_string(), "tone-mark");
}

#[test]
fn a_model_s_translations_are_post_edited() {
    let sandbox = project(Sandbox::offline(), 2);
    sandbox.copy_model("nllb", "base");
    let sheet = seat("scripted");
    sandbox.output(args![
        CREATE, FILES, "--system", "random=base", "--annotator", "scripted", "--task", "post_edit",
        "--no-checks"
    ]);
    let (key, texts, _) = next(&sandbox, &sheet).unwrap();
    sandbox.fails(args!["labels", "give", sheet, key.as_str(), "--unchanged"], &["not right yet"]);
    let mended = format!("1:{}", texts[0].replace("centimetres ", ""));
    sandbox.output(args!["labels", "give", sheet, key.as_str(), "--edit", mended.as_str()]);
    for _ in 0..2 {
        let (key, ..) = next(&sandbox, &sheet).unwrap();
        sandbox.output(args!["labels", "give", sheet, key.as_str(), "--edit", mended.as_str()]);
    }
    let judgements = labels(&sandbox, "de").remove(0).judgements;
    assert_eq!(judgements[0].post_edit.as_deref(), Some(&mended[2..]));
    assert!(judgements[1..].iter().all(|one| one.post_edit.as_ref() == Some(&one.text)));
    assert!(judgements.iter().any(|one| one.systems == ["random"]));
}

#[test]
fn errors_are_marked_beforehand_on_request() {
    let sandbox = project(Sandbox::new(), 1);
    let sheet = seat("scripted");
    sandbox.write("wild", "Der Fluss stieg letzte Nacht um 700 Zentimeter.\n");
    sandbox
        .output(args![CREATE, FILES, "--annotator", "scripted", "--prefill", "--no-checks", "--no-tutorial"]);
    let (key, ..) = next(&sandbox, &sheet).unwrap();
    sandbox.output(args!["labels", "give", sheet, key.as_str(), "50", "50", "50", "--keep-prefilled"]);
    let judgements = labels(&sandbox, "de").remove(0).judgements;
    let wrong = judgements.iter().find(|one| one.systems == ["wild"]).unwrap();
    assert!(wrong.errors.iter().any(|error| &wrong.text[error.start..error.end] == "700"), "{wrong:?}");
}

#[test]
fn a_file_may_have_a_line_for_each_line_of_the_source() {
    let sandbox = Sandbox::offline();
    sandbox.write("in.txt", "It rains. The wind blows.\n\nThe snow melts.\n");
    sandbox.write("two", "Es regnet. Der Wind weht.\n\nDer Schnee schmilzt.\n");
    sandbox.write("one", "Es regnet und stürmt.\nEs taut.\n");
    let translate = ["translate", "in.txt", "--from", "en", "--to", "de", "--arm", "file:two"];
    assert_eq!(sandbox.output(translate).as_bytes(), sandbox.read("two"));
    sandbox.output(["project", "add", "p", "in.txt", "--from", "en", "--to", "de"]);
    let (_, notes) = sandbox
        .succeeds(args![CREATE, "--system", "file:one", "--system", "file:two", "--annotator", "scripted"]);
    assert!(notes.contains("2 items") && notes.contains("no attention checks"), "{notes}");
    let (_, mut texts, question) = next(&sandbox, &seat("scripted")).unwrap();
    texts.sort();
    assert_eq!(question["item"]["source"], "It rains. The wind blows.");
    assert_eq!(texts, ["Es regnet und stürmt.", "Es regnet. Der Wind weht."]);
}

#[test]
fn a_design_that_makes_no_sense_is_refused() {
    let sandbox = project(Sandbox::offline(), 3);
    sandbox.write("short", "Eins.\n");
    let cases: [(&[&str], &str); 8] = [
        (&["--per-item", "2"], "at most the 1"),
        (&["--segments", "2-9"], "from 1 to 3"),
        (&["--system", "twin=file:wild"], "twin is named twice"),
        (&["--annotator", " "], "needs a name"),
        (&["--system", "file:short"], "1 lines"),
        (&["--system", "file:absent"], "the file of absent"),
        (&["--system", "t5-small"], "t5-small"),
        (&["--task", "rank", "--prefill"], "only where the task"),
    ];
    for (flags, cause) in cases {
        sandbox.fails(args![CREATE, FILES, "--annotator", "scripted", flags], &[cause]);
    }
    assert!(sandbox.json(["campaign", "list", "p", "--json"]).is_empty());
    sandbox.output(args![CREATE, FILES, "--annotator", "scripted"]);
    sandbox.fails(args![CREATE, FILES, "--annotator", "scripted"], &["named c already"]);
}

/// The scripted annotator scores a text by the share of the reference's letter trigrams that it has, in steps of 5.
#[test]
fn an_honest_annotator_passes_the_attention_checks_on_real_systems() {
    let Some(pool) = public_data("pools/en-yo/test") else { return };
    let sandbox = Sandbox::offline();
    let head = |name: &str| -> Vec<String> {
        fs::read_to_string(pool.join(format!("{name}.txt")))
            .unwrap()
            .lines()
            .take(60)
            .map(String::from)
            .collect()
    };
    let sources = head("source");
    let references = head("reference");
    sandbox.write("in.txt", sources.join("\n"));
    sandbox.output(["project", "add", "p", "in.txt", "--from", "en", "--to", "yo"]);
    let mut systems = Vec::new();
    for name in ["afri-byt5", "m2m100-mixed", "m2m100-news", "m2m100-zero-shot"] {
        sandbox.write(name, head(&format!("systems/{name}")).join("\n"));
        systems.push(format!("--system=file:{name}"));
    }
    sandbox.output(args![CREATE, systems, "--annotator", "scripted", "--task", "score", "--no-tutorial"]);
    let trigrams = |text: &str| -> BTreeSet<Vec<char>> {
        text::nfc(text).to_lowercase().chars().collect::<Vec<_>>().windows(3).map(Vec::from).collect()
    };
    let score = |question: &Value, text: &str| {
        let words = |text: &str| text.split_whitespace().collect::<String>();
        let asked = words(question["item"]["source"].as_str().unwrap());
        let lines = sources.iter().zip(&references).filter(|(source, _)| asked.contains(&words(source)));
        let wanted = trigrams(&lines.map(|(_, reference)| reference.as_str()).collect::<Vec<_>>().join(" "));
        (20 * trigrams(text).intersection(&wanted).count() / wanted.len()) as u32 * 5
    };
    score_all(&sandbox, &seat("scripted"), score);
    let (passed, taken) = checks(&labels(&sandbox, "yo"));
    assert!(taken >= 9 && passed == taken, "{passed} of {taken}");
}
