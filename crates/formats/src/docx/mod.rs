//! Word documents: the archive and its parts.

mod paragraph;
mod properties;
mod runs;

use std::collections::HashMap;
use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub(crate) use self::runs::Runs;
use crate::limits::{self, MOST_ARCHIVE_BYTES, MOST_UNZIPPED_BYTES};
use crate::{Builder, Document, Encoding, Error, Template, encoding, xml};

const DOCX: &str = "a Word document";
const CONTENT_TYPES: &str = "[Content_Types].xml";
/// How the content types of the parts that may change end, in the order in which a translator meets them.
const TEXT_PARTS: [&str; 7] = [
    ".main+xml",
    ".footnotes+xml",
    ".endnotes+xml",
    ".header+xml",
    ".footer+xml",
    "ml.comments+xml",
    "ml.styles+xml",
];
/// How a .doc file begins, and a DOCX with a password.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(crate) fn read(bytes: &[u8], mut builder: Builder) -> Result<Document, Error> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err(Error::foreign(
            "a DOCX file",
            "it has a password, or Word's older format; save it again from Word",
        ));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| Error::foreign(DOCX, cause))?;
    if archive.decompressed_size().is_some_and(|size| size > MOST_UNZIPPED_BYTES.into()) {
        return Err(Error::beyond(MOST_UNZIPPED_BYTES >> 20, "MiB once unzipped"));
    }
    let mut room = MOST_ARCHIVE_BYTES;
    let names = with_part(&mut archive, CONTENT_TYPES, &mut room, text_parts)?;
    if names.is_empty() {
        return Err(Error::foreign(DOCX, "it has no main part"));
    }
    let mut parts = Vec::new();
    for name in names {
        let template = with_part(&mut archive, &name, &mut room, |content| {
            let mut template = Template::new(content);
            match xml::parse(content)? {
                root if root.name == "styles" => runs::adapt_styles(&builder, &mut template, &root),
                root => paragraph::scan(&mut builder, &mut template, &root)?,
            }
            Ok(template.finish())
        })?;
        parts.push((name, template));
    }
    Ok(builder.finish(Encoding::Utf8, parts, Some(STANDARD.encode(bytes))))
}

fn text_parts(content_types: &str) -> Result<Vec<String>, Error> {
    let rank = |part: &xml::Element| {
        let kind = part.attribute("ContentType").filter(|kind| kind.to_lowercase().contains("word"))?;
        Some((
            TEXT_PARTS.iter().position(|end| kind.ends_with(end))?,
            part.attribute("PartName")?.trim_start_matches('/').to_owned(),
        ))
    };
    let mut ranked: Vec<_> = xml::parse(content_types)?.all("Override").filter_map(rank).collect();
    ranked.sort();
    ranked.dedup();
    let has_main = ranked.first().is_some_and(|(rank, _)| *rank == 0);
    Ok(ranked.into_iter().filter(|_| has_main).map(|(_, name)| name).collect())
}

/// `room` is how many more bytes may be unzipped.
fn with_part<T>(
    archive: &mut Archive,
    name: &str,
    room: &mut u64,
    work: impl FnOnce(&str) -> Result<T, Error>,
) -> Result<T, Error> {
    let read = || {
        let file = archive.by_name(name).map_err(std::io::Error::from)?;
        let size = file.size();
        *room = room
            .checked_sub(size)
            .ok_or(Error::beyond(MOST_ARCHIVE_BYTES >> 20, "MiB of text once unzipped"))?;
        let bytes = limits::read(file, size).map_err(|cause| {
            if let Error::Unreadable(_) = cause {
                cause
            } else {
                Error::foreign("whole", "it is larger than the archive says")
            }
        })?;
        work(&encoding::decode(&bytes)?.0.replacen("encoding=\"UTF-16\"", "encoding=\"UTF-8\"", 1))
    };
    read().map_err(|cause| Error::InPart { part: name.into(), cause: cause.into() })
}

/// The archive with these parts in place of its own.
pub(crate) fn pack(archive: &str, parts: HashMap<&str, String>) -> Result<Vec<u8>, Error> {
    let bytes = STANDARD.decode(archive).map_err(|cause| Error::foreign(DOCX, cause))?;
    let pack = || -> zip::result::ZipResult<_> {
        let (mut old, mut new) =
            (ZipArchive::new(Cursor::new(&bytes))?, ZipWriter::new(Cursor::new(Vec::new())));
        for index in 0..old.len() {
            let file = old.by_index_raw(index)?;
            match parts.get_key_value(&*String::from_utf8_lossy(file.name_raw())) {
                None => new.raw_copy_file(file)?,
                Some((name, text)) => {
                    new.start_file(name, SimpleFileOptions::default())?;
                    new.write_all(text.as_bytes())?;
                }
            }
        }
        Ok(new.finish()?.into_inner())
    };
    pack().map_err(|cause| Error::foreign(DOCX, cause))
}
