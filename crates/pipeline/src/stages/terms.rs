//! Having a local model write the glossary's terms, each in its own place.

use arms::{Hints, Input, Output};
use knowledge::TermHit;
use nn::KeepGoing;

use crate::draft::Draft;
use crate::error::Result;
use crate::models::gateway::Gateway;
use crate::stages::gate::{Gate, Rewrite, words};
use crate::stages::hints::hints_for;
use crate::stages::inflect::{Inflect, STEM_LETTERS, has_foreign_plural, with_plurals};
use crate::stages::mixed_source::{Required, with_terms};

/// The ways to get a term written, from the gentlest to the last resort.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    /// The missing terms stand in the source in place of its own words, with their plurals, and a model copies them to
    /// where they belong.
    OfferedInPlural,
    /// They stand there as the glossary has them.
    Offered,
    /// They stand in the source, and the search must write them.
    Required,
    /// So do the terms that came of themselves, as one may go when another is required.
    AllRequired,
    /// The source stays as it is, and the search finds a place for the missing terms.
    BySearch,
}

/// The stage that has a local arm write again the outputs that lack a term.
#[derive(Clone, Copy)]
pub struct EnforceTerms<'a> {
    pub gateway: &'a Gateway,
    pub gate: Gate<'a>,
}

/// A second request for one draft.
struct Retry {
    /// The draft's index.
    draft: usize,
    source: String,
    hints: Hints,
    /// The number of words in the terms that are asked for.
    asked_words: usize,
}

impl EnforceTerms<'_> {
    /// Replaces an output with an attempt that has more of its terms, if that passes the gate.
    pub fn run(
        &self,
        arm: &str,
        drafts: &mut [&mut Draft],
        outputs: &mut [Output],
        keep_going: KeepGoing,
    ) -> Result<()> {
        let plain: Vec<String> = outputs.iter().map(|output| output.text.clone()).collect();
        let mut refusals: Vec<Option<String>> = vec![None; outputs.len()];
        for way in [Way::OfferedInPlural, Way::Offered, Way::Required, Way::AllRequired, Way::BySearch] {
            let missing = |index: usize, output: &Output| {
                self.gate.checker.missing_terms(drafts[index], &output.text).len()
            };
            let mut retries = Vec::new();
            for (index, output) in outputs.iter().enumerate() {
                if !plain[index].is_empty() && missing(index, output) > 0 {
                    retries.extend(self.retry(way, arm, index, drafts[index], &plain[index]));
                }
            }
            let inputs: Vec<Input> = retries
                .iter()
                .map(|retry| Input { text: &retry.source, position: 0, hints: &retry.hints })
                .collect();
            let mut attempts: Vec<(&Retry, Output)> =
                retries.iter().zip(self.gateway.translate(arm, &inputs, keep_going)?).collect();
            self.mend_forms(way, arm, drafts, &mut attempts, keep_going)?;
            attempts.retain(|(retry, attempt)| {
                missing(retry.draft, attempt) < missing(retry.draft, &outputs[retry.draft])
            });
            let mut rewrites = Vec::new();
            for (retry, output) in &attempts {
                let asked_words = retry.asked_words;
                rewrites.push(Rewrite {
                    draft: drafts[retry.draft],
                    plain: &plain[retry.draft],
                    output,
                    asked_words,
                    is_figurative: false,
                });
            }
            let objections = self.gate.objections(arm, &rewrites, keep_going)?;
            for ((retry, attempt), mut objection) in attempts.into_iter().zip(objections) {
                if way == Way::BySearch && objection.is_none() {
                    objection = self.misplaced_term(
                        arm,
                        &retry.hints.required,
                        &plain[retry.draft],
                        &attempt.text,
                        keep_going,
                    )?;
                }
                if objection.is_none() {
                    outputs[retry.draft] = attempt;
                }
                refusals[retry.draft] = objection;
            }
        }
        for (draft, refusal) in drafts.iter_mut().zip(refusals) {
            if let Some(cause) = refusal {
                draft.trace.notes.push(format!(
                    "{arm} tried again with the glossary's terms, but its first draft was kept: {cause}"
                ));
            }
        }
        Ok(())
    }

    /// Gives the terms in `attempts` their forms, and drops an attempt that has a wrong one.
    fn mend_forms(
        &self,
        way: Way,
        arm: &str,
        drafts: &[&mut Draft],
        attempts: &mut Vec<(&Retry, Output)>,
        keep_going: KeepGoing,
    ) -> Result<()> {
        let checker = self.gate.checker;
        match way {
            Way::OfferedInPlural => attempts.retain(|(retry, attempt)| {
                !has_foreign_plural(drafts[retry.draft], &attempt.text, &checker.pair)
            }),
            Way::Offered | Way::Required | Way::AllRequired => {
                let examples = attempts.iter_mut().map(|(retry, attempt)| (&*drafts[retry.draft], attempt));
                Inflect { gateway: self.gateway, checker }.run(arm, examples.collect(), keep_going)?;
            }
            Way::BySearch => {}
        }
        for (retry, attempt) in attempts {
            for term in drafts[retry.draft].term_hits.iter().filter_map(TermHit::preferred) {
                attempt.text = text::with_elision(&attempt.text, &term.target, &checker.pair.to);
            }
        }
        Ok(())
    }

    /// Returns the request for one way of getting a draft's terms. `None` means that this way is barred.
    fn retry(&self, way: Way, arm: &str, index: usize, draft: &Draft, plain: &str) -> Option<Retry> {
        // A term in the source could spell out a name that is hidden.
        if way != Way::BySearch && self.gateway.guards.has_secrets(draft.source()) {
            return None;
        }
        let checker = self.gate.checker;
        let to = &checker.pair.to;
        // The empty text lacks every term.
        let missing = checker.missing_terms(draft, if way == Way::AllRequired { "" } else { plain });
        let asked_words = missing.iter().map(|(_, term)| words(term).len()).sum();
        let (source, required) = match way {
            Way::OfferedInPlural => {
                (with_terms(&draft.input, with_plurals(draft, &missing, &checker.pair)?, to).0, Vec::new())
            }
            Way::Offered => (with_terms(&draft.input, missing, to).0, Vec::new()),
            Way::Required | Way::AllRequired => with_terms(&draft.input, missing, to),
            Way::BySearch => (draft.input.clone(), missing),
        };
        let hints = Hints { required, ..hints_for(&self.gateway.arms, arm, draft) };
        Some(Retry { draft: index, source, hints, asked_words })
    }

    /// Objects to a term that has not displaced the model's own word for it, since a search puts a term wherever it
    /// costs least. That word is found by translating the source's word alone.
    fn misplaced_term(
        &self,
        arm: &str,
        required: &[Required],
        plain: &str,
        attempt: &str,
        keep_going: KeepGoing,
    ) -> Result<Option<String>> {
        let glosses = self.gateway.translate_texts(
            arm,
            required.iter().map(|(source, _)| source.as_str()),
            keep_going,
        )?;
        for ((source, term), gloss) in required.iter().zip(glosses) {
            if !displaces(term, &format!("{source} {}", gloss.text), plain, attempt) {
                return Ok(Some(format!("{term} may be in the wrong place")));
            }
        }
        Ok(None)
    }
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
    fn a_term_that_replaced_another_noun_has_displaced_nothing() {
        let is_in_place = |attempt| {
            displaces("prélèvement", "sample échantillon", "Mettez l'échantillon dans le tube.", attempt)
        };
        assert!(is_in_place("Mettez le prélèvement dans le tube."));
        assert!(!is_in_place("Mettez l'échantillon dans le prélèvement."));
    }
}
