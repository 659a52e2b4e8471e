//! A program's messages in JSON, YAML, Android's XML and Apple's files.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn json_keeps_its_keys_and_all_that_is_no_message() {
    check(
        Format::Json,
        "de",
        "{\r\n  // Menus\r\n  \"menu\": {\"open\": \"Open \\\"{name}\\\"\", \"icon\": \"open.png\", \"size\": 3},\r\n  \"tips\": [\"One.\\nTwo.\", \"See $t(menu.open)\"],\r\n}",
        &[
            ["Open \"{name}\"", "„{name}“ \\ \"auf\""],
            ["One.<1/> Two.", "Eins.<1/> Zwei."],
            ["See <1/>", "Siehe <1/>"],
        ],
        "{\r\n  // Menus\r\n  \"menu\": {\"open\": \"„{name}“ \\\\ \\\"auf\\\"\", \"icon\": \"open.png\", \"size\": 3},\r\n  \"tips\": [\"Eins.\\nZwei.\", \"Siehe $t(menu.open)\"],\r\n}",
    );
}

#[test]
fn descriptions_are_notes_and_a_declared_language_follows_the_target() {
    let arb = r#"{"@@locale": "en", "hi": "Hello", "@hi": {"description": "A greeting"}, "bye": {"message": "Bye", "description": "At the end"}}"#;
    check(
        Format::Json,
        "pt-BR",
        arb,
        &[["Hello", "Olá"], ["Bye", "Tchau"]],
        &arb.replace("\"en", "\"pt_BR").replace("Hello", "Olá").replace("\"Bye", "\"Tchau"),
    );
    let document = parse(arb, Format::Json, "de").unwrap();
    assert_eq!(
        [0, 1].map(|slot| document.segment_metadata[&slot].notes.join(". ")),
        ["Key: hi. A greeting", "Key: bye. At the end"]
    );
}

