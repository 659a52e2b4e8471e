//! Groups, corrections and fusion, and their faults.

use std::sync::Arc;

use serde_json::{Value, json};
use workbench::{Edit, Project, TaggedText, editing, segments};

use crate::support::{Sandbox, column};

const SOURCE: &str =
    "In the night the old river rose by 40 centimetres, as {name} had warned, and took the bridge.";
const RIGHT: &str =
    "In der Nacht stieg der alte Fluss um 40 Zentimeter, wie {name} gewarnt hatte, und nahm die Brücke mit.";
const TRANSLATE: &[&str] = &["translate", "in.txt", "--from", "en", "--to", "de", "--lines", "--json"];

/// A sandbox with a recorded arm for each change to `RIGHT`, and the command that translates with them.
fn sandbox(changes: &[(&str, &str)]) -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", SOURCE);
    for (arm, (old, new)) in changes.iter().enumerate() {
        sandbox.write(&arm.to_string(), RIGHT.replace(old, new) + "\n");
    }
    let arms: Vec<String> =
        (0..changes.len()).flat_map(|arm| args!["--arm", format!("file:{arm}")]).collect();
    (sandbox, args![TRANSLATE, arms])
}

const WRONG_WORDS: [(&str, &str); 3] = [("Fluss", "Bach"), ("Nacht", "Frühe"), ("Brücke", "Straße")];
/// Changes for five arms, of which the third is the weak one, and the last two are in reserve.
const WITH_A_WEAK_ARM: [(&str, &str); 5] = [
    WRONG_WORDS[0],
    WRONG_WORDS[1],
    ("nahm die Brücke mit", "aß einen großen Kuchen"),
    WRONG_WORDS[2],
    ("alte", "greise"),
];

#[test]
fn fusion_outvotes_each_slip_but_never_a_right_number_or_placeholder() {
    let (wrong_words, translate) = sandbox(&WRONG_WORDS);
    let row = wrong_words.json(args![translate, "--policy", "smartgen", "--k", "9"]).remove(0);
    assert_eq!((&row["target"], row["arms"].as_array().unwrap().len()), (&json!(RIGHT), 3));
    assert!(row["trace"]["fusion"]["origins"].as_array().unwrap().len() > 1 && row["qe"].is_number());
    for wrong in [("40", "14"), ("{name}", "er")] {
        let (outvoted, translate) = sandbox(&[wrong, wrong, WRONG_WORDS[0]]);
        assert_eq!(outvoted.json(args![translate, "--policy", "all"])[0]["target"], RIGHT);
    }
}

#[test]
fn the_rejected_arms_run_only_when_a_margin_reaches_the_threshold() {
    let (lagging, translate) = sandbox(&WITH_A_WEAK_ARM);
    // A repair without an enhancer replaces one word by one word.
    lagging.write("2", RIGHT.replace("Nacht", "Tasse").replace("Fluss", "Kuchen").replace("Brücke", "Suppe"));
    let row =
        lagging.json(args![translate, "--policy", "smartgen++", "--effort", "0", "--project", "p"]).remove(0);
    let step = &row["trace"]["corrections"][1];
    assert!(
        step["arm"] == "file:2" && step["attempt"]["is_kept"] == true && step["attempt"]["prompt"].is_null(),
        "{step}"
    );
    assert_eq!((&row["target"], row["arms"].as_array().unwrap().len()), (&json!(RIGHT), 5));
    assert!(lagging.output(["project", "show", "p", "1"]).contains("kept (span repair"));
    assert_eq!(
        lagging.json(["project", "take", "p", "1", "--arm", "file:1", "--json"])[0]["target"],
        RIGHT.replace("Nacht", "Frühe")
    );

    let (alike, translate) = sandbox(&[WRONG_WORDS[0]; 5]);
    let row = alike.json(args![translate, "--policy", "smartgen++"]).remove(0);
    assert!(
        row["arms"].as_array().unwrap().len() == 3 && row["trace"]["corrections"][1]["attempt"].is_null()
    );
}

