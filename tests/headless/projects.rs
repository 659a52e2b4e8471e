//! Work that is kept: reviewing it, continuing it, and learning from it.

use std::process::Stdio;
use std::time::Duration;

use workbench::{Project, Status, segments};

use crate::support::{Sandbox, column, fixture, fixture_path, numbered};

#[test]
fn edits_survive_undo_a_changed_source_and_other_arms() {
    let sandbox = Sandbox::quick_with_t5();
    let translate = ["translate", "in.txt", "--from", "en", "--to", "de", "--project", "p"];
    sandbox
        .write("in.txt", "The house is small.\nThank you.\n")
        .output(args![translate, "--arm", "t5-small"]);
    sandbox.output(["project", "edit", "p", "2", "Danke scho\u{308}n.", "--confirm"]);
    sandbox.output(["project", "undo", "p"]);
    assert_eq!(sandbox.output(["project", "export", "p"]), "Das Haus ist klein.\nVielen Dank.\n");
    sandbox.output(["project", "redo", "p"]);

    sandbox.write("in.txt", "The book is new.\nThe house is small.\nThank you.\n");
    assert_eq!(sandbox.output(translate), "Das Buch ist neu.\nDas Haus ist klein.\nDanke scho\u{308}n.\n");
    assert_eq!(
        sandbox.output(args![translate, "--arm", "copy", "--again"]),
        "The book is new.\nThe house is small.\nDanke scho\u{308}n.\n"
    );
    assert_eq!(
        column(&sandbox.json(["project", "history", "p", "3", "--json"]), "kind"),
        ["edit", "undo", "redo"]
    );
    assert_eq!(sandbox.json(["project", "sessions", "p"])[1]["settings"]["arms"][0], "t5-small");
    sandbox.fails(["project", "export", "p", "-o", "in.txt"], &["source document"]);
    assert!(!sandbox.path("p-wal").exists());
}

#[test]
fn another_arm_can_be_compared_without_changing_the_target() {
    let sandbox = Sandbox::quick_with_t5();
    sandbox
        .write("in.txt", "The house is small.\n")
        .output(["translate", "in.txt", "--from", "en", "--to", "de", "--project", "p", "--arm", "copy"]);
    let shown = sandbox.output(["project", "compare", "p", "1", "--arm", "t5-small"]);
    assert!(shown.contains("Das Haus ist klein.") && shown.contains("left untranslated"), "{shown}");
    assert_eq!(sandbox.output(["project", "export", "p"]), "The house is small.\n");
    assert_eq!(column(&sandbox.json(["project", "policy", "p", "--json"]), "arm"), ["t5-small", "copy"]);
}

/// The two recorded arms differ in one word, which the estimate hardly sees and the translator minds.
#[test]
fn confirmed_edits_change_the_choice_for_later_segments() {
    let lines = |pattern, count| numbered(pattern, 1..=count);
    for (liked, other) in [("du", "sie"), ("sie", "du")] {
        let sandbox = Sandbox::new();
        sandbox
            .write("du", lines("Du hast # neue Briefe.", 40))
            .write("sie", lines("Sie haben # neue Briefe.", 40));
        let wanted = String::from_utf8(sandbox.read(liked)).unwrap();
        sandbox.write("in.txt", lines("You have # new letters.", 16) + &"\n".repeat(24));
        let translate = [
            "translate", "in.txt", "--from", "en", "--to", "de", "--lines", "--project", "p", "--arm",
            "file:du", "--arm", "file:sie", "--json",
        ];
        sandbox.json(translate);
        for (line, number) in wanted.lines().zip(1..=16) {
            sandbox.output(args!["project", "edit", "p", number, line, "--confirm"]);
        }
        let rows = sandbox.write("in.txt", lines("You have # new letters.", 40)).json(translate);
        let disliked = rows[16..].iter().filter(|row| row["arms"][0] == format!("file:{other}")).count();
        assert!(disliked <= 4, "{disliked} of 24 went to {other}");
    }
}

#[test]
fn every_policy_finds_the_arm_that_translates() {
    let sandbox = Sandbox::quick_with_t5();
    sandbox.write("in.txt", fixture("english.txt").lines().take(30).collect::<Vec<_>>().join("\n"));
    sandbox.output([
        "translate", "in.txt", "--from", "en", "--to", "de", "--lines", "--arm", "t5-small", "-o", "good.txt",
    ]);
    for policy in ["ucb", "thompson", "linucb", "neural-linucb", "all"] {
        let arms = ["--arm", "copy", "--arm", "file:good.txt"];
        let rows = sandbox.json(args![
            "translate", "in.txt", "--from", "en", "--to", "de", "--lines", "--json", "--policy", policy,
            arms
        ]);
        let copied = rows.iter().filter(|row| row["source"] == row["target"]).count();
        assert!(copied <= 7, "{policy} copied {copied} of 30");
    }
}

#[test]
fn a_killed_run_continues_where_it_stopped() {
    let sandbox = Sandbox::quick_with_t5();
    let translate = [
        "translate", "in.txt", "--from", "en", "--to", "de", "--lines", "--arm", "t5-small", "--batch", "2",
        "--project", "p",
    ];
    let mut run = sandbox
        .write("in.txt", fixture("english.txt"))
        .command(translate)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let finished = || -> Vec<_> {
        let segments = Project::open(&sandbox.path("p"))
            .and_then(|project| segments::all(&project, workbench::DocumentId(1)))
            .unwrap_or_default();
        segments.into_iter().filter(|segment| segment.status == Status::Machine).collect()
    };
    while finished().len() < 5 {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    let before = finished();
    assert!(before.len() < 50);

    assert_eq!(sandbox.output(translate).lines().count(), 50);
    assert_eq!(finished()[..before.len()], before);
    assert_eq!(sandbox.json(["project", "rewards", "p"]).len(), 50, "no segment is translated twice");
}

#[test]
fn a_text_is_translated_once_for_each_model_and_settings() {
    let sandbox = Sandbox::quick();
    let model = fixture_path("models/nllb");
    sandbox.write("a.txt", "The house is small.\nThank you.\n".repeat(40));
    let translate = |flags: &[&str]| {
        let mut command = sandbox.command(args![
            "translate", "a.txt", "--from", "en", "--to", "yo", "--lines", "--project", "p", flags
        ]);
        String::from_utf8(command.arg("--arm").arg(&model).output().unwrap().stdout).unwrap()
    };
    assert_eq!(translate(&["--beam", "1"]).lines().count(), 80);
    let project = rusqlite::Connection::open(sandbox.path("p")).unwrap();
    assert_eq!(project.execute(r#"UPDATE outputs SET output = '{"text": "Cached."}'"#, []).unwrap(), 2);
    assert_eq!(translate(&["--again"]), "Cached.\n".repeat(80));
    let wider = translate(&["--again", "--beam", "2"]);
    assert!(wider.lines().count() == 80 && !wider.contains("Cached."));
}
