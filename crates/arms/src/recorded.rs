//! Arms that run no model.

use std::fs::File;
use std::path::Path;

use formats::{Document, Format};
use text::{Language, TaggedText, nfc};

use crate::{Arm, Error, Input, Output, Result, Task};

/// Returns the source, to check a file's round trip.
pub struct CopyArm;

impl Arm for CopyArm {
    fn check(&self, _: &Task) -> Result<()> {
        Ok(())
    }

    fn translate(&self, _: &Task, inputs: &[Input], _: nn::KeepGoing) -> Result<Vec<Output>> {
        Ok(inputs.iter().map(|input| Output::plain(input.text)).collect())
    }
}

/// Another system's output, a line for each segment.
pub struct FileArm {
    lines: Vec<TaggedText>,
}

impl FileArm {
    pub fn new(lines: &[String]) -> Self {
        Self { lines: lines.iter().map(|line| TaggedText::plain(line.trim())).collect() }
    }

    pub fn read(path: &Path, language: &Language) -> Result<Self> {
        let read = File::open(path)
            .map_err(Into::into)
            .and_then(|file| Document::read(file, Format::Lines, language));
        Ok(Self {
            lines: read
                .map_err(|cause| Error::Recording { path: path.into(), cause: cause.into() })?
                .segments,
        })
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
