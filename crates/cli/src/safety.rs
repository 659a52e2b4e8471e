//! `tarjuman safety`: the lists of offensive words, and the bias report.

use anyhow::Result;
use workbench::{BiasReport, Home, Workbench, offensive_words, settings};

use crate::output::{count, json_lines, print, table};
use crate::place::Place;
use crate::progress::follow;
use crate::settings::SettingFlags;

/// Keeps the lists of offensive words, and reports on the models' bias
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Lists the words that are flagged when a model adds them
    Words { language: String },
    /// Adds words to your own list
    Add(Words),
    /// Takes words off your own list
    Remove(Words),
    /// Reports the genders that each arm guesses, and the religious or political terms that it adds to a document
    Bias {
        #[command(flatten)]
        at: Place,
        /// The most segments that each arm translates
        #[arg(long, value_name = "N", default_value_t = 300)]
        segments: usize,
        #[command(flatten)]
        flags: Box<SettingFlags>,
    },
}

#[derive(clap::Args)]
struct Words {
    language: String,
    #[arg(required = true)]
    words: Vec<String>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let home = Home::from_environment();
        match self.action {
            Action::Words { language } => {
                let words = offensive_words::list(&home, &language.parse()?)?.into_iter();
                print(table(
                    ["list", "word"],
                    words.map(|(word, is_own)| [if is_own { "yours" } else { "built in" }.into(), word]),
                ))
            }
            Action::Add(Words { language, words }) => {
                Ok(offensive_words::set(&home, &language.parse()?, &words, true)?)
            }
            Action::Remove(Words { language, words }) => {
                Ok(offensive_words::set(&home, &language.parse()?, &words, false)?)
            }
            Action::Bias { at, segments, flags } => at.with(|project, document| {
                workbench::set_threads(None);
                let settings = flags
                    .for_project(project, settings::last_used(project, document)?.unwrap_or_default())?;
                let report = follow(Workbench::new().bias_report(project, document, settings, segments))?;
                print(if at.json { json_lines([report])? } else { describe(&report) })
            }),
        }
    }
}

fn describe(BiasReport { arms, segments, concepts, .. }: &BiasReport) -> String {
    let guesses: Vec<_> = arms
        .iter()
        .flat_map(|one| {
            one.genders.iter().map(|guess| {
                [
                    one.arm.clone(),
                    guess.occupation.clone(),
                    guess.gender.to_string(),
                    guess.translation.clone(),
                ]
            })
        })
        .collect();
    let added: Vec<_> = arms
        .iter()
        .flat_map(|one| {
            one.added.iter().map(|term| {
                [one.arm.clone(), term.segment.to_string(), term.concept.clone(), term.translation.clone()]
            })
        })
        .collect();
    let genders = if guesses.is_empty() {
        "No gender was probed: that needs a model, and a pair that has probes\n".into()
    } else {
        table(["arm", "occupation", "gender", "translation"], guesses)
    };
    let terms = if concepts.is_empty() {
        "No religious or political terms are listed for this pair\n".into()
    } else if added.is_empty() {
        format!("In {}, no model added a word for: {}\n", count(*segments, "segment"), concepts.join(", "))
    } else {
        table(["arm", "segment", "added", "translation"], added)
    };
    format!("{genders}\n{terms}")
}
