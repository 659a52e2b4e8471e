//! `tarjuman translate`: translating a document into the same format.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use workbench::{
    Language, OutputFile, Project, Settings, Source, Summary, TranslateRequest, Workbench, clients, export,
    folders, inputs, segments, settings,
};

use crate::input::Input;
use crate::libraries::LibraryFlags;
use crate::output::{count, note, print, report, warn};
use crate::progress::follow;
use crate::project::deliver;
use crate::rows::segments_as_json;
use crate::settings::SettingFlags;
use crate::streams::unless_dash;
use crate::versions::VersionFlags;

/// Translates a document into the same format, or a folder into the same tree
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The language to translate into
    #[arg(long, value_name = "LANGUAGE")]
    to: String,
    /// Where the result goes [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Give one JSON object a segment, with its score and trace, instead of the document
    #[arg(long)]
    json: bool,
    /// Keep the work in this file: create it, or continue where it stopped
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    #[command(flatten)]
    libraries: LibraryFlags,
    #[command(flatten)]
    version: VersionFlags,
    /// Also redo the project's machine translations that no person has touched
    #[arg(long, requires = "project")]
    again: bool,
    /// The project's policies learn for each domain apart [default: general]
    #[arg(long, value_name = "NAME")]
    domain: Option<String>,
    /// [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Report each arm's share, and where the time went
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    flags: SettingFlags,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        workbench::set_threads(self.threads.map(Into::into));
        let workbench = Workbench::new();
        let to = self.to.parse::<Language>()?;
        let (sources, rest) = self.input.read_all(&to)?;
        let from = &sources[0].language().clone();
        let folder = if rest.is_some() { Some(self.output_folder()?) } else { None };
        let output = if folder.is_some() { None } else { self.output_file(&sources[0])? };
        // A mistake in the flags must leave no new project behind.
        if !self.project.as_ref().is_some_and(|path| path.exists()) {
            let client = match self.libraries.client.as_deref() {
                Some(name) => clients::find(workbench.home(), name)?,
                None => None,
            };
            let client_settings = client.and_then(|client| client.settings_for(from, &to).cloned());
            workbench.check(&self.flags.over(client_settings.unwrap_or_default()), from, &to)?;
        }
        let project = self.project.as_deref().map_or_else(Project::in_memory, Project::open_or_create)?;
        self.libraries.apply(&project)?;
        if let Some(output) = &output {
            inputs::protect(&project, output)?;
        }
        let mut import = self.version.plan(&project, sources, &to)?;
        let replaces = import.files()[0].replaces();
        let remembered = settings::starting(&project, workbench.home(), replaces, from, &to)?;
        let request = TranslateRequest {
            settings: self.flags.for_project(&project, remembered)?,
            again: self.again,
            skip_scores: self.project.is_none() && !self.json,
        };
        workbench.check(&request.settings, from, &to)?;

        // Conflicts are not printed here, because the export below reports them.
        let outcome = import.apply(&project, self.domain.as_deref())?;
        outcome.warnings.iter().for_each(warn);
        if let Some(rest) = rest {
            rest.keep(&project)?;
        }
        for document in outcome.documents.iter().filter(|document| document.segments > 0) {
            if folder.is_some() {
                note(&document.name);
            }
            self.report(&follow(workbench.translate(&project, document.id, request.clone(), None))?)?;
        }
        if let Some(folder) = folder {
            return deliver(&project, folder);
        }
        let document = &outcome.documents[0];
        let exported = export::render(&project, document.id)?;
        report(&exported);
        let result = if self.json {
            segments_as_json(&project, segments::all(&project, document.id)?)?.into_bytes()
        } else {
            exported.bytes
        };
        match output {
            Some(file) => Ok(file.write(&result)?),
            None => print(&result),
        }
    }

    /// Returns the folder that a folder's translation goes into.
    fn output_folder(&self) -> Result<&Path> {
        ensure!(
            !self.json && self.version.replaces.is_none(),
            "--json and --replaces are for one file, and not for a folder"
        );
        let folder = self
            .output
            .as_deref()
            .and_then(unless_dash)
            .context("a folder needs -o, with the folder that its translation goes into")?;
        ensure!(
            !folder.is_file(),
            "{} is a file, and a folder's translation needs a folder",
            folder.display()
        );
        self.input.path().map_or(Ok(()), |source| folders::check_outside(folder, source))?;
        Ok(folder)
    }

    /// Returns the output file, or `None` for standard output. Fails if it would overwrite a file that the job uses,
    /// or if its name does not suit the format.
    fn output_file(&self, source: &Source) -> Result<Option<OutputFile>> {
        let Some(path) = self.output.as_deref().and_then(unless_dash) else { return Ok(None) };
        let output = OutputFile::new(path)?;
        match self.input.path() {
            Some(input) => output.must_not_be(input, "the source document")?,
            None => output.must_not_be_standard_input()?,
        }
        if let Some(project) = &self.project {
            output.must_not_be(project, "the project")?;
        }
        if let Some(library) = &self.libraries.library {
            output.must_not_be(library, "the library")?;
        }
        self.flags.over(Settings::default()).protect_files(&output)?;
        if self.json {
            output.must_suit_list(&["json"])?;
        } else {
            output.must_suit(source.format(), source.name())?;
        }
        Ok(Some(output))
    }

    /// Reports how the job ended. A cancelled job is an error.
    fn report(&self, summary: &Summary) -> Result<()> {
        let translated = count(summary.translated, "segment");
        match (&self.project, summary.is_cancelled) {
            (Some(_), true) => bail!("cancelled after {translated}; the same command continues from there"),
            (None, true) => bail!("cancelled"),
            _ if summary.translated == 0 && summary.unanswered.is_empty() => {
                note("Every segment has a translation; --again redoes the machine's")
            }
            _ if self.verbose => {
                let mut arms: Vec<_> =
                    summary.arms.iter().map(|(arm, share)| format!("{arm} {share}")).collect();
                if summary.from_memory > 0 {
                    arms.push(format!("the memory {}", summary.from_memory));
                }
                let steps: Vec<_> =
                    summary.seconds.iter().map(|(step, time)| format!("{step} {time:.3}")).collect();
                note(format!("Translated {translated} on {}: {}", summary.backend, arms.join(", ")));
                note(format!("Seconds: {}", steps.join(", ")));
            }
            _ => {}
        }
        Ok(())
    }
}
