//! Arms that run no model.

use std::fs::File;
use std::path::Path;

use formats::{Document, Format};
use text::{Language, TaggedText, nfc};

use crate::line_matching::{LineGroup, MatchedLines, match_lines};
use crate::{Arm, Error, Input, Output, Result, Task};

/// An arm that returns the source, to check a file's round trip.
pub struct CopyArm;

impl CopyArm {
    /// The name by which users choose this arm.
    pub(crate) const NAME: &str = "copy";
}

impl Arm for CopyArm {
    fn check(&self, _: &Task) -> Result<()> {
        Ok(())
    }

    fn translate(&self, _: &Task, inputs: &[Input], _: nn::KeepGoing) -> Result<Vec<Output>> {
        Ok(inputs.iter().map(|input| Output::plain(input.text)).collect())
    }
}

/// An arm that returns another system's output, a line for each segment.
pub struct FileArm {
    lines: Vec<TaggedText>,
}

impl FileArm {
    /// An arm with these translations, in the order of the segments.
    pub fn new(lines: &[String]) -> Self {
        Self { lines: lines.iter().map(|line| TaggedText::plain(line.trim())).collect() }
    }

    /// Reads the translations from a text file in `language`, for a document whose segments lie in these `groups`.
    pub fn read(path: &Path, language: &Language, groups: &[LineGroup]) -> Result<Self> {
        Ok(Self::new(&Self::read_lines(path, language, groups)?.texts))
    }

    /// Reads a text file that has a line for each segment or for each line of the source, and gives each segment its part.
    pub fn read_lines(path: &Path, language: &Language, groups: &[LineGroup]) -> Result<MatchedLines> {
        let in_file = |cause: formats::Error| Error::Recording { path: path.into(), cause: cause.into() };
        let file = File::open(path).map_err(|cause| in_file(cause.into()))?;
        let document = Document::read(file, Format::Lines, language).map_err(in_file)?;
        let lines: Vec<String> = document.segments.into_iter().map(|line| line.text).collect();
        match_lines(&lines, groups, language)
    }
}

impl Arm for FileArm {
    fn is_repeatable(&self) -> bool {
        false
    }

    fn check(&self, task: &Task) -> Result<()> {
        match self.lines.get(task.segment_count..) {
            Some(spare) if spare.iter().all(TaggedText::is_blank) => Ok(()),
            _ => Err(Error::LineCount { lines: self.lines.len(), segments: task.segment_count }),
        }
    }

    fn translate(&self, task: &Task, inputs: &[Input], _: nn::KeepGoing) -> Result<Vec<Output>> {
        self.check(task)?;
        let line = |input: &Input| self.lines.get(input.position).map_or("", |line| &line.text);
        Ok(inputs.iter().map(|input| Output::plain(nfc(line(input)))).collect())
    }
}
