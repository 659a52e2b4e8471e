//! The faults that rules can find in a translation, with their severity and their messages.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

// Projects store flags: keep each variant and its fields readable.
/// A fault that a rule check found in a translation, or that its model reported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Flag {
    /// The translation is empty.
    Empty,
    /// Most of the source's words were left untranslated.
    Untranslated,
    /// The translation is not in the target language's script.
    WrongScript,
    /// The model began to repeat itself, and was stopped.
    Looped,
    /// The model reached its length limit.
    CutOff,
    /// The translation is much shorter than is usual for the language pair.
    TooShort,
    /// The translation is much longer than is usual for the language pair.
    TooLong,
    /// The translation lacks numbers of the source.
    MissingNumbers {
        /// The numbers, as the source writes them.
        numbers: Vec<String>,
    },
    /// The translation's placeholders differ from the source's.
    WrongPlaceholders {
        /// The placeholders that are missing, repeated or new.
        placeholders: Vec<String>,
    },
    /// The model dropped placeholders, and they were put back at a guessed position.
    GuessedPlaceholders {
        /// The placeholders that were put back.
        placeholders: Vec<String>,
    },
    /// The translation is not in the target language.
    WrongLanguage {
        /// The English name of the language that it seems to be in.
        language: String,
    },
    /// The translation repeats a word or a phrase, and the source does not.
    Repeats,
    /// The translation has numbers that seem to replace the source's.
    ChangedNumbers {
        /// The numbers, as the translation writes them.
        numbers: Vec<String>,
    },
    /// The translation's inline tags differ from the source's.
    WrongTags {
        /// The labels of the tags that are missing, new, or closed before they open.
        tags: Vec<String>,
    },
    /// The translation lacks terms that the glossary requires.
    MissingTerms {
        /// The required target terms.
        terms: Vec<String>,
    },
    /// The translation uses terms that the glossary forbids.
    ForbiddenTerms {
        /// The forbidden target terms.
        terms: Vec<String>,
    },
    /// The translation has offensive words, and the source has none.
    AddedOffence {
        /// The offensive words.
        words: Vec<String>,
    },
    /// The model left out a letter or sign that it cannot write.
    LostCharacters,
    /// A server's content filter cut the answer short.
    Filtered,
    /// The translation has numbers that stand for nothing in the source.
    InventedNumbers {
        /// The numbers, as the translation writes them.
        numbers: Vec<String>,
    },
    /// A number's unit or currency differs from the source's.
    ChangedUnits {
        /// Each change, as in "5 µg → 5 g".
        changes: Vec<String>,
    },
    /// The translation seems to lack sentences of the source.
    MissingSentences {
        /// The missing sentences. Where lengths cannot tell which one it is, one item names each that fits.
        sentences: Vec<String>,
    },
    /// The translation, or one of its sentences, is a copy of the source.
    SameAsSource {
        /// The copied text, shortened for display.
        text: String,
    },
    /// The translation has a word twice in a row.
    DoubledWords {
        /// Each doubled word, written twice.
        words: Vec<String>,
    },
    /// The translation has runs of spaces, and the source has none.
    DoubledSpaces {
        /// The word before each run of spaces.
        words: Vec<String>,
    },
    /// The two texts end with different kinds of punctuation.
    EndPunctuation {
        /// The source's last mark, or an empty string if it has none.
        source: String,
        /// The translation's last mark, or an empty string if it has none.
        target: String,
    },
    /// Brackets or quotation marks lack their partner.
    UnpairedMarks {
        /// The unpaired marks.
        marks: Vec<String>,
    },
    /// The punctuation breaks the target language's rules.
    WrongPunctuation {
        /// Each correction, as in "؟ in place of ?".
        corrections: Vec<String>,
    },
    /// A number's separator was copied into a language that reads it the other way.
    MisreadNumbers {
        /// Each such number, with its right form.
        corrections: Vec<String>,
    },
    /// The translation lacks symbols of the source, such as ≤ or ♪.
    LostSigns {
        /// The missing symbols.
        signs: Vec<String>,
    },
    /// The translation has a � for a letter that a model could not write.
    LostLetters {
        /// The words that have it.
        words: Vec<String>,
    },
    /// The translation is not a valid ICU message.
    BrokenMessage {
        /// What is wrong with the message's syntax.
        cause: String,
    },
    /// A right-to-left paragraph would show the parts of a number in reverse order.
    ReversedNumbers {
        /// The numbers, as they were typed.
        numbers: Vec<String>,
    },
}

/// The heading under which a flag is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FlagCategory {
    /// Tags, placeholders and message syntax.
    Tags,
    /// Missing, changed or added numbers.
    Numbers,
    /// Changed units and currencies.
    Units,
    /// Missing or forbidden terms.
    Terms,
    /// Parts of the source that were left out.
    Omission,
    /// Text that is not in the target language.
    Untranslated,
    /// Punctuation and spacing.
    Punctuation,
    /// Repeated words and phrases.
    Repetition,
    /// Failures that only a model makes, such as a loop.
    Model,
}

