//! The scripts that word processors format by a second set of properties.

use text::{Direction, Language};

const COMPLEX_SCRIPTS: [&str; 16] = [
    "Arab", "Hebr", "Syrc", "Thaa", "Deva", "Beng", "Guru", "Gujr", "Orya", "Taml", "Telu", "Knda", "Mlym",
    "Sinh", "Thai", "Khmr",
];

pub(crate) fn is_complex(language: &Language) -> bool {
    language.direction() == Direction::Rtl
        || language.script_code().is_some_and(|script| COMPLEX_SCRIPTS.contains(&script.as_str()))
}
