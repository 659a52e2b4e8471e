use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Result, bail};
use workbench::{Language, OutputFile, Project, Settings, Summary, TranslateRequest, Workbench};

use crate::input::{Input, unless_dash};
use crate::output::{count, note, print};
use crate::progress::follow;
use crate::resources::attach;
use crate::rows::segments_as_json;
use crate::settings::SettingFlags;

/// Translates a document into the same format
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
    /// Use this file's memory, terms and lessons, and add the job's to it. It is created if need be
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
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
        let (workbench, to) = (Workbench::new(), self.to.parse::<Language>()?);
        let source = self.input.read(Some(&to))?;
        let output = self.output_file()?;
        // A mistake in the flags must leave no new project behind.
        if !self.project.as_ref().is_some_and(|path| path.exists()) {
            workbench.check(&self.flags.over(Settings::default()), &self.input.reading.from.parse()?, &to)?;
        }
        let project = self.project.as_deref().map_or_else(Project::in_memory, Project::open_or_create)?;
        let remembered = project.find(&source, &to)?.map(|known| project.settings(known.id)).transpose()?;
        let mut request = TranslateRequest::default();
        request.settings = self.flags.over(remembered.flatten().unwrap_or_default());
        request.again = self.again;
        request.skip_scores = self.project.is_none() && !self.json;
        workbench.check(&request.settings, &self.input.reading.from.parse()?, &to)?;

        attach(&project, self.library.as_deref())?;
        let document = project.import(&source, &to, self.domain.as_deref())?;
        if document.segments > 0 {
            self.report(&follow(workbench.translate(&project, document.id, request))?)?;
        }
        let result = match self.json {
            true => segments_as_json(&project, project.segments(document.id)?)?.into_bytes(),
            false => project.render(document.id)?.bytes,
        };
        output.map_or_else(|| print(&result), |file| Ok(file.write(&result)?))
    }

    fn output_file(&self) -> Result<Option<OutputFile>> {
        let Some(path) = self.output.as_deref().and_then(unless_dash) else { return Ok(None) };
        let output = OutputFile::new(path)?;
        self.input.path().map(|input| output.must_not_be(input, "the source document")).transpose()?;
        self.project.as_deref().map(|project| output.must_not_be(project, "the project")).transpose()?;
        self.library.as_deref().map(|library| output.must_not_be(library, "the library")).transpose()?;
        Ok(Some(output))
    }

    fn report(&self, summary: &Summary) -> Result<()> {
        let translated = count(summary.translated, "segment");
        match (&self.project, summary.is_cancelled) {
            (Some(_), true) => bail!("cancelled after {translated}; the same command continues from there"),
            (None, true) => bail!("cancelled"),
            _ if summary.translated == 0 => {
                note("Every segment has a translation; --again redoes the machine's")
            }
            _ if self.verbose => {
                let mut arms: Vec<_> =
                    summary.arms.iter().map(|(arm, share)| format!("{arm} {share}")).collect();
                arms.extend((summary.from_memory > 0).then(|| format!("the memory {}", summary.from_memory)));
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
