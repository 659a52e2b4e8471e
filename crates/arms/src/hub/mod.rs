//! Downloads: from the Hugging Face hub into the cache that other tools share, and from Mozilla.

mod client;
mod files;
mod http;
mod mozilla;
mod removal;
mod transfer;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use nn::KeepGoing;

use self::client::Client;
use self::files::is_gguf;
use self::http::Http;
pub(crate) use self::http::{asked_wait, pause};
use self::mozilla::Mozilla;
use self::transfer::RemoteFile;
use crate::{Error, Result};

/// The start of the name of a model that Mozilla serves, as in `mozilla:en-ar`.
const MOZILLA: &str = "mozilla:";

/// A place that a model is downloaded from, and which of its files are wanted.
#[derive(Clone, Debug)]
pub struct Repository {
    /// The name: `owner/name` on the hub, or `mozilla:` and a language pair.
    pub name: String,
    /// The GGUF file to use, of the several that a repository may have.
    pub file: Option<String>,
    /// Files that the model needs besides its config, tokenizer and weights.
    pub extra_files: Vec<String>,
    /// Whether only the extra files are wanted.
    pub is_bare: bool,
}

/// How far a download has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The bytes that are on the disk.
    pub done_bytes: u64,
    /// The bytes of all the model's files.
    pub total_bytes: u64,
}

/// The download caches, and the clients that fill them.
pub struct Hub {
    cache: PathBuf,
    /// The folder that has a folder for each of Mozilla's models.
    mozilla_cache: PathBuf,
    /// The clients. `None` means that the user has forbidden downloads.
    clients: Option<(Client, Mozilla)>,
}

impl Repository {
    /// Parses `owner/name`, `owner/name:file.gguf` or `mozilla:en-ar`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        if let Some(pair) = name.strip_prefix(MOZILLA) {
            let whole = Self { name: name.into(), file: None, extra_files: Vec::new(), is_bare: false };
            return (is_plain_name(pair) && pair.contains('-')).then_some(whole);
        }
        let (name, file) = name.split_once(':').map_or((name, None), |(name, file)| (name, Some(file)));
        let (owner, model) = name.split_once('/')?;
        let is_valid = is_plain_name(owner)
            && is_plain_name(model)
            && file.is_none_or(|file| is_plain_name(file) && is_gguf(file));
        if !is_valid {
            return None;
        }
        Some(Self { name: name.into(), file: file.map(Into::into), extra_files: Vec::new(), is_bare: false })
    }

    /// The same repository, of which only `files` are wanted.
    pub(crate) fn only(self, files: &[&str]) -> Self {
        Self { extra_files: files.iter().map(|&file| file.into()).collect(), is_bare: true, ..self }
    }
}

/// Whether a name is safe both in a URL and as a file name.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}

