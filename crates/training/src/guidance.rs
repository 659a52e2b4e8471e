//! Training the mixer of guided decoding, which `models/guidance.json` ships.

use std::path::{Path, PathBuf};

use arms::{Hints, Input, LocalArm, Task};
use files::tables::read_columns;
use formats::Format;
use home::Settings;
use jobs::{Event, Reporter};
use knowledge::Unit;
use nn::{Mixer, MixerExample};
use pipeline::PrecedentFinder;
use project::{Project, Source, editing, importing};
use runtime::Runtime;
use runtime::backend::backend_for;
use store::{Edit, LanguagePair};
use text::TaggedText;

use crate::error::{Error, Result};

/// The lines of a memory that are worked through as if they were a job.
const MEMORY_LINES: usize = 300;
/// The lines that are worked through with another job's memory, which teaches the mixer to stand back.
const UNRELATED_LINES: usize = 60;

type Rows = Vec<[String; 2]>;

/// A job's language pair, its memory and its `dev` part. Its `test` part is never read.
struct Job {
    pair: LanguagePair,
    memory: Rows,
    dev: Rows,
}

/// Trains the mixer on the jobs in `folders` with each of `arms`, and returns the contents of its file.
pub fn train_guidance(
    runtime: &Runtime,
    folders: &[PathBuf],
    arms: &[String],
    reporter: &Reporter,
) -> Result<Vec<u8>> {
    let jobs = folders.iter().map(|folder| read_job(folder)).collect::<Result<Vec<_>>>()?;
    // A pass is a language pair, a memory, and the lines that are worked through with it.
    let mut passes = Vec::new();
    for (index, Job { pair, memory, dev }) in jobs.iter().enumerate() {
        let (earlier, last) = memory.split_at(memory.len().saturating_sub(MEMORY_LINES));
        let first = &earlier[..earlier.len().min(MEMORY_LINES)];
        passes.extend([
            (pair, &memory[..], &dev[..]),
            (pair, &[], dev),
            (pair, earlier, last),
            (pair, &[], first),
        ]);
        for (_, other) in jobs.iter().enumerate().filter(|(other, job)| *other != index && job.pair == *pair)
        {
            passes.push((pair, &other.memory, &dev[..dev.len().min(UNRELATED_LINES)]));
        }
    }
    let backend = backend_for(&Settings::default())?;
    let total = (arms.len() * passes.len()) as u32;
    let mut done = 0;
    let mut examples = Vec::new();
    for name in arms {
        let arm = runtime.load_named(name, &backend, reporter)?;
        for &(pair, memory, lines) in &passes {
            reporter.send(Event::Working { task: "Reading the jobs".into(), done, total });
            done += 1;
            let LanguagePair { from, to } = pair.clone();
            let task = Task { from, to, search: Settings::default().search(&backend)?, segment_count: 0 };
            examples.extend(work_through((name, &arm), &task, memory, lines, reporter)?);
        }
    }
    if examples.is_empty() {
        return Err(Error::NoJobs);
    }
    let mixer = Mixer::fit(&examples);
    let [alone, mixed] = mixer.losses(&examples);
    let message = format!(
        "{} tokens: loss {alone:.3} for the models alone, and {mixed:.3} when guided",
        examples.len()
    );
    reporter.send(Event::Notice { message });
    Ok((serde_json::to_string(&mixer).map_err(Error::Unwritable)? + "\n").into_bytes())
}

/// Reads a folder whose name ends in `-FROM-TO`.
fn read_job(folder: &Path) -> Result<Job> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let mut languages = name.rsplit('-').map(str::parse);
    let (Some(Ok(to)), Some(Ok(from))) = (languages.next(), languages.next()) else {
        return Err(Error::BadPairName(name.into()));
    };
    let read = |name| read_columns(&folder.join(name), ["source", "target"]);
    Ok(Job { pair: LanguagePair { from, to }, memory: read("memory.tsv")?, dev: read("dev.tsv")? })
}

/// Describes each token of `lines` under the precedents that it would have if they were confirmed in turn.
fn work_through(
    (name, arm): (&str, &LocalArm),
    task: &Task,
    memory: &[[String; 2]],
    lines: &[[String; 2]],
    reporter: &Reporter,
) -> Result<Vec<MixerExample>> {
    if lines.is_empty() || arm.model.check(&task.from, &task.to).is_err() {
        return Ok(Vec::new());
    }
    let project = &Project::in_memory()?;
    let pair = project::handle::pair(&task.from, &task.to);
    let unit =
        |[source, target]: &[String; 2]| Unit::new(TaggedText::plain(source), TaggedText::plain(target));
    project.with_store(|store| {
        store.add_units(&pair, &memory.iter().map(unit).collect::<Vec<_>>(), "memory", false)
    })?;
    let text: String =
        lines.iter().map(|[source, _]| source.replace(['\r', '\n', '\0'], " ") + "\n").collect();
    let source = Source::from_reader("the job", text.as_bytes(), task.from.clone(), Format::Lines.into())?;
    let document = importing::import(project, &source, &task.to, None)?;
    let finder = PrecedentFinder::new(project, &pair, project.pseudonymizes()?)?;
    let mut examples = Vec::new();
    for (segment, [_, reference]) in project.stored_segments(document.id)?.iter().zip(lines) {
        let hints =
            Hints { precedents: finder.guidance(segment, &finder.find(segment)?), ..Hints::default() };
        let input = Input { text: &segment.source.text, position: 0, hints: &hints };
        let steps = arm.mixer_examples(task, input, reference, &|| reporter.keep_going());
        examples.extend(steps.map_err(runtime::Error::model(name))?);
        let revision = project.stored_segment(segment.id)?.revision;
        editing::save(project, &Edit::new(segment.id, revision, TaggedText::plain(reference), true, None))?;
    }
    Ok(examples)
}