impl Flag {
    /// Whether the meaning is probably wrong or the file would break, so that another model should be asked.
    pub fn is_serious(&self) -> bool {
        // A copy of up to three capitalised words may be a name, which is right as it is.
        if let Self::SameAsSource { text } = self {
            let words = || text.split_whitespace().filter(|word| word.starts_with(char::is_alphabetic));
            return words().count() > 3 || words().any(|word| !word.starts_with(char::is_uppercase));
        }
        !matches!(
            self,
            Self::GuessedPlaceholders { .. }
                | Self::MissingTerms { .. }
                | Self::ForbiddenTerms { .. }
                | Self::DoubledWords { .. }
                | Self::DoubledSpaces { .. }
                | Self::EndPunctuation { .. }
                | Self::UnpairedMarks { .. }
                | Self::WrongPunctuation { .. }
                | Self::ReversedNumbers { .. }
        )
    }

    /// Returns the heading under which the flag is listed.
    pub fn category(&self) -> FlagCategory {
        match self {
            Self::WrongPlaceholders { .. }
            | Self::GuessedPlaceholders { .. }
            | Self::WrongTags { .. }
            | Self::BrokenMessage { .. } => FlagCategory::Tags,
            Self::MissingNumbers { .. }
            | Self::ChangedNumbers { .. }
            | Self::InventedNumbers { .. }
            | Self::MisreadNumbers { .. }
            | Self::ReversedNumbers { .. } => FlagCategory::Numbers,
            Self::ChangedUnits { .. } => FlagCategory::Units,
            Self::MissingTerms { .. } | Self::ForbiddenTerms { .. } => FlagCategory::Terms,
            Self::Empty | Self::TooShort | Self::MissingSentences { .. } | Self::LostSigns { .. } => {
                FlagCategory::Omission
            }
            Self::Untranslated
            | Self::WrongScript
            | Self::WrongLanguage { .. }
            | Self::SameAsSource { .. } => FlagCategory::Untranslated,
            Self::DoubledSpaces { .. }
            | Self::EndPunctuation { .. }
            | Self::UnpairedMarks { .. }
            | Self::WrongPunctuation { .. } => FlagCategory::Punctuation,
            Self::Repeats | Self::DoubledWords { .. } => FlagCategory::Repetition,
            Self::Looped
            | Self::CutOff
            | Self::TooLong
            | Self::Filtered
            | Self::AddedOffence { .. }
            | Self::LostCharacters
            | Self::LostLetters { .. } => FlagCategory::Model,
        }
    }

    /// The factor by which the flag multiplies a score.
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
            | Self::LostCharacters
            | Self::InventedNumbers { .. }
            | Self::MisreadNumbers { .. }
            | Self::LostSigns { .. }
            | Self::LostLetters { .. } => 0.85,
            Self::ChangedUnits { .. } | Self::MissingSentences { .. } | Self::BrokenMessage { .. } => 0.7,
            // A copy may be a name, and `Untranslated` already lowers the score of a longer one.
            Self::SameAsSource { .. } => 1.0,
            // These leave the meaning as it is.
            Self::DoubledWords { .. }
            | Self::DoubledSpaces { .. }
            | Self::EndPunctuation { .. }
            | Self::UnpairedMarks { .. }
            | Self::WrongPunctuation { .. }
            | Self::ReversedNumbers { .. } => 1.0,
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
            Self::InventedNumbers { numbers } => ("numbers were added: ", numbers),
            Self::ChangedUnits { changes } => ("units differ: ", changes),
            Self::MissingSentences { sentences } => {
                return write!(formatter, "a sentence seems to be missing: “{}”", sentences.join("”, “"));
            }
            Self::SameAsSource { text } => {
                return write!(formatter, "the translation is the same as the source: “{text}”");
            }
            Self::DoubledWords { words } => ("words are doubled: ", words),
            Self::DoubledSpaces { words } => ("spaces are doubled after: ", words),
            Self::EndPunctuation { source, target } => {
                let source = mark_name(source);
                let target = mark_name(target);
                return write!(formatter, "the source ends with {source}, but the translation with {target}");
            }
            Self::UnpairedMarks { marks } => ("brackets or quotation marks lack their partner: ", marks),
            Self::WrongPunctuation { corrections } | Self::MisreadNumbers { corrections } => {
                ("this language writes ", corrections)
            }
            Self::ReversedNumbers { numbers } => {
                ("this will show in reverse order, as it lacks direction marks: ", numbers)
            }
            Self::LostSigns { signs } => ("signs are missing: ", signs),
            Self::LostLetters { words } => ("a letter is missing in: ", words),
            Self::BrokenMessage { cause } => {
                ("the message's syntax is broken: ", std::slice::from_ref(cause))
            }
        };
        write!(formatter, "{message}{}", items.join(", "))
    }
}

fn mark_name(mark: &str) -> String {
    if mark.is_empty() { "no mark".into() } else { format!("“{mark}”") }
}
