//! What an arm's name stands for.

use std::path::{Path, PathBuf};

use text::Language;

use crate::{Catalog, CatalogModel, Error, Repository, Result, Role};

#[derive(Debug)]
pub enum ArmSource {
    Copy,
    /// Another system's output.
    File(PathBuf),
    Folder(PathBuf),
    Catalog(&'static CatalogModel),
    Repository(Repository),
}

impl ArmSource {
    pub fn parse(name: &str) -> Result<Self> {
        if name.eq_ignore_ascii_case("copy") {
            Ok(Self::Copy)
        } else if let Some(path) = name.strip_prefix("file:") {
            Ok(Self::File(path.into()))
        } else if let Some(model) = Catalog::built_in().find(name) {
            match model.role {
                Role::Translator => Ok(Self::Catalog(model)),
                Role::Encoder => {
                    Err(Error::Unavailable("it scores translations, but cannot write them".into()))
                }
            }
        } else if Path::new(name).is_dir() {
            Ok(Self::Folder(name.into()))
        } else {
            Repository::named(name).map(Self::Repository).ok_or(Error::UnknownArm)
        }
    }

    /// Fails if it is known, without a download, not to translate this pair.
    pub fn check(&self, from: &Language, to: &Language) -> Result<()> {
        match self {
            Self::Catalog(model) if !model.covers(from, to) => Err(Error::unsupported_pair(from, to)),
            _ => Ok(()),
        }
    }

    /// Where the model is downloaded from, if it is.
    pub fn repository(&self) -> Option<Repository> {
        match self {
            Self::Catalog(model) => Some(model.repository()),
            Self::Repository(repository) => Some(repository.clone()),
            Self::Copy | Self::File(_) | Self::Folder(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_name_is_told_apart() {
        assert!(
            matches!(ArmSource::parse("T5-Small"), Ok(ArmSource::Catalog(model)) if model.id == "t5-small")
        );
        assert!(
            matches!(ArmSource::parse("google-t5/t5-base"), Ok(ArmSource::Catalog(model)) if model.id == "t5-base")
        );
        assert!(matches!(ArmSource::parse("someone/model-1.2"), Ok(ArmSource::Repository(_))));
        assert!(matches!(ArmSource::parse("file:out.txt"), Ok(ArmSource::File(_))));
        assert!(matches!(ArmSource::parse("."), Ok(ArmSource::Folder(_))));
        for name in ["", "t5-tiny", "../missing", "a/b/c", "a/b?c", "labse"] {
            assert!(ArmSource::parse(name).is_err(), "{name}");
        }
    }
}
