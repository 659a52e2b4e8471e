//! Labels from files and into files, and withdrawing them.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use formats::{LabelFormat, write_label_rows};
use labels::{Label, Measure, Verdict};
use project::handle::pair;
use project::{Imported, Project, inputs, sharing};
use serde::Deserialize;
use serde_json::json;
use store::{LanguagePair, Status};
use strum::{EnumString, VariantNames};
use text::Language;
use ts_rs::TS;

use crate::error::{Error, Result};
use crate::question::now;

/// The smallest gap between two verdicts, on their scale from 0 to 1, at which one translation counts as
/// chosen over the other.
const MIN_PREFERENCE: f64 = 0.05;

/// A file's labels, read whole before any project is touched.
pub struct LabelFile {
    path: PathBuf,
    labels: Vec<Label>,
}

/// The form in which labels are exported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, EnumString, VariantNames, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum LabelExport {
    /// Each judgement as it was given. An import brings it back whole.
    #[default]
    Labels,
    /// COMET training data: `src`, `mt`, `ref` and `score`, which is standardised and from 0 to 1.
    Comet,
    /// Preference pairs: `prompt`, `chosen` and `rejected`.
    Pairs,
}

impl LabelFile {
    /// Reads labels from the contents of `path`. Rows that name no annotator are `annotator`'s, or else go by
    /// the file's name.
    pub fn from_reader(
        path: &Path,
        reader: impl Read,
        encoding: Option<formats::Charset>,
        annotator: Option<&str>,
    ) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let labels = formats::transcode(reader, encoding)
            .and_then(|reader| formats::read_labels(reader, annotator.unwrap_or(&name)))
            .map_err(|cause| files::Error::Unreadable { name: path.display().to_string(), cause })?;
        let now = now();
        let mut ids = HashMap::new();
        let complete = |(line, mut label): (usize, Label)| {
            // A missing id is a hash of the label, so that importing it again changes nothing.
            if label.id.is_empty() {
                label.id = format!("{:016x}", knowledge::hash(&json!(label).to_string()));
            } else if let Some(earlier) = ids.insert(label.id.clone(), line) {
                return Err(Error::SplitLabel { path: path.into(), earlier, line });
            }
            let time = humantime::parse_rfc3339_weak(&label.given_at).ok();
            label.given_at =
                time.map_or(now.clone(), |time| humantime::format_rfc3339_seconds(time).to_string());
            Ok(label)
        };
        Ok(Self { path: path.into(), labels: labels.into_iter().map(complete).collect::<Result<_>>()? })
    }

    /// Reads the labels of a file, as [`Self::from_reader`] does.
    pub fn read(path: &Path, encoding: Option<formats::Charset>, annotator: Option<&str>) -> Result<Self> {
        Self::from_reader(
            path,
            std::fs::File::open(path).map_err(files::Error::io(path))?,
            encoding,
            annotator,
        )
    }
}

/// Adds all of a file's labels to the project, or none. A label on a source that the project has rewards the
/// arms that wrote its translation.
pub fn import(
    project: &Project,
    LabelFile { path, mut labels }: LabelFile,
    from: &Language,
    to: &Language,
) -> Result<Imported> {
    inputs::record(project, [path.as_path()])?;
    let pair = pair(from, to);
    let mut segments = HashMap::new();
    let mut numbered = HashMap::new();
    for document in
        project.documents()?.iter().filter(|one| one.from.tag.covers(from) && one.to.tag.covers(to))
    {
        for (id, source) in project.with_store(|store| store.segments_to_label(document.id, 1))? {
            segments.entry(text::nfc(source.trim()).into_owned()).or_insert(id);
        }
        if labels.iter().any(|label| label.document.as_ref() == Some(&document.name)) {
            for (number, segment) in (1..).zip(project.stored_segments(document.id)?) {
                let source = text::nfc(segment.source.text.trim()).into_owned();
                numbered.insert((Some(document.name.clone()), Some(number), source), segment.id);
            }
        }
    }
    for label in &mut labels {
        let source = text::nfc(label.source.trim());
        // The number tells apart the segments that repeat a source.
        let place = (label.document.clone(), label.segment_number, source.to_string());
        label.segment = numbered.get(&place).or(segments.get(&*source)).copied();
    }
    let loose = labels.iter().filter(|label| label.segment.is_none()).count();
    let mut warnings = Vec::new();
    if loose > 0 && !segments.is_empty() {
        warnings.push(format!(
"{loose} of the labels are on sources that the project has not translated, and teach only the scorers"
));
    }
    add_labels(project, &pair, &labels, warnings)
}

