//! Bytes to text and back.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::Error;

/// UTF-8, or whatever a byte-order mark announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Encoding {
    Utf8,
    Utf8Marked,
    Utf16Le,
    Utf16Be,
}

pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Encoding), Error> {
    let (content, used, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if content.contains('\0') {
        return Err(Error::Binary);
    }
    if is_malformed {
        let line = content.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(Error::WrongEncoding { line });
    }
    let encoding = match used.name() {
        "UTF-16LE" => Encoding::Utf16Le,
        "UTF-16BE" => Encoding::Utf16Be,
        _ if content.len() < bytes.len() => Encoding::Utf8Marked,
        _ => Encoding::Utf8,
    };
    Ok((content, encoding))
}

/// For XML, HTML and PO, which name their encoding. The text that results names UTF-8 in its place.
pub(crate) fn decode_as_declared(bytes: &[u8]) -> Result<(Cow<'_, str>, Encoding), Error> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?i-u)(?:\A<\?xml[^>]*encoding|<meta[^>]*charset|"Content-Type:.*charset)\s*=\s*["']?([\w-]+)"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let label = DECLARATION.captures(&bytes[..bytes.len().min(1 << 14)]).and_then(|found| found.get(1));
    let declared = label.and_then(|label| Some((label, encoding_rs::Encoding::for_label(label.as_bytes())?)));
    match declared.filter(|(_, declared)| *declared != encoding_rs::UTF_8) {
        None => decode(bytes),
        Some((label, declared)) => {
            let relabelled = [&bytes[..label.start()], b"UTF-8", &bytes[label.end()..]].concat();
            let content = declared.output_encoding().decode(&relabelled).0.into_owned();
            if content.contains('\0') { Err(Error::Binary) } else { Ok((content.into(), Encoding::Utf8)) }
        }
    }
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
