use super::ranking::{Criterion, Outcome, edit_rates, errors_by_system};
use super::*;

fn scored(annotator: &str, source: usize, scores: &[f64]) -> Label {
    let judgements = scores.iter().zip('a'..).map(|(&score, text)| Judgement {
        text: text.into(),
        score: Some(score),
        systems: vec![text.into()],
        ..Judgement::default()
    });
    Label {
        annotator: annotator.into(),
        source: format!("s{source:02}"),
        judgements: judgements.collect(),
        ..Label::default()
    }
}

fn values(labels: &[Label]) -> Vec<f64> {
    verdicts(labels).iter().map(|verdict| (100.0 * verdict.value).round()).collect()
}

#[test]
fn a_lone_annotator_keeps_their_scores_and_a_harsh_one_is_brought_to_the_others() {
    assert_eq!(values(&[scored("a", 0, &[10.0, 5.0]), scored("a", 0, &[90.0, 20.0])]), [90.0, 20.0]);
    let labels: Vec<Label> = (0..60)
        .map(
            |at| if at < 30 { scored("harsh", at, &[40.0, 10.0]) } else { scored("kind", at, &[95.0, 65.0]) },
        )
        .collect();
    let values = values(&labels);
    assert!((values[0] - values[60]).abs() < 10.0 && values[0] > values[61], "{values:?}");
}

#[test]
fn ties_share_their_wins_and_a_damaged_copy_counts_only_as_a_check() {
    let mut label = Label { task: Task::Rank, ..scored("a", 0, &[0.0; 4]) };
    for (judgement, rank) in label.judgements.iter_mut().zip([1, 2, 2, 1]) {
        judgement.rank = Some(rank);
    }
    label.judgements[3].damaged_from = Some("a".into());
    assert_eq!(values(&[label.clone()]), [100.0, 25.0, 25.0]);
    assert_eq!(
        annotators(&[label]).iter().map(|one| (one.checks, one.checks_passed)).collect::<Vec<_>>(),
        [(1, 0)]
    );
    assert_eq!(
        (damaged("a b c d e f g h i.").unwrap().as_str(), damaged("Too short.")),
        ("a b c h g i.", None)
    );
}

#[test]
fn a_reviewer_settles_a_disagreement_and_is_no_part_of_the_agreement() {
    let mut labels = vec![scored("a", 0, &[90.0, 50.0, 10.0]), scored("b", 0, &[10.0, 50.0, 90.0])];
    let before = agreement(&labels);
    assert_eq!((disagreements(&labels).len(), before[0].pairs[0].tau), (2, Some(-1.0)));
    labels.push(Label { draw: Draw::Review, ..scored("a", 0, &[77.0]) });
    assert_eq!((disagreements(&labels).len(), values(&labels)[0], agreement(&labels)), (1, 77.0, before));
}

#[test]
fn a_span_is_counted_in_code_points() {
    let with_span = |start, end, category| {
        let errors = vec![Mistake { start, end, severity: Severity::Major, category }];
        Label {
            judgements: vec![Judgement {
                text: "🙂 bad".into(),
                score: Some(5.0),
                errors,
                ..Judgement::default()
            }],
            ..scored("a", 0, &[])
        }
        .check()
        .is_ok()
    };
    assert_eq!(
        [
            with_span(2, 5, Category::Style),
            with_span(3, 6, Category::Style),
            with_span(5, 5, Category::Omission),
            with_span(5, 5, Category::Style)
        ],
        [true, false, true, false]
    );
    assert_eq!(scored("a", 0, &[50.0, 100.5]).check(), Err((1, Fault::Score(100.5))));
}

/// Scores of two systems, of which the first is better by `lead` on average.
fn contest(segments: usize, lead: f64) -> Vec<Label> {
    let noise = |at: usize, period: usize| 10.0 * (at % period) as f64 - 5.0 * (period - 1) as f64;
    (0..segments).map(|at| scored("x", at, &[40.0 + lead + noise(at, 2), 40.0 + noise(at, 5)])).collect()
}

#[test]
fn a_ranking_says_when_it_cannot_tell() {
    let conclusion = |segments, lead| rank_arms(&contest(segments, lead), false).remove(0).conclusion;
    assert_eq!(conclusion(30, 20.0), "a is the best");
    assert!([conclusion(9, 40.0), conclusion(30, 1.0)].iter().all(|words| words.contains("too few labels")));
}

#[test]
fn no_system_is_best_beside_a_ranking_that_cannot_tell() {
    let mut labels = contest(30, 20.0);
    let mut ranked = Label { task: Task::Rank, ..scored("x", 0, &[0.0; 2]) };
    ranked.judgements.iter_mut().zip(1..).for_each(|(judgement, rank)| judgement.rank = Some(rank));
    labels.push(ranked);
    let outcomes: Vec<Outcome> = rank_arms(&labels, false).into_iter().map(|one| one.outcome).collect();
    assert_eq!(outcomes, [Outcome::Unconfirmed, Outcome::Undecided { rival: "b".into() }]);
}