pub(crate) fn add_labels(
    project: &Project,
    pair: &LanguagePair,
    labels: &[Label],
    mut warnings: Vec<String>,
) -> Result<Imported> {
    let added = project.with_store(|store| store.add_labels(pair, labels))?;
    warnings.extend(sharing::catch_up(project, store::Occasion::Edit));
    Ok(Imported { added: added as u32, known: (labels.len() - added) as u32, skipped: 0, warnings })
}

/// Returns the pair's labels that are not withdrawn, oldest first.
pub fn standing(project: &Project, from: &Language, to: &Language) -> Result<Vec<Label>> {
    Ok(project.with_store(|store| store.labels(&pair(from, to), None))?)
}

/// Withdraws one label by its id, or all of an annotator's, or restores them. Returns how many changed.
pub fn set_withdrawn(
    project: &Project,
    (from, to): (&Language, &Language),
    label: Option<&str>,
    annotator: Option<&str>,
    is_withdrawn: bool,
) -> Result<u32> {
    let changed =
        project.with_store(|store| store.set_withdrawn(&pair(from, to), label, annotator, is_withdrawn))?;
    sharing::share(project)?;
    Ok(changed as u32)
}

/// Returns the labels as a file of this name would hold them: JSON lines, unless the name calls for a table.
pub fn render(
    project: &Project,
    from: &Language,
    to: &Language,
    export: LabelExport,
    name: &Path,
) -> Result<String> {
    let labels = standing(project, from, to)?;
    let format = LabelFormat::of(name);
    let verdicts = labels::verdicts(&labels);
    Ok(match export {
        LabelExport::Labels => formats::write_labels(&labels, format),
        LabelExport::Comet => {
            let row = |verdict: &Verdict| {
                Ok([
                    json!(verdict.source),
                    json!(verdict.text),
                    json!(reference(project, verdict)?),
                    json!(verdict.value),
                ])
            };
            let rows: Vec<_> = verdicts
                .iter()
                .filter(|verdict| verdict.measure == Measure::Score)
                .map(row)
                .collect::<Result<_>>()?;
            write_label_rows(format, ["src", "mt", "ref", "score"], rows.into_iter())
        }
        LabelExport::Pairs => {
            let rows = verdicts.chunk_by(|a, b| a.source == b.source).flat_map(preferences);
            write_label_rows(
                format,
                ["prompt", "chosen", "rejected"],
                rows.map(|texts| texts.map(|text| json!(text))),
            )
        }
    })
}

/// Writes the pair's labels to a file, as [`render`] gives them.
pub fn export(
    project: &Project,
    from: &Language,
    to: &Language,
    export: LabelExport,
    path: &Path,
) -> Result<()> {
    let output = inputs::output_file(project, path)?;
    output.must_suit_list(&["json"])?;
    Ok(output.write(render(project, from, to, export, path)?.as_bytes())?)
}

/// Returns the confirmed translation of the verdict's source, or an empty text.
fn reference(project: &Project, verdict: &Verdict) -> Result<String> {
    let Some(&id) = verdict.segments.first() else { return Ok(String::new()) };
    let segment = project.stored_segment(id)?;
    if segment.status == Status::Confirmed { Ok(segment.target.text) } else { Ok(String::new()) }
}

/// Turns the verdicts on one source into rows of source, chosen and rejected text. Where two translations
/// both have scores, the scores decide.
fn preferences(verdicts: &[Verdict]) -> Vec<[&str; 3]> {
    let is_scored = |one: &Verdict| {
        verdicts.iter().any(|other| other.text == one.text && other.measure == Measure::Score)
    };
    let decides = |a: &Verdict, b: &Verdict| {
        a.measure == b.measure && (a.measure == Measure::Score || !(is_scored(a) && is_scored(b)))
    };
    let pairs = verdicts.iter().flat_map(|a| verdicts.iter().map(move |b| (a, b)));
    pairs
        .filter(|(a, b)| decides(a, b) && a.value - b.value >= MIN_PREFERENCE)
        .map(|(a, b)| [&*a.source, &a.text, &b.text])
        .collect()
}
