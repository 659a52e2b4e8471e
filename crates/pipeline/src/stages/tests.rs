//! Each stage by itself, with fake arms and a fake scorer.

use std::sync::{Arc, Mutex};

use arms::{Arm, Input, Output, Task};
use ensemble::{PolicyKind, Preset, Stop};
use formats::Format;
use home::Settings;
use jobs::{JobControl, Reporter};
use knowledge::{Glossary, Hit, Negation, Note, Offence, Pseudonymizer, Strategy, Term};
use linguistics::NoteRetriever;
use project::{Project, Source, importing, terms as glossary};
use quality::Estimate;
use store::LanguagePair;

use super::*;
use crate::checker::Proofreading;
use crate::models::arm_set::{ArmSet, NamedArm};
use crate::models::guards::Guards;
use crate::scorer::Offer;
use crate::timings::Timings;

const SOURCE: &str = "The old man walks to the market.";
const GOOD: &str = "Der alte Mann geht zum Markt.";

/// An arm that answers by a function, and remembers the texts that it was given.
struct FakeArm {
    answer: fn(&Input) -> Option<String>,
    asked: Mutex<Vec<String>>,
    takes_instructions: bool,
}

impl Arm for FakeArm {
    fn check(&self, _: &Task) -> arms::Result<()> {
        Ok(())
    }

    fn translate(&self, _: &Task, inputs: &[Input], _: KeepGoing) -> arms::Result<Vec<Output>> {
        self.asked.lock().unwrap().extend(inputs.iter().map(|input| input.text.to_owned()));
        let answer = |input| (self.answer)(input).ok_or(arms::Error::Server("it is down".into()));
        let borrowed = |input: &Input| input.hints.precedents.iter().map(|precedent| precedent.key).collect();
        inputs
            .iter()
            .map(|input| Ok(Output { text: answer(input)?, borrowed: borrowed(input), ..Output::default() }))
            .collect()
    }

    fn takes_instructions(&self) -> bool {
        self.takes_instructions
    }
}

fn arm(answer: fn(&Input) -> Option<String>) -> Arc<FakeArm> {
    Arc::new(FakeArm { answer, asked: Mutex::default(), takes_instructions: false })
}

/// Chooses the first so many arms.
struct FirstArms(usize);

impl Selector for FirstArms {
    fn select(&self, drafts: &mut [Draft], arms: &[&str]) -> Result<()> {
        for draft in drafts {
            draft.order = arms.iter().map(ToString::to_string).collect();
            draft.group_size = self.0;
        }
        Ok(())
    }
}

/// Scores a translation by its likeness to [`GOOD`].
struct Oracle;

impl Scorer for Oracle {
    fn estimate(&self, offers: &[Offer], _: KeepGoing) -> Result<Vec<Estimate>> {
        let score =
            |offer: &Offer| 0.3 + 0.65 * quality::post_edit_score(offer.pair.translation, GOOD) as f32;
        Ok(offers.iter().map(|offer| Estimate::of_score("oracle".into(), score(offer), Vec::new())).collect())
    }
}

fn pair() -> LanguagePair {
    LanguagePair { from: "en".parse().unwrap(), to: "de".parse().unwrap() }
}

/// Makes a pipeline whose arms are called `a`, `b` and so on, and of which the first `group_size` are chosen.
fn pipeline(arms: &[&Arc<FakeArm>], group_size: usize) -> Pipeline {
    let LanguagePair { from, to } = pair();
    let named = ('a'..).zip(arms).map(|(name, &arm)| -> NamedArm { (name.into(), arm.clone()) });
    let task = Task {
        from: from.clone(),
        to: to.clone(),
        search: nn::Search { beam: 1, batch: 8 },
        segment_count: 0,
    };
    let arms = ArmSet::of(named.collect(), task, &Reporter::new(JobControl::default()).0);
    Pipeline {
        gateway: Gateway {
            arms,
            guards: Guards::default(),
            project: Project::in_memory().unwrap(),
            session: ids::SessionId(1),
            timings: Timings::default(),
        },
        checker: Checker {
            pair: pair(),
            rules: Box::new(Proofreading),
            glossary: Arc::new(Glossary::new(Vec::new(), &from, &to)),
            offence: Offence::new([(&from, &Vec::new()), (&to, &Vec::new())]),
            negations: [&from, &to].map(Negation::new),
            address: knowledge::Address::new(&to),
            filters_offence: false,
        },
        scorer: Box::new(Oracle),
        selector: Box::new(FirstArms(group_size)),
        retrieve: None,
        typography: None,
        method: Settings::default().method().unwrap(),
        voting: Voting::ByReward,
        fusion_model: None,
        has_hard_lines: false,
        backend: String::new(),
    }
}

