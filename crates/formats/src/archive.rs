//! ZIP archives, which office documents and packages are.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::Error;
use crate::filling::{Filler, ParagraphWriter};
use crate::limits::{MAX_ARCHIVE_BYTES, MAX_UNZIPPED_BYTES};
use crate::template::Template;
use crate::xml::{self, Element};
use crate::{encoding, inline, input};

/// The first bytes of Office's older formats, and of a file with a password.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

/// The translated text of some parts, by their names.
pub(crate) type Parts = HashMap<String, String>;

/// An open archive.
pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// What the file should be, worded to follow "is not".
    format: &'static str,
    /// The name of each file, by that name in small letters: a part's name has no case.
    names: BTreeMap<String, String>,
    /// How many more bytes may be unzipped.
    room: u64,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8], format: &'static str) -> Result<Self, Error> {
        if bytes.starts_with(COMPOUND_FILE) {
            let cause =
                "it has a password, or Office's older format; save it again without one, in today's format";
            return Err(Error::foreign(format, cause));
        }
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| Error::foreign(format, cause))?;
        if zip.decompressed_size().is_some_and(|size| size > MAX_UNZIPPED_BYTES.into()) {
            return Err(Error::beyond(MAX_UNZIPPED_BYTES >> 20, "MiB once unzipped"));
        }
        let mut names = BTreeMap::new();
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(|cause| Error::foreign(format, cause))?;
            let name = String::from_utf8_lossy(file.name_raw()).into_owned();
            names.insert(key(&name), name);
        }
        Ok(Self { zip, format, names, room: MAX_ARCHIVE_BYTES })
    }

    /// The error for an archive that is not in its format.
    pub fn foreign(&self, cause: impl std::fmt::Display) -> Error {
        Error::foreign(self.format, cause)
    }

    /// The name under which the archive has a part, whatever its case and its slashes.
    pub fn find(&self, name: &str) -> Option<String> {
        self.names.get(&key(name)).cloned()
    }

    /// The files that `is_wanted` picks. It is given each name in small letters and with forward slashes.
    pub fn names(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        self.names.iter().filter(|(key, _)| is_wanted(key)).map(|(_, name)| name.clone()).collect()
    }

    /// A part's text, which declares UTF-8 if it declares an encoding.
    pub fn text(&mut self, name: &str) -> Result<String, Error> {
        let mut read = || {
            let file = self.zip.by_name(name).map_err(std::io::Error::from)?;
            let size = file.size();
            self.room = (self.room.checked_sub(size))
                .ok_or(Error::beyond(MAX_ARCHIVE_BYTES >> 20, "MiB of text once unzipped"))?;
            let bytes = input::read(file, size).map_err(|cause| match cause {
                Error::Unreadable(_) => cause,
                _ => Error::foreign("whole", "it is larger than the archive says"),
            })?;
            let mut content = encoding::decode(&bytes)?.0.into_owned();
            if let Some(label) = encoding::xml_label(&content)
                && !content[label.clone()].eq_ignore_ascii_case("UTF-8")
            {
                content.replace_range(label, "UTF-8");
            }
            // These mark things in stored markup, and XML cannot hold them.
            match content.find([inline::WITH_FORMATTING, inline::REQUIRED]) {
                Some(at) => Err(Error::damaged(&content, at, "it has a control character")),
                None => Ok(content),
            }
        };
        read().map_err(|cause| cause.in_part(name))
    }

    /// Calls `work` with a part's text, and names the part in any error.
    pub fn with_part<T>(
        &mut self,
        name: &str,
        work: impl FnOnce(&str) -> Result<T, Error>,
    ) -> Result<T, Error> {
        work(&self.text(name)?).map_err(|cause| cause.in_part(name))
    }

    /// Has `scan` read an XML part. Returns the part's name and template, unless nothing in it is to change.
    pub fn scan(
        &mut self,
        name: &str,
        scan: impl for<'file> FnOnce(&mut Template<'file>, &Element<'file>) -> Result<(), Error>,
    ) -> Result<Option<(String, String)>, Error> {
        self.with_part(name, |content| {
            let mut template = Template::new(content);
            scan(&mut template, &xml::parse(content)?)?;
            let template = template.finish();
            Ok((template != content).then(|| (name.into(), template)))
        })
    }

    /// The archive with these parts in place of its own.
    pub fn with_parts(self, parts: &Parts) -> Result<Vec<u8>, Error> {
        self.rewritten(parts, |_| true)
    }

    /// Like [`Self::with_parts`], but any other file is left out unless `is_kept` picks its name.
    pub fn rewritten(mut self, parts: &Parts, is_kept: impl Fn(&str) -> bool) -> Result<Vec<u8>, Error> {
        let mut write = || -> zip::result::ZipResult<_> {
            let mut new = ZipWriter::new(Cursor::new(Vec::new()));
            for index in 0..self.zip.len() {
                let file = self.zip.by_index_raw(index)?;
                let name = String::from_utf8_lossy(file.name_raw()).into_owned();
                if let Some(text) = parts.get(&name) {
                    new.start_file(name, SimpleFileOptions::default())?;
                    new.write_all(text.as_bytes())?;
                } else if is_kept(&name) {
                    new.raw_copy_file(file)?;
                }
            }
            Ok(new.finish()?.into_inner())
        };
        write().map_err(|cause| Error::foreign(self.format, cause))
    }
}

fn key(name: &str) -> String {
    name.to_lowercase().replace('\\', "/").trim_start_matches('/').into()
}

/// Whether some bytes begin as an archive does.
pub(crate) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(COMPOUND_FILE)
}

/// An original file in the form in which a skeleton holds it.
pub(crate) fn to_stored(bytes: &[u8]) -> Option<String> {
    Some(STANDARD.encode(bytes))
}

/// The original file of a skeleton, and its translated parts.
pub(crate) fn translated<W: ParagraphWriter>(filler: &Filler<W>) -> Result<(Vec<u8>, Parts), Error> {
    let stored = filler.skeleton.archive.as_deref().unwrap_or_default();
    let bytes = STANDARD.decode(stored).map_err(|cause| Error::foreign("an archive", cause))?;
    Ok((bytes, filler.parts().map(|(name, text)| (name.to_owned(), text)).collect()))
}

/// Writes the original archive with the translated parts in place of its own.
pub(crate) fn write<W: ParagraphWriter>(filler: &Filler<W>) -> Result<Vec<u8>, Error> {
    let (bytes, parts) = translated(filler)?;
    Archive::open(&bytes, "an archive")?.with_parts(&parts)
}

/// Makes an archive of some texts, each with its name.
pub(crate) fn of_files(files: &[(&str, &str)]) -> Result<Vec<u8>, Error> {
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        new.start_file(*name, SimpleFileOptions::default()).map_err(std::io::Error::from)?;
        new.write_all(text.as_bytes())?;
    }
    Ok(new.finish().map_err(std::io::Error::from)?.into_inner())
}
