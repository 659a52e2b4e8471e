//! What identifies a unit across versions of its file.

use super::*;

fn ids(document: &Document) -> Vec<&str> {
    (0..document.segments.len())
        .map(|slot| document.segment_metadata.get(&slot).map_or("", |metadata| &metadata.id))
        .collect()
}

#[test]
fn an_xliff_1_unit_has_its_resname_or_id_and_its_file_among_several() {
    let file = "<file original=\"menu.rc\"><body>\
        <trans-unit id=\"1\" resname=\"verb\"><source>Open</source></trans-unit>\
        <trans-unit id=\"adj\" resname=\"\"><source>Open</source></trans-unit>\
        <trans-unit id=\"3\"><source>One. Two.</source><seg-source><mrk mtype=\"seg\" mid=\"7\">One.</mrk> <mrk mtype=\"seg\" mid=\"8\">Two.</mrk></seg-source></trans-unit>\
        <trans-unit id=\"4\"><source>Three.</source><seg-source><mrk mtype=\"seg\" mid=\"9\">Three.</mrk></seg-source></trans-unit>\
        <trans-unit><source>Nameless</source></trans-unit></body></file>";
    let read =
        |files: &str| parse(format!("<xliff version=\"1.2\">{files}</xliff>"), Format::Xliff, "de").unwrap();
    assert_eq!(ids(&read(file)), ["verb", "adj", "3#7", "3#8", "4", ""]);
    let two = read(&(file.to_owned() + &file.replace("menu.rc", "help.rc")));
    assert_eq!([0, 2, 5, 6].map(|slot| ids(&two)[slot]), ["menu.rc/verb", "menu.rc/3#7", "", "help.rc/verb"]);
}

#[test]
fn an_xliff_2_unit_has_its_name_or_id() {
    let file = "<file id=\"f1\"><unit id=\"1\" name=\"verb\"><segment id=\"s\"><source>Open</source></segment></unit>\
        <unit id=\"2\"><segment id=\"a\"><source>One.</source></segment><ignorable><source> </source></ignorable>\
        <segment><source>Two.</source></segment></unit></file>";
    let read =
        |files: &str| parse(format!("<xliff version=\"2.0\">{files}</xliff>"), Format::Xliff, "de").unwrap();
    assert_eq!(ids(&read(file)), ["verb", "2#a", "2#2"]);
    assert_eq!(ids(&read(&(file.to_owned() + &file.replace("f1", "f2"))))[2..4], ["f1/2#2", "f2/verb"]);
}

#[test]
fn a_cell_has_the_key_of_its_row() {
    let cases: [(&str, &[&str], &[&str]); 6] = [
        ("Name,String_ID,en,de\nx,verb,Open,\ny,,Open,", &[], &["verb", ""]),
        ("key,title,body\na,Open,One. Two.", &["title", "body"], &["a#title", "a#body", "a#body"]),
        ("name,text\nverb,Open", &["text"], &["verb"]),
        ("name,text\nChair,Soft", &["name", "text"], &["", ""]),
        ("id,text\n7,Open", &["2"], &["id", "7"]),
        ("en,de\nOpen,", &[], &[""]),
    ];
    for (file, sources, expected) in cases {
        let columns = Columns {
            sources: sources.iter().map(ToString::to_string).collect(),
            target: None,
            sheets: Vec::new(),
        };
        let reading = ReadSettings {
            to: "de".parse().ok(),
            columns,
            ..ReadSettings::new(Format::Csv, &"en".parse().unwrap())
        };
        assert_eq!(ids(&Document::parse(file.as_bytes(), &reading).unwrap()), expected, "{file}");
    }
}
