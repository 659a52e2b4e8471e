//! Error spans that are marked before an annotator sees a translation, from the rules and the quality estimate.

use labels::{CampaignItem, Category, Mistake, Severity};
use pipeline::JobContext;
use project::Document;
use quality::{Estimate, Flag};

use crate::error::Result;
use crate::soundness;

/// Marks the likely errors of every output. An error whose category the campaign lacks is left out.
pub(super) fn mark_errors(
    context: JobContext,
    document: &Document,
    categories: &[Category],
    items: &mut [CampaignItem],
) -> Result<()> {
    let pair = document.scope().pair();
    let scorer = pipeline::systems::quality_scorer(context, document)?;
    let mut texts = Vec::new();
    for item in items.iter() {
        texts.extend(item.outputs.iter().map(|output| (item.source.as_str(), output.text.as_str())));
    }
    let mut estimates = scorer.estimate_all(&texts, context.reporter)?.into_iter();
    for item in items {
        for (output, estimate) in item.outputs.iter_mut().zip(&mut estimates) {
            let flags = soundness::flags(&pair, &item.source, &output.text);
            let mut found: Vec<Mistake> =
                flags.iter().flat_map(|flag| spans_of_flag(flag, &output.text)).collect();
            found.extend(spans_of_estimate(&estimate));
            found.retain(|span| categories.contains(&span.category));
            output.prefilled = without_overlaps(found, output.text.chars().count());
        }
    }
    Ok(())
}

fn spans_of_flag(flag: &Flag, text: &str) -> Vec<Mistake> {
    let length = text.chars().count();
    let severity = if flag.is_serious() { Severity::Major } else { Severity::Minor };
    let (quotes, category) = match flag {
        Flag::Empty | Flag::TooShort | Flag::MissingNumbers { .. } | Flag::MissingSentences { .. } => {
            return vec![Mistake { start: length, end: length, severity, category: Category::Omission }];
        }
        Flag::Untranslated | Flag::WrongScript | Flag::WrongLanguage { .. } if length > 0 => {
            return vec![Mistake { start: 0, end: length, severity, category: Category::Untranslated }];
        }
        Flag::ChangedNumbers { numbers } => (numbers, Category::Mistranslation),
        Flag::InventedNumbers { numbers } => (numbers, Category::Addition),
        Flag::DoubledWords { words } => (words, Category::Grammar),
        Flag::LostLetters { words } => (words, Category::Spelling),
        _ => return Vec::new(),
    };
    let span = |quote: &String| {
        let start = text[..text.find(quote.as_str())?].chars().count();
        Some(Mistake { start, end: start + quote.chars().count(), severity, category: category.clone() })
    };
    quotes.iter().filter(|quote| !quote.is_empty()).filter_map(span).collect()
}

fn spans_of_estimate(estimate: &Estimate) -> impl Iterator<Item = Mistake> {
    estimate.doubtful.iter().filter(|mark| mark.start < mark.end).map(|mark| Mistake {
        start: mark.start,
        end: mark.end,
        severity: Severity::Minor,
        category: Category::Mistranslation,
    })
}

/// Keeps each span that fits the text and touches no earlier one, and sorts them.
fn without_overlaps(found: Vec<Mistake>, length: usize) -> Vec<Mistake> {
    let mut kept: Vec<Mistake> = Vec::new();
    for span in found.into_iter().filter(|span| span.end <= length) {
        let is_apart =
            |old: &Mistake| old.start != span.start && (old.end <= span.start || span.end <= old.start);
        if kept.iter().all(is_apart) {
            kept.push(span);
        }
    }
    kept.sort_by_key(|span| span.start);
    kept
}
