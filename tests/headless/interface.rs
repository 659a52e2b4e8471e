//! Tarjuman translates the text of its own window.

use std::collections::BTreeMap;

use crate::support::Sandbox;

const PLURAL: &str = "{n, plural, one {# term} other {# terms}}";
const WITH_NAME: &str = "Translation of segment {number}";

fn messages(sandbox: &Sandbox, name: &str) -> BTreeMap<String, String> {
    serde_json::from_slice(&sandbox.read(name)).unwrap()
}

#[test]
fn the_saved_messages_pass_through_a_translation_with_their_keys_and_the_new_plural_forms() {
    let sandbox = Sandbox::quick_with_t5();
    sandbox.output(args!["interface", "save", "all.json"]);
    let mut english = messages(&sandbox, "all.json");
    english.retain(|message, _| [PLURAL, WITH_NAME].contains(&message.as_str()));
    sandbox.write("en.json", serde_json::to_vec(&english).unwrap());
    sandbox.output(args![
        "translate", "en.json", "--from", "en", "--to", "ro", "--arm", "t5-small", "-o", "ro.json"
    ]);
    let translated = messages(&sandbox, "ro.json");
    assert!(translated[PLURAL].contains("few {"), "{translated:?}");
    assert!(
        translated[WITH_NAME].contains("{number}") && translated[WITH_NAME] != WITH_NAME,
        "{translated:?}"
    );

    sandbox.output(args!["interface", "use", "ro", "ro.json"]);
    assert_eq!(sandbox.output(args!["interface", "which"]), "ro\n");
    sandbox.output(args!["interface", "english"]);
    assert_eq!(sandbox.output(args!["interface", "which"]), "en\n");
}

#[test]
fn a_file_that_is_no_translation_is_refused_and_the_language_stays() {
    let sandbox = Sandbox::offline();
    sandbox.write("de.json", r#"{"Find": "Suchen"}"#).output(args!["interface", "use", "de", "de.json"]);
    sandbox.write("cut.json", r#"{"Find": "#).write("other.json", r#"{"greeting": "Bonjour"}"#);
    sandbox.fails(args!["interface", "use", "fr", "cut.json"], &["cut.json is not a file of", "line 1"]);
    sandbox.fails(args!["interface", "use", "fr", "other.json"], &["translates none"]);
    sandbox.fails(args!["interface", "use", "fr", "missing.json"], &["missing.json"]);
    sandbox.fails(args!["interface", "save", "en.docx"], &[".json"]);
    assert_eq!(sandbox.output(args!["interface", "which"]), "de\n");
}