fn drafts_of(pipeline: &Pipeline, text: &str, format: Format) -> Vec<Draft> {
    let project = &pipeline.gateway.project;
    let source = Source::from_reader("text", text.as_bytes(), pair().from, format.into()).unwrap();
    let document = importing::import(project, &source, &pair().to, None).unwrap();
    project.stored_segments(document.id).unwrap().into_iter().map(Draft::new).collect()
}

/// Returns the drafts of some lines, once their arms have been selected and called.
fn called(pipeline: &Pipeline, lines: &str) -> Vec<Draft> {
    let mut drafts = drafts_of(pipeline, lines, Format::Lines);
    pipeline.select(&mut drafts, Pace::Background).unwrap();
    pipeline.call_arms().run(&mut drafts, &|| true).unwrap();
    drafts
}

fn ranking(draft: &Draft) -> Vec<&str> {
    draft.trace.candidates.iter().map(|candidate| candidate.arm.as_str()).collect()
}

/// Gives the pipeline a glossary of one term, and returns the draft of [`SOURCE`] once it has been looked up.
fn with_term(pipeline: &mut Pipeline, source: &str, target: &str) -> Draft {
    let project = pipeline.gateway.project.clone();
    let term = Term { source: source.into(), target: target.into(), ..Term::default() };
    glossary::add(&project, &pair().from, &pair().to, term, false).unwrap();
    pipeline.checker.glossary = glossary::glossary(&project, &pair()).unwrap();
    let notes = NoteRetriever::of_words(&project, &pair()).unwrap();
    let retrieve = Retrieve {
        wants_preceding: false,
        project,
        pair: pair(),
        glossary: pipeline.checker.glossary.clone(),
        notes,
        wants_matches: true,
        precedents: None,
    };
    let mut drafts = drafts_of(pipeline, SOURCE, Format::Lines);
    retrieve.run(&mut drafts).unwrap();
    drafts.remove(0)
}

#[test]
fn only_the_chosen_arm_is_called_and_a_repeated_source_once() {
    let (first, second) = (arm(|_| Some(GOOD.into())), arm(|_| Some(GOOD.into())));
    let drafts = called(&pipeline(&[&first, &second], 1), &format!("{SOURCE}\n{SOURCE}"));
    assert_eq!([ranking(&drafts[0]), ranking(&drafts[1])], [["a"], ["a"]]);
    assert_eq!(*first.asked.lock().unwrap(), [SOURCE]);
    assert!(second.asked.lock().unwrap().is_empty());
}

#[test]
fn an_arm_that_fails_gives_its_place_to_the_next() {
    let pipeline = pipeline(&[&arm(|_| None), &arm(|_| Some(GOOD.into()))], 1);
    assert_eq!(ranking(&called(&pipeline, SOURCE)[0]), ["b"]);
    assert_eq!(pipeline.gateway.arms.failures()[0].to_string(), "a: it is down");
}

#[test]
fn a_candidate_with_a_serious_finding_calls_for_another_and_ranks_below_it() {
    let wrong = arm(|_| Some("Der alte Mann geht zum Markt 21.".into()));
    let right = arm(|_| Some("Ein Greis läuft auf den Marktplatz 12.".into()));
    let drafts = called(&pipeline(&[&wrong, &right], 1), "The old man walks to market 12.");
    assert_eq!(ranking(&drafts[0]), ["b", "a"]);
    assert_eq!(drafts[0].trace.notes, ["a gave no usable translation, so b was asked"]);
}

#[test]
fn an_easy_sentence_stops_its_group_early() {
    let good = arm(|_| Some(GOOD.into()));
    let mut pipeline = pipeline(&[&good, &good, &good], 3);
    pipeline.method.kind = PolicyKind::Smartgen;
    let drafts = called(&pipeline, SOURCE);
    assert_eq!((ranking(&drafts[0]), drafts[0].trace.stop), (vec!["a"], Some(Stop::Easy)));
}

