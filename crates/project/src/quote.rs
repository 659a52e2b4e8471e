//! A quote for a whole project: its words and characters by match band, and their price.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use formats::Report;
use serde::Serialize;
use store::{FilledFrom, Status};
use strum::VariantArray;
use ts_rs::TS;

use crate::error::Result;
use crate::handle::Project;
use crate::rates::{BilledUnit, MatchBand, Rates};
use crate::{inputs, memory, statistics};

/// An amount of source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
pub struct Volume {
    /// The number of segments.
    pub segments: u32,
    /// The number of words.
    pub words: u32,
    /// The number of characters, with spaces.
    pub characters: u32,
}

/// A project's text, counted by band and by file.
#[derive(Clone, Debug, Default, PartialEq)]
struct Analysis {
    bands: BTreeMap<MatchBand, Volume>,
    files: Vec<(String, Volume)>,
}

/// One band of a quote.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct QuoteLine {
    /// The band.
    pub band: MatchBand,
    /// The band's name.
    pub name: String,
    /// The band's text.
    #[serde(flatten)]
    pub volume: Volume,
    /// The percentage of the price that the band costs.
    pub weight: f64,
    /// The band's words or characters times its weight.
    pub weighted: f64,
    /// What the band costs, to the hundredth.
    pub amount: f64,
}

/// What a project costs.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Quote {
    /// A line for each band.
    pub lines: Vec<QuoteLine>,
    /// The name and the text of each file.
    pub files: Vec<(String, Volume)>,
    /// All the text.
    pub volume: Volume,
    /// The sum of the lines' weighted words or characters.
    pub weighted: f64,
    /// The sum of the lines' amounts.
    pub subtotal: f64,
    /// That sum, or the minimum charge if it is more.
    pub total: f64,
    /// The rates that were used.
    pub rates: Rates,
}

impl Volume {
    fn add(&mut self, other: Self) {
        self.segments += other.segments;
        self.words += other.words;
        self.characters += other.characters;
    }
}

/// Counts all documents. Nothing that was confirmed in the project is a match, so the counts stay the same during the job.
fn analyse(project: &Project) -> Result<Analysis> {
    let mut analysis = Analysis::default();
    let mut seen = HashSet::new();
    let scorer = statistics::MatchScorer::new(project, None)?;
    for document in project.documents()? {
        let pair = document.scope().pair();
        let mut whole = Volume::default();
        for segment in
            project.stored_segments(document.id)?.iter().filter(|segment| !segment.source.is_blank())
        {
            let is_done =
                segment.status == Status::Confirmed && segment.filled_from == Some(FilledFrom::File);
            let band = if segment.is_locked || is_done {
                MatchBand::Locked
            } else {
                let is_first = seen.insert((pair.to.clone(), segment.key));
                if memory::find_in_context(project, &pair, segment, |_| false)?.is_some() {
                    MatchBand::Context
                } else if is_first {
                    scorer.band(&pair, segment)?
                } else {
                    MatchBand::Repetitions
                }
            };
            let text = &text::message_wording(&segment.source.text);
            let volume = Volume {
                segments: 1,
                words: statistics::count_words(text),
                characters: text::nfc(text).chars().count() as u32,
            };
            analysis.bands.entry(band).or_default().add(volume);
            whole.add(volume);
        }
        analysis
            .files
            .push((format!("{} ({} to {})", document.name, document.from.name, document.to.name), whole));
    }
    Ok(analysis)
}

/// The analysis of the project as it is now. It is kept until the documents, their locks or the memory change.
fn current_analysis(project: &Project) -> Result<Arc<Analysis>> {
    let mut versions = project.with_stores(|store| store.units_version())?;
    for (document, _) in project.document_names()? {
        let outline = project.outline(document)?.replace(|letter| letter != 'l', "-");
        versions.push((document.0, knowledge::hash(&outline)));
    }
    versions.push((project.with_store(|store| store.last_segment())?, 0));
    project.cached((), versions, || analyse(project))
}

