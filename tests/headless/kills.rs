//! Two hundred kills at random moments, or that times `TARJUMAN_KILL_FACTOR`.
//! `docs/evaluation/reliability.md` has what each test shows.

#![cfg(unix)]

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use workbench::{Project, Segment, Status, segments};

use crate::support::{Arguments, Sandbox, numbered};

const PAIR: &[&str] = &["--from", "en", "--to", "yo"];

fn scaled(kills: usize) -> usize {
    kills * std::env::var("TARJUMAN_KILL_FACTOR").map_or(1, |factor| factor.parse().unwrap())
}

struct Killer {
    sandbox: Sandbox,
    random: StdRng,
    /// How long the command last took when it was left alone.
    span: Duration,
    kills: usize,
}

impl Killer {
    /// A killer whose sandbox has a random model, a document of this many lines, and no project yet.
    fn new(lines: usize) -> Self {
        let sandbox = Sandbox::quick();
        sandbox.write("en", numbered("The river rose by # metres.", 0..lines)).copy_model("nllb", "base");
        sandbox.write("yo", numbered("Odò ga ní mítà #.", 0..lines));
        sandbox.write("other", numbered("Omi pọ̀ sí i ní #.", 0..lines));
        Self { sandbox, random: StdRng::seed_from_u64(1), span: Duration::from_secs(3600), kills: 0 }
    }

    /// Runs a command, and returns whether it ended before the kill came. The first command always does.
    fn finishes(&mut self, arguments: impl Arguments) -> bool {
        let started = Instant::now();
        let wait = self.span.mul_f64(self.random.random_range(0.1..1.3));
        let mut command = self.sandbox.command(arguments);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        while started.elapsed() < wait && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        child.kill().unwrap();
        let ended = child.wait_with_output().unwrap();
        match ended.status.code() {
            None => self.kills += 1,
            Some(0) if self.kills == 0 => self.span = started.elapsed(),
            Some(0) => {}
            Some(_) => panic!("{command:?}: {}", String::from_utf8_lossy(&ended.stderr)),
        }
        self.assert_a_copy_is_intact();
        ended.status.success()
    }

    /// Checks a copy of the project. Opening the project itself would recover it, which is the next command's job.
    fn assert_a_copy_is_intact(&self) {
        for ending in ["", "-wal", "-journal"] {
            let [original, copy] = ["p", "copy"].map(|name| self.sandbox.path(&format!("{name}{ending}")));
            fs::copy(original, &copy).map(drop).or_else(|_| fs::remove_file(copy)).ok();
        }
        self.sandbox.assert_intact("copy");
    }

    fn segments(&self) -> Vec<Segment> {
        Project::open(&self.sandbox.path("copy"))
            .and_then(|project| segments::all(&project, workbench::DocumentId(1)))
            .unwrap_or_default()
    }

    fn delete_project(&self) {
        fs::remove_file(self.sandbox.path("p")).unwrap();
    }
}

#[test]
fn a_killed_import_adds_all_or_nothing() {
    let mut killer = Killer::new(1000);
    while killer.kills < scaled(20) {
        let has_finished = killer.finishes(args!["project", "add", "p", "en", "--lines", PAIR]);
        let count = killer.segments().len();
        assert!(count == 1000 || count == 0 && !has_finished, "{count}");
        if has_finished {
            killer.delete_project();
        }
    }
    let mut killer = Killer::new(1);
    killer.sandbox.write("m.tsv", format!("en\tyo\n{}", numbered("Bus # is late.\tỌkọ̀ # pẹ́.", 0..1000)));
    while killer.kills < scaled(20) {
        let has_finished = killer.finishes(args!["memory", "import", "m.tsv", "--project", "p", PAIR]);
        let exported = killer.sandbox.run_with(args!["memory", "export", "--project", "copy", PAIR], "");
        let count = String::from_utf8_lossy(&exported.stdout).matches("Bus").count();
        assert!(count == 1000 || count == 0 && !has_finished, "{count}");
        if has_finished {
            killer.delete_project();
        }
    }
}

