//! Reading the numbers that a text has in digits.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::units::{Unit, is_currency_sign};
use super::{Side, is_in_word};

/// The languages in which a comma before three digits can only be a decimal one.
const DECIMAL_COMMA: &str = "bg ca cs da de el fi fr hr hu it nb nl no pl pt ro ru sk sl sr sv tr uk";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";
const DASHES: [char; 5] = ['-', '−', '–', '‑', '‒'];
/// The most digits in an amount. A longer number is a code, whose last digits a float would lose.
const MAX_DIGITS: usize = 14;
/// How far to look for the words around a number. A bound keeps reading linear on any input.
const CONTEXT_BYTES: usize = 80;

static NUMERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x)
          (?: \d+ [\ \u{A0}]? )? (?<fraction> [¼-¾⅐-⅞] )
        | (?: \d+ [\ \u{A0}] )? (?<ratio> \d [/⁄] \d{1,2} ) (?: [^\d/] | $ )
        | (?<time> [0-9]{1,2} \s h \s [0-5][0-9] ) (?: [^\d] | $ )
        | (?<digits> \d+ (?: [.,٫٬،'’:/h] \d+ | [\ \u{A0}\u{202F}\u{2009}] \d{3,} )* )
          (?<power> [⁻⁺]? [⁰¹²³⁴-⁹]+ | \^ [-−]? \d+ )?
        | (?<index> [⁰¹²³⁴-⁹]+ | [₀-₉]+ )",
    )
    .expect("the pattern is valid")
});

/// A number that a text has in digits, with all the ways in which it can be read.
#[derive(Clone, Debug, Default)]
pub(super) struct Numeral {
    /// The numeral's byte range, with its sign.
    pub span: Range<usize>,
    /// The numeral's possible values, without sign or multiplier, the most likely first.
    pub values: Vec<f64>,
    /// The numeral's interpretations that are not amounts: a time of day, a version, a power or a long code.
    pub codes: Vec<String>,
    /// The numeral's groups of digits, if it may be a date, a score or a list.
    pub parts: Vec<f64>,
    pub is_negative: bool,
    /// Whether a dash, which may or may not be a minus sign, touches the numeral.
    pub has_dash: bool,
    /// Whether the numeral is part of a name such as "WW1", which a translation may spell out in any way.
    pub is_in_name: bool,
    /// The factor that a word such as "million" adds.
    pub multiplier: Option<f64>,
    pub unit: Option<Unit>,
}

