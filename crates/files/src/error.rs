//! What can go wrong in this crate.

use std::path::PathBuf;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its message is a whole one for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system cannot read or write a file.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        cause: std::io::Error,
    },
    /// A file is not what its format calls for.
    #[error("{name} {cause}")]
    Unreadable {
        /// The file's name, as messages show it.
        name: String,
        /// What is wrong with the file.
        cause: formats::Error,
    },
    /// An output would replace somebody's work.
    #[error("{} is {what}, and would be lost: choose another name for the output", path.display())]
    WouldOverwrite {
        /// The output's path.
        path: PathBuf,
        /// What is at that path, as in "the project".
        what: &'static str,
    },
    /// An output's name promises another format than the document has.
    #[error("{}: a translation keeps its source's format ({format}), and cannot be written as .{extension}; {advice}", path.display())]
    WrongDocumentExtension {
        /// The output's path.
        path: PathBuf,
        /// The document's format.
        format: formats::Format,
        /// The output's extension.
        extension: String,
        /// How the user should name the output.
        advice: String,
    },
    /// An output's name promises a format that a list cannot have.
    #[error("{}: this cannot be written as .{extension}; end the name in .{usual}", path.display())]
    WrongListExtension {
        /// The output's path.
        path: PathBuf,
        /// The output's extension.
        extension: String,
        /// The extension to use instead.
        usual: String,
    },
    /// A folder has more files than a job may.
    #[error("{} has more than the limit of {} files", .0.display(), crate::folder::MAX_FILES)]
    TooManyFiles(PathBuf),
    /// A folder has no file that can be translated.
    #[error("{} has no file that can be translated", .0.display())]
    NoDocuments(PathBuf),
    /// A delivery would go into the folder that it translates.
    #[error("{} is within the folder that is translated; choose a folder outside it", .0.display())]
    WithinSource(PathBuf),
    /// Two files of a delivery would have one name.
    #[error("two of the project's files would both be written as {}; export them one by one", .0.display())]
    SameName(PathBuf),
    /// Files that should be parallel differ in length.
    #[error("{name} has {count} lines, but {shortest} has {shortest_count}")]
    LineCount {
        /// The name of the file that is too long.
        name: String,
        /// The number of its lines.
        count: usize,
        /// The name of the shortest file.
        shortest: String,
        /// The number of lines in the shortest file.
        shortest_count: usize,
    },
    /// A pool has no recorded outputs.
    #[error("{} has no .txt files", .0.display())]
    NoSystems(PathBuf),
    /// A pool lacks the references that the work needs.
    #[error("{} has no reference.txt", .0.display())]
    NoReferences(PathBuf),
}

impl Error {
    /// Returns a function that names the file in an I/O error, for `map_err`.
    pub fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }

    /// Whether the file might be read if the user named its encoding.
    pub fn is_wrong_encoding(&self) -> bool {
        matches!(self, Self::Unreadable { cause: formats::Error::WrongEncoding { .. }, .. })
    }

    /// Whether the file was refused for the format that its name promises.
    pub fn is_unknown_format(&self) -> bool {
        matches!(self, Self::Unreadable { cause: formats::Error::Unsupported(_), .. })
    }
}
