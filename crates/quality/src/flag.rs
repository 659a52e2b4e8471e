//! What can be found wrong with a translation without reading it.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Flag {
    Empty,
    Untranslated,
    WrongScript,
    Looped,
    CutOff,
    TooShort,
    TooLong,
    MissingNumbers {
        numbers: Vec<String>,
    },
    /// Missing, repeated or new.
    WrongPlaceholders {
        placeholders: Vec<String>,
    },
    GuessedPlaceholders {
        placeholders: Vec<String>,
    },
    WrongLanguage {
        /// The English name of the language that it seems to be in.
        language: String,
    },
    Repeats,
    ChangedNumbers {
        numbers: Vec<String>,
    },
    /// Missing or new.
    WrongTags {
        tags: Vec<String>,
    },
    /// The glossary's translations that it lacks.
    MissingTerms {
        terms: Vec<String>,
    },
    ForbiddenTerms {
        terms: Vec<String>,
    },
    /// Offensive words, where the source has none.
    AddedOffence {
        words: Vec<String>,
    },
    LostCharacters,
    /// A server's content filter cut the answer short.
    Filtered,
}

impl Flag {
    /// What is left of a score.
    pub(crate) fn factor(&self) -> f64 {
        match self {
            Self::Empty => 0.0,
            // Below a right translation even in a language that the encoder hardly knows, such as Sorani.
            Self::Untranslated | Self::WrongScript | Self::WrongLanguage { .. } => 0.05,
            Self::Looped | Self::CutOff | Self::Filtered | Self::Repeats | Self::AddedOffence { .. } => 0.4,
            Self::TooShort | Self::TooLong | Self::WrongPlaceholders { .. } | Self::WrongTags { .. } => 0.7,
            Self::MissingNumbers { numbers } | Self::ChangedNumbers { numbers } => {
                0.85_f64.powi(numbers.len().min(3) as i32)
            }
            Self::GuessedPlaceholders { .. }
            | Self::MissingTerms { .. }
            | Self::ForbiddenTerms { .. }
            | Self::LostCharacters => 0.85,
        }
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (message, items): (&str, &[String]) = match self {
            Self::Empty => ("the translation is empty", &[]),
            Self::Untranslated => ("most of the source was left untranslated", &[]),
            Self::WrongScript => ("the translation is in the wrong script", &[]),
            Self::Looped => ("the model began to repeat itself and was stopped", &[]),
            Self::CutOff => ("the model ran on too long and was cut off", &[]),
            Self::Filtered => ("the server's content filter cut the translation short", &[]),
            Self::LostCharacters => ("the model left out a letter or sign that it cannot write", &[]),
            Self::TooShort => ("the translation is much shorter than the source", &[]),
            Self::TooLong => ("the translation is much longer than the source", &[]),
            Self::MissingNumbers { numbers } => ("numbers are missing: ", numbers),
            Self::WrongPlaceholders { placeholders } => ("placeholders differ: ", placeholders),
            Self::WrongLanguage { language } => {
                ("the translation seems to be in ", std::slice::from_ref(language))
            }
            Self::Repeats => ("the translation repeats itself", &[]),
            Self::ChangedNumbers { numbers } => ("numbers are not in the source: ", numbers),
            Self::WrongTags { tags } => ("tags differ: ", tags),
            Self::MissingTerms { terms } => ("required terms are missing: ", terms),
            Self::AddedOffence { words } => ("the source has nothing as offensive as: ", words),
            Self::ForbiddenTerms { terms } => ("the glossary forbids: ", terms),
            Self::GuessedPlaceholders { placeholders } => {
                ("the model dropped these, so check their place: ", placeholders)
            }
        };
        write!(formatter, "{message}{}", items.join(", "))
    }
}
