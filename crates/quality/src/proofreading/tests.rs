use std::time::{Duration, Instant};

use rand::prelude::*;

use super::*;

fn messages(source: &str, tag: &str, translation: &str) -> String {
    let flags = proofread(source, translation, &"en".parse().unwrap(), &tag.parse().unwrap());
    flags.iter().map(Flag::to_string).collect::<Vec<_>>().join("; ")
}

/// Checks cases, of which each line has a source, a language, a translation and its messages, which bars
/// divide.
fn assert_cases(cases: &str) {
    let mut wrong = Vec::new();
    for line in cases.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let cells: Vec<&str> = line.split(" | ").collect();
        let found = messages(cells[0], cells[1], cells[2]);
        if found != cells.get(3).copied().unwrap_or_default() {
            wrong.push(format!("{line}\n    gave: {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_number_may_change_its_form() {
    assert_cases(
        "It costs 1,250.50 for 3 days. | de | Es kostet 1.250,50 für drei Tage.
        Bus 14 was late in 2019. | fa | اتوبوس ۱۴ در سال ۲۰۱۹ دیر آمد.
        About 25,000 came. | fa | حدود ۲۵ هزار نفر آمدند.
        It has 2.5 million users. | hi | इसके 25 लाख उपयोगकर्ता हैं।
        It cost $5m. | de | Es kostete 5 Millionen Dollar.
        Fifty-eight people came. | de | Es kamen 58 Leute.
        We have 75 seats. | fr | Nous avons soixante-quinze places.
        He is 26. | yo | Ó jẹ́ ọmọ ọdún mẹ́rìndínlọ́gbọ̀n.
        We meet at 5.30pm. | de | Wir treffen uns um 17:30 Uhr.
        We meet at 5.30pm. | fr | Rendez-vous à 17 h 30.
        It is a mile away. | de | Es ist 1,6 km entfernt.
        We meet at 7 p.m. today. | sw | Tunakutana saa 1 jioni leo.
        It is due on 03/12/2024. | de | Es ist am 12.03.2024 fällig.
        It is due on March 12, 2024. | de | Es ist am 12.03.2024 fällig.
        The war of 1950-53 ended. | de | Der Krieg von 1950 bis 1953 endete.
        They won 14-10. | de | Sie gewannen 14:10.
        Add ½ cup. | de | Eine halbe Tasse zugeben.
        Add 1½ cups. | de | 1,5 Tassen zugeben.
        Add ½ cup. | de | 1/2 Tasse zugeben.
        It is −5 °C. | de | Es sind minus 5 Grad Celsius.
        Use 10⁶ cells. | de | 10^6 Zellen verwenden.
        Expect 2 to 4 inches of rain. | de | Es fallen 5 bis 10 cm Regen.
        Take 1,000 mg. | fr | Prenez 1 g.
        Heat to 350 °F. | de | Auf 177 °C erhitzen.
        It has 20 m². | fr | Il fait 20 mètres carrés.
        It takes 3 days. | it | Ci vogliono tre giorni.",
    );
}

#[test]
fn a_wrong_number_is_named() {
    assert_cases(
        "Dose | de | 1.2 Dosis | numbers were added: 1.2
        Take 2 tablets. | de | Nehmen Sie Tabletten. | numbers are missing: 2
        Take 2 tablets. | de | Nehmen Sie drei Tabletten. | numbers are missing: 2
        Take two tablets. | de | Nehmen Sie 3 Tabletten. | numbers were added: 3
        Bus 14 is late. | hi | बस ४१ देर से है। | numbers are missing: 14; numbers are not in the source: ४१
        Store at −5 °C. | de | Bei 5 °C lagern. | numbers are missing: −5; numbers are not in the source: 5
        Store at 5 °C. | de | Bei -5 °C lagern. | numbers are missing: 5; numbers are not in the source: -5
        Keep below -18 °C. | de | Unter 18 °C lagern. | numbers are missing: -18; numbers are not in the source: 18
        Solve x² now. | de | Löse jetzt x. | numbers are missing: ²
        Use 10⁶ cells. | de | 106 Zellen verwenden. | numbers are missing: 10⁶; numbers are not in the source: 106
        Add ½ cup. | de | Tasse zugeben. | numbers are missing: ½
        Add ½ cup. | de | 12 Tassen zugeben. | numbers are missing: ½; numbers are not in the source: 12
        Take 1.5 ml. | de | 15 ml nehmen. | numbers are missing: 1.5; numbers are not in the source: 15
        Take 1.250 ml. | fr | Prenez 1 250 ml. | numbers are missing: 1.250; numbers are not in the source: 1 250
        Install 1.2.3 now. | de | Jetzt 1.3.2 installieren. | numbers are missing: 1.2.3; numbers are not in the source: 1.3.2
        Use A4 paper. | de | A5-Papier verwenden. | numbers are missing: 4; numbers are not in the source: 5
        It has 5 billion. | de | Es hat 5 Billionen. | numbers are missing: 5 billion; numbers are not in the source: 5 Billionen
        Hello {name}. | de | Hallo. | placeholders differ: {name}",
    );
}

#[test]
fn a_changed_unit_is_named() {
    assert_cases(
        "Take 1,000 mg. | fr | Prenez 1 000 g. | units differ: 1,000 mg → 1 000 g
        Take 1,000 mg. | es | Tome 1,000 g. | units differ: 1,000 mg → 1,000 g
        Take 5 µg. | de | 5 g nehmen. | units differ: 5 µg → 5 g
        Take 5 µg. | de | Nehmen Sie 5. | units differ: 5 µg → 5
        Take 5 µg. | de | 5 Mikrogramm nehmen.
        Take 5 mg. | fa | ۵ گرم بخورید. | units differ: 5 mg → ۵ گرم
        Give 5 mg/kg. | de | 5 mg/ml geben. | units differ: 5 mg/kg → 5 mg/ml
        Keep at 20°C. | de | Bei 20 °F lagern. | units differ: 20 °C → 20 °F
        It costs $30. | de | Es kostet 30 €. | units differ: $30 → 30 €
        It costs $30. | sw | Inagharimu dola 30.
        Wait 5 days. | de | 5 Wochen warten. | units differ: 5 days → 5 Wochen
        Mix 5 g and 5 ml. | de | 5 ml und 5 g mischen.
        It has 8 GB. | fr | Il a 8 Go.",
    );
}

#[test]
fn a_missing_sentence_is_named() {
    let source = "Welcome! Your account is ready. You can now log in. Have fun.";
    let german = ["Willkommen!", "Ihr Konto ist bereit.", "Sie können sich jetzt anmelden.", "Viel Spaß."];
    assert_eq!(messages(source, "de", &german.join(" ")), "");
    let english = ["Welcome!", "Your account is ready.", "You can now log in.", "Have fun."];
    for (index, lost) in english.iter().enumerate() {
        let found = messages(source, "de", &[&german[..index], &german[index + 1..]].concat().join(" "));
        assert!(found.starts_with("a sentence seems") && found.contains(lost), "{found}");
        assert!(found.matches('“').count() <= 3, "{found}");
    }
    assert_cases(
        "Welcome! Your account is ready. Have fun. | de | Willkommen! | a sentence seems to be missing: “Your account is ready.”, “Have fun.”
        Store in a cool, dry place. Keep away from children. | de | An einem kühlen, trockenen Ort aufbewahren. | a sentence seems to be missing: “Keep away from children.”
        It rained. We stayed at home. | de | Es regnete, und wir blieben zu Hause.
        Save the file. Close the window. | ar | احفظ الملف وأغلق النافذة.
        They met Gov. Patrick in town. | de | Sie trafen Gouverneur Patrick in der Stadt.
        ♪ La la, my love ♪ | de | La la, meine Liebe ♪ | signs are missing: ♪
        ☐ Keep it ≤ 5 ± 1 | de | Bei 5 +/- 1 halten | signs are missing: ≤, ☐",
    );
}

#[test]
fn copies_and_doublings_are_named() {
    assert_cases(
        "Save changes | de | Save changes | the translation is the same as the source: “Save changes”
        Save changes | en-GB | Save changes
        PDF | de | PDF
        5 mg | de | 5 mg
        Open the door. | de | Öffnen Sie die die Tür. | words are doubled: die die
        The woman who opens the door. | de | Die Frau, die die Tür öffnet.
        We wash. | fr | Nous nous lavons.
        Go slowly. | tr | Yavaş yavaş git.
        You and I. | tr | Sen ve ve ben. | words are doubled: ve ve
        It is very, very good. | de | Es ist sehr sehr gut.
        Open the door. | de | Öffne die  Tür. | spaces are doubled after: die
        Name  Size | de | Name  Größe",
    );
    let seriousness = |text: &str| Flag::SameAsSource { text: text.into() }.is_serious();
    assert!(seriousness("Save changes") && !seriousness("Nelson Mandela"));
}

#[test]
fn punctuation_follows_the_target_language() {
    assert_cases(
        r#"Close it. | de | Schließen Sie es | the source ends with “.”, but the translation with no mark
        Is it open? | de | Es ist offen. | the source ends with “?”, but the translation with “.”
        Close window | de | Fenster schließen. | the source ends with no mark, but the translation with “.”
        Close it. | de | Schließ es!
        <b>Close it.</b> | de | <b>Schließ es</b>.
        He left. | hi | वह चला गया।
        He left. | hi | वह चला गया. | this language writes “।” in place of “.”
        Why? | fa | چرا؟
        Why? | fa | چرا? | this language writes “؟” in place of “?”
        Why? | fr | Pourquoi ?
        Why? | fr | Pourquoi? | this language writes a space before “?”
        Why? | fr-CA | Pourquoi?
        Why? | es | Por qué? | this language writes “¿” to open what “?” closes
        Say "yes." | de | Sag „ja“.
        Say "yes." | de | Sag “ja”. | this language writes „“ in place of “”
        Say "yes." | de | Sag „ja. | brackets or quotation marks lack their partner: „
        "It is late. | de | „Es ist spät.
        Go (now). | de | Geh (jetzt. | brackets or quotation marks lack their partner: (
        Take 1,000 mg. | de | 1,000 mg nehmen. | this language writes “1 000” in place of “1,000”, which is a decimal"#,
    );
}

#[test]
fn any_text_is_read_and_agrees_with_itself() {
    let pieces: Vec<&str> = "1|05|2019|۳|५|½|⁶|⁻|₂|^|,|.|:|/|h| |\u{A0}|-|−|$|%|°|mg|m|pm|million|Go|é|ọ̀|؟|!|\"|(|)|«|{x}|<b>|\n|\u{200F}".split('|').collect();
    let languages: Vec<Language> =
        ["en", "de", "fr", "es", "fa", "sw", "hi", "it"].map(|tag| tag.parse().unwrap()).into();
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..3000 {
        let [source, other] =
            [(); 2].map(|()| (0..12).map(|_| *pieces.choose(&mut random).unwrap()).collect::<String>());
        let [from, to] = [(); 2].map(|()| languages.choose(&mut random).unwrap());
        assert!(proofread(&source, &other, from, to).iter().all(|flag| !flag.to_string().ends_with(": ")));
        let flags = numbers::check(&Side::new(&source, from), &Side::new(&source, from));
        assert_eq!(flags, [], "{source}");
    }
}

#[test]
fn a_long_text_takes_no_more_than_its_share() {
    let source: String = (0..3000).map(|index| format!("Take {index} mg now. ")).collect();
    let translation: String = (1500..4000).map(|index| format!("Nimm jetzt {index} g. ")).collect();
    let start = Instant::now();
    assert!(messages(&source, "de", &translation).contains("1500 mg → 1500 g"));
    assert!(start.elapsed() < Duration::from_secs(60));
}

#[test]
fn faults_that_change_a_dose_are_found() {
    assert_cases(
        "Give 10 mg/kg/day. | de | Geben Sie 10 mg/kg/Woche. | units differ: 10 mg/kg/day → 10 mg/kg/Woche
        Give 10 mg/kg/day. | de | Geben Sie 10 mg/kg pro Tag.
        Give 5 mg per day. | de | Geben Sie 5 mg pro Woche. | units differ: 5 mg per day → 5 mg pro Woche
        Give 5 mg a day. | de | Geben Sie täglich 5 mg.
        The weight is < 40 kg. | de | Das Gewicht ist > 40 kg. | signs are missing: <
        The weight is < 40 kg. | de | Das Gewicht liegt unter 40 kg.
        It holds 1.250 mg. | de | Es enthält 1.250 mg. | this language writes “1,250” in place of “1.250”, which is a thousand times more
        It holds 0.125 mg. | de | Es enthält 0.125 mg. | this language writes “0,125” in place of “0.125”
        Install version 2.5 now. | de | Installieren Sie jetzt Version 2.5.
        Close the lid. Do not touch it. | de | Schließen Sie den Deckel. Do not touch it. | the translation is the same as the source: “Do not touch it.”
        Oil is hot. | de | �l ist heiß. | a letter is missing in: �l",
    );
}

#[test]
fn a_reversed_number_is_named_until_marks_mend_it() {
    assert_cases(
        "Call +44 20 7946 0958 now. | fa | اکنون با +44 20 7946 0958 تماس بگیرید. | this will show in reverse order, as it lacks direction marks: +44 20 7946 0958
        +44 20 7946 0958 | he | +44 20 7946 0958 | this will show in reverse order, as it lacks direction marks: +44 20 7946 0958
        Call +44 20 7946 0958 now. | fa | اکنون با \u{200E}+44 20 7946 0958 تماس بگیرید.
        Call +44 20 7946 0958 now. | ar | اتصل بالرقم \u{2066}+44 20 7946 0958\u{2069} الآن.
        Go to https://example.org/a. | fa | بروید به \u{2066}https://example.org/a\u{2069}.\u{200F}
        Call +44 20 7946 0958 now. | de | Rufen Sie jetzt +44 20 7946 0958 an.",
    );
}

#[test]
fn what_is_typeset_has_no_finding() {
    for [source, tag, written] in [
        ["He said: \"It's 5 %, isn't it?\"", "fr", "Il a dit: \"C'est 5 %, n'est-ce pas?\""],
        ["Ready? Press \"Go\": now!", "fr-CA", "Prêt ? Appuyez sur \"Go\": maintenant !"],
        ["Open \"https://example.org/a\".", "de", "Öffnen Sie \"https://example.org/a\"."],
        ["The \"big\" one has 1.5 kg.", "de-CH", "Der \"große\" hat 1.5 kg."],
        ["Take 2.5 mg, or 1,250 g at 10:30?", "fa", "در 10:30 مقدار 2.5 mg, یا 1,250 g بخورید?"],
        [
            "Call +964 750 123 4567 for 25,000 of them.",
            "ckb",
            "بۆ 25 000 دانە پەیوەندی بە +964 750 123 4567 بکە.",
        ],
    ] {
        let set =
            text::Typography::of(&tag.parse().unwrap()).apply(source, &text::TaggedText::plain(written));
        assert_ne!(set.text, written);
        assert_eq!(messages(source, tag, &set.text), "", "{}", set.text);
    }
}

#[test]
fn a_client_s_own_marks_are_excused() {
    let french = "fr".parse().unwrap();
    let translation = "Dites \"oui\": vite!";
    let mut flags = proofread("Say \"yes\": fast!", translation, &"en".parse().unwrap(), &french);
    excuse_typography(&mut flags, &text::Typography::of(&french));
    assert_eq!(flags.len(), 1);
    excuse_typography(&mut flags, &text::Typography::of(&french).following([translation; 3]));
    assert_eq!(flags, []);
}
