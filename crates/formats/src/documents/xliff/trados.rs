//! Trados packages. A project package is read for one of its languages, and written as a return package.

use std::collections::HashSet;

use text::Language;

use super::{Builder, XliffWriter};
use crate::archive::{self, Archive};
use crate::builder::Parsed;
use crate::declared;
use crate::document_format::{Container, DocumentFormat};
use crate::encoding::Encoding;
use crate::error::Error;
use crate::filling::Filler;
use crate::options::ReadOptions;
use crate::template::Template;
use crate::xml::{self, Element};

const PACKAGE: &str = "a Trados package";

/// Trados's project packages and return packages.
pub(crate) struct Trados;

impl DocumentFormat for Trados {
    type Writer = XliffWriter;

    const EXTENSIONS: &[&str] = &["sdlppx", "sdlrpx"];
    const CONTAINER: Container = Container::Archive;
    const OUTPUT_EXTENSION: Option<&str> = Some("sdlrpx");

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        let mut archive = Archive::open(bytes, PACKAGE)?;
        let project = archive.names(|name| name.ends_with(".sdlproj")).pop();
        let project = project.ok_or_else(|| archive.foreign("it has no .sdlproj file"))?;
        let content = archive.text(&project)?;
        let root = xml::parse(&content).map_err(|cause| cause.in_part(&project))?;
        let code = target_code(&root, options.to.as_ref())?;
        let mut builder = Builder::new(options);
        let mut parts = vec![(project, as_returned(&content, &root, code))];
        let folder = format!("{}/", code.to_lowercase());
        for name in archive.names(|name| name.starts_with(&folder) && name.ends_with(".sdlxliff")) {
            let template = archive.with_part(&name, |content| {
                let mut template = Template::new(content);
                super::scan(&mut builder, &mut template)?;
                Ok(template.finish())
            })?;
            // Every bilingual file is a part, so that the return package has it.
            parts.push((name, template));
        }
        if !archive.names(|name| name.ends_with(".sdltm") || name.ends_with(".sdltb")).is_empty() {
            builder.warnings.push(
                "has a memory or a termbase in Trados's own format, which is not read; ask for TMX or TBX"
                    .into(),
            );
        }
        Ok(builder.finish(Encoding::Utf8, parts, archive::to_stored(bytes)))
    }

    /// Writes the project file and the translated files. Another language's would overwrite its translator's work.
    fn write(filler: &Filler<Self::Writer>) -> Result<Vec<u8>, Error> {
        let (bytes, parts) = archive::translated(filler)?;
        let projects = parts.iter().filter(|(name, _)| name.to_lowercase().ends_with(".sdlproj"));
        let mut listed = HashSet::new();
        for (_, content) in projects {
            let root = xml::parse(content)?;
            let files = root.find(&|element| element.attribute("PhysicalPath").is_some());
            listed.extend(files.iter().filter_map(|file| file.attribute("PhysicalPath")).map(comparable));
        }
        Archive::open(&bytes, PACKAGE)?.rewritten(&parts, |name| listed.contains(&comparable(name)))
    }
}

fn comparable(path: &str) -> String {
    path.replace('\\', "/").to_lowercase()
}

/// The package's code for the target language. Without a target, it is the first.
fn target_code<'a>(project: &'a Element, to: Option<&Language>) -> Result<&'a str, Error> {
    let directions = project.find(&|element| element.name == "LanguageDirection");
    let codes: Vec<&str> =
        directions.into_iter().filter_map(|own| own.attribute("TargetLanguageCode")).collect();
    let is_target =
        |code: &&str| to.is_none_or(|to| declared::parse(code).is_some_and(|own| to.covers(&own)));
    match (&codes.iter().copied().filter(is_target).collect::<Vec<_>>()[..], to) {
        (&[only], _) | (&[only, ..], None) => Ok(only),
        (_, None) => Err(Error::foreign(PACKAGE, "it names no target language")),
        (_, Some(_)) => Err(Error::foreign(
            "a package for this target language",
            format!("choose one of its own, which are {}", codes.join(", ")),
        )),
    }
}

/// The project file of the return package, which knows no target language but `code`.
fn as_returned(content: &str, project: &Element, code: &str) -> String {
    let mut template = Template::new(content);
    template.set_attribute(project, "PackageType", Some("ReturnPackage"));
    let directions = project.find(&|element| element.name == "LanguageDirection");
    let others: Vec<&str> = directions
        .iter()
        .filter_map(|own| own.attribute("TargetLanguageCode"))
        .filter(|other| *other != code)
        .collect();
    let is_other = |element: &Element| {
        let language = element.attribute("TargetLanguageCode").or(element.attribute("LanguageCode"));
        language.is_some_and(|language| others.contains(&language))
    };
    let ids: HashSet<&str> =
        project.find(&is_other).into_iter().filter_map(|other| other.attribute("Guid")).collect();
    let refers_to_other = |element: &Element| {
        ["LanguageFileGuid", "LanguageDirectionGuid"]
            .into_iter()
            .filter_map(|name| element.attribute(name))
            .any(|id| ids.contains(id))
    };
    for element in project.find(&|element| is_other(element) || refers_to_other(element)) {
        template.replace(element.outer.clone(), String::new());
    }
    template.finish()
}
