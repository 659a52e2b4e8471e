//! The trait that every document format implements.

use crate::builder::Parsed;
use crate::encoding::Declaration;
use crate::error::Error;
use crate::filling::{Filler, ParagraphWriter};
use crate::options::ReadOptions;
use crate::skeleton::SkeletonBody;

/// How one kind of document is read and written. `documents/mod.rs` lists the implementations.
pub(crate) trait DocumentFormat {
    /// What the skeleton stores with each paragraph in order to write its translation.
    type Writer: ParagraphWriter;

    /// The file extensions that call for this format, in lower case.
    const EXTENSIONS: &[&str];

    /// Whether a file is text or an archive.
    const CONTAINER: Container = Container::Text(Declaration::None);

    /// The extension of the translated file, if that is another kind of file than its source.
    const OUTPUT_EXTENSION: Option<&str> = None;

    /// Finds a file's segments. A format that is one text file calls `builder::read_text`.
    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error>;

    /// Makes the translated file. The default serves a format that is one text file.
    fn write(filler: &Filler<Self::Writer>) -> Result<Vec<u8>, Error> {
        let content: String = filler.parts().map(|(_, text)| text).collect();
        Ok(filler.skeleton.encoding.encode(&content))
    }

    /// The space between a slot and the next, if their segments may be merged.
    fn joint(skeleton: &SkeletonBody<Self::Writer>, slot: usize) -> Option<&'static str> {
        skeleton.joint_in_paragraph(slot)
    }
}

/// What a format's files are made of. It decides their size limit and how their encoding is found.
#[derive(Clone, Copy)]
pub(crate) enum Container {
    /// Text, which may name its own encoding.
    Text(Declaration),
    /// A ZIP archive or a PDF, for which the user chooses no encoding.
    Archive,
}
