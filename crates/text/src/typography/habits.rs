//! The conventions that a client's translations show, which go before the language's usual ones.

use std::collections::HashMap;
use std::hash::Hash;

use super::{Setting, Typography, digits, quotes, spaces};
use crate::tagged::TaggedText;

/// The fewest translations that make a habit. One or two may be a slip of the keyboard.
const MIN_TRANSLATIONS: usize = 3;

/// How many translations have each form of one matter.
struct Tally<Form>(HashMap<Form, usize>);

impl Typography {
    /// This typography, but with each convention that most of the `translations` that show the matter follow.
    pub fn following<'a>(mut self, translations: impl IntoIterator<Item = &'a str>) -> Self {
        let mut marks = Tally::new();
        let mut apostrophes = Tally::new();
        let mut colon_spaces = Tally::new();
        let mut mark_spaces = Tally::new();
        let mut quote_spaces = Tally::new();
        let mut zeros = Tally::new();
        for translation in translations {
            let setting = Setting::new(&TaggedText::plain(translation));
            let letters = &setting.letters;
            let space_before = |at: usize| space_named(setting.before(at));
            let first = quotes::double_quotations(&setting).unwrap_or_default().into_iter().min();
            marks.count(first.map(|places| places.map(|at| letters[at])));
            quote_spaces
                .count(first.filter(|&[_, end]| letters[end] == '»').map(|[_, end]| space_before(end)));
            apostrophes.count(quotes::apostrophes(&setting).first().map(|&at| letters[at]));
            let spaced = spaces::spaced_marks(&setting);
            colon_spaces.count(spaced.iter().copied().find(|&at| letters[at] == ':').map(space_before));
            mark_spaces.count(spaced.iter().copied().find(|&at| letters[at] != ':').map(space_before));
            zeros.count(
                digits::numbers(&setting).into_iter().flatten().find_map(|at| digits::zero_of(letters[at])),
            );
        }
        if let Some(habit) = marks.habit() {
            if habit == ['»', '«'] {
                self.inner_quotes = ['›', '‹'];
            }
            self.quotes = Some(habit);
        }
        self.apostrophe = apostrophes.habit().or(self.apostrophe);
        // Only French has these spaces to choose from.
        if self.colon_space.is_some() {
            self.colon_space = colon_spaces.habit().or(self.colon_space);
            // A client who writes no no-break space before a colon wants none elsewhere.
            let like_colon = |usual: &'static str| match self.colon_space {
                Some(" ") if !usual.is_empty() => " ",
                _ => usual,
            };
            self.quote_space = quote_spaces.habit().unwrap_or(like_colon(self.quote_space));
            self.mark_space = mark_spaces.habit().or(self.mark_space.map(like_colon));
        }
        if self.language.script_code().as_deref() == Some("Arab") {
            self.zero = zeros.habit().or(self.zero);
        }
        self
    }
}

fn space_named(letter: Option<char>) -> &'static str {
    [" ", "\u{A0}", "\u{202F}", "\u{2009}"]
        .into_iter()
        .find(|space| space.chars().next() == letter)
        .unwrap_or("")
}

impl<Form: Eq + Hash> Tally<Form> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn count(&mut self, form: Option<Form>) {
        if let Some(form) = form {
            *self.0.entry(form).or_default() += 1;
        }
    }

    /// The form that more than half have, if enough do.
    fn habit(self) -> Option<Form> {
        let total: usize = self.0.values().sum();
        self.0
            .into_iter()
            .find(|&(_, count)| count >= MIN_TRANSLATIONS && 2 * count > total)
            .map(|(form, _)| form)
    }
}
