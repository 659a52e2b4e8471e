//! Files that declare another language than the target.

use super::*;

/// Checks that the file's German is left out with a warning, and returns its export into French.
#[track_caller]
fn into_french(file: &str, format: Format, translations: &[&str]) -> String {
    let document = parse(file, format, "fr").unwrap();
    assert_eq!(document.existing().len(), 0);
    let [warning] = &document.warnings[..] else { panic!("{:?}", document.warnings) };
    assert!(
        warning.contains("into German") && warning.contains("left out; the output declares French"),
        "{warning}"
    );
    String::from_utf8(translate(&document, translations, false)).unwrap()
}

#[test]
fn xliff_1_keeps_no_target_or_state_of_another_language() {
    let file = r#"<xliff version="1.2"><file target-language="de-DE"><body>
<trans-unit id="1" approved="yes"><source>Open</source>
  <target state="final">Öffnen</target>
  <alt-trans><target>Aufmachen</target></alt-trans></trans-unit>
<trans-unit id="2" approved="yes"><source>OK</source><target state="signed-off">OK</target></trans-unit>
<trans-unit id="3" translate="no"><source>Close</source><target state="final">Schließen</target></trans-unit>
<trans-unit id="4"><source><x id="1"/></source><target>Bild</target></trans-unit>
<trans-unit id="5"><source>Go.</source><seg-source><mrk mtype="seg" mid="1">Go.</mrk></seg-source><target><mrk mtype="seg" mid="1">Los.</mrk></target><sdl:seg-defs><sdl:seg id="1" conf="ApprovedSignOff" origin="tm" percent="100" locked="true"/></sdl:seg-defs></trans-unit>
</body></file></xliff>"#;
    let expected = r#"<xliff version="1.2"><file target-language="fr"><body>
<trans-unit id="1"><source>Open</source><target state="needs-review-translation">Ouvrir</target></trans-unit>
<trans-unit id="2"><source>OK</source></trans-unit>
<trans-unit id="3" translate="no"><source>Close</source></trans-unit>
<trans-unit id="4"><source><x id="1"/></source></trans-unit>
<trans-unit id="5"><source>Go.</source><seg-source><mrk mtype="seg" mid="1">Go.</mrk></seg-source><sdl:seg-defs><sdl:seg id="1" locked="true"/></sdl:seg-defs></trans-unit>
</body></file></xliff>"#;
    assert_eq!(into_french(file, Format::Xliff, &["Ouvrir", "", "", ""]), expected);
}

#[test]
fn each_file_and_each_target_may_name_its_language() {
    let file = |language: &str, target: &str| {
        format!(
            "<file{language}><body><trans-unit id=\"1\"><source>Open</source>{target}</trans-unit></body></file>"
        )
    };
    let french = file(" target-language=\"fr\"", "<target>Ouvrir</target>");
    let mixed = format!("<xliff>{french}{}</xliff>", file("", "<target xml:lang=\"de\">Öffnen</target>"));
    let written = translate(&parse(mixed, Format::Xliff, "fr").unwrap(), &["", ""], false);
    let expected = format!("<xliff>{french}{}</xliff>", file(" target-language=\"fr\"", ""));
    assert_eq!(String::from_utf8(written).unwrap(), expected);
}

#[test]
fn xliff_2_keeps_no_target_or_state_of_another_language() {
    let file = r#"<xliff version="2.0" trgLang="de"><file id="f"><unit id="1">
<mtc:matches><mtc:match><source>Open</source><target>Offen</target></mtc:match></mtc:matches>
<segment state="final"><source>Open</source><target>Öffnen</target></segment>
<segment state="reviewed" subState="a:b"><source>Close</source><target>Schließen</target></segment></unit></file></xliff>"#;
    let expected = r#"<xliff version="2.0" trgLang="fr"><file id="f"><unit id="1">
<segment state="translated"><source>Open</source><target>Ouvrir</target></segment>
<segment><source>Close</source></segment></unit></file></xliff>"#;
    assert_eq!(into_french(file, Format::Xliff, &["Ouvrir", ""]), expected);
}

