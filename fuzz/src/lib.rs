//! Feeds bytes to a parser, and uses what it gives. An error is a right answer; a panic or a hang is not.

#![allow(clippy::unwrap_used)]

use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::LazyLock;

use formats::{Document, Filling, Format, ListFormat, ReadSettings, Table};
use nn::{AdapterCard, Backend, Device, Generator, ModelFiles, Precision, SentencePiece};
use text::{AnyCharacter, Language, Layout, Prepared, Protected, TaggedText};
use zip::write::SimpleFileOptions;

static FROM: LazyLock<Language> = LazyLock::new(|| "en".parse().unwrap());
static TO: LazyLock<Language> = LazyLock::new(|| "fa".parse().unwrap());

pub fn feed(parser: &str, bytes: &[u8]) {
    match parser {
        "docx" => document(Format::Docx, &as_office_file("word", bytes)),
        "xlsx" => workbook(&as_office_file("spreadsheetml", bytes)),
        "pptx" => document(Format::Pptx, &as_office_file("presentationml", bytes)),
        "odt" => document(Format::Odt, &as_archive(&[("content.xml", bytes)])),
        "idml" => document(
            Format::Idml,
            &as_archive(&[("designmap.xml", b"<Document/>"), ("Stories/a.xml", bytes)]),
        ),
        "trados" => {
            document(Format::Trados, &as_archive(&[("a.sdlproj", bytes), ("fa/a.sdlxliff", b"<xliff/>")]))
        }
        "review" => review(bytes),
        "memory" => memory(bytes),
        "glossary" => glossary(bytes),
        "table" => table(bytes),
        "sentence" => sentence(&String::from_utf8_lossy(bytes)),
        "gguf" => model(None, "model.gguf", bytes),
        "pytorch" => model(Some("marian"), "pytorch_model.bin", bytes),
        "safetensors" => model(Some("mbart"), "model.safetensors", bytes),
        "sentencepiece" => pieces(bytes),
        format => document(format.parse().expect("a parser's name"), bytes),
    }
}

/// Random bytes would never get past a zip file's checksums.
fn as_archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in files {
        archive.start_file(*name, stored).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A file of some `kind` whose main part, shared strings, sheet and table are all `body`.
fn as_office_file(kind: &str, body: &[u8]) -> Vec<u8> {
    let types = format!(
        r#"<Types><Override PartName="/a.xml" ContentType="{kind}.main+xml"/><Override PartName="/table.xml" ContentType=".table+xml"/></Types>"#
    );
    let links = ["worksheet", "sharedStrings", "table"]
        .map(|kind| format!(r#"<Relationship Id="{kind}" Type="{kind}" Target="{kind}.xml"/>"#));
    let links = format!("<Relationships>{}</Relationships>", links.concat());
    as_archive(&[
        ("[Content_Types].xml", types.as_bytes()),
        ("_rels/a.xml.rels", links.as_bytes()),
        ("_rels/worksheet.xml.rels", links.as_bytes()),
        ("a.xml", body),
        ("worksheet.xml", body),
        ("sharedStrings.xml", body),
        ("table.xml", body),
    ])
}

fn workbook(bytes: &[u8]) {
    document(Format::Xlsx, bytes);
    table(bytes);
}

fn review(bytes: &[u8]) {
    formats::read_review(bytes).ok();
    formats::read_review(&as_archive(&[("word/document.xml", bytes), ("word/comments.xml", bytes)])[..]).ok();
}

/// What can be read must also be exported.
fn document(format: Format, bytes: &[u8]) {
    let reading = ReadSettings { to: Some(TO.clone()), ..ReadSettings::new(format, &FROM) };
    let Ok(document) = Document::parse(bytes, &reading) else { return };
    let translate = |source: &TaggedText| {
        source.check_tags().unwrap();
        source.carry_tags_to(source.text.chars().rev().collect())
    };
    let targets: Vec<TaggedText> = document.segments.iter().map(translate).collect();
    let fillings = document.segments.iter().enumerate().map(|(slot, source)| Filling {
        slot,
        spacing: "",
        source,
        target: (slot % 3 != 2).then_some(&targets[slot]),
        is_confirmed: slot % 2 == 0,
    });
    document.skeleton.fill(&fillings.collect::<Vec<_>>()).unwrap();
}

fn memory(bytes: &[u8]) {
    if let Ok(read) = formats::read_memory(bytes, ListFormat::Xml, &FROM, &"fr".parse().unwrap()) {
        formats::write_memory(&read.entries, ListFormat::Xml, &FROM, &TO);
    }
}

fn glossary(bytes: &[u8]) {
    if let Ok(read) = formats::read_glossary(bytes, ListFormat::Xml, &FROM, &"hu".parse().unwrap()) {
        formats::write_glossary(&read.entries, ListFormat::Xml, &FROM, &TO);
    }
}

fn table(bytes: &[u8]) {
    formats::read_notes(bytes).ok();
    formats::read_labels(bytes, "someone").ok();
    formats::read_glossary(bytes, ListFormat::Csv, &FROM, &TO).ok();
    Table::read(bytes, &["source"]).and_then(|table| table.numbers("score")).ok();
}

/// The first line is a source, and the rest what a model made of it.
fn sentence(lines: &str) {
    let (source, output) = lines.split_once('\n').unwrap_or((lines, ""));
    source.parse::<Language>().ok();
    for language in [&*FROM, &*TO] {
        assert!(text::sentences(lines, language).into_iter().all(|range| lines.get(range).is_some()));
    }
    let protected = Protected::new(source);
    protected.restore(output);
    protected.hide(output);
    text::changed_numbers(source, output);
    let layout = Layout::new(lines, &FROM);
    let restore = |sentence| Prepared::new(sentence, &FROM, &AnyCharacter).restore(output, &TO).text;
    layout.fill(layout.sentences().map(restore).collect::<Vec<_>>().iter().map(String::as_str));
    quality::proofread(source, output, &FROM, &TO);
    let tagged = TaggedText::sketch(source);
    text::tidy_persian(&TaggedText::from_labelled(output, &tagged.tags));
}

/// Beside the config of a family's random checkpoint.
fn model(family: Option<&str>, name: &str, bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    if let Some(family) = family {
        let models = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/models");
        std::fs::copy(models.join(family).join("config.json"), folder.path().join("config.json")).unwrap();
    }
    std::fs::write(folder.path().join(name), bytes).unwrap();
    AdapterCard::read(&folder.path().join(name)).ok();
    let Ok(files) = ModelFiles::open(folder.path()) else { return };
    let backend = Backend::new(Device::Cpu, Some(Precision::F32)).unwrap();
    files.loaded_bytes(&backend).ok();
    Generator::load(&files, &backend, &|| true).ok();
}

fn pieces(bytes: &[u8]) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    SentencePiece::read(file.path()).map(|model| model.split("Ọ̀rẹ́ mi  ﬁrst ۱۲ 字.")).ok();
}

#[test]
fn what_the_fuzzer_found_no_longer_panics() {
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for parser in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("found")) {
        for input in entries(&parser) {
            println!("{}", input.display());
            feed(parser.file_name().unwrap().to_str().unwrap(), &std::fs::read(input).unwrap());
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn every_seed_and_its_beginnings_are_read_without_a_panic() {
    for seed in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds")).unwrap() {
        let path = seed.unwrap().path();
        let bytes = std::fs::read(&path).unwrap();
        for end in (0..=bytes.len()).rev().step_by(37) {
            feed(path.file_name().unwrap().to_str().unwrap(), &bytes[..end]);
        }
    }
}
