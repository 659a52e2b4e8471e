//! Having a local model write the glossary's terms, each in its own place.

use arms::{Hints, Input, Output};
use nn::KeepGoing;

use super::draft::Draft;
use super::gate::{Rewrite, words};
use super::round::Pipeline;
use crate::Result;

/// Words that begin alike for this many letters are taken for forms of one word.
const STEM_LETTERS: usize = 5;

/// The source's words, and the term that must stand for them.
type Required = (String, String);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    /// The source stays as it is, and the search finds a place for the missing terms.
    BySearch,
    /// The missing terms stand in the source in place of its own words, and a model copies them where they belong.
    InSource,
    /// Like that, with the terms that came of themselves too, as one may go when another is required.
    AllInSource,
}

impl Pipeline<'_> {
    /// Writes the outputs that lack a term again. An attempt takes the place of one only if it passes the gate.
    pub(super) fn enforce_terms(
        &self,
        arm: &str,
        drafts: &mut [&mut Draft],
        outputs: &mut [Output],
        keep_going: KeepGoing,
    ) -> Result<()> {
        let plain: Vec<String> = outputs.iter().map(|output| output.text.clone()).collect();
        let mut refusals: Vec<Option<String>> = vec![None; outputs.len()];
        for way in [Way::BySearch, Way::InSource, Way::AllInSource] {
            let mut asked: Vec<(usize, String, Hints)> = Vec::new();
            for (index, draft) in drafts.iter().enumerate().take(outputs.len()) {
                // A term in the source could spell out a name that is hidden.
                let is_possible =
                    way == Way::BySearch || !self.guards.has_secrets(&draft.segment.source.text);
                if is_possible
                    && !plain[index].is_empty()
                    && !self.missing_terms(draft, &outputs[index].text).is_empty()
                {
                    let required =
                        self.missing_terms(draft, if way == Way::AllInSource { "" } else { &plain[index] });
                    let (source, required) = if way == Way::BySearch {
                        (draft.input.clone(), required)
                    } else {
                        with_terms(&draft.input, required)
                    };
                    asked.push((index, source, Hints { required, ..self.hints_for(arm, draft) }));
                }
            }
            let inputs: Vec<Input> =
                asked.iter().map(|(_, text, hints)| Input { text, position: 0, hints }).collect();
            let attempts = self.outputs(arm, &inputs, keep_going)?.unwrap_or_default();
            let mut better: Vec<(usize, &[Required], Output)> = asked
                .iter()
                .zip(attempts)
                .map(|((index, _, hints), attempt)| (*index, &hints.required[..], attempt))
                .collect();
            better.retain(|(index, _, attempt)| {
                self.missing_terms(drafts[*index], &attempt.text).len()
                    < self.missing_terms(drafts[*index], &outputs[*index].text).len()
            });
            let rewrites: Vec<Rewrite> = (better.iter())
                .map(|(index, required, output)| Rewrite {
                    draft: drafts[*index],
                    plain: &plain[*index],
                    output,
                    asked_words: required.iter().map(|(_, term)| words(term).len()).sum(),
                    is_figurative: false,
                })
                .collect();
            let objections = self.objections(arm, &rewrites, keep_going)?;
            for ((index, required, attempt), mut objection) in better.into_iter().zip(objections) {
                if way == Way::BySearch && objection.is_none() {
                    objection =
                        self.misplaced_term(arm, required, &plain[index], &attempt.text, keep_going)?;
                }
                if objection.is_none() {
                    outputs[index] = attempt;
                }
                refusals[index] = objection;
            }
        }
        for (draft, refusal) in drafts.iter_mut().zip(refusals) {
            draft
                .trace
                .notes
                .extend(refusal.map(|cause| {
                    format!("{arm}'s attempt with the glossary's terms was set aside: {cause}")
                }));
        }
        Ok(())
    }

    /// A search puts a term wherever it costs least. It is in its place only if it has displaced the model's own word
    /// for it, which is found by translating the source's word alone.
    fn misplaced_term(
        &self,
        arm: &str,
        required: &[Required],
        plain: &str,
        attempt: &str,
        keep_going: KeepGoing,
    ) -> Result<Option<String>> {
        let inputs: Vec<Input> =
            required.iter().map(|(text, _)| Input { text, position: 0, hints: Hints::NONE }).collect();
        let glosses = self.outputs(arm, &inputs, keep_going)?.unwrap_or_default();
        let is_misplaced = |((source, term), gloss): &(&Required, Output)| {
            !displaces(term, &format!("{source} {}", gloss.text), plain, attempt)
        };
        Ok(required
            .iter()
            .zip(glosses)
            .find(is_misplaced)
            .map(|((_, term), _)| format!("{term} may be in the wrong place")))
    }
}

/// The source with each term in place of its words, and what is then required.
pub(super) fn with_terms(source: &str, required: Vec<Required>) -> (String, Vec<Required>) {
    let (mut changed, mut done) = (String::new(), 0);
    let source = text::nfc(source);
    let placeholders: Vec<_> = text::placeholders(&source).collect();
    for (own, term) in &required {
        let is_whole = |&at: &usize| {
            let is_in_word = source[..at].ends_with(char::is_alphanumeric)
                || source[at + own.len()..].starts_with(char::is_alphanumeric);
            !is_in_word && placeholders.iter().all(|span| !span.contains(&at))
        };
        if let Some(at) = source[done..].match_indices(own.as_str()).map(|(at, _)| done + at).find(is_whole) {
            changed += &source[done..at];
            changed += term;
            done = at + own.len();
        }
    }
    (changed + &source[done..], required.into_iter().map(|(_, term)| (term.clone(), term)).collect())
}

/// Whether `attempt` has one of the words of `gloss` less often than `plain` does, not counting the term's own words.
fn displaces(term: &str, gloss: &str, plain: &str, attempt: &str) -> bool {
    let stem = |word: &String| word.chars().take(STEM_LETTERS).collect::<String>();
    let own = words(term);
    let count = |text: &str, wanted: &String| {
        words(text).iter().filter(|word| !own.contains(word) && stem(word) == stem(wanted)).count()
    };
    words(gloss).iter().any(|word| word.chars().count() > 3 && count(attempt, word) < count(plain, word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_takes_the_place_of_its_own_whole_word() {
        let required = vec![("sample".into(), "prélèvement".into())];
        let (source, _) = with_terms("Resample {sample} or the sample.", required);
        assert_eq!(source, "Resample {sample} or the prélèvement.");
    }

    #[test]
    fn a_term_that_replaced_another_noun_has_displaced_nothing() {
        let is_in_place = |attempt| {
            displaces("prélèvement", "sample échantillon", "Mettez l'échantillon dans le tube.", attempt)
        };
        assert!(is_in_place("Mettez le prélèvement dans le tube."));
        assert!(!is_in_place("Mettez l'échantillon dans le prélèvement."));
    }
}
