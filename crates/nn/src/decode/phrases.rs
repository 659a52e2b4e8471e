//! Phrases that an output must hold, by dynamic beam allocation (Post and Vilar 2018): hypotheses are grouped
//! by how many required tokens they have, and each group gets its share of the beam.

use std::collections::BTreeMap;

/// How far a hypothesis has come with the phrases.
#[derive(Clone, Default)]
pub(crate) struct Progress<'a> {
    /// Those that it has not written whole.
    missing: Vec<&'a [u32]>,
    /// The one of those that it is writing, and how many of its tokens it has.
    begun: Option<(usize, usize)>,
}

impl<'a> Progress<'a> {
    pub fn new(phrases: &'a [Vec<u32>]) -> Self {
        Self {
            missing: phrases.iter().map(Vec::as_slice).filter(|phrase| !phrase.is_empty()).collect(),
            begun: None,
        }
    }

    pub fn tokens_left(&self) -> usize {
        self.missing.iter().map(|phrase| phrase.len()).sum::<usize>() - self.begun.map_or(0, |(_, done)| done)
    }

    /// The tokens that would bring it further.
    pub fn wanted(&self) -> Vec<u32> {
        match self.begun {
            Some((phrase, done)) => vec![self.missing[phrase][done]],
            None => self.missing.iter().map(|phrase| phrase[0]).collect(),
        }
    }

    /// A phrase that is broken off must begin again.
    pub fn advance(&mut self, token: u32) {
        let written = self.begun.map_or(&[][..], |(phrase, done)| &self.missing[phrase][..done]);
        let after = |written: &[u32]| {
            let goes_on =
                |phrase: &&[u32]| phrase.starts_with(written) && phrase.get(written.len()) == Some(&token);
            self.missing.iter().position(goes_on).map(|phrase| (phrase, written.len() + 1))
        };
        self.begun = after(written).or_else(|| after(&[]));
        if let Some((phrase, _)) = self.begun.take_if(|(phrase, done)| self.missing[*phrase].len() == *done) {
            self.missing.remove(phrase);
        }
    }
}

/// Reorders candidates that are best first: the best of each group, then the second of each, and so on.
/// In each such round, those that have the fewest tokens left come first.
pub(crate) fn interleave<T>(candidates: Vec<T>, tokens_left: impl Fn(&T) -> usize) -> Vec<T> {
    let mut sizes: BTreeMap<usize, usize> = BTreeMap::new();
    let place = |candidate: T| {
        let (group, size) = (tokens_left(&candidate), sizes.entry(tokens_left(&candidate)).or_default());
        *size += 1;
        ((*size, group), candidate)
    };
    candidates.into_iter().map(place).collect::<BTreeMap<_, _>>().into_values().collect()
}
