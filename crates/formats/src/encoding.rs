//! Bytes to text and back. Nothing is guessed: a byte-order mark decides, then the user, then the file's declaration.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::{Charset, Error, Format, html};

/// What a file is written in: UTF-8, or whatever its byte-order mark announced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Encoding {
    Utf8,
    Utf8Marked,
    Utf16Le,
    Utf16Be,
}

/// Where a format names its encoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Declaration {
    None,
    Xml,
    Html,
    Po,
}

/// Reads a file that has no place to name its encoding.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Encoding), Error> {
    decode_with(bytes, Declaration::None, None)
}

/// Reads a file in the encoding that the user has `chosen`, or else that it declares. The declarations in the text
/// that results name the encoding that it will be written in.
pub(crate) fn decode_with(
    bytes: &[u8],
    declaration: Declaration,
    chosen: Option<Charset>,
) -> Result<(Cow<'_, str>, Encoding), Error> {
    let mark = encoding_rs::Encoding::for_bom(bytes);
    let used = (mark.map(|(marked, _)| marked))
        .or(chosen.map(Charset::encoding))
        .or_else(|| declaration.read(bytes))
        .unwrap_or(UTF_8);
    let (content, is_malformed) =
        used.decode_without_bom_handling(&bytes[mark.map_or(0, |(_, length)| length)..]);
    if content.contains('\0') {
        return Err(Error::Binary);
    }
    if is_malformed {
        let line = content.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(Error::WrongEncoding { line, expected: used.name() });
    }
    Ok(match mark {
        _ if used == UTF_16LE => (declaration.relabel(content, "UTF-16"), Encoding::Utf16Le),
        _ if used == UTF_16BE => (declaration.relabel(content, "UTF-16"), Encoding::Utf16Be),
        Some(_) => (declaration.relabel(content, "UTF-8"), Encoding::Utf8Marked),
        None => (declaration.relabel(content, "UTF-8"), Encoding::Utf8),
    })
}

impl Declaration {
    pub fn of(format: Format) -> Self {
        match format {
            Format::Xliff => Self::Xml,
            Format::Html => Self::Html,
            Format::Po => Self::Po,
            _ => Self::None,
        }
    }

    fn read(self, bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
        match bytes {
            _ if self == Self::None => return None,
            // XML's own rule for UTF-16 without a byte-order mark.
            [b'<', 0, b'?', 0, ..] => return Some(UTF_16LE),
            [0, b'<', 0, b'?', ..] => return Some(UTF_16BE),
            _ => {}
        }
        let head =
            if self == Self::Xml { &bytes[..bytes.len().min(MAX_XML_DECLARATION_BYTES)] } else { bytes };
        let ascii: String =
            head.iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { '?' }).collect();
        let declared = self.labels(&ascii).into_iter().find_map(|label| ascii[label].parse::<Charset>().ok());
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        declared.map(|charset| charset.encoding().output_encoding())
    }

    /// The place of each encoding's name, the deciding one first.
    fn labels(self, content: &str) -> Vec<Range<usize>> {
        static XML: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"\A\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]+)"#).expect("the pattern is valid")
        });
        let xml = || XML.captures(content).and_then(|found| Some(found.get(1)?.range()));
        match self {
            Self::None => Vec::new(),
            Self::Xml => xml().into_iter().collect(),
            Self::Html => xml().into_iter().chain(html::charset_labels(content)).collect(),
            Self::Po => po_label(content).into_iter().collect(),
        }
    }

    fn relabel<'a>(self, content: Cow<'a, str>, name: &str) -> Cow<'a, str> {
        let mut labels = self.labels(&content);
        // A template's `CHARSET` and a page's code name no encoding. In XML, any name must be the right one.
        labels.retain(|label| match content[label.clone()].parse::<Charset>() {
            Ok(charset) => !charset.encoding().name().starts_with(name),
            Err(_) => self == Self::Xml,
        });
        if labels.is_empty() {
            return content;
        }
        labels.sort_by_key(|label| label.start);
        let (mut relabelled, mut done) = (String::new(), 0);
        for label in labels {
            relabelled.extend([&content[done..label.start.max(done)], name]);
            done = done.max(label.end);
        }
        (relabelled + &content[done..]).into()
    }
}

const MAX_XML_DECLARATION_BYTES: usize = 1024;

/// The `charset` of a PO file's header, which is the entry with no context and an empty `msgid`.
fn po_label(content: &str) -> Option<Range<usize>> {
    static EMPTY_ID: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^[ \t]*(msgctxt(?:\s*".*")+\s*)?msgid(?:\s*"")+\s*msgstr((?:\s*".*")+)"#)
            .expect("the pattern is valid")
    });
    static CHARSET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)Content-Type:(?:[^\\])*?charset\s*=\s*(?:"\s*")?([\w.:-]+)"#)
            .expect("the pattern is valid")
    });
    let header = EMPTY_ID.captures_iter(content).find(|entry| entry.get(1).is_none())?.get(2)?;
    let label = CHARSET.captures(header.as_str())?.get(1)?;
    Some(header.start() + label.start()..header.start() + label.end())
}

impl Encoding {
    pub(crate) fn encode(self, content: &str) -> Vec<u8> {
        let marked = || format!("\u{FEFF}{content}");
        match self {
            Self::Utf8 => content.into(),
            Self::Utf8Marked => marked().into(),
            Self::Utf16Le => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
