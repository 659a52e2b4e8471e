//! What a client pays: a price, and the share of it that each band of matches costs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use home::Home;
use home::folder::{read_json, write_json};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};
use ts_rs::TS;

use crate::clients;
use crate::error::{Error, Result};
use crate::handle::Project;

/// The name of the project's fact that holds its rates.
const RATES: &str = "rates";
/// The file in a client's folder that holds its rates for each language pair.
const CLIENT_RATES: &str = "rates.json";
const MAX_PRICE: f64 = 1e9;

/// A class of segments that is billed at one weight.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
    VariantNames,
    TS,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum MatchBand {
    /// Locked, or confirmed in the client's file.
    Locked,
    /// An exact match after the same sentence.
    Context,
    /// The same as an earlier segment of any file.
    Repetitions,
    /// An exact match.
    #[serde(rename = "100")]
    #[strum(serialize = "100")]
    Exact,
    /// A match of 95 to 99%.
    #[serde(rename = "95")]
    #[strum(serialize = "95")]
    From95,
    /// A match of 85 to 94%.
    #[serde(rename = "85")]
    #[strum(serialize = "85")]
    From85,
    /// A match of 75 to 84%.
    #[serde(rename = "75")]
    #[strum(serialize = "75")]
    From75,
    /// A match of 60 to 74%.
    #[serde(rename = "60")]
    #[strum(serialize = "60")]
    From60,
    /// Anything else.
    New,
}

/// What a price is for.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames, TS,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum BilledUnit {
    /// A word of the source.
    #[default]
    Word,
    /// A character of the source, spaces too.
    Character,
}

/// A client's rates. Projects and clients store them: add fields only with a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Rates {
    /// The currency, as the quote names it.
    pub currency: String,
    /// What the price is for.
    pub unit: BilledUnit,
    /// The price of one new word or character.
    pub price: f64,
    /// The least that a job costs.
    pub minimum: f64,
    /// The percentage of the price for each band that does not have its usual one.
    pub weights: BTreeMap<MatchBand, f64>,
}

impl MatchBand {
    /// The band of a segment whose best match has this score.
    pub fn of_score(score: u32) -> Self {
        match score {
            100.. => Self::Exact,
            95.. => Self::From95,
            85.. => Self::From85,
            75.. => Self::From75,
            60.. => Self::From60,
            _ => Self::New,
        }
    }

    /// The band's name in a table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Locked => "Locked",
            Self::Context => "Context matches",
            Self::Repetitions => "Repetitions",
            Self::Exact => "100%",
            Self::From95 => "95–99%",
            Self::From85 => "85–94%",
            Self::From75 => "75–84%",
            Self::From60 => "60–74%",
            Self::New => "New",
        }
    }
}

impl Rates {
    /// The percentage of the price that a band costs.
    pub fn weight(&self, band: MatchBand) -> f64 {
        let usual = match band {
            MatchBand::Locked => 0.0,
            MatchBand::Context => 10.0,
            MatchBand::Repetitions | MatchBand::Exact => 30.0,
            MatchBand::From95 | MatchBand::From85 => 60.0,
            MatchBand::From75 => 80.0,
            MatchBand::From60 | MatchBand::New => 100.0,
        };
        self.weights.get(&band).copied().unwrap_or(usual)
    }
}

/// The project's rates, or else its client's for the language pair of its first document.
pub fn of_project(home: &Home, project: &Project) -> Result<Rates> {
    if let Some(own) = project.with_store(|store| store.fact::<Option<Rates>>(RATES))? {
        return Ok(own);
    }
    let Some((path, pair)) = of_client(home, project)? else { return Ok(Rates::default()) };
    Ok(read_json::<BTreeMap<String, Rates>>(&path)?.remove(&pair).unwrap_or_default())
}

/// Stores rates with the project, and with its client for later jobs.
pub fn set(home: &Home, project: &Project, rates: &Rates) -> Result<()> {
    let mut numbers = [rates.price, rates.minimum].into_iter().chain(rates.weights.values().copied());
    if !numbers.all(|number| (0.0..=MAX_PRICE).contains(&number)) {
        return Err(Error::BadRates);
    }
    project.with_store(|store| store.set_fact(RATES, rates))?;
    if let Some((path, pair)) = of_client(home, project)? {
        let mut all: BTreeMap<String, Rates> = read_json(&path)?;
        all.insert(pair, rates.clone());
        write_json(&path, &all)?;
    }
    Ok(())
}

/// The file with the client's rates, and the project's key in it.
fn of_client(home: &Home, project: &Project) -> Result<Option<(PathBuf, String)>> {
    let pair =
        project.documents()?.first().map(|document| format!("{} {}", document.from.tag, document.to.tag));
    Ok(clients::of_project(home, project)?.map(|client| client.folder.join(CLIENT_RATES)).zip(pair))
}
