//! The strings of PO files: their escapes, their newlines and their directives.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// What is written after `msgstr` for a translation.
fn message(flag: &str, id: &str, typed: &str) -> String {
    let document = parse(format!("#, {flag}\nmsgid \"{id}\"\nmsgstr \"\"\n"), Format::Po, "").unwrap();
    let written = String::from_utf8(translate(&document, &[typed], true)).unwrap();
    written.split_once("msgstr ").unwrap().1.replace("\"\n\"", "").trim_end()[1..]
        .strip_suffix('"')
        .unwrap()
        .into()
}

#[test]
fn numeric_escapes_are_read_and_terminal_codes_are_tags() {
    let file = "msgid \"\\033[1m\\x1b[31mNo\\033[0m \\302\"\n\"\\251 \\xC3\\xA9\\a\" \"!\"\nmsgstr \"\"\n";
    assert_eq!(labelled(&parse(file, Format::Po, "de").unwrap()), ["<1>No</1> © é<2/>!"]);
    assert_eq!(message("x", r"\033[1mNo\033[m go\a", "Geh <1>1</1>"), r"Geh \033[1m1\033[m\a");
}

#[test]
fn a_string_may_begin_on_the_line_after_its_keyword() {
    let file = "msgid\n\"Day\"\nmsgid_plural\n\n\"Days\"\nmsgstr[0]\n\"Tag\"\nmsgstr [1]\n  \"Ta\"\n\"ge\"\n";
    let document = parse(file, Format::Po, "").unwrap();
    assert_eq!(document.existing().values().map(|own| &own.target.text).collect::<Vec<_>>(), ["Tag", "Tage"]);
    assert_eq!(translate(&document, &["", ""], false), file.as_bytes());
    assert_refused(Format::Po, "msgid \"Day\"\nmsgstr\n", "line 2");
}

#[test]
fn directives_keep_their_arguments_and_stray_signs_are_doubled() {
    for [flag, id, typed, expected] in [
        ["c-format", "%zu in %.*s: %m", "%m: %.*s hat %zu", "%m: %3$.*2$s hat %1$zu"],
        ["c-format", "%s has %<PRIu64>", "%<PRIu64> in %s", "%2$<PRIu64> in %1$s"],
        ["c-format", "%s has %d", "%2$d in %1$s", "%2$d in %1$s"],
        ["c-format", "%d percent", "%d % der 5%igen, 1%% 2%", "%d %% der 5%%igen, 1%% 2%%"],
        ["c-format", "One file", "%d Datei", "%d Datei"],
        ["python-format", "%(a)s has %(b)d", "%(b)d in %(a)s", "%(b)d in %(a)s"],
        ["python-format", "%s has %d", "%d, %s", "%s, %d"],
        ["no-c-format", "5 percent", "5 % der", "5 % der"],
    ] {
        assert_eq!(message(flag, id, typed), expected);
    }
}

#[test]
fn a_form_that_serves_21_translates_the_text_with_the_number() {
    let file = "msgid \"One file\"\nmsgid_plural \"%d files\"\nmsgstr[0] \"\"\n";
    assert_eq!(labelled(&parse(file, Format::Po, "ru").unwrap()), ["%d files"; 3]);
    assert_eq!(labelled(&parse(file, Format::Po, "de").unwrap()), ["One file", "%d files"]);
}

#[test]
fn a_message_that_an_older_release_stored_is_read() {
    let stored: po::Message = serde_json::from_str(r#"{"keyword": "msgstr", "line_ending": "\n"}"#).unwrap();
    assert_eq!(stored.write(&[inline::Inline::Text("5 %".into())]), "msgstr \"5 %\"");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_an_arm_returns_newlines_and_codes_are_as_in_the_source(
        typed in r#"\n?(</?1>|<2/>|["\\\t\n é7]|\x01){0,8}x\n?"#,
        begins: bool,
        ends: bool,
    ) {
        let newline = |is_there| if is_there { "\\n" } else { "" };
        let id = format!("{}A \\033[1mb\\033[0m\\a c{}", newline(begins), newline(ends));
        let written = message("c-format", &id, &typed);
        prop_assert_eq!((written.starts_with("\\n"), written.ends_with("\\n")), (begins, ends));
        prop_assert!(written.matches("\\a").count() == 1 && written.find("[1m") <= written.find("[0m"), "{}", written);
        let again = format!("msgid \"a\"\nmsgstr \"{written}\"\n");
        prop_assert!(!written.contains(char::is_control) && parse(again, Format::Po, "").is_ok(), "{}", written);
    }
}
