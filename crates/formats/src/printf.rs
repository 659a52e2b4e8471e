//! Keeping a translated format string valid when its directives change places or it gains a percent sign.

use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

/// The formats in which `%2$s` takes the second argument.
const NUMBERED_FORMATS: &str =
    "c objc php awk perl tcl ruby javascript java-printf elisp librep gcc-internal";
/// The formats that take unnamed arguments only in their order.
const ORDERED_FORMATS: &str = "python lua";

/// A percent sign, with the directive that it begins if there is one.
static PERCENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x) %% | % (?: <\w+> [\#0-9.+-]* [A-Za-z] \b | \{\w+\}
            | (?: [0-9]+\$ | \([^()%]*\) )? [-+\ \#0']* (?: [0-9]+ | \*(?:[0-9]+\$)? )?
              (?: \. (?: \*(?:[0-9]+\$)? | [0-9]* ) )? (?: <PRI\w+> | [hlLqjzt]{0,2} [A-Za-z@] ) )?",
    )
    .expect("the pattern is valid")
});

/// The directives of a source, in their order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Directives {
    source: Vec<String>,
    can_number: bool,
}

impl Directives {
    pub fn of(source: &str, flags: &[String]) -> Option<Self> {
        let is_among = |formats: &str| {
            let mut flagged = flags.iter().filter_map(|flag| flag.strip_suffix("-format"));
            flagged.any(|format| formats.split(' ').any(|known| known == format))
        };
        let can_number = is_among(NUMBERED_FORMATS);
        if !can_number && !is_among(ORDERED_FORMATS) {
            return None;
        }
        let found = PERCENT.find_iter(source).map(|found| found.as_str()).filter(|&found| found != "%%");
        let source: Vec<String> = found.map(String::from).collect();
        // A sign that begins no directive here belongs to a dialect, which is better left alone.
        source.iter().all(|directive| directive != "%").then_some(Self { source, can_number })
    }

    /// Doubles stray percent signs, and has each directive take the argument that it takes in the source.
    pub fn conform(&self, translation: &str) -> String {
        let mut unused: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (index, directive) in self.source.iter().enumerate() {
            unused.entry(directive).or_default().push_back(index);
        }
        // The translation in pieces, and for each unnamed directive its piece and its index in the source.
        let mut pieces = Vec::<String>::new();
        let mut places = Vec::new();
        let mut done = 0;
        let mut has_others = false;
        for found in PERCENT.find_iter(translation).filter(|found| found.as_str() != "%%") {
            pieces.push(translation[done..found.start()].into());
            done = found.end();
            let directive = found.as_str();
            let is_known = unused.contains_key(directive);
            match unused.get_mut(directive).and_then(VecDeque::pop_front) {
                Some(index) if argument_count(directive) > 0 => places.push((pieces.len(), index)),
                Some(_) => {}
                None if !is_known && is_stray(directive, &translation[done..]) => pieces.push("%".into()),
                None => has_others = true,
            }
            pieces.push(directive.into());
        }
        pieces.push(translation[done..].into());
        let is_intact = !has_others && unused.values().all(VecDeque::is_empty);
        if is_intact && !places.is_sorted_by_key(|place| place.1) {
            let mut order: Vec<usize> = places.iter().map(|place| place.1).collect();
            order.sort_unstable();
            let numbered = self.numbered();
            for ((piece, index), in_order) in places.into_iter().zip(order) {
                pieces[piece].clone_from(if self.can_number {
                    &numbered[index]
                } else {
                    &self.source[in_order]
                });
            }
        }
        pieces.concat()
    }

    /// The source's directives with the numbers of their arguments: `%.*s` becomes `%2$.*1$s`.
    fn numbered(&self) -> Vec<String> {
        let mut taken = 0;
        let number = |directive: &String| {
            let first = taken + 1;
            taken += argument_count(directive);
            let mut numbered = format!("%{taken}$");
            for (index, piece) in directive.trim_start_matches('%').split('*').enumerate() {
                if index > 0 {
                    numbered += &format!("*{}$", first + index - 1);
                }
                numbered += piece;
            }
            numbered
        };
        self.source.iter().map(number).collect()
    }
}

/// How many arguments a directive takes by its place alone.
fn argument_count(directive: &str) -> usize {
    let is_named =
        directive.contains(['$', '(', '{']) || directive.starts_with("%<") && !directive.ends_with('>');
    if is_named || directive == "%m" { 0 } else { 1 + directive.matches('*').count() }
}

/// Whether a directive that the source lacks is only a sign before a word, as in "5 % der" and "5%ige".
fn is_stray(directive: &str, after: &str) -> bool {
    directive == "%"
        || directive.contains(' ')
        || after.starts_with(char::is_alphabetic) && !directive.contains(['$', '('])
}
