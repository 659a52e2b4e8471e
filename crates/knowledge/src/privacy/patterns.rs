//! The personal data that its form gives away, in any digits.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::SecretKind;

/// Where two overlap, the earlier kind holds. `N` stands for a name of one word or a few.
const PATTERNS: [(SecretKind, &str); 5] = [
    (SecretKind::Email, r"[\w.+%@-]+ @ [\w-]+ (?: \.[\w-]+ )+"),
    (
        SecretKind::Iban,
        r"(?i) \b [a-z]{2} \d{2} (?: [\ -]? \d{4} | [\ -]? (?-i:[A-Z\d]{4}) | [a-z\d]{4} ){2,7} (?: [\ -]? (?-i:[A-Z\d]{1,3}) )? \b",
    ),
    (
        SecretKind::Address,
        r"\b \d{1,5} [A-Za-z]? ,? \  (?: \p{Lu}[\w'’.-]* \  ){1,4}
              (?: Street | Road | Avenue | Lane | Drive | Close | Crescent | Way | Boulevard | Square | Place | Marg | Nagar | St | Rd | Ave | Blvd ) \b
          | (?: (?i: P\.?\ ?O\.?\ ?Box | P\.?M\.?B\.? | S\.?L\.?P\.? | Postfach ) | ص\.?\ ?ب\.? | صندوق\ پستی ) \ ? \d+
          | \b \p{Lu}[\w-]* (?: straße | strasse | weg | platz | allee | gasse | str\. | \ Straße | \ Weg | \ Platz | \ Allee ) \  \d{1,4}[a-z]? \b
          | \b \d{1,4} ,? \  (?: rue | avenue | boulevard ) \  (?: (?: de | du | des | la ) \  ){0,2} N
          | (?: (?: N \  ) (?: Mahallesi | Mah\. | Caddesi | Cad\. | Sokağı | Sokak | Sok\. | Bulvarı ) ,? \ ? )+ (?: No \ ? [:.]? \ ? \d+ (?: /\d+ )? )?
          | \b (?: \d{1,4} ,? \  )? (?: Mtaa\ wa | Barabara\ ya | Òpópónà | Opopona | Okporo\ ụzọ | Kolana ) \  N (?: ,? \  \d{1,4} \b )?
          | \b (?: \d{1,4} \  )? (?: (?: خ[یي]ابان | [کك]وچه | بلوار | شارع | جادة | سر[کك] | سړک | شەقامی ) \  [\w\x{200C}]+ (?: [،,]? \  )? )+
              (?: (?: پلا[کك] | رقم | بناية | شماره ) \ ? \d+ )?
          | \b (?: پلا[کك] | मकान\ (?: नंबर | संख्या | नं\.? ) | गली\ (?: नंबर | नं\.? ) ) \ ? \d+
          | \b \d{1,4} ,? \  (?: \w+ \  ){1,3} (?: मार्ग | रोड | नगर ) \b",
    ),
    (SecretKind::Phone, r"(?: \+ | \b [0٠۰०] | \( ) \d (?: [\ ().\x{A0}-]{0,2} \d ){6,14} \b"),
    (
        SecretKind::Number,
        r"\b \d (?: [\ ./\x{A0}-]? \d ){6,24} \b | \b [A-Z]{1,5} [-/]? \d{4,} [A-Z\d/-]* \b",
    ),
];

/// A date, a span of years, a decimal, or an amount in groups of thousands.
static INNOCENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) \A \(? (?: \d{4} [-/.] \d{1,2} [-/.] \d{1,2} | \d{1,2} [-/.] \d{1,2} [-/.] \d{4} | [12١۱٢۲]\d{3} - [12١۱٢۲]\d{3}
        | \d{1,3} [\ .\x{A0}] \d{3} [\ .\x{A0}] [0٠۰]{3} (?: [\ .\x{A0}] [0٠۰]{3} )* | \d{1,3} (?: \.\d{3} )+ | \d{1,3} \. \d+ ) \z";
    Regex::new(pattern).expect("the pattern is valid")
});

static REGEXES: LazyLock<[(SecretKind, Regex); 5]> = LazyLock::new(|| {
    let with_names = |pattern: &str| {
        Regex::new(r"\bN\b")
            .expect("the pattern is valid")
            .replace_all(pattern, r"\p{Lu}[\w'’-]* (?: \  \p{Lu}[\w'’-]* ){0,2}")
            .into_owned()
    };
    PATTERNS.map(|(kind, pattern)| {
        (kind, Regex::new(&format!("(?x){}", with_names(pattern))).expect("the pattern is valid"))
    })
});

/// Byte ranges, by kind. They may overlap.
pub(super) fn find(text: &str) -> impl Iterator<Item = (Range<usize>, SecretKind)> {
    let found = REGEXES
        .iter()
        .flat_map(move |(kind, pattern)| pattern.find_iter(text).map(move |found| (found, *kind)));
    let trimmed = |found: &regex::Match| {
        found.start()..found.start() + found.as_str().trim_end_matches([' ', ',', '،']).len()
    };
    found
        .filter(|(found, _)| !INNOCENT.is_match(found.as_str()))
        .map(move |(found, kind)| (trimmed(&found), kind))
}
