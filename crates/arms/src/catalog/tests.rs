use super::*;
use crate::Prompt;

const LAPTOP: Limits =
    Limits { memory_mb: 6_000, is_commercial: true, has_gpu: false, is_downloaded: &|_| false };
const OURS: [&str; 11] = ["yo", "ig", "sw", "hi", "fa", "prs", "ps", "kmr", "ckb", "ar", "tr"];

fn pools(from: &str, to: &str, limits: Limits) -> Pools {
    CATALOG.pools(&from.parse().unwrap(), &to.parse().unwrap(), limits)
}

#[test]
fn every_reference_in_the_catalog_leads_somewhere() {
    for ranking in &CATALOG.rankings {
        for id in ranking.places.iter().chain([&ranking.weak, &ranking.quick]).flatten() {
            assert!(CATALOG.find(id).is_some(), "{id}");
        }
    }
    for model in &CATALOG.models {
        assert_eq!(
            model.known_tokens.is_some(),
            model.known_tokens().is_some(),
            "{}",
            model.repository().name
        );
    }
}

#[test]
fn each_model_that_was_tuned_to_translate_is_recognised_by_its_file() {
    let is_tuned = |model: &&CatalogModel| {
        ["hy-mt", "afrislm", "index-", "translategemma", "milmmt"]
            .iter()
            .any(|start| model.id.starts_with(start))
    };
    let (tuned, others): (Vec<_>, Vec<_>) = CATALOG.models.iter().partition(is_tuned);
    assert!(tuned.iter().all(|model| Prompt::of(&[model.repository().file.unwrap()]).is_some()));
    assert!(others.iter().all(|model| Prompt::of(std::slice::from_ref(&model.repository)).is_none()));
}

#[test]
fn each_of_our_languages_has_a_pool_for_paid_work_in_both_directions() {
    for (from, to) in OURS.iter().flat_map(|&language| [("en", language), (language, "en")]) {
        assert!(CATALOG.evidence(&from.parse().unwrap(), &to.parse().unwrap()).unwrap().contains("https://"));
        for limits in [
            Limits { memory_mb: 3_000, ..LAPTOP },
            LAPTOP,
            Limits { memory_mb: 18_000, has_gpu: true, ..LAPTOP },
        ] {
            let Pools { best, quick } = pools(from, to, limits);
            let models: Vec<_> =
                best.iter().chain([&quick.unwrap()]).map(|id| CATALOG.find(id).unwrap()).collect();
            assert!((1..=3).contains(&best.len()), "{from} to {to} in {} MB", limits.memory_mb);
            assert!(models[..best.len()].iter().map(|model| model.memory_mb).sum::<u64>() < limits.memory_mb);
            assert!(models.iter().all(|model| !model.is_non_commercial && !model.is_gated));
        }
    }
}

#[test]
fn the_quick_pool_is_tens_of_megabytes_where_firefox_has_the_pair() {
    for (from, to) in
        ["ar", "fa", "hi", "tr"].iter().flat_map(|&language| [("en", language), (language, "en")])
    {
        let Pools { best, quick } = pools(from, to, LAPTOP);
        let quick = quick.unwrap();
        assert!(CATALOG.find(&quick).unwrap().download_mb < 50 && best.contains(&quick), "{from} to {to}");
    }
}

#[test]
fn the_pool_follows_the_pair_the_licence_the_machine_and_the_access() {
    let best = |from, to, limits| pools(from, to, limits).best;
    assert_eq!(best("EN-gb", "de-CH", LAPTOP), ["firefox-en-de", "opus-mt-en-de", "t5-base"]);
    assert_eq!(best("en", "yo", LAPTOP), ["afrislm-2b", "madlad-3b", "opus-mt-en-alv"]);
    assert_eq!(best("en", "yo", Limits { is_commercial: false, ..LAPTOP })[1], "nllb-1.3b");
    assert_eq!(best("en", "yo", Limits { memory_mb: 1_500, ..LAPTOP }), ["afrislm-0.8b", "opus-mt-en-alv"]);
    assert_eq!(best("en", "tr", Limits { has_gpu: true, memory_mb: 12_000, ..LAPTOP })[0], "hy-mt3-7b");
    assert_eq!(best("en", "hi", Limits { is_downloaded: &|_| true, ..LAPTOP })[1], "indictrans2-en-indic");
    assert!(best("en", "tlh", LAPTOP).is_empty());
}

#[test]
fn a_pair_that_no_model_covers_goes_through_english() {
    assert_eq!(pools("rw", "ckb", LAPTOP).best, ["afrislm-2b+hy-mt3-1.8b"]);
    let small = pools("fa", "tr", Limits { memory_mb: 400, ..LAPTOP });
    assert_eq!(small.quick.unwrap(), "firefox-fa-en+firefox-en-tr");
    assert_eq!(pools("tlh", "tr", LAPTOP), Pools::default());
}

#[test]
fn a_regional_variant_gets_the_models_of_its_language() {
    for [variant, language] in [
        ["fr-CA", "fr"],
        ["de-CH", "de"],
        ["pt-BR", "pt"],
        ["pt-PT", "pt"],
        ["es-419", "es"],
        ["fa-AF", "prs"],
        ["ar-EG", "ar"],
        ["sw-KE", "sw"],
    ] {
        assert!(!pools("en-GB", variant, LAPTOP).best.is_empty(), "{variant}");
        assert_eq!(pools("en-GB", variant, LAPTOP), pools("en", language, LAPTOP));
    }
}