/// Prices a project.
pub fn of_project(project: &Project, rates: &Rates) -> Result<Quote> {
    let analysis = current_analysis(project)?;
    // The small addition makes an exact half round up, though binary fractions fall short of it.
    let hundredths = |number: f64| (number * 100.0 + 1e-6).round() / 100.0;
    let mut volume = Volume::default();
    let mut lines = Vec::new();
    for &band in MatchBand::VARIANTS {
        let own = analysis.bands.get(&band).copied().unwrap_or_default();
        let weight = rates.weight(band);
        let weighted = f64::from(if rates.unit == BilledUnit::Word { own.words } else { own.characters })
            * weight
            / 100.0;
        let amount = hundredths(weighted * rates.price);
        lines.push(QuoteLine {
            band,
            name: band.name().into(),
            volume: own,
            weight,
            weighted: hundredths(weighted),
            amount,
        });
        volume.add(own);
    }
    let weighted = hundredths(lines.iter().map(|line| line.weighted).sum());
    let subtotal = hundredths(lines.iter().map(|line| line.amount).sum());
    let total = subtotal.max(rates.minimum);
    Ok(Quote {
        lines,
        files: analysis.files.clone(),
        volume,
        weighted,
        subtotal,
        total,
        rates: rates.clone(),
    })
}

/// The quote as a report for the client.
pub fn report(project: &Project, quote: &Quote) -> Result<Report> {
    let Rates { currency, unit, price, .. } = &quote.rates;
    let row = |name: &str, volume: Volume, weight: String, weighted: f64, amount: f64| {
        let counts = [volume.segments, volume.words, volume.characters].map(|count| count.to_string());
        [vec![name.to_owned()], counts.into(), vec![weight, format!("{weighted:.1}"), format!("{amount:.2}")]]
            .concat()
    };
    let mut rows: Vec<Vec<String>> = quote
        .lines
        .iter()
        .map(|line| row(&line.name, line.volume, format!("{}%", line.weight), line.weighted, line.amount))
        .collect();
    if quote.total > quote.subtotal {
        let surcharge = format!("{:.2}", quote.total - quote.subtotal);
        rows.push(
            [vec!["To the minimum charge".to_owned()], vec![String::new(); 5], vec![surcharge]].concat(),
        );
    }
    rows.push(row("Total", quote.volume, String::new(), quote.weighted, quote.total));
    let author = project.with_store(|store| Ok(store.author().to_owned()))?;
    let mut introduction =
        vec![format!("Date: {:.10}", humantime::format_rfc3339(SystemTime::now()).to_string())];
    introduction.extend(project.client()?.map(|client| format!("For: {client}")));
    introduction.extend((!author.is_empty()).then(|| format!("From: {author}")));
    introduction
        .push(format!("Rate: {} for each {unit} of the source", format!("{price} {currency}").trim_end()));
    let header = [
        "Band",
        "Segments",
        "Words",
        "Characters",
        "Weight",
        &format!("Weighted {unit}s"),
        &format!("Amount {currency}"),
    ];
    let files = quote
        .files
        .iter()
        .map(|(name, volume)| format!("{name}: {} words, {} characters", volume.words, volume.characters));
    let method = "Characters include spaces. Locked text, and text that the files have translated already, is counted as locked.";
    Ok(Report {
        title: "Quote for translation".into(),
        introduction,
        header: header.map(|name| name.trim_end().to_owned()).into(),
        rows,
        remarks: files.chain([method.to_owned()]).collect(),
    })
}

/// Writes the quote as a Word document, or its table as CSV, by the name of `path`.
pub fn write(project: &Project, quote: &Quote, path: &Path) -> Result<()> {
    let output = inputs::output_file(project, path)?;
    output.must_end_in(&["docx", "csv"])?;
    let report = report(project, quote)?;
    if output.must_end_in(&["csv"]).is_ok() {
        return Ok(output.write(report.to_csv().as_bytes())?);
    }
    let bytes =
        report.to_docx().map_err(|cause| files::Error::Unreadable { name: "the quote".into(), cause })?;
    Ok(output.write(&bytes)?)
}
