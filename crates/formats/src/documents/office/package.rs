//! The content types and the relationships of an Office Open XML file.

use std::collections::HashMap;

use crate::archive::Archive;
use crate::error::Error;
use crate::xml::{self, Element};

const CONTENT_TYPES: &str = "[Content_Types].xml";

/// An open DOCX, XLSX or PPTX.
pub(super) struct Package<'a> {
    pub archive: Archive<'a>,
    /// The content type of each part that has one of its own, in small letters.
    pub types: HashMap<String, String>,
    /// The name of the main part.
    pub main: String,
}

/// A link from one part to another.
pub(super) struct Relationship {
    pub id: String,
    /// The last word of the relationship's type, such as `chart`.
    pub kind: String,
    pub part: String,
}

impl<'a> Package<'a> {
    /// Opens a file whose main part's content type has one of `kinds` in it. `format` names it in errors.
    pub fn open(bytes: &'a [u8], format: &'static str, kinds: &[&str]) -> Result<Self, Error> {
        let mut archive = Archive::open(bytes, format)?;
        let name =
            archive.find(CONTENT_TYPES).ok_or_else(|| archive.foreign("it has no list of its parts"))?;
        let content = archive.text(&name)?;
        let root = xml::parse(&content).map_err(|cause| cause.in_part(&name))?;
        let type_of = |entry: &Element| Some(entry.attribute("ContentType")?.to_lowercase());
        // Programs leave the content type of a part that they have removed.
        let named = |entry: &Element| Some((archive.find(entry.attribute("PartName")?)?, type_of(entry)?));
        let types: HashMap<String, String> = root.all("Override").filter_map(named).collect();
        let is_main =
            |name: &str| name.ends_with(".main+xml") && kinds.iter().any(|kind| name.contains(kind));
        let mut main = types.iter().filter(|(_, own)| is_main(own)).map(|(name, _)| name.clone()).min();
        let mut package = Self { archive, types, main: String::new() };
        if main.is_none() && root.all("Default").filter_map(type_of).any(|default| is_main(&default)) {
            main = package
                .related("")?
                .into_iter()
                .find(|link| link.kind == "officeDocument")
                .map(|link| link.part);
        }
        package.main = main.ok_or_else(|| package.archive.foreign("it has no main part"))?;
        Ok(package)
    }

    /// The parts that a part links to. The empty name stands for the package.
    pub fn related(&mut self, part: &str) -> Result<Vec<Relationship>, Error> {
        let part = part.replace('\\', "/");
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", &part));
        let Some(name) = self.archive.find(&format!("{folder}/_rels/{file}.rels")) else {
            return Ok(Vec::new());
        };
        let content = self.archive.text(&name)?;
        let root = xml::parse(&content).map_err(|cause| cause.in_part(&name))?;
        let read = |link: &Element| {
            Some(Relationship {
                id: link.attribute("Id").unwrap_or_default().into(),
                kind: link.attribute("Type")?.rsplit('/').next()?.into(),
                part: self.archive.find(&resolve(folder, link.attribute("Target")?))?,
            })
        };
        Ok(root
            .elements()
            .filter(|link| link.attribute("TargetMode") != Some("External"))
            .filter_map(read)
            .collect())
    }

    /// The parts whose content type ends in one of `endings`, in the order of their numbers.
    pub fn of_types(&self, endings: &[&str]) -> Vec<String> {
        let is_wanted = |own: &str| endings.iter().any(|ending| own.ends_with(ending));
        let mut names: Vec<String> =
            self.types.iter().filter(|(_, own)| is_wanted(own)).map(|(name, _)| name.clone()).collect();
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        names
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let mut steps: Vec<&str> = if target.starts_with('/') { Vec::new() } else { folder.split('/').collect() };
    for step in target.split(['/', '\\']) {
        match step {
            ".." => _ = steps.pop(),
            "." | "" => {}
            step => steps.push(step),
        }
    }
    steps.join("/")
}
