//! A document's translation, in the document's own format.

use std::path::Path;

use formats::{Filling, Skeleton};
use serde::Serialize;
use store::Status;
use ts_rs::TS;

use crate::{Error, OutputFile, Project, Result};

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Exported {
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// The segments that have no translation, and so kept their source.
    pub untranslated: u32,
}

impl Project {
    pub fn render(&self, document: i64) -> Result<Exported> {
        let (skeleton, segments) = self.with_store(|store| store.contents::<Skeleton>(document))?;
        let is_missing = |segment: &store::Segment| {
            segment.target.is_blank() && !segment.source.is_blank() && segment.status != Status::Machine
        };
        let fillings = segments.iter().map(|segment| Filling {
            slot: segment.slots[0] as usize,
            spacing: &segment.spacing,
            source: &segment.source,
            target: Some(&segment.target).filter(|_| !is_missing(segment)),
            is_confirmed: segment.status == Status::Confirmed,
        });
        let bytes = skeleton
            .fill(&fillings.collect::<Vec<_>>())
            .map_err(|cause| Error::Source { name: "the stored document".into(), cause })?;
        Ok(Exported {
            bytes,
            untranslated: segments.iter().filter(|segment| is_missing(segment) && !segment.is_locked).count()
                as u32,
        })
    }

    pub fn export(&self, document: i64, path: &Path) -> Result<Exported> {
        let exported = self.render(document)?;
        self.output_file(path)?.write(&exported.bytes)?;
        Ok(exported)
    }

    /// Refuses the project's own file, its library, and those of its sources.
    pub fn output_file(&self, path: &Path) -> Result<OutputFile> {
        let output = OutputFile::new(path)?;
        self.path().map(|own| output.must_not_be(own, "the project")).transpose()?;
        self.library()
            .and_then(|library| library.path().map(|path| output.must_not_be(path, "the library")))
            .transpose()?;
        for source in self.documents()?.into_iter().filter_map(|document| document.path) {
            output.must_not_be(&source, "a source document")?;
        }
        Ok(output)
    }
}
