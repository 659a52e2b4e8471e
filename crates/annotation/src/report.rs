//! What the labels of a language pair or of a campaign say, and settling where they differ.

mod html;
mod tables;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use formats::LabelFormat;
pub use labels::ranking::{Criterion, EditRate, PairedTest, SystemErrors};
use labels::{Agreement, Annotator, ArmRanking, Campaign, Disagreement, Draw, Judgement, Label, ranking};
use project::handle::pair;
use project::{Project, inputs};
use scoring::{Retrained, retraining};
use serde::{Deserialize, Serialize};
use text::Language;
use ts_rs::TS;

pub use self::tables::ReportTable;
use crate::error::{Error, Result};
use crate::question::{checked, new_label};
use crate::{campaign, label_files};

/// The labels that a report is about.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct ReportScope {
    /// One of [`campaign_names`]. `None` means all labels of the language pair.
    pub campaign: Option<String>,
    /// Whether only campaigns and the queue's random share compare the systems. That avoids bias, as the queue
    /// prefers hard cases.
    pub is_random_only: bool,
}

/// What labels say about the systems and the annotators.
#[derive(Clone, Debug, Serialize, TS)]
pub struct LabelReport {
    /// The labels that the report is about.
    pub scope: ReportScope,
    /// The design of the scope's campaign, unless its labels were imported from another project.
    pub campaign: Option<Campaign>,
    /// The number of questions that were answered, without skips and reviews.
    pub answers: u32,
    /// Whether the systems are compared on any segment that the queue chose for being hard.
    pub is_biased: bool,
    /// The figures of each annotator.
    pub annotators: Vec<Annotator>,
    /// The systems' ranking by each criterion for which there are labels.
    pub rankings: Vec<ArmRanking>,
    /// Each system's errors by category and severity.
    pub errors: Vec<SystemErrors>,
    /// How much each system's translations were post-edited.
    pub edit_rates: Vec<EditRate>,
    /// How well the annotators agree.
    pub agreement: Vec<Agreement>,
    /// The translations that annotators differ on, and that nobody has settled.
    pub disagreements: Vec<Disagreement>,
    /// The last retraining that has not been undone.
    pub retrained: Option<Retrained>,
}

/// Reports on the labels of a pair that are within `scope`.
pub fn report(project: &Project, from: &Language, to: &Language, scope: &ReportScope) -> Result<LabelReport> {
    let labels = labels_of(project, from, to, scope.campaign.as_deref())?;
    let is_answer = |label: &&Label| label.draw != Draw::Review && !label.judgements.is_empty();
    let is_chosen = |label: &Label| label.draw == Draw::Informative && label.campaign.is_none();
    Ok(LabelReport {
        scope: scope.clone(),
        campaign: campaign::list(project)?.into_iter().find(|one| Some(&one.name) == scope.campaign.as_ref()),
        answers: labels.iter().filter(is_answer).count() as u32,
        is_biased: !scope.is_random_only && labels.iter().filter(is_answer).any(is_chosen),
        annotators: labels::annotators(&labels),
        rankings: labels::rank_arms(&labels, scope.is_random_only),
        errors: ranking::errors_by_system(&labels, scope.is_random_only),
        edit_rates: ranking::edit_rates(&labels, scope.is_random_only),
        agreement: labels::agreement(&labels),
        disagreements: labels::disagreements(&labels),
        retrained: retraining::last(project, &pair(from, to))?,
    })
}

/// Names the campaigns that can be reported on: those that only imported labels name, and then the project's
/// own for this pair, oldest first.
pub fn campaign_names(project: &Project, from: &Language, to: &Language) -> Result<Vec<String>> {
    let documents = project.documents()?;
    let is_of_pair = |campaign: &Campaign| {
        documents
            .iter()
            .any(|one| one.id == campaign.document && one.from.tag.covers(from) && one.to.tag.covers(to))
    };
    let own: Vec<String> =
        campaign::list(project)?.into_iter().filter(is_of_pair).map(|one| one.name).collect();
    let named = label_files::standing(project, from, to)?.into_iter().filter_map(|label| label.campaign);
    let imported: BTreeSet<String> = named.filter(|name| !own.contains(name)).collect();
    Ok(imported.into_iter().chain(own).collect())
}

/// Returns the pair's standing labels, or those of one campaign with the reviews of its translations.
fn labels_of(
    project: &Project,
    from: &Language,
    to: &Language,
    campaign: Option<&str>,
) -> Result<Vec<Label>> {
    let mut labels = label_files::standing(project, from, to)?;
    let Some(name) = campaign else { return Ok(labels) };
    let is_own = |label: &Label| label.campaign.as_deref() == Some(name);
    let subjects = |label: &Label| -> Vec<(String, String)> {
        label.judgements.iter().map(|one| (label.source.clone(), text::nfc(&one.text).into_owned())).collect()
    };
    let judged: HashSet<_> = labels.iter().filter(|label| is_own(label)).flat_map(subjects).collect();
    labels.retain(|label| {
        is_own(label) || label.draw == Draw::Review && subjects(label).iter().any(|one| judged.contains(one))
    });
    Ok(labels)
}

impl LabelReport {
    /// Returns one of the report's tables as a file of this name would hold it: CSV, unless the name calls for
    /// TSV or JSON lines.
    pub fn table(&self, table: ReportTable, name: &Path) -> String {
        let tables::Table { header, rows } = table.of(self);
        let is_json = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
        let format = match LabelFormat::of(name) {
            LabelFormat::JsonLines if !is_json => LabelFormat::Table(formats::ListFormat::Csv),
            format => format,
        };
        format.write(&header, &rows)
    }
}

/// Writes the report as one HTML file that needs nothing else, or writes one of its tables.
pub fn export(
    project: &Project,
    (from, to): (&Language, &Language),
    scope: &ReportScope,
    table: Option<ReportTable>,
    path: &Path,
) -> Result<()> {
    let output = inputs::output_file(project, path)?;
    output.must_end_in(if table.is_some() { &["csv", "tsv", "jsonl"] } else { &["html", "htm"] })?;
    let report = report(project, from, to, scope)?;
    let content = match table {
        Some(table) => report.table(table, path),
        None => html::render(&report, from, to),
    };
    Ok(output.write(content.as_bytes())?)
}

/// Records a reviewer's final score for a translation that annotators differ on.
pub fn settle(
    project: &Project,
    (from, to): (&Language, &Language),
    reviewer: &str,
    [source, text]: [&str; 2],
    score: f64,
) -> Result<()> {
    // Scores are standardised within a report, so a campaign may have a disagreement that all labels do not.
    let campaigns = campaign_names(project, from, to)?;
    for campaign in [None].into_iter().chain(campaigns.iter().map(|name| Some(name.as_str()))) {
        let disputed = labels::disagreements(&labels_of(project, from, to, campaign)?)
            .into_iter()
            .find(|one| one.source == source && one.text == text);
        let Some(Disagreement { segment, source, text, systems, .. }) = disputed else { continue };
        let judgements = vec![Judgement { text, score: Some(score), systems, ..Judgement::default() }];
        let label = Label { draw: Draw::Review, segment, source, judgements, ..new_label(reviewer.trim()) };
        return label_files::add_labels(project, &pair(from, to), &[checked(label)?], Vec::new()).map(drop);
    }
    Err(Error::AlreadySettled)
}
