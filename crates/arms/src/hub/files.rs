//! Which of a repository's files a model needs.

use std::path::Path;

use super::Repository;
use super::client::RemoteFile;
use crate::{Error, Result};

const NEEDED: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

fn needed(repository: &Repository) -> impl Iterator<Item = &str> {
    repository.extra_files.iter().map(String::as_str).chain(NEEDED)
}

pub(super) fn is_complete(folder: &Path, repository: &Repository) -> bool {
    needed(repository).all(|name| folder.join(name).is_file())
}

pub(super) fn choose(listing: Vec<RemoteFile>, repository: &Repository) -> Result<Vec<RemoteFile>> {
    let find = |name| {
        let found = listing.iter().find(|file| file.path == name).cloned();
        found.ok_or_else(|| Error::Unavailable(format!("the repository has no {name}")))
    };
    needed(repository).map(find).collect()
}
