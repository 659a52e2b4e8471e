//! The one gate before a draft: a rewrite replaces the plain candidate only if it is no worse.

use std::collections::HashSet;
use std::mem::discriminant;

use arms::Output;
use nn::KeepGoing;
use quality::{Estimate, Flag, FlagCategory};

use super::calling::{decoding_flags, offer};
use super::draft::Draft;
use super::round::Pipeline;
use crate::Result;

/// How many words a rewrite may gain or lose besides those that it was asked for, and the share more in a long text.
const SPARE_WORDS: usize = 2;
const SPARE_SHARE: f64 = 0.15;
/// A rewrite that keeps fewer of the plain candidate's words is another translation, and no rewrite.
const MIN_KEPT_SHARE: f64 = 0.4;
/// The estimate does not know the client's terms, so a right one may cost this share of the score.
const MAX_SCORE_LOSS: f64 = 0.5;

/// What was written in place of an arm's plain output.
pub(super) struct Rewrite<'a> {
    pub draft: &'a Draft,
    pub plain: &'a str,
    pub output: &'a Output,
    /// How many words it was made to write.
    pub asked_words: usize,
    /// A person has said that the source is an idiom here, which the estimate would take literally.
    pub is_figurative: bool,
}

impl Pipeline<'_> {
    /// All that the rules and the user's lists find in a translation.
    pub(super) fn rule_flags(&self, draft: &Draft, text: &str) -> Vec<Flag> {
        let task = self.pool.task();
        self.refined_flags(
            draft,
            text,
            quality::check(&draft.segment.source.text, text, &task.from, &task.to),
        )
    }

    /// The same, from the `rough` flags of an estimate. Proofreading knows numbers in words, so its word on numbers
    /// holds. Recordings are measured without it, as their figures were.
    pub(super) fn refined_flags(&self, draft: &Draft, text: &str, rough: Vec<Flag>) -> Vec<Flag> {
        let (task, mut flags) = (self.pool.task(), rough);
        if self.practice.recordings.is_empty() && !text.trim().is_empty() {
            flags.retain(|flag| flag.category() != FlagCategory::Numbers);
            add_new(&mut flags, quality::proofread(&draft.segment.source.text, text, &task.from, &task.to));
        }
        add_new(&mut flags, self.list_flags(draft, text));
        flags
    }

    /// A flag of `text` of a kind that the translation with the flags `before` did not have.
    pub(super) fn new_fault(&self, draft: &Draft, before: &[Flag], text: &str) -> Option<Flag> {
        self.rule_flags(draft, text).into_iter().find(|flag| !has_kind(before, flag))
    }

    /// For each rewrite by this arm, why it is worse than the plain output, if it is.
    pub(super) fn objections(
        &self,
        arm: &str,
        rewrites: &[Rewrite],
        keep_going: KeepGoing,
    ) -> Result<Vec<Option<String>>> {
        let texts: Vec<[String; 2]> = rewrites
            .iter()
            .map(|one| [one.plain, &one.output.text].map(|text| one.draft.unlabelled(text).0))
            .collect();
        let mut objections: Vec<Option<String>> = rewrites
            .iter()
            .zip(&texts)
            .map(|(one, [plain, text])| self.objection(one, plain, text))
            .collect();
        let Some(assessor) = self.assessor.as_ref().filter(|assessor| assessor.gives_estimates) else {
            return Ok(objections);
        };
        let open: Vec<usize> = (0..rewrites.len())
            .filter(|&index| objections[index].is_none() && !rewrites[index].is_figurative)
            .collect();
        let offers: Vec<_> = open
            .iter()
            .flat_map(|&index| texts[index].iter().map(move |text| offer(rewrites[index].draft, arm, text)))
            .collect();
        let estimates = self.timed("score", || assessor.estimates(&offers, keep_going))?;
        for (index, [plain, rewrite]) in open.into_iter().zip(estimates.as_chunks().0) {
            if rewrite.score < plain.score * (1.0 - MAX_SCORE_LOSS) {
                objections[index] =
                    Some(format!("it scores {:.2}, against {:.2} without", rewrite.score, plain.score));
            }
        }
        Ok(objections)
    }

    fn objection(
        &self,
        Rewrite { draft, output, asked_words, .. }: &Rewrite,
        plain: &str,
        text: &str,
    ) -> Option<String> {
        let before = self.rule_flags(draft, plain);
        let flags = decoding_flags(output).into_iter().chain(self.rule_flags(draft, text));
        if let Some(flag) = flags.filter(Flag::is_serious).find(|flag| !has_kind(&before, flag)) {
            return Some(flag.to_string());
        }
        let task = self.pool.task();
        let sentences = |text: &str, language| text::sentences(text, language).len();
        if sentences(text, &task.to)
            > sentences(plain, &task.to).max(sentences(&draft.segment.source.text, &task.from))
        {
            return Some("it adds a sentence".into());
        }
        change_beyond(&words(plain), &words(text), *asked_words).map(Into::into)
    }
}

