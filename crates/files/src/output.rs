//! Writing a file so that a failure leaves what was there, and no one's work is replaced.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use formats::Format;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// The extension of a project or a library.
pub const PROJECT_EXTENSION: &str = "tarjuman";
/// The extension of a batch of questions for an annotator.
pub const BATCH_EXTENSION: &str = "tarjuman-batch";

const PROJECT: &str = "the project or the library of some job";
const BATCH: &str = "a batch of labels";
const ADAPTER: &str = "an adapter";

/// A path that has been checked to be writable.
pub struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Checks `path` before the work starts, so that an hour's work is not lost to a bad name. Fails if the
    /// file cannot be written, or is a project, an adapter or a batch of labels.
    pub fn new(path: &Path) -> Result<Self> {
        match own_work_in(path) {
            Some(what) => Err(Error::WouldOverwrite { path: path.into(), what }),
            None => Self::replacing(path),
        }
    }

    /// Checks the path for an adapter, which may replace an earlier adapter but no other work.
    pub fn for_adapter(path: &Path) -> Result<Self> {
        if own_work_in(path) == Some(ADAPTER) { Self::replacing(path) } else { Self::new(path) }
    }

    /// Checks only that `path` can be written. Use it to save a new state of a file that was just read.
    pub fn replacing(path: &Path) -> Result<Self> {
        let output = Self { path: path.into() };
        let probe = match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => Ok(()),
            Ok(found) if found.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
            _ => temp_file_beside(&output.real_path()).map(drop).map_err(|cause| cause.kind().into()),
        };
        probe.map_err(Error::io(path))?;
        Ok(output)
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if the output is `other`, or a file in the folder `other`. `what` describes `other` in the
    /// message.
    pub fn must_not_be(&self, other: &Path, what: &'static str) -> Result<()> {
        let is_within = || {
            self.path.is_file()
                && dunce::canonicalize(other).is_ok_and(|folder| self.real_path().starts_with(folder))
        };
        if is_same_file(&self.path, other) || is_within() {
            return Err(Error::WouldOverwrite { path: self.path.clone(), what });
        }
        Ok(())
    }

    /// Fails if the output is the file that the shell gives as standard input.
    pub fn must_not_be_standard_input(&self) -> Result<()> {
        let is_input =
            || Ok::<_, io::Error>(same_file::Handle::stdin()? == same_file::Handle::from_path(&self.path)?);
        if self.path.is_file() && is_input().unwrap_or(false) {
            return Err(Error::WouldOverwrite { path: self.path.clone(), what: "the standard input" });
        }
        Ok(())
    }

    /// Fails if the output's extension promises another format than the document's `format`. `source_name` is
    /// the name of the document's file.
    pub fn must_suit(&self, format: Format, source_name: &str) -> Result<()> {
        let output_extension = extension(&self.path);
        let source_extension = extension(&format.output_name(Path::new(source_name)));
        let suits = match Format::of(&self.path) {
            _ if output_extension == source_extension => true,
            _ if output_extension.starts_with(PROJECT_EXTENSION) => false,
            // Office refuses a document, a template or a file with macros under the name of another of these.
            Ok(named) if named.is_binary() => {
                let is_named_source = Format::of(Path::new(source_name)).is_ok_and(|own| own == format);
                named == format && !is_named_source && format.output_extension().is_none()
            }
            Ok(Format::Text) => !format.is_binary() || output_extension != "txt",
            Ok(Format::Markdown | Format::Csv | Format::Tsv) if format.is_plain() => true,
            _ if output_extension == "xml" && matches!(format, Format::Xliff | Format::Html) => true,
            named => named.is_ok_and(|named| named == format),
        };
        if suits {
            return Ok(());
        }
        let advice = if source_extension.is_empty() {
            "choose another name".into()
        } else {
            format!("end the name in .{source_extension}")
        };
        Err(Error::WrongDocumentExtension {
            path: self.path.clone(),
            format,
            extension: output_extension,
            advice,
        })
    }

    /// Fails unless the name ends in one of these `extensions`.
    pub fn must_end_in(&self, extensions: &[&str]) -> Result<()> {
        let output_extension = extension(&self.path);
        if extensions.contains(&output_extension.as_str()) {
            return Ok(());
        }
        Err(Error::WrongListExtension {
            path: self.path.clone(),
            extension: output_extension,
            usual: extensions.join(" or ."),
        })
    }

    /// Fails if the name promises a format other than plain text, a table, or one of these `extensions`.
    pub fn must_suit_list(&self, extensions: &[&str]) -> Result<()> {
        let output_extension = extension(&self.path);
        let is_plain = matches!(Format::of(&self.path), Ok(Format::Text | Format::Csv | Format::Tsv));
        if extensions.contains(&output_extension.as_str())
            || is_plain && !output_extension.starts_with(PROJECT_EXTENSION)
        {
            return Ok(());
        }
        let usual = extensions.first().unwrap_or(&"tsv");
        Err(Error::WrongListExtension {
            path: self.path.clone(),
            extension: output_extension,
            usual: (*usual).into(),
        })
    }

    /// Writes `bytes` to a temporary file and renames it, so that a failure leaves the old file. A device or
    /// a pipe is written directly.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.copy(bytes)
    }

    /// Writes all that `input` has, as [`Self::write`] does.
    pub fn copy(&self, mut input: impl Read) -> Result<()> {
        let mut write = || {
            let existing = fs::metadata(&self.path).ok();
            if existing.as_ref().is_some_and(|found| !found.is_file()) {
                return io::copy(&mut input, &mut fs::File::create(&self.path)?).map(drop);
            }
            let path = self.real_path();
            let mut temp_file = temp_file_beside(&path)?;
            io::copy(&mut input, &mut temp_file)?;
            if let Some(found) = existing {
                temp_file.as_file().set_permissions(found.permissions())?;
            }
            temp_file.as_file().sync_all()?;
            temp_file.persist(path).map(drop).map_err(|failure| match failure.error.kind() {
                io::ErrorKind::PermissionDenied if cfg!(windows) => {
                    io::Error::other("the file is read-only, or open in another program")
                }
                _ => failure.error,
            })
        };
        write().map_err(Error::io(&self.path))
    }

    /// The path with symbolic links resolved, so that a link is written through and not replaced.
    fn real_path(&self) -> PathBuf {
        dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }
}