#[test]
fn the_gateway_hides_a_name_and_puts_it_back() {
    let echo = arm(|input| Some(input.text.replace("walks", "geht")));
    let mut pipeline = pipeline(&[&echo], 1);
    pipeline.gateway.guards =
        Guards::new(Some(Pseudonymizer::new(&pair().from, &["Amina".to_owned()], &[], &[])));
    let outputs = pipeline.gateway.translate_texts("a", ["Amina walks."], &|| true).unwrap();
    assert_eq!(outputs[0].text, "Amina geht.");
    assert!(!echo.asked.lock().unwrap()[0].contains("Amina"));
}

#[test]
fn fusion_outvotes_the_slip_of_each_arm() {
    let arms = [
        &arm(|_| Some("Der greise Mann geht zum Markt.".into())),
        &arm(|_| Some("Der alte Mann fährt zum Markt.".into())),
        &arm(|_| Some("Der alte Mann geht zum Hafen.".into())),
    ];
    let pipeline = pipeline(&arms, 3);
    let mut drafts = called(&pipeline, SOURCE);
    pipeline.fuse().run(&mut drafts, &|| true).unwrap();
    let fused = drafts[0].trace.proposal().unwrap();
    assert_eq!((fused.arm.as_str(), fused.text.as_str()), (project::Fusion::ARM, GOOD));
    assert!(fused.quality.is_some());
}

#[test]
fn no_phrase_is_spliced_in_without_a_local_arm_to_judge_it() {
    let arms = [
        &arm(|_| Some("Der alte Mann geht über Felder.".into())),
        &arm(|_| Some("Manch greiser Kerl geht zum Markt.".into())),
        &arm(|_| Some("Jener müde Bauer geht zum Markt.".into())),
    ];
    let pipeline = pipeline(&arms, 3);
    let mut drafts = called(&pipeline, SOURCE);
    pipeline.fuse().run(&mut drafts, &|| true).unwrap();
    assert!(drafts[0].trace.fusion.is_none());
}

#[test]
fn the_enhancer_corrects_a_candidate_that_lags() {
    let answer = |input: &Input| {
        Some(if input.hints.drafts.is_empty() { "Der alte Mann geht zum Hafen." } else { GOOD }.into())
    };
    let enhancer = Arc::new(FakeArm { answer, asked: Mutex::default(), takes_instructions: true });
    let mut pipeline = pipeline(&[&enhancer, &arm(|_| Some("Ein Greis läuft auf einen Platz.".into()))], 2);
    pipeline.method.preset = Preset::Paper;
    let mut drafts = called(&pipeline, SOURCE);
    pipeline.correct().run(&mut drafts, &|| true).unwrap();
    let correction = &drafts[0].trace.corrections[0];
    let attempt = correction.attempt.as_ref().unwrap();
    assert_eq!((correction.arm.as_str(), attempt.after.as_str(), attempt.is_kept), ("b", GOOD, true));
    assert_eq!(attempt.enhancer.as_deref(), Some("a"));
}

#[test]
fn a_term_is_retrieved_and_enforced_unless_the_gate_objects() {
    let sound = arm(|input| {
        Some(if input.text.contains("Basar") { "Der alte Mann geht zum Basar." } else { GOOD }.into())
    });
    let padded = arm(|input| {
        Some(
            if input.text.contains("Basar") {
                "Der alte Mann geht zum Markt. Es ist ein Basar."
            } else {
                GOOD
            }
            .into(),
        )
    });
    for (arm, expected, notes) in [(sound, "Der alte Mann geht zum Basar.", 0), (padded, GOOD, 1)] {
        let mut pipeline = pipeline(&[&arm], 1);
        let mut draft = with_term(&mut pipeline, "market", "Basar");
        assert_eq!(draft.trace.terms[0].target, "Basar");
        let mut outputs = [Output { text: GOOD.into(), ..Output::default() }];
        pipeline.translate().terms.run("a", &mut [&mut draft], &mut outputs, &|| true).unwrap();
        assert_eq!((outputs[0].text.as_str(), draft.trace.notes.len()), (expected, notes));
    }
}

