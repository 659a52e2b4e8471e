//! What is wrong with one segment. The grid, the check and the export all show these same findings.

use std::mem::discriminant;

use knowledge::{Glossary, TermHit};
use quality::{Estimate, Flag, FlagCategory};
use serde::{Deserialize, Serialize};
use store::{Conflict, LanguagePair, Segment, Status};
use strum::{Display, EnumString, VariantNames};
use ts_rs::TS;

use crate::lengths::excesses;
use crate::terms::term_flags;

/// The score under which a draft is a finding by itself.
const MIN_SOUND_SCORE: f64 = 0.1;

/// The kind of a finding.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames, TS,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Check {
    /// The segment has no translation.
    Empty,
    /// Tags, placeholders or message syntax differ from the source's.
    Tags,
    /// A number is missing, changed or added.
    Numbers,
    /// A glossary term is missing, or a forbidden one is used.
    Terms,
    /// An earlier segment has the same source and another translation, or a translation is that of another source.
    Inconsistent,
    /// The translation exceeds a length limit.
    Length,
    /// A word may be misspelled.
    Spelling,
    /// A Yoruba word's tone marks may be wrong.
    Tones,
    /// The segment is not confirmed.
    Unconfirmed,
    /// A new version of the file has put the translation in doubt.
    Conflict,
    /// A unit or a currency has changed.
    Units,
    /// A part of the source was left out.
    Omission,
    /// Some text is not in the target language.
    Untranslated,
    /// Punctuation or spacing is wrong.
    Punctuation,
    /// Words are repeated.
    Doubled,
    /// Something went wrong while a model wrote the draft, or the draft scores very low.
    Model,
    /// A reviewer's change is neither accepted nor rejected.
    Review,
}

impl Check {
    /// Whether the user may dismiss such a finding. The other kinds end only when the segment is translated
    /// or confirmed.
    pub fn is_dismissable(self) -> bool {
        !matches!(self, Self::Empty | Self::Unconfirmed | Self::Conflict | Self::Review)
    }
}

/// A segment's findings: those stored with the draft, for as long as the target is that draft, and those that
/// the rules find in the target now. `terms` are the source's terms, and `neighbours` are the segment and
/// those around it.
pub(crate) fn of_segment(
    segment: &Segment,
    neighbours: &[Segment],
    pair: &LanguagePair,
    glossary: &Glossary,
    terms: &[TermHit],
) -> Vec<(Check, String)> {
    let Segment { source, target, .. } = segment;
    let mut findings: Vec<(Check, String)> =
        segment.conflict.iter().map(|conflict| (Check::Conflict, describe(conflict))).collect();
    if target.is_blank() {
        return findings;
    }
    let mut flags = stored_flags(segment);
    add_new_flags(&mut flags, quality::check_tags(source, target));
    let mut proofread = quality::proofread(&source.text, &target.text, &pair.from, &pair.to);
    // A model's draft was checked against the client's own typography, which the rules alone do not know.
    if segment.filled_from.is_none() && segment.findings.is_array() {
        proofread.retain(|flag| !matches!(flag, Flag::WrongPunctuation { .. }));
    }
    add_new_flags(&mut flags, proofread);
    add_new_flags(&mut flags, term_flags(glossary, terms, &target.text));
    let all = flags.iter().map(|flag| (check_of(flag), flag.to_string()));
    // A serious flag has lowered the score, and says why.
    let low_score = low_score(segment, pair).filter(|_| !flags.iter().any(Flag::is_serious));
    let all = all.chain(low_score.map(|message| (Check::Model, message)));
    let all = all.chain(excesses(segment, neighbours).into_iter().map(|message| (Check::Length, message)));
    findings.extend(all.filter(|(_, message)| !segment.has_dismissed(message)));
    findings
}

/// The message for a draft that nobody has confirmed, and that scores lower than people's translations do.
fn low_score(segment: &Segment, pair: &LanguagePair) -> Option<String> {
    // The encoder hardly knows Sorani, where sound translations score as low.
    let is_measurable = [&pair.from, &pair.to].iter().all(|language| language.code() != "ckb");
    let score = segment.quality.get("score")?.as_f64()?;
    (segment.status == Status::Machine && is_measurable && score < MIN_SOUND_SCORE)
        .then(|| format!("the draft scores only {score:.2}, so it is probably wrong"))
}

fn stored_flags(segment: &Segment) -> Vec<Flag> {
    // Project formats up to 6 have a draft's flags only in its estimate.
    let of_estimate =
        || serde_json::from_value(segment.quality.clone()).map(|estimate: Estimate| estimate.flags);
    let mut flags: Vec<Flag> =
        serde_json::from_value(segment.findings.clone()).or_else(|_| of_estimate()).unwrap_or_default();
    // Stored term flags are dropped, as the glossary may have changed since the draft was made.
    flags.retain(|flag| flag.category() != FlagCategory::Terms);
    flags
}

fn check_of(flag: &Flag) -> Check {
    match flag.category() {
        FlagCategory::Tags => Check::Tags,
        FlagCategory::Numbers => Check::Numbers,
        FlagCategory::Units => Check::Units,
        FlagCategory::Terms => Check::Terms,
        FlagCategory::Omission => Check::Omission,
        FlagCategory::Untranslated => Check::Untranslated,
        FlagCategory::Punctuation => Check::Punctuation,
        FlagCategory::Repetition => Check::Doubled,
        FlagCategory::Model => Check::Model,
    }
}

fn describe(conflict: &Conflict) -> String {
    match conflict {
        Conflict::FileHas(theirs) => {
            format!("conflict: the new file has another translation, which was not applied: {theirs}")
        }
        Conflict::Replaced(ours) => {
            format!("conflict: this is the new file's confirmed translation; yours was: {ours}")
        }
        Conflict::Synced(ours) => {
            format!("conflict: this translation was synced from another computer; this one had: {ours}")
        }
        Conflict::Doubtful => {
            "conflict: in the new file, this translation may belong to another unit with the same source"
                .into()
        }
    }
}

/// Adds each of `more` to `flags`, unless one of those reports the same problem.
pub fn add_new_flags(flags: &mut Vec<Flag>, more: impl IntoIterator<Item = Flag>) {
    for flag in more {
        let is_reported = match flag {
            Flag::SameAsSource { .. } => flags.contains(&Flag::Untranslated),
            Flag::LostLetters { .. } => has_kind(flags, &flag),
            _ => false,
        };
        if !is_reported && !flags.contains(&flag) {
            flags.push(flag);
        }
    }
}

/// Whether one of `flags` is the same variant as `flag`.
pub fn has_kind(flags: &[Flag], flag: &Flag) -> bool {
    flags.iter().any(|known| discriminant(known) == discriminant(flag))
}
