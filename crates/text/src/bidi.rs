//! Numbers whose groups a right-to-left paragraph would show in reverse order, and the marks that prevent that.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use crate::numbers::ascii_digit;
use crate::placeholders::placeholders;
use crate::tagged::TaggedText;
use crate::unicode::{code_points, excerpt};

const LEFT_TO_RIGHT_MARK: char = '\u{200E}';
const RIGHT_TO_LEFT_MARK: char = '\u{200F}';
/// The fewest digits of a telephone number.
const MIN_PHONE_DIGITS: usize = 7;
/// The fewest digits of a number that only its length tells from a list or a range.
const MIN_CODE_DIGITS: usize = 9;

/// Groups of digits with spaces, hyphens or brackets between them.
static GROUPS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?x) (?: \( \+? \d+ \) | \+? \d+ ) (?: [\p{Zs}\-\x{2011}]? (?: \(\d+\) | \d+ ) )* \b")
        .expect("the pattern is valid")
});
/// A date or a list of years, which is rightly read from the right, group by group.
static DATES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\d{4}-\d\d?-\d\d?\b|\d\d?-\d\d?-\d{4}\b|(?:(?:1[3-9]|20)\d\d\b\D?)+$)")
        .expect("the pattern is valid")
});

/// Whether a character only steers the direction of the text around it.
pub fn is_direction_mark(letter: char) -> bool {
    matches!(letter, '\u{200E}' | '\u{200F}' | '\u{61C}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text without its direction marks.
pub fn without_direction_marks(text: &str) -> String {
    text.replace(is_direction_mark, "")
}

/// The telephone numbers, account numbers and spaced thousands that a right-to-left paragraph would not show from
/// left to right, by Unicode's bidirectional algorithm. The ranges count code points. A number whose groups were
/// typed in the reverse of the `source`'s order shows rightly, and is not among them.
pub fn reversed_numbers(source: &str, text: &str) -> Vec<Range<usize>> {
    let mut numbers = grouped_numbers(text);
    if numbers.is_empty() {
        return numbers;
    }
    let letters: Vec<char> = text.chars().collect();
    let levels = ParagraphBidiInfo::new(text, Some(Level::rtl())).reordered_levels_per_char(0..text.len());
    // One character at a right-to-left level parts the others into runs, which are then laid out from the right.
    numbers.retain(|span| span.clone().any(|at| !is_direction_mark(letters[at]) && levels[at].is_rtl()));
    let in_source = digit_groups(source);
    let is_in_source = |groups: &[String]| in_source.windows(groups.len()).any(|run| run == groups);
    numbers.retain(|span| {
        let groups = digit_groups(&excerpt(text, span.clone()));
        let backwards: Vec<String> = groups.iter().rev().cloned().collect();
        is_in_source(&groups) || !is_in_source(&backwards)
    });
    numbers
}

/// Each run of digits in a text, in ASCII.
fn digit_groups(text: &str) -> Vec<String> {
    let groups = text.split(|letter: char| !letter.is_numeric()).filter(|group| !group.is_empty());
    groups.map(|group| group.chars().map(ascii_digit).collect()).collect()
}

/// A right-to-left text with the marks that keep each of its [`reversed_numbers`] in order. They are left-to-right
/// marks, as more programs know those than isolates.
pub fn with_numbers_in_order(source: &str, text: &TaggedText) -> TaggedText {
    let mut changes = Vec::new();
    for span in reversed_numbers(source, &text.text) {
        let mark = |at: usize| (at..at, LEFT_TO_RIGHT_MARK.to_string());
        // A program that takes a paragraph's direction from its first letter would take it from the mark.
        if !excerpt(&text.text, 0..span.start).contains(has_direction) {
            changes.push((span.start..span.start, RIGHT_TO_LEFT_MARK.to_string()));
        }
        changes.push(mark(span.start));
        let number: Vec<char> = excerpt(&text.text, span.clone()).chars().collect();
        // What stands beside an Arabic-Indic digit runs from the right, whatever comes before the number.
        let is_arabic = |letter: char| bidi_class(letter) == BidiClass::AN;
        for (at, pair) in (span.start + 1..).zip(number.windows(2)) {
            if is_arabic(pair[0]) != is_arabic(pair[1]) {
                changes.push(mark(at));
            }
        }
    }
    text.replaced(&changes)
}

fn has_direction(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::L | BidiClass::R | BidiClass::AL)
}

/// The spans, in code points, of the numbers that have several parts and are yet read as one.
fn grouped_numbers(text: &str) -> Vec<Range<usize>> {
    if !text.contains(char::is_numeric) {
        return Vec::new();
    }
    let (places, bare): (Vec<usize>, String) =
        text.chars().enumerate().filter(|(_, letter)| !is_direction_mark(*letter)).unzip();
    let kept: Vec<Range<usize>> = placeholders(&bare).collect();
    let mut numbers = Vec::new();
    for found in GROUPS.find_iter(&bare).filter(|found| is_one_number(found.as_str())) {
        let is_fraction = bare[..found.start()]
            .strip_suffix(['.', ',', '٫', '٬', ':', '/'])
            .is_some_and(|whole| whole.ends_with(char::is_numeric));
        if !is_fraction && kept.iter().all(|span| !span.contains(&found.start())) {
            let span = code_points(&bare, found.range());
            numbers.push(places[span.start]..places[span.end - 1] + 1);
        }
    }
    numbers
}

fn is_one_number(written: &str) -> bool {
    let plain: String = written
        .chars()
        .map(|letter| if letter.is_numeric() { ascii_digit(letter) } else { letter })
        .collect();
    let groups: Vec<&str> =
        plain.split(|letter: char| !letter.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
    let digits: usize = groups.iter().map(|group| group.len()).sum();
    let is_phone = plain.starts_with(['+', '0', '(']) && digits >= MIN_PHONE_DIGITS;
    let is_code = groups.len() >= 3 && digits >= MIN_CODE_DIGITS;
    // "25 100" may be two numbers, but "25 000" is not.
    let is_thousands = !plain.contains(['-', '\u{2011}', '('])
        && groups[0].len() <= 3
        && groups[1..].iter().all(|group| group.len() == 3)
        && (groups.len() > 2 || groups.get(1).is_some_and(|group| group.starts_with('0')));
    (is_phone || is_code || is_thousands) && !DATES.is_match(&plain)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn reversed(text: &str) -> Vec<String> {
        reversed_numbers("", text).into_iter().map(|span| excerpt(text, span)).collect()
    }

    /// The characters of a right-to-left paragraph as they stand from left to right.
    fn shown(text: &str) -> String {
        without_direction_marks(&ParagraphBidiInfo::new(text, Some(Level::rtl())).reorder_line(0..text.len()))
    }

    #[test]
    fn a_number_that_would_show_reversed_is_found() {
        for number in
            ["+44 20 7946 0958", "+۹۸۲۱۱۲۳۴۵۶۷۸", "٠٧٥٠ ١٢٣ ٤٥٦٧", "(555) 123-4567", "555-123-4567", "25 000"]
        {
            let text = format!("با {number} تماس بگیرید.");
            assert_eq!(reversed(&text), [number]);
            assert!(!shown(&text).contains(number), "{number}");
        }
    }

    #[test]
    fn dates_ranges_and_numbers_that_show_rightly_pass() {
        for number in [
            "2024-01-15 10:30",
            "۱۳۹۸-۱۴۰۲",
            "10-20",
            "2018 2019 2020",
            "2019 25",
            "1.25 000",
            "02079460958",
            "25\u{A0}000",
            "Tel +44 20 7946 0958",
            "\u{200E}+44 20 7946 0958",
            "\u{2066}+44 20 7946 0958\u{2069}",
            "https://example.org/555-123-4567",
        ] {
            assert_eq!(reversed(&format!("در {number} بود.")), [""; 0], "{number}");
        }
    }

    #[test]
    fn a_number_that_was_typed_backwards_to_show_rightly_is_left_alone() {
        let typed = TaggedText::plain("اتصل على ١١١ ٥٥٥ ٠٨٠٠.");
        assert_eq!(with_numbers_in_order("Call 0800 555 111.", &typed), typed);
        assert_ne!(with_numbers_in_order("Call 111 555 0800.", &typed), typed);
    }

    #[test]
    fn a_text_that_begins_with_the_number_still_begins_from_the_right() {
        let mended = with_numbers_in_order("", &TaggedText::sketch("+44 20 7946 0958 <1>را</1> بگیرید"));
        assert_eq!(mended.to_markup(), "\u{200F}\u{200E}+44 20 7946 0958 <1>را</1> بگیرید");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_mended_number_shows_as_it_was_typed(
            before in "(با |ok |\\(|، ){0,3}",
            number in "\\+[0-9]{2}( \\(0\\))?([ -][0-9]{3,4}){2,3}|\\+[۰-۹]{2}([ -][۰-۹]{3}){2,3}|\\+[٠-٩]{3}([ -][٠-٩]{3}){2,3}",
            after in "( یا| ok|\\.|\\)){0,3}",
        ) {
            let text = format!("{before}{number}{after}");
            let mended = with_numbers_in_order("", &TaggedText::plain(&text));
            prop_assert!(shown(&mended.text).contains(&number));
            prop_assert_eq!(without_direction_marks(&mended.text), text);
            prop_assert_eq!(with_numbers_in_order("", &mended), mended);
        }
    }
}