#[test]
fn a_note_puts_its_paraphrase_into_the_source() {
    let fake = arm(|_| Some("Der alte Mann geht einkaufen.".into()));
    let pipeline = pipeline(&[&fake], 1);
    let mut draft = drafts_of(&pipeline, SOURCE, Format::Lines).remove(0);
    let note = Note {
        concept: "to the market".into(),
        paraphrase: "to shop".into(),
        strategy: Strategy::Adapted,
        ..Note::default()
    };
    let span = Some((18..31).into());
    draft.set_notes([Hit {
        note,
        span,
        score: 1.0,
        lexical: 1.0,
        dense: None,
        is_confident: true,
        verdict: None,
    }]);
    assert!(pipeline.adapt_to_notes().rewrite("a", &mut draft, GOOD, &|| true).unwrap().is_some());
    assert_eq!(*fake.asked.lock().unwrap(), ["The old man walks to shop."]);
    assert_eq!(draft.trace.cultural_notes[0].uses[0].means, project::NoteMeans::Paraphrase);
}

#[test]
fn a_tag_goes_to_the_word_that_its_span_translates_to() {
    let fake = arm(|input| {
        Some(if input.text == "bakery" { "Bäckerei" } else { "Zur Bäckerei geht der alte Mann." }.into())
    });
    let pipeline = pipeline(&[&fake], 1);
    let segment =
        drafts_of(&pipeline, "The old man walks to the **bakery**.", Format::Markdown).remove(0).segment;
    let drafts = pipeline.draft(vec![segment], Pace::Background, &|| true).unwrap();
    let tags = &drafts[0].trace.candidates[0].tags;
    assert_eq!(tags.iter().map(|tag| tag.at).collect::<Vec<_>>(), [4, 12]);
}

/// Returns what the guide stage makes of an arm's outputs for `source`, under one precedent.
fn guided(source: &str, precedent: [&str; 2], answer: fn(&Input) -> Option<String>) -> (String, Vec<String>) {
    let pipeline = pipeline(&[&arm(answer)], 1);
    let mut draft = drafts_of(&pipeline, source, Format::Lines).remove(0);
    let [source, target] = precedent.map(String::from);
    let known = project::Precedent::new(
        text::TaggedText::plain(&source),
        text::TaggedText::plain(&target),
        "m".into(),
    );
    let precedents = vec![arms::Precedent { key: known.key, source, target, recency: 1.0 }];
    draft.precedents.push(known);
    let hints = [arms::Hints { precedents, ..arms::Hints::default() }];
    let mut outputs = pipeline.translate().guide.run("a", &mut [&mut draft], &hints, &|| true).unwrap();
    (outputs.remove(0).text, draft.trace.notes)
}

#[test]
fn a_guided_output_is_set_aside_if_it_has_the_number_name_negation_or_meaning_of_its_precedent() {
    const PLAIN: &str = "Der Arzt gibt Amina heute 2 Tabletten.";
    let copies =
        |input: &Input| Some(input.hints.precedents.first().map_or(PLAIN, |known| &known.target).to_owned());
    let source = "The doctor gives Amina 2 tablets today.";
    for (precedent, cause) in [
        (["The doctor gives Amina 3 tablets today.", "Die Ärztin gibt Amina heute 3 Tabletten."], "number"),
        (
            ["The doctor gives Amina 2 tablets tomorrow.", "Die Ärztin gibt Amina morgen 2 Tabletten."],
            "like sentence",
        ),
        (["The doctor gives Tunde 2 tablets today.", "Die Ärztin gibt Tunde heute 2 Tabletten."], "name"),
        (
            [
                "The doctor does not give Amina 2 tablets today.",
                "Die Ärztin gibt Amina heute nicht 2 Tabletten.",
            ],
            "negation",
        ),
    ] {
        let (text, notes) = guided(source, precedent, copies);
        assert!(text == PLAIN && notes[0].contains(cause), "{text} {notes:?}");
    }
    let sound = ["The doctor gives Amina 2 tablets today!", "Die Ärztin gibt Amina heute 2 Tabletten."];
    assert_eq!(guided(source, sound, copies), (sound[1].into(), Vec::new()));
}