impl Hub {
    /// A hub that follows the same environment variables as Hugging Face's own client.
    pub fn from_environment() -> Self {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let caches = variable("XDG_CACHE_HOME")
            .map_or_else(|| dirs::home_dir().unwrap_or_default().join(".cache"), PathBuf::from);
        let home = variable("HF_HOME").map_or_else(|| caches.join("huggingface"), PathBuf::from);
        let is_offline = variable("HF_HUB_OFFLINE")
            .is_some_and(|value| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase()));
        let endpoint =
            |name, usual: &str| variable(name).as_deref().unwrap_or(usual).trim_end_matches('/').to_owned();
        let token = variable("HF_TOKEN").or_else(|| fs::read_to_string(home.join("token")).ok());
        let timeout =
            variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u16>().ok()).unwrap_or(30);
        let http = Http::new(Duration::from_secs(timeout.into()));
        let client =
            Client { http: http.clone(), endpoint: endpoint("HF_ENDPOINT", "https://huggingface.co"), token };
        let mozilla = Mozilla {
            http,
            endpoint: endpoint("TARJUMAN_MOZILLA_ENDPOINT", "https://firefox.settings.services.mozilla.com"),
        };
        Self {
            cache: variable("HF_HUB_CACHE").map_or_else(|| home.join("hub"), PathBuf::from),
            mozilla_cache: dirs::cache_dir().unwrap_or(caches).join("tarjuman/firefox"),
            clients: (!is_offline).then_some((client, mozilla)),
        }
    }

    /// The cache folder that downloads go to. It need not exist yet.
    pub fn folder(&self) -> &Path {
        &self.cache
    }

    /// The model's folder or file, if all of it is on this machine.
    pub fn downloaded(&self, repository: &Repository) -> Option<PathBuf> {
        if let Some((_, folder)) = self.at_mozilla(repository) {
            return mozilla::downloaded(&folder);
        }
        self.snapshot(repository, files::choose).map(|(folder, names)| files::model_path(&folder, &names))
    }

    /// The model's folder or file, after downloading whatever it lacks. An interrupted download resumes.
    pub fn fetch(
        &self,
        repository: &Repository,
        report: &dyn Fn(Progress),
        keep_going: KeepGoing,
    ) -> Result<PathBuf> {
        if let Some(folder) = self.downloaded(repository) {
            return Ok(folder);
        }
        let outcome = match (&self.clients, self.at_mozilla(repository)) {
            (None, _) => Err(Error::Offline),
            (Some((_, mozilla)), Some((pair, folder))) => mozilla.fetch(pair, &folder, report, keep_going),
            (Some((client, _)), None) => self.fetch_from_hub(client, repository, report, keep_going),
        };
        match outcome {
            // A model that lacks only its target's tokenizer still translates, also without a network.
            Err(cause @ (Error::Offline | Error::Download(_) | Error::Unavailable(_))) => {
                let present = self.snapshot(repository, files::choose_present);
                present.map(|(folder, names)| files::model_path(&folder, &names)).ok_or(cause)
            }
            outcome => outcome,
        }
    }

    fn fetch_from_hub(
        &self,
        client: &Client,
        repository: &Repository,
        report: &dyn Fn(Progress),
        keep_going: KeepGoing,
    ) -> Result<PathBuf> {
        let (commit, listing) = client.list(&repository.name, keep_going)?;
        let chosen = files::choose_present(
            &listing.iter().map(|file| file.path.clone()).collect::<Vec<_>>(),
            repository,
        )?;
        let files: Vec<_> = chosen
            .iter()
            .filter_map(|name| listing.iter().find(|file| file.path == *name).cloned())
            .collect();
        let root = self.root(repository);
        let blobs = root.join("blobs");
        let folder = root.join("snapshots").join(&commit);
        let missing = |file: &RemoteFile| {
            file.size.saturating_sub(transfer::bytes_present(&blobs.join(file.checksum.hex())))
        };
        transfer::check_space(&blobs, files.iter().map(missing))?;
        let total_bytes = files.iter().map(|file| file.size).sum();
        let mut earlier = 0;
        for file in &files {
            let blob = blobs.join(file.checksum.hex());
            let path = folder.join(&file.path);
            if !path.exists() {
                let report = |done| report(Progress { done_bytes: earlier + done, total_bytes });
                let open = |offset| client.read(&repository.name, &commit, file, offset, keep_going);
                transfer::download(file, &blob, &open, &report, keep_going)?;
                link(&blob, &path, file).map_err(Error::disk(&path))?;
            }
            earlier += file.size;
        }
        let refs = root.join("refs");
        fs::create_dir_all(&refs)
            .and_then(|()| fs::write(refs.join("main"), commit))
            .map_err(Error::disk(refs))?;
        Ok(files::model_path(&folder, &chosen))
    }

    /// Deletes the model's files, and what a broken download left. Other files of the repository stay.
    pub fn remove(&self, repository: &Repository) -> Result<()> {
        if let Some((_, folder)) = self.at_mozilla(repository) {
            return if folder.exists() {
                fs::remove_dir_all(&folder).map_err(Error::disk(folder))
            } else {
                Ok(())
            };
        }
        let root = self.root(repository);
        let blobs =
            fs::read_dir(root.join("blobs")).into_iter().flatten().flatten().map(|entry| entry.path());
        for partial in blobs.filter(|blob| transfer::is_partial(blob)) {
            fs::remove_file(&partial).map_err(Error::disk(&partial))?;
        }
        if let Some((folder, names)) = self.snapshot(repository, files::choose_present) {
            // Several GGUF files can share a config and a tokenizer.
            for name in names.iter().filter(|name| is_gguf(name) || !names.iter().any(|name| is_gguf(name))) {
                removal::remove(&self.cache, &root, &folder.join(name))?;
            }
        }
        Ok(())
    }

    /// The language pair and the folder of a model that Mozilla serves.
    fn at_mozilla<'a>(&self, repository: &'a Repository) -> Option<(&'a str, PathBuf)> {
        let pair = repository.name.strip_prefix(MOZILLA)?;
        Some((pair, self.mozilla_cache.join(pair.to_lowercase())))
    }

    /// The snapshot's folder and the model's files in it, if all that `choose` asks for are there.
    fn snapshot(
        &self,
        repository: &Repository,
        choose: fn(&[String], &Repository) -> Result<Vec<String>>,
    ) -> Option<(PathBuf, Vec<String>)> {
        let root = self.root(repository);
        let folder = root.join("snapshots").join(fs::read_to_string(root.join("refs/main")).ok()?.trim());
        let names =
            fs::read_dir(&folder).ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let present: Vec<String> =
            names.chain(repository.extra_files.clone()).filter(|name| folder.join(name).is_file()).collect();
        Some((folder, choose(&present, repository).ok()?))
    }

    fn root(&self, repository: &Repository) -> PathBuf {
        self.cache.join(format!("models--{}", repository.name.replace('/', "--")))
    }
}

/// Gives a blob its name in a snapshot, by a relative link so that the cache can be moved.
fn link(blob: &Path, path: &Path, file: &RemoteFile) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    // Windows makes a link whose target has forward slashes, but cannot follow it.
    let upward: PathBuf = std::iter::repeat_n("..", file.path.split('/').count() + 1).collect();
    let relative = upward.join("blobs").join(file.checksum.hex());
    #[cfg(unix)]
    std::os::unix::fs::symlink(relative, path).ok();
    #[cfg(windows)]
    std::os::windows::fs::symlink_file(relative, path).ok();
    // Another process may have made the link, not every system has links, and Wine only says that it made one.
    if path.exists() { Ok(()) } else { fs::rename(blob, path) }
}

#[cfg(test)]
mod tests;
