//! `tarjuman glossary`: suggesting, adding, finding and removing terms.

mod suggest;

use anyhow::{Result, bail};
use serde_json::json;
use workbench::{Resource, Term, matching_form, terms};

use crate::entries;
use crate::output::{ask, json_lines, note, print, table};
use crate::resources::{Common, Opened, ResourceScope};

/// The score of a term that the text has in its listed form. An inflected form scores one point less.
const EXACT_SCORE: u32 = 100;

/// Fills, searches and exports a glossary
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(flatten)]
    Common(Common),
    #[command(flatten)]
    Entries(entries::Action),
    /// Finds the terms in a word or a sentence, in any of their forms
    Search {
        #[arg(allow_hyphen_values = true)]
        text: String,
        #[command(flatten)]
        scope: ResourceScope,
        /// One JSON array, instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Lists the words and phrases that recur in the project's documents, and that the glossary lacks
    Suggest(suggest::Suggest),
    /// Adds one term
    Add {
        /// Empty for a translation that is forbidden whatever the source says
        source: String,
        target: String,
        #[command(flatten)]
        scope: ResourceScope,
        #[arg(long, default_value = "")]
        note: String,
        /// The target must not be used
        #[arg(long)]
        forbidden: bool,
        /// Keep it out of the library
        #[arg(long)]
        private: bool,
    },
    /// Takes one term out of the project and its libraries. It asks first if other projects use the term
    Remove {
        source: String,
        target: String,
        #[command(flatten)]
        scope: ResourceScope,
        /// Do not ask. A script needs this for a term that another project gave to the library
        #[arg(long)]
        yes: bool,
    },
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Common(common) => common.run(Resource::Glossary),
            Action::Entries(action) => action.run(Resource::Glossary),
            Action::Search { text, scope, json } => search(&text, &scope.open(false)?, json),
            Action::Suggest(suggest) => suggest.run(),
            Action::Add { source, target, scope, note, forbidden, private } => {
                let Opened { project, from, to } = scope.open(true)?;
                Ok(terms::add(
                    &project,
                    &from,
                    &to,
                    Term { source, target, note, is_forbidden: forbidden },
                    private,
                )?)
            }
            Action::Remove { source, target, scope, yes } => {
                remove(&source, &target, &scope.open(false)?, yes)
            }
        }
    }
}

/// Removes a term. If a library shares it, the user is asked first, unless `is_confirmed` is set.
fn remove(
    source: &str,
    target: &str,
    Opened { project, from, to }: &Opened,
    is_confirmed: bool,
) -> Result<()> {
    let sharing = terms::shared_copies(project, from, to, source, target)?;
    let libraries = sharing.iter().map(|shared| shared.library.as_str()).collect::<Vec<_>>().join(" and ");
    if !sharing.is_empty() && !is_confirmed {
        match ask(&format!("The term is in {libraries}, which other projects use. Delete it there too?"))? {
            Some(false) => bail!("the term was kept"),
            None if sharing.iter().any(|shared| shared.is_from_elsewhere) => {
                bail!(
                    "the term is shared in {libraries}, and came from another project; add --yes to delete it for all"
                )
            }
            _ => {}
        }
    }
    if !terms::remove(project, from, to, source, target)? {
        bail!("the glossary has no such term");
    }
    if !sharing.is_empty() {
        note(format!("Deleted it from {libraries} too"));
    }
    Ok(())
}

fn search(text: &str, Opened { project, from, to }: &Opened, json: bool) -> Result<()> {
    let hits = terms::find(project, from, to, text)?;
    let mut found: Vec<_> =
        hits.iter().flat_map(|hit| hit.terms.iter().map(move |term| (term, hit))).collect();
    let is_inflected = |term: &Term, words: &str| {
        matching_form(&term.source, from).to_lowercase() != matching_form(words, from).to_lowercase()
    };
    found.sort_by_cached_key(|(term, hit)| (is_inflected(term, &hit.text), term.is_forbidden));
    if json {
        let entries = found.iter().map(|(term, hit)| {
            let score = EXACT_SCORE - u32::from(is_inflected(term, &hit.text));
            json!({"source": term.source, "target": term.target, "score": score, "forbidden": term.is_forbidden, "note": term.note, "text": hit.text, "span": hit.span})
        });
        return print(json_lines([entries.collect::<Vec<_>>()])?);
    }
    let row = |term: &Term| {
        [
            if term.is_forbidden { "never" } else { "always" }.into(),
            format!("{} -> {}  {}", term.source, term.target, term.note),
        ]
    };
    print(table(["use", "term"], found.iter().map(|(term, _)| row(term))))
}