/// Whether two paths lead to one file, or would once it exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let absolute = |path: &Path| dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    let size = |path: &Path| path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
    // Closing a file drops the locks that SQLite holds on it, so files are opened only if they may be hard links.
    absolute(a) == absolute(b)
        || size(a).is_some() && size(a) == size(b) && same_file::is_same_file(a, b).unwrap_or(false)
}

/// Describes the file if it is a project, an adapter or a batch of labels. The extension is enough, so that a
/// damaged one is recognized too.
fn own_work_in(path: &Path) -> Option<&'static str> {
    if !path.is_file() {
        return None;
    }
    match extension(path).as_str() {
        PROJECT_EXTENSION => return Some(PROJECT),
        nn::Adapter::EXTENSION => return Some(ADAPTER),
        BATCH_EXTENSION => return Some(BATCH),
        _ => {}
    }
    let mut start = Vec::new();
    fs::File::open(path).ok()?.take(100).read_to_end(&mut start).ok()?;
    let text = String::from_utf8_lossy(&start);
    if store::is_project_header(&start) {
        Some(PROJECT)
    } else if text.trim_start_matches('\u{FEFF}').starts_with('{') && is_batch(path) {
        Some(BATCH)
    } else if start.get(8) == Some(&b'{') && nn::AdapterCard::read(path).is_ok() {
        Some(ADAPTER)
    } else {
        None
    }
}

/// Whether a file is JSON with the key that marks a batch of labels.
fn is_batch(path: &Path) -> bool {
    let Ok(file) = fs::File::open(path) else { return false };
    let Ok(text) = io::read_to_string(file.take(formats::MAX_BYTES)) else { return false };
    serde_json::from_str(text.trim_start_matches('\u{FEFF}'))
        .is_ok_and(|json: serde_json::Value| json.get("tarjuman_batch").is_some())
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn temp_file_beside(path: &Path) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    // The file gets the permissions of any new file, not the private ones of a temporary file.
    tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(&path), |temp_file| fs::File::create_new(temp_file))
}
