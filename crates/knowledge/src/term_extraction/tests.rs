use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use text::TaggedText;

use super::*;
use crate::Term;

const JOB: [&str; 5] = [
    "Open the pressure valve slowly.",
    "Pressure valves must be checked with the gauge.",
    "If the pressure valve leaks, read the gauges.",
    "The gauge's needle is in os.path and --force, see %s.",
    "Use os.path with --force, slowly, for %s.",
];

fn suggest(segments: &[&str], from: &str, terms: &[&str], memory: &[[&str; 2]]) -> Vec<TermSuggestion> {
    let from = from.parse().unwrap();
    let to = "fr".parse().unwrap();
    let terms =
        terms.iter().map(|&source| Term { source: source.into(), target: "x".into(), ..Term::default() });
    let memory: Vec<Unit> = memory
        .iter()
        .map(|[source, target]| Unit::new(TaggedText::plain(*source), TaggedText::plain(*target)))
        .collect();
    let glossary = Glossary::new(terms.collect(), &from, &to);
    suggest_terms(segments, (&from, &to), &glossary, &memory, TermLimits { min_count: 2, limit: 20 })
}

fn sources(suggestions: &[TermSuggestion]) -> Vec<(&str, u32)> {
    suggestions.iter().map(|suggestion| (suggestion.source.as_str(), suggestion.count)).collect()
}

#[test]
fn forms_are_counted_together_and_parts_code_and_adverbs_are_left_out() {
    assert_eq!(sources(&suggest(&JOB, "en", &[], &[])), [("pressure valve", 3), ("gauge", 3)]);
}

#[test]
fn a_known_term_is_left_out_but_not_a_phrase_that_has_one() {
    assert_eq!(sources(&suggest(&JOB, "en", &["Gauge", "valve"], &[])), [("pressure valve", 3)]);
    assert_eq!(sources(&suggest(&JOB, "en", &["pressure valve"], &[])), [("gauge", 3)]);
}

#[test]
fn a_repeated_segment_counts_once() {
    assert_eq!(suggest(&[JOB[0]; 9], "en", &[], &[]), []);
}

#[test]
fn other_languages_have_their_own_stop_words_and_links() {
    let persian = ["این شیر فشار را باز کنید.", "شیر فشار را از لوله جدا کنید."];
    assert_eq!(sources(&suggest(&persian, "fa", &[], &[])), [("شیر فشار", 2)]);
    let yoruba = ["Ó sọ pé àwọn àgbẹ̀ wà nínú oko.", "Awọn àgbẹ̀ sọ pé wọn kò sí nínú ilé."];
    assert_eq!(sources(&suggest(&yoruba, "yo", &[], &[])), [("àgbẹ̀", 2)]);
    let french = ["Ouvrez le robinet d’arrêt.", "Le robinet d’arrêt est fermé."];
    assert_eq!(sources(&suggest(&french, "fr", &[], &[])), [("robinet d’arrêt", 2)]);
}

#[test]
fn a_translation_is_proposed_only_where_the_memory_is_clear() {
    let memory = [
        ["Replace the pressure valve.", "Remplacez la soupape de pression."],
        ["The pressure valves are red.", "Les soupapes de pression sont rouges."],
        ["A pressure valve leaks.", "Une soupape de pression fuit."],
        ["Clean your gauge.", "Nettoyez votre manomètre."],
        ["The pressure is high.", "La pression est haute."],
        ["Clean the gauge now.", "Nettoyez le manomètre."],
        ["Clean this gauge.", "Nettoyez ce manomètre."],
    ];
    let found = suggest(&JOB, "en", &[], &memory);
    let expected = SupportedTranslation { target: "soupape de pression".into(), agreeing_units: 3, units: 3 };
    assert_eq!(found[0].translation, Some(expected));
    assert_eq!(found[1].translation, None, "two words fit the gauge equally well");
    let found = suggest(&JOB, "en", &[], &[["Gauge", "Manomètre"]]);
    assert_eq!(found[1].translation.as_ref().unwrap().target, "Manomètre");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(40) })]

    #[test]
    fn any_text_gives_examples_that_have_their_term(
        segments in prop::collection::vec("(valve|Ọ̀ṣun|شیر|阀|门|of|l|[ '’.%_-]| | |\\PC){0,12}", 0..12),
    ) {
        let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
        let memory: Vec<[&str; 2]> = segments.iter().map(|&segment| [segment, segment]).collect();
        for suggestion in suggest(&segments, "en", &[], &memory) {
            prop_assert!((2..=segments.len()).contains(&(suggestion.count as usize)));
            prop_assert!(segments.contains(&suggestion.example.as_str()));
            let found = text::excerpt(&suggestion.example, suggestion.span.start..suggestion.span.end);
            prop_assert_eq!(found.to_lowercase().chars().next(), suggestion.source.to_lowercase().chars().next());
        }
    }
}
