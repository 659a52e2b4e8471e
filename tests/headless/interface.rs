//! Tarjuman translates the text of its own window.

use std::collections::BTreeMap;

use crate::support::Sandbox;

const PLURAL: &str = "{n, plural, one {# term} other {# terms}}";

fn messages(sandbox: &Sandbox, name: &str) -> BTreeMap<String, String> {
    serde_json::from_slice(&sandbox.read(name)).unwrap()
}

#[test]
fn the_saved_messages_pass_through_a_translation_with_their_keys_and_the_new_plural_forms() {
    let sandbox = Sandbox::quick();
    sandbox.output(args!["interface", "save", "en.json"]);
    sandbox.output(args![
        "translate", "en.json", "--from", "en", "--to", "ar", "--arm", "copy", "-o", "ar.json"
    ]);
    let translated = messages(&sandbox, "ar.json");
    assert!(translated.keys().eq(messages(&sandbox, "en.json").keys()));
    assert!(translated[PLURAL].contains("few {"), "{}", translated[PLURAL]);

    sandbox.output(args!["interface", "use", "ar", "ar.json"]);
    assert_eq!(sandbox.output(args!["interface", "which"]), "ar\n");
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
