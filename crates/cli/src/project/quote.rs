//! `tarjuman project quote`: what a whole project costs.

use std::path::PathBuf;

use anyhow::{Context, Result};
use workbench::{BilledUnit, Home, MatchBand, Project, quote, rates};

use crate::output::{json_lines, print, table};
use crate::settings::one_of;

/// The rates that are given are kept for the project, and for the client's later jobs.
#[derive(clap::Args)]
pub struct Arguments {
    /// The project file
    project: PathBuf,
    /// The price of a new word or character
    #[arg(long, value_name = "PRICE", value_parser = number)]
    rate: Option<f64>,
    /// What the rate is for [default: word]
    #[arg(long, value_name = "UNIT", value_parser = one_of::<BilledUnit>(), ignore_case = true)]
    per: Option<BilledUnit>,
    #[arg(long, value_name = "NAME")]
    currency: Option<String>,
    /// The least that the job costs
    #[arg(long, value_name = "PRICE", value_parser = number)]
    minimum: Option<f64>,
    /// The percentage of the rate for a band: locked, context, repetitions, 100, 95, 85, 75, 60 or new. Repeat it for several
    #[arg(long = "weight", value_name = "BAND=PERCENT", value_parser = weight)]
    weights: Vec<(MatchBand, f64)>,
    /// Write the quote as a .docx or a .csv file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// One JSON object, instead of a table
    #[arg(long)]
    json: bool,
}

fn number(typed: &str) -> Result<f64> {
    typed.trim().parse().context("write a number such as 0.12, with a point and without a currency")
}

fn weight(typed: &str) -> Result<(MatchBand, f64)> {
    let (band, percent) =
        typed.split_once('=').context("write a band and a percentage, such as repetitions=25")?;
    let band = band
        .trim()
        .parse()
        .ok()
        .context("the bands are locked, context, repetitions, 100, 95, 85, 75, 60 and new")?;
    Ok((band, number(percent.trim_end_matches('%'))?))
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let home = Home::from_environment();
        let project = Project::open(&self.project)?;
        let stored = rates::of_project(&home, &project)?;
        let mut rates = stored.clone();
        rates.price = self.rate.unwrap_or(rates.price);
        rates.unit = self.per.unwrap_or(rates.unit);
        rates.currency = self.currency.unwrap_or(rates.currency);
        rates.minimum = self.minimum.unwrap_or(rates.minimum);
        rates.weights.extend(self.weights);
        if rates != stored {
            rates::set(&home, &project, &rates)?;
        }
        let quote = quote::of_project(&project, &rates)?;
        if let Some(path) = &self.output {
            quote::write(&project, &quote, path)?;
        }
        if self.json {
            return print(json_lines([quote])?);
        }
        let rows = quote::report(&project, &quote)?.rows.into_iter().flat_map(<[String; 7]>::try_from);
        print(table(["band", "segments", "words", "characters", "weight", "weighted", "amount"], rows))
    }
}