fn po(language: &str, rule: &str) -> String {
    format!(
        "msgid \"\"\nmsgstr \"\"\n\"Project-Id-Version: shop\\n\"\n\"Language: {language}\\n\"\n\"Plural-Forms: nplurals=2; plural={rule};\\n\"\n\n\
         msgid \"Open\"\nmsgstr \"Öffnen\"\n\n#, fuzzy\n#~ msgid \"Old\"\n#~ msgstr \"Alt\"\n\n\
         #, fuzzy, c-format\nmsgid \"%d day\"\nmsgid_plural \"%d days\"\nmsgstr[0] \"%d Tag\"\nmsgstr[1] \"%d Tage\"\n"
    )
}

#[test]
fn a_po_file_of_another_language_gets_the_new_header_and_forms() {
    for language in ["de", "de_DE.UTF-8", "de_DE@euro"] {
        let written = into_french(&po(language, "(n != 1)"), Format::Po, &["Ouvrir", "", ""]);
        let (header, entries) = written.split_once("\n\n").unwrap();
        assert!(
            ["shop", "\"Language: fr\\n", "plural=(n > 1)"].iter().all(|part| header.contains(part)),
            "{header}"
        );
        assert_eq!(
            entries,
            "#, fuzzy\nmsgid \"Open\"\nmsgstr \"Ouvrir\"\n\n#, c-format\nmsgid \"%d day\"\nmsgid_plural \"%d days\"\nmsgstr[0] \"\"\nmsgstr[1] \"\"\n"
        );
    }
    assert_eq!(parse(po("de", "(n != 1)"), Format::Po, "ar").unwrap().segments.len(), 1 + 6);
}

#[test]
fn another_region_is_declared_and_its_translations_stay() {
    let export = |language, to| {
        let document = parse(po(language, "(n > 1)"), Format::Po, to).unwrap();
        (String::from_utf8(translate(&document, &["", "", ""], false)).unwrap(), document.warnings)
    };
    let (written, warnings) = export("pt_BR", "pt-PT");
    assert!(
        ["Language: pt_PT\\n", "plural=(n != 1)", "Öffnen"].iter().all(|part| written.contains(part)),
        "{written}"
    );
    assert!(warnings[0].contains("(pt-BR), which are kept"), "{warnings:?}");
    let (written, warnings) = export("pt_BR", "pt");
    assert!(written.contains("Language: pt_BR\\n") && written.contains("(n > 1)") && warnings.is_empty());
    assert_eq!(parse(po("sr@latin", "0"), Format::Po, "sr-Latn").unwrap().existing().len(), 3);
    assert_eq!(parse(po("sr@latin", "0"), Format::Po, "sr-Cyrl").unwrap().existing().len(), 0);
}

#[test]
fn html_and_webvtt_declare_the_target() {
    let page = |tag: &str, text: &str| {
        format!(
            "<html lang=\"{tag}\"><meta charset=utf-8><meta http-equiv=\"Content-Language\" content=\"{tag}\"><p lang=\"{tag}\">{text}</p><p lang=\"en\" translate=\"no\">Acme</p>"
        )
    };
    check(Format::Html, "fr", &page("en-GB", "Open"), &[["Open", "Ouvrir"]], &page("fr", "Ouvrir"));
    let track = |tag: &str, text: &str| {
        format!("WEBVTT\nKind: captions\nLanguage: {tag}\n\n00:01.000 --> 00:02.000\n{text}\n")
    };
    check(Format::Vtt, "fr", &track("en", "Open"), &[["Open", "Ouvrir"]], &track("fr", "Ouvrir"));
}

#[test]
fn a_target_column_that_is_named_after_another_language_is_refused() {
    let read = |name: &str, columns: [&str; 2], to: &str| {
        let columns =
            Columns { sources: vec![columns[0].into()], target: Some(columns[1].into()), sheets: Vec::new() };
        let reading = ReadSettings {
            to: to.parse().ok(),
            columns,
            ..ReadSettings::new(Format::Csv, &"en".parse().unwrap())
        };
        Document::parse(format!("en,{name}\nOpen,").as_bytes(), &reading)
    };
    for name in ["de", "DE-ch", "German", "text_de", "Target (German)"] {
        for columns in [["en", name], ["1", "2"]] {
            let message = read(name, columns, "fr").unwrap_err().to_string();
            assert!(message.contains(name) && message.contains("German"), "{message}");
        }
    }
    assert!(read("pt-BR", ["en", "pt-BR"], "pt-PT").is_err());
    for name in ["fr", "fr-CA", "French", "en_fr", "English to French", "target", "MT", "to", "new", "Label"]
    {
        assert!(read(name, ["en", name], "fr").is_ok(), "{name}");
    }
}