#[test]
fn an_enhancer_s_answer_is_used_unless_it_is_chatter_or_a_failure() {
    let attempt = |status: u16, answer: &str| -> (Value, String) {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let listener = server.clone();
        let body = json!({"choices": [{"message": {"content": answer}}]}).to_string();
        std::thread::spawn(move || {
            listener.incoming_requests().for_each(|asked| {
                asked.respond(tiny_http::Response::from_string(&body).with_status_code(status)).unwrap()
            })
        });
        let (sandbox, translate) = sandbox(&[]);
        let lines = [
            "Der Fluss nahm die alte Brücke mit.", "Der Strom nahm die alte Brücke mit.",
            "Der Fluss aß einen Kuchen.",
        ];
        sandbox
            .write("in.txt", "The river took the old bridge.")
            .write("a", lines[0])
            .write("b", lines[1])
            .write("c", lines[2]);
        sandbox.output(args!["models", "add-server", "helper", format!("http://{}", server.server_addr())]);
        let row = sandbox
            .json(args![
                translate, "--arm", "file:a", "--arm", "file:b", "--arm", "file:c", "--policy", "smartgen++",
                "--enhancer", "helper"
            ])
            .remove(0);
        server.unblock();
        assert!(row["target"].as_str().unwrap().ends_with("nahm die alte Brücke mit."), "{row}");
        (
            row["trace"]["corrections"][1]["attempt"].clone(),
            format!("{} {}", row["trace"]["notes"], row["trace"]["failures"]),
        )
    };
    let (good, _) =
        attempt(200, "Sure! Here is the improved translation: Der Fluss nahm die alte Brücke mit.");
    assert!(
        good["enhancer"] == "helper"
            && good["is_kept"] == true
            && good["prompt"].as_str().unwrap().contains("Kuchen"),
        "{good}"
    );
    for (status, expected) in [(200, "set aside for span repair"), (401, "as the enhancer")] {
        let (repair, notes) = attempt(status, "I would be glad to help you with that!");
        assert!(repair["enhancer"].is_null() && notes.contains(expected), "{repair} {notes}");
    }
}

#[test]
fn an_arm_that_fails_says_nothing_or_loops_gives_way() {
    let (sandbox, _) = sandbox(&[("In der", "und und und und und"), WRONG_WORDS[0]]);
    sandbox.write("in.txt", format!("{SOURCE}\nYes.")).write("empty", "\nJa.");
    for arm in ["0", "1"] {
        sandbox.write(arm, [sandbox.read(arm), b"Ja.".to_vec()].concat());
    }
    let arms = ["--arm", "file:missing", "--arm", "file:empty", "--arm", "file:0", "--arm", "file:1"];
    let translate = args![TRANSLATE, arms];
    for policy in [args!["ucb"], args!["dqn"], args!["smartgen", "--k", "2"], args!["smartgen++", "--k", "2"]]
    {
        let row = sandbox.json(args![translate, "--policy", policy]).remove(0);
        assert_eq!(row["target"], RIGHT.replace("Fluss", "Bach"), "{policy:?}");
        assert!(
            row["trace"]["notes"][0].as_str().unwrap().contains("no usable translation")
                && row["trace"]["failures"][0]["arm"] == "file:missing"
        );
    }
}

#[test]
fn easy_sentences_stop_early_and_an_added_arm_is_tried() {
    let sandbox = Sandbox::new();
    let lines = |pattern: &str| {
        (20..80).map(|number| pattern.replace('#', &number.to_string()) + "\n").collect::<String>()
    };
    sandbox.write("in.txt", lines("The house has # windows."));
    ["a", "b", "c", "d"].iter().for_each(|arm| _ = sandbox.write(arm, lines("Das Haus hat # Fenster.")));
    let translate =
        args![TRANSLATE, "--policy", "smartgen", "--arm", "file:a", "--arm", "file:b", "--arm", "file:c"];
    let calls = |rows: &[Value]| rows.iter().map(|row| row["arms"].as_array().unwrap().len()).sum::<usize>();
    assert_eq!(calls(&sandbox.json(args![translate, "--effort", "100"])), 180);
    let quick = sandbox.json(args![translate, "--effort", "0", "--project", "p"]);
    assert!(calls(&quick[3..]) == 57 && quick[59]["trace"]["stop"] == "easy");
    assert!(
        sandbox.json(args![translate, "--arm", "file:d", "--project", "p", "--again"])[0]["arms"]
            .to_string()
            .contains("file:d")
    );
}

#[test]
fn fusion_is_set_aside_where_people_keep_preferring_a_whole_candidate() {
    let (sandbox, translate) = sandbox(&WRONG_WORDS);
    let numbered = |text: &str| {
        (100..130).map(|number| text.trim().replace("40", &number.to_string()) + "\n").collect::<String>()
    };
    for name in ["in.txt", "0", "1", "2"] {
        sandbox.write(name, numbered(&String::from_utf8(sandbox.read(name)).unwrap()));
    }
    let translate = args![translate, "--policy", "all", "--project", "p", "--again"];
    assert_eq!(column(&sandbox.json(&translate), "target")[29], RIGHT.replace("40", "129"));
    let project = Project::open(&sandbox.path("p")).unwrap();
    for segment in &segments::all(&project, workbench::DocumentId(1)).unwrap()[..25] {
        let whole = project.trace(segment.id).unwrap().unwrap().candidates.remove(0);
        editing::save(
            &project,
            &Edit::new(segment.id, 0, TaggedText::plain(whole.text), true, Some(whole.arm)),
        )
        .unwrap();
    }
    let last = sandbox.json(&translate).remove(29);
    assert_eq!(last["target"], last["trace"]["candidates"][0]["text"]);
    assert_ne!(last["target"], RIGHT.replace("40", "129"));
}