#[test]
fn a_killed_translation_keeps_what_it_had_and_goes_on() {
    let mut killer = Killer::new(60);
    let translate =
        args!["translate", "en", "--lines", PAIR, "--arm", "base", "--batch", "2", "--project", "p"];
    let mut kept = Vec::new();
    let mut resumed = 0;
    while killer.kills < scaled(20) {
        let has_finished = killer.finishes(&translate);
        let done: Vec<_> =
            killer.segments().into_iter().filter(|one| one.status == Status::Machine).collect();
        assert!(kept.iter().all(|earlier| done.contains(earlier)));
        resumed += usize::from(!kept.is_empty() && done.len() > kept.len());
        kept = done;
        if has_finished {
            assert_eq!(std::mem::take(&mut kept).len(), 60);
            killer.delete_project();
        }
    }
    assert_eq!(killer.sandbox.output(&translate).lines().count(), 60);
    println!("{resumed} runs went on from a killed one");
}

#[test]
fn every_acknowledged_edit_survives_the_kills() {
    let mut killer = Killer::new(scaled(1000));
    killer.sandbox.output(args!["project", "add", "p", "en", "--lines", PAIR]);
    let mut acknowledged = Vec::new();
    while killer.kills < scaled(50) {
        let number = acknowledged.len() + 1;
        acknowledged.push(killer.finishes(args![
            "project",
            "edit",
            "p",
            number,
            format!("Ọ̀rọ̀ {number}"),
            "--confirm"
        ]));
    }
    for (segment, was_acknowledged) in killer.segments().iter().zip(&acknowledged) {
        let is_whole =
            segment.status == Status::Confirmed && segment.target.text == format!("Ọ̀rọ̀ {}", segment.number);
        assert!(is_whole || !was_acknowledged && segment.status == Status::Untranslated, "{segment:?}");
    }
    assert_eq!(killer.segments().len(), scaled(1000));
}

#[test]
fn every_acknowledged_label_survives_the_kills() {
    let mut killer = Killer::new(scaled(150));
    killer.sandbox.output(args![
        "translate", "en", "--lines", PAIR, "--policy", "all", "--arm", "file:yo", "--arm", "file:other",
        "--project", "p"
    ]);
    let mut acknowledged = Vec::new();
    while killer.kills < scaled(40) {
        let question = killer.sandbox.json(["labels", "next", "p", "--annotator", "Ada", "--json"]).remove(0);
        let scores = vec![70; question["item"]["texts"].as_array().unwrap().len()];
        if killer.finishes(args![
            "labels",
            "give",
            "p",
            "--annotator",
            "Ada",
            question["key"].as_str().unwrap(),
            scores
        ]) {
            acknowledged.push(question["item"]["source"].clone());
        }
    }
    let stored = killer.sandbox.json(["labels", "export", "--project", "p"]);
    for source in acknowledged {
        assert!(stored.iter().filter(|row| row["source"] == source).count() >= 2, "{source}");
    }
}

#[test]
fn a_killed_training_leaves_a_whole_adapter_or_none_and_goes_on() {
    let mut killer = Killer::new(40);
    let train = args![
        "train", "adapter", "--base", "base", "--parallel", "en", "yo", PAIR, "-o", "a.tarjuman-adapter",
        "--project", "p", "--epochs", "6"
    ];
    killer.sandbox.write("new", "The river rose.");
    while killer.kills < scaled(20) {
        let has_finished = killer.finishes(&train);
        if has_finished || killer.sandbox.path("a.tarjuman-adapter").exists() {
            killer.sandbox.output(args!["translate", "new", PAIR, "--arm", "a.tarjuman-adapter"]);
        }
        if has_finished {
            fs::remove_file(killer.sandbox.path("a.tarjuman-adapter")).unwrap();
        }
    }
    killer.sandbox.output(&train);
}

#[test]
fn a_killed_export_leaves_the_old_file_or_the_new() {
    let mut killer = Killer::new(2000);
    killer.sandbox.output(args!["project", "add", "p", "en", "--lines", PAIR]);
    while killer.kills < scaled(30) {
        killer.sandbox.write("out", "earlier work");
        let has_finished = killer.finishes(args!["project", "export", "p", "-o", "out"]);
        let out = killer.sandbox.read("out");
        assert!(out == killer.sandbox.read("en") || !has_finished && out == b"earlier work");
    }
}