#[test]
fn a_cluster_ends_only_where_all_above_beat_all_below() {
    // The noisy b can be told from neither a nor c, though a beats c.
    let scores = |at: usize| [70.0, if at % 2 == 1 { 43.0 } else { 95.0 }, 68.0, 10.0];
    let labels: Vec<Label> = (0..20).map(|at| scored("x", at, &scores(at))).collect();
    let ranking = rank_arms(&labels, false).remove(0);
    let places: Vec<_> = ranking.arms.iter().map(|one| (&*one.arm, one.cluster, one.rank_range)).collect();
    assert_eq!(places, [("a", 1, [1, 2]), ("b", 1, [1, 3]), ("c", 1, [2, 3]), ("d", 2, [4, 4])]);
    assert!(!ranking.is_standardised);
}

#[test]
fn a_later_answer_replaces_an_earlier_and_a_reviewer_overrules_both() {
    let numbered = |score| Label { segment_number: Some(1), ..scored("x", 0, &[score]) };
    let mut labels = vec![numbered(10.0), numbered(50.0)];
    assert_eq!(rank_arms(&labels, false)[0].arms[0].mean, 50.0);
    labels.push(Label { draw: Draw::Review, ..scored("y", 0, &[75.0]) });
    assert_eq!(rank_arms(&labels, false)[0].arms[0].mean, 75.0);
    assert!(rank_arms(&labels, true).is_empty());
}

#[test]
fn errors_are_weighed_as_in_mqm_and_fewer_rank_higher() {
    let error = |severity, category| Mistake { start: 0, end: 1, severity, category };
    let marked = |at| {
        let mut label = Label { task: Task::Spans, ..scored("x", at, &[20.0, 90.0]) };
        label.judgements[0].errors = vec![
            error(Severity::Major, Category::named("tone")),
            error(Severity::Minor, Category::Grammar),
            error(Severity::Minor, Category::Punctuation),
        ];
        label
    };
    let labels: Vec<Label> = (0..10).map(marked).collect();
    let mqm = rank_arms(&labels, false).remove(1);
    assert_eq!((mqm.measure, &*mqm.conclusion), (Criterion::Mqm, "b is the best"));
    assert!((mqm.arms[1].mean - 6.1).abs() < 1e-9);
    let errors = errors_by_system(&labels, false);
    assert_eq!((errors[0].major, errors[0].minor, errors[0].categories[2].major), (10, 20, 10));
    assert_eq!((errors[1].major, errors[1].categories.len()), (0, 3));
}

#[test]
fn an_edit_rate_counts_words_and_not_how_a_mark_was_typed() {
    let edited = |system: &str, text: &str| Judgement {
        text: text.into(),
        post_edit: Some("o\u{323}ba ti de\u{301} ile".into()),
        systems: vec![system.into()],
        ..Judgement::default()
    };
    let judgements = vec![edited("a", "ọba ti lọ ile"), edited("b", "ọba ti dé ile")];
    let labels = [Label { task: Task::PostEdit, judgements, ..scored("x", 0, &[]) }];
    let rates: Vec<_> =
        edit_rates(&labels, false).into_iter().map(|one| (one.system, one.hter, one.unchanged)).collect();
    assert_eq!(rates, [("b".into(), 0.0, 1), ("a".into(), 25.0, 0)]);
    assert_eq!(rank_arms(&labels, false)[0].arms[0].arm, "b");
}

#[test]
fn alpha_has_an_interval_that_narrows_with_more_sources() {
    let found = |sources: usize| {
        let score = |at: usize, period: usize| (at * 7 % 10 * 6 + at % period * 8) as f64;
        let both = |at| [scored("x", at, &[30.0 + score(at, 2)]), scored("y", at, &[score(at, 3)])];
        agreement(&(0..sources).flat_map(both).collect::<Vec<_>>()).remove(0)
    };
    let [few, many] = [20, 90].map(|sources| found(sources).alpha_interval.unwrap());
    assert!(few.low < many.low && many.low < many.value && many.value < many.high, "{few:?} {many:?}");
    assert!(found(90).raw_alpha < found(90).alpha && found(9).alpha_interval.is_none());
}

#[test]
fn a_close_call_and_dissent_are_worth_more_than_a_plain_case() {
    let worth = |second: &str, estimate, reward| {
        let prospects = Prospect::distinct([
            Prospect::new("x", "Der Zug ist da.", [Some(0.8), None, Some(0.6)]),
            Prospect::new("y", second, [Some(estimate), None, Some(reward)]),
        ]);
        worth("The train is here.", &prospects, &most_telling(&prospects, |_| 0.0))
    };
    let plain = worth("Die Bahn kam an.", 0.4, 0.2);
    assert!(worth("Die Bahn kam an.", 0.79, 0.2) > plain && worth("Die Bahn kam an.", 0.4, 0.9) > plain);
    assert!(worth("Der Zug ist da.", 0.8, 0.6) < plain);
}
