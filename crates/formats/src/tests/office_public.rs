//! The public workbooks, slides, OpenDocument and InDesign files and the Trados package, with every segment changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::markdown::scrambled;
use super::*;

const TRANSLATION: &str = "Ξένο <&> \"جديد\"";

/// Takes pairs of files, and fails unless each translation is well formed and has all of its source's structure.
const VERIFIER: &str = r#"
import collections, sys, zipfile
from xml.etree import ElementTree
KEPT = 'f c row sp pic tc fld graphicFrame note frame image bookmark-start bookmark-end table-cell Br Cell Footnote TextFrame'
def structure(archive, name):
    found = collections.Counter()
    for element in ElementTree.fromstring(archive.read(name)).iter():
        tag = element.tag.split('}')[-1]
        if tag == 'c' and element.get('t') in (None, 'n'):
            found['number', ''.join(element.itertext())] += 1
        if tag in KEPT.split():
            found[tag, element.text if tag == 'f' else ''] += 1
    return found
for source, target in zip(sys.argv[1::2], sys.argv[2::2]):
    old, new = zipfile.ZipFile(source), zipfile.ZipFile(target)
    assert old.namelist() == new.namelist(), target
    for name in (name for name in old.namelist() if name.endswith('.xml') and old.read(name)):
        assert structure(old, name) == structure(new, name), (target, name)
"#;

/// Changes every segment of each file in a folder. Returns each source with its translation, if that has any text.
fn translate_all(kind: &str, folder: &Path) -> Option<Vec<[PathBuf; 2]>> {
    let Ok(files) = fs::read_dir(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/formats/okapi").join(kind),
    ) else {
        skipped("../shared/data/formats is absent");
        return None;
    };
    let mut pairs = Vec::new();
    for source in files.map(|file| file.unwrap().path()) {
        let format = Format::of(&source).unwrap();
        let to = if format == Format::Trados { "fr-CA" } else { "ar" };
        let document = parse(fs::read(&source).unwrap(), format, to).unwrap();
        let targets: Vec<_> = document
            .segments
            .iter()
            .zip(0..)
            .map(|(segment, seed)| scrambled(segment, TRANSLATION, seed))
            .collect();
        let output = fill(&document, &targets);
        let again = parse(&output, format, to).unwrap();
        if format == Format::Trados {
            assert_eq!(again.existing().values().filter(|own| own.target.text == TRANSLATION).count(), 4);
        } else {
            let left = again
                .segments
                .iter()
                .find(|segment| segment.text.contains(|letter: char| letter.is_ascii_alphabetic()));
            assert_eq!(left, None, "{}", source.display());
        }
        let target = folder.join(source.file_name().unwrap());
        fs::write(&target, output).unwrap();
        pairs.extend((!targets.is_empty()).then_some([source, target]));
    }
    assert!(!pairs.is_empty());
    Some(pairs)
}

#[test]
fn every_public_file_keeps_its_structure_and_shows_its_translation() {
    let folder = tempfile::tempdir().unwrap();
    let profile = format!("-env:UserInstallation=file://{}/profile", folder.path().display());
    for (kind, flat) in [("xlsx", "fods"), ("pptx", "fodp"), ("odt", "fodt"), ("idml", "")] {
        let Some(pairs) = translate_all(kind, folder.path()) else { return };
        match Command::new("python3").args(["-c", VERIFIER]).args(pairs.as_flattened()).output() {
            Ok(verdict) => assert!(verdict.status.success(), "{}", String::from_utf8_lossy(&verdict.stderr)),
            Err(_) => skipped("python3 is not installed"),
        }
        if flat.is_empty() {
            continue;
        }
        let mut office = Command::new("soffice");
        office.args([&profile, "--headless", "--convert-to", flat, "--outdir"]).arg(folder.path());
        if office.args(pairs.iter().map(|[_, target]| target)).output().is_err() {
            return skipped("soffice is not installed");
        }
        for [_, target] in pairs {
            let read = fs::read_to_string(target.with_extension(flat)).unwrap_or_default();
            assert!(read.contains(['Ξ', 'ج']), "LibreOffice finds no translation in {}", target.display());
        }
    }
    translate_all("sdlppx", folder.path());
}
