use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn usual(tag: &str) -> Typography {
    Typography::of(&tag.parse().unwrap())
}

/// Sets a text with tags' labels. In the result, a tilde stands for a no-break space.
fn set(typography: &Typography, text: &str) -> String {
    typography.apply("", &TaggedText::sketch(text)).to_markup().replace('\u{A0}', "~")
}

#[test]
fn each_language_and_region_gets_its_own_marks() {
    for [tag, written, expected] in [
        ["fr", r#"Il dit: "C'est l'heure !" Vraiment?!"#, "Il dit~: «~C’est l’heure~!~» Vraiment~?!"],
        ["fr", r#"L'"option" et " l'autre ", à 5 %."#, "L’«~option~» et «~l’autre~», à 5~%."],
        ["fr", r#"« Dis "non" », dit-il; c'est 'ça'."#, "«~Dis “non”~», dit-il~; c’est «~ça~»."],
        ["fr-CA", r#"Note: "Oui" ; prêt ?"#, "Note~: «~Oui~»; prêt?"],
        ["fr", r#""Il pleut."#, "«~Il pleut."],
        ["de", r#"Er sagt: "Geht's 'so'?" und „ja"."#, "Er sagt: „Geht’s ‚so‘?“ und „ja“."],
        ["fr", "« Il pleut, dit-il, « fort ».", "«~Il pleut, dit-il, «~fort~»."],
        ["de-CH", "Die „große“ Straße", "Die «grosse» Strasse"],
        ["ro", r#"Spune "da"."#, "Spune „da”."],
        ["pt-BR", r#"Diga "sim"."#, "Diga “sim”."],
        ["pt-PT", r#"Diga "sim"."#, "Diga «sim»."],
        ["fa", r#"ساعت 10:30, "اتاق 12", خوب?"#, "ساعت ۱۰:۳۰، «اتاق ۱۲»، خوب؟"],
        ["fa-AF", "در ٢٠ روز 3.5 درصد", "در ۲۰ روز ۳.۵ درصد"],
        ["ckb", "ساڵی 2019", "ساڵی ٢٠١٩"],
        ["ar", "في 2019", "في 2019"],
        ["fa", "با +44 20 7946 0958 تماس", "با \u{200E}+۴۴ ۲۰ ۷۹۴۶ ۰۹۵۸ تماس"],
        ["fr", r#"<1>Note:</1> "<2>l'eau</2>" <3>ici</3>!"#, "<1>Note~:</1> «~<2>l’eau</2>~» <3>ici</3>~!"],
    ] {
        assert_eq!(set(&usual(tag), written), expected);
    }
}

#[test]
fn a_pair_around_a_quotation_takes_in_the_new_marks() {
    let source = TaggedText::sketch(r#"Click <1>"Save"</1> now"#);
    let translation = "Sur «\u{A0}Garder\u{A0}» ici".to_owned();
    let placed = source.place_tags(translation, &[], &|_| vec![-1.0, -1.0, 1.0, -1.0, -1.0]);
    assert_eq!(placed.to_markup(), "Sur <1>«\u{A0}Garder\u{A0}»</1> ici");
}

#[test]
fn code_times_and_inches_stay() {
    for [tag, text] in [
        ["fr", "À 10:30, voir https://example.org/a?b=c et std::io :)"],
        ["fr", r#"Un écran de 24" et un disque de 3,5"x2", à 5'10"."#],
        ["fr", r#"Mettez name="a b"; puis print('c')"#],
        ["fr", r#"Lancez `echo "l'a": b?` ou <a title="c'est">"#],
        ["fr", "Il n''y a pas de {0}"],
        ["fr", "Oui&nbsp;!"],
        ["de", r#"Ein "5" Zoll" Teil, Klaus' Haus"#],
        ["sw", "Ng'ombe"],
        ["ja", r#""x" 12"#],
        ["fa", "کاغذ A4 در Windows 10 نسخه 2.0.1 با %1 و {0} و %2$s در www.example.org/12"],
    ] {
        assert_eq!(set(&usual(tag), text), text);
    }
    let escaped = TaggedText::plain("L'accolade '{' seule");
    assert_eq!(usual("fr").apply("The brace '{' alone", &escaped), escaped);
}

#[test]
fn a_message_keeps_its_syntax_and_its_values() {
    let software = |tag: &str| Typography::of_software(&tag.parse().unwrap());
    assert_eq!(
        set(&software("fr"), r#"{n, plural, one {Ouvrir "{a}"?} other {L'option 'x': #}}"#),
        "{n, plural, one {Ouvrir «~{a}~»~?} other {L'option 'x'~: #}}"
    );
    assert_eq!(set(&software("fa"), "عدد 0 را بنویسید"), "عدد 0 را بنویسید");
}

#[test]
fn a_clear_habit_of_the_client_goes_first() {
    let written = r#"L'eau: "oui"?"#;
    let theirs = r#"C'est ainsi : "non"."#;
    assert_eq!(set(&usual("fr").following([theirs; 3]), written), r#"L'eau : "oui" ?"#);
    let usual_french = set(&usual("fr"), written);
    assert_eq!(set(&usual("fr").following([theirs; 2]), written), usual_french);
    assert_eq!(
        set(&usual("fr").following([theirs, "C’est\u{A0}: «\u{A0}a\u{A0}»"].repeat(3)), written),
        usual_french
    );
    assert_eq!(set(&usual("de").following(["Die »Datei« fehlt"; 3]), r#"Ein "Wort""#), "Ein »Wort«");
    assert_eq!(set(&usual("fa").following(["در 12 روز"; 3]), "در ۵ یا 6 روز"), "در 5 یا 6 روز");
    assert_eq!(set(&usual("fa").following(["کاغذ A4"; 3]), "در 6 روز"), "در ۶ روز");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1500, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn words_placeholders_and_tags_survive(
        text in "(mot|é|کتاب|12|[\"'«»“”„:;!?.() ]| | \"| %s | \\{a\\} | https://x\\.org/1\\?a |\n){0,14}",
        place in any::<prop::sample::Index>(),
        tag in "fr|fr-CA|de|de-CH|en|fa|ckb",
    ) {
        let mut tagged = TaggedText::sketch("<1/>");
        tagged.tags[0].at = place.index(text.chars().count() + 1);
        tagged.text = text;
        let set = usual(&tag).apply("", &tagged);
        prop_assert_eq!(set.check_tags(), Ok(()));
        let letters = |text: &TaggedText| -> String {
            let markup = text.to_markup().replace("<1/>", "X");
            let kept = markup.chars().filter(|letter| letter.is_alphanumeric() || *letter == '\n');
            kept.map(|letter| if letter.is_numeric() { crate::ascii_digit(letter) } else { letter }).collect()
        };
        prop_assert_eq!(letters(&set), letters(&tagged));
        prop_assert_eq!(crate::differing_placeholders(&tagged.text, &set.text), [""; 0]);
    }
}
