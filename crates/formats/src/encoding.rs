//! Bytes to text and back.

use std::borrow::Cow;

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
