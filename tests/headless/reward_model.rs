//! A project that learns to rank candidates from what is confirmed in it.

use workbench::{Edit, Project, TaggedText, editing, segments};

use crate::support::{Sandbox, column};

const TRANSLATE: &[&str] = &[
    "translate", "in.txt", "--from", "en", "--to", "de", "--lines", "--policy", "all", "--arm",
    "file:formal", "--arm", "file:casual", "--project", "p", "--again", "--json",
];

fn lines(pattern: &str) -> String {
    (20..50).map(|number| pattern.replace('#', &number.to_string()) + "\n").collect()
}

#[test]
fn confirmed_segments_teach_the_reward_model_a_taste_that_the_estimate_lacks() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", lines("You can collect your parcel at counter #."));
    sandbox.write("formal", lines("Sie können Ihr Paket am Schalter # abholen."));
    sandbox.write("casual", lines("Hol dein Päckchen einfach am Tresen # ab."));
    assert!(column(&sandbox.json(TRANSLATE), "target").iter().all(|target| target.starts_with("Sie")));
    sandbox.fails(["train", "reward", "p"], &["needs 20 confirmed segments", "there are 0"]);

    let project = Project::open(&sandbox.path("p")).unwrap();
    for (segment, line) in segments::all(&project, workbench::DocumentId(1))
        .unwrap()
        .iter()
        .zip(lines("Hol dein Päckchen am Tresen # ab.").lines())
        .take(24)
    {
        editing::save(
            &project,
            &Edit::new(segment.id, segment.revision, TaggedText::plain(line), true, None),
        )
        .unwrap();
    }
    let rows = sandbox.json(TRANSLATE);
    assert!(column(&rows[24..], "target").iter().all(|target| target.starts_with("Hol")));
    let report = sandbox.json(["project", "scores", "p", "--json"]).remove(0);
    let training = &report["reward_model"];
    assert!(
        training["is_in_use"] == true && training["trained"] == 1.0 && training["estimate_alone"] == 0.0,
        "{training}"
    );
    assert_eq!(sandbox.json(["train", "reward", "p", "--json"])[0], *training);
    let bleu = |arm: usize| report["arms"][arm]["figures"][0]["score"].as_f64();
    assert!(report["arms"][0]["arm"] == "file:casual" && bleu(0) > bleu(1));
}

#[test]
fn segments_are_listed_worst_first_and_scored_against_a_reference() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in.txt", "The house is small.\nBus 14 was late again today.\nThe river rose in the night.\n");
    sandbox.write("a", "Das Haus ist klein.\nBus 41 kam heute wieder zu spät.\nIch esse gern Kuchen.\n");
    sandbox.output([
        "translate", "in.txt", "--from", "en", "--to", "de", "--lines", "--arm", "file:a", "--project", "p",
    ]);
    let numbers = |flags: &[&str]| -> Vec<_> {
        sandbox
            .json(args!["project", "segments", "p", "--json", flags])
            .iter()
            .map(|row| row["number"].clone())
            .collect()
    };
    assert_eq!(numbers(&["--worst-first"]), [3, 2, 1]);
    assert_eq!(numbers(&["--below", "0.4"]), [3]);
    assert_eq!(numbers(&["--flagged"]), [2, 3]);
    assert!(sandbox.output(["project", "show", "p", "3"]).contains("perhaps wrong"));
    assert_eq!(sandbox.json(["project", "scores", "p", "--reference", "a", "--json"])[0]["ter"], 0.0);
    sandbox
        .write("short", "Ja.")
        .fails(["project", "scores", "p", "--reference", "short"], &["has 3 lines", "short has 1"]);
}