#[test]
fn a_plural_gets_the_forms_of_its_target() {
    let json = "{\n  \"file_one\": \"A file\",\n  \"file_other\": \"{{count}} files\",\n  \"sex_other\": \"Other\"\n}";
    check(
        Format::Json,
        "yo",
        json,
        &[["{{count}} files", "Fáìlì {{count}}"], ["Other", ""]],
        "{\n  \"file_other\": \"Fáìlì {{count}}\",\n  \"sex_other\": \"Other\"\n}",
    );
    // The Russian form for 1 serves 21 too, and so needs the number.
    let plural = ["{{count}} files", "ф"];
    let forms = ["one", "few", "many", "other"].map(|form| format!("\n  \"file_{form}\": \"ф\","));
    check(
        Format::Json,
        "ru",
        json,
        &[plural, plural, plural, plural, ["Other", ""]],
        &format!("{{{}\n  \"sex_other\": \"Other\"\n}}", forms.concat()),
    );
    check(
        Format::Json,
        "ig",
        r#"{"n": {"other": "Days", "one": "Day"}}"#,
        &[["Days", "Ụbọchị"]],
        r#"{"n": {"other": "Ụbọchị"}}"#,
    );
    let icu = parse(r#"{"n": "{n, plural, one {# day} other {# days}}"}"#, Format::Json, "ar").unwrap();
    assert_eq!(
        labelled(&icu),
        ["{n, plural, zero {# days} one {# day} two {# days} few {# days} many {# days} other {# days}}"]
    );
}

#[test]
fn yaml_keeps_its_comments_and_no_translation_changes_its_type() {
    check(
        Format::Yaml,
        "fr",
        "en:\n  # Buttons\n  agree: Yes # short\n  on: true\n  help: |\n    Ask us.\n    We answer.\n\n  long: >-\n    Two\n    lines\n  days:\n    one: '%{count} day'\n    other: \"%{count} days\"\n  list: [Red, 5]\n",
        &[
            ["Yes", "true"],
            ["Ask us.<1/> We answer.", "Oui : ça.<1/> Bien."],
            ["Two lines", "Deux"],
            ["%{count} day", "%{count} jour"],
            ["%{count} days", "%{count} de jours"],
            ["%{count} days", "%{count} jours"],
            ["Red", "a, b"],
        ],
        "fr:\n  # Buttons\n  agree: \"true\" # short\n  on: true\n  help: \"Oui : ça.\\nBien.\\n\"\n\n  long: \"Deux\"\n  days:\n    one: \"%{count} jour\"\n    many: \"%{count} de jours\"\n    other: \"%{count} jours\"\n  list: [\"a, b\", 5]\n",
    );
}

#[test]
fn android_s_strings_are_escaped_and_their_arguments_numbered() {
    let file = |body: &str| {
        format!(
            "<resources>\n  <string name=\"app\" translatable=\"false\">Notes</string>\n  <string name=\"link\">@string/app</string>\n{body}</resources>"
        )
    };
    check(
        Format::Android,
        "yo",
        &file(
            "  <string name=\"a\">Don\\'t give <b>%s</b>\n     to %d</string>\n  <plurals name=\"b\">\n    <item quantity=\"one\">A song</item>\n    <item quantity=\"other\">\"%d songs\"</item>\n  </plurals>\n",
        ),
        &[["Don't give <1>%s</1> to %d", "@%d l'a & <1>%s</1> 5%"], ["%d songs", "Orin %d"]],
        &file(
            "  <string name=\"a\">\\@%2$d l\\'a &amp; <b>%1$s</b> 5%%</string>\n  <plurals name=\"b\">\n    <item quantity=\"other\">Orin %d</item>\n  </plurals>\n",
        ),
    );
    assert_refused(
        Format::Android,
        "<project><name>A tool</name></project>",
        "its root element is <project>",
    );
}

#[test]
fn apple_s_strings_and_plurals_keep_their_keys() {
    check(
        Format::Strings,
        "de",
        "/* A title */\n\"Hello\" = \"Hello, \\\"%@\\\" \\UD83D\\UDE42\";\nbye=\"Bye\"; // done\n",
        &[["Hello, \"%@\" 🙂", "Hallo \"%@\""], ["Bye", "Ade"]],
        "/* A title */\n\"Hello\" = \"Hallo \\\"%@\\\"\";\nbye=\"Ade\"; // done\n",
    );
    assert_refused(Format::Strings, "\"a\" = \"b\";\n\"c\" = \"d\"\n", "line 2");
    let file = |sentence: &str, forms: &str| {
        format!(
            "<plist><dict><key>n</key><dict><key>NSStringLocalizedFormatKey</key><string>{sentence}</string><key>days</key><dict>\
             <key>NSStringFormatSpecTypeKey</key><string>NSStringPluralRuleType</string>{forms}</dict></dict></dict></plist>"
        )
    };
    let form = |name: &str, text: &str| format!(" <key>{name}</key><string>{text}</string>");
    check(
        Format::Stringsdict,
        "fr",
        &file("In %#@days@", &(form("one", "%d day") + &form("other", "%d days"))),
        &[
            ["In <1/>", "Dans <1/>"],
            ["%d day", "%d jour"],
            ["%d days", "%d de jours"],
            ["%d days", "%d jours"],
        ],
        &file(
            "Dans %#@days@",
            &[form("one", "%d jour"), form("many", "%d de jours"), form("other", "%d jours")].concat(),
        ),
    );
}

#[test]
fn damaged_and_deep_files_are_refused() {
    assert_refused(Format::Json, "{\n\"a\": \"b\"\n\"c\": 1}", "line 2");
    assert_refused(Format::Yaml, "a: b\nc: \"d\n", "line");
    for format in [Format::Json, Format::Yaml] {
        assert!(parse("[".repeat(100_000), format, "de").is_err());
        assert_refused(format, "[".repeat(250) + &"]".repeat(250), "levels of nesting");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn any_translation_of_a_message_comes_back(text in "[@?'\"a#-]é[ !-#&-?A-z\té\u{200C}]{0,16}ی") {
        for (format, file) in [
            (Format::Json, "{\"a\": \"Text\"}"),
            (Format::Yaml, "a: Text"),
            (Format::Android, "<resources><string name=\"a\">Text</string></resources>"),
            (Format::Strings, "\"a\" = \"Text\";"),
            (Format::Stringsdict, "<plist><dict><key>a</key><string>Text</string></dict></plist>"),
        ] {
            let output = fill(&parse(file, format, "de").unwrap(), &[TaggedText::plain(&text)]);
            prop_assert_eq!(labelled(&parse(output, format, "de").unwrap()), [text.clone()], "{}", format);
        }
    }
}