pub(super) fn numerals(side: &Side) -> Vec<Numeral> {
    let text = side.text.as_str();
    let Some(mut cursor) = text.find(char::is_numeric) else { return Vec::new() };
    let mut found: Vec<Numeral> = Vec::new();
    while let Some(captures) = NUMERAL.captures_at(text, cursor) {
        let start = captures.get(0).map_or(cursor, |whole| whole.start());
        cursor = captures.iter().skip(1).flatten().map(|group| group.end()).max().unwrap_or(text.len());
        let mut numeral = Numeral { span: start..cursor, ..Numeral::default() };
        if let Some(fraction) = captures.name("fraction").or(captures.name("ratio")) {
            numeral.read_fraction(&text[start..fraction.start()], fraction.as_str());
        } else if let Some(power) = captures.name("power") {
            numeral.read_power(&text[start..power.start()], power.as_str());
        } else if captures.name("time").is_none() {
            numeral.read_digits(&text[start..cursor], side);
        }
        let before = &text[text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
        let after = &text[cursor..text.floor_char_boundary(cursor + CONTEXT_BYTES)];
        numeral.read_sign(before, after);
        // An exponent is no part of a name, but "m²" may be put in words.
        if text[start..].starts_with(|digit| SUPERSCRIPTS.contains(digit)) && !before.ends_with('m') {
            numeral.is_in_name = false;
        }
        numeral.read_time(&text[start..cursor], before, after, side);
        numeral.read_year(before, after);
        numeral.read_multiplier_and_unit(before, after, side);
        found.push(numeral);
    }
    share_in_ranges(&mut found, text);
    found
}

/// Copies the unit and multiplier of a range's end to its start. In "2 to 4 inches" and "5–6 million", the
/// last words belong to both numbers.
fn share_in_ranges(numerals: &mut [Numeral], text: &str) {
    for index in (1..numerals.len()).rev() {
        let (earlier, later) = numerals.split_at_mut(index);
        let first = &mut earlier[index - 1];
        let second = &later[0];
        let between = text.get(first.span.end..second.span.start).unwrap_or_default().trim();
        if between.chars().count() > 4 || between.contains([' ', ',', '.', '(']) || first.unit.is_some() {
            continue;
        }
        first.unit = second.unit.clone().map(Unit::shared);
        if let (None, Some(multiplier), Some(&value)) =
            (first.multiplier, second.multiplier, first.values.first())
        {
            first.values.push(value * multiplier);
        }
    }
}

impl Numeral {
    /// The numeral's possible values, times its multiplier.
    pub fn amounts(&self) -> impl Iterator<Item = f64> {
        self.values.iter().map(|value| value * self.multiplier.unwrap_or(1.0))
    }

    fn read_fraction(&mut self, whole: &str, fraction: &str) {
        const SIGNS: &str = "¼14 ½12 ¾34 ⅐17 ⅑19 ⅒110 ⅓13 ⅔23 ⅕15 ⅖25 ⅗35 ⅘45 ⅙16 ⅚56 ⅛18 ⅜38 ⅝58 ⅞78";
        let known = SIGNS.split(' ').find_map(|entry| entry.strip_prefix(fraction));
        let digits = known.map_or_else(|| ascii_digits(fraction), str::to_owned);
        let Some((above, below)) = digits.split_at_checked(1) else { return };
        let whole = ascii_digits(whole);
        self.values.push(value(&whole) + value(above) / value(below).max(1.0));
        if known.is_none() {
            self.parts = [&whole, above, below]
                .iter()
                .filter(|part| !part.is_empty())
                .map(|part| value(part))
                .collect();
            // Persian writes a decimal point as a slash.
            if !fraction.is_ascii() && whole.is_empty() {
                self.values.push(value(&format!("{above}.{below}")));
            }
        }
    }

    fn read_power(&mut self, base: &str, power: &str) {
        let sign = if power.contains(['⁻', '-', '−']) { "-" } else { "" };
        let base = ascii_digits(base);
        let exponent = format!("{sign}{}", ascii_digits(power));
        self.codes.push(format!("{base}^{exponent}"));
        if base == "10" {
            self.values.push(value(&format!("1e{exponent}")));
        }
    }

    fn read_digits(&mut self, written: &str, side: &Side) {
        let groups: Vec<String> = written.split(|mark: char| !mark.is_numeric()).map(ascii_digits).collect();
        let marks: Vec<char> = written.chars().filter(|mark| !mark.is_numeric()).collect();
        let digits = groups.concat();
        let Some((&last_mark, earlier_marks)) = marks.split_last().filter(|_| digits.len() <= MAX_DIGITS)
        else {
            if digits.len() <= MAX_DIGITS {
                self.values.push(value(&digits));
            } else {
                self.codes.push(digits);
            }
            return;
        };
        let whole = &groups[..marks.len()];
        let decimals = &groups[marks.len()];
        let (decimal_mark, group_mark) = match side.language.code() {
            "en" => (Some('.'), Some(',')),
            _ if has_decimal_comma(side) => (Some(','), Some('.')),
            _ => (Some('٫'), Some('٬')),
        };
        let is_whole = is_grouped(&groups, &marks);
        if is_whole && (Some(last_mark) != decimal_mark || marks.len() > 1) {
            self.values.push(value(&digits));
        }
        let is_point = ".,٫،".contains(last_mark) || last_mark == '/' && !written.is_ascii();
        let may_be_decimal =
            is_point && !earlier_marks.contains(&last_mark) && is_grouped(whole, earlier_marks);
        if may_be_decimal && !(is_whole && Some(last_mark) == group_mark) {
            self.values.push(value(&format!("{}.{decimals}", whole.concat())));
        }
        // A number that is copied with its marks is the same number, however the language would read it.
        self.codes.push(format!("{}{last_mark}{decimals}", whole.join(" ")));
        let is_version = marks.len() > 1
            && last_mark == '.'
            && groups.iter().all(|group| group.len() != 4)
            && decimals.len() != 2;
        let may_be_list =
            marks.iter().any(|&mark| mark.is_whitespace() || "/،".contains(mark)) || decimals.len() == 4;
        if self.values.is_empty() && !is_version || may_be_list {
            self.parts = groups.iter().map(|group| value(group)).collect();
        }
        if marks.iter().all(|mark| mark.is_whitespace()) && !is_whole {
            self.values.push(value(&digits));
        }
    }

    fn read_sign(&mut self, before: &str, after: &str) {
        let unsigned = before.trim_end_matches(is_currency_sign);
        // Text that runs from right to left may have its minus sign typed last.
        let trails = after.strip_prefix(DASHES).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
        self.has_dash = trails || unsigned.trim_end().ends_with(DASHES);
        self.is_in_name = before.ends_with(|letter: char| letter.is_ascii_alphabetic());
        let Some(lead) = unsigned.strip_suffix(DASHES) else { return };
        let is_joined = lead.ends_with(|letter: char| {
            is_in_word(letter) || DASHES.contains(&letter) || ")%°.".contains(letter)
        });
        let is_range = lead.trim_end().ends_with(char::is_numeric) && !unsigned.ends_with('−');
        if !is_joined && !is_range && !lead.ends_with(char::is_numeric) {
            self.is_negative = true;
            self.span.start -= before.len() - lead.len();
        }
    }

    /// Adds the interpretations by which "5.30pm" is "17:30", and "7 p.m." is "19 h".
    fn read_time(&mut self, written: &str, before: &str, after: &str, side: &Side) {
        let suffix: String = after.trim_start().chars().take(5).filter(|&mark| mark != '.').collect();
        let suffix =
            suffix.split(|mark: char| !mark.is_alphabetic()).next().unwrap_or_default().to_lowercase();
        let is_twelve_hour = suffix == "pm" || suffix == "am" && !side.is_in_language("de");
        // Swahili counts the hours from six o'clock.
        let is_swahili = side.is_in_language("sw swh")
            && (before.to_lowercase().contains("saa ") || written.contains([':', '.']));
        let is_named = is_twelve_hour || is_swahili || suffix == "uhr";
        let (hour, minutes) = match written.split_once([':', '.', 'h']) {
            Some((hour, minutes)) if minutes.trim().chars().count() == 2 => {
                (ascii_digits(hour), ascii_digits(minutes))
            }
            None if is_named && written.chars().all(char::is_numeric) => (ascii_digits(written), "00".into()),
            _ => return,
        };
        let Some(hour) = hour.parse::<u8>().ok().filter(|&hour| hour <= 24 && value(&minutes) < 60.0) else {
            return;
        };
        let mut hours = vec![hour];
        // Without such a sign, "3.30" is as likely a price, which must not pass for "15.30".
        if is_named || !written.contains('.') {
            match suffix.as_str() {
                "am" if is_twelve_hour => hours.push(hour % 12),
                "pm" => hours.push(hour % 12 + 12),
                _ if hour > 12 => hours.push(hour - 12),
                _ => {}
            }
        }
        if is_swahili {
            hours.extend([(hour + 6) % 12, (hour + 6) % 12 + 12]);
        }
        for hour in hours {
            self.codes.push(format!("{hour}:{minutes}"));
            if minutes == "00" {
                self.values.push(hour.into());
            }
        }
    }

    /// Adds the interpretations by which "1950–53" ends in 1953, and "the 1990s" are "les années 90".
    fn read_year(&mut self, before: &str, after: &str) {
        let [value] = self.values[..] else { return };
        let is_decade = value % 10.0 == 0.0 && (after.starts_with('s') || after.starts_with("er"));
        let follows_year = before
            .strip_suffix(DASHES)
            .is_some_and(|lead| lead.chars().rev().take_while(|digit| digit.is_numeric()).count() == 4);
        if (1900.0..2100.0).contains(&value) && is_decade {
            self.values.push(value % 100.0);
        } else if value < 100.0
            && (is_decade || follows_year || self.is_in_name || before.ends_with(['\'', '’']))
        {
            self.values.extend([1900.0 + value, 2000.0 + value]);
        }
    }

    fn read_multiplier_and_unit(&mut self, mut before: &str, mut after: &str, side: &Side) {
        let is_money = before.trim_end().ends_with(is_currency_sign);
        let suffix = after.split(|letter| !is_in_word(letter)).next().unwrap_or_default();
        let short_multiplier = match suffix {
            "k" | "K" => Some(1e3),
            "m" | "M" | "mn" => Some(1e6),
            "bn" | "B" => Some(1e9),
            _ => None,
        };
        if short_multiplier.is_some() && (is_money || suffix.len() == 2) {
            self.multiplier = short_multiplier;
            after = &after[suffix.len()..];
        } else if let (Some(multiplier), Some(&value)) = (short_multiplier, self.values.first()) {
            // "5m" may be metres as well.
            self.values.push(value * multiplier);
        }
        if let Some(lexicon) = side.lexicon {
            let last = before.trim_end().rsplit(|letter| !is_in_word(letter)).next().unwrap_or_default();
            if lexicon.units_lead
                && let Some(multiplier) = lexicon.multiplier(last)
            {
                self.multiplier = Some(multiplier);
                before = before.trim_end().strip_suffix(last).unwrap_or(before);
            }
            // Spanish says "mil millones".
            loop {
                let rest = after.trim_start_matches(|mark: char| mark.is_whitespace() || mark == '-');
                let next = rest.split(|letter| !is_in_word(letter)).next().unwrap_or_default();
                let Some(multiplier) =
                    lexicon.multiplier(next).filter(|&multiplier| Some(multiplier) > self.multiplier)
                else {
                    break;
                };
                self.multiplier = Some(self.multiplier.unwrap_or(1.0) * multiplier);
                after = &rest[next.len()..];
            }
        }
        self.unit = Unit::around(before, after, side.lexicon);
    }
}

/// Whether the groups are thousands, or Indian lakhs and crores.
fn is_grouped(groups: &[String], marks: &[char]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    let is_even = |size| middle.iter().all(|group| group.len() == size);
    marks.iter().all(|&mark| mark == marks[0] && !":/h".contains(mark))
        && first.len() <= 3
        && !first.starts_with('0')
        && last.len() == 3
        && (is_even(3) || is_even(2) && marks[0] == ',')
}

fn value(digits: &str) -> f64 {
    digits.parse().unwrap_or_default()
}

/// Whether a side's language and region write a decimal comma. Swiss German and Swiss Italian write a point.
pub(super) fn has_decimal_comma(side: &Side) -> bool {
    let is_swiss = matches!(side.language.region(), Some("CH" | "LI"));
    side.is_in_language(DECIMAL_COMMA) && !(is_swiss && side.is_in_language("de it"))
}

fn ascii_digits(text: &str) -> String {
    let ascii = |digit: char| {
        let raised =
            [SUPERSCRIPTS, SUBSCRIPTS].iter().find_map(|row| row.chars().position(|other| other == digit));
        raised.map_or_else(|| text::ascii_digit(digit), |place| char::from(b'0' + place as u8))
    };
    text.chars().filter(|digit| digit.is_numeric()).map(ascii).collect()
}
