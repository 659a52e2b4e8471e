//! Numbers, whatever their script and separators.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\d+(?:[.,٫٬'’]\d+|[ \u{A0}\u{202F}]\d{3}\b)*").expect("the pattern is valid")
});

/// The numbers of `source` that `translation` lacks. Those up to twelve are often spelled out, and pass.
pub fn missing_numbers(source: &str, translation: &str) -> Vec<String> {
    let found: HashSet<String> =
        NUMBER.find_iter(translation).flat_map(|number| readings(number.as_str())).collect();
    let is_kept =
        |digits: &String| found.contains(digits) || digits.parse().is_ok_and(|value: u8| value <= 12);
    let numbers = NUMBER.find_iter(source).map(|number| number.as_str());
    let lost = numbers.filter(|number| {
        let readings = readings(number);
        !(found.contains(&readings[0]) || readings[1..].iter().all(is_kept))
    });
    lost.map(str::to_owned).collect()
}

/// All of a number's digits in ASCII, and then each group of them: "3.30" may be a time.
fn readings(number: &str) -> Vec<String> {
    let groups =
        number.split(|mark: char| !mark.is_numeric()).map(|group| group.chars().map(ascii_digit).collect());
    let groups: Vec<String> = groups.collect();
    [vec![groups.concat()], groups].concat()
}

/// Unicode sets each script's digits in a row from zero, and no letter before them is a digit.
fn ascii_digit(digit: char) -> char {
    let earlier =
        (0..digit as u32).rev().map_while(|code| char::from_u32(code).filter(|other| other.is_numeric()));
    char::from(b'0' + (earlier.count() % 10) as u8)
}