/// How a rewrite's words differ by more than the `asked` ones account for.
fn change_beyond(plain: &[String], rewrite: &[String], asked: usize) -> Option<&'static str> {
    let spare = SPARE_WORDS + (SPARE_SHARE * plain.len() as f64) as usize;
    let repeats =
        |words: &[String]| words.windows(2).count() - words.windows(2).collect::<HashSet<_>>().len();
    let known: HashSet<&String> = rewrite.iter().collect();
    let kept = plain.iter().filter(|word| known.contains(word)).count();
    // A term takes the place of words, so only what it has beyond one of them is new.
    if rewrite.len() > plain.len() + spare + asked.saturating_sub(1) {
        Some("it adds words")
    } else if rewrite.len() + spare + asked < plain.len() {
        Some("it drops words")
    } else if repeats(rewrite) > repeats(plain) + 1 {
        Some("it repeats itself")
    } else if ((kept + 2 * asked) as f64) < MIN_KEPT_SHARE * plain.len() as f64 {
        Some("it has little in common with the plain translation")
    } else {
        None
    }
}

/// In small letters, and without punctuation.
pub(super) fn words(text: &str) -> Vec<String> {
    text::words(text)
        .map(|word| text[word].to_lowercase())
        .filter(|word| word.contains(char::is_alphanumeric))
        .collect()
}

fn has_kind(flags: &[Flag], flag: &Flag) -> bool {
    flags.iter().any(|known| discriminant(known) == discriminant(flag))
}

/// Lowers an estimate for each kind of flag that it has not counted.
pub(super) fn count_flags(estimate: &mut Estimate, flags: &[Flag]) {
    for flag in flags {
        if !has_kind(&estimate.flags, flag) {
            estimate.add_flag(flag.clone());
        }
    }
}

pub(crate) fn add_new(flags: &mut Vec<Flag>, more: impl IntoIterator<Item = Flag>) {
    for flag in more {
        let is_said = match flag {
            Flag::SameAsSource { .. } => flags.contains(&Flag::Untranslated),
            Flag::LostLetters { .. } => has_kind(flags, &flag),
            _ => false,
        };
        if !is_said && !flags.contains(&flag) {
            flags.push(flag);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewrite_may_change_little_more_than_its_term() {
        let plain = words("Tragen Sie eine Maske, wenn Sie das Holz schleifen.");
        for (rewrite, objection) in [
            ("Tragen Sie einen Mundschutz, wenn Sie das Holz schleifen.", None),
            (
                "Tragen Sie eine Maske, wenn Sie das Holz schleifen, um den Mundschutz zu schützen.",
                Some("it adds words"),
            ),
            ("Mundschutz tragen.", Some("it drops words")),
            ("Mundschutz, wenn Sie das Holz, wenn Sie das Holz schleifen.", Some("it repeats itself")),
            (
                "Die Zimmer sind groß und haben einen Mundschutz.",
                Some("it has little in common with the plain translation"),
            ),
        ] {
            assert_eq!(change_beyond(&plain, &words(rewrite), 1), objection, "{rewrite}");
        }
    }
}
